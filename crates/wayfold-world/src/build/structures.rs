//! Adding buildings and roads, and settling them on the terrain when the world is built.

use slotmap::SecondaryMap;
use wayfold_core::internal::Reporter;
use wayfold_core::{GraphId, InvalidValue, Profile};

use super::Blueprint;
use crate::BuildError;
use crate::structure::{Blocks, NewStructure, Settlement, Structures, Works, guarded_way};
use crate::topology::GraphKind;

impl Blueprint {
    /// Adds a building or a road. It is joined to the terrain when the world is built.
    pub fn add_structure(&mut self, new: NewStructure) -> Result<GraphId, BuildError> {
        let (graph, kind) = (new.building.graph().clone(), GraphKind::of(&new.building));
        let structure = self.add_stored(new.name.clone(), graph, kind).map(|id| new.with_id(id))?;
        let id = structure.id;
        self.door_gates.extend(structure.door_gates().cloned());
        self.structures.push(structure);
        Ok(id)
    }

    /// Turns the structures into blocked cells, links and alleys. Their links come after the
    /// user's, which errors count.
    pub(super) fn settle_structures(
        &mut self,
        reporter: &Reporter<'_>,
    ) -> Result<Structures, BuildError> {
        let mut structures = Structures::new(self.guarded_blocks()?);
        for structure in std::mem::take(&mut self.structures) {
            for link in structure.links() {
                self.links.insert(link);
            }
            structures.add(structure, self.terrain.as_mut().map(|(_, terrain)| terrain))?;
        }
        if let Some((blocks, (_, terrain))) = structures.blocks.as_mut().zip(self.terrain.as_mut())
        {
            for (block, settlement) in blocks.settle(terrain, reporter)?.blocks {
                blocks.record(block, self.add_settlement(settlement)?);
            }
        }
        Ok(structures)
    }

    fn add_settlement(&mut self, mut settlement: Settlement) -> Result<Works, BuildError> {
        let add = |(name, alleys)| self.add_stored(name, alleys, GraphKind::Alleys);
        let alleys = settlement.alleys.take().map(add).transpose()?;
        let links = settlement.links(alleys).map(|link| self.links.insert(link)).collect();
        Ok(Works { alleys, links })
    }

    /// No blocks yet, but the links that their alleys must not lead past.
    fn guarded_blocks(&self) -> Result<Option<Blocks>, InvalidValue> {
        let Some((terrain_id, terrain)) = &self.terrain else { return Ok(None) };
        let mut blocks = Blocks::new((*terrain_id, terrain), &self.checked_profiles()?);
        let graphs: SecondaryMap<_, _> =
            self.others.iter().map(|(stored, edges)| (stored.id, edges)).collect();
        let position = |graph, node| {
            if graph == *terrain_id {
                let (column, row) = terrain.column_and_row(node);
                return terrain.sample(column, row);
            }
            graphs.get(graph)?.positions().get(node.index()).copied()
        };
        self.links.iter().for_each(|(id, link)| blocks.guard(id, guarded_way(link, position)));
        Ok(Some(blocks))
    }

    fn checked_profiles(&self) -> Result<Vec<Profile>, InvalidValue> {
        let checked = self.profiles.iter().map(|(name, profile)| {
            profile.validate().map_err(|error| error.of(format_args!("profile {name:?}")))?;
            Ok(profile.clone())
        });
        checked.collect()
    }
}
