//! What a member means to do in a tick, before it is known who makes room.

use glam::{Vec2, Vec3};

use super::body::Neighbour;
use crate::avoid::HalfPlane;
use crate::motion::PathMove;

/// Who moves first, and so may push whom. The lesser goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// It can only go on, or never gives way. Nobody pushes it.
    Fixed,
    /// It has to get clear of a link before others can use that.
    LeavingLink,
    /// It is this many centimetres from a link.
    NearLink(u32),
    /// It is in a lane or a narrow place, and has been on its way since this tick.
    Passing(u64),
    /// It has been on its way since this tick.
    Walking(u64),
    /// It waits for its turn at a passage.
    Waiting,
    /// It is at rest, or going back to where it was.
    #[default]
    Resting,
}

/// The lists are reused from tick to tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Intent {
    pub(super) wish: Wish,
    /// The neighbours that it could touch in this tick.
    pub(super) contacts: Vec<Neighbour>,
    /// The constraints that keep it out of trees.
    pub(super) trees: Vec<HalfPlane>,
    /// How far it has moved, once it has.
    pub(super) moved: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wish {
    pub(super) rank: Rank,
    /// Where it is going, whatever it swerves round. It is zero at rest.
    pub(super) heading: Vec2,
    pub(super) velocity: Vec2,
    /// The move along its path, if that is what the velocity stands for.
    pub(super) path_move: Option<PathMove>,
    /// Its horizontal speed if it were alone.
    pub(super) speed_alone: f32,
    /// Whether it has its turn at a passage.
    pub(super) has_turn: bool,
    /// Whether it stays where it is, whatever it overlaps.
    pub(super) is_rooted: bool,
    /// Whether it pushes nobody, unless it is pushed.
    pub(super) is_meek: bool,
    /// Whether it may get on a link that it comes to.
    pub(super) may_enter: bool,
    /// What to blame if it turns out to be stuck: a member by its index, or else a tree.
    pub(super) blocker: Option<usize>,
    pub(super) tree: Option<Vec3>,
}
