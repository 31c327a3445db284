//! Compact worlds, against a Dijkstra that shares no code with the library.

use std::task::Poll;

use wayfold_query::core::{Access, NodeId, Obstacle, OrientedBox, Random};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Accuracy, Agent, FieldRequest, Hop, Method, Request, Status, World};
use wayfold_scenes::has_navmesh;
use wayfold_scenes::{
    Cell, Edited, Ground, Oracle, Sketch, generated, random_access, random_profile,
};

use crate::{between, compact_sketch};

/// A few nodes that a request can name.
fn some_nodes(oracle: &Oracle, cells: usize, random: &mut Random) -> Vec<usize> {
    let is_usable = |&node: &usize| {
        if node < cells { oracle.open[node] } else { !oracle.edges[node].is_empty() }
    };
    let open: Vec<_> = (0..oracle.open.len()).filter(is_usable).collect();
    (0..7).filter_map(|_| open.get(random.below(open.len())).copied()).collect()
}

/// The oracle, with every step to or from a sample on a tile's border made dearer by the way to a portal
/// and back. No compact route may cost more than its best.
fn with_detours(mut oracle: Oracle, sketch: &Sketch) -> Oracle {
    let Accuracy::Compact { spacing, .. } = sketch.accuracy else { return oracle };
    let (columns, cells) = (sketch.ground.columns, sketch.ground.cells.len());
    let steps = oracle.edges[..cells].iter().flatten().filter(|edge| edge.0 < cells);
    let detour = 2.0 * f64::from(spacing - 1) * steps.fold(0.0, |most, edge| edge.1.max(most));
    let is_line = |at: usize| at.is_multiple_of(sketch.tile as usize);
    // A wrapped axis may have smaller tiles.
    let is_border = |node: usize| {
        is_line(node % columns) || is_line(node / columns) || sketch.ground.wrap != [false; 2]
    };
    for (from, edges) in oracle.edges.iter_mut().enumerate() {
        for (to, cost) in edges {
            let ends = [from, *to].into_iter().filter(|&end| end < cells && is_border(end));
            *cost += detour * ends.count() as f64;
        }
    }
    oracle
}

#[test]
fn through_any_edits_every_agent_reaches_what_dijkstra_does_within_the_bound() {
    let (mut found, mut missed, mut dearer) = (0, 0, 0);
    for seed in 0..120 {
        let mut random = Random::new(seed);
        let mut edited = Edited::new(compact_sketch(&mut random));
        let profiles = [edited.sketch.profile.clone(), random_profile(&mut random)];
        let access = random_access(&mut random, &edited.sketch);
        for round in 0..6 {
            for profile in &profiles {
                let (world, oracle) = (&edited.world, edited.oracle(profile, &access));
                let agent = Agent::from(profile.clone()).with_access(access.clone());
                let nodes = some_nodes(&oracle, edited.sketch.ground.cells.len(), &mut random);
                let Some((&start, goals)) = nodes.split_first() else { continue };
                let scale = world.cost_scale().units_per_metre();
                let best = oracle.units_from(start, scale);
                let most = with_detours(edited.oracle(profile, &access), &edited.sketch);
                let most = most.units_from(start, scale);
                for &goal in goals {
                    let request = between(oracle.positions[start], oracle.positions[goal], &agent);
                    let plan = world.plan(&request).unwrap().into_route().ok();
                    let cost = plan.as_ref().map(|plan| (plan.cost * scale).round() as u64);
                    if has_navmesh(world, &agent) {
                        assert!(
                            most[goal].is_none_or(|most| cost.is_some_and(|cost| cost <= most)),
                            "seed {seed}, {round}"
                        );
                        continue;
                    }
                    assert_eq!(plan.is_some(), best[goal].is_some(), "seed {seed}, {round}");
                    let Some(plan) = plan else {
                        missed += 1;
                        continue;
                    };
                    let units = (plan.cost * scale).round() as u64;
                    assert!(
                        (best[goal]..=most[goal]).contains(&Some(units)),
                        "seed {seed}, {round}"
                    );
                    (found, dearer) = (found + 1, dearer + usize::from(Some(units) > best[goal]));

                    let route = world.route(&request).unwrap().into_route().unwrap();
                    let end = oracle.follow(start, route.points()).map(|(end, _)| end);
                    // The oracle knows a route by its points, which a link's stubs are not among.
                    assert!(end == Some(goal) || world.links().next().is_some(), "seed {seed}");
                    assert!(u64::from(route.units().units()) <= units, "seed {seed}, {round}");
                    let smoothed = world.route(&request.with_smooth(true)).unwrap();
                    assert_eq!(smoothed.status, Status::Found, "seed {seed}, {round}");
                }
            }
            let report = edited.edit(&mut random, round < 3);
            assert!(round >= 3 || !report.dropped_landmarks, "seed {seed}");
            if random.chance(0.3) {
                edited.world = edited.world.refreshed();
            }
        }
    }
    assert!(found.min(missed).min(dearer) > 300, "{:?}", [found, missed, dearer]);
}

#[test]
fn a_field_is_exact_near_its_target_and_leads_downhill_from_every_node_that_can_reach_it() {
    let mut steps = 0;
    for seed in 200..260 {
        let mut random = Random::new(seed);
        let sketch = compact_sketch(&mut random);
        let (world, cells) = (sketch.world(), sketch.ground.cells.len());
        let mut oracle = Oracle::new(&sketch, &sketch.profile, &Access::default());
        let Some(&target) = some_nodes(&oracle, cells, &mut random).first() else { continue };
        let request = FieldRequest::new(oracle.positions[target]).with_snap(0.0);
        let field = world.field(&request).unwrap();

        let forward = std::mem::replace(&mut oracle.edges, vec![Vec::new(); oracle.open.len()]);
        for (from, edges) in forward.iter().enumerate() {
            edges.iter().for_each(|&(to, cost)| oracle.edges[to].push((from, cost)));
        }
        let scale = world.cost_scale().units_per_metre();
        let best = oracle.units_from(target, scale);
        for node in (0..cells).filter(|&node| oracle.open[node]) {
            let (terrain, id) = (world.graph_id("terrain").unwrap(), NodeId(node as u32));
            let own = field.node(terrain, id);
            assert_eq!(own.is_some(), best[node].is_some(), "seed {seed}, node {node}");
            let Some(own) = own else { continue };
            assert!(Some(own.units.units().into()) >= best[node], "seed {seed}");
            let is_near = |best: u64| {
                best as f64
                    <= 1.5
                        * f64::from(sketch.tile)
                        * f64::from(world.terrain().unwrap().cell_size().max_element())
                        * scale
            };
            assert!(
                !best[node].is_some_and(is_near) || best[node] == Some(own.units.units().into()),
                "seed {seed}, node {node}"
            );
            if let Some(Hop { to, .. }) = field.next(terrain, id) {
                assert!(field.node(to.graph, to.node).unwrap().units < own.units, "seed {seed}");
                steps += 1;
            }
        }
        assert_eq!(field.nodes().count(), best.iter().flatten().count(), "seed {seed}");
    }
    assert!(steps > 10_000, "{steps}");
}

#[test]
fn slices_and_the_order_of_edits_do_not_show() {
    for seed in 300..340 {
        let mut random = Random::new(seed);
        let mut edited = Edited::new(compact_sketch(&mut random));
        let (before, positions) = (edited.world.clone(), edited.sketch.positions());
        (0..3).for_each(|_| _ = edited.edit(&mut random, true));
        let mut edit = edited.world.edit();
        edited.world.obstacles().for_each(|(id, _)| _ = edit.remove_obstacle(id));
        let after = edit.commit().unwrap().0;

        let agent = Agent::from(random_profile(&mut random));
        for _ in 0..10 {
            let [from, to] = [0; 2].map(|_| positions[random.below(positions.len())]);
            let request = Request::new(from, to).with_agent(agent.clone());
            let mut query = edited.world.query(request.clone()).unwrap();
            let sliced = std::iter::repeat_with(|| query.resume(7)).find(Poll::is_ready);
            assert_eq!(sliced, Some(Poll::Ready(edited.world.route(&request))), "seed {seed}");

            let [then, now] = [&before, &after].map(|world| world.route(&request).unwrap());
            let [then, now] = [&then, &now].map(|answer| answer.route().map(|it| it.points()));
            assert_eq!(then, now, "seed {seed}");
        }
    }
}

#[test]
fn a_gap_between_two_portals_is_found_and_keeps_the_landmarks() {
    let sketch = Sketch::level(200, 65, |_, _| false).with_tile(32);
    let world = Sketch { accuracy: Accuracy::COMPACT, ..sketch }.world();
    // A wall along a border, but for row 20.
    let mut edit = world.edit();
    for (middle, rows) in [(9.5, 20.0), (42.5, 44.0)] {
        let wall = OrientedBox::new([96.0, 1.0, middle], [1.0, 2.0, rows]);
        edit.add_obstacle(Obstacle::from(wall)).unwrap();
    }
    let (world, report) = edit.commit().unwrap();
    assert!(!report.dropped_landmarks);

    let request = Request::new([2.0, 20.0], [190.0, 20.0]);
    let answer = world.route(&request).unwrap();
    assert_eq!((&answer.status, answer.exact), (&Status::Found, false));
    assert!((answer.route().unwrap().cost() - 188.0).abs() < 1e-3);
    assert!(world.route(&request.with_method(Method::AStar)).unwrap().exact);
}

#[test]
fn a_path_through_a_swamp_has_portals_of_its_own() {
    let cell =
        |_, row| Cell { height: Some(0.0), area: if (11..=13).contains(&row) { 0 } else { 5 } };
    let sketch = Sketch::new(Ground::from_fn(330, 30, cell)).with_tile(32);
    let world = Sketch { accuracy: Accuracy::COMPACT, ..sketch }.world();
    let request = Request::new([1.0, 12.0], [328.0, 12.0]).with_smooth(false);
    assert_eq!(world.route(&request).unwrap().into_route().unwrap().cost(), 327.0);
}

#[test]
fn a_hop_over_a_border_makes_no_detour_with_a_range_or_several_goals() {
    let sketch = Sketch::level(99, 40, |_, _| false).with_tile(32);
    let world = Sketch { accuracy: Accuracy::COMPACT, ..sketch }.world();
    for (request, cost) in [
        (Request::new([31.0, 12.0], [34.0, 12.0]), 3.0),
        (Request::new([31.0, 12.0], [34.0, 12.0]).with_range(1.0), 2.0),
        (Request::to_any([31.0, 12.0], [[32.0, 12.0], [24.0, 12.0], [98.0, 0.0]]), 1.0),
    ] {
        let route = world.route(&request.with_smooth(false)).unwrap().into_route().unwrap();
        assert_eq!(route.cost(), cost);
    }
}

#[test]
fn on_weighted_terrain_it_is_small_and_near_the_best() {
    let sketch = generated::weighted(385);
    let exact = sketch.world();
    let compact = Sketch { accuracy: Accuracy::COMPACT, tile: 32, ..sketch.clone() }.world();
    assert!(compact.summary().bytes <= 24 * 385 * 385, "{:?}", compact.summary());

    let (positions, mut random) = (sketch.positions(), Random::new(1));
    let excess = std::iter::repeat_with(|| {
        let [from, to] = [0; 2].map(|_| positions[random.below(positions.len())]);
        let request = between(from, to, &Agent::new());
        let [best, own] = [&exact, &compact].map(|world| world.route(&request).unwrap());
        assert_eq!(best.status, own.status);
        Some(own.route()?.cost() / best.route()?.cost() - 1.0)
    });
    let mean = excess.flatten().take(200).sum::<f64>() / 200.0;
    assert!((0.0..0.02).contains(&mean), "{mean}");
}

#[test]
fn a_spacing_out_of_range_is_refused() {
    let sketch = Sketch::level(9, 9, |_, _| false);
    let builder = Sketch { accuracy: Accuracy::compact(1), ..sketch }.builder();
    assert!(builder.build().unwrap_err().to_string().contains("from 2 to 32 samples"));
}

#[test]
fn neighbours_across_a_border_are_as_near_in_a_matrix_and_in_a_reach_as_they_are() {
    let mut builder = World::builder();
    builder.set_terrain(Terrain::new(Heightfield::flat(200, 200).unwrap()));
    builder.set_accuracy(Accuracy::COMPACT);
    let (world, from) = (builder.build().unwrap(), [31.0, 4.0]);
    let costs =
        world.cost_matrix([from], [[32.0, 4.0], [33.0, 4.0], [70.0, 4.0]], &Agent::new()).unwrap();
    assert_eq!([0, 1, 2].map(|target| costs.cost(0, target)), [1.0, 2.0, 39.0].map(Some));
    let reach = world.reach(&FieldRequest::new(from).with_max_cost(5.0)).unwrap();
    assert_eq!([33.0, 36.0, 37.0].map(|x| reach.cost([x, 4.0])), [Some(2.0), Some(5.0), None]);
    assert_eq!(reach.route([35.0, 4.0]).unwrap().route().unwrap().length(), 4.0);
}

#[test]
fn new_walls_give_the_costs_of_a_world_that_was_built_with_them() {
    let build = |terrain: Terrain| {
        let mut builder = World::builder();
        builder.set_terrain(terrain);
        builder.set_accuracy(Accuracy::COMPACT);
        builder.build().unwrap()
    };
    for seed in 0..12 {
        let (mut random, mut terrain) =
            (Random::new(seed), Terrain::new(Heightfield::flat(200, 200).unwrap()));
        let mut edit = build(terrain.clone()).edit();
        // Each pair leaves a gap between two portals of a border.
        for _ in 0..3 {
            let (x, z) = (32.0 * (1 + random.below(5)) as f32, 8.0 * random.below(24) as f32 + 4.0);
            for side in [-4.0, 4.0] {
                let wall = OrientedBox::new([x, 1.0, z + side], [0.5, 2.0, 2.5]);
                terrain.add_occluder(wall).unwrap();
                edit.add_occluder(wall).unwrap();
            }
        }
        let worlds = [edit.commit().unwrap().0, build(terrain)];
        for _ in 0..150 {
            let [from, to] = [0; 2].map(|_| [0; 2].map(|_| random.below(200) as f32));
            let plan = |world: &World| {
                world.plan(&Request::new(from, to)).unwrap().route().map(|it| it.cost)
            };
            assert_eq!(plan(&worlds[0]), plan(&worlds[1]), "seed {seed}, {from:?} to {to:?}");
        }
    }
}
