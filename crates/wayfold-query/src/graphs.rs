//! The graphs of a world, and where each one is.

use std::fmt;
use std::sync::Arc;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use slotmap::SecondaryMap;
use wayfold_core::{Bounds, Graph, GraphId};
use wayfold_terrain::Terrain;

/// A graph of any type that a world can hold.
pub(crate) trait AnyGraph: Graph + std::any::Any + Send + Sync {}

impl<G: Graph + Send + Sync + 'static> AnyGraph for G {}

/// A graph other than the terrain. Its edges are copied when it is added, so the trait object is
/// called only to snap and to cast.
#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) id: GraphId,
    pub(crate) name: String,
    pub(crate) graph: Arc<dyn AnyGraph>,
    pub(crate) cover: Cover,
}

/// The ground that a graph answers for, in place of the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cover {
    /// Only what is nearer to its nodes than to any other.
    Nodes,
    /// All its floors: it is a generated building.
    Floors,
    /// The walkable ground in closed cells.
    Alleys,
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Member").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Graphs are numbered as the hierarchy numbers them: the terrain first, if there is one.
#[derive(Debug)]
pub(crate) struct Graphs {
    pub(crate) terrain: Option<(GraphId, Terrain)>,
    pub(crate) members: Vec<Member>,
    numbers: SecondaryMap<GraphId, u32>,
    /// Each member's bounds, with its place in `members`.
    index: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
    pub(crate) bounds: Bounds,
}

impl Graphs {
    pub(crate) const TERRAIN_NAME: &str = "terrain";

    pub(crate) fn new(terrain: Option<(GraphId, Terrain)>, members: Vec<Member>) -> Self {
        let ids = terrain.iter().map(|(id, _)| *id).chain(members.iter().map(|member| member.id));
        let boxes: Vec<_> = members.iter().map(|member| member.graph.bounds()).collect();
        let entry = |(at, bounds): (usize, &Bounds)| {
            GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), at)
        };
        let entries = boxes.iter().enumerate().filter(|(_, bounds)| !bounds.is_empty()).map(entry);
        let ground = terrain.as_ref().map_or(Bounds::EMPTY, |(_, terrain)| terrain.bounds());
        Self {
            numbers: ids.zip(0..).collect(),
            index: RTree::bulk_load(entries.collect()),
            bounds: boxes.into_iter().fold(ground, Bounds::union),
            terrain,
            members,
        }
    }

    #[inline]
    pub(crate) fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_ref().map(|(_, terrain)| terrain)
    }

    pub(crate) fn number(&self, id: GraphId) -> Option<u32> {
        self.numbers.get(id).copied()
    }

    pub(crate) fn id(&self, number: u32) -> GraphId {
        match (self.member_index(number), &self.terrain) {
            (Some(at), _) => self.members[at].id,
            (None, terrain) => terrain.as_ref().map(|(id, _)| *id).unwrap_or_default(),
        }
    }

    /// The place in `members` of the graph of this number, or `None` for the terrain.
    #[inline]
    pub(crate) fn member_index(&self, number: u32) -> Option<usize> {
        (number as usize).checked_sub(usize::from(self.terrain.is_some()))
    }

    #[inline]
    pub(crate) fn member_number(&self, index: usize) -> u32 {
        index as u32 + u32::from(self.terrain.is_some())
    }

    /// The members whose bounds meet these, with their numbers, in an order that depends only on
    /// the world.
    pub(crate) fn members_in(&self, bounds: Bounds) -> impl Iterator<Item = (u32, &Member)> {
        let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
        let entries = self.index.locate_in_envelope_intersecting(envelope);
        entries.map(|entry| (self.member_number(entry.data), &self.members[entry.data]))
    }

    /// How far a point may be moved unless a request says: two cells, and at least 2 m.
    pub(crate) fn snap_distance(&self) -> f32 {
        self.terrain().map_or(0.0, |terrain| 2.0 * terrain.cell_size().max_element()).max(2.0)
    }
}
