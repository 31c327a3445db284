//! The ways over the ground that no alley may lead past, other than a building's own.

use glam::Vec3;
use wayfold_core::internal::{ChunkMap, ChunkTree};
use wayfold_core::{GraphId, LinkId, LinkKind, NodeId};
use wayfold_link::{Link, LinkEnd};

use super::plot::Plot;
use crate::spatial_hash::SpatialHash;

slotmap::new_key_type! {
    struct GuardId;
}

/// The ends of a link, if it is walked but not by everyone. `position` finds a node.
pub(crate) fn guarded_way(
    link: &Link,
    position: impl Fn(GraphId, NodeId) -> Option<Vec3>,
) -> Option<[Vec3; 2]> {
    let point = |end| match end {
        LinkEnd::Near(point) | LinkEnd::On(_, point) | LinkEnd::Via(_, _, point) => Some(point),
        LinkEnd::Node(graph, node) => position(graph, node),
        _ => None,
    };
    let is_walk = link.kind == LinkKind::Walk && (link.gate.is_some() || link.one_way);
    ((is_walk || link.kind == LinkKind::Door) && link.validate().is_ok()).then_some(())?;
    Some([point(link.from)?, point(link.to)?])
}

#[derive(Clone, Debug, Default)]
pub(super) struct Guards {
    /// Each with its graph, if it is a gated edge and not a link.
    ways: ChunkMap<GuardId, ([Vec3; 2], Option<GraphId>)>,
    index: SpatialHash<GuardId>,
    /// By the slot of the link.
    links: ChunkTree<Option<(LinkId, GuardId)>>,
}

impl Guards {
    /// Returns the ways that came or went.
    pub(super) fn set_link(&mut self, link: LinkId, way: Option<[Vec3; 2]>) -> Vec<[Vec3; 2]> {
        let slot = ChunkMap::<LinkId, ()>::slot_of(link) as usize;
        let old = self.links.get(slot).copied().flatten().filter(|entry| entry.0 == link);
        if old.map(|(_, id)| self.ways[id].0) == way {
            return Vec::new();
        }
        let gone = old.and_then(|(_, id)| self.remove(id));
        *self.links.entry(slot) = way.map(|way| (link, self.insert(way, None)));
        gone.into_iter().chain(way).collect()
    }

    pub(super) fn of_links(&self) -> impl Iterator<Item = (LinkId, [Vec3; 2])> {
        self.links.iter().flatten().map(|&(link, id)| (link, self.ways[id].0))
    }

    pub(super) fn add_edge(&mut self, graph: GraphId, way: [Vec3; 2]) {
        self.insert(way, Some(graph));
    }

    /// Removes and returns each edge of this graph that meets `plot` and `goes`.
    pub(super) fn remove_edges(
        &mut self,
        graph: GraphId,
        plot: Plot,
        goes: impl Fn([Vec3; 2]) -> bool,
    ) -> Vec<[Vec3; 2]> {
        let mut ids: Vec<_> = self.index.near(plot.bounds()).collect();
        ids.retain(|&id| self.ways[id].1 == Some(graph) && goes(self.ways[id].0));
        ids.into_iter().filter_map(|id| self.remove(id)).collect()
    }

    /// In an order that does not tell when each was added.
    pub(super) fn within(&self, plot: Plot) -> Vec<[Vec3; 2]> {
        let ways = self.index.near(plot.bounds()).map(|id| self.ways[id].0);
        let mut ways: Vec<_> = ways.collect();
        ways.sort_unstable_by_key(|way| way.map(|end| end.to_array().map(f32::to_bits)));
        ways.dedup();
        ways
    }

    pub(super) fn bytes(&self) -> usize {
        self.ways.bytes() + self.index.bytes() + self.links.len() * size_of::<(LinkId, GuardId)>()
    }

    fn insert(&mut self, way: [Vec3; 2], graph: Option<GraphId>) -> GuardId {
        let id = self.ways.insert((way, graph));
        self.index.insert(Plot::around(way).bounds(), id);
        id
    }

    fn remove(&mut self, id: GuardId) -> Option<[Vec3; 2]> {
        let way = self.ways.remove(id)?.0;
        self.index.remove(Plot::around(way).bounds(), id);
        Some(way)
    }
}
