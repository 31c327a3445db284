//! Followers with places of their own in a cramped house: on its stair, in its doorways and in its rooms.

use wayfold_agent::{Cause, Follower, Gait, State};
use wayfold_core::{OrientedBox, Random, Vec3};
use wayfold_query::Agent;

use crate::site::{Setting, Site};

/// It is 13 by 8.5 m. An open stair for one leads along its back wall to a landing and two rooms.
fn house() -> Vec<OrientedBox> {
    let mut boxes = vec![
        [[-6.6, 0.0, -4.4], [6.6, 6.0, -4.13]],
        [[-6.6, 0.0, -4.4], [-6.4, 6.0, 4.4]],
        [[6.4, 0.0, -4.4], [6.6, 6.0, 4.4]],
        [[-6.6, 0.0, 4.1], [-0.65, 3.0, 4.4]],
        [[0.65, 0.0, 4.1], [6.6, 3.0, 4.4]],
        [[-6.6, 2.2, 4.1], [6.6, 6.0, 4.4]],
        [[0.0, 2.8, -4.25], [6.5, 3.0, -2.65]],
        [[-6.5, 2.8, -2.65], [6.5, 3.0, 4.25]],
        [[-6.5, 3.0, -2.65], [0.0, 4.2, -2.55]],
        [[-6.5, 3.0, -0.87], [-5.65, 6.0, -0.63]],
        [[-4.35, 3.0, -0.87], [0.85, 6.0, -0.63]],
        [[2.15, 3.0, -0.87], [6.5, 6.0, -0.63]],
        [[-0.12, 3.0, -0.75], [0.12, 6.0, 4.25]],
    ];
    boxes.extend((0..15u8).map(f32::from).map(|step| {
        [[0.3 * step - 4.5, 0.2 * step, -4.25], [0.3 * step - 4.2, 0.2 * step + 0.2, -2.65]]
    }));
    let solid = |[min, max]: [Vec3; 2]| OrientedBox::new(min.midpoint(max), max - min);
    boxes.into_iter().map(|corners| solid(corners.map(Vec3::from))).collect()
}

/// Each has been to its place. Two cannot swap on the stair, so one may be kept from going back, and says by whom.
fn have_settled(site: &Site) -> bool {
    let is_kept = |it: &Follower| {
        it.stuck().is_some_and(|it| matches!(it.cause, Cause::Follower(_)))
            && it.points_ahead().next().is_none()
    };
    site.arrivals.iter().all(|&count| count == 1)
        && site.crowd.iter().all(|(_, it)| it.state() == State::Arrived || is_kept(it))
}

fn fill_house(seed: u64) -> Result<f32, String> {
    let mut random = Random::new(seed);
    let yaw = if random.chance(0.3) { 0.0 } else { random.between(0.0, 360.0) };
    let setting = Setting { is_terrain: false, yaw, rate: [10.0, 30.0][random.below(2)] };
    // So far out, a coordinate is rounded to a quarter of a millimetre.
    let mut site =
        Site::around(Vec3::new(2257.0, 15.6, 2176.0), setting, 14.0, Vec::new(), house());
    for number in 0..8 + random.below(10) as u8 {
        let from = [1.1 * f32::from(number % 6) - 3.0, 6.0 + 1.1 * f32::from(number / 6)];
        let gait = Gait::new(1.4 + 0.2 * f32::from(number % 5));
        let id =
            site.put(from, if number % 3 == 0 { gait.with_acceleration(6.0) } else { gait }, 0.4);
        let goal = loop {
            let (x, z, y) = match random.below(3) {
                0 => (random.between(-4.4, 0.0), -3.4, None),
                _ => (
                    random.between(-6.0, 6.0),
                    random.between(-4.0, 4.0),
                    Some([0.0, 3.0, 3.0][random.below(3)]),
                ),
            };
            let point = site.at(x, z) + Vec3::Y * y.unwrap_or((x + 4.8) / 1.5);
            if let Some(near) = site.world.nearest(point, 0.5, &Agent::new()).unwrap() {
                break near.point;
            }
        };
        site.crowd.get_mut(id).unwrap().set_goal(goal).unwrap();
    }
    site.run(150.0, have_settled).map_err(|error| format!("seed {seed}: {error}"))
}

#[test]
fn all_arrive_though_some_stand_on_the_stair() {
    let seeds = std::env::var("HOUSES").map_or(20, |count| count.parse().unwrap());
    let failures: Vec<_> = (0..seeds).filter_map(|seed| fill_house(seed).err()).collect();
    assert!(failures.is_empty(), "{} failed: {failures:#?}", failures.len());
}

#[test]
fn a_body_with_inertia_does_not_crawl_along_the_stair() {
    let mut slow = Vec::new();
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let setting = Setting {
            is_terrain: false,
            yaw: random.between(0.0, 360.0),
            rate: [30.0, 60.0][random.below(2)],
        };
        let (site, dt) =
            (Site::with_boxes(setting, 14.0, Vec::new(), house()), setting.rate.recip());
        let mut ends = [site.at(random.between(-5.0, 5.0), 2.0), site.at(3.0, 2.0) + 3.0 * Vec3::Y];
        ends.rotate_left(random.below(2));
        let gait = Gait::new(random.between(1.4, 4.0))
            .with_acceleration(random.between(3.0, 10.0))
            .with_arrival(0.2);
        let (mut follower, grip) =
            (Follower::new(ends[0], gait).unwrap(), random.between(4.0, 12.0));
        follower.set_goal(ends[1]).unwrap();
        let (mut body, mut velocity, mut seconds) = (ends[0], Vec3::ZERO, 0.0);
        while follower.state() != State::Arrived && seconds < 60.0 {
            follower.set_position(body).unwrap();
            follower.step(&site.world, dt).unwrap();
            velocity = velocity.lerp(follower.velocity().with_y(0.0), grip * dt);
            (body, seconds) = (site.slide(body + velocity * dt, &house()), seconds + dt);
        }
        if seconds > 6.0 + 2.0 * 25.0 / gait.speed {
            slow.push(format!(
                "seed {seed}: {seconds} s, {} {:?}",
                site.site_of(&follower),
                follower.stuck()
            ));
        }
    }
    assert!(slow.is_empty(), "{slow:#?}");
}
