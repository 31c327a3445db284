//! Keeps the agent a radius from walls and ledges.
//!
//! Each barrier casts a *margin* on the side of its sheet: a strip, and a sector of a circle at an
//! outer corner or a free end. A margin spreads to the next sheet through each join that it covers.
//! So the side of a staircase narrows the treads and the landing, but not the hall below.

use std::f64::consts::PI;

use glam::DVec2;
use wayfold_core::internal::LeanSort;

use super::covers::SKIN;
use super::rims::{Barrier, BarrierKind, Rim, SLIT, SPECK};
use super::sheets::Sheet;
use super::window::Extent;
use crate::agent::{Agent, FOOT};
use crate::grid::TILE;
use crate::plan::{Clipper, Outline, Rect, Region, convex};
use crate::sets::Sets;

/// The least that a sheet shrinks from a barrier, in metres, so that its two sides never touch.
const MIN_MARGIN: f64 = 3e-3;

/// The area of a small sheet, in square metres.
const SMALL_SHEET: f64 = 2.0;

/// The ground that is too near a barrier.
pub(super) struct Margins {
    outlines: Vec<Outline>,
    /// For each sheet, the outlines that lie on it.
    on_sheet: Vec<Vec<usize>>,
    has_room: Vec<bool>,
}

pub(super) fn margins(sheets: &[Sheet], rims: &[Rim], agent: &Agent) -> Margins {
    let (on_sheet, has_room) = (vec![Vec::new(); sheets.len()], has_room(sheets, rims));
    let mut margins = Margins { outlines: Vec::new(), on_sheet, has_room: has_room.clone() };
    let rise = agent.step + agent.cone * (agent.radius + agent.foot);
    let extent = |outline: &[DVec2], barrier: &Barrier| {
        let rect = Rect::around(outline.iter().copied());
        rect.meets(&TILE)
            .then(|| Extent::between(rect, barrier.heights).stretched(0.0, [-rise, rise]))
    };
    for (sheet, rim) in rims.iter().enumerate().filter(|&(sheet, _)| has_room[sheet]) {
        let agent = &sheets[sheet].agent;
        for barrier in &rim.barriers {
            let strip = Strip::of(barrier, agent);
            if let Some(extent) = extent(&strip.part([0.0, strip.length]), barrier) {
                margins.spread_strip(&strip, &extent, sheet, rims);
            }
        }
        each_sector(rim, agent, |outline, barrier| {
            if let Some(extent) = extent(&outline, barrier) {
                margins.spread(outline, &extent, sheet, rims);
            }
        });
    }
    margins
}

/// For each sheet, whether it and all that it is joined to have the area of the agent's plan.
fn has_room(sheets: &[Sheet], rims: &[Rim]) -> Vec<bool> {
    let mut joined = Sets::new(sheets.len());
    for (sheet, rim) in rims.iter().enumerate() {
        rim.joins.iter().for_each(|join| joined.join(sheet, join.from));
    }
    let mut areas = vec![0.0; sheets.len()];
    (0..sheets.len()).for_each(|sheet| areas[joined.find(sheet)] += sheets[sheet].region.area());
    let least = |agent: &Agent| PI * (agent.radius - agent.foot).max(0.0).powi(2);
    (0..sheets.len())
        .map(|sheet| areas[joined.find(sheet)] >= least(&sheets[sheet].agent))
        .collect()
}

/// The ground straight in front of a barrier.
struct Strip {
    ends: [DVec2; 2],
    along: DVec2,
    length: f64,
    width: f64,
}

impl Strip {
    fn of(barrier: &Barrier, agent: &Agent) -> Self {
        let (along, length) = (barrier.ends[1] - barrier.ends[0]).normalize_and_length();
        Self { ends: barrier.ends, along, length, width: width(barrier, agent) }
    }

    /// The part between two distances along the barrier.
    fn part(&self, [from, to]: [f64; 2]) -> [DVec2; 4] {
        let [start, end] = self.ends;
        let (a, b) = (start + self.along * from, end - self.along * (self.length - to));
        let depth = self.along.perp() * self.width;
        [a, b, b + depth, a + depth]
    }

    /// The stretch of a part in front of which a segment lies.
    fn behind(&self, part: [f64; 2], segment: [DVec2; 2]) -> Option<[f64; 2]> {
        let [a, b] = segment.map(|end| self.along.dot(end - self.ends[0]));
        let shares = convex::span_inside(&self.part(part), segment)?;
        let [a, b] = shares.map(|share| a + (b - a) * share);
        Some([(a.min(b) - SPECK).max(part[0]), (a.max(b) + SPECK).min(part[1])])
    }
}

impl Margins {
    /// A strip may be long, and pass over a floor that it touches elsewhere, as the side of a ramp
    /// does. So only the part that is in line with a join goes through it.
    fn spread_strip(&mut self, strip: &Strip, extent: &Extent, first: usize, rims: &[Rim]) {
        let mut parts = vec![(first, [0.0, strip.length])];
        let mut next = 0;
        while let Some(&(sheet, part)) = parts.get(next) {
            next += 1;
            for join in rims[sheet].joins.iter().filter(|join| join.extent.meets(extent)) {
                let Some([from, to]) = strip.behind(part, join.ends) else { continue };
                let holds = |&(other, [start, end]): &(usize, [f64; 2])| {
                    other == join.from && start <= from && to <= end
                };
                if !parts.iter().any(holds) {
                    parts.push((join.from, [from, to]));
                }
            }
        }
        parts.lean_sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
        parts.dedup_by(|(sheet, later), (same, earlier)| {
            let overlaps = sheet == same && later[0] <= earlier[1];
            earlier[1] = if overlaps { earlier[1].max(later[1]) } else { earlier[1] };
            overlaps
        });
        for (sheet, part) in parts {
            self.on_sheet[sheet].push(self.outlines.len());
            self.outlines.push(strip.part(part).to_vec());
        }
    }

    fn spread(&mut self, outline: Outline, extent: &Extent, first: usize, rims: &[Rim]) {
        let index = self.outlines.len();
        self.on_sheet[first].push(index);
        let mut queue = vec![first];
        while let Some(sheet) = queue.pop() {
            for join in &rims[sheet].joins {
                if join.extent.meets(extent)
                    && self.on_sheet[join.from].last() != Some(&index)
                    && convex::span_inside(&outline, join.ends).is_some()
                {
                    self.on_sheet[join.from].push(index);
                    queue.push(join.from);
                }
            }
        }
        self.outlines.push(outline);
    }

    /// The parts of a sheet that are in the tile and in no margin.
    pub(super) fn subtract_from(
        &self,
        index: usize,
        sheet: &Sheet,
        clipper: &mut Clipper,
    ) -> Vec<Region> {
        let outlines = || self.on_sheet[index].iter().map(|&at| &self.outlines[at]);
        let hides_all = |outline: &Outline| {
            sheet.region.rings[0].iter().all(|&corner| convex::contains(outline, corner))
        };
        if !self.has_room[index] || !sheet.region.rect.meets(&TILE) || outlines().any(hides_all) {
            return Vec::new();
        }
        clipper.add_region(&sheet.region);
        if !TILE.holds(&sheet.region.rect) {
            let mut hole = TILE.corners();
            hole.reverse();
            clipper.subtract(&TILE.union(sheet.region.rect).grown(1.0).corners());
            clipper.subtract(&hole);
        }
        // A small sheet is soon gone. On a large one, the sides that margins share cancel if they
        // are subtracted together.
        if sheet.region.area() < SMALL_SHEET {
            return clipper.finish_without(outlines().collect());
        }
        outlines().for_each(|outline| clipper.subtract(outline));
        clipper.finish()
    }
}

/// Visits the sectors of a rim's margins, each with the barrier that casts it.
fn each_sector(rim: &Rim, agent: &Agent, mut visit: impl FnMut(Outline, &Barrier)) {
    let mut previous = vec![None; rim.barriers.len()];
    for (barrier, next) in rim.barriers.iter().zip(&rim.next) {
        next.iter().for_each(|&next| previous[next] = Some(barrier));
    }
    for ((barrier, next), previous) in rim.barriers.iter().zip(&rim.next).zip(previous) {
        let ([start, end], along) = (barrier.ends, direction(barrier));
        let inward = along.perp();
        if previous.is_none_or(|previous| previous.kind != barrier.kind) {
            visit(cap(barrier, start, [-along, inward], previous.is_some(), agent), barrier);
        }
        match next.map(|next| &rim.barriers[next]) {
            Some(next) if next.kind == barrier.kind => {
                if along.perp_dot(direction(next)) < 0.0 {
                    visit(bend(barrier, [inward, direction(next).perp()], agent), barrier);
                }
            }
            next => visit(cap(barrier, end, [inward, along], next.is_some(), agent), barrier),
        }
    }
}

/// The sector round an outer corner at the end of a barrier. Growing a floor moves the corner of a
/// drop by more than it moves the edges, so the arc is drawn about where that corner was.
fn bend(barrier: &Barrier, [from, to]: [DVec2; 2], agent: &Agent) -> Outline {
    let (corner, width) = (barrier.ends[1], width(barrier, agent));
    if barrier.kind != BarrierKind::Ledge {
        return convex::sector(corner, width, [from, to]);
    }
    let shift = (from + to) * (agent.foot / (1.0 + from.dot(to).max(0.0)));
    let mut outline = convex::sector(corner + shift, width - shift.dot(from), [from, to]);
    let last = outline.len() - 1;
    (outline[0], outline[1], outline[last]) = (corner, corner + to * width, corner + from * width);
    outline
}

/// The quarter circle at an end of a barrier. Where a wall cuts a ledge short, the ledge was not
/// grown lengthwise, so the circle is drawn about the true edge of the floor.
fn cap(barrier: &Barrier, end: DVec2, turn: [DVec2; 2], is_cut: bool, agent: &Agent) -> Outline {
    if is_cut && barrier.kind == BarrierKind::Ledge {
        let center = end + direction(barrier).perp() * agent.foot;
        return convex::sector(center, agent.radius.max(MIN_MARGIN), turn);
    }
    convex::sector(end, width(barrier, agent), turn)
}

fn direction(barrier: &Barrier) -> DVec2 {
    (barrier.ends[1] - barrier.ends[0]).normalize()
}

fn width(barrier: &Barrier, agent: &Agent) -> f64 {
    let width = match barrier.kind {
        BarrierKind::Wall => agent.radius - SKIN,
        BarrierKind::Overhang => agent.radius - FOOT,
        BarrierKind::Ledge => agent.radius + agent.foot,
        BarrierKind::Slit => SLIT + 2.0 * SKIN,
    };
    width.max(MIN_MARGIN)
}
