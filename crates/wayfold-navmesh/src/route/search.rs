//! A* over the nodes of a layer, guided by its landmarks.

use glam::Vec3;

use crate::layer::{Layer, Marks, Place, PolygonId, Portal};
use crate::queue::Queue;

/// Stands for the start, as a parent.
const START: u32 = u32::MAX;

/// The estimate is raised by this factor. Open floor has many ways of nearly one cost, which the
/// funnel makes into the same line, and this keeps the search from trying them all.
const EAGERNESS: f32 = 1.02;

/// What a search knows of a node.
#[derive(Clone, Copy, Debug)]
struct Label {
    /// The number of the search that wrote it, times two, and one more once the node is settled.
    stamp: u32,
    cost: f32,
    parent: u32,
    /// The polygon that the node leaves.
    polygon: PolygonId,
}

/// The memory of a search, which the next one uses again without clearing it.
#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    labels: Vec<Label>,
    open: Queue,
    stamp: u32,
}

/// A way into a polygon.
struct Step {
    node: u32,
    position: Vec3,
    cost: f32,
    /// The polygon that it comes from, to which no best route turns back.
    behind: PolygonId,
}

/// Where a search is going.
struct Goal {
    place: Place,
    marks: Marks,
    /// The best way there so far, and the node that it comes from.
    cost: f32,
    parent: u32,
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
        self.begin(layer);
        let rate = layer.rate(to.polygon) / layer.mark_unit;
        let marks = Marks::at(to.point, layer.tile(to.polygon), to.polygon.index(), rate);
        let mut goal = Goal { place: to, marks, cost: f32::INFINITY, parent: START };
        self.cross(
            layer,
            from.polygon,
            Step { node: START, position: from.point, cost: 0.0, behind: from.polygon },
            &goal,
        );
        while let Some((_, node)) = self.open.pop().filter(|&(least, _)| least < goal.cost) {
            self.settle(layer, node, &mut goal);
        }
        let mut node = goal.parent;
        while node != START {
            let Label { polygon, parent, .. } = self.labels[node as usize];
            let index = node - layer.first_nodes[polygon.tile()];
            portals.push(*layer.tile(polygon).portal_at(index as usize));
            node = parent;
        }
        portals.reverse();
        goal.parent != START
    }

    fn begin(&mut self, layer: &Layer) {
        if self.stamp >= u32::MAX - 3 {
            *self = Self::default();
        }
        let count = layer.first_nodes[layer.tiles.len()] as usize;
        let blank = Label { stamp: 0, cost: 0.0, parent: START, polygon: PolygonId::new(0, 0) };
        self.labels.resize(count.max(self.labels.len()), blank);
        self.open.clear();
        self.stamp += 2;
    }

    fn settle(&mut self, layer: &Layer, node: u32, goal: &mut Goal) {
        let label = &mut self.labels[node as usize];
        if label.stamp != self.stamp {
            return;
        }
        label.stamp += 1;
        let (cost, behind, tile) = (label.cost, label.polygon, layer.tile(label.polygon));
        let index = (node - layer.first_nodes[behind.tile()]) as usize;
        let (position, beyond) = (tile.nodes[index].position, tile.portal_at(index).to);
        if beyond == goal.place.polygon {
            let total = cost + layer.cost_within(beyond, position, goal.place.point) as f32;
            if total < goal.cost {
                (goal.cost, goal.parent) = (total, node);
            }
        } else if !layer.is_barred(beyond) {
            self.cross(layer, beyond, Step { node, position, cost, behind }, goal);
        }
    }

    /// Offers each node of a polygon the way from a point in it.
    fn cross(&mut self, layer: &Layer, polygon: PolygonId, from: Step, goal: &Goal) {
        let Step { node: parent, position, cost: so_far, behind } = from;
        let (tile, rate, climb) =
            (layer.tile(polygon), layer.rate(polygon), layer.profile().climb_cost);
        let (nodes, first) = (tile.nodes_of(polygon.index()), layer.first_nodes[polygon.tile()]);
        for index in nodes.filter(|&index| tile.portal_at(index).to != behind) {
            let (node, id) = (&tile.nodes[index], first + index as u32);
            let leg = node.position - position;
            let cost = so_far + leg.length() * rate + climb * leg.y.max(0.0);
            let label = &mut self.labels[id as usize];
            if label.stamp > self.stamp || label.stamp == self.stamp && label.cost <= cost {
                continue;
            }
            *label = Label { stamp: self.stamp, cost, parent, polygon };
            let by_marks = f32::from(tile.marks[index].between(&goal.marks)) * layer.mark_unit;
            let by_line = node.position.distance(goal.place.point) * layer.least_rate();
            self.open.push(cost + EAGERNESS * by_marks.max(by_line), id);
        }
    }
}
