//! Walks among random walls, crates, ramps, stairs and shelves, tested against the boxes alone.

use std::f32::consts::FRAC_PI_4;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wayfold_core::{Bounds, Caster, Graph, OrientedBox, Placement, Profile, Quat, Random, Vec3};
use wayfold_waypoint::{BakeSettings, Geometry, Mesh, WaypointGraph};

use crate::parts::*;

/// How far apart a walk is tested, and how far the body may reach into a box, in metres.
const STRIDE: f32 = 0.02;

fn clutter(random: &mut Random) -> Vec<OrientedBox> {
    let mut boxes = Vec::new();
    for _ in 0..8 {
        let kind = random.below(5);
        let mut any = |low, high| random.between(low, high);
        let place = Placement::at([any(-3.0, 3.0), 0.0, any(-3.0, 3.0)]).with_yaw(any(0.0, 360.0));
        let (long, wide) = (any(0.5, 3.0), any(0.5, 2.5));
        let thing = match kind {
            0 => vec![block([0.0; 3], [long, 3.0, any(0.02, 0.4)])],
            1 => vec![block([0.0; 3], [long, any(0.05, 1.0), wide])],
            2 => vec![ramp(long, long * any(0.1, 1.5), wide)],
            3 => stairs(6, 0.19, 0.5 * wide).collect(),
            _ => vec![slab([0.0, long], any(1.3, 3.0), [0.0, wide])],
        };
        boxes.extend(thing.iter().map(|solid| place.box_to_world(solid)));
    }
    boxes
}

/// Whether a box reaches the outline of a body that tapers to its knee as the steepest stairs do.
fn touches(boxes: &[OrientedBox], feet: Vec3, agent: &Profile) -> bool {
    let [knee, head] =
        [agent.max_step + 2.0 * STRIDE, agent.height - 2.0 * STRIDE].map(|y| feet + Vec3::Y * y);
    let radius = (agent.radius - STRIDE).min(0.75 * (head.y - knee.y));
    let around = Bounds::around([knee, head]).grown(radius);
    boxes.iter().filter(|solid| solid.bounds().intersects(&around)).any(|solid| {
        (0..8u8).any(|turn| {
            let out = Quat::from_rotation_y(f32::from(turn) * FRAC_PI_4) * Vec3::X * radius;
            let outline = [knee, knee + out + Vec3::Y * radius / 0.75, head + out, head];
            outline.windows(2).any(|side| solid.clip_segment(side[0], side[1]).is_some())
        })
    })
}

/// The first place on a straight walk where the body touches a box or has no floor.
fn stumble(
    boxes: &[OrientedBox],
    solid: &Geometry,
    [from, to]: [Vec3; 2],
    agent: &Profile,
) -> Option<Vec3> {
    let strides = (from.distance(to) / STRIDE).ceil().max(1.0);
    let (mut feet, mut in_air) = (from, 0);
    for stride in 0..=strides as u32 {
        feet = from.lerp(to, stride as f32 / strides).with_y(feet.y);
        let [top, bottom] =
            [1.0, -1.0].map(|way| feet + Vec3::Y * way * (agent.max_step + 2.0 * STRIDE));
        match solid.ray(top, bottom) {
            Some(hit) => (feet, in_air) = (top.lerp(bottom, hit.fraction), 0),
            None => in_air += 1,
        }
        if in_air > 3 || in_air == 0 && touches(boxes, feet, agent) {
            return Some(feet);
        }
    }
    ((feet.y - to.y).abs() > agent.max_step + STRIDE).then_some(feet)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn edges_and_clear_raycasts_can_be_walked(seed: u64, as_meshes: bool) {
        let mut random = Random::new(seed);
        let boxes = clutter(&mut random);
        let all = boxes.iter().copied().chain([slab([-5.0, 5.0], 0.0, [-5.0, 5.0])]);
        let solid = match as_meshes {
            true => Geometry::new([], all.map(|solid| Mesh::from_box(&solid).unwrap())).unwrap(),
            false => geometry(all),
        };
        let smallest = agent(0.35);
        let sites = (0..60).map(|_| Vec3::new(random.between(-4.5, 4.5), 4.0, random.between(-4.5, 4.5)));
        let on_floors = sites.filter_map(|top| solid.ray(top, top.with_y(-1.0)).map(|hit| top.lerp(top.with_y(-1.0), hit.fraction)));
        let builder = WaypointGraph::builder().waypoints(on_floors.filter(|&feet| !touches(&boxes, feet, &smallest)).collect::<Vec<_>>()).geometry(solid.clone());
        let graph = &builder.bake(&BakeSettings::new(smallest.clone())).unwrap();
        for (from, to, limits) in ways(graph).into_iter().filter(|way| way.0 < way.1) {
            let ends = [from, to].map(|node| graph.position(node));
            let largest = agent(0.5 * limits.width).with_height(limits.headroom);
            prop_assert_eq!(stumble(&boxes, &solid, ends, &largest), None, "{:?}", ends);
        }
        let points = graph.edge_list().positions();
        for _ in 0..300 {
            let ends = [(); 2].map(|()| points[random.below(points.len())]);
            if graph.raycast(ends[0], ends[1], &smallest).is_none() {
                prop_assert_eq!(stumble(&boxes, &solid, ends, &smallest), None, "{:?}", ends);
            }
        }
    }
}
