//! Sorts the edges of sheets into joins and barriers.
//!
//! Each edge is moved a millimetre outward, and followed. Where that line lies in a sheet that is
//! within a step, the agent walks on. No vertices are matched, so the sheets may come from meshes
//! that know nothing of each other.

use glam::DVec2;
use wayfold_core::AreaId;
use wayfold_core::internal::LeanSort;

use super::covers::Cover;
use super::patches::Patch;
use super::sheets::Sheet;
use super::window::{Extent, Window};
use crate::agent::Agent;
use crate::grid::TILE;
use crate::plan::{Buckets, Rect, Vicinity, convex, sides};

/// How far outside an edge the next sheet is looked for, in metres. A solid is thicker.
const PROBE: f64 = 1e-3;

/// How far it is looked for again, where the first look finds none. A solid is thicker still.
const SECOND_PROBE: f64 = 2.2e-3;

/// A stretch of an edge that is shorter, in metres, comes from rounding.
pub(super) const SPECK: f64 = 3e-3;

/// The widest slit, in metres.
pub(super) const SLIT: f64 = 0.1;

/// How much floor the bridging of a pocket may cost, in metres.
const POCKET: f64 = 4e-3;

/// How far apart the heights of uneven sheets are compared, in metres.
const SAMPLING: f64 = 0.2;

/// What stops an agent at the edge of a sheet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BarrierKind {
    /// A solid.
    Wall,
    /// The grown rim of a floor that it cannot step onto. The floor itself is a foot farther.
    Overhang,
    /// The end of its own floor, which it has passed by a foot.
    Ledge,
    /// A solid that faces another across a slit, such as the ground has under a gap between two
    /// treads. It is nothing to an agent on those treads, and one beside them meets the slit's mouth.
    Slit,
}

/// A stretch of edge that cannot be crossed, with its sheet on the left.
#[derive(Clone, Copy, Debug)]
pub(super) struct Barrier {
    pub(super) ends: [DVec2; 2],
    /// The least and the greatest height of the floor along it.
    pub(super) heights: [f64; 2],
    pub(super) kind: BarrierKind,
}

/// A stretch of edge over which an agent comes from another sheet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Join {
    pub(super) ends: [DVec2; 2],
    pub(super) extent: Extent,
    pub(super) from: usize,
}

/// What surrounds a sheet.
#[derive(Default)]
pub(super) struct Rim {
    pub(super) barriers: Vec<Barrier>,
    /// For each barrier, the one that starts where it ends.
    pub(super) next: Vec<Option<usize>>,
    pub(super) joins: Vec<Join>,
}

/// The rim of each sheet.
pub(super) fn trace(
    window: &Window,
    patches: &[Patch],
    sheets: &[Sheet],
    footprints: &[Vec<Cover>],
    agent: &Agent,
    forbidden: &[AreaId],
) -> Vec<Rim> {
    let rects: Vec<Rect> = sheets.iter().map(|sheet| sheet.region.rect).collect();
    let buckets = Buckets::new(&rects, 1.0);
    let tracer = Tracer { window, patches, sheets, footprints, agent, forbidden, buckets };
    let mut rims: Vec<Rim> = sheets.iter().map(|_| Rim::default()).collect();
    let in_range = TILE.grown(agent.radius + agent.foot + 0.03);
    for (index, sheet) in sheets.iter().enumerate().filter(|&(at, _)| tracer.is_allowed(at)) {
        for ring in &sheet.region.rings {
            let first = rims[index].barriers.len();
            for edge in sides(ring).filter(|&edge| in_range.meets(&Rect::around(edge))) {
                tracer.trace_edge(index, edge, &mut rims);
            }
            rims[index].bridge_pockets(first, &sheet.agent);
            rims[index].chain_from(first);
        }
    }
    rims
}

impl Rim {
    /// Replaces two barriers of one ring by a chord, where they make a pocket so narrow that the
    /// margins of its two lips hide it. Each would cast a strip across those of all its neighbours.
    fn bridge_pockets(&mut self, first: usize, agent: &Agent) {
        let widest = (8.0 * POCKET * agent.radius).sqrt().min(agent.radius);
        for mut barrier in self.barriers.split_off(first) {
            while let Some(&last) = self.barriers[first..].last()
                && let ([a, b], [c, d]) = (last.ends, barrier.ends)
                && (b, last.kind) == (c, barrier.kind)
                && (b - a).perp_dot(d - c) > 0.0
                && (SPECK..widest).contains(&a.distance(d))
                && a.distance(b) < widest
            {
                let heights = [
                    last.heights[0].min(barrier.heights[0]),
                    last.heights[1].max(barrier.heights[1]),
                ];
                barrier = Barrier { ends: [a, d], heights, ..last };
                self.barriers.pop();
            }
            self.barriers.push(barrier);
        }
    }

    /// Links the barriers of one ring.
    fn chain_from(&mut self, first: usize) {
        let ring: Vec<usize> = (first..self.barriers.len()).collect();
        let meet = |[a, b]: [usize; 2]| self.barriers[a].ends[1] == self.barriers[b].ends[0];
        self.next.extend(sides(&ring).map(|pair| meet(pair).then_some(pair[1])));
    }
}

struct Tracer<'a> {
    window: &'a Window,
    patches: &'a [Patch],
    sheets: &'a [Sheet],
    footprints: &'a [Vec<Cover>],
    agent: &'a Agent,
    forbidden: &'a [AreaId],
    buckets: Buckets,
}

/// A straight line, on which places are given by their distance from its start.
#[derive(Clone, Copy)]
struct Line {
    start: DVec2,
    direction: DVec2,
    length: f64,
}

impl Line {
    fn at(&self, distance: f64) -> DVec2 {
        self.start + self.direction * distance
    }

    /// The stretches that lie in a region.
    fn inside(&self, region: &Vicinity) -> Vec<[f64; 2]> {
        let mut cuts = vec![0.0, self.length];
        region.edges_in(&Rect::between([self.start, self.at(self.length)]), |edge| {
            let [a, b] = edge.map(|end| end - self.start);
            let (here, there) = (self.direction.perp_dot(a), self.direction.perp_dot(b));
            if (here > 0.0) != (there > 0.0) {
                let distance = self.direction.dot(a.lerp(b, here / (here - there)));
                cuts.push(distance.clamp(0.0, self.length));
            }
        });
        cuts.lean_sort_unstable_by(f64::total_cmp);
        let is_inside =
            |&[from, to]: &[f64; 2]| from < to && region.contains(self.at(from.midpoint(to)));
        cuts.array_windows().copied().filter(is_inside).collect()
    }
}

impl Tracer<'_> {
    fn patch(&self, sheet: usize) -> &Patch {
        &self.patches[self.sheets[sheet].patch]
    }

    fn is_allowed(&self, sheet: usize) -> bool {
        !self.forbidden.contains(&self.patch(sheet).kind.area)
    }

    fn trace_edge(&self, sheet: usize, [a, b]: [DVec2; 2], rims: &mut [Rim]) {
        let (direction, length) = (b - a).normalize_and_length();
        let beside = |inward: f64| Line { start: a + direction.perp() * inward, direction, length };
        let point = |distance: f64| if distance == length { b } else { a + direction * distance };
        let heights = |ends: [DVec2; 2]| self.patch(sheet).relief.range(&ends);
        let outside = beside(-PROBE);
        let mut open = self.open_stretches(sheet, &outside);
        if !gaps(&open, [0.0, length], SPECK).is_empty() {
            // The line may have run along a hairline between two sheets.
            open.extend(self.open_stretches(sheet, &beside(-SECOND_PROBE)));
            open.lean_sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        }
        for &(stretch, other) in open.iter().filter(|(_, other)| *other != sheet) {
            let ends = stretch.map(point);
            let extent = Extent::between(Rect::around(ends), heights(ends));
            rims[other].joins.push(Join { ends, extent, from: sheet });
        }
        let mut bar = |stretch: [f64; 2], kind| {
            let ends = stretch.map(point);
            if ends[0].distance_squared(ends[1]) > 1e-12 {
                rims[sheet].barriers.push(Barrier { ends, heights: heights(ends), kind });
            }
        };
        for [from, to] in gaps(&open, [0.0, length], SPECK) {
            let kind = self.kind_at(sheet, outside.at(from.midpoint(to)));
            let mut done = from;
            if kind == BarrierKind::Wall && self.agent.radius > SLIT {
                for slit in gaps(&self.open_stretches(sheet, &beside(SLIT)), [from, to], SLIT) {
                    if slit[0] > done {
                        bar([done, slit[0]], kind);
                    }
                    bar(slit, BarrierKind::Slit);
                    done = slit[1];
                }
            }
            if done < to {
                bar([done, to], kind);
            }
        }
    }

    /// The stretches of a line from which the agent steps onto some sheet, by their starts.
    fn open_stretches(&self, sheet: usize, probe: &Line) -> Vec<([f64; 2], usize)> {
        let rect = Rect::around([probe.start, probe.at(probe.length)]);
        let storey = self.agent.storey();
        let near = Extent { rect, ..self.sheets[sheet].extent }.stretched(0.0, [-storey, storey]);
        let mut open = Vec::new();
        self.buckets.near(&rect, |other| {
            if near.meets(&self.sheets[other].extent) && self.is_allowed(other) {
                for stretch in probe.inside(&self.sheets[other].vicinity) {
                    self.within_step([sheet, other], probe, stretch, |part| {
                        open.push((part, other));
                    });
                }
            }
        });
        open.lean_sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        open
    }

    /// Visits the parts of a stretch along which two sheets are within a step of each other.
    fn within_step(
        &self,
        sheets: [usize; 2],
        line: &Line,
        [from, to]: [f64; 2],
        mut visit: impl FnMut([f64; 2]),
    ) {
        let [a, b] = sheets.map(|sheet| self.patch(sheet));
        let step = self.agent.step_between(a.slope + b.slope) + PROBE * (a.slope + b.slope);
        let is_open = |distance: f64| {
            let point = line.at(distance);
            (a.relief.height(point) - b.relief.height(point)).abs() <= step
        };
        let count =
            if a.slope + b.slope == 0.0 { 1 } else { ((to - from) / SAMPLING) as usize + 1 };
        let (mut last, mut opened) = (from, is_open(from).then_some(from));
        for sample in 1..=count {
            let next = from + (to - from) * (sample as f64 / count as f64);
            if is_open(next) != opened.is_some() {
                let change = bisect([last, next], |at| is_open(at) == opened.is_some());
                match opened.take() {
                    Some(start) => visit([start, change]),
                    None => opened = Some(change),
                }
            }
            last = next;
        }
        opened.into_iter().for_each(|start| visit([start, to]));
    }

    /// What is at a point just outside a sheet, where no other sheet is.
    fn kind_at(&self, sheet: usize, point: DVec2) -> BarrierKind {
        let patch = self.patch(sheet);
        let around = Extent { rect: Rect::at(point).grown(2.0 * self.agent.foot), ..patch.extent };
        let mut is_on_floor = false;
        self.window.solids_in(&around, |solid| {
            let floor = solid.floor.map(|floor| &self.window.floors[floor]);
            is_on_floor = is_on_floor
                || floor.is_some_and(|floor| {
                    floor.patch == Some(patch.index) && convex::contains(&floor.outline, point)
                });
        });
        if !is_on_floor {
            BarrierKind::Ledge
        } else if self.footprints[patch.index].iter().any(|cover| cover.holds(&[point])) {
            BarrierKind::Wall
        } else {
            BarrierKind::Overhang
        }
    }
}

/// The parts of a stretch that no open one covers, and that are `shortest` long or the whole of it.
fn gaps(open: &[([f64; 2], usize)], [start, end]: [f64; 2], shortest: f64) -> Vec<[f64; 2]> {
    let (mut gaps, mut done) = (Vec::new(), start);
    for [from, to] in open.iter().map(|(stretch, _)| *stretch).chain([[end; 2]]) {
        let gap = [done, from.min(end)];
        if gap[1] - gap[0] > shortest || gap == [start, end] {
            gaps.push(gap);
        }
        done = to.max(done).max(gap[1]);
    }
    gaps
}

/// Where something that holds at the start of a stretch stops holding.
fn bisect([mut from, mut to]: [f64; 2], holds: impl Fn(f64) -> bool) -> f64 {
    while to - from > PROBE {
        let middle = from.midpoint(to);
        if holds(middle) { from = middle } else { to = middle }
    }
    from.midpoint(to)
}
