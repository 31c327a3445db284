//! Building the zones that levels lack, from the bottom up: a slice at a time, or on all cores.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::IVec2;
use wayfold_core::internal::LeanSort;
use wayfold_core::{RegionId, work};

use super::steps::Steps;
use super::way::WayWriter;
use super::window::{Draft, Window};
use super::{Built, Columns, Layout, Levels, Zone};
use crate::hierarchy::Hierarchy;
use crate::parallel;

/// How many zones of the first level are built on all cores between two reports, and the fewest of any level.
const BATCH: usize = 256;
const LEAST_BATCH: usize = 33;

/// The work of giving a hierarchy levels, or of completing those that it has.
#[derive(Debug)]
pub struct LevelBuilder {
    pub(super) levels: Levels,
    /// Each region that has a home, after the index of that, in order.
    members: Vec<(u32, RegionId)>,
    /// Whether the zones that are there have the estimates of other landmarks.
    is_outdated: bool,
    /// The indices of the zones that are left, and the window of the first once that has been begun.
    due: VecDeque<u32>,
    window: Option<Window>,
    /// The steps of the homes around it.
    steps: BTreeMap<usize, Steps>,
}

impl LevelBuilder {
    /// `basis` must have no obstacles. What still holds of the levels of `earlier` is kept.
    pub fn new(basis: &Hierarchy, earlier: Option<&Hierarchy>) -> Self {
        let layout = Layout::of(basis);
        // A world that has outgrown its layout would crowd the zones at the edge.
        let known = earlier
            .and_then(|it| it.levels.as_ref())
            .filter(|levels| 2 * levels.layout.zone_count() > layout.zone_count());
        let mut levels =
            known.map_or_else(|| Levels::new(basis, layout), |levels| levels.rebased(basis));
        levels.forget_what_was_shed();
        let is_outdated = !levels.columns.as_ref().is_some_and(|columns| columns.are_of(basis));
        levels.columns = Columns::of(basis);
        let due = levels.building_order().into();
        let mut builder = Self { is_outdated, due, ..Self::idle(levels) };
        builder.list_members();
        builder
    }

    /// A builder that has no zones to build until it is [given some](Self::build_next).
    pub(super) fn idle(levels: Levels) -> Self {
        Self {
            levels,
            members: Vec::new(),
            is_outdated: false,
            due: VecDeque::new(),
            window: None,
            steps: BTreeMap::new(),
        }
    }

    /// Has it build some missing zones, each after those that go into it.
    pub(super) fn build_next(&mut self, zones: impl Iterator<Item = usize>) {
        self.due.extend(zones.map(|index| index as u32));
        if self.members.is_empty() {
            self.list_members();
        }
    }

    fn list_members(&mut self) {
        let levels = &self.levels;
        self.members = Vec::from_iter(levels.homes.held().filter_map(|(id, &home)| {
            Some((levels.layout.index(0, home?.at()) as u32, RegionId(id as u32)))
        }));
        self.members.lean_sort();
    }

    /// How many zones are left to look at.
    pub fn zones_left(&self) -> usize {
        self.due.len()
    }

    /// Does about this much of the work, and at least one step, and returns how much it did.
    pub fn advance(&mut self, budget: usize) -> usize {
        let mut spent = 0;
        while self.zones_left() > 0 && spent < budget.max(1) {
            spent += self.step();
        }
        spent
    }

    /// Builds some zones on all cores, and says how many it has got past.
    pub fn finish_batch(&mut self) -> usize {
        let batch = self.next_batch();
        let count = batch.len();
        let mut homes: Vec<_> = batch.iter().flat_map(|&index| self.lacking_steps(index)).collect();
        homes.lean_sort_unstable();
        homes.dedup();
        let steps = parallel::map_each(homes, |home| (home, self.steps_of(home)));
        self.steps.extend(steps);
        let built = parallel::map_each(batch, |index| {
            self.kept(index).unwrap_or_else(|| {
                let mut window = self.window_of(index);
                while window.step().is_some() {}
                self.build(index, window)
            })
        });
        built.into_iter().for_each(|built| self.keep(built));
        count
    }

    /// Does the rest of the work on all cores, and returns the basis with its levels.
    pub fn finish(mut self) -> Hierarchy {
        while self.finish_batch() > 0 {}

        Hierarchy { levels: Some(Arc::new(self.levels.clone())), ..self.levels.basis }
    }

    /// The indices of the zones that [`Self::finish_batch`] is to build next, which are all of one level.
    pub(super) fn next_batch(&self) -> Vec<usize> {
        let level_of = |index: usize| self.levels.layout.place(index).0;
        let level = self.due.front().map_or(0, |&first| level_of(first as usize));
        let zones = self
            .due
            .iter()
            .map(|&index| index as usize)
            .take_while(|&index| level_of(index) == level);
        zones.take((BATCH >> level).max(LEAST_BATCH)).collect()
    }

    /// The index of the next zone. There must be one.
    fn next(&self) -> usize {
        self.due[0] as usize
    }

    fn step(&mut self) -> usize {
        let next = self.next();
        if let Some(built) = self.kept(next) {
            let work = work::NODE + usize::from(self.is_outdated) * 8 * built.zone.entries.len();
            self.keep(built);
            return work;
        }
        let lacking = self.lacking_steps(next).next();
        if let Some(home) = lacking {
            let steps = self.steps_of(home);
            return work::NODE
                + 2 * work::TABLE * self.steps.entry(home).or_insert(steps).regions.len();
        }
        let Some(mut window) = self.window.take() else {
            return self.window.insert(self.window_of(next)).size();
        };
        if let Some(work) = window.step() {
            self.window = Some(window);
            return work::NODE + work;
        }
        let built = self.build(next, window);
        let work = work::NODE + 8 * built.zone.runs.len();
        self.keep(built);
        work
    }

    /// A zone that is there already, with the estimates that it is to have.
    fn kept(&self, index: usize) -> Option<Built> {
        let built = self.levels.get(index)?;
        Some(if self.is_outdated && !built.is_shed() {
            self.levels.estimated(index, Arc::clone(&built.zone))
        } else {
            built.clone()
        })
    }

    fn keep(&mut self, built: Built) {
        let index = self.next();
        if self.is_outdated || self.levels.get(index).is_none() {
            self.levels.set(index, Some(built));
        }
        self.levels.shed_behind(index);
        self.due.pop_front();
        self.window = None;
        // No later window reaches back past the row before.
        let behind = index.saturating_sub(self.levels.layout.size.x as usize);
        while self
            .steps
            .first_entry()
            .filter(|first| *first.key() < behind)
            .map(|first| first.remove())
            .is_some()
        {}
    }

    /// The homes whose steps a missing zone's window has yet to get.
    fn lacking_steps(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        let (layout, (level, at)) = (&self.levels.layout, self.levels.layout.place(index));
        let is_due = level == 0 && self.levels.get(index).is_none();
        let homes = layout
            .between(0, [at - 1, at + 1])
            .filter(move |_| is_due)
            .map(|home| layout.index(0, home));
        homes.filter(|home| !self.steps.contains_key(home))
    }

    fn steps_of(&self, home: usize) -> Steps {
        let first = self.members.partition_point(|member| (member.0 as usize) < home);
        let members = self.members[first..].iter().take_while(|member| member.0 as usize == home);
        Steps::new(
            &self.levels.basis,
            super::Home::new(self.levels.layout.place(home).1),
            &Vec::from_iter(members.map(|member| member.1)),
        )
    }

    fn window_of(&self, index: usize) -> Window {
        let (layout, (level, at), mut draft) =
            (&self.levels.layout, self.levels.layout.place(index), Draft::default());
        if let Some(below) = level.checked_sub(1) {
            for part in layout.window(below, at) {
                let (zone, offset) =
                    (&self.levels.built(layout.index(below, part)).zone, part - 2 * at);
                draft.add(
                    zone.nodes(),
                    zone.links(),
                    (part >> 1 == at).then_some((offset.x + 2 * offset.y) as u8),
                );
            }
        } else {
            for home in layout.between(0, [at - 1, at + 1]) {
                let steps = &self.steps[&layout.index(0, home)];
                draft.add(
                    steps.nodes.iter().copied(),
                    steps.links.iter().copied(),
                    (home == at).then_some(0),
                );
            }
        }
        Window::new(
            draft,
            &self.levels,
            [(at - 1) << level as i32, ((at + 2) << level as i32) - IVec2::ONE],
        )
    }

    fn build(&self, index: usize, window: Window) -> Built {
        let (place, mut found, mut ways) =
            (self.levels.layout.place(index), window.finish(), WayWriter::default());
        found.lean_sort_unstable_by_key(|run| run.ends);
        let write = |run: &super::window::NewRun| {
            let start = ways.bytes.len() as u32;
            let part = |part: u8| 2 * place.1 + IVec2::new((part & 1).into(), (part >> 1).into());
            match place.0 {
                0 => ways.add_steps(&self.levels.basis, run, &self.steps[&index]),
                1 => ways.add_copy(run, |at| {
                    &self.levels.built(self.levels.layout.index(0, part(at))).zone
                }),
                _ => ways.add_pieces(run),
            }
            (run.ends, run.cost, start)
        };
        let runs: Vec<_> = found.iter().map(write).collect();
        let zone = Zone::new(&self.levels, place, &runs, ways.bytes, ways.strides);
        self.levels
            .estimated(index, Arc::new(zone.expect("a run ends where a way leaves its zone")))
    }
}
