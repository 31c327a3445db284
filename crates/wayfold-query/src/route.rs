//! The legs to travel, and the plan that they come from.

use std::ops::RangeInclusive;

use glam::Vec3;
use wayfold_core::{Cost, GateId, GraphId, LinkId, LinkKind, RegionId};

/// What an agent does on a [`Leg`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LegKind {
    /// Walks on one graph.
    #[non_exhaustive]
    Walk {
        /// Which.
        graph: GraphId,
    },
    /// Takes a link, from the leg's first point to its second.
    #[non_exhaustive]
    Link {
        /// Which. [`World::link`](crate::World::link) has its name and its user data.
        link: LinkId,
        /// Its kind.
        kind: LinkKind,
    },
}

/// One part of a [`Route`]. It starts at the point where the one before ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leg {
    /// What the agent does.
    pub kind: LegKind,
    /// Which of [`Route::points`] it goes through.
    pub points: RangeInclusive<usize>,
    /// What it costs.
    pub cost: f64,
    /// How long it is, in metres.
    pub length: f64,
}

/// A way through a world, node by node.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(crate) points: Vec<Vec3>,
    pub(crate) legs: Vec<Leg>,
    pub(crate) units: Cost,
    /// The gates on its links and edges.
    pub(crate) gates: Vec<GateId>,
}

impl Route {
    /// Every node from the start's to the goal's, with the ends of the links between them.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The walks and links, in order. There is always at least one.
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// The links that it takes, in order, but for plain walks.
    pub fn links(&self) -> impl Iterator<Item = LinkId> + '_ {
        self.legs.iter().filter_map(|leg| match leg.kind {
            LegKind::Link { link, .. } => Some(link),
            LegKind::Walk { .. } => None,
        })
    }

    /// What it costs, in metres of plain ground.
    pub fn cost(&self) -> f64 {
        self.legs.iter().map(|leg| leg.cost).sum()
    }

    /// How long it is, in metres.
    pub fn length(&self) -> f64 {
        self.legs.iter().map(|leg| leg.length).sum()
    }

    /// What it costs in the integers of [`World::cost_scale`](crate::World::cost_scale). An exact
    /// route is the best in these; two that tie may differ in the last digits of [`Self::cost`].
    pub fn units(&self) -> Cost {
        self.units
    }
}

/// The portals of a route, not yet refined into steps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The regions that it goes through, in order. One that it comes back to is there again.
    pub regions: Vec<RegionId>,
    /// Where it leaves and enters them, and where it gets on and off links.
    pub portals: Vec<Vec3>,
    /// What it costs, to within the rounding of each step to the world's scale.
    pub cost: f64,
}
