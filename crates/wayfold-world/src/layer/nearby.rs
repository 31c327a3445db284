//! The nodes within some distance of a place.

use glam::{DVec2, Vec3Swizzles};
use wayfold_core::{NodeId, Probe};
use wayfold_region::Address;
use wayfold_terrain::Terrain;

use super::Layer;
use crate::Place;
use crate::topology::Graphs;

/// A numbering of some nodes that includes all those in range, so that they can be listed or drawn
/// from without being collected.
#[derive(Debug)]
pub struct Nearby<'a> {
    layer: &'a Layer,
    place: Place,
    range: f32,
    /// The first column and row of the terrain's share, and how many there are of each. They
    /// may run on across a seam.
    cells: [(u32, u32); 2],
    /// The other graphs near enough, each with the number at which its nodes start.
    graphs: Vec<(usize, u32)>,
    len: usize,
}

impl<'a> Nearby<'a> {
    /// The nodes within `range` of a place. One that is on the terrain has only the terrain near it,
    /// unless `every_level` is set.
    pub fn new(layer: &'a Layer, place: Place, range: f32, every_level: bool) -> Self {
        let (all, range) = (&layer.topology.graphs, range + Probe::TOLERANCE);
        let around = place.surroundings(range);
        let cells = all.terrain().map_or([(0, 0); 2], |terrain| cells(terrain, place, range));
        let mut len = cells[0].1 as usize * cells[1].1 as usize;
        let mut graphs = Vec::new();
        if every_level || !place.is_on_terrain || layer.grid().is_none() {
            for (number, stored) in all.stored_in(around) {
                graphs.push((len, number));
                len += stored.graph.node_count();
            }
        }
        Self { layer, place, range, cells, graphs, len }
    }

    /// How many numbers there are.
    pub fn count(&self) -> usize {
        self.len
    }

    /// The node of this number, if it is in range and an agent can stand there.
    #[inline]
    pub fn get(&self, at: usize) -> Option<Address> {
        let address = match self.graphs[..self.graphs.partition_point(|graph| graph.0 <= at)] {
            _ if at >= self.len => return None,
            [.., (first, graph)] => Address::new(graph, NodeId((at - first) as u32)),
            [] => {
                let ([(left, columns), (top, _)], grid) = (self.cells, self.layer.grid()?);
                let column = (left + at as u32 % columns) % grid.terrain().columns();
                let row = (top + at as u32 / columns) % grid.terrain().rows();
                grid.is_open(column, row)
                    .then(|| Address::new(Graphs::TERRAIN, grid.terrain().node(column, row)))?
            }
        };
        self.is_in_range(address).then_some(address)
    }

    /// Whether a node where an agent can stand is one of them.
    pub fn holds(&self, node: Address) -> bool {
        let is_listed = self.graphs.iter().any(|&(_, graph)| graph == node.graph);
        (is_listed || self.layer.cut(node.graph).is_none()) && self.is_in_range(node)
    }

    fn is_in_range(&self, node: Address) -> bool {
        self.layer.distance(self.place, node) <= self.range
    }
}

fn cells(terrain: &Terrain, place: Place, range: f32) -> [(u32, u32); 2] {
    let size = DVec2::new(terrain.columns().into(), terrain.rows().into());
    let [low, high] = [-range, range].map(|by| {
        (place.point.xz().as_dvec2() + f64::from(by) - terrain.site(NodeId(0)))
            / terrain.cell_size().as_dvec2()
    });
    [0, 1].map(|axis| {
        let (first, end, size) = (low[axis].floor(), high[axis].ceil() + 1.0, size[axis]);
        if terrain.period()[axis] > 0.0 && end - first < size {
            return (first.rem_euclid(size) as u32, (end - first) as u32);
        }
        let [first, end] = if terrain.period()[axis] > 0.0 { [0.0, size] } else { [first, end] };
        let [first, end] = [first, end].map(|line| line.clamp(0.0, size) as u32);
        (first, end - first)
    })
}
