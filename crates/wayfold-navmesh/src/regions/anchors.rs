//! The nodes that are put where something else has to meet the floor: a link, a door or the grid.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::NodeId;
use wayfold_core::internal::LeanSort;

use super::{Regions, doors, node_id};
use crate::scenery::LAND;
use crate::{Layer, Place};

/// How much farther than its radius a link's end may be moved for an agent, in metres.
const SLACK: f32 = 0.1;

/// The most that is added for one in the corner of a room, where the agent is kept from two walls.
const CORNER_SLACK: f32 = 0.3;

impl Regions {
    /// The node of a link's end, if the agent can stand within about its radius of it. The point must
    /// be among the [ends](super::TilePlan::link_ends) of its tile. An obstacle may cover the node.
    pub fn anchor(&self, point: Vec3) -> Option<NodeId> {
        self.node_at(link_end(&self.bare, point)?)
    }

    /// The anchor at a place of the layer without obstacles.
    pub(super) fn node_at(&self, Place { point, polygon }: Place) -> Option<NodeId> {
        Some(node_id(polygon.tile(), self.tiles[polygon.tile()].anchor_at(point)?))
    }

    /// The anchors that a tile has without obstacles.
    pub(super) fn lasting_anchors(&self, slot: usize) -> Vec<Place> {
        let around =
            self.bare.tiles[slot].square.around(1.0).filter_map(|it| self.bare.slot_of(it));
        let mut places = Vec::new();
        for state in around.filter_map(|slot| self.states[slot].as_ref()) {
            let near = self.bare.tiles[slot]
                .square
                .bounds()
                .grown(2.0 * self.bare.profile().radius + SLACK);
            let ends = state.plan.link_ends.iter().filter(|&&end| near.contains(end));
            places.extend(ends.filter_map(|&end| link_end(&self.bare, end)));
            places.extend(state.ways.iter().flat_map(|way| way.ends));
        }
        let joins = self.states[slot].iter().flat_map(|state| &state.plan.aprons[0].joins);
        places.extend(joins.filter_map(|&(_, sample)| join(&self.bare, slot, sample)));
        places.retain(|place| place.polygon.tile() == slot);
        places.lean_sort_by_key(|place| place.point.to_array().map(f32::to_bits));
        places.dedup_by_key(|place| place.point);
        places
    }
}

fn link_end(layer: &Layer, point: Vec3) -> Option<Place> {
    let (radius, step) = (layer.profile().radius, layer.agent.step as f32);
    // Any rise is that of a step or a slope, and not of another storey.
    let is_level =
        |at: &Place| (at.point.y - point.y).abs() <= step + at.point.xz().distance(point.xz());
    let within = (radius + SLACK + (0.5 * radius).min(CORNER_SLACK)).hypot(step);
    let is_near =
        |at: &Place| at.point.xz().distance(point.xz()).hypot(step) <= within && is_level(at);
    doors::off_the_sill(layer, layer.snap_where(point, within, is_near).filter(is_near)?)
}

/// The place on a tile's land at the sample of an open cell. Rounded corners may have taken a little
/// more than the radius there.
pub(super) fn join(layer: &Layer, slot: usize, sample: Vec3) -> Option<Place> {
    let is_land = |it: &Place| {
        it.polygon.tile() == slot && layer.owner(it.polygon) == LAND && !layer.is_barred(it.polygon)
    };
    layer.snap_where(sample, 0.05 + 0.1 * layer.profile().radius, is_land).filter(is_land)
}
