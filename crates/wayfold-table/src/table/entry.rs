//! What a look-up gives.

use std::fmt;

use wayfold_query::core::{Cost, GateId, LinkId, LinkKind, Vec3};
use wayfold_query::internal::GatedEdge;
use wayfold_query::{RequestError, Route};

use super::Table;
use crate::net::Step;

/// Room for this many points is taken at once, which spares counting them.
const USUAL_POINTS: usize = 48;

/// The three answers to a look-up.
#[derive(Clone, Copy, Debug)]
pub enum Lookup<'a> {
    /// The best route.
    Found(Entry<'a>),
    /// There is none while the gates are as they are.
    Unreachable,
    /// Every alternative that was kept is shut, and there may be others. Only a search can tell.
    Capped,
}

impl<'a> Lookup<'a> {
    /// The route, if there is one.
    pub fn found(self) -> Option<Entry<'a>> {
        match self {
            Self::Found(entry) => Some(entry),
            Self::Unreachable | Self::Capped => None,
        }
    }
}

/// One route of a [`Table`], from node to node. Each method walks its hops.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(crate) table: &'a Table,
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) hop: u32,
}

impl<'a> Entry<'a> {
    /// Every node, with the ends of the links between them. Across a wrapped border, two that
    /// follow each other lie at opposite edges of the terrain.
    pub fn points(&self) -> Vec<Vec3> {
        let mut points = Vec::with_capacity(USUAL_POINTS);
        self.append_points(&mut points);
        points
    }

    /// As [`Self::points`], into a list that is used again.
    pub fn append_points(&self, points: &mut Vec<Vec3>) {
        let positions = &self.table.baked.net.positions;
        points.push(positions[self.start() as usize]);
        for (step, edge) in self.steps() {
            let node = positions[step.to as usize];
            let Some(link) = edge.link.as_deref().filter(|_| !step.is_plain) else {
                points.push(node);
                continue;
            };
            // A link keeps both its ends even if they are in one place.
            let kept = [(link.on, false), (link.off, link.kind != LinkKind::Walk), (node, false)];
            for (point, is_kept) in kept {
                points.extend((is_kept || points.last() != Some(&point)).then_some(point));
            }
        }
    }

    /// What it costs, in metres of plain ground.
    pub fn cost(&self) -> f64 {
        self.edges().fold(0.0, |sum, edge| sum + edge.cost)
    }

    /// What it costs in integers, as [`Route::units`].
    pub fn units(&self) -> Cost {
        self.edges().fold(Cost::ZERO, |sum, edge| sum + edge.units)
    }

    /// The gates that it goes through, in order. One that it meets twice is there twice.
    #[inline]
    pub fn gates(&self) -> impl Iterator<Item = GateId> + use<'a> {
        self.steps().filter(|(step, _)| !step.is_plain).flat_map(|(_, edge)| edge.gates).flatten()
    }

    /// The links that it takes, in order, but for plain walks.
    pub fn links(&self) -> impl Iterator<Item = LinkId> + use<'a> {
        let links = self.edges().filter_map(|edge| edge.link.as_deref());
        links.filter(|link| link.kind != LinkKind::Walk).map(|link| link.link)
    }

    /// The same as a whole [`Route`], with its legs. It is not smoothed.
    pub fn route(&self) -> Result<Route, RequestError> {
        let nodes = &self.table.baked.net.nodes;
        let steps = self.edges().map(|edge| (nodes[edge.to as usize], edge));
        self.table.graph.route(nodes[self.start() as usize], steps)
    }

    fn start(&self) -> u32 {
        self.table.baked.places[self.from]
    }

    fn edges(&self) -> impl Iterator<Item = &'a GatedEdge> + use<'a> {
        self.steps().map(|(_, edge)| edge)
    }

    #[inline]
    fn steps(&self) -> impl Iterator<Item = (Step, &'a GatedEdge)> + use<'a> {
        let baked = &*self.table.baked;
        let (net, column, target) = (&baked.net, &baked.columns[self.to], baked.places[self.to]);
        let (mut node, mut hop) = (self.start(), self.hop);
        let mut first = net.edges_of(node).start;
        std::iter::from_fn(move || {
            let (edge, next) = (node != target).then(|| column.hop(net, hop))?;
            let (step, edge) = (net.steps[first + edge], &net.edges[first + edge]);
            (node, first, hop) = (step.to, step.onward as usize, next);
            Some((step, edge))
        })
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Entry");
        fields.field("from", &self.from).field("to", &self.to);
        fields.field("cost", &self.cost()).finish_non_exhaustive()
    }
}
