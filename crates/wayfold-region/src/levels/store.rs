//! Levels as bytes. Like landmarks they are only ever a shortcut: any that do not fit are ignored.

use std::sync::Arc;

use glam::IVec2;
use twox_hash::XxHash3_128;
use wayfold_core::Direction;
use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::table::INFINITE;

use super::{Built, Key, Layout, Levels, Zone};
use crate::crossing::Address;
use crate::hierarchy::Hierarchy;
use crate::parallel;
use crate::plan::{Plan, Steps};

/// All that is written for a zone that has been shed.
const SHED: u8 = 0;

impl Hierarchy {
    /// Writes the levels, if there are any: their layout, and the runs of each zone that is there.
    pub(crate) fn write_levels(&self, out: &mut Writer) {
        let Some(levels) = &self.levels else { return };
        levels.write_layout(out);
        levels.inhabited().for_each(|index| write_runs(levels.get(index), out));
    }

    /// A copy with the levels in `bytes`, unless they were for another basis.
    pub(crate) fn read_levels(&self, bytes: &[u8]) -> Option<Self> {
        let mut input = Reader::new(bytes);
        let (hash, [width, left, top, columns, rows]): (u128, [i32; 5]) = input.get().ok()?;
        let layout = Layout::new(width, IVec2::new(left, top), IVec2::new(columns, rows))?;
        let fits = match self.has_voids() {
            true => layout == Layout::of(self),
            false => layout.zone_count() <= bytes.len(),
        };
        (fits && hash == self.hash_of_borders()).then_some(())?;
        let mut levels = Levels::new(self, layout);
        let blobs = levels.inhabited().map(|index| Some((index, input.blob().ok()?)));
        let mut stored: Vec<_> = blobs.collect::<Option<_>>()?;
        stored.retain(|(_, blob)| !blob.is_empty());
        for level in stored.chunk_by(|a, b| layout.place(a.0).0 == layout.place(b.0).0) {
            let read = |at: usize| match level[at] {
                (index, [SHED]) => (layout.place(index).0 == 0).then(Built::shed),
                (index, blob) => {
                    Some(levels.estimated(index, Arc::new(levels.read_zone(index, blob)?)))
                }
            };
            for (&(index, _), built) in level.iter().zip(parallel::map(level.len(), read)) {
                levels.set(index, Some(built?));
            }
        }
        input.is_empty().then(|| Self { levels: Some(Arc::new(levels)), ..self.clone() })
    }

    fn hash_of_borders(&self) -> u128 {
        let mut out = Writer::default();
        for exit in self.occupied().flat_map(|(_, region)| region.exits(Direction::Forward)) {
            out.put(&(exit.id.0, [exit.slot, exit.far_slot], exit.far_region.0, exit.cost.units()));
        }
        out.put(&self.hash_of_portals());
        XxHash3_128::oneshot(&out.into_bytes())
    }
}

/// Writes all that is stored of a zone for a whole load.
pub(super) fn write_runs(built: Option<&Built>, out: &mut Writer) {
    out.nested(|out| match built {
        Some(built) if built.is_shed() => _ = out.put(&SHED),
        Some(built) => write_zone(&built.zone, out),
        None => {}
    });
}

fn write_zone(zone: &Zone, out: &mut Writer) {
    let nodes: Vec<_> = zone.nodes().map(|key| key.0).collect();
    let runs = zone.links().zip(&zone.runs).map(|(link, run)| (link.ends, run.cost, run.way));
    out.put(&nodes).put(&Vec::from_iter(runs)).blob(&zone.ways).list(&zone.strides);
}

impl Levels {
    pub(super) fn write_layout(&self, out: &mut Writer) {
        let Layout { width, first, size, .. } = self.layout;
        out.put(&self.basis.hash_of_borders()).put(&[width, first.x, first.y, size.x, size.y]);
    }

    fn read_zone(&self, index: usize, bytes: &[u8]) -> Option<Zone> {
        let mut input = Reader::new(bytes);
        let nodes: Vec<u64> = input.get().ok()?;
        let runs: Vec<([u32; 2], i32, u32)> = input.get().ok()?;
        let (ways, strides) = (input.blob().ok()?, input.get().ok()?);
        let key = |node: u32| nodes.get(node as usize).map(|&key| Key(key));
        let run = |([from, to], cost, way): ([u32; 2], i32, u32)| {
            ((0..INFINITE).contains(&cost) && (way as usize) < ways.len()).then_some((
                [key(from)?, key(to)?],
                cost,
                way,
            ))
        };
        let runs: Vec<_> = runs.into_iter().map(run).collect::<Option<_>>()?;
        (input.is_empty() && runs.is_sorted_by(|a, b| a.0 < b.0)).then_some(())?;
        let place @ (level, at) = self.layout.place(index);
        let zone = Zone::new(self, place, &runs, ways.into(), strides)?;
        if let Some(below) = level.checked_sub(1) {
            let mut window = self.layout.window(below, at);
            window.all(|part| self.get(self.layout.index(below, part)).is_some()).then_some(())?;
        }
        let mut plan = Plan::default();
        let mut is_sound = |(number, run): (usize, &([Key; 2], i32, u32))| {
            let end = match level.checked_sub(1).filter(|&below| below > 0) {
                Some(below) => self.end_of_pieces((below, at), &zone, number, run.0[0]),
                None => self.end_of_spans(&zone, number, run.0[0], &mut plan),
            };
            end == Some(run.0[1]) && (1..INFINITE as u32).contains(&zone.tie(number))
        };
        runs.iter().enumerate().all(&mut is_sound).then_some(zone)
    }

    /// Where a run ends, if each of its pieces is a run that starts where the last one ended.
    fn end_of_pieces(
        &self,
        (below, at): (usize, IVec2),
        zone: &Zone,
        run: usize,
        start: Key,
    ) -> Option<Key> {
        zone.pieces(run).try_fold(start, |here, (part, run)| {
            let part = self.layout.between(below, [2 * at + part; 2]).next()?;
            let zone = &self.get(self.layout.index(below, part))?.zone;
            zone.runs_from(zone.entry(here)?)
                .contains(&run)
                .then(|| zone.exits[zone.runs[run].exit as usize].key)
        })
    }

    /// The same for the spans of a run of the first two levels, whose nodes and crossings must all exist.
    fn end_of_spans(&self, zone: &Zone, run: usize, start: Key, plan: &mut Plan) -> Option<Key> {
        plan.clear();
        zone.follow(&self.basis, run, plan)?;
        plan.spans.iter().try_fold(start, |here, span| {
            let Steps::Listed([first, end]) = span.steps else { return None };
            let (basis, region) = (&self.basis, self.basis.region(span.region));
            let (steps, exit) = (
                &plan.steps[first as usize..end as usize],
                basis.key_at(span.region, span.exit?.into()),
            );
            let is_walk = span.start(basis) == here.address()
                && steps.iter().all(|&node| basis.has_node(Address::new(region.graph, node)))
                && steps.last().copied().unwrap_or(here.address().node) == exit.address().node;
            let Some(id) = span.crossing else { return is_walk.then_some(exit) };
            let mut exits = region.exits(Direction::Forward).iter();
            let crossing = exits.find(|it| is_walk && it.id == id && Some(it.slot) == span.exit)?;
            Some(basis.key_at(crossing.far_region, crossing.far_slot.into()))
        })
    }
}
