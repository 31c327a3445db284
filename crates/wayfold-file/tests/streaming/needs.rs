//! Which sectors a question takes, and what a world holds on to.

use std::task::Poll;

use wayfold_file::{BakedWorld, Fault, Streamer};
use wayfold_query::core::{Obstacle, OrientedBox, Random, Vec3};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{Building, GenerateSettings, Geometry};
use wayfold_query::{
    Accuracy, Agent, BuildError, FieldRequest, Reason, Request, RequestError, Sector, Status, World,
};

use crate::county::{bake, open};

/// 24 sectors in a row, with walls to wind between.
pub(crate) fn strip() -> Vec<u8> {
    let is_open = |x: u32, z: u32| x % 48 != 24 || (z < 8) == (x % 96 == 24) && z.abs_diff(24) > 16;
    let heights = Heightfield::from_fn(1536, 48, |x, z| is_open(x, z).then_some(0.01 * x as f32));
    let mut builder = World::builder();
    builder.set_terrain(Terrain::new(heights.unwrap()));
    builder.set_accuracy(Accuracy::compact(4));
    builder.set_tile(16);
    bake(builder.build().unwrap())
}

pub(crate) fn end_to_end() -> Request {
    Request::new([3.0, 20.0], [1530.0, 20.0])
}

pub(crate) fn columns(world: &World) -> Vec<u32> {
    world.loaded_sectors().map(|it| it.sector().column).collect()
}

fn lacking<T: std::fmt::Debug>(outcome: Result<T, RequestError>) -> Vec<u32> {
    let Err(RequestError::NotLoaded(lacking)) = outcome else { panic!("{outcome:?}") };
    lacking.sectors.iter().map(|it| it.column).collect()
}

#[test]
fn reachability_takes_the_sectors_of_the_ends_and_a_plan_those_near_them() {
    let bytes = strip();
    let (file, whole) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap().into_world());
    let (mut streamer, mut world, request) =
        (Streamer::new(file.clone(), 0), file.world(), end_to_end());
    assert_eq!(lacking(world.route(&request)), [0, 23]);

    assert_eq!(
        streamer.answer(&mut world, |it| it.reachable(&request)).unwrap(),
        Ok(Status::Found)
    );
    assert_eq!(columns(&world), [0, 23]);

    let plan =
        streamer.answer(&mut world, |it| it.plan(&request)).unwrap().unwrap().into_route().unwrap();
    let exact = whole.plan(&request).unwrap().into_route().unwrap();
    assert!(
        columns(&world).iter().all(|column| !(3..21).contains(column)),
        "{:?}",
        columns(&world)
    );
    assert_eq!(plan.cost, exact.cost);
    assert!(plan.portals.len() > 20 && plan.portals.iter().all(|it| exact.portals.contains(it)));

    // All that lies between is named at once.
    assert_eq!(lacking(world.route(&request)).len() + columns(&world).len(), 24);
}

#[test]
fn a_plan_takes_the_sectors_of_an_obstacle_that_it_meets() {
    let file = open(&strip());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), 0), file.world());
    let plan = |world: &World| world.plan(&end_to_end()).map(|it| it.into_route().unwrap());
    let before = streamer.answer(&mut world, plan).unwrap().unwrap();
    let block = |world: &World| {
        let mut edit = world.edit();
        edit.add_obstacle(Obstacle::circle([768.0, 8.0, 24.0], 12.0, 9.0))?;
        edit.commit()
    };
    assert!(matches!(block(&world), Err(BuildError::NotLoaded(_))));
    let edited = streamer.answer(&mut world, block).unwrap().unwrap().0;
    let mut world = file.grid().sectors().fold(edited, |world, gone| world.without_sector(gone));

    let after = streamer.answer(&mut world, plan).unwrap().unwrap();
    assert!(after.cost > before.cost + 1.0);
    assert!(columns(&world).contains(&12) && !columns(&world).contains(&6));
    let is_stale = |way| streamer.answer(&mut world, |it| it.is_stale(way, &Agent::new())).unwrap();
    assert_eq!([&before, &after].map(is_stale), [true, false]);
}

#[test]
fn a_course_is_refined_as_its_sectors_arrive() {
    let file = open(&strip());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), 0), file.world());
    let plan = streamer
        .answer(&mut world, |it| it.plan(&end_to_end()))
        .unwrap()
        .unwrap()
        .into_route()
        .unwrap();
    let (mut course, mut at, mut cost) = (plan.course(), Vec3::new(3.0, 0.03, 20.0), 0.0);
    while !course.is_finished() {
        let stretch = streamer
            .answer(&mut world, |it| course.next_stretch(it, &Agent::new()))
            .unwrap()
            .unwrap()
            .unwrap();
        assert!(
            stretch.points()[0].distance(at) < 0.01 && columns(&world).len() <= 8,
            "{:?}",
            columns(&world)
        );
        (at, cost) = (*stretch.points().last().unwrap(), cost + stretch.cost());
    }
    assert!(at.x == 1530.0 && cost < plan.cost);
}

#[test]
fn a_query_in_slices_names_its_sectors_and_goes_on_naming_them() {
    let file = open(&strip());
    let mut query = file.world().query(end_to_end()).unwrap();
    for _ in 0..2 {
        let Poll::Ready(outcome) = query.resume(1) else { panic!("it has nothing to work on") };
        assert_eq!(lacking(outcome), [0, 23]);
    }
}

#[test]
fn what_goes_all_through_the_world_comes_to_ask_for_all_of_it() {
    let bytes = strip();
    let (file, whole) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap().into_world());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), 0), file.world());
    let wide = end_to_end().with_agent(Agent::new().with_radius(1.2));
    let field = FieldRequest::new([3.0, 20.0]);

    let ask = |world: &World| {
        (world.route(&wide), world.field(&field).map(|it| it.route([1530.0, 20.0])))
    };
    assert_eq!(streamer.answer(&mut world, ask).unwrap(), ask(&whole));
    let Fault::Invalid(why) = BakedWorld::new(world).to_bytes().unwrap_err().fault else {
        panic!()
    };
    assert!(why.to_string().contains("streamed"), "{why}");
}

#[test]
fn another_size_a_field_and_a_matrix_take_the_sectors_that_they_come_to() {
    let file = open(&strip());
    let (from, to, wide) = ([750.0, 20.0], [790.0, 20.0], Agent::new().with_radius(1.2));
    let questions: [&dyn Fn(&World) -> _; 3] = [
        &|world| {
            Some(
                world.route(&Request::new(from, to).with_agent(wide.clone())).ok()?.route()?.cost(),
            )
        },
        &|world| world.field(&FieldRequest::new(to).with_max_cost(60.0)).ok()?.cost(from),
        &|world| world.cost_matrix([from], [to], &wide).ok()?.cost(0, 0),
    ];
    for ask in questions {
        let mut world = file.world();
        assert!(
            Streamer::new(file.clone(), 0)
                .answer(&mut world, ask)
                .unwrap()
                .is_some_and(|cost| cost >= 40.0)
        );
        assert!(
            columns(&world).iter().all(|column| (10..15).contains(column)),
            "{:?}",
            columns(&world)
        );
    }
}

#[test]
fn a_narrow_gap_far_from_both_ends_is_known_to_be_the_reason_and_is_found_when_asked_for() {
    let mut terrain = Terrain::new(Heightfield::flat(1536, 48).unwrap());
    for z in [9.7, 35.3] {
        terrain.add_occluder(OrientedBox::new([800.0, 1.5, z], [0.4, 3.0, 25.0])).unwrap();
    }
    let bytes = bake(World::from_terrain(terrain).unwrap());
    let (file, whole) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap().into_world());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), 0), file.world());
    let status = streamer.answer(&mut world, |it| it.reachable(&end_to_end())).unwrap();
    assert_eq!((status, columns(&world)), (Ok(Status::Unreachable(Reason::Size)), vec![0, 23]));

    let ask = |world: &World| {
        (world.hindrance(&end_to_end()), world.route(&end_to_end().with_partial(true)))
    };
    let (hindrance, partial) = streamer.answer(&mut world, ask).unwrap();
    assert!(
        hindrance.as_ref().unwrap().narrowest.is_some_and(|it| (it.point.x - 800.0).abs() < 0.5)
    );
    assert_eq!((hindrance, partial), ask(&whole));
}

#[test]
fn a_repair_gives_long_plans_their_levels_back() {
    let file = open(&strip());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), usize::MAX), file.world());
    let wall = |world: &World| {
        let mut edit = world.edit();
        edit.add_occluder(OrientedBox::new([768.0, 8.0, 24.0], [2.0, 9.0, 30.0]))?;
        edit.commit()
    };
    let edited = streamer.answer(&mut world, wall).unwrap().unwrap().0;
    let plan_on = |world: &World| {
        let mut world =
            file.grid().sectors().fold(world.clone(), |world, gone| world.without_sector(gone));
        assert!(!world.needs_refresh());
        let plan =
            Streamer::new(file.clone(), 0).answer(&mut world, |it| it.plan(&end_to_end())).unwrap();
        (plan.unwrap().into_route().unwrap().cost, columns(&world))
    };
    let (mut world, mut rounds) = (edited.clone(), 0);
    loop {
        let mut refresh = world.refresh();
        while refresh.resume(500).is_pending() {}
        let lacking = refresh.lacking();
        (world, rounds) = (refresh.finish(&world), rounds + 1);
        let Some(lacking) = lacking else { break };
        streamer.request(&lacking);
        streamer.update(&mut world, usize::MAX);
        assert!(world.needs_refresh() && rounds < 9);
    }
    let [before, after] = [&edited, &world].map(plan_on);
    assert!(rounds > 1 && before.0 == after.0, "{before:?} {after:?}");
    assert!(
        before.1.contains(&12) && after.1.iter().all(|column| !(3..21).contains(column)),
        "{before:?} {after:?}"
    );
}

#[test]
fn a_slow_search_keeps_its_first_sectors_until_it_has_its_last() {
    let file = open(&strip());
    let (mut streamer, mut world, mut query) = (Streamer::new(file.clone(), 0), file.world(), None);
    let request =
        Request::new([3.0, 20.0], [700.0, 20.0]).with_agent(Agent::new().with_radius(0.7));
    let answer = (0..40_000).find_map(|_| {
        streamer.update(&mut world, 20_000);
        if query.is_none() && streamer.due(&world).is_empty() {
            query = world.query(request.clone()).ok();
        }
        let Poll::Ready(outcome) = query.as_mut()?.resume(100) else { return None };
        query = None;
        let Err(RequestError::NotLoaded(lacking)) = outcome else { return Some(outcome) };
        streamer.request(&lacking);
        None
    });
    assert_eq!(answer.unwrap().unwrap().status, Status::Found);
    (0..70).for_each(|_| _ = streamer.update(&mut world, 0));
    assert_eq!(world.sector_bytes(), 0);
}

#[test]
fn a_walk_on_level_ground_takes_no_sector_elsewhere() {
    let file = open(&bake(
        World::from_terrain(Terrain::new(Heightfield::flat(400, 48).unwrap())).unwrap(),
    ));
    let (mut world, request) = (file.world(), Request::new([280.0, 20.0], [290.0, 25.0]));
    let answer = Streamer::new(file, 0).answer(&mut world, |it| it.route(&request)).unwrap();
    assert_eq!((answer.unwrap().status, columns(&world)), (Status::Found, vec![4]));
}

#[test]
fn a_field_is_renewed_onto_new_sectors_only_together_with_its_own() {
    let file = open(&strip());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), 0), file.world());
    let request = FieldRequest::new([750.0, 20.0]).with_max_cost(9.0);
    let field = streamer.answer(&mut world, |it| it.field(&request)).unwrap().unwrap();
    assert!(field.renewed(&file.world()).is_ok());

    let elsewhere = file.world().with_sector(&file.read(Sector::new(0, 0)).unwrap()).unwrap();
    assert!(!field.is_stale(&elsewhere));
    assert_eq!(lacking(field.renewed(&elsewhere)), [11]);
}

#[test]
fn nothing_stays_behind_of_sectors_and_obstacles_that_have_gone() {
    let file = open(&strip());
    let sectors: Vec<_> =
        (10..14).map(|column| file.read(Sector::new(column, 0)).unwrap()).collect();
    let (mut world, mut sizes) = (file.world(), Vec::new());
    for turn in 0..100_000 / sectors.len() {
        world = sectors.iter().fold(world, |world, sector| world.with_sector(sector).unwrap());
        if turn % 1000 == 0 {
            let mut edit = world.edit();
            let id = edit
                .add_obstacle(Obstacle::circle([700.0 + turn as f32 / 200.0, 8.0, 20.0], 2.0, 9.0))
                .unwrap();
            edit = edit.commit().unwrap().0.edit();
            edit.remove_obstacle(id);
            world = edit.commit().unwrap().0;
        }
        world = sectors.iter().fold(world, |world, sector| world.without_sector(sector.sector()));
        sizes.extend((turn % 1000 == 0).then(|| world.summary().bytes));
    }
    assert!(world.sector_bytes() == 0 && sizes[sizes.len() - 1] < sizes[0] * 21 / 20, "{sizes:?}");
}

/// Smoothing looks round the corners of tiles, and the tile beyond one may be missing.
#[test]
fn a_route_past_the_corner_of_a_missing_sector_asks_for_it() {
    let mut random = Random::new(2);
    let mut anywhere = |y| Vec3::new(random.between(1.0, 127.0), y, random.between(1.0, 127.0));
    let posts = Vec::from_iter((0..60).map(|_| OrientedBox::new(anywhere(1.0), [1.5, 2.0, 1.5])));
    let floor = OrientedBox::new([64.0, -0.1, 64.0], [128.0, 0.2, 128.0]);
    let geometry = Geometry::new(posts.into_iter().chain([floor]), []).unwrap();
    let (mut builder, settings) = (World::builder(), GenerateSettings::default());
    builder.add_structure("yard", Building::generate(geometry, &[], &settings).unwrap()).unwrap();
    let baked = BakedWorld::new(builder.build().unwrap()).with_sector_side(32).unwrap();
    let bytes = baked.to_bytes().unwrap();
    let (file, whole) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap());
    let sectors = Vec::from_iter(file.grid().sectors().map(|it| file.read(it).unwrap()));

    for _ in 0..300 {
        let (request, mut world) = (Request::new(anywhere(0.0), anywhere(0.0)), file.world());
        while let Err(RequestError::NotLoaded(lacking)) = world.route(&request) {
            let wanted = sectors.iter().filter(|it| lacking.sectors.contains(&it.sector()));
            world = wanted.fold(world, |world, it| world.with_sector(it).unwrap());
        }
        let points = |world: &World| Some(world.route(&request).ok()?.route()?.points().to_vec());
        assert_eq!(points(&world), points(whole.world()));
    }
}
