//! Whatever is loaded, dropped, edited and saved, a streamed world says what the whole one does, or what it lacks.

use wayfold_file::{BakedWorld, SavedState, SectorFile, Streamer};
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Obstacle, Random, Vec3};
use wayfold_query::terrain::Wrap;
use wayfold_query::{Accuracy, Answer, FieldRequest, RequestError, Route, Status, World};

use crate::city::{city, streets};
use crate::county::{self, bake, county, hall, open};

/// One file, streamed and whole.
struct Pair {
    file: SectorFile,
    streamer: Streamer,
    streamed: World,
    baked: BakedWorld,
    whole: World,
    /// Whether edits may have given the two navmeshes other numbers, by which ties break.
    is_edited: bool,
    case: String,
}

impl Pair {
    fn new(bytes: &[u8], budget: usize) -> Self {
        let (file, baked) = (open(bytes), BakedWorld::from_bytes(bytes).unwrap());
        let (streamer, streamed, whole) =
            (Streamer::new(file.clone(), budget), file.world(), baked.world().clone());
        Self { file, streamer, streamed, baked, whole, is_edited: false, case: String::new() }
    }

    fn play(&mut self, seed: u64, turns: usize) {
        let (mut random, hut) = (Random::new(seed), county::hut());
        let sectors: Vec<_> = self.file.grid().sectors().collect();
        for turn in 0..turns {
            self.case = format!("seed {seed}, turn {turn}");
            let sector = sectors[random.below(sectors.len())];
            match random.below(20) {
                0..=2 => {
                    self.streamed =
                        self.streamed.with_sector(&self.file.read(sector).unwrap()).unwrap();
                }
                3..=5 => self.streamed = self.streamed.without_sector(sector),
                6 => {
                    self.streamed = sectors
                        .iter()
                        .fold(self.streamed.clone(), |it, &gone| it.without_sector(gone));
                }
                // The first turns are on the world as it was baked.
                7..=11 if turn > turns / 4 => {
                    let (at, seed) = (county::place(&self.whole, &mut random), random.bits());
                    let streamed = self
                        .streamer
                        .answer(&mut self.streamed, |it| county::edited(it, &hut, at, seed));
                    match (streamed.unwrap(), county::edited(&self.whole, &hut, at, seed)) {
                        (Ok(streamed), Ok(whole)) => {
                            (self.streamed, self.whole, self.is_edited) = (streamed, whole, true);
                        }
                        (streamed, whole) => {
                            assert_eq!(streamed.err(), whole.err(), "{}", self.case);
                        }
                    }
                }
                12 if random.chance(0.3) => self.save(&mut random),
                // The levels of an exact world take far longer to repair.
                13 if random.chance(if self.whole.accuracy() == Accuracy::Exact {
                    0.1
                } else {
                    0.5
                }) =>
                {
                    self.repair(&mut random);
                }
                14 | 15 => self.ask_for_another_size(&mut random),
                16 => self.ask_for_costs(&mut random),
                _ => self.ask(&mut random),
            }
        }
    }

    fn ask(&mut self, random: &mut Random) {
        let &(ref request, [from, to], ref agent) = &county::request(&self.whole, random);
        let (case, whole) =
            (format!("{}: {request:?}", self.case), self.whole.route(request).unwrap());
        let at_once = self.streamed.route(request);
        let answer =
            self.streamer.answer(&mut self.streamed, |it| it.route(request)).unwrap().unwrap();
        match at_once {
            Err(RequestError::NotLoaded(lacking)) => assert!(!lacking.sectors.is_empty()),
            at_once => assert_eq!(at_once.as_ref(), Ok(&answer), "{case}"),
        }
        assert_eq!(outcome(&answer), outcome(&whole), "{case}");
        if !self.is_edited {
            assert_eq!(
                answer.route().map(Route::points),
                whole.route().map(Route::points),
                "{case}"
            );
        }

        let seed = random.bits();
        let others = |world: &World| {
            let cost = world.plan(request).map(|it| it.route().map(|plan| plan.cost));
            let stop =
                world.raycast(from, to, agent).map(|it| it.map(|stop| (stop * 100.0).round()));
            let is_anywhere = world.random_point(seed, from, 20.0, agent).map(|it| it.is_some());
            let is_valid =
                whole.route().filter(|_| !self.is_edited).map(|route| world.blockage(route, agent));
            let partial = world.route(&request.clone().with_partial(true)).map(|it| it.status);
            let hindrance = world
                .hindrance(request)
                .map(|it| (it.narrowest.is_some(), it.obstacles.is_empty()));
            (cost, stop, is_anywhere, world.explain(from, agent), is_valid, partial, hindrance)
        };
        assert_eq!(
            self.streamer.answer(&mut self.streamed, others).unwrap(),
            others(&self.whole),
            "{case}"
        );
    }

    /// A profile that was not baked gives the whole world's cost, and one answer whatever else is loaded.
    fn ask_for_another_size(&mut self, random: &mut Random) {
        let (request, [from, to], agent) = county::request(&self.whole, random);
        let agent = &agent.with_radius([0.1, 0.3, 0.7, 1.3][random.below(4)]);
        let request = &request.with_agent(agent.clone());
        let ask = |world: &World| {
            let stop =
                world.raycast(from, to, agent).map(|it| it.map(|stop| (stop * 100.0).round()));
            world
                .route(request)
                .map(|it| (outcome(&it), stop, it.route().map(|route| route.points().to_vec())))
        };
        let case = format!("{}: {request:?}", self.case);
        let (answer, whole) = (
            self.streamer.answer(&mut self.streamed, ask).unwrap().unwrap(),
            ask(&self.whole).unwrap(),
        );
        assert_eq!((&answer.0, &answer.1), (&whole.0, &whole.1), "{case}");

        let all = self
            .file
            .grid()
            .sectors()
            .filter(|&it| !self.streamed.has_sector(it) && random.chance(0.7));
        let fuller = all.fold(self.streamed.clone(), |world, it| {
            world.with_sector(&self.file.read(it).unwrap()).unwrap()
        });
        assert_eq!(ask(&fuller), Ok(answer), "{case}");
    }

    fn ask_for_costs(&mut self, random: &mut Random) {
        let (_, [from, to], agent) = county::request(&self.whole, random);
        let agent = &if random.chance(0.3) { agent.with_radius(0.6) } else { agent };
        let request = FieldRequest::new(from)
            .with_agent(agent.clone())
            .with_max_cost(random.between(5.0, 90.0).into());
        let near = [0; 8].map(|_| {
            from + Vec3::new(random.between(-40.0, 40.0), 0.0, random.between(-40.0, 40.0))
        });
        let ask = |world: &World| {
            let (field, reach) = (world.field(&request)?, world.reach(&request)?);
            let costs = near.map(|at| (field.cost(at), reach.cost(at.xz())));
            let route = field.route(near[0]).map(|it| outcome(&it))?;
            let matrix = world.cost_matrix([from], [to, near[1]], agent)?;
            Ok::<_, RequestError>((
                costs,
                route,
                field.nodes().count(),
                [0, 1].map(|at| matrix.units(0, at)),
            ))
        };
        assert_eq!(
            self.streamer.answer(&mut self.streamed, ask).unwrap(),
            ask(&self.whole),
            "{}: {request:?}",
            self.case
        );
    }

    /// Repairs the levels as far as the loaded sectors allow, or all of them.
    fn repair(&mut self, random: &mut Random) {
        self.streamed = match random.chance(0.5) {
            true => self.streamed.refreshed(),
            false => self.streamer.answer(&mut self.streamed, World::refreshed).unwrap(),
        };
    }

    /// Saves either world, and holds what is restored to the whole one.
    fn save(&mut self, random: &mut Random) {
        let state =
            SavedState::from_bytes(&self.file.state_of(&self.streamed, None).unwrap().to_bytes())
                .unwrap();
        let (whole, streamed) =
            (self.baked.restore(&state).unwrap(), self.file.restore(&state).unwrap());
        assert!(
            whole.is_exact && streamed.skipped.is_empty(),
            "{}: {:?}",
            self.case,
            streamed.skipped
        );
        let mut restored = streamed.world;
        for request in (0..4).map(|_| county::request(&self.whole, random).0) {
            let expected = outcome(&self.whole.route(&request).unwrap());
            assert_eq!(
                outcome(&whole.world.route(&request).unwrap()).0,
                expected.0,
                "{}",
                self.case
            );
            let answer =
                self.streamer.answer(&mut restored, |it| it.route(&request)).unwrap().unwrap();
            assert_eq!(outcome(&answer).0, expected.0, "{}: {request:?}", self.case);
            if self.whole.accuracy() == Accuracy::Exact {
                assert_eq!(outcome(&answer), expected, "{}: {request:?}", self.case);
            }
        }
    }
}

/// Its status and its cost.
fn outcome(answer: &Answer) -> (Status, Option<u32>) {
    (answer.status.clone(), answer.route().map(|route| route.units().units()))
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("WAYFOLD_SEEDS").map_or(3, |count| count.parse().unwrap())
}

fn play(world: World) {
    let bytes = bake(world);
    seeds().for_each(|seed| Pair::new(&bytes, 300_000 * (seed as usize % 3)).play(seed, 100));
}

#[test]
fn a_compact_world_agrees_with_itself_whole() {
    play(county(Accuracy::compact(4), Wrap::None));
}

#[test]
fn an_exact_world_does() {
    play(county(Accuracy::Exact, Wrap::None));
}

#[test]
fn a_wrapping_world_that_was_baked_with_obstacles_does() {
    let mut edit = county(Accuracy::compact(4), Wrap::Both).edit();
    for at in [[66.0, 0.0, 68.0], [0.0, 0.0, 40.0], [260.0, 0.0, 50.0]] {
        edit.add_obstacle(Obstacle::circle(at, 1.5, 12.0)).unwrap();
    }
    play(edit.commit().unwrap().0);
}

#[test]
fn a_bare_terrain_does() {
    play(county::wilderness());
}

#[test]
fn a_mesh_level_does() {
    play(hall());
}

#[test]
fn a_city_with_wide_roads_and_buildings_does() {
    play(city());
}

#[test]
fn a_network_of_streets_does() {
    play(streets(100, 24));
}
