//! Blocks as records: who is in each, and what settling made of it.

use std::sync::Arc;

use glam::Vec3;
use hashbrown::{HashMap, HashSet};
use wayfold_core::internal::bytes::{Records, Tag};
use wayfold_core::internal::{ChunkMap, check, store_fields};
use wayfold_core::{Bounds, EdgeList, GraphId, InvalidValue, LinkId, Profile};
use wayfold_region::internal::map_each;
use wayfold_terrain::Terrain;

use super::block::{Block, Subject};
use super::{Blocks, Works};
use crate::structure::ground::GroundMap;
use crate::structure::road::Section;
use crate::structure::store::not_a_structure;
use crate::structure::{Alleys, Structures};

const BLOCKS: Tag = *b"BLOK";
const GUARDS: Tag = *b"GARD";

store_fields!(Works { alleys, links });

/// The map of each block that has alleys, by the id of those.
pub(crate) struct GroundMaps(HashMap<GraphId, GroundMap>);

impl GroundMaps {
    /// Checks that the alleys of every block have been found.
    pub(crate) fn finish(self) -> Result<(), InvalidValue> {
        check::that(self.0.is_empty(), "a block's graph", "another", "its alleys")
    }

    pub(crate) fn alleys(
        &mut self,
        id: GraphId,
        edges: &EdgeList,
        bounds: Bounds,
    ) -> Option<Alleys> {
        Some(Alleys::within(edges.clone(), self.0.remove(&id)?, bounds))
    }
}

impl Blocks {
    /// The links that settling has made.
    pub(crate) fn links(&self) -> impl Iterator<Item = LinkId> {
        self.blocks.iter().flat_map(|(_, block)| block.works.links.iter().copied())
    }

    /// Nothing may be due.
    pub(in crate::structure) fn store(&self, records: &mut Records<'_>) {
        self.blocks.store(records, BLOCKS, |_, _, block, out| {
            match &block.subject {
                Subject::Structures(all) => {
                    out.put(&0u8).put(&all.iter().map(|one| one.id).collect::<Vec<_>>())
                }
                Subject::Road(section) => out.put(&1u8).put(&section.road).put(&section.square),
            };
            out.put(&block.leaves).put(&block.works);
        });
        for (link, way) in self.guards.of_links() {
            records.put(GUARDS, ChunkMap::<LinkId, ()>::slot_of(link).into(), &(link, way));
        }
    }

    pub(in crate::structure) fn load(
        records: &Records<'_>,
        (terrain_id, terrain): (GraphId, &Terrain),
        structures: &Structures,
        profiles: &[Profile],
    ) -> Result<Self, InvalidValue> {
        let mut this = Self::new((terrain_id, terrain), profiles);
        let mut sections = HashMap::new();
        for structure in structures.iter() {
            this.change_gated_edges(None, Some(structure));
            let all = structure.cuts.iter().flat_map(|cuts| {
                Section::all(
                    structure.id,
                    structure.building.graph(),
                    cuts.spacing,
                    this.gauge.cell,
                )
            });
            sections.extend(all.map(|(square, section)| ((structure.id, square), section)));
        }
        let mut taken = HashSet::new();
        this.blocks = ChunkMap::load(records, BLOCKS, |_, input| {
            let subject = if input.variant("the kind of a block", 2)? == 0 {
                let all = input.list(|input| {
                    let found = structures.get(input.get()?).filter(|it| !it.plot.is_empty());
                    found.filter(|it| taken.insert(it.id)).cloned().ok_or_else(not_a_structure)
                })?;
                check::that(!all.is_empty(), "the number of structures", 0, "1 or more")?;
                Subject::Structures(all.into())
            } else {
                let section = sections.remove(&input.get::<(GraphId, [i32; 2])>()?);
                let astray = || InvalidValue::new("a section", "another", "one of a road's");
                Subject::Road(Arc::new(section.ok_or_else(astray)?))
            };
            Ok(Block {
                leaves: input.get()?,
                works: input.get()?,
                ..Block::new(subject, &this.gauge)
            })
        })?;
        this.blocks.iter().for_each(|(id, block)| this.index.insert(block.watched.bounds(), id));
        Ok(this)
    }

    pub(in crate::structure) fn load_guards(
        &mut self,
        records: &Records<'_>,
        slots: usize,
    ) -> Result<(), InvalidValue> {
        records.keys(GUARDS).try_for_each(|key| {
            records.read(GUARDS, key, |input| {
                let (link, way): (LinkId, [Vec3; 2]) = input.get()?;
                let slot = ChunkMap::<LinkId, ()>::slot_of(link);
                check::that(
                    key == slot.into() && key < slots as u64,
                    "the slot",
                    slot,
                    "a link's",
                )?;
                way.iter().try_for_each(|&end| check::point("an end", end))?;
                self.guards.set_link(link, Some(way));
                Ok(())
            })
        })
    }

    /// Measures the ground of the blocks again, as settling did.
    pub(crate) fn ground_maps(&self, terrain: &Terrain) -> GroundMaps {
        let blocks = self.blocks.iter().filter_map(|(_, block)| Some((block.works.alleys?, block)));
        let ground_maps =
            map_each(blocks.collect(), |(id, block)| (id, self.map(block, terrain).0));
        GroundMaps(ground_maps.into_iter().collect())
    }
}
