//! Roads from the line strings of a GeoJSON file.

use std::path::Path;

use glam::{DVec2, DVec3, Vec3};
use serde_json::Value;

use crate::crs::MapUnit;
use crate::earth::{mercator_stretch, north_up, project};
use crate::text::{Text, quoted};
use crate::{Files, ImportError};

/// A road, in metres from the middle of the map: x east and z south. Its y is its altitude, or 0.
pub(crate) struct Street {
    pub(crate) points: Vec<Vec3>,
    /// Whether it can be travelled only in the order of its points.
    pub(crate) is_one_way: bool,
}

/// The ways that a line may be travelled.
#[derive(Clone, Copy, PartialEq)]
enum Traffic {
    Both,
    Forward,
    Backward,
}

pub(crate) fn read(files: &Files, name: &Path) -> Result<Vec<Street>, ImportError> {
    let file = files.open(name)?;
    let top: Value = serde_json::from_str(&Text::with_any_lines(&file)?.content)
        .map_err(|error| file.error(format_args!("this is not valid JSON: {error}")))?;
    let mut lines = Vec::new();
    let features = top["features"].as_array().map_or(std::slice::from_ref(&top), Vec::as_slice);
    for (index, feature) in features.iter().enumerate() {
        add_lines(feature.get("geometry").unwrap_or(feature), &feature["properties"], &mut lines)
            .map_err(|cause| file.error(format_args!("features[{index}]: {cause}")))?;
    }
    if lines.is_empty() {
        return Err(file.error("it has no LineString or MultiLineString to make a road of"));
    }
    let places = || lines.iter().flat_map(|line| &line.0).map(|place| place.truncate());
    let least = places().fold(DVec2::INFINITY, DVec2::min);
    let most = places().fold(DVec2::NEG_INFINITY, DVec2::max);
    let (center, farthest) = (least.midpoint(most), least.abs().max(most.abs()));
    let metres = match unit(&top["crs"]) {
        MapUnit::Degrees if farthest.x <= 360.0 && farthest.y <= 90.0 => None,
        MapUnit::Length(metres) => Some(metres),
        MapUnit::Mercator => Some(1.0 / mercator_stretch(center.y)),
        _ => {
            return Err(file.error(
                "its coordinates are not longitudes and latitudes, and it has no \"crs\" with a \
                 known EPSG code; export it in EPSG:4326",
            ));
        }
    };
    let point = |place: DVec3| {
        let level = match metres {
            Some(metres) => north_up((place.truncate() - center) * metres),
            None => project(place.truncate(), center),
        };
        level.with_y(place.z as f32)
    };
    let street = |(places, traffic): (Vec<DVec3>, Traffic)| Street {
        points: places.into_iter().map(point).collect(),
        is_one_way: traffic != Traffic::Both,
    };
    Ok(lines.into_iter().map(street).collect())
}

/// GDAL and QGIS name any system but longitude and latitude, as in `urn:ogc:def:crs:EPSG::2263`.
fn unit(crs: &Value) -> MapUnit {
    match crs["properties"]["name"].as_str().and_then(|name| name.rsplit([':', '/']).next()) {
        None => MapUnit::Degrees,
        Some(name) if name.starts_with("CRS") => MapUnit::Degrees,
        Some(code) => code.parse().map_or(MapUnit::Unknown, MapUnit::of_system),
    }
}

fn add_lines(
    geometry: &Value,
    properties: &Value,
    lines: &mut Vec<(Vec<DVec3>, Traffic)>,
) -> Result<(), String> {
    let own = match geometry["type"].as_str() {
        Some("LineString") => std::slice::from_ref(&geometry["coordinates"]),
        Some("MultiLineString") => list(&geometry["coordinates"])?,
        Some("GeometryCollection") => {
            let mut parts = list(&geometry["geometries"])?.iter();
            return parts.try_for_each(|part| add_lines(part, properties, lines));
        }
        Some("Point" | "MultiPoint" | "Polygon" | "MultiPolygon") => return Ok(()),
        None if geometry.is_null() => return Ok(()),
        _ => return Err(format!("its type is {}, which is no GeoJSON geometry", geometry["type"])),
    };
    let traffic = traffic(properties)?;
    for line in own {
        let mut places: Vec<_> = list(line)?.iter().map(position).collect::<Result<_, _>>()?;
        places.dedup();
        if traffic == Traffic::Backward {
            places.reverse();
        }
        lines.extend((places.len() > 1).then_some((places, traffic)));
    }
    Ok(())
}

fn list(value: &Value) -> Result<&[Value], String> {
    let wrong = || format!("expected an array, not {}", quoted(&value.to_string()));
    value.as_array().map(Vec::as_slice).ok_or_else(wrong)
}

fn position(value: &Value) -> Result<DVec3, String> {
    match list(value)?.iter().map(Value::as_f64).collect::<Vec<_>>()[..] {
        [Some(x), Some(y)] => Ok(DVec3::new(x, y, 0.0)),
        [Some(x), Some(y), Some(altitude), ..] => Ok(DVec3::new(x, y, altitude)),
        _ => Err(format!("a position is {}, not two or three numbers", quoted(&value.to_string()))),
    }
}

/// From the tags of OpenStreetMap, or the letters that Geofabrik writes for them.
fn traffic(properties: &Value) -> Result<Traffic, String> {
    let tag = |wanted: &str| {
        let mut own = properties.as_object()?.iter().filter(|(_, value)| !value.is_null());
        let word = match own.find(|(key, _)| key.replace('_', "").eq_ignore_ascii_case(wanted)) {
            Some((_, Value::String(word))) => word.clone(),
            Some((_, value)) => value.to_string(),
            // GDAL gathers the tags that have no column as `"key"=>"value",...`.
            None => {
                let (_, rest) =
                    properties["other_tags"].as_str()?.split_once(&format!("\"{wanted}\"=>\""))?;
                rest.split('"').next()?.into()
            }
        };
        Some(word.trim().to_ascii_lowercase()).filter(|word| !word.is_empty())
    };
    let is = |key, word| tag(key).as_deref() == Some(word);
    match tag("oneway").as_deref() {
        Some("yes" | "true" | "1" | "1.0" | "f" | "ft") => Ok(Traffic::Forward),
        Some("-1" | "-1.0" | "reverse" | "t" | "tf") => Ok(Traffic::Backward),
        None if is("junction", "roundabout") || is("highway", "motorway") => Ok(Traffic::Forward),
        None | Some("no" | "false" | "0" | "0.0" | "b" | "reversible" | "alternating") => {
            Ok(Traffic::Both)
        }
        Some(word) => Err(format!("oneway is {}, but must be yes, no or -1", quoted(word))),
    }
}
