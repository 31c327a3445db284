//! Settling the blocks that are due.

use std::collections::BTreeMap;
use std::sync::Arc;

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use wayfold_core::internal::Reporter;
use wayfold_core::{Bounds, InvalidValue, OrientedBox, Stage};
use wayfold_region::internal::map_each;
use wayfold_terrain::Terrain;

use super::block::{Block, Subject, in_order};
use super::{BlockId, Blocks, Works};
use crate::BuildError;
use crate::structure::ground::{Ground, GroundMap};
use crate::structure::settle::settle;
use crate::structure::{Settlement, Structure, seals};

/// What a world has to change.
pub(crate) struct Settled {
    /// What it held for the blocks that were settled, and for those that are gone.
    pub(crate) old: Vec<Works>,
    /// The boxes around the leaves that came or went.
    pub(crate) leaves: Vec<Bounds>,
    /// The world [records](Blocks::record) what it makes of each.
    pub(crate) blocks: Vec<(BlockId, Settlement)>,
}

impl Blocks {
    /// Settles every block on which a noted change may bear. The structures' own solids must be on
    /// `terrain` already; this adds and removes the leaves of doors that have no shape.
    pub(crate) fn settle(
        &mut self,
        terrain: &mut Terrain,
        reporter: &Reporter<'_>,
    ) -> Result<Settled, BuildError> {
        self.group();
        let mut moved = Vec::new();
        for (leaf, occluder) in std::mem::take(&mut self.due.leaves) {
            terrain.remove_occluder(occluder);
            self.touch(terrain, leaf.bounds());
            moved.push(leaf.bounds());
        }

        reporter.begin(Stage::Structures, 2 * self.due.blocks.len())?;
        // Leaves close cells, which unsettles more blocks. A map sees no leaves, so it is final.
        let mut ground_maps = BTreeMap::new();
        while !self.due.blocks.is_empty() {
            let due = std::mem::take(&mut self.due.blocks).into_iter();
            let due: Vec<_> = due.filter(|id| !ground_maps.contains_key(id)).collect();
            let made = map_each(due, |id| {
                reporter.advance(1).map(|()| (id, self.map(&self.blocks[id], terrain)))
            });
            for made in made {
                let (id, (map, leaves)) = made?;
                moved.extend(self.hang(id, leaves, terrain)?);
                ground_maps.insert(id, map);
            }
        }

        let mut old = std::mem::take(&mut self.due.works);
        old.extend(ground_maps.keys().map(|&id| self.blocks[id].works.clone()));
        let blocks = map_each(ground_maps.into_iter().collect(), |(id, map)| {
            reporter.advance(1)?;
            let Block { subject, plot, .. } = &self.blocks[id];
            let settlement = match subject {
                Subject::Structures(all) => settle((self.terrain, terrain), map, all, *plot)?,
                Subject::Road(section) => {
                    let links = section.links(Ground { map: &map, terrain }, self.terrain);
                    Settlement::of_links(links)
                }
            };
            Ok((id, settlement))
        });
        let blocks = blocks.into_iter().collect::<Result<_, BuildError>>()?;
        reporter.finish()?;
        Ok(Settled { old, leaves: moved, blocks })
    }

    /// Makes blocks of the loose structures, and of those that they have come close to.
    fn group(&mut self) {
        let widest = self.gauge.widest_gap();
        for at in 0..self.due.loose.len() {
            let plot = self.due.loose[at].plot;
            for id in self.watching(plot) {
                if self.blocks[id].structures().iter().any(|it| it.plot.distance(plot) <= widest) {
                    self.dissolve(id);
                }
            }
        }

        let mut loose = std::mem::take(&mut self.due.loose);
        loose.sort_by(|a, b| in_order(a, b));
        let entry = |(at, structure): (usize, &Arc<Structure>)| {
            GeomWithData::new(Rectangle::from_aabb(structure.plot.envelope()), at)
        };
        let index = RTree::bulk_load(loose.iter().enumerate().map(entry).collect());
        let mut is_taken = vec![false; loose.len()];
        for first in 0..loose.len() {
            if std::mem::replace(&mut is_taken[first], true) {
                continue;
            }
            let (mut group, mut next) = (vec![first], 0);
            while let Some(plot) = group.get(next).map(|&at| loose[at].plot) {
                next += 1;
                let near =
                    index.locate_in_envelope_intersecting(plot.grown(2.0 * widest).envelope());
                group.extend(near.map(|entry| entry.data).filter(|&at| {
                    loose[at].plot.distance(plot) <= widest
                        && !std::mem::replace(&mut is_taken[at], true)
                }));
            }
            group.sort_unstable();
            self.found(Subject::Structures(group.iter().map(|&at| loose[at].clone()).collect()));
        }
    }

    /// All that stands around a block, and the leaves that its own doors need.
    pub(super) fn map(&self, block: &Block, terrain: &Terrain) -> (GroundMap, Vec<OrientedBox>) {
        let plot = block.known.grown(self.gauge.most_radius);
        let mut structures = Vec::new();
        for other in self.watching(plot).into_iter().map(|id| &self.blocks[id]) {
            let near = other.structures().iter().filter(|structure| structure.plot.meets(plot));
            structures.extend(near.map(|structure| (&**structure, std::ptr::eq(other, block))));
        }
        structures.sort_by(|a, b| in_order(a.0, b.0));

        let mut map = GroundMap::new(terrain, &self.gauge, block.known, &structures);
        let leaves = seals::seal(&mut map, terrain, &structures, &self.guards.within(plot));
        (map, leaves)
    }

    /// Gives a block these leaves in place of its own, and returns where any came or went.
    fn hang(
        &mut self,
        id: BlockId,
        leaves: Vec<OrientedBox>,
        terrain: &mut Terrain,
    ) -> Result<Vec<Bounds>, InvalidValue> {
        if self.blocks[id].leaves.iter().map(|(leaf, _)| leaf).eq(&leaves) {
            return Ok(Vec::new());
        }
        let (mut block, mut moved) = (self.blocks[id].clone(), Vec::new());
        for (leaf, occluder) in block.leaves.drain(..) {
            terrain.remove_occluder(occluder);
            moved.push(leaf.bounds());
        }
        for leaf in leaves {
            block.leaves.push((leaf, terrain.add_solid(Arc::new(leaf))?));
            moved.push(leaf.bounds());
        }
        self.blocks.replace(id, block);
        moved.iter().for_each(|&bounds| self.touch(terrain, bounds));
        Ok(moved)
    }
}
