//! Road graphs in the format of the ninth DIMACS challenge.

use std::path::Path;

use glam::{DVec2, Vec3};
use wayfold_core::NodeId;
use wayfold_core::internal::check;

use crate::earth::project;
use crate::files::File;
use crate::limits::{MAX_ARCS, MAX_WAYPOINTS, at_most};
use crate::text::{Line, Text, quoted};
use crate::{Files, ImportError};

/// A road graph from a `.gr` file of arcs and the `.co` file of coordinates beside it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dimacs {
    /// Where each node is, in metres from the middle of the map: x east, z south, and y 0. The
    /// file's node 1 is at index 0.
    pub positions: Vec<Vec3>,
    /// The arcs, in the order of the file.
    pub arcs: Vec<DimacsArc>,
    /// The longitude and latitude of x = 0, z = 0, in degrees.
    pub center: (f64, f64),
}

/// One way along one stretch of road.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DimacsArc {
    /// The node that it leaves.
    pub from: NodeId,
    /// The node that it enters.
    pub to: NodeId,
    /// Its weight times the `weight_scale`.
    pub cost: f64,
}

impl Dimacs {
    /// Reads the `.gr` file at `path`. `weight_scale` is the metres in a unit of weight.
    pub fn read(path: impl AsRef<Path>, weight_scale: f64) -> Result<Self, ImportError> {
        Self::read_from(&Files::on_disk(), path, weight_scale)
    }

    /// As [`read`](Self::read), from `files`.
    pub fn read_from(
        files: &Files,
        name: impl AsRef<Path>,
        weight_scale: f64,
    ) -> Result<Self, ImportError> {
        let name = name.as_ref();
        let file = files.open(name)?;
        check::positive("weight_scale", weight_scale).map_err(|error| file.error(error))?;
        let (nodes, arcs) = read_arcs(&file, weight_scale)?;

        let upper = Some(name.with_extension("CO")).filter(|name| files.has(name));
        let places = read_places(&files.open(&upper.unwrap_or(name.with_extension("co")))?, nodes)?;
        let least = places.iter().fold(DVec2::INFINITY, |least, &place| least.min(place));
        let most = places.iter().fold(DVec2::NEG_INFINITY, |most, &place| most.max(place));
        let center = least.midpoint(most);
        let positions = places.into_iter().map(|place| project(place, center)).collect();
        Ok(Self { positions, arcs, center: center.into() })
    }

    /// Where a longitude and a latitude, in degrees, lie among the [`positions`](Self::positions).
    pub fn project(&self, longitude: f64, latitude: f64) -> Vec3 {
        project(DVec2::new(longitude, latitude), self.center.into())
    }
}

fn read_arcs(file: &File<'_>, weight_scale: f64) -> Result<(u32, Vec<DimacsArc>), ImportError> {
    let text = Text::of(file)?;
    let (mut counts, mut arcs) = (None::<(u32, usize)>, Vec::new());
    for mut line in text.lines().map(Line::without_comment) {
        match (&*line.keyword(), counts) {
            ("" | "c", _) => continue,
            ("p", None) => {
                line.word();
                let nodes = read_count(&mut line, "the node count", MAX_WAYPOINTS)?;
                counts = Some((nodes, read_count(&mut line, "the arc count", MAX_ARCS)? as usize));
            }
            ("a", Some((nodes, _))) => {
                let (from, to) = (read_node(&mut line, nodes)?, read_node(&mut line, nodes)?);
                let weight = line.number("the weight")?;
                check::not_negative("the weight", weight).map_err(|error| line.error(error))?;
                arcs.push(DimacsArc { from, to, cost: weight * weight_scale });
            }
            (word, None) => return Err(unexpected(&line, word, "p sp NODES ARCS")),
            (word, Some(_)) => return Err(unexpected(&line, word, "a FROM TO WEIGHT")),
        }
        line.end()?;
    }
    match counts {
        None => Err(text.error("the line \"p sp NODES ARCS\" is missing")),
        Some((0, _)) => Err(text.error("the graph has no nodes")),
        Some((nodes, count)) if count == arcs.len() => Ok((nodes, arcs)),
        Some((_, count)) => {
            Err(text.error(format_args!("it has {} arcs, but its header says {count}", arcs.len())))
        }
    }
}

/// Each node's longitude and latitude, in degrees.
fn read_places(file: &File<'_>, nodes: u32) -> Result<Vec<DVec2>, ImportError> {
    let text = Text::of(file)?;
    if nodes as usize > text.lines().count() {
        return Err(text.error(format_args!("it has too few lines for the graph's {nodes} nodes")));
    }
    let mut places = vec![None; nodes as usize];
    for mut line in text.lines().map(Line::without_comment) {
        match &*line.keyword() {
            "" | "c" | "p" => continue,
            "v" => {
                let node = read_node(&mut line, nodes)?;
                let longitude = read_angle(&mut line, "the longitude", 180.0)?;
                let place = DVec2::new(longitude, read_angle(&mut line, "the latitude", 90.0)?);
                if places[node.index()].replace(place).is_some() {
                    return Err(line.error(format_args!("node {} is given twice", node.0 + 1)));
                }
            }
            word => return Err(unexpected(&line, word, "v NODE LONGITUDE LATITUDE")),
        }
        line.end()?;
    }
    let missing = |node| text.error(format_args!("node {node} has no coordinates"));
    (1..).zip(places).map(|(node, place)| place.ok_or_else(|| missing(node))).collect()
}

fn read_count(line: &mut Line<'_>, name: &str, most: u64) -> Result<u32, ImportError> {
    let count = line.integer(name)?;
    at_most(most, name, count).map(|()| count as u32).map_err(|error| line.error(error))
}

fn read_node(line: &mut Line<'_>, nodes: u32) -> Result<NodeId, ImportError> {
    let node: u32 = line.integer("a node")?;
    check::that((1..=nodes).contains(&node), "a node", node, format_args!("from 1 to {nodes}"))
        .map_err(|error| line.error(error))?;
    Ok(NodeId(node - 1))
}

fn read_angle(line: &mut Line<'_>, name: &str, most: f64) -> Result<f64, ImportError> {
    let millionths: i32 = line.integer(name)?;
    let degrees = f64::from(millionths) / 1e6;
    let expected = format_args!("in millionths of a degree, and within {most} degrees of 0");
    check::that(degrees.abs() <= most, name, millionths, expected)
        .map_err(|error| line.error(error))?;
    Ok(degrees)
}

fn unexpected(line: &Line<'_>, word: &str, form: &str) -> ImportError {
    line.error(format_args!("expected \"{form}\", not a line that starts with {}", quoted(word)))
}
