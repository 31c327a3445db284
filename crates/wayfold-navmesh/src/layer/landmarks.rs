//! Islands, and the landmarks that guide a search.
//!
//! Each node keeps its cost to a few landmarks of its island. The difference between two nodes'
//! costs to a landmark is a lower bound on the cost between them, and a far better one than the
//! straight line where there are walls and storeys. Each landmark is the node that is farthest from
//! those before it. All islands are measured by the same sweeps.

use glam::Vec3;

use super::linked::{TWINS_APART, Tile};
use crate::queue::Queue;
use crate::sets::Sets;

const LANDMARKS: usize = 8;

/// A node's costs to the landmarks, in a unit of the layer's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Marks([i16; LANDMARKS]);

impl Marks {
    /// The most that a mark holds. A layer's own use half at most, which leaves room for sums.
    const FARTHEST: Self = Self([i16::MAX; LANDMARKS]);

    /// A lower bound on the cost between two nodes.
    pub(crate) fn between(&self, other: &Self) -> i16 {
        let gaps: [i16; LANDMARKS] = std::array::from_fn(|at| {
            let (a, b) = (self.0[at], other.0[at]);
            a.max(b).wrapping_sub(a.min(b))
        });
        gaps.into_iter().fold(0, i16::max)
    }

    /// The marks of a point in a polygon, by way of the polygon's nodes. A metre of the polygon
    /// costs `rate` units.
    pub(crate) fn at(point: Vec3, tile: &Tile, polygon: usize, rate: f32) -> Self {
        tile.nodes_of(polygon).fold(Self::FARTHEST, |least, node| {
            let leg = (tile.nodes[node].distance(point) * rate) as i16;
            Self(std::array::from_fn(|at| {
                least.0[at].min(tile.marks[node].0[at].saturating_add(leg))
            }))
        })
    }
}

/// Gives each polygon its island and each node its marks. Returns what a unit of those costs.
pub(super) fn measure(tiles: &mut [Tile], rates: &[f32; 256]) -> f32 {
    let net = Net::new(tiles, rates);
    let mut nearest = net.sweep(&net.farthest(&vec![0.0; net.positions.len()]));
    // No two points of an island are more than twice as far apart as any is from the first.
    let unit = 4.0 * nearest.iter().copied().fold(1.0, f32::max) / f32::from(i16::MAX);
    let mut marks = vec![Marks::FARTHEST; net.positions.len()];
    for landmark in 0..LANDMARKS {
        let costs = net.sweep(&net.farthest(&nearest));
        for ((marks, nearest), cost) in marks.iter_mut().zip(&mut nearest).zip(costs) {
            marks.0[landmark] = (cost / unit) as i16;
            *nearest = if landmark == 0 { cost } else { cost.min(*nearest) };
        }
    }
    let (mut points, mut islands) = (net.points.iter(), net.islands.iter().copied());
    for tile in tiles {
        tile.marks = points.by_ref().take(tile.nodes.len()).map(|&at| marks[at as usize]).collect();
        tile.islands = islands.by_ref().take(tile.mesh.polygons.len()).collect();
    }
    unit
}

/// The whole layer in flat arrays, with the two nodes at each point of a portal as one.
struct Net {
    /// For each node, its point.
    points: Vec<u32>,
    /// For each point.
    positions: Vec<Vec3>,
    sides: Vec<[u32; 2]>,
    /// For each polygon.
    nodes: Vec<std::ops::Range<usize>>,
    rates: Vec<f32>,
    islands: Vec<u32>,
}

impl Net {
    fn new(tiles: &[Tile], rates: &[f32; 256]) -> Self {
        let mut firsts = vec![0];
        for tile in tiles {
            firsts.push(firsts[firsts.len() - 1] + tile.mesh.polygons.len());
        }
        let (points, positions, sides, nodes, own_rates, islands) = Default::default();
        let mut net = Self { points, positions, sides, nodes, rates: own_rates, islands };
        for tile in tiles {
            for (index, polygon) in tile.mesh.polygons.iter().enumerate() {
                let first = net.points.len();
                for (node, to) in tile.ways_out(index) {
                    net.add_node(tile.nodes[node], firsts[to.tile()] + to.index());
                }
                net.nodes.push(first..net.points.len());
                net.rates.push(rates[usize::from(polygon.area.0)]);
            }
        }
        net.find_islands();
        net
    }

    /// Adds a node of the next polygon, at the point of its twin if that is known already.
    fn add_node(&mut self, position: Vec3, to: usize) {
        let sides = [to as u32, self.nodes.len() as u32];
        let earlier = self.nodes.get(to).map_or(&[][..], |nodes| &self.points[nodes.clone()]);
        let is_twin = |&point: &u32| {
            let offset = self.positions[point as usize] - position;
            self.sides[point as usize] == sides && offset.x.abs() + offset.z.abs() < TWINS_APART
        };
        let point = earlier.iter().copied().find(is_twin).unwrap_or_else(|| {
            self.positions.push(position);
            self.sides.push([sides[1], sides[0]]);
            self.positions.len() as u32 - 1
        });
        self.points.push(point);
    }

    fn find_islands(&mut self) {
        let mut sets = Sets::new(self.nodes.len());
        self.sides.iter().for_each(|&[a, b]| sets.join(a as usize, b as usize));
        let mut count = 0;
        for polygon in 0..self.nodes.len() {
            let first = sets.find(polygon);
            self.islands.push(if first == polygon { count } else { self.islands[first] });
            count += u32::from(first == polygon);
        }
    }

    /// For each island, its point with the highest cost.
    fn farthest(&self, costs: &[f32]) -> Vec<usize> {
        let count = self.islands.iter().max().map_or(0, |&last| last as usize + 1);
        let mut farthest = vec![(-1.0, 0); count];
        for (point, &cost) in costs.iter().enumerate() {
            let best = &mut farthest[self.islands[self.sides[point][0] as usize] as usize];
            if cost > best.0 {
                *best = (cost, point);
            }
        }
        farthest.into_iter().map(|(_, point)| point).collect()
    }

    /// The cost of each point from the source on its island, by Dijkstra's search.
    fn sweep(&self, sources: &[usize]) -> Vec<f32> {
        let mut costs = vec![f32::INFINITY; self.positions.len()];
        // The polygon through which a point was reached need not be crossed again from it.
        let mut came_through = vec![u32::MAX; self.positions.len()];
        let mut open = Queue::default();
        for &source in sources {
            costs[source] = 0.0;
            open.push(0.0, source as u32);
        }
        while let Some((cost, point)) = open.pop() {
            let (point, behind) = (point as usize, came_through[point as usize]);
            if cost > costs[point] {
                continue;
            }
            for polygon in self.sides[point].into_iter().filter(|&polygon| polygon != behind) {
                for &other in &self.points[self.nodes[polygon as usize].clone()] {
                    let leg = self.positions[point].distance(self.positions[other as usize]);
                    let total = cost + leg * self.rates[polygon as usize];
                    if total < costs[other as usize] {
                        (costs[other as usize], came_through[other as usize]) = (total, polygon);
                        open.push(total, other);
                    }
                }
            }
        }
        costs
    }
}
