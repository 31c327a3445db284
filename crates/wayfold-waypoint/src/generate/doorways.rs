//! A waypoint on each side of a door, and the connection between the two.

use glam::Vec3;
use wayfold_core::{LinkKind, NodeId};
use wayfold_solid::internal::Track;

use super::site::{DOOR_MARGIN, Site, Spot};
use crate::Connection;
use crate::bake::walk_on_floor;
use crate::door::Panel;

/// The connections through one door: the widest first, and then more along a wide one.
pub(super) fn connect(site: &mut Site<'_>, door: &Panel, name: &str) -> Vec<Connection> {
    let [left, right] = door.ends;
    let (middle, along) = (left.midpoint(right), (right - left).normalize_or_zero());
    let stride = 0.5 * site.floors.side();
    let strides = (0.5 * left.distance(right) / stride) as i32;
    // From the middle outward, so that the middle wins a tie.
    let offsets = (0..=strides).flat_map(|n| [n, -n]).skip(1).map(|n| n as f32 * stride);
    let sills = offsets.filter_map(|offset| site.feet(middle + along * offset));
    let mut sills: Vec<_> = sills.map(|sill| (site.clearance(&Track::at(sill)), sill)).collect();
    sills.retain(|&(clearance, _)| site.gauge.fits(clearance));
    sills.sort_by(|a, b| b.0.total_cmp(&a.0));

    let apart = (0.5 * site.settings.rim_spacing).max(2.0 * site.agent.radius);
    let (mut taken, mut connections) = (Vec::<Vec3>::new(), Vec::new());
    for (_, sill) in sills {
        if taken.iter().all(|taken| taken.distance(sill) >= apart)
            && let Some((ends, track)) = passage(site, door, sill)
        {
            taken.push(sill);
            let [from, to] = ends.map(|spot| NodeId(site.add(spot)));
            let connection = Connection::new(LinkKind::Door, from, to).with_name(name);
            connections
                .extend(site.limits(&track).map(|limits| connection.clone().with_limits(limits)));
        }
    }
    connections
}

/// The way through a door at one point of its sill.
fn passage(site: &Site<'_>, door: &Panel, sill: Vec3) -> Option<([Spot; 2], Track)> {
    let across = (door.ends[1] - door.ends[0]).cross(Vec3::Y).try_normalize()?;
    let ends = [porch(site, door, sill, across)?, porch(site, door, sill, -across)?];
    let track = walk_on_floor(site.solids, ends[0].feet, ends[1].feet, site.agent)?;
    let clearance = site.clearance(&track);
    // The other leaf of a double door may be touched, but not a second door behind this one.
    let here = door.crossing(&track, site.agent)?;
    let mut crossings = site.doors.iter().filter_map(|other| other.crossing(&track, site.agent));
    let is_alone = crossings.all(|there| (there - here).abs() <= DOOR_MARGIN);
    (is_alone && site.gauge.fits(clearance)).then_some((ends, track))
}

/// Where the agent waits for the door: clear of it if there is room, and otherwise closer.
fn porch(site: &Site<'_>, door: &Panel, sill: Vec3, away: Vec3) -> Option<Spot> {
    let closest = 1.2 * DOOR_MARGIN;
    let clear = closest.max(site.agent.radius + (0.5 * door.thickness).min(DOOR_MARGIN));
    [clear, closest.midpoint(clear), closest].into_iter().find_map(|distance| {
        let walk = site.walk(sill, away * distance);
        site.spot(walk.arrived().then(|| walk.end())?)
    })
}
