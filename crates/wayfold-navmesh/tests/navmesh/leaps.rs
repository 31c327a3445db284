//! Drops and jumps.

use wayfold_navmesh::core::{LinkKind, OrientedBox, Profile, Vec3};
use wayfold_navmesh::{Floors, Leap, LeapSettings};

use wayfold_query::{Request, World};

use crate::level::{Level, block, slab, yaw};

const AGENT: &Profile = &Profile::DEFAULT;

fn leaps(boxes: &[OrientedBox], settings: LeapSettings) -> Vec<Leap> {
    let level = Level::of(boxes.to_vec()).placed(yaw(25.0), Vec3::ZERO);
    level.layer(AGENT).leaps(&level.geometry(), &settings).unwrap()
}

/// A terrace 2 m high, at one end of a yard that is as wide.
fn terrace() -> [OrientedBox; 2] {
    [slab([-4.0, 4.0], [0.0, 4.0], 0.0), block([-4.0, 0.0, 0.0], [0.0, 2.0, 4.0])]
}

fn gap(width: f32, rise: f32) -> [OrientedBox; 2] {
    [slab([-4.0, 0.0], [0.0, 2.0], 0.0), slab([width, width + 4.0], [0.0, 2.0], rise)]
}

#[test]
fn a_ledge_gets_drops_if_it_is_low_enough_and_has_no_rail() {
    let drops = |height| LeapSettings::default().with_drops(height);
    let found = leaps(&terrace(), drops(2.0));
    let is_drop = |it: &Leap| it.kind == LinkKind::Drop && (it.from.y - it.to.y - 2.0).abs() < 1e-3;
    assert!((2..=3).contains(&found.len()) && found.iter().all(is_drop), "{found:?}");
    assert_eq!(leaps(&terrace(), drops(1.9)), []);
    let rail = block([-0.03, 2.9, 0.0], [0.0, 3.0, 4.0]);
    assert_eq!(leaps(&[&terrace()[..], &[rail]].concat(), drops(2.0)), []);
}

#[test]
fn a_gap_gets_jumps_if_it_is_narrow_enough_and_the_arc_has_room() {
    let jumps = LeapSettings::default().with_jumps(1.5);
    let found = leaps(&gap(1.5, 0.3), jumps);
    assert!(found.iter().all(|leap| leap.kind == LinkKind::Jump));
    assert!(
        [0.0, 0.3].iter().all(|y| found.iter().any(|it| (it.to.y - y).abs() < 1e-3)),
        "{found:?}"
    );
    assert_eq!(leaps(&gap(1.6, 0.0), jumps), []);
    let ceiling = block([-4.0, 2.0, -1.0], [6.0, 6.0, 3.0]);
    assert_eq!(leaps(&[&gap(1.5, 0.0)[..], &[ceiling]].concat(), jumps), []);
}

#[test]
fn a_jump_goes_down_but_not_up() {
    let found = leaps(&gap(1.0, 1.0), LeapSettings::default().with_jumps(1.5).with_drops(1.0));
    assert!(!found.is_empty() && found.iter().all(|leap| leap.to.y < leap.from.y), "{found:?}");
}

#[test]
fn settings_that_make_no_sense_are_refused() {
    let (level, none) = (Level::of(terrace()), LeapSettings::default());
    let (layer, solids) = (level.layer(AGENT), level.geometry());
    let faulty = [none.with_drops(-1.0), none.with_jumps(f32::NAN), none.with_spacing(0.0)];
    assert!(faulty.iter().all(|settings| layer.leaps(&solids, settings).is_err()));
}

#[test]
fn a_world_takes_drops_as_one_way_links() {
    let (floors, mut builder) =
        (Floors::bake(&Level::of(terrace()).geometry()).unwrap(), World::builder());
    let floors = floors.with_leaps(&[Profile::DEFAULT], &LeapSettings::default().with_drops(3.0));
    builder.add_floors("yard", floors.unwrap()).unwrap();
    let (world, high, low) = (builder.build().unwrap(), [-2.0, 2.0, 2.0], [2.0, 0.0, 2.0]);
    let route = |from, to| world.route(&Request::new(from, to)).unwrap().into_route();
    assert_eq!(route(high, low).unwrap().links().count(), 1);
    assert!(route(low, high).is_err());
}
