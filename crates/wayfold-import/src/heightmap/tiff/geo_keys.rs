//! What a GeoTIFF says of its pixel size, its units and its voids. Where on earth it lies is
//! passed over: a scene gives the origin.

use glam::DVec2;
use tiff_reader::Ifd;

use super::Tiff;
use crate::ImportError;
use crate::crs::{Crs, MapUnit, metres_in, metres_in_heights_of, metres_in_named};
use crate::heightmap::geo::Pixel;
use crate::heightmap::stored::Stored;
use crate::text::{parse_number, quoted};

const PIXEL_SCALE: u16 = 33_550;
const TIE_POINT: u16 = 33_922;
const TRANSFORMATION: u16 = 34_264;
const GEO_KEYS: u16 = 34_735;
const GEO_NAMES: u16 = 34_737;
const GDAL_METADATA: u16 = 42_112;
const GDAL_NO_DATA: u16 = 42_113;

const MODEL_TYPE: u16 = 1024;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32_767;

/// Sets the pixel, the units, the scale and the offset of `stored`, and returns the value that
/// marks voids.
pub(super) fn describe(
    image: &Ifd,
    stored: &mut Stored<()>,
    file: &Tiff,
) -> Result<Option<f64>, ImportError> {
    let text = |tag| image.tag(tag).and_then(|tag| tag.value.as_str());
    let number = |name: &str, word: &str| {
        let wrong = || file.error(format_args!("its {name} is {}, not a number", quoted(word)));
        parse_number(word.trim()).ok_or_else(wrong)
    };
    let metadata = text(GDAL_METADATA).filter(|xml| !xml.trim().is_empty());
    let metadata = (metadata.map(roxmltree::Document::parse).transpose())
        .map_err(|error| file.error(format_args!("its GDAL metadata is damaged: {error}")))?;
    // What GDAL has noted of the first band.
    let item = |role| {
        let mut items = metadata.iter().flat_map(roxmltree::Document::descendants);
        items
            .find(|it| it.attribute("sample") == Some("0") && it.attribute("role") == Some(role))?
            .text()
    };
    stored.scale = item("scale").map_or(Ok(1.0), |word| number("scale", word))?;
    stored.offset = item("offset").map_or(Ok(0.0), |word| number("offset", word))?;
    stored.pixel = pixel(image, stored.size());
    let of_band = Crs { level: None, height: item("unittype").and_then(metres_in_named) };
    stored.crs = units(image, text(GEO_NAMES).unwrap_or_default()).or(of_band);
    text(GDAL_NO_DATA).map(|word| number("no-data value", word)).transpose()
}

fn pixel(image: &Ifd, size: DVec2) -> Option<Pixel> {
    let numbers = |tag| image.tag(tag).and_then(|tag| tag.value.as_f64_vec()).unwrap_or_default();
    match (&numbers(PIXEL_SCALE)[..], &numbers(TIE_POINT)[..], &numbers(TRANSFORMATION)[..]) {
        (&[x, y, ..], &[column, row, _, east, north, ..], _) => {
            let corner = DVec2::new(east - column * x, north + row * y);
            Some(Pixel::skewed(DVec2::new(x, 0.0), DVec2::new(0.0, -y), corner, size))
        }
        (&[x, y, ..], ..) => Some(Pixel { sides: DVec2::new(x, y).abs(), middle: None }),
        (_, _, &[a, b, _, east, c, d, _, north, ..]) => {
            Some(Pixel::skewed(DVec2::new(a, c), DVec2::new(b, d), DVec2::new(east, north), size))
        }
        _ => None,
    }
}

/// `names` are those of the image's coordinate systems, each ending in `|`.
fn units(image: &Ifd, names: &str) -> Crs {
    // A header of four numbers, and then four for each key.
    let keys = image.tag(GEO_KEYS).and_then(|tag| tag.value.as_u16_slice()).unwrap_or_default();
    let key = |wanted: u16| {
        let mut entries = keys.as_chunks().0.iter().skip(1);
        entries.find_map(|&[key, place, _, value]| (key == wanted && place == 0).then_some(value))
    };
    let code = |wanted| key(wanted).filter(|code| (1..USER_DEFINED).contains(code));
    let system = Crs {
        level: match key(MODEL_TYPE) {
            Some(GEOGRAPHIC) => Some(MapUnit::Degrees),
            _ => code(PROJECTED_SYSTEM).map(|code| MapUnit::of_system(code.into())),
        },
        height: code(VERTICAL_SYSTEM).map(metres_in_heights_of),
    };
    let esri = names.split_once("ESRI PE String = ").map(|(_, wkt)| Crs::described(wkt));
    let system = system.or(esri.unwrap_or_default()).or(in_names(names));

    let level = match (system.level, key(LINEAR_UNIT).map(metres_in)) {
        (Some(MapUnit::Degrees | MapUnit::Mercator), _) | (_, None) => system.level,
        (_, Some(Some(metres))) => Some(MapUnit::Length(metres)),
        (_, Some(None)) => system.level.or(Some(MapUnit::Unknown)),
    };
    Crs { level, height: key(VERTICAL_UNIT).and_then(metres_in).or(system.height) }
}

/// The units in a name such as `NAD83 / New York Long Island (ftUS) + NAVD88 height (ftUS)`.
fn in_names(names: &str) -> Crs {
    let feet_in = |name: &str| {
        let mark = ["ft", "ftUS"].into_iter().find(|mark| name.contains(&format!("({mark})")));
        mark.and_then(metres_in_named)
    };
    let (level, height) = names.split_once(" + ").map_or((names, None), |(a, b)| (a, Some(b)));
    let height = height.map(|name| feet_in(name).unwrap_or(1.0));
    Crs { level: feet_in(level).map(MapUnit::Length), height }
}
