//! Rims with nothing of the building beyond them, where it may meet the terrain.

use glam::Vec3;
use wayfold_core::NodeId;

use super::rims::{self, Rim};
use super::site::{DOOR_MARGIN, Site};
use crate::{Door, Entrance};

pub(super) fn find(site: &mut Site<'_>, doors: &[Door]) -> Vec<Entrance> {
    let beyond = rims::overhang(site);
    let is_open = |point: Vec3, side: Vec3| !site.floors.lie_below(point + side * beyond);
    let (brinks, mut entrances) = (rims::brinks(site, is_open), Vec::new());
    rims::spread(site, &brinks, |site, rim| {
        let found = at_rim(site, rim, doors);
        found.map(|found| entrances.extend(found)).is_some()
    });
    entrances
}

/// An entrance for each set of limits.
fn at_rim(
    site: &mut Site<'_>,
    rim: Rim,
    doors: &[Door],
) -> Option<impl Iterator<Item = Entrance> + use<>> {
    let track = rim.track(site, rims::overhang(site));
    let crossings = doors.iter().zip(site.doors);
    let mut crossings =
        crossings.filter_map(|(door, panel)| Some((door, panel.crossing(&track, site.agent)?)));
    let door = crossings.next();
    if crossings.any(|(_, there)| door.is_some_and(|(_, here)| (there - here).abs() > DOOR_MARGIN))
    {
        return None;
    }
    let mut entrance = Entrance::new(NodeId(site.add(rim.inside)), rim.edge, rim.outward);
    if let Some((door, distance)) = door {
        let past = track.point(distance + DOOR_MARGIN, rim.edge.y);
        if (past - rim.edge).dot(rim.outward) > 0.0 {
            entrance.rim = past;
        }
        entrance = entrance.with_door(door.name());
    }
    Some(site.limits(&track).map(move |limits| entrance.clone().with_limits(limits)))
}
