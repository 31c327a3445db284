//! Frees a line from corners that are in the open.
//!
//! Polygons also meet at points with floor all round, such as the corners of tiles. A search may
//! pass one on the wrong side, and the funnel then bends the line round nothing. The corridor is led
//! round the other side of such a point.

use glam::Vec2;

use super::corridor::{Corner, Corridor};
use super::funnel::TOUCH;
use crate::layer::{Layer, PolygonId, Portal};

/// The most polygons that are passed on the way round a point.
const MAX_FAN: usize = 64;

/// Slips the corridor over each turn where that can be done, and says whether it changed.
pub(super) fn slip(
    layer: &Layer,
    first: PolygonId,
    portals: &mut Vec<Portal>,
    corners: &[Corner],
    fan: &mut Vec<Portal>,
) -> bool {
    // From the end, so that the turns yet to come keep their numbers.
    let mut untouched = portals.len();
    let count = untouched;
    for corner in corners[1..corners.len() - 1].iter().rev() {
        let corridor = Corridor { first, portals: &portals[..untouched] };
        if let Some(range) = other_way(layer, &corridor, corner, fan) {
            untouched = range.start;
            portals.splice(range, fan.iter().copied());
        }
    }
    if untouched < count {
        drop_dead_ends(first, portals);
    }
    untouched < count
}

/// The portals that end at a corner, if `fan` can be filled with some that pass it on the other side at
/// no higher cost.
fn other_way(
    layer: &Layer,
    corridor: &Corridor<'_>,
    corner: &Corner,
    fan: &mut Vec<Portal>,
) -> Option<std::ops::Range<usize>> {
    let portals = corridor.portals;
    let is_at = |end: Vec2| end.as_dvec2().distance_squared(corner.point) < TOUCH * TOUCH;
    let side = usize::from(is_at(portals.get(corner.polygon)?.ends[1]));
    let ends_there = |portal: &&Portal| is_at(portal.ends[side]);
    let start =
        corner.polygon - portals[..corner.polygon].iter().rev().take_while(ends_there).count();
    let end = corner.polygon + portals[corner.polygon..].iter().take_while(ends_there).count();
    let (mut polygon, last) = (corridor.polygon(start), corridor.polygon(end));
    let rate = layer.rate(polygon);
    fan.clear();
    while polygon != last {
        let portal = layer.portals(polygon).iter().find(|it| is_at(it.ends[1 - side]))?;
        let is_alike = !layer.is_barred(portal.to) && layer.rate(portal.to) == rate;
        if !is_alike || fan.len() == MAX_FAN {
            return None;
        }
        fan.push(*portal);
        polygon = portal.to;
    }
    let is_alike = |portal: &Portal| layer.rate(portal.to) == rate;
    portals[start..end].iter().all(is_alike).then_some(start..end)
}

/// Leaves out each polygon that the corridor enters only to turn back.
fn drop_dead_ends(first: PolygonId, portals: &mut Vec<Portal>) {
    let mut kept = 0;
    for index in 0..portals.len() {
        if kept > 0 && (Corridor { first, portals }).polygon(kept - 1) == portals[index].to {
            kept -= 1;
        } else {
            portals[kept] = portals[index];
            kept += 1;
        }
    }
    portals.truncate(kept);
}
