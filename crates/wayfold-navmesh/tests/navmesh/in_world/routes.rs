//! Routes through the hierarchy.

use wayfold_navmesh::Floors;
use wayfold_navmesh::Router;
use wayfold_navmesh::core::{AreaId, Profile};
use wayfold_query::{Agent, Method, Reason, Request, Status, World};

use super::{Case, plain_world, route, two_rooms};
use crate::judge::Judge;
use crate::level::{Level, slab};
use crate::random_levels::seeds;

#[test]
fn routes_on_random_levels_are_walkable_and_cost_what_dijkstra_says() {
    let (mut lengths, mut found) = ([0.0; 2], 0);
    for seed in seeds() {
        let Case { level, agent, world, pairs, .. } = Case::new(seed, 24);
        let (judge, navmesh) = (Judge::new(&level, &agent), level.layer(&agent));
        for (at, [from, to]) in pairs.into_iter().enumerate() {
            let request = Request::new(from, to);
            let [own, flat] = [Method::Regions, Method::Dijkstra].map(|method| {
                world.route(&request.clone().with_method(method)).unwrap().route().cloned()
            });
            let alone = Router::new().route(&navmesh, from, to).map(|it| it.length()).ok();
            assert_eq!(own.is_some(), alone.is_some(), "seed {seed}, {from} to {to}");
            assert_eq!(own.as_ref().map(|it| it.units()), flat.map(|it| it.units()), "seed {seed}");
            let Some((own, alone)) = own.zip(alone) else { continue };
            let points = own.points();
            assert!(
                points[0].distance(from) < 0.04 && points[points.len() - 1].distance(to) < 0.04
            );
            if at < 4 {
                judge.allows(points).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
            }
            (lengths, found) =
                ([lengths[0] + own.length(), lengths[1] + f64::from(alone)], found + 1);
        }
    }
    assert!(found > 200 && lengths[0] < 1.01 * lengths[1], "{found}: {lengths:?}");
}

#[test]
fn a_route_over_several_tiles_is_one_straight_line() {
    let (world, _) = plain_world(&Level::of([slab([0.0, 100.0], [0.0, 60.0], 0.0)]));
    let route = route(&world, [3.0, 0.0, 4.0], [91.0, 0.0, 47.0]);
    assert_eq!(route.points().len(), 2, "{route:?}");
    assert!((route.cost() - f64::hypot(88.0, 43.0)).abs() < 1e-4);
}

#[test]
fn one_bake_serves_every_radius_and_says_when_size_is_in_the_way() {
    let (world, _) = plain_world(&two_rooms(1.5));
    let status = |radius| {
        let request = Request::new([2.0, 0.0, 2.0], [38.0, 0.0, 2.0]);
        world.route(&request.with_agent(Agent::new().with_radius(radius))).unwrap().status
    };
    assert_eq!([0.1, 0.72].map(status), [Status::Found, Status::Found]);
    assert_eq!(status(0.78), Status::Unreachable(Reason::Size));
    let giant =
        Request::new([2.0, 0.0, 2.0], [9.0, 0.0, 2.0]).with_agent(Agent::new().with_radius(60.0));
    assert!(world.route(&giant).unwrap_err().to_string().contains("radius"));
}

#[test]
fn a_costly_area_is_gone_round_and_paid_for() {
    let part = |x, z| Level::of([slab(x, z, 0.0)]).geometry();
    let mut builder = World::builder();
    let mud = builder.add_area("mud", 10.0).unwrap();
    let floors = Floors::builder().geometry(&part([0.0, 30.0], [0.0, 12.0]));
    builder
        .add_floors("yard", floors.painted(&part([10.0, 20.0], [0.0, 8.0]), mud).bake().unwrap())
        .unwrap();
    let world = builder.build().unwrap();

    let round = route(&world, [2.0, 0.0, 2.0], [28.0, 0.0, 2.0]);
    assert!((30.0..30.6).contains(&round.cost()), "{round:?}");
    assert!((route(&world, [12.0, 0.0, 2.0], [13.0, 0.0, 2.0]).cost() - 10.0).abs() < 1e-4);

    let wader = Profile::default().with_area_cost(mud, 1.0).with_area_cost(AreaId::GROUND, 1.0);
    let request = Request::new([2.0, 0.0, 2.0], [28.0, 0.0, 2.0]).with_agent(wader);
    assert!((world.route(&request).unwrap().into_route().unwrap().cost() - 26.0).abs() < 1e-4);
}
