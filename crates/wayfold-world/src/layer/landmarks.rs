//! A layer's landmarks: what they were measured on, and whose it may borrow.

use std::sync::Arc;

use wayfold_core::RegionId;
use wayfold_core::internal::ChunkTree;
use wayfold_core::internal::paged::Pages;
use wayfold_region::Hierarchy;
use wayfold_region::internal::HierarchyExt;
use wayfold_terrain::internal::Tiles;

use super::costs::LinkCosts;
use super::{Layer, LayerEdgeId};
use crate::topology::Topology;

#[derive(Clone, Debug)]
pub(super) struct LandmarkBasis {
    topology: Arc<Topology>,
    tiles: Option<Arc<Tiles>>,
    links: ChunkTree<Option<LinkCosts>>,
}

impl LandmarkBasis {
    /// The same, to be read from other pages. Only the links of its topology are ever read.
    pub(super) fn rebound(&self, pages: &Pages) -> Self {
        Self {
            tiles: self.tiles.as_ref().map(|tiles| Arc::new(tiles.on_pages(pages))),
            ..self.clone()
        }
    }

    /// Whether the terrain or a link may be cheaper in a region of a later layer, which is to have this hierarchy.
    pub(super) fn is_undercut(&self, layer: &Layer, hierarchy: &Hierarchy, id: RegionId) -> bool {
        let is_cheaper_link = |crossing| {
            let LayerEdgeId::Link { slot, .. } = LayerEdgeId::from(crossing) else { return false };
            let [now, then] =
                [&layer.links, &self.links].map(|all| all.get(slot as usize).copied().flatten());
            // One that was put back has new portals.
            let [id, old_id] = [&layer.topology, &self.topology]
                .map(|it| it.links.all.at(slot).map(|link| link.0));
            now.is_some_and(|now| {
                id != old_id || then.is_none_or(|then| !now.is_nowhere_cheaper_than(&then))
            })
        };
        let tiles = layer
            .tiles
            .as_ref()
            .zip(self.tiles.as_ref())
            .filter(|_| id.0 < layer.topology.settings.tiles);
        hierarchy.crossings_of(id).any(is_cheaper_link)
            || tiles.is_some_and(|(now, then)| now.may_be_cheaper_than(then, id.0))
    }
}

impl Layer {
    /// Whether the landmarks of `other` can be read at this layer's portals.
    pub(crate) fn has_nodes_of(&self, other: &Self) -> bool {
        // An excerpt cannot tell what tiles there are elsewhere, nor how exact landmarks would be mended at them.
        let topology = &*self.topology;
        if self.is_excerpt()
            && !(topology.is_bare_terrain()
                && (topology.obstacles.all.is_empty() || !topology.is_exact()))
        {
            return false;
        }
        match [self, other].map(|layer| layer.mesh().filter(|mesh| mesh.has_lasting_tiles())) {
            // Another size takes other leaps, too.
            [Some(own), Some(others)] => {
                self.body() == other.body() && own.has_nodes_of(others) && self.has_links_of(other)
            }
            [own, others] => own.is_none() && others.is_none() && self.has_links_of(other),
        }
    }

    /// Whether each link that can be taken here ends at the same nodes in `other`.
    fn has_links_of(&self, other: &Self) -> bool {
        let ends = |layer: &Self, slot: usize| layer.links.get(slot).copied().flatten()?.ends;
        (0..self.links.len())
            .all(|slot| ends(self, slot).is_none_or(|own| Some(own) == ends(other, slot)))
    }

    /// Puts in its hierarchy again, now with landmarks.
    pub(crate) fn with_landmarks(self, hierarchy: Hierarchy) -> Self {
        let landmark_basis = LandmarkBasis {
            topology: Arc::clone(&self.topology),
            tiles: self.tiles.clone(),
            links: self.links.clone(),
        };
        Self { hierarchy, landmark_basis: Some(landmark_basis), ..self }
    }

    /// The same, with landmarks that were measured on another snapshot.
    pub(crate) fn with_landmarks_from(self, hierarchy: Hierarchy, topology: Arc<Topology>) -> Self {
        let both = self.tiles.as_ref().zip(topology.graphs.terrain());
        let tiles = both.map(|(tiles, terrain)| Arc::new(tiles.updated(terrain).0));
        let landmark_basis = LandmarkBasis { topology, tiles, links: self.links.clone() };
        Self { hierarchy, landmark_basis: Some(landmark_basis), ..self }
    }

    /// The topology that its landmarks were measured on, if it has any.
    pub(crate) fn landmark_topology(&self) -> Option<&Arc<Topology>> {
        self.landmark_basis
            .as_ref()
            .filter(|_| self.hierarchy.has_landmarks())
            .map(|then| &then.topology)
    }

    /// Takes the landmarks of a layer of the same topology in which nothing costs more.
    pub(crate) fn with_landmarks_of(self, cheaper: &Self) -> Self {
        let hierarchy = self.hierarchy.with_landmarks_of(&cheaper.hierarchy);
        Self { hierarchy, landmark_basis: cheaper.landmark_basis.clone(), ..self }
    }

    pub(crate) fn without_landmarks(self) -> Self {
        Self { hierarchy: self.hierarchy.without_landmarks(), landmark_basis: None, ..self }
    }
}
