//! Keeps the agent a radius from walls and ledges.
//!
//! Each barrier casts a *margin* on the side of its sheet: a strip, and a sector of a circle at an
//! outer corner or a free end. A margin spreads to the next sheet through each join that it covers.
//! So the side of a staircase narrows the treads and the landing, but not the hall below.

use glam::DVec2;

use super::covers::SKIN;
use super::rims::{Barrier, BarrierKind, Rim, SLIT};
use super::sheets::Sheet;
use super::window::Extent;
use crate::agent::Agent;
use crate::grid::TILE;
use crate::plan::{Clipper, Outline, Rect, Region, convex};

/// The least that a sheet shrinks from a barrier, in metres, so that its two sides never touch.
const MIN_MARGIN: f64 = 3e-3;

/// The ground that is too near a barrier.
pub(super) struct Margins {
    outlines: Vec<Outline>,
    /// For each sheet, the outlines that lie on it.
    on_sheet: Vec<Vec<usize>>,
}

pub(super) fn margins(sheets: &[Sheet], rims: &[Rim], agent: &Agent) -> Margins {
    let mut margins = Margins { outlines: Vec::new(), on_sheet: vec![Vec::new(); sheets.len()] };
    let rise = agent.step + agent.cone * (agent.radius + agent.foot);
    for (sheet, rim) in rims.iter().enumerate() {
        cast(rim, agent, |outline, heights| {
            let rect = Rect::around(outline.iter().copied());
            if rect.meets(&TILE) {
                let extent = Extent::between(rect, heights);
                margins.spread(outline, &extent.stretched(0.0, [-rise, rise]), sheet, rims);
            }
        });
    }
    margins
}

impl Margins {
    fn spread(&mut self, outline: Outline, extent: &Extent, first: usize, rims: &[Rim]) {
        let index = self.outlines.len();
        self.on_sheet[first].push(index);
        let mut queue = vec![first];
        while let Some(sheet) = queue.pop() {
            for join in &rims[sheet].joins {
                if join.extent.meets(extent)
                    && self.on_sheet[join.from].last() != Some(&index)
                    && convex::is_entered(&outline, join.ends)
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
        if !sheet.region.rect.meets(&TILE) || outlines().any(hides_all) {
            return Vec::new();
        }
        clipper.add_region(&sheet.region);
        outlines().for_each(|outline| clipper.subtract(outline));
        if !TILE.holds(&sheet.region.rect) {
            let mut hole = TILE.corners();
            hole.reverse();
            clipper.subtract(&TILE.union(sheet.region.rect).grown(1.0).corners());
            clipper.subtract(&hole);
        }
        clipper.finish()
    }
}

/// Visits the convex parts of a rim's margins, each with the heights of what casts it.
fn cast(rim: &Rim, agent: &Agent, mut visit: impl FnMut(Outline, [f64; 2])) {
    let mut previous = vec![None; rim.barriers.len()];
    for (barrier, next) in rim.barriers.iter().zip(&rim.next) {
        next.iter().for_each(|&next| previous[next] = Some(barrier));
    }
    for ((barrier, next), previous) in rim.barriers.iter().zip(&rim.next).zip(previous) {
        let ([a, b], [here, there]) = (barrier.ends, barrier.heights);
        let (along, width) = (direction(barrier), width(barrier, agent));
        let inward = along.perp();
        visit(vec![a, b, b + inward * width, a + inward * width], barrier.heights);

        if previous.is_none_or(|previous| previous.kind != barrier.kind) {
            visit(cap(barrier, a, [-along, inward], previous.is_some(), agent), [here; 2]);
        }
        match next.map(|next| &rim.barriers[next]) {
            Some(next) if next.kind == barrier.kind => {
                if along.perp_dot(direction(next)) < 0.0 {
                    visit(bend(barrier, [inward, direction(next).perp()], agent), [there; 2]);
                }
            }
            next => visit(cap(barrier, b, [inward, along], next.is_some(), agent), [there; 2]),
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
        BarrierKind::Overhang => agent.radius - agent.foot,
        BarrierKind::Ledge => agent.radius + agent.foot,
        BarrierKind::Slit => SLIT + 2.0 * SKIN,
    };
    width.max(MIN_MARGIN)
}
