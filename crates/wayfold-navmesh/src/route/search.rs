//! A* over the portals of a layer, guided by its landmarks.
//!
//! A long portal has several nodes, but the search keeps one label for it: that of the node through
//! which the whole route looks cheapest. So the open list stays as short as the portals are few.

use glam::Vec3;

use crate::layer::{Layer, Marks, Place, PolygonId, Portal, Tile};
use crate::queue::Queue;

/// Stands for the start, as a parent.
const START: u32 = u32::MAX;

/// The estimate is raised by this factor. Open floor has many ways of nearly one cost, which the
/// funnel makes into the same line, and this keeps the search from trying them all.
const EAGERNESS: f32 = 1.1;

/// A way to a portal.
#[derive(Clone, Copy, Debug)]
struct Label {
    /// The number of the search that wrote it.
    stamp: u32,
    /// The cost so far and the estimate of the rest. It is negative once the portal is settled.
    total: f32,
    cost: f32,
    position: Vec3,
    parent: u32,
    /// The polygon that the portal leaves.
    polygon: PolygonId,
}

/// The memory of a search, which the next one uses again without clearing it.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    labels: Vec<Label>,
    open: Queue,
    stamp: u32,
}

/// Where a search is going.
struct Goal {
    point: Vec3,
    marks: Marks,
    /// What the estimate takes for a unit of the marks, and for a metre of straight line.
    per_mark: f32,
    per_metre: f32,
}

impl Goal {
    fn new(layer: &Layer, Place { point, polygon }: Place) -> Self {
        let rate = layer.rate(polygon) / layer.mark_unit;
        Self {
            point,
            marks: Marks::at(point, layer.tile(polygon), polygon.index(), rate),
            per_mark: EAGERNESS * layer.mark_unit,
            per_metre: EAGERNESS * layer.least_rate(),
        }
    }

    fn estimate(&self, tile: &Tile, node: usize) -> f32 {
        let by_marks = f32::from(tile.marks[node].between(&self.marks)) * self.per_mark;
        let by_line = tile.nodes[node].distance(self.point) * self.per_metre;
        if by_marks > by_line { by_marks } else { by_line }
    }
}

impl Search {
    /// Finds the portals from one place to another, or says that there is no way.
    pub(super) fn run(
        &mut self,
        layer: &Layer,
        [from, to]: [Place; 2],
        portals: &mut Vec<Portal>,
    ) -> bool {
        portals.clear();
        let island = |polygon: PolygonId| layer.tile(polygon).islands[polygon.index()];
        if from.polygon == to.polygon || island(from.polygon) != island(to.polygon) {
            return from.polygon == to.polygon;
        }
        let start = self.begin(layer, from);
        let goal = Goal::new(layer, to);
        let (mut best, mut last) = (f32::INFINITY, START);
        self.cross(layer, from.polygon, (START, start), &goal);
        while let Some((_, id)) = self.open.pop().filter(|&(least, _)| least < best) {
            let label = self.labels[id as usize];
            if label.total < 0.0 {
                continue;
            }
            self.labels[id as usize].total = -1.0;
            let beyond = portal(layer, id, &label).to;
            if beyond == to.polygon {
                let cost = label.cost + layer.cost_within(beyond, label.position, to.point) as f32;
                if cost < best {
                    (best, last) = (cost, id);
                }
            } else if !layer.is_barred(beyond) {
                self.cross(layer, beyond, (id, label), &goal);
            }
        }
        while let Some(label) = self.labels.get(last as usize) {
            portals.push(*portal(layer, last, label));
            last = label.parent;
        }
        portals.reverse();
        !portals.is_empty()
    }

    /// Forgets the last search, and returns the label of the start.
    fn begin(&mut self, layer: &Layer, Place { point, polygon }: Place) -> Label {
        let start =
            Label { stamp: 0, total: 0.0, cost: 0.0, position: point, parent: START, polygon };
        if self.stamp == u32::MAX {
            *self = Self::default();
        }
        let count = layer.first_portals[layer.tiles.len()] as usize;
        self.labels.resize(count.max(self.labels.len()), start);
        self.open.clear();
        self.stamp += 1;
        start
    }

    /// Offers each portal of a polygon the way through another, which leads into it.
    fn cross(
        &mut self,
        layer: &Layer,
        polygon: PolygonId,
        (parent, from): (u32, Label),
        goal: &Goal,
    ) {
        let (tile, first) = (layer.tile(polygon), layer.first_portals[polygon.tile()]);
        let (rate, climb) = (layer.rate(polygon), layer.profile().climb_cost);
        for index in tile.portal_range(polygon.index()) {
            if tile.portals[index].to == from.polygon {
                continue;
            }
            let mut best = (f32::INFINITY, 0.0, 0);
            for node in tile.nodes_on(index) {
                let leg = tile.nodes[node] - from.position;
                let cost = from.cost + leg.length() * rate + climb * leg.y.max(0.0);
                let total = cost + goal.estimate(tile, node);
                if total < best.0 {
                    best = (total, cost, node);
                }
            }
            let ((total, cost, node), id) = (best, first + index as u32);
            let label = &mut self.labels[id as usize];
            if label.stamp != self.stamp || total < label.total {
                let (stamp, position) = (self.stamp, tile.nodes[node]);
                *label = Label { stamp, total, cost, position, parent, polygon };
                self.open.push(total, id);
            }
        }
    }
}

fn portal<'a>(layer: &'a Layer, id: u32, label: &Label) -> &'a Portal {
    let first = layer.first_portals[label.polygon.tile()];
    &layer.tile(label.polygon).portals[(id - first) as usize]
}
