//! What one solid thing does to the cells of one chunk.
//!
//! Each thing keeps footprints of its own, so taking it away never involves its neighbours.

use std::sync::Arc;

use wayfold_core::{Bounds, Obstacle, ObstacleId, OccluderId, OrientedBox, Solid};

use super::{OwnBits, SIDE, Spot, set_bits};

/// Those that stay put come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BlockerId {
    Fixed(OccluderId),
    /// What shuts the opening of a door link, by a number that its world gives it.
    Leaf(u32),
    Movable(ObstacleId),
}

/// Anything that blocks cells.
#[derive(Clone, Debug)]
pub(crate) enum Blocker {
    Occluder(OrientedBox),
    /// Known only by the cells that it blocks.
    Solid(Arc<dyn Solid>, Bounds),
    /// A building or a leaf, whose world knows its true shape.
    Walls(Arc<dyn Solid>, Bounds),
    Obstacle(Arc<Obstacle>),
}

impl Blocker {
    pub(crate) fn bounds(&self) -> Bounds {
        match self {
            Self::Occluder(occluder) => occluder.bounds(),
            Self::Solid(_, bounds) | Self::Walls(_, bounds) => *bounds,
            Self::Obstacle(obstacle) => obstacle.bounds(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Footprint {
    pub(crate) id: BlockerId,
    /// Which of the blocker's copies this is, on a terrain that wraps.
    pub(crate) copy: u32,
    /// Kept for when the ground under it changes.
    pub(crate) blocker: Blocker,
    /// Where this copy stands, if it is of an occluder. Snapping needs the real shape.
    pub(crate) occluder: Option<OrientedBox>,
    pub(crate) headroom: Headroom,
}

impl Footprint {
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Arc<Self>>() + size_of::<Self>() + size_of_val(&*self.headroom.overhung)
    }
}

/// The room between the ground and a blocker, in each of a chunk's own cells.
#[derive(Debug, PartialEq)]
pub(crate) struct Headroom {
    /// The cells with none.
    grounded: OwnBits,
    /// The others that it reaches over, by rising place, with their room in metres.
    overhung: Box<[(u16, f32)]>,
}

impl Headroom {
    /// Whether the cells that it blocks depend on an agent's height.
    pub(crate) fn overhangs(&self) -> bool {
        !self.overhung.is_empty()
    }

    /// Whether a cell has less room than is `needed`, which is above 0.
    pub(crate) fn blocks(&self, spot: Spot, needed: f32) -> bool {
        let found = || self.overhung.binary_search_by_key(&place(spot), |cell| cell.0);
        self.grounded[spot.z - 1] >> (spot.x - 1) & 1 != 0
            || found().is_ok_and(|at| self.overhung[at].1 < needed)
    }

    /// Sets the bit of each cell that it [`blocks`](Self::blocks).
    pub(crate) fn mark_blocked(&self, needed: f32, marks: &mut OwnBits) {
        marks.iter_mut().zip(&self.grounded).for_each(|(marks, row)| *marks |= row);
        for &(place, room) in &self.overhung {
            let (x, z) = (i32::from(place) % SIDE, i32::from(place) / SIDE);
            marks[z as usize] |= u32::from(room < needed) << x;
        }
    }
}

/// A [`Headroom`] that is taking in the parts of a blocker.
#[derive(Clone, Default)]
pub(crate) struct HeadroomDraft {
    grounded: OwnBits,
    overhung: OwnBits,
    /// By place; empty until some cell has room.
    room: Vec<f32>,
}

impl HeadroomDraft {
    #[inline]
    pub(crate) fn is_grounded(&self, spot: Spot) -> bool {
        self.grounded[spot.z - 1] >> (spot.x - 1) & 1 != 0
    }

    #[inline]
    pub(crate) fn lower(&mut self, spot: Spot, room: f32) {
        if room < f32::MIN_POSITIVE {
            self.grounded[spot.z - 1] |= 1 << (spot.x - 1);
        } else {
            self.overhung[spot.z - 1] |= 1 << (spot.x - 1);
            self.room.resize((SIDE * SIDE) as usize, f32::INFINITY);
            let least = &mut self.room[usize::from(place(spot))];
            *least = least.min(room);
        }
    }

    pub(crate) fn finish(self) -> Headroom {
        let overhung = (0..SIDE as usize).flat_map(|z| {
            let columns = set_bits((self.overhung[z] & !self.grounded[z]).into());
            columns.map(move |x| place(Spot { x: x + 1, z: z + 1 }))
        });
        let overhung = overhung.map(|place| (place, self.room[usize::from(place)]));
        Headroom { grounded: self.grounded, overhung: overhung.collect() }
    }
}

/// A cell's number among a chunk's own, in reading order.
#[inline]
fn place(spot: Spot) -> u16 {
    ((spot.z - 1) * SIDE as usize + spot.x - 1) as u16
}
