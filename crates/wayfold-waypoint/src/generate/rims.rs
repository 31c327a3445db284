//! Places where an agent can walk straight off the edge of a floor.

use glam::Vec3;
use wayfold_solid::internal::{CRACK, Track};

use super::floors::SIDES;
use super::site::{Site, Spot, Taken};

/// A cell at the edge of a floor, with no wall near enough to keep the agent from it.
#[derive(Clone, Copy)]
pub(super) struct Brink {
    point: Vec3,
    /// The axis along which the floor gives out.
    side: Vec3,
    /// The distance to the nearest wall.
    clearance: f32,
}

/// A way off a floor.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    /// A place for a waypoint, about a radius in from the edge.
    pub(super) inside: Spot,
    pub(super) edge: Vec3,
    pub(super) outward: Vec3,
}

impl Rim {
    /// The walk from inside to this far past the edge, as if the floor went on level.
    pub(super) fn track(&self, site: &Site<'_>, beyond: f32) -> Track {
        let to = self.edge + self.outward * beyond;
        let mut track = site.walk(self.inside.feet, (to - self.inside.feet).with_y(0.0));
        track.finish_at(track.height);
        track
    }
}

/// The brinks whose point and side are `wanted`, farthest from walls first.
pub(super) fn brinks(site: &Site<'_>, wanted: impl Fn(Vec3, Vec3) -> bool) -> Vec<Brink> {
    let floors = site.floors;
    let mut brinks = Vec::new();
    for (index, cell) in (0..).zip(&floors.cells).filter(|(_, cell)| cell.depth() == 1) {
        let open = (0..4).filter(|&side| cell.neighbour(side).is_none());
        let sides = open.map(|side| Vec3::new(SIDES[side].x as f32, 0.0, SIDES[side].y as f32));
        let (point, mut measured) = (floors.point(index), None);
        for side in sides.filter(|&side| wanted(point, side)) {
            let clearance = *measured.get_or_insert_with(|| site.clearance(&Track::at(point)));
            if site.gauge.fits(clearance) {
                brinks.push(Brink { point, side, clearance });
            }
        }
    }
    brinks.sort_by(|a, b| b.clearance.total_cmp(&a.clearance));
    brinks
}

/// Offers rims to `take`, and keeps later ones that face the same way at a distance from each one
/// for which it returns true.
pub(super) fn spread(
    site: &mut Site<'_>,
    brinks: &[Brink],
    mut take: impl FnMut(&mut Site<'_>, Rim) -> bool,
) {
    let (floors, mut by_side) = (site.floors, <[Taken; 4]>::default());
    for brink in brinks {
        let taken = &mut by_side
            [2 * usize::from(brink.side.x == 0.0) + usize::from(brink.side.min_element() < 0.0)];
        // A doorway is not crowded out by the one beside it.
        let distance = site.settings.rim_spacing.min(2.5 * brink.clearance);
        let is_free = |cell| !taken.crowds(floors, cell, distance);
        // The first test is on a guess at the waypoint's cell, to save finding most rims.
        if floors.under(brink.point - brink.side * inset(site)).is_some_and(is_free)
            && let Some(rim) = rim(site, brink)
            && floors.is_roomy(floors.cell(rim.inside.cell))
            && is_free(rim.inside.cell)
            && take(site, rim)
        {
            taken.insert(floors, rim.inside.cell);
        }
    }
}

/// How far past the edge a wall still narrows the way off it, in metres.
pub(super) fn overhang(site: &Site<'_>) -> f32 {
    site.agent.radius + 0.3
}

fn inset(site: &Site<'_>) -> f32 {
    (site.agent.radius + 0.5 * site.floors.side()).max(2.0 * site.floors.side())
}

/// The way off the floor at a brink, moved along the edge to the middle of any gap.
fn rim(site: &Site<'_>, brink: &Brink) -> Option<Rim> {
    let side = site.floors.side();
    let edge_from = |point: Vec3| {
        let walk = site.walk(site.feet(point)?, brink.side * (4.0 * side + 2.0 * CRACK));
        (!walk.arrived()).then(|| walk.end())
    };
    let start = brink.point - brink.side * side;
    let (edge, beside) =
        (edge_from(start)?, edge_from(start + brink.side.cross(Vec3::Y) * 0.4 * side)?);
    let along = (beside - edge).with_y(0.0).try_normalize()?;
    let outward = Vec3::Y.cross(along);
    // An edge that is more across the other axis has brinks of that axis too.
    if outward.dot(brink.side) < 0.7 {
        return None;
    }
    let measured = |edge: Vec3| {
        let rim = rim_at(site, edge, outward)?;
        Some((site.clearance(&rim.track(site, overhang(site))), rim))
    };
    let mut best = measured(edge)?;
    for shift in [0.5, -0.5, 0.25, -0.25, 0.125, -0.125] {
        if best.0 < site.gauge.max_radius
            && let Some(moved) = measured(best.1.edge + along * shift * side)
            && moved.0 > best.0
        {
            best = moved;
        }
    }
    site.gauge.fits(best.0).then_some(best.1)
}

fn rim_at(site: &Site<'_>, edge: Vec3, outward: Vec3) -> Option<Rim> {
    let start = site.feet(edge - outward * CRACK)?;
    // The second try is for a door that stands just where the first would be.
    [0.0, 0.15].into_iter().find_map(|farther| {
        let distance = inset(site) + farther;
        let walk_in = site.walk(start, -outward * (distance - CRACK));
        let inside = site.spot(walk_in.arrived().then(|| walk_in.end())?)?;
        let walk_out = site.walk(inside.feet, outward * (distance + 3.0 * CRACK));
        (!walk_out.arrived()).then(|| Rim { inside, edge: walk_out.end(), outward })
    })
}
