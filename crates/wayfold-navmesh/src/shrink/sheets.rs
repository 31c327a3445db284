//! Finds where an agent with no width can stand.
//!
//! Two things hide a floor. A higher floor within a step does, since the agent stands on that one
//! instead: it counts as grown, so the ground under open treads does not show between them. And any
//! face between a step and the agent's height does, at its true size. What is lower than a step and
//! no floor is stepped over.

use glam::{DVec2, DVec3};

use super::patches::Patch;
use super::window::{Extent, Floor, Window};
use crate::agent::Agent;
use crate::plan::{Clipper, Outline, Plane, Region, convex};

/// How much a solid is thickened, in metres, so that an upright face has a plan.
pub(super) const SKIN: f64 = 2e-3;

/// Of two floors that differ by less than this, in metres, the area and then the order decide.
const TIE: f64 = 1.5e-3;

/// How far the floors of a patch overlap, in metres, so that rounding opens no crack between them.
const LAP: f64 = 3e-4;

/// A connected part of a patch that nothing hides.
pub(super) struct Sheet {
    pub(super) patch: usize,
    pub(super) region: Region,
    pub(super) extent: Extent,
}

/// The sheets, patch by patch, and for each patch the plans of the solids that are in its way.
pub(super) fn expose(
    window: &Window<'_>,
    patches: &[Patch],
    agent: &Agent,
    clipper: &mut Clipper,
) -> (Vec<Sheet>, Vec<Vec<Outline>>) {
    let (mut sheets, mut footprints) = (Vec::new(), Vec::new());
    for patch in patches {
        let mut covers = Covers::default();
        let regions = uncovered(window, patch, agent, &mut covers, clipper);
        footprints.push(covers.solids);
        for region in regions {
            let point = point_in(&region);
            if !window.is_in_solid(point, patch.relief.height(point) + agent.step + SKIN) {
                let extent = Extent { rect: region.rect, ..patch.extent };
                sheets.push(Sheet { patch: patch.index, region, extent });
            }
        }
    }
    (sheets, footprints)
}

/// Each facet loses what hides it, and then the facets are united. The other way round, two patches
/// that cross at a crease could each hide the other, and leave a hole.
fn uncovered(
    window: &Window<'_>,
    patch: &Patch,
    agent: &Agent,
    covers: &mut Covers,
    clipper: &mut Clipper,
) -> Vec<Region> {
    let (mut whole, mut parts) = (Vec::new(), Vec::new());
    for facet in patch.facets() {
        let first_solid = covers.solids.len();
        covers.gather(window, patch, facet, agent);
        let outlines = facet.iter().map(|&floor| &window.floors[floor].outline);
        let hiding = || covers.floors.iter().chain(&covers.solids[first_solid..]);
        if hiding().next().is_none() {
            whole.extend(outlines);
            continue;
        }
        let is_hidden = |outline: &Outline| {
            hiding().any(|cover| outline.iter().all(|&corner| convex::contains(cover, corner)))
        };
        let shown: Vec<&Outline> = outlines.filter(|outline| !is_hidden(outline)).collect();
        if shown.is_empty() {
            continue;
        }
        hiding().for_each(|cover| clipper.subtract(cover));
        if patch.is_flat() {
            shown.iter().for_each(|outline| clipper.add(outline));
            return clipper.finish();
        }
        shown.iter().for_each(|outline| clipper.add(&convex::grow(outline, LAP)));
        parts.extend(clipper.finish());
    }
    whole.iter().for_each(|outline| clipper.add(outline));
    parts.iter().for_each(|part| clipper.add_region(part));
    clipper.finish()
}

/// The plans of what hides a patch.
#[derive(Default)]
struct Covers {
    /// Of higher floors, over the facet in hand.
    floors: Vec<Outline>,
    /// Of solids, over all facets so far.
    solids: Vec<Outline>,
    scratch: Vec<DVec3>,
}

impl Covers {
    fn gather(&mut self, window: &Window<'_>, patch: &Patch, facet: &[usize], agent: &Agent) {
        let floor = &window.floors[facet[0]];
        let extent = if patch.is_flat() { patch.extent } else { floor.extent };
        let overhang = 1.6 * agent.foot;
        let slack = overhang * (patch.slope + agent.slope) + TIE;
        let above = extent.stretched(2.0 * overhang, [-slack, agent.height + slack]);
        let own = extent.rect.grown(overhang + SKIN);
        self.floors.clear();
        window.solids_in(&above, |solid| {
            if window.patch_of(solid) == Some(patch.index) {
                return;
            }
            if let Some(other) = solid.floor.map(|other| &window.floors[other]) {
                self.floors.extend(step_up(floor, other, agent));
            }
            if !window.is_navmesh && own.meets(&solid.extent.rect) {
                self.scratch.clone_from(&solid.corners);
                keep_between(&mut self.scratch, &floor.plane, [agent.step, agent.height]);
                if !self.scratch.is_empty() {
                    self.solids.push(convex::thicken(&convex::shadow(&self.scratch), SKIN));
                }
            }
        });
    }
}

/// The part of `other` that is above `floor`, by a step at most.
fn step_up(floor: &Floor, other: &Floor, agent: &Agent) -> Option<Outline> {
    let wins_ties = (other.area, floor.patch) > (floor.area, other.patch);
    let least = if wins_ties { -TIE } else { TIE };
    let most = agent.step_between(floor.plane.slope() + other.plane.slope());
    let rise = |point: DVec2| other.plane.height(point) - floor.plane.height(point);
    let all = |holds: &dyn Fn(f64) -> bool| other.outline.iter().all(|&at| holds(rise(at)));
    if all(&|rise| rise < least) || all(&|rise| rise > most) {
        return None;
    }
    let mut part = other.outline.clone();
    convex::clip(&mut part, |point| rise(point) - least);
    convex::clip(&mut part, |point| most - rise(point));
    (part.len() >= 3).then_some(part)
}

/// Keeps the part of a face that is between two heights above a plane.
pub(super) fn keep_between(corners: &mut Vec<DVec3>, plane: &Plane, [low, high]: [f64; 2]) {
    convex::clip(corners, |corner| plane.clearance(corner) - low);
    convex::clip(corners, |corner| high - plane.clearance(corner));
}

/// A point just inside the longest edge, at a share of it that no modeller would put an edge at.
fn point_in(region: &Region) -> DVec2 {
    let length = |[a, b]: &[DVec2; 2]| a.distance_squared(*b);
    let longest = region.edges().max_by(|a, b| length(a).total_cmp(&length(b)));
    let inside = |[a, b]: [DVec2; 2]| a.lerp(b, 0.437_219) + (b - a).perp().normalize() * 4.3e-4;
    longest.map_or(region.rect.min, inside)
}
