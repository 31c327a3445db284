//! The blocks on a terrain, and which of them a change unsettles.

mod block;
mod resettle;
mod store;

pub(crate) use block::Works;
pub(crate) use resettle::Settled;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use hashbrown::HashSet;
use wayfold_core::internal::ChunkMap;
use wayfold_core::{Bounds, Graph, GraphId, LinkId, OccluderId, OrientedBox, Profile};
use wayfold_terrain::Terrain;

use super::Structure;
use super::gauge::Gauge;
use super::guards::Guards;
use super::plot::Plot;
use super::road::Section;
use crate::spatial_hash::SpatialHash;
use block::{Block, Subject};

slotmap::new_key_type! {
    pub(crate) struct BlockId;
}

/// Changes are noted as they come, and [settled](Self::settle) together. With none noted, a clone
/// takes constant time.
#[derive(Clone, Debug)]
pub(crate) struct Blocks {
    terrain: GraphId,
    gauge: Arc<Gauge>,
    blocks: ChunkMap<BlockId, Block>,
    /// By what each one watches.
    index: SpatialHash<BlockId>,
    guards: Guards,
    due: Due,
}

#[derive(Clone, Debug, Default)]
struct Due {
    /// The structures that are in no block yet.
    loose: Vec<Arc<Structure>>,
    blocks: BTreeSet<BlockId>,
    /// What the blocks that are gone have left behind.
    leaves: Vec<(OrientedBox, OccluderId)>,
    works: Vec<Works>,
}

impl Blocks {
    /// `profiles` are the world's named ones, the default first.
    pub(crate) fn new((id, terrain): (GraphId, &Terrain), profiles: &[Profile]) -> Self {
        Self {
            terrain: id,
            gauge: Arc::new(Gauge::new(terrain, profiles)),
            blocks: ChunkMap::default(),
            index: SpatialHash::default(),
            guards: Guards::default(),
            due: Due::default(),
        }
    }

    /// Notes that a structure has come, gone, or had its waypoints changed.
    pub(crate) fn change(&mut self, old: Option<&Structure>, new: Option<&Arc<Structure>>) {
        if let Some(old) = old.filter(|old| !old.plot.is_empty()) {
            let holds =
                |id: &BlockId| self.blocks[*id].structures().iter().any(|it| it.id == old.id);
            if let Some(block) = self.watching(old.plot).into_iter().find(holds) {
                self.dissolve(block);
            }
            self.due.loose.retain(|loose| loose.id != old.id);
        }
        self.due.loose.extend(new.filter(|new| !new.plot.is_empty()).cloned());

        let new = new.map(Arc::as_ref);
        // A road's waypoints are nothing to the blocks around its geometry.
        if !old.zip(new).is_some_and(|(old, _)| old.is_road()) {
            old.into_iter().chain(new).for_each(|structure| self.unsettle(structure.plot));
        }
        self.change_gated_edges(old, new);
        self.change_sections(old, new);
    }

    /// Notes that heights, paint or occluders have changed over or under a box.
    pub(crate) fn touch(&mut self, terrain: &Terrain, bounds: Bounds) {
        for shift in terrain.shifts(bounds.grown(self.gauge.cell)) {
            self.unsettle(Bounds { min: bounds.min + shift, max: bounds.max + shift }.into());
        }
    }

    /// Notes that a user's link has come, moved or gone. `way` is what no alley may lead past.
    pub(crate) fn guard(&mut self, link: LinkId, way: Option<[Vec3; 2]>) {
        for way in self.guards.set_link(link, way) {
            self.unsettle(Plot::around(way));
        }
    }

    /// Whether a change has been noted since they were settled.
    pub(crate) fn are_due(&self) -> bool {
        let Due { loose, blocks, works, .. } = &self.due;
        !(loose.is_empty() && blocks.is_empty() && works.is_empty())
    }

    /// Remembers what the world has made of a block's settlement.
    pub(crate) fn record(&mut self, id: BlockId, works: Works) {
        self.blocks.replace(id, Block { works, ..self.blocks[id].clone() });
    }

    /// Without the structures and the alleys.
    pub(crate) fn bytes(&self) -> usize {
        let held: usize = self.blocks.iter().map(|(_, block)| block.bytes()).sum();
        held + self.blocks.bytes() + self.index.bytes() + self.guards.bytes()
    }

    fn change_gated_edges(&mut self, old: Option<&Structure>, new: Option<&Structure>) {
        let key = |way: [Vec3; 2]| way.map(|end| end.to_array().map(f32::to_bits));
        let [old, new] = [old, new].map(|structure| structure.filter(|it| it.may_sprawl()));
        let [before, after] = [old, new].map(|structure| {
            structure.into_iter().flat_map(Structure::gated_edges).map(key).collect::<HashSet<_>>()
        });
        if let Some(old) = old.filter(|_| !before.is_subset(&after)) {
            let (plot, goes) =
                (Plot::around(old.gated_edges().flatten()), |way| !after.contains(&key(way)));
            for way in self.guards.remove_edges(old.id, plot, goes) {
                self.unsettle(Plot::around(way));
            }
        }
        let Some(new) = new else { return };
        for way in new.gated_edges().filter(|&way| !before.contains(&key(way))) {
            self.guards.add_edge(new.id, way);
            self.unsettle(Plot::around(way));
        }
    }

    /// The sections of a road that have not changed stay as they are.
    fn change_sections(&mut self, old: Option<&Structure>, new: Option<&Structure>) {
        let sections = new.and_then(|new| {
            let spacing = new.cuts.as_ref()?.spacing;
            Some(Section::all(new.id, new.building.graph(), spacing, self.gauge.cell))
        });
        let mut sections = sections.unwrap_or_default();
        if let Some(old) = old.filter(|old| old.is_road()) {
            for id in self.watching(old.building.graph().bounds().into()) {
                match &self.blocks[id].subject {
                    Subject::Road(section) if section.road != old.id => {}
                    Subject::Road(section) if sections.get(&section.square) == Some(section) => {
                        sections.remove(&section.square);
                    }
                    Subject::Road(_) => self.dissolve(id),
                    Subject::Structures(_) => {}
                }
            }
        }
        sections.into_values().for_each(|section| self.found(Subject::Road(Arc::new(section))));
    }

    fn found(&mut self, subject: Subject) {
        let block = Block::new(subject, &self.gauge);
        let (watched, id) = (block.watched, self.blocks.insert(block));
        self.index.insert(watched.bounds(), id);
        self.due.blocks.insert(id);
    }

    /// Its structures become loose.
    fn dissolve(&mut self, id: BlockId) {
        let Some(block) = self.blocks.remove(id) else { return };
        self.index.remove(block.watched.bounds(), id);
        self.due.blocks.remove(&id);
        self.due.loose.extend_from_slice(block.structures());
        self.due.leaves.extend_from_slice(&block.leaves);
        self.due.works.push(block.works.clone());
    }

    fn unsettle(&mut self, plot: Plot) {
        self.due.blocks.extend(self.watching(plot));
    }

    /// The blocks on which a change in `plot` may bear, by rising id.
    fn watching(&self, plot: Plot) -> Vec<BlockId> {
        let mut ids: Vec<_> = self.index.near(plot.bounds()).collect();
        ids.sort_unstable();
        ids
    }
}
