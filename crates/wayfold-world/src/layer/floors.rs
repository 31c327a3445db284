//! What a layer asks of its floors.

use std::sync::Arc;

use glam::Vec3;
use wayfold_core::Random;
use wayfold_link::{Anchor, AttachedLink};
use wayfold_navmesh::internal::Regions;
use wayfold_region::Address;

use super::Layer;
use crate::topology::{FloorsGraph, FloorsLayout, Graphs, StoredLink};

impl Layer {
    /// The nodes of the graph of this number, if it is floors.
    #[inline]
    pub(crate) fn floors(&self, graph: u32) -> Option<&Regions> {
        self.floors.get(graph as usize)?.as_deref()
    }

    /// Whether the nodes of a graph are the same for every profile, and whatever obstacles there are.
    /// If not, one that was found on another layer means nothing here.
    #[inline]
    pub fn keeps_nodes(&self, graph: u32) -> bool {
        self.floors(graph).is_none()
    }

    /// The node that stands here for one of another layer of the same topology, on which the agent
    /// is no smaller.
    pub fn node_like(&self, other: &Self, at: Address) -> Option<Address> {
        let Some(floors) = self.floors(at.graph) else { return Some(at) };
        let (_, node) = floors.snap(other.position(at), self.profile.max_step, |_| true)?;
        Some(Address { node, ..at })
    }

    /// A point of a graph at most `within` from `center`, on ground whose nodes `allows` accepts,
    /// with every square metre as likely. It is `None` unless the graph knows its area.
    pub fn random_point_on(
        &self,
        graph: u32,
        (center, within): (Vec3, f32),
        random: &mut Random,
        allows: impl Fn(Address) -> bool,
    ) -> Option<Vec3> {
        self.floors(graph)?
            .random_point(center, within, random, |node| allows(Address::new(graph, node)))
    }

    /// The node at which a link ends. On floors there is none unless the agent fits near there.
    pub fn node_of(&self, end: &Anchor) -> Option<Address> {
        let graph = Graphs::number_of(end.graph);
        let Some(floors) = self.floors(graph) else { return Some(Address::new(graph, end.node)) };
        let anchor = self.topology.layout(graph)?.floors.as_ref()?.anchor_at(end.position)?;
        Some(Address::new(graph, floors.anchors()[anchor]?))
    }

    /// Where the node of a link's end is.
    #[inline]
    pub fn anchor_position(&self, end: &Anchor) -> Vec3 {
        let own = self.floors(Graphs::number_of(end.graph)).and_then(|_| self.node_of(end));
        own.map_or(end.position, |node| self.position(node))
    }

    /// Whether the landmarks of `other` can be read at this layer's portals.
    pub(crate) fn has_nodes_of(&self, other: &Self) -> bool {
        let mut pairs = self.floors.iter().flatten().zip(other.floors.iter().flatten());
        // Another size takes other leaps, too.
        pairs.all(|(own, others)| self.body() == other.body() && own.has_nodes_of(others))
    }

    /// Whether a link is for this agent, if it is a door or a leap that came with some floors.
    pub(super) fn takes_link_of_floors(&self, stored: &StoredLink) -> bool {
        let AttachedLink { link, from, to, .. } = &stored.attached;
        let number = Graphs::number_of(from.graph);
        let Some(regions) = self.floors(number).filter(|_| stored.number.is_none()) else {
            return true;
        };
        if stored.is_leap_of_floors() {
            let graph = self.topology.graphs.stored(number).and_then(|it| it.floors());
            return graph.and_then(|it| it.leap_size(&self.profile)) == Some(link.limits);
        }
        regions.fits_through([from.point, to.point])
    }

    /// The regions of some floors without obstacles. `known` is an earlier layer's of the same.
    pub(super) fn bare_regions(
        &self,
        graph: &FloorsGraph,
        layout: &FloorsLayout,
        known: Option<&Arc<Regions>>,
    ) -> Regions {
        let navmesh = match known {
            Some(known) => known.open_layer().clone(),
            None if *graph.navmesh.profile() == *self.profile => graph.navmesh.clone(),
            None => graph.floors.layer(&self.profile).expect("the profile has been checked"),
        };
        Regions::new(&graph.floors, navmesh, &layout.anchors, self.topology.scale)
    }
}
