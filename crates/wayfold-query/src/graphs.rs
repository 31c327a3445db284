//! The graphs of a world, and where each one is.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use wayfold_core::internal::ChunkMap;
use wayfold_core::{Bounds, Graph, GraphId, InvalidValue, NodeId, Probe, Profile, Snap, Vec3};
use wayfold_terrain::Terrain;
use wayfold_waypoint::WaypointGraph;

use crate::structure::Alleys;

/// A graph of any type that a world can hold.
pub(crate) trait AnyGraph: Graph + Any + Send + Sync {}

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

impl Member {
    pub(crate) fn downcast<G: Any>(&self) -> Option<&G> {
        (&*self.graph as &dyn Any).downcast_ref()
    }

    /// Whether the node is a waypoint that an edit has removed.
    pub(crate) fn is_removed(&self, node: NodeId) -> bool {
        self.downcast::<WaypointGraph>().is_some_and(|graph| graph.is_removed(node))
    }

    /// [`Graph::nearest`], for which alleys need the world's terrain.
    pub(crate) fn nearest(&self, terrain: Option<&Terrain>, probe: &Probe<'_>) -> Option<Snap> {
        match self.downcast::<Alleys>().zip(terrain) {
            Some((alleys, terrain)) => alleys.nearest_on(terrain, probe),
            None => self.graph.nearest(probe),
        }
    }

    /// Whether its walls stand between two points.
    pub(crate) fn obstructs(&self, line: [Vec3; 2], profile: &Profile) -> bool {
        self.graph.surface().is_some_and(|surface| surface.obstructs(line, profile))
    }

    /// [`Graph::raycast`], likewise.
    pub(crate) fn raycast(
        &self,
        terrain: Option<&Terrain>,
        from: Vec3,
        to: Vec3,
        profile: &Profile,
    ) -> Option<Vec3> {
        match self.downcast::<Alleys>().zip(terrain) {
            Some((alleys, terrain)) => alleys.raycast_on(terrain, from, to, profile),
            None => self.graph.raycast(from, to, profile),
        }
    }
}

impl fmt::Debug for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Member").field("name", &self.name).finish_non_exhaustive()
    }
}

type Entry = GeomWithData<Rectangle<[f32; 3]>, u32>;

/// A graph's number, here and in a hierarchy, is the slot of its id. Number 0 is the terrain's,
/// whether or not there is one, and a graph that is removed leaves its number for the next.
#[derive(Clone, Debug)]
pub(crate) struct Graphs {
    pub(crate) terrain: Option<(GraphId, Terrain)>,
    /// `None` holds the terrain's place.
    members: ChunkMap<GraphId, Option<Member>>,
    /// Only an edit that adds or removes a graph copies this.
    directory: Arc<Directory>,
}

#[derive(Clone, Debug)]
struct Directory {
    /// Each member's bounds, with its number.
    index: RTree<Entry>,
    names: hashbrown::HashMap<String, GraphId>,
}

impl Graphs {
    pub(crate) const TERRAIN: u32 = 0;
    pub(crate) const TERRAIN_NAME: &str = "terrain";

    pub(crate) fn new(terrain: Option<Terrain>) -> Self {
        let mut members = ChunkMap::default();
        let id = members.insert(None);
        let directory = Directory { index: RTree::new(), names: hashbrown::HashMap::new() };
        Self {
            terrain: terrain.map(|terrain| (id, terrain)),
            members,
            directory: Arc::new(directory),
        }
    }

    /// The graphs of some slots, of which the first holds `None`.
    pub(crate) fn of(
        terrain: Option<Terrain>,
        members: ChunkMap<GraphId, Option<Member>>,
    ) -> Result<Self, InvalidValue> {
        let (mut entries, mut names) = (Vec::new(), hashbrown::HashMap::new());
        for member in members.iter().filter_map(|(_, member)| (**member).as_ref()) {
            if member.name == Self::TERRAIN_NAME
                || names.insert(member.name.clone(), member.id).is_some()
            {
                return Err(InvalidValue::new(
                    format_args!("the name {:?}", member.name),
                    "taken",
                    "free",
                ));
            }
            entries.extend(entry(member));
        }
        let directory = Arc::new(Directory { index: RTree::bulk_load(entries), names });
        Ok(Self {
            terrain: terrain.map(|terrain| (Self::terrain_id(), terrain)),
            members,
            directory,
        })
    }

    /// The id of any world's terrain.
    pub(crate) fn terrain_id() -> GraphId {
        ChunkMap::<GraphId, ()>::default().next_key()
    }

    pub(crate) fn slots(&self) -> &ChunkMap<GraphId, Option<Member>> {
        &self.members
    }

    /// The id that the next member must have.
    pub(crate) fn next_id(&self) -> GraphId {
        self.members.next_key()
    }

    /// Adds a member whose id is [`Self::next_id`], or puts it in the place of the one with its id.
    pub(crate) fn set(&mut self, member: Member) {
        self.unlist(member.id);
        let directory = Arc::make_mut(&mut self.directory);
        directory.names.insert(member.name.clone(), member.id);
        entry(&member).into_iter().for_each(|entry| directory.index.insert(entry));
        match self.members.get(member.id) {
            Some(_) => _ = self.members.replace(member.id, Some(member)),
            None => _ = self.members.insert(Some(member)),
        }
    }

    pub(crate) fn remove(&mut self, id: GraphId) {
        self.unlist(id);
        self.members.remove(id);
    }

    fn unlist(&mut self, id: GraphId) {
        let Some(Some(member)) = self.members.get(id).map(|member| &**member) else { return };
        let directory = Arc::make_mut(&mut self.directory);
        directory.names.remove(&member.name);
        entry(member).and_then(|entry| directory.index.remove(&entry));
    }

    #[inline]
    pub(crate) fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_ref().map(|(_, terrain)| terrain)
    }

    pub(crate) fn terrain_mut(&mut self) -> Option<&mut Terrain> {
        self.terrain.as_mut().map(|(_, terrain)| terrain)
    }

    #[inline]
    pub(crate) fn number(&self, id: GraphId) -> Option<u32> {
        let is_there = self.members.get(id)?.is_some() || self.terrain.is_some();
        is_there.then(|| Self::number_of(id))
    }

    /// As [`Self::number`], for a graph that is known to be here.
    #[inline]
    pub(crate) fn number_of(id: GraphId) -> u32 {
        ChunkMap::<GraphId, ()>::slot_of(id)
    }

    pub(crate) fn id(&self, number: u32) -> GraphId {
        self.members.at(number).map(|(id, _)| id).unwrap_or_default()
    }

    pub(crate) fn id_of(&self, name: &str) -> Option<GraphId> {
        let terrain = self.terrain.as_ref().filter(|_| name == Self::TERRAIN_NAME);
        terrain.map(|(id, _)| *id).or_else(|| self.directory.names.get(name).copied())
    }

    /// The graph of this number, unless it is the terrain.
    #[inline]
    pub(crate) fn member(&self, number: u32) -> Option<&Member> {
        (**self.members.at(number)?.1).as_ref()
    }

    #[inline]
    pub(crate) fn has_members(&self) -> bool {
        self.members.len() > 1
    }

    /// The graphs other than the terrain, with their numbers, which rise.
    pub(crate) fn members(&self) -> impl Iterator<Item = (u32, &Member)> {
        self.members
            .iter()
            .filter_map(|(id, member)| Some((Self::number_of(id), (**member).as_ref()?)))
    }

    /// The members whose bounds meet these, with their numbers, which rise: the index's own order
    /// would tell in which order they came.
    pub(crate) fn members_in(&self, bounds: Bounds) -> impl Iterator<Item = (u32, &Member)> {
        // A query allocates nothing for as many as usually lie around a point.
        let (mut few, mut count, mut many) = ([0; 32], 0, Vec::new());
        let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
        for entry in self.directory.index.locate_in_envelope_intersecting(envelope) {
            match few.get_mut(count) {
                Some(free) => (*free, count) = (entry.data, count + 1),
                None => many.push(entry.data),
            }
        }
        if !many.is_empty() {
            many.extend(&few[..std::mem::take(&mut count)]);
        }
        few[..count].sort_unstable();
        many.sort_unstable();
        let numbers = few.into_iter().take(count).chain(many);
        numbers.filter_map(|number| Some((number, self.member(number)?)))
    }

    /// The box around them all.
    pub(crate) fn bounds(&self) -> Bounds {
        let (all, ground) =
            (self.directory.index.root().envelope(), self.terrain().map(Terrain::bounds));
        let members = Bounds { min: all.lower().into(), max: all.upper().into() };
        let members = if self.directory.index.size() > 0 { members } else { Bounds::EMPTY };
        ground.map_or(members, |ground| ground.union(members))
    }

    /// How far a point may be moved unless a request says: two cells, and at least 2 m.
    pub(crate) fn snap_distance(&self) -> f32 {
        self.terrain().map_or(0.0, |terrain| 2.0 * terrain.cell_size().max_element()).max(2.0)
    }
}

fn entry(member: &Member) -> Option<Entry> {
    let Bounds { min, max } = Some(member.graph.bounds()).filter(|bounds| !bounds.is_empty())?;
    Some(Entry::new(Rectangle::from_corners(min.into(), max.into()), Graphs::number_of(member.id)))
}
