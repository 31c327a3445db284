//! Finds where an agent with no width can stand.

use glam::DVec2;

use super::covers::{Cover, Covers, SKIN};
use super::patches::Patch;
use super::window::{Extent, Window};
use crate::agent::Agent;
use crate::plan::{Clipper, Outline, Region, Vicinity, convex};

/// How far the floors of a patch overlap, in metres, so that rounding opens no crack between them.
const LAP: f64 = 3e-4;

/// A connected part of a patch that nothing hides.
pub(super) struct Sheet {
    pub(super) patch: usize,
    /// The agent, as it keeps from this sheet's edges.
    pub(super) agent: Agent,
    pub(super) region: Region,
    pub(super) vicinity: Vicinity,
    pub(super) extent: Extent,
}

/// The sheets, patch by patch, and for each patch the plans of the solids that are in its way.
pub(super) fn expose(
    window: &Window,
    patches: &[Patch],
    agent: &Agent,
    clipper: &mut Clipper,
) -> (Vec<Sheet>, Vec<Vec<Cover>>) {
    let (mut sheets, mut footprints) = (Vec::new(), Vec::new());
    for patch in patches {
        let mut footprint = Vec::new();
        let regions = uncovered(window, patch, agent, &mut footprint, clipper);
        footprints.push(footprint);
        for region in regions {
            let point = point_in(&region);
            if !window.is_in_solid(point, patch.relief.height(point) + agent.step + SKIN) {
                let extent = Extent { rect: region.rect, ..patch.extent };
                let vicinity = Vicinity::of(std::slice::from_ref(&region));
                sheets.push(Sheet {
                    patch: patch.index,
                    agent: patch.kind.fit(agent),
                    region,
                    vicinity,
                    extent,
                });
            }
        }
    }
    (sheets, footprints)
}

/// Each facet loses what hides it, and then the facets are united. The other way round, two patches
/// that cross at a crease could each hide the other, and leave a hole.
fn uncovered(
    window: &Window,
    patch: &Patch,
    agent: &Agent,
    footprint: &mut Vec<Cover>,
    clipper: &mut Clipper,
) -> Vec<Region> {
    let (mut whole, mut parts) = (Vec::new(), Vec::new());
    for facet in patch.facets() {
        let covers = Covers::over(window, patch, facet, agent);
        let mut shown: Vec<&Outline> = facet.iter().map(|&at| &window.floors[at].outline).collect();
        shown.retain(|outline| !covers.floors.iter().any(|cover| cover.holds(outline)));
        let solids = match shown[..] {
            [] => continue,
            [only] => covers.of_solids(Some(only), agent),
            _ => covers.of_solids(None, agent),
        };
        shown.retain(|outline| !solids.iter().any(|cover| cover.holds(outline)));
        if covers.floors.is_empty() && solids.is_empty() {
            whole.extend(shown);
        } else if !shown.is_empty() {
            let lap = |outline: &&Outline| convex::grow(outline, LAP);
            if patch.is_flat() {
                shown.iter().for_each(|outline| clipper.add(outline));
            } else {
                shown.iter().map(lap).for_each(|outline| clipper.add(&outline));
            }
            let hiding = covers.floors.iter().chain(&solids).map(|cover| &cover.outline);
            parts.extend(clipper.finish_without(hiding.collect()));
        }
        footprint.extend(solids);
    }
    if patch.is_flat() && whole.is_empty() {
        return parts;
    }
    whole.iter().for_each(|outline| clipper.add(outline));
    parts.iter().for_each(|part| clipper.add_region(part));
    clipper.finish()
}

/// A point just inside the longest edge, at a share of it that no modeller would put an edge at.
fn point_in(region: &Region) -> DVec2 {
    let length = |[a, b]: &[DVec2; 2]| a.distance_squared(*b);
    let longest = region.edges().max_by(|a, b| length(a).total_cmp(&length(b)));
    let inside = |[a, b]: [DVec2; 2]| a.lerp(b, 0.437_219) + (b - a).perp().normalize() * 4.3e-4;
    longest.map_or(region.rect.min, inside)
}
