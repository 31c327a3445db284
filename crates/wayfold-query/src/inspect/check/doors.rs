//! Doors that stand on the terrain and let nobody through.

use glam::Vec3;
use wayfold_core::{Bounds, OrientedBox, Profile, Surface};
use wayfold_link::AttachedLink;

use crate::{Finding, Problem, World};

/// A gate in a wall that has no floor of its own is the usual one.
pub(super) fn unlinked(world: &World, profile: &Profile) -> Vec<Finding> {
    let Some(terrain) = world.terrain() else { return Vec::new() };
    let is_on_terrain = |door: &OrientedBox| {
        let ground = terrain.height_at(door.center.x, door.center.z);
        ground.is_some_and(|ground| (ground - sill(door).y).abs() <= profile.max_step)
    };
    let mut findings = Vec::new();
    for view in world.graphs() {
        let doors = view.surface().into_iter().flat_map(Surface::doors);
        let doors: Vec<_> = doors.filter(is_on_terrain).collect();
        if doors.is_empty() {
            continue;
        }
        let around = Bounds::around(doors.iter().flat_map(OrientedBox::corners));
        // A link runs along the floor, and a door may hang a little above it.
        let knee = Vec3::Y * (profile.max_step + 0.1);
        let segments = segments(world).map(|segment| segment.map(|end| end + knee));
        let segments: Vec<_> =
            segments.filter(|&segment| Bounds::around(segment).intersects(&around)).collect();
        for door in &doors {
            if segments.iter().all(|&[from, to]| door.clip_segment(from, to).is_none()) {
                let problem = Problem::UnlinkedDoor { graph: view.name().to_owned() };
                findings.push(Finding::new(sill(door), problem));
            }
        }
    }
    findings
}

/// Every link and its stubs: an entrance's link ends at the rim, which may be short of its door.
fn segments(world: &World) -> impl Iterator<Item = [Vec3; 2]> + '_ {
    world.links().flat_map(|(_, AttachedLink { from, to, .. })| {
        [[from.position, from.point], [from.point, to.point], [to.point, to.position]]
    })
}

fn sill(door: &OrientedBox) -> Vec3 {
    door.center - 0.5 * door.size.y * Vec3::Y
}
