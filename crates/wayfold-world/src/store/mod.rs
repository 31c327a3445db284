//! A world as records, and back. `wayfold-file` puts them in files, and its `FORMAT.md` describes
//! them.
//!
//! A record is small, and has a tag and a key that last through edits: a square of terrain, or one
//! slot of a slot map. Each crate writes its own types, in a `store` module. So a save game is a
//! patch, from the bake's records to the present ones, and is restored by the same loader.
//!
//! What a user gave, and what took casts to find, is stored. Every slot of every map is, so ids
//! last, and later edits hand out the ids that they would have. Indices, grids, portals and tables
//! are made again by the code that made them first, so a file cannot make them wrong.

mod graphs;
mod landmarks;
mod links;
mod migration;
mod regions;
mod resident;
mod sectored;
mod sectors;
mod settings;

pub(crate) use graphs::{GraphCodec, Loaded};
pub use graphs::{GraphTypes, LoadedGraph};
pub use sectored::SectoredWorld;

use std::sync::Arc;

use wayfold_core::internal::bytes::{Reader, Records, Tag};
use wayfold_core::internal::{ChunkMap, check, lean_map};
use wayfold_core::{InvalidValue, Profile};
use wayfold_link::{Gate, Gates};
use wayfold_region::internal::map_each;

use crate::Snapshot;
use crate::snapshot::{History, MissingTables, Profiles};
use crate::topology::{Obstacles, Settings, Topology};

const GATES: Tag = *b"GATE";
const OBSTACLES: Tag = *b"OBST";
const COUNTERS: Tag = *b"EDIT";

/// Counters below this cannot overflow in any number of edits.
const MOST_EDITS: u64 = 1 << 62;

impl Snapshot {
    /// The records of this world, without the columns of its landmarks. With a `base`, they are
    /// for [`Self::load`] with the same, and may refer to its landmarks.
    pub fn store(
        &self,
        types: &dyn GraphTypes,
        base: Option<&Self>,
    ) -> Result<Records<'static>, InvalidValue> {
        self.check_is_whole()?;
        self.store_without_sectors(types, base)
    }

    /// The same, but for the ground that a streamed world has in its sectors as it was baked.
    pub fn store_without_sectors(
        &self,
        types: &dyn GraphTypes,
        base: Option<&Self>,
    ) -> Result<Records<'static>, InvalidValue> {
        self.store_with(types, base, Ground::Stored)
    }

    fn check_is_whole(&self) -> Result<(), InvalidValue> {
        check::that(self.pages().is_none(), "the world", "streamed", "loaded whole")
    }

    fn store_with(
        &self,
        types: &dyn GraphTypes,
        base: Option<&Self>,
        ground: Ground,
    ) -> Result<Records<'static>, InvalidValue> {
        let shape_of = |topology: &Topology| store_shape(topology, types, ground);
        let mut records = shape_of(&self.topology)?;
        landmarks::store_bases(self, base, shape_of, &mut records)?;
        settings::store(self, &mut records);
        for id in self.gates.ids() {
            let [name, key] =
                [self.gates.name(id), self.gates.key(id)].map(|it| it.map(String::from));
            records.put(
                GATES,
                id.0.into(),
                &(name.unwrap_or_default(), key, self.gates.is_open(id)),
            );
        }
        self.topology.obstacles.all.store(&mut records, OBSTACLES, |_, _, it, out| _ = out.put(it));
        records.put(COUNTERS, 0, &(self.version(), self.topology.links_added));
        Ok(records)
    }

    /// The world of some records, with its tables put off. It has the settings of any `base`, and
    /// shares what tables it can with that.
    pub fn load(
        records: &Records<'_>,
        types: &dyn GraphTypes,
        base: Option<&Self>,
    ) -> Result<Self, InvalidValue> {
        let (gates, (version, links_added)) = (load_gates(records)?, load_counters(records)?);

        let named = match base {
            Some(base) => {
                let named = base.profiles.named.iter();
                named
                    .map(|(name, layer)| (name.to_string(), Profile::clone(&layer.profile)))
                    .collect()
            }
            None => settings::load_profiles(records)?,
        };
        let profiles: Vec<_> = named.iter().map(|named| named.1.clone()).collect();
        let context = LoadContext { types, gates: &gates, profiles: &profiles, streamed: None };
        let bare =
            Topology { links_added, ..context.load_shape(records, base.map(|it| &*it.topology))? };

        let mut topology = bare.clone();
        let all = ChunkMap::load(records, OBSTACLES, |_, input| input.get())?;
        topology.obstacles = Obstacles::of(all, topology.graphs.terrain_mut());
        let topology = Arc::new(topology);

        let bases = landmarks::load_bases(records, context, &Arc::new(bare), base)?;
        let jobs = (0..).zip(named).zip(bases).collect();
        let layers = map_each(jobs, |((at, (name, profile)), basis)| {
            let layer =
                landmarks::layer(&topology, profile, basis, records.get(Self::LANDMARKS, at))?;
            let in_base = base.map(|base| &base.profiles.named[at as usize].1.hierarchy);
            let layer = match (records.get(Self::LEVELS, at), in_base.filter(|it| it.has_levels()))
            {
                (Some(levels), _) => layer.with_stored_levels(levels),
                (None, Some(in_base)) if !layer.hierarchy.has_levels() => {
                    layer.clone().with_levels_of(in_base, layer.bare())
                }
                (None, _) => layer,
            };
            Ok((name.into(), Arc::new(layer)))
        });
        let profiles =
            Arc::new(Profiles::new(layers.into_iter().collect::<Result<_, InvalidValue>>()?));
        let mut world = Self {
            topology,
            profiles,
            gates,
            history: History::at(version),
            missing_tables: MissingTables::default(),
        };
        world.put_off_tables();
        Ok(world)
    }

    /// Whether edits alone could have made this of `other`, as far as their settings tell.
    pub fn has_settings_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|world| {
            let mut records = Records::default();
            settings::store(world, &mut records);
            records
        });
        own == others && settings::have_same_ground(&self.topology.graphs, &other.topology.graphs)
    }
}

/// What becomes of the terrain's heights and paint.
#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Stored,
    LeftOut,
}

/// The records of all that landmarks depend on: not the gates' states, nor the obstacles.
fn store_shape(
    topology: &Topology,
    types: &dyn GraphTypes,
    ground: Ground,
) -> Result<Records<'static>, InvalidValue> {
    let mut records = Records::default();
    graphs::store(topology, types, &mut records)?;
    if let Some(terrain) = topology.graphs.terrain() {
        let owners: hashbrown::HashMap<_, _> =
            topology.structures.iter().filter_map(|it| Some((it.footprint?, it.id))).collect();
        wayfold_terrain::internal::store(terrain, &mut records, |solid| {
            owners.get(&solid).copied()
        });
        if ground == Ground::Stored {
            wayfold_terrain::internal::store_ground(terrain, &mut records);
        }
    }
    links::store(&topology.links, &mut records);
    regions::store(topology, &mut records);
    Ok(records)
}

/// What all the shapes that one world has had have in common.
#[derive(Clone, Copy)]
struct LoadContext<'a> {
    types: &'a dyn GraphTypes,
    gates: &'a Gates,
    profiles: &'a [Profile],
    /// What stands in for the ground, if the world is streamed.
    streamed: Option<&'a sectors::Head<'a>>,
}

impl LoadContext<'_> {
    /// Reads what [`store_shape`] wrote. It takes the settings of `kin`, if that is given.
    fn load_shape(
        self,
        records: &Records<'_>,
        kin: Option<&Topology>,
    ) -> Result<Topology, InvalidValue> {
        let slots = graphs::load(records, self.types, self.streamed.map(|head| &head.pages))?;
        let standing = slots
            .iter()
            .filter_map(|(id, slot)| Some((id, (**slot).as_ref()?.structure()?.clone())));
        let mut standing = lean_map(standing);
        let solid_of = |graph, solid| {
            let footprint = standing
                .get_mut(&graph)
                .and_then(|it| it.footprint.replace(solid).is_none().then(|| it.footprint())?);
            Ok(Arc::new(footprint.ok_or_else(|| {
                InvalidValue::new("a graph", "another", "a structure that is named nowhere else")
            })?) as _)
        };
        let terrain = match self.streamed {
            Some(head) => wayfold_terrain::internal::open(
                records,
                &mut Reader::new(head.counts),
                &head.pages,
                solid_of,
            )?,
            None => wayfold_terrain::internal::load(records, solid_of)?,
        };
        let (graphs, edges) = graphs::assemble(&slots, terrain, self.gates)?;
        let settings: Arc<Settings> = match kin {
            Some(kin) => {
                let is_same = settings::have_same_ground(&graphs, &kin.graphs);
                check::that(is_same, "the terrain", "another", "of the same size and settings")?;
                Arc::clone(&kin.settings)
            }
            None => Arc::new(settings::load(records, graphs.terrain())?),
        };
        settings::check_scale(&settings, &graphs)?;
        let mut topology = Topology::new(graphs, settings);
        topology.first_nodes = topology.graphs.first_nodes()?.into();
        topology.links = links::load(records, &topology.graphs, self.gates)?;
        standing.into_values().for_each(|structure| topology.structures.set(structure));
        match self.streamed {
            Some(head) => head.complete(&mut topology),
            None => _ = topology.hang_leaves(topology.graphs.bounds(), self.gates),
        }
        topology.layouts = regions::load(records, &topology, edges, self.gates)?;
        topology.place_mesh_regions();
        migration::migrate(topology, records, &slots, self.gates)
    }
}

/// The world's version, and how many links have ever been added.
fn load_counters(records: &Records<'_>) -> Result<(u64, usize), InvalidValue> {
    let (version, links_added): (u64, usize) = records.read(COUNTERS, 0, |input| input.get())?;
    let most = version.max(links_added as u64);
    check::that(most < MOST_EDITS, "the number of edits", most, "below 2^62")
        .map(|()| (version, links_added))
}

fn load_gates(records: &Records<'_>) -> Result<Gates, InvalidValue> {
    let gates = records.read_all(GATES, |_, input| {
        let (name, mut gate): (String, _) = (input.get()?, Gate::OPEN);
        (gate.key, gate.open) = input.get()?;
        Ok((name, gate))
    })?;
    let (count, gates) = (gates.len(), Gates::new(gates));
    let names = gates.ids().len();
    check::that(names == count, "the number of gate names", names, count).map(|()| gates)
}

/// The id of a gate that a link or a graph names.
fn gate_id(gates: &Gates, name: &str) -> Result<wayfold_core::GateId, InvalidValue> {
    let unknown = || InvalidValue::new("a gate", format_args!("{name:?}"), "one of the world's");
    gates.id(name).ok_or_else(unknown)
}
