//! The graphs of a world, and where each one is.

use std::sync::Arc;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use wayfold_core::internal::{ChunkMap, LeanSort, check};
use wayfold_core::{Bounds, GraphId, InvalidValue};
use wayfold_terrain::Terrain;

use super::StoredGraph;

type Entry = GeomWithData<Rectangle<[f32; 3]>, u32>;

/// The graphs of a world, by id, by number, by name and by place.
///
/// A graph's number, here and in a hierarchy, is the slot of its id. Number 0 is the terrain's,
/// whether or not there is one, and a graph that is removed leaves its number for the next.
#[derive(Clone, Debug)]
pub struct Graphs {
    pub(crate) terrain: Option<(GraphId, Terrain)>,
    /// `None` holds the terrain's place.
    slots: ChunkMap<GraphId, Option<StoredGraph>>,
    /// Only an edit that adds or removes a graph copies this.
    directory: Arc<Directory>,
}

#[derive(Clone, Debug, Default)]
struct Directory {
    /// Each graph's bounds, with its number.
    index: RTree<Entry>,
    names: hashbrown::HashMap<String, GraphId>,
    /// How many have a solid, and how many of those have floors.
    solids: usize,
    floors: usize,
}

impl Graphs {
    pub(crate) const TERRAIN: u32 = 0;
    /// The number under which a hierarchy has a layer's navmesh, whoever owns its floors.
    pub(crate) const MESH: u32 = u32::MAX;
    pub(crate) const TERRAIN_NAME: &str = "terrain";

    pub(crate) fn new(terrain: Option<Terrain>) -> Self {
        let mut slots = ChunkMap::default();
        let id = slots.insert(None);

        Self { terrain: terrain.map(|terrain| (id, terrain)), slots, directory: Arc::default() }
    }

    /// The graphs of some slots, of which the first holds `None`.
    pub(crate) fn of(
        terrain: Option<Terrain>,
        slots: ChunkMap<GraphId, Option<StoredGraph>>,
    ) -> Result<Self, InvalidValue> {
        let (mut entries, mut names, mut solids, mut floors) =
            (Vec::new(), hashbrown::HashMap::new(), 0, 0);
        for stored in slots.iter().filter_map(|(_, stored)| (**stored).as_ref()) {
            if stored.name == Self::TERRAIN_NAME
                || names.insert(stored.name.clone(), stored.id).is_some()
            {
                return Err(InvalidValue::new(
                    format_args!("the name {:?}", stored.name),
                    "taken",
                    "free",
                ));
            }
            entries.extend(entry(stored));
            solids += usize::from(stored.solid.is_some());
            floors += usize::from(stored.floors().is_some());
        }
        let directory =
            Arc::new(Directory { index: RTree::bulk_load(entries), names, solids, floors });
        Ok(Self { terrain: terrain.map(|terrain| (Self::terrain_id(), terrain)), slots, directory })
    }

    /// The id of any world's terrain.
    pub(crate) fn terrain_id() -> GraphId {
        ChunkMap::<GraphId, ()>::default().next_key()
    }

    pub(crate) fn slots(&self) -> &ChunkMap<GraphId, Option<StoredGraph>> {
        &self.slots
    }

    /// The id that the next graph must have.
    pub(crate) fn next_id(&self) -> GraphId {
        self.slots.next_key()
    }

    /// Adds a graph whose id is [`Self::next_id`], or puts it in the place of the one with its id.
    pub(crate) fn set(&mut self, stored: StoredGraph) {
        self.unlist(stored.id);
        let directory = Arc::make_mut(&mut self.directory);
        directory.names.insert(stored.name.clone(), stored.id);
        directory.solids += usize::from(stored.solid.is_some());
        directory.floors += usize::from(stored.floors().is_some());
        entry(&stored).into_iter().for_each(|entry| directory.index.insert(entry));
        match self.slots.get(stored.id) {
            Some(_) => _ = self.slots.replace(stored.id, Some(stored)),
            None => _ = self.slots.insert(Some(stored)),
        }
    }

    pub(crate) fn remove(&mut self, id: GraphId) {
        self.unlist(id);
        self.slots.remove(id);
    }

    fn unlist(&mut self, id: GraphId) {
        let Some(Some(stored)) = self.slots.get(id).map(|stored| &**stored) else { return };
        let directory = Arc::make_mut(&mut self.directory);
        directory.names.remove(&stored.name);
        directory.solids -= usize::from(stored.solid.is_some());
        directory.floors -= usize::from(stored.floors().is_some());
        entry(stored).and_then(|entry| directory.index.remove(&entry));
    }

    #[inline]
    pub(crate) fn terrain(&self) -> Option<&Terrain> {
        self.terrain.as_ref().map(|(_, terrain)| terrain)
    }

    pub(crate) fn terrain_mut(&mut self) -> Option<&mut Terrain> {
        self.terrain.as_mut().map(|(_, terrain)| terrain)
    }

    /// The number of a graph, if it is here.
    #[inline]
    pub fn number(&self, id: GraphId) -> Option<u32> {
        let is_there = self.slots.get(id)?.is_some() || self.terrain.is_some();
        is_there.then(|| Self::number_of(id))
    }

    /// As [`Self::number`], for a graph that is known to be here.
    #[inline]
    pub(crate) fn number_of(id: GraphId) -> u32 {
        ChunkMap::<GraphId, ()>::slot_of(id)
    }

    /// The id of the graph of this number.
    #[inline]
    pub fn id(&self, number: u32) -> GraphId {
        self.slots.at(number).map(|(id, _)| id).unwrap_or_default()
    }

    /// The graph of this name.
    pub fn id_of(&self, name: &str) -> Option<GraphId> {
        let terrain = self.terrain.as_ref().filter(|_| name == Self::TERRAIN_NAME);
        terrain.map(|(id, _)| *id).or_else(|| self.directory.names.get(name).copied())
    }

    /// A graph's name.
    pub fn name(&self, id: GraphId) -> Option<&str> {
        Some(self.stored(self.number(id)?).map_or(Self::TERRAIN_NAME, |stored| &stored.name))
    }

    /// The graph of this id, unless it is the terrain.
    pub(crate) fn get(&self, id: GraphId) -> Option<&StoredGraph> {
        self.stored(self.number(id)?)
    }

    /// The graph of this number, unless it is the terrain.
    #[inline]
    pub(crate) fn stored(&self, number: u32) -> Option<&StoredGraph> {
        (**self.slots.at(number)?.1).as_ref()
    }

    #[inline]
    pub(crate) fn has_stored(&self) -> bool {
        self.slots.len() > 1
    }

    /// The graphs other than the terrain, with their numbers, which rise.
    pub(crate) fn all_stored(&self) -> impl Iterator<Item = (u32, &StoredGraph)> {
        self.slots
            .iter()
            .filter_map(|(id, stored)| Some((Self::number_of(id), (**stored).as_ref()?)))
    }

    #[inline]
    pub(crate) fn has_floors(&self) -> bool {
        self.directory.floors > 0
    }

    #[inline]
    pub(crate) fn has_solids(&self) -> bool {
        self.directory.solids > 0
    }

    /// The graphs whose bounds meet these, with their numbers, which rise: the index's own order
    /// would tell in which order they came.
    pub(crate) fn stored_in(&self, bounds: Bounds) -> impl Iterator<Item = (u32, &StoredGraph)> {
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
        few[..count].lean_sort_unstable();
        many.lean_sort_unstable();
        let numbers = few.into_iter().take(count).chain(many);
        numbers.filter_map(|number| Some((number, self.stored(number)?)))
    }

    /// Where each graph's nodes start when all are numbered in one run, and where the last one's end.
    pub(crate) fn first_nodes(&self) -> Result<Vec<u32>, InvalidValue> {
        let ground = self.terrain().map_or(0, |terrain| terrain.columns() * terrain.rows());
        let (mut firsts, mut total) = (vec![0, ground], ground as usize);
        for (number, stored) in self.all_stored() {
            firsts.resize(number as usize + 1, total as u32);
            total += stored.graph.node_count();
            check::that(total < 1 << 31, "the number of nodes", total, "below 2^31")?;
            firsts.push(total as u32);
        }
        Ok(firsts)
    }

    /// The box around them all.
    pub fn bounds(&self) -> Bounds {
        let (all, ground) =
            (self.directory.index.root().envelope(), self.terrain().map(Terrain::bounds));
        let slots = Bounds { min: all.lower().into(), max: all.upper().into() };
        let slots = if self.directory.index.size() > 0 { slots } else { Bounds::EMPTY };
        ground.map_or(slots, |ground| ground.union(slots))
    }

    /// How far a point may be moved unless a request says: two cells, and at least 2 m.
    #[inline]
    pub(crate) fn snap_distance(&self) -> f32 {
        self.terrain().map_or(0.0, |terrain| 2.0 * terrain.cell_size().max_element()).max(2.0)
    }
}

fn entry(stored: &StoredGraph) -> Option<Entry> {
    let Bounds { min, max } = Some(stored.bounds()).filter(|bounds| !bounds.is_empty())?;
    Some(Entry::new(Rectangle::from_corners(min.into(), max.into()), Graphs::number_of(stored.id)))
}
