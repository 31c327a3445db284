//! From one set of regions to the next.
//!
//! Only what differs is made again, stage by stage: polygons, portals, the ways through doors,
//! anchors, nodes and crossings. Whatever comes out as it was keeps its allocation, which is how the
//! next stage knows to pass over it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wayfold_core::internal::{LeanSort, lean_map, lean_set};

use super::Totals;
use super::nodes::TileNodes;
use super::{Crossing, Regions, State, TilePlan, anchors, doors};
use crate::grid::Square;
use crate::layer::{Draft, Slots};
use crate::parallel;

/// What differs between two [`Regions`].
#[derive(Clone, Debug, Default)]
pub struct Revised {
    /// The regions that have other nodes or costs, by rising number. Some may be gone.
    pub regions: Vec<u32>,
    /// The squares whose anchors may be other nodes, or elsewhere.
    pub moved_anchors: Vec<Square>,
    /// The crossings that are gone, or are not as they were.
    pub lost: Vec<Crossing>,
    /// Those that are new.
    pub gained: Vec<Crossing>,
    /// Whether anything differs without the obstacles.
    pub is_lasting: bool,
}

/// The new plan of each square that has another, or none.
pub(super) type Plans = BTreeMap<Square, Option<Arc<TilePlan>>>;

impl Regions {
    /// The regions with other plans for some squares, and what differs. Nothing does if a sector is missing.
    pub fn revised(
        &self,
        plans: impl IntoIterator<Item = (Square, Option<TilePlan>)>,
    ) -> (Self, Revised) {
        let plans = plans.into_iter().filter(|(square, plan)| plan.as_ref() != self.plan(*square));
        let plans = lean_map(plans.map(|(square, plan)| (square, plan.map(Arc::new))));
        let mut next = self.clone();
        if !self.need_around(&plans) {
            return (next, Revised::default());
        }
        let reshaped = next.relink_bare(self, &plans);
        next.relink_carved(self, &plans, !reshaped.is_empty());
        let touched = next.file_states(self, &plans);
        let moved_anchors = next.anchor_nodes(self, &plans, &reshaped);
        let touched = lean_set(touched.into_iter().chain(moved_anchors.iter().copied()));
        next.carve_nodes(self, &touched);

        let slots = self.tiles.unshared(&next.tiles);
        let tile = |of: &Self, slot: usize| of.tiles.get(slot).map(Arc::as_ptr);
        let regions: Vec<_> = slots.filter(|&slot| tile(self, slot) != tile(&next, slot)).collect();
        let (lost, gained) = next.cross(self, &touched, &regions);
        let is_lasting = !(reshaped.is_empty() && moved_anchors.is_empty());
        next.recount(&regions);
        next.keep_edited(self);
        let regions = regions.into_iter().map(|slot| slot as u32).collect();
        (
            next,
            Revised {
                regions,
                moved_anchors: [reshaped, moved_anchors].concat(),
                lost,
                gained,
                is_lasting,
            },
        )
    }

    /// Brings the layer without obstacles up to date, and returns the squares whose tiles differ.
    fn relink_bare(&mut self, old: &Self, plans: &Plans) -> Vec<Square> {
        let lasting = |plan: Option<&TilePlan>| plan.and_then(TilePlan::lasting_mesh);
        let meshes = plans.iter().map(|(&square, plan)| (square, lasting(plan.as_deref())));
        let meshes: Vec<_> =
            meshes.filter(|(square, mesh)| *mesh != lasting(old.plan(*square))).collect();
        if meshes.is_empty() {
            return Vec::new();
        }
        let drafts = parallel::map(meshes.len(), |at| {
            let (square, mesh) = meshes[at].clone();
            (square, mesh.map(|mesh| Draft::whole(mesh.0, square, &old.bare.agent)))
        });
        let slots =
            old.bare.slots[0].changed(0, drafts.iter().map(|(square, it)| (*square, it.is_some())));
        let changed =
            self.bare.relink([Arc::new(slots), Arc::clone(&old.bare.slots[1])], lean_map(drafts));
        let squares =
            changed.into_iter().filter_map(|slot| Some((slot, self.bare.tiles.get(slot)?.square)));
        let squares = squares
            .filter(|&(slot, square)| self.bare.slot_of(square) == Some(slot))
            .map(|it| it.1);
        let squares = lean_set(squares.chain(meshes.into_iter().map(|(square, _)| square)));
        squares.into_iter().collect()
    }

    /// The same for the layer with obstacles. If the bare one `has_changed`, it starts from that.
    fn relink_carved(&mut self, old: &Self, plans: &Plans, has_changed: bool) {
        let is_passing = TilePlan::is_passing;
        let mut drafts = BTreeMap::new();
        if has_changed {
            self.layer = self.bare.clone();
            for (slot, state) in old.states.own().filter_map(|(at, it)| Some((at, it.as_ref()?))) {
                let tile = &old.layer.tiles[slot];
                drafts.extend(
                    is_passing(&state.plan).then(|| (tile.square, Some(Draft::of(tile, slot)))),
                );
            }
        }
        for (&square, plan) in plans {
            let [before, after] =
                [old.plan(square), plan.as_deref()].map(|it| it.filter(|it| is_passing(it)));
            if before.map(|it| (&it.mesh, &it.obstacles, it.is_lasting))
                != after.map(|it| (&it.mesh, &it.obstacles, it.is_lasting))
            {
                drafts.insert(square, plan.as_deref().map(|plan| self.carved(square, plan)));
            }
        }
        let is_spare = |square: Square| {
            plans
                .get(&square)
                .map_or(old.plan(square), Option::as_deref)
                .is_some_and(|it| !it.is_lasting)
        };
        let mut spare = Arc::clone(&old.layer.slots[1]);
        if has_changed
            || plans.keys().any(|&square| is_spare(square) != spare.get(square).is_some())
        {
            let changes = plans.keys().map(|&square| (square, is_spare(square)));
            spare = Arc::new(Slots::changed(&spare, self.bare.slots[0].end(), changes));
        }
        if drafts.is_empty() {
            self.layer.slots[1] = spare;
            return;
        }
        let changed = self.layer.relink([Arc::clone(&self.bare.slots[0]), spare], drafts);
        for slot in changed {
            let mut known =
                [&self.bare, &old.layer].into_iter().filter_map(|layer| layer.tiles.get(slot));
            if let Some(known) =
                self.layer.tiles.get(slot).and_then(|it| known.find(|known| known.is_like(it)))
            {
                self.layer.tiles.set(slot, Arc::clone(known));
            }
        }
    }

    fn carved(&self, square: Square, plan: &TilePlan) -> Draft {
        let whole = match self.bare.slot_of(square) {
            Some(slot) => Draft::of(&self.bare.tiles[slot], slot),
            None => Draft::whole(Arc::clone(&plan.mesh.0), square, &self.bare.agent),
        };
        whole.carved(square, plan.obstacles.iter(), &self.bare.agent)
    }

    /// Puts each square's plan in its slot, and returns the squares whose plans, slots or tiles differ.
    fn file_states(&mut self, old: &Self, plans: &Plans) -> Vec<Square> {
        let count = self.layer.tiles.len();
        self.states.resize(count, None);
        self.tiles.resize(count, Arc::clone(&self.empty));
        let is_new = |&slot: &usize| {
            old.layer.tiles.get(slot).is_none_or(|it| !Arc::ptr_eq(it, &self.layer.tiles[slot]))
        };
        let planned = plans.keys().filter_map(|&square| self.layer.slot_of(square));
        let slots = lean_set(
            self.layer
                .tiles
                .unshared(&old.layer.tiles)
                .filter(|&slot| slot < count)
                .filter(is_new)
                .chain(planned),
        );
        let mut touched = Vec::new();
        for slot in slots {
            let square = self.layer.tiles[slot].square;
            if self.layer.slot_of(square) != Some(slot) {
                self.states.set(slot, None);
                self.tiles.set(slot, Arc::clone(&self.empty));
                continue;
            }
            let before = old.layer.slot_of(square).and_then(|slot| old.states[slot].as_deref());
            let plan =
                plans.get(&square).cloned().flatten().or_else(|| Some(Arc::clone(&before?.plan)));
            let kept = before.filter(|_| self.bare.slot_of(square).is_some());
            let state = plan.map(|plan| {
                Arc::new(kept.map_or_else(
                    || State::new(&plan),
                    |it| State { plan: Arc::clone(&plan), ..it.clone() },
                ))
            });
            self.states.set(slot, state);
            touched.push(square);
        }
        touched
    }

    /// Makes the ways and the nodes without obstacles again, and returns the squares whose nodes differ.
    fn anchor_nodes(&mut self, old: &Self, plans: &Plans, reshaped: &[Square]) -> Vec<Square> {
        let slots_around = |squares: &mut dyn Iterator<Item = Square>, tiles: f64| {
            let squares = lean_set(squares.flat_map(|square| square.around(tiles)));
            Vec::from_iter(squares.into_iter().filter_map(|square| self.bare.slot_of(square)))
        };
        let is_anchored_anew = |square: &Square| {
            let [before, after] = [old.plan(*square), self.plan(*square)].map(|plan| {
                plan.filter(|it| it.is_lasting).map(|it| (&it.link_ends, &it.aprons[0], it.premium))
            });
            before != after
        };
        let with_ways = slots_around(&mut reshaped.iter().copied(), 1.0);
        let mut due = slots_around(&mut reshaped.iter().copied(), 2.0);
        due.extend(slots_around(&mut plans.keys().copied().filter(is_anchored_anew), 1.0));
        due.lean_sort_unstable();
        due.dedup();
        let open = self.bare.with_doors(false);
        for (&slot, ways) in with_ways
            .iter()
            .zip(parallel::map(with_ways.len(), |at| doors::ways(&open, with_ways[at])))
        {
            self.state_mut(slot).into_iter().for_each(|state| state.ways = ways.clone().into());
        }
        let made = parallel::map(due.len(), |at| {
            let (slot, state) = (due[at], self.states[due[at]].as_deref()?);
            let anchors = self.lasting_anchors(slot);
            let is_same =
                old.bare.tiles.get(slot).is_some_and(|it| Arc::ptr_eq(it, &self.bare.tiles[slot]))
                    && old.states[slot]
                        .as_ref()
                        .is_some_and(|it| it.plan.premium == state.plan.premium)
                    && state.bare.as_ref().is_some_and(|it| {
                        it.points[..it.anchors].iter().eq(anchors.iter().map(|it| &it.point))
                    });
            (!is_same).then(|| {
                (slot, TileNodes::new(&self.bare, slot, &anchors, state.plan.premium, self.scale))
            })
        });
        let mut squares: Vec<_> = plans
            .keys()
            .copied()
            .filter(|it| self.bare.slot_of(*it).is_some())
            .filter(|it| {
                old.plan(*it)
                    .zip(self.plan(*it))
                    .is_some_and(|(before, after)| before.aprons[0] != after.aprons[0])
            })
            .collect();
        for (slot, nodes) in made.into_iter().flatten() {
            squares.push(self.bare.tiles[slot].square);
            let nodes = Arc::new(nodes);
            self.state_mut(slot)
                .into_iter()
                .for_each(|state| state.bare = Some(Arc::clone(&nodes)));
        }
        squares
    }

    /// Gives some squares their nodes with obstacles.
    fn carve_nodes(&mut self, old: &Self, squares: &BTreeSet<Square>) {
        for slot in squares.iter().filter_map(|&square| self.layer.slot_of(square)) {
            let Some(State { plan, bare, .. }) = self.states[slot].as_deref() else { continue };
            let joins = plan.aprons[1]
                .joins
                .iter()
                .filter_map(|&(_, sample)| anchors::join(&self.layer, slot, sample));
            let joins: Vec<_> = joins.collect();
            let is_bare = joins.is_empty()
                && self
                    .bare
                    .tiles
                    .get(slot)
                    .is_some_and(|it| Arc::ptr_eq(it, &self.layer.tiles[slot]));
            let nodes = match bare {
                Some(bare) if is_bare => Arc::clone(bare),
                _ => {
                    let new = TileNodes::carved(
                        bare.as_deref(),
                        [&self.bare, &self.layer],
                        slot,
                        &joins,
                        plan.premium,
                        self.scale,
                    );
                    old.tiles
                        .get(slot)
                        .filter(|it| it.is_like(&new))
                        .cloned()
                        .unwrap_or_else(|| Arc::new(new))
                }
            };
            self.tiles.set(slot, nodes);
        }
    }

    /// Lists the crossings in and around some squares again, and returns those that were lost and gained.
    fn cross(
        &mut self,
        old: &Self,
        squares: &BTreeSet<Square>,
        regions: &[usize],
    ) -> (Vec<Crossing>, Vec<Crossing>) {
        let is_remade = |square: &&Square| {
            self.layer.slot_of(**square).is_some_and(|it| regions.binary_search(&it).is_ok())
        };
        let around = lean_set(
            squares
                .iter()
                .filter(is_remade)
                .flat_map(|it| it.around(1.0))
                .chain(squares.iter().copied()),
        );
        let mut slots: Vec<_> =
            around.into_iter().filter_map(|square| self.layer.slot_of(square)).collect();
        let lists = parallel::map(slots.len(), |at| {
            (self.find_twins(slots[at]), self.list_crossings(slots[at]))
        });
        for (&slot, lists) in slots.iter().zip(lists) {
            self.state_mut(slot)
                .into_iter()
                .for_each(|state| (state.twins, state.crossings) = lists.clone());
        }
        slots.extend(regions);
        slots.lean_sort_unstable();
        slots.dedup();
        let missing = |here: &Self, there: &Self| {
            let all = slots.iter().flat_map(|&slot| here.crossings_of(slot));
            all.filter(|&crossing| there.crossing(crossing.id) != Some(crossing)).collect()
        };
        (missing(old, self), missing(self, old))
    }

    fn state_mut(&mut self, slot: usize) -> Option<&mut State> {
        self.states.get_mut(slot)?.as_mut().map(Arc::make_mut)
    }

    /// Counts the nodes again, after the tiles in some slots have changed.
    fn recount(&mut self, changed: &[usize]) {
        let mut counts: Vec<_> =
            self.totals.iter().map(|tile| (tile.count, tile.least_rate)).collect();
        counts.resize(self.tiles.len(), (0, self.empty.least_rate));
        for (slot, tile) in changed.iter().filter_map(|&slot| Some((slot, self.tiles.get(slot)?))) {
            counts[slot] = (tile.points.len() as u32, tile.least_rate);
        }
        self.set_totals(counts);
    }

    /// Takes each tile's number of nodes, and the least that a metre of it costs.
    pub(super) fn set_totals(&mut self, counts: Vec<(u32, f64)>) {
        let totals = counts.into_iter().scan(0, |total, (count, least_rate)| {
            Some(Totals { first: std::mem::replace(total, *total + count), count, least_rate })
        });
        self.totals = totals.collect();
        self.least_rate =
            self.totals.iter().map(|tile| tile.least_rate).fold(f64::INFINITY, f64::min);
    }
}
