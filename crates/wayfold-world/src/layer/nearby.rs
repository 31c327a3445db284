//! The nodes within some distance of a place.

use glam::{DVec2, Vec3Swizzles};
use wayfold_core::{NodeId, Probe};
use wayfold_navmesh::internal::LAND;
use wayfold_region::Address;
use wayfold_region::internal::Cut;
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
    /// The runs of other nodes that are near enough: the number of the first of each, and that node.
    runs: Vec<(usize, Address)>,
    len: usize,
    /// Whether only nodes on the terrain count.
    is_grounded: bool,
}

impl<'a> Nearby<'a> {
    /// The nodes within `range` of a place. One that is on the terrain has only the terrain near it,
    /// unless `every_level` is set.
    pub fn new(layer: &'a Layer, place: Place, range: f32, every_level: bool) -> Self {
        let (all, range) = (&layer.topology.graphs, range + Probe::TOLERANCE);
        let around = place.surroundings(range);
        let cells = all.terrain().map_or([(0, 0); 2], |terrain| cells(terrain, place, range));
        let mut len = cells[0].1 as usize * cells[1].1 as usize;
        let mut runs = Vec::new();
        let is_grounded = !every_level && place.is_on_terrain && layer.grid().is_some();
        if !is_grounded {
            for (number, stored) in all.stored_in(around) {
                runs.push((len, Address::new(number, NodeId(0))));
                len += stored.graph.node_count();
            }
        }
        for (first, count) in layer.mesh().into_iter().flat_map(|mesh| mesh.nodes_in(around)) {
            runs.push((len, Address::new(Graphs::MESH, first)));
            len += count;
        }
        Self { layer, place, range, cells, runs, len, is_grounded }
    }

    /// How many numbers there are.
    pub fn count(&self) -> usize {
        self.len
    }

    /// The node of this number, if it is in range and an agent can stand there.
    #[inline]
    pub fn get(&self, at: usize) -> Option<Address> {
        let address = match self.runs[..self.runs.partition_point(|run| run.0 <= at)] {
            _ if at >= self.len => return None,
            [.., (number, first)] => {
                Address { node: NodeId(first.node.0 + (at - number) as u32), ..first }
            }
            [] => {
                let ([(left, columns), (top, _)], grid) = (self.cells, self.layer.grid()?);
                let column = (left + at as u32 % columns) % grid.terrain().columns();
                let row = (top + at as u32 / columns) % grid.terrain().rows();
                grid.is_open(column, row)
                    .then(|| Address::new(Graphs::TERRAIN, grid.terrain().node(column, row)))?
            }
        };
        (self.is_in_range(address) && self.counts(address)).then_some(address)
    }

    /// Whether a node where an agent can stand is one of them.
    pub fn holds(&self, node: Address) -> bool {
        let is_listed = self.runs.iter().any(|(_, first)| first.graph == node.graph);
        (is_listed || node.graph == Graphs::TERRAIN) && self.is_in_range(node) && self.counts(node)
    }

    /// Whether a node in range is a cell that no step from out of range leads to.
    #[inline]
    pub fn is_deep(&self, node: Address) -> bool {
        let Some(grid) = self.layer.grid_of(node.graph) else { return false };
        let (step, slope) = (grid.terrain().cell_size().length(), self.layer.profile.max_slope);
        // The cosine is above this line, and no platform's rounding shows in that.
        let level_share = if self.place.is_on_terrain { 1.0 } else { 1.0 - slope / 90.0 };
        (self.range - self.layer.distance(self.place, node)) * level_share > 2.0 * step
    }

    /// The navmesh has land wherever it has tiles, which counts only where the grid has no open cell.
    #[inline]
    fn counts(&self, at: Address) -> bool {
        let layer = self.layer;
        let Some(mesh) = layer.mesh_of(at.graph) else {
            return at.graph == Graphs::TERRAIN
                || !layer.topology.graphs.stored(at.graph).is_some_and(|it| it.is_idle(at.node));
        };
        let point = layer.position(at);
        let is_served = mesh.owner(at.node) == Some(LAND) && layer.is_step_open([point; 2]);
        !is_served
            && (!self.is_grounded || layer.terrain_underfoot(point).is_some())
            && layer.is_open(at)
    }

    fn is_in_range(&self, node: Address) -> bool {
        let is_at_hand =
            |cut: &Cut| cut.is_at_hand(cut.home(node.node), self.place.surroundings(self.range));
        self.layer.cut(node.graph).is_none_or(|it| is_at_hand(it.cut()))
            && self.layer.distance(self.place, node) <= self.range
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
