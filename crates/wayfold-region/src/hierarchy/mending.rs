//! Giving the landmarks values where graphs have been joined since they were measured.
//!
//! The navmesh in a gap between obstacles joins the grid at new places, and may have a way that the ground without
//! obstacles lacks. A column bounds costs as long as it rises by no more than a step costs. So the new portals take the
//! least values that their neighbours offer, and offer theirs in turn, until nothing falls. That seldom goes beyond the
//! next tile. The outcome depends only on the measured columns and on the hierarchy as it is, so an edit starts again
//! just where it touches.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use hashbrown::HashMap;
use wayfold_core::internal::table::{Block, INFINITE, Lanes, Table};
use wayfold_core::internal::{LeanSort, lean_map, with_kernels};
use wayfold_core::{Direction, RegionId};

use super::{Hierarchy, UNMEASURED};
use crate::lanes::load;

/// Values may fall in this many regions, and in so many more for each that has a new join. A true shortcut lowers them
/// all the way to the world's rim.
const MOST_REGIONS: usize = 128;
const MOST_FOR_EACH: usize = 4;

/// The columns that differ from the measured ones.
#[derive(Debug, Default)]
pub(crate) struct Mended {
    /// The regions with new joins, by rising id.
    joined: Vec<RegionId>,
    /// By rising id.
    regions: Vec<(RegionId, Columns)>,
    /// The most by which a measured value has fallen.
    pub(crate) fall: i32,
    /// Whether values fell in too many regions, so that no bound holds.
    pub(crate) is_spoiled: bool,
}

#[derive(Clone, Debug)]
struct Columns {
    values: Arc<[Block]>,
    fall: i32,
}

impl Mended {
    #[inline]
    pub(crate) fn of(&self, id: RegionId) -> Option<&Arc<[Block]>> {
        let at = self.regions.binary_search_by_key(&id, |own| own.0).ok()?;
        Some(&self.regions[at].1.values)
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &Arc<[Block]>> {
        self.regions.iter().map(|own| &own.1.values)
    }
}

impl Hierarchy {
    /// Mends the landmarks after a change to some regions, which come by rising id. It says whether any value may differ.
    pub(super) fn mend_landmarks(&mut self, changed: &[RegionId]) -> bool {
        if !self.has_landmarks() || self.is_compact {
            return false;
        }
        let (known, mut buffer) = (self.landmarks.mended.clone().unwrap_or_default(), Vec::new());
        let mut joined = changed.to_vec();
        joined.retain(|&id| self.has_new_join(id, &mut buffer));
        let mut touched =
            Vec::from_iter(changed.iter().copied().filter(|&it| known.of(it).is_some()));
        if joined.is_empty() && touched.is_empty() {
            return false;
        }
        joined.extend(known.joined.iter().filter(|id| changed.binary_search(id).is_err()));
        joined.lean_sort_unstable();

        let mut kept = lean_map(known.regions.iter().filter(|_| !known.is_spoiled).cloned());
        while let Some(id) = touched.pop() {
            touched.extend(kept.remove(&id).into_iter().flat_map(|_| self.neighbours(id)));
        }
        let mended = (!joined.is_empty()).then(|| Mending::new(self, kept).finish(joined));
        self.landmarks.mended = mended.map(Arc::new);
        true
    }

    /// Whether a crossing to another graph ends at a portal of a region that has not been measured.
    fn has_new_join(&self, id: RegionId, buffer: &mut Vec<Block>) -> bool {
        let Some(region) = self.regions.get(id.index()) else { return false };
        let exits = region.exits.iter().flat_map(|exits| exits.iter());
        let mut joins =
            exits.filter(|exit| self.region(exit.far_region).graph != region.graph).peekable();
        joins.peek().is_some() && {
            let columns = self.landmarks.as_measured(self, id, region, buffer);
            !columns.is_empty() && joins.any(|exit| columns.lane(exit.slot.into()) == UNMEASURED)
        }
    }
}

struct Mending<'a> {
    hierarchy: &'a Hierarchy,
    /// The direction of each column.
    ways: Vec<Direction>,
    /// What the edit has left alone.
    kept: BTreeMap<RegionId, Columns>,
    states: HashMap<RegionId, State>,
    due: VecDeque<RegionId>,
    /// How many regions have values of their own.
    count: usize,
}

/// A region that has been looked at.
struct State {
    values: Vec<Block>,
    /// A bit for each column in which a value has fallen since the region's last turn.
    fallen: u128,
    has_had_turn: bool,
}

impl<'a> Mending<'a> {
    fn new(hierarchy: &'a Hierarchy, kept: BTreeMap<RegionId, Columns>) -> Self {
        let bounds = &hierarchy.landmarks.bounds;
        let way = |column| bounds.iter().find(|bound| bound.0 == column).map(|bound| bound.1);
        let (ways, count) = ((0..).map_while(way).collect(), kept.len());
        Self { hierarchy, ways, kept, states: HashMap::new(), due: VecDeque::new(), count }
    }

    fn finish(mut self, joined: Vec<RegionId>) -> Mended {
        for &id in &joined {
            if !self.kept.contains_key(&id) {
                self.state(id).fallen = u128::MAX;
                self.due.push_back(id);
            }
        }
        let most = MOST_REGIONS + MOST_FOR_EACH * joined.len();
        while self.count <= most
            && let Some(id) = self.due.pop_front()
        {
            self.take_turn(id);
        }

        let Self { hierarchy, mut kept, states, count, .. } = self;
        let mut buffer = Vec::new();
        for (id, State { values, .. }) in states.into_iter().filter(|it| it.1.has_had_turn) {
            let measured =
                hierarchy.landmarks.as_measured(hierarchy, id, hierarchy.region(id), &mut buffer);
            let lanes =
                measured.iter().zip(&values).flat_map(|(then, now)| then.0.iter().zip(now.0));
            let fall = lanes.map(|(then, now)| then - now).max().unwrap_or(0);
            kept.insert(id, Columns { values: values.into(), fall });
        }
        let fall = kept.values().map(|columns| columns.fall).fold(0, i32::max);
        Mended { joined, regions: kept.into_iter().collect(), fall, is_spoiled: count > most }
    }

    fn state(&mut self, id: RegionId) -> &mut State {
        let Self { hierarchy, kept, states, .. } = self;
        states.entry(id).or_insert_with(|| {
            let mut values = match kept.get(&id) {
                Some(kept) => kept.values.to_vec(),
                None => hierarchy
                    .landmarks
                    .as_measured(hierarchy, id, hierarchy.region(id), &mut Vec::new())
                    .to_vec(),
            };
            for value in values.iter_mut().flat_map(|block| &mut block.0) {
                *value = if *value == UNMEASURED { INFINITE } else { *value };
            }
            State { values, fallen: 0, has_had_turn: false }
        })
    }

    /// Carries a region's values across it, and offers them to its neighbours. On its first turn it asks for theirs.
    fn take_turn(&mut self, id: RegionId) {
        let (hierarchy, region) = (self.hierarchy, self.hierarchy.region(id));
        let both = [Direction::Forward, Direction::Backward];
        if !std::mem::replace(&mut self.state(id).has_had_turn, true) {
            self.count += usize::from(!self.kept.contains_key(&id));
            self.state(id).fallen = u128::MAX;
            for (way, exit) in both
                .into_iter()
                .flat_map(|way| region.exits(way.reversed()).iter().map(move |it| (way, it)))
            {
                self.offer(
                    (exit.far_region, exit.far_slot.into()),
                    (id, exit.slot.into()),
                    Some(way),
                    exit.cost.units() as i32,
                );
            }
        }

        let (table, state) =
            (hierarchy.table(region), self.states.get_mut(&id).expect("it was just made"));
        let (fallen, columns) =
            (std::mem::take(&mut state.fallen), state.values.chunks_mut(region.outline.blocks()));
        for (_, (values, &way)) in
            columns.zip(&self.ways).enumerate().filter(|it| fallen >> it.0 & 1 != 0)
        {
            with_kernels!(hierarchy.kernels, simd => carry(simd, &table, way, values));
        }

        for (slot, ..) in region.open_portals() {
            region.copies(id, slot).skip(1).for_each(|copy| self.offer((id, slot), copy, None, 0));
        }
        for (way, exit) in
            both.into_iter().flat_map(|way| region.exits(way).iter().map(move |it| (way, it)))
        {
            self.offer(
                (id, exit.slot.into()),
                (exit.far_region, exit.far_slot.into()),
                Some(way),
                exit.cost.units() as i32,
            );
        }
    }

    /// Lowers a portal's values to those of another plus a cost, in the columns of one direction or of both.
    fn offer(
        &mut self,
        from: (RegionId, usize),
        to: (RegionId, usize),
        only: Option<Direction>,
        cost: i32,
    ) {
        let [near, far] = [from.0, to.0].map(|id| self.hierarchy.region(id).outline.blocks());
        let mut offers = [INFINITE; u128::BITS as usize];
        for (offer, values) in offers.iter_mut().zip(self.state(from.0).values.chunks(near)) {
            *offer = values.lane(from.1) + cost;
        }
        self.state(to.0);
        let state = self.states.get_mut(&to.0).expect("it was just made");
        let was_due = state.fallen != 0;
        for (column, (values, &way)) in state.values.chunks_mut(far).zip(&self.ways).enumerate() {
            if only.is_none_or(|only| only == way) && offers[column] < values.lane(to.1) {
                (*values.lane_mut(to.1), state.fallen) =
                    (offers[column], state.fallen | 1 << column);
            }
        }
        self.due.extend((!was_due && state.fallen != 0).then_some(to.0));
    }
}

/// Lowers each value of a region's column to the least that another portal's and the table allow.
#[inline(always)]
fn carry<S: Simd>(simd: S, table: &Table, way: Direction, values: &mut [Block]) {
    for (slot, row) in table.rows() {
        let own = values.lane(slot);
        if way == Direction::Forward {
            for (values, costs) in values.iter_mut().zip(row) {
                load(simd, values).min(load(simd, costs) + own).store_array(&mut values.0);
            }
        } else {
            let mut least = i32x16::splat(simd, own);
            for (values, costs) in values.iter().zip(row) {
                least = least.min(load(simd, costs) + load(simd, values));
            }
            *values.lane_mut(slot) = least.reduce_min();
        }
    }
}
