//! Puts new tiles in a layer, and stitches them to their neighbours.

use std::collections::BTreeMap;
use std::sync::Arc;

use wayfold_core::internal::{LeanSort, lean_set};

use super::linked::{Exit, exit};
use super::{Layer, PolygonId, Portal, Slots, Tile};
use crate::agent::Agent;
use crate::grid::Square;
use crate::parallel;
use crate::tile::{TileMesh, carve, stitch_across, stitch_within};

/// A tile that is not yet stitched to any other.
#[derive(Clone)]
pub(crate) struct Draft {
    mesh: Arc<TileMesh>,
    /// See [`Tile::origins`].
    origins: Arc<[u32]>,
    /// The exits between its own polygons. The tile that they name is not read.
    within: Vec<Exit>,
}

impl Draft {
    pub(crate) fn whole(mesh: Arc<TileMesh>, square: Square, agent: &Agent) -> Self {
        let within = stitch_within(&mesh, 0..mesh.polygons.len(), agent);
        let within = within.iter().map(|stitch| exit(stitch, square.corner(), 0)).collect();
        Self { mesh, origins: Arc::default(), within }
    }

    /// The tile that is in this slot of some layer.
    pub(crate) fn of(tile: &Tile, slot: usize) -> Self {
        let within = tile.exits().filter(|(_, portal)| portal.to.tile() == slot).collect();
        Self { mesh: Arc::clone(&tile.mesh), origins: Arc::clone(&tile.origins), within }
    }

    /// A whole tile less some obstacles. Only the portals of the polygons that they cut are new.
    pub(crate) fn carved<'a>(
        self,
        square: Square,
        obstacles: impl Iterator<Item = &'a wayfold_core::Obstacle>,
        agent: &Agent,
    ) -> Self {
        let Some((mesh, origins)) = carve(&self.mesh, square.corner(), obstacles, agent) else {
            return self;
        };
        // For each uncarved polygon that is still whole, its number now.
        let mut whole = vec![None; self.mesh.polygons.len()];
        for (polygon, &from) in origins.iter().enumerate() {
            whole[from as usize] =
                (mesh.corners(polygon) == self.mesh.corners(from as usize)).then_some(polygon);
        }
        let mut is_near_cut: Vec<bool> = whole.iter().map(Option::is_none).collect();
        let mut within = Vec::with_capacity(self.within.len());
        for (from, portal) in self.within {
            match whole[from as usize].zip(whole[portal.to.index()]) {
                Some((from, to)) => {
                    within.push((from as u32, Portal { to: PolygonId::new(0, to), ..portal }));
                }
                None => is_near_cut[from as usize] = true,
            }
        }
        let is_cut = |polygon: u32| whole[origins[polygon as usize] as usize].is_none();
        let near = (0..origins.len()).filter(|&polygon| is_near_cut[origins[polygon] as usize]);
        let new = stitch_within(&mesh, near, agent);
        let new = new.iter().filter(|stitch| is_cut(stitch.from) || is_cut(stitch.to));
        within.extend(new.map(|stitch| exit(stitch, square.corner(), 0)));
        Self { mesh: Arc::new(mesh), origins: origins.into(), within }
    }
}

impl Layer {
    /// Gives the layer other slots, and at some squares a new tile or none. Every square that is new
    /// to the slots must be among those. It returns the slots whose tiles differ, in order.
    pub(crate) fn relink(
        &mut self,
        slots: [Arc<Slots>; 2],
        mut drafts: BTreeMap<Square, Option<Draft>>,
    ) -> Vec<usize> {
        let old =
            Self { slots: std::mem::replace(&mut self.slots, slots), ..self.with_doors(false) };
        for (new, before) in self.slots.iter().zip(&old.slots).filter(|(a, b)| !Arc::ptr_eq(a, b)) {
            for (square, slot) in
                before.iter().filter(|&(square, slot)| new.get(square) != Some(slot))
            {
                drafts.entry(square).or_insert_with(|| Some(Draft::of(&old.tiles[slot], slot)));
            }
        }
        let beside = drafts.keys().flat_map(|square| Square::SIDES.map(|step| square.moved(step)));
        let squares = lean_set(beside.chain(drafts.keys().copied()));
        let due: Vec<_> = squares
            .into_iter()
            .filter_map(|square| Some((square, self.slot_of(square)?)))
            .collect();
        let linked = parallel::map(due.len(), |at| self.linked(due[at], &old, &drafts));

        let empty = || Arc::clone(&self.rules.empty);
        let mut tiles = old.tiles.clone();
        let mut changed: Vec<_> = drafts.keys().filter_map(|&square| old.slot_of(square)).collect();
        changed.iter().for_each(|&slot| tiles.set(slot, empty()));
        tiles.resize(self.slots[0].end().max(self.slots[1].end()), empty());
        for ((_, slot), tile) in due.into_iter().zip(linked) {
            tiles.set(slot, tile);
            changed.push(slot);
        }
        changed.lean_sort_unstable();
        changed.dedup();
        changed.retain(|&slot| {
            tiles.get(slot).map(Arc::as_ptr) != old.tiles.get(slot).map(Arc::as_ptr)
        });
        self.tiles = tiles;
        changed
    }

    /// The tile at a square, with new exits wherever one side or the other is a draft.
    fn linked(
        &self,
        (square, slot): (Square, usize),
        old: &Self,
        drafts: &BTreeMap<Square, Option<Draft>>,
    ) -> Arc<Tile> {
        let before = old.slot_of(square).map(|at| &old.tiles[at]);
        let (mesh, origins, mut exits) = match (drafts.get(&square), before) {
            (Some(Some(Draft { mesh, origins, within })), _) => {
                let own = |&(from, it): &Exit| {
                    (from, Portal { to: PolygonId::new(slot, it.to.index()), ..it })
                };
                (mesh, origins, within.iter().map(own).collect::<Vec<_>>())
            }
            (_, Some(tile)) => {
                let stays = |(_, portal): &Exit| !drafts.contains_key(&old.tile(portal.to).square);
                (&tile.mesh, &tile.origins, tile.exits().filter(stays).collect())
            }
            _ => return Arc::clone(&self.rules.empty),
        };
        for (step, next) in Square::SIDES.map(|step| (step, square.moved(step))) {
            let there = match drafts.get(&next) {
                Some(draft) => draft.as_ref().map(|draft| &draft.mesh),
                None if drafts.contains_key(&square) => {
                    old.slot_of(next).map(|at| &old.tiles[at].mesh)
                }
                None => None,
            };
            if let Some((there, far)) = there.zip(self.slot_of(next)) {
                let across = stitch_across([mesh, there], step, &self.agent);
                exits.extend(across.iter().map(|stitch| exit(stitch, square.corner(), far)));
            }
        }
        // Slots depend on what else a world holds, and the order of a polygon's portals must not.
        let square_of = |at: usize| {
            Square::SIDES.iter().position(|&step| self.slot_of(square.moved(step)) == Some(at))
        };
        exits.lean_sort_by_cached_key(|(from, it)| {
            (*from, (it.to.tile() != slot).then(|| square_of(it.to.tile())), it.to.index())
        });
        let tile = Tile::new(slot, square, Arc::clone(mesh), Arc::clone(origins), exits);
        before.filter(|before| before.is_like(&tile)).cloned().unwrap_or_else(|| Arc::new(tile))
    }
}
