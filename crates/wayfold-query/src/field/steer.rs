//! What to do next, at a node or at any point.

use glam::Vec3;
use wayfold_core::{LinkId, LinkKind};
use wayfold_region::Address;
use wayfold_world::{Layer, LayerEdge, Passage};

use super::FieldNode;
use super::solved::Solved;
use crate::{Nearest, Place};

/// An agent at most this far from an edge, in metres, is taken to be on it.
const ON_EDGE: f32 = 0.1;

/// The step from a node toward a field's target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Hop {
    /// The node that it leads to.
    pub to: FieldNode,
    /// The link that it takes, if it is not along an edge.
    pub link: Option<LinkUse>,
    /// If it crosses a wrapped border, the place beyond the edge that stands for that node.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub beyond: Option<Vec3>,
}

/// A link, in the direction in which it is taken. An agent walks from its node to `on`, gets to
/// `off` as `kind` says, and walks to the next node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LinkUse {
    /// Which link.
    pub link: LinkId,
    /// Its kind. [`LinkKind::Walk`] asks for nothing but walking.
    pub kind: LinkKind,
    /// Where the agent gets on.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub on: Vec3,
    /// Where it gets off.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub off: Vec3,
}

impl LinkUse {
    pub(crate) fn new(layer: &Layer, edge: &LayerEdge) -> Option<Self> {
        layer.passage(edge).map(|Passage { link, kind, ends: [on, off], .. }| Self {
            link,
            kind,
            on,
            off,
        })
    }
}

/// What a [`Field`](crate::Field) says at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Sample {
    /// Where the place meets the world.
    pub at: Nearest,
    /// The cost from its node to the target.
    pub cost: f64,
    /// The step from that node, or `None` if it is the target's.
    pub next: Option<Hop>,
    /// The point to walk straight at: the next node, the near end of a link, or the target itself.
    /// Where something is in the way of those, it is the place's own node. Across a wrapped border
    /// it lies beyond the edge of the terrain.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub aim: Vec3,
    /// The unit vector from where the place comes to stand toward `aim`, or zero if it is there.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub direction: Vec3,
}

impl Solved {
    /// A node's cost, and the step from it.
    #[inline]
    pub(super) fn hop(&self, node: Address) -> Option<(f64, Option<Hop>)> {
        let hierarchy = &self.layer.hierarchy;
        let (units, next) = self.costs.step(hierarchy, node)?;
        let hop = next.and_then(|(next, crossing)| {
            let link =
                crossing.and_then(|crossing| LinkUse::new(&self.layer, &self.layer.edge(crossing)));
            let beyond =
                crossing.is_none().then(|| self.layer.beyond_seam(node, next.node)).flatten();
            Some(Hop { to: self.describe(next, self.costs.cost(hierarchy, next)?), link, beyond })
        });
        Some((self.world.cost_scale().metres(units), hop))
    }

    pub(super) fn sample(&self, place: Place) -> Option<Sample> {
        let (at, node) = self.snap(place)?;
        let (cost, mut next) = self.hop(node)?;
        // Two nodes are in one place where the navmesh passes into another tile, or onto the grid.
        while let Some(Hop { to, link: None, .. }) = next.filter(|hop| {
            hop.to.position.distance(at.position) <= ON_EDGE
                && !self.layer.keeps_nodes(
                    node.graph.max(self.layer.topology.address(hop.to.graph, hop.to.node).graph),
                )
        }) {
            next = self.hop(self.address(to.graph, to.node)?)?.1;
        }
        let aim = match next {
            Some(Hop { link: Some(link), .. }) => self.aim(&at, node, link.on),
            // A cell, its neighbour and the cells beside a diagonal step make an open rectangle.
            Some(Hop { to, beyond, .. })
                if self.layer.grid_of(node.graph).is_some()
                    && self.address(to.graph, to.node).is_some_and(|it| it.graph == node.graph) =>
            {
                beyond.unwrap_or(to.position)
            }
            Some(Hop { to, .. }) => self.aim(&at, node, to.position),
            None => {
                let target = self.sources.reached(&self.context(), node);
                self.aim(&at, node, target.map_or(at.position, |(_, target)| target.point))
            }
        };
        Some(Sample { at, cost, next, aim, direction: (aim - at.point).normalize_or_zero() })
    }

    /// `to`, which can be walked to from the node, if it can from the place too. Otherwise the node.
    fn aim(&self, at: &Nearest, node: Address, to: Vec3) -> Vec3 {
        // On the level, since a stair is not where the edge that climbs it is.
        let [along, offset] = [to, at.point].map(|point| (point - at.position).with_y(0.0));
        let share = offset.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
        let is_on_edge = offset.distance(share.clamp(0.0, 1.0) * along) <= ON_EDGE;
        if is_on_edge || self.layer.arrives(node.graph, [at.point, to]) { to } else { at.position }
    }
}
