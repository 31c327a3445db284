//! Crowds at doors, in corridors and at their goals.

use wayfold_agent::{Cause, Gait, State};
use wayfold_core::{OrientedBox, Random, Vec2};

use crate::site::{SETTINGS, Setting, Site, corridor};

const WALK: Gait = Gait::new(1.4);

/// Sends a block of followers with so many files from one side of a corridor to the other.
fn send_block(site: &mut Site, (count, files): (u8, u8), length: f32, is_forward: bool) {
    for number in 0..count {
        let (back, z) = (
            2.0 + 1.1 * f32::from(number / files),
            1.1 * (f32::from(number % files) - 0.5 * f32::from(files - 1)),
        );
        let far = 7.0 + 1.1 * f32::from((count - 1 - number) / files);
        let [from, to] = if is_forward { [-back, length + far] } else { [length + back, -far] };
        site.send([from, z], [to, z], WALK, 0.4);
    }
}

/// Runs a scene in every setting, prints how long each took, and fails at the end.
fn in_every_setting(scene: impl Fn(Setting) -> Result<f32, String>) {
    let results = SETTINGS.map(scene);
    results.iter().for_each(|result| println!("{result:?}"));
    assert!(results.iter().all(Result::is_ok));
}

#[test]
fn fifty_are_through_a_narrow_door_in_45_seconds() {
    in_every_setting(|setting| {
        let mut site = Site::new(setting, 20.0, corridor(1.2, 0.2, 20.0));
        send_block(&mut site, (50, 10), 0.2, true);
        let through = site.run(45.0, |site| site.sites().iter().all(|it| it.x > 0.6))?;
        site.run(30.0, Site::have_arrived).map(|_| through)
    });
}

#[test]
fn two_groups_of_fifty_form_lanes_in_a_corridor() {
    in_every_setting(|setting| {
        let mut site = Site::new(setting, 40.0, corridor(4.0, 20.0, 40.0));
        [true, false]
            .into_iter()
            .for_each(|is_forward| send_block(&mut site, (50, 10), 20.0, is_forward));
        let is_through =
            |(at, site): (usize, &Vec2)| if at < 50 { site.x > 20.0 } else { site.x < 0.0 };
        // The open cells of a terrain leave a slanting corridor room for one file each way.
        let limit = if setting.is_terrain && setting.yaw % 90.0 != 0.0 { 110.0 } else { 65.0 };
        let through = site.run(limit, |site| site.sites().iter().enumerate().all(is_through))?;
        site.run(30.0, Site::have_arrived).map(|_| through)
    });
}

#[test]
fn four_against_four_take_turns_before_they_enter_a_narrow_corridor() {
    in_every_setting(|setting| {
        let mut site = Site::new(setting, 22.0, corridor(1.5, 8.0, 22.0));
        [true, false]
            .into_iter()
            .for_each(|is_forward| send_block(&mut site, (4, 4), 8.0, is_forward));
        site.run(45.0, |site| {
            let sites = site.sites();
            assert!(
                !sites.chunks(4).all(|side| side.iter().any(|it| (0.3..7.7).contains(&it.x))),
                "{setting:?}: {sites:?}"
            );
            site.have_arrived()
        })
    });
}

#[test]
fn three_hundred_of_three_sizes_get_through_a_gap() {
    in_every_setting(|setting| {
        let mut site = Site::new(
            Setting { rate: setting.rate.min(30.0), ..setting },
            90.0,
            corridor(4.0, 5.0, 90.0),
        );
        for number in 0..300u16 {
            let radius =
                [1.5, 0.4, 0.4, 0.8, 0.4, 0.4, 0.8, 0.4, 0.4, 0.8][usize::from(number % 10)];
            let from = [-60.0 + 3.1 * f32::from(number / 20), -30.0 + 3.1 * f32::from(number % 20)];
            site.send(from, [50.0, 0.0], Gait::new(3.5), radius);
        }
        site.run(120.0, |site| site.sites().iter().all(|it| it.x > 5.0))
    });
}

#[test]
fn nobody_waits_30_seconds_in_any_corridor_or_on_stairs() {
    let seeds = std::env::var("CORRIDORS").map_or(24, |count| count.parse().unwrap());
    let run = |seed: u64| {
        let mut random = Random::new(seed);
        let setting = Setting {
            is_terrain: random.chance(0.4),
            yaw: random.between(0.0, 90.0),
            rate: [15.0, 30.0, 60.0][random.below(3)],
        };
        let (width, length) = (random.between(0.9, 3.0), [0.2, 3.0, 8.0][random.below(3)]);
        let has_stairs = !setting.is_terrain && length > 1.0 && random.chance(0.5);
        let stairs = (0..4u8).filter(|_| has_stairs).map(f32::from).map(|step| {
            OrientedBox::new(
                [0.5 * length, 0.09 * (step + 1.0), 0.0],
                [length - 0.6 * step, 0.18 * (step + 1.0), width],
            )
        });
        let mut site = Site::with_boxes(setting, 28.0, corridor(width, length, 28.0), stairs);
        let (count, is_mixed) = (2 + random.below(10) as u8, random.chance(0.5));
        for number in 0..2 * count {
            let radius = if is_mixed { [0.25, 0.4, 0.6][random.below(3)] } else { 0.4 };
            let (back, z) =
                (2.5 + 1.5 * f32::from(number / 8), 1.5 * f32::from(number / 2 % 4) - 2.25);
            let [from, to] = if number % 2 == 0 {
                [-back, length + 13.0 - back]
            } else {
                [length + back, back - 13.0]
            };
            site.send(
                [from, z],
                [to, z],
                WALK,
                if 2.0 * radius + 0.1 > width { 0.4 } else { radius },
            );
        }
        let result = site.run(120.0, Site::have_arrived).and_then(|_| {
            if site.longest_wait < 30.0 {
                Ok(())
            } else {
                Err(format!("one waited {} s", site.longest_wait))
            }
        });
        result.err().map(|error| format!("seed {seed}, {width:.2} by {length} m, {count} each, mixed {is_mixed}, stairs {has_stairs}: {error}"))
    };
    let failures: Vec<_> = (0..seeds).filter_map(run).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_group_with_one_goal_gathers_on_its_side_of_the_wall() {
    in_every_setting(|setting| {
        let mut site = Site::new(setting, 12.0, corridor(1.2, 0.2, 12.0));
        for number in 0..16u8 {
            site.send(
                [-3.0 - 1.1 * f32::from(number / 4), 1.1 * f32::from(number % 4) - 1.65],
                [2.0, 0.0],
                WALK,
                0.4,
            );
        }
        let time = site.run(40.0, Site::have_arrived)?;
        site.run(10.0, |_| false).unwrap_err();
        let sites = site.sites();
        assert!(
            sites.iter().all(|it| it.x > 0.2 && it.distance(Vec2::new(2.0, 0.0)) < 3.0),
            "{setting:?}: {sites:?}"
        );
        site.run(2.0, |_| false).unwrap_err();
        assert!(
            site.sites() == sites && site.arrivals == [1; 16],
            "{setting:?}: {:?}",
            site.arrivals
        );
        Ok(time)
    });
}

#[test]
fn those_who_are_pushed_off_their_places_go_back() {
    in_every_setting(|setting| {
        let mut site = Site::new(setting, 20.0, Vec::new());
        let places: Vec<_> = (0..6u8)
            .map(|number| [1.2 * f32::from(number / 3), 1.2 * f32::from(number % 3) - 1.2])
            .collect();
        places.iter().for_each(|&place| _ = site.send(place, place, WALK, 0.4));
        site.send([-5.0, 0.0], [12.0, 0.0], WALK, 0.4);
        let time = site.run(20.0, Site::have_arrived)?;
        site.run(8.0, |_| false).unwrap_err();
        let sites = site.sites();
        assert!(
            places.iter().zip(&sites).all(|(&place, site)| site.distance(place.into()) < 0.03)
                && site.arrivals == [1; 7],
            "{sites:?}"
        );
        Ok(time)
    });
}

#[test]
fn the_whole_queue_behind_a_sentry_says_who_blocks_it_and_goes_on_when_it_leaves() {
    in_every_setting(|setting| {
        let mut site = Site::new(setting, 20.0, corridor(1.2, 4.0, 20.0));
        let sentry = site.put([2.0, 0.0], WALK.with_gives_way(false), 0.4);
        send_block(&mut site, (12, 4), 4.0, true);
        let is_blocked = |(id, it): (_, &wayfold_agent::Follower)| {
            id == sentry
                || it.state() == State::Blocked
                    && matches!(it.stuck().unwrap().cause, Cause::Follower(_))
        };
        let time = site.run(25.0, |site| site.crowd.iter().all(is_blocked))?;
        assert!(
            site.crowd.iter().any(|(_, it)| it
                .stuck()
                .is_some_and(|stuck| stuck.cause == Cause::Follower(sentry)))
        );
        site.crowd.remove(sentry);
        site.run(30.0, Site::have_arrived).map(|_| time)
    });
}

#[test]
fn one_who_cannot_get_round_a_sentry_in_a_doorway_says_so() {
    in_every_setting(|setting| {
        let mut site = Site::new(setting, 12.0, corridor(1.2, 0.2, 12.0));
        let sentry = site.put([0.1, 0.0], WALK.with_gives_way(false), 0.4);
        let walker = site.send([-5.0, 0.0], [6.0, 0.0], WALK, 0.4);
        site.run(12.0, |site| {
            site.crowd
                .get(walker)
                .unwrap()
                .stuck()
                .is_some_and(|it| it.cause == Cause::Follower(sentry))
        })
    });
}
