//! Baked tables, against a Dijkstra that shares no code with them.

use std::ops::ControlFlow;

use twox_hash::XxHash3_128;
use wayfold_query::core::{Access, LinkKind, Obstacle, Progress, Random};
use wayfold_query::link::Gate;
use wayfold_query::{Agent, World};
use wayfold_scenes::{Oracle, Passage, Sketch, gate_states, gated_sketch, generated};
use wayfold_table::{Lookup, Table, TableError};

/// Checks every pair of a table in every state, and returns how many look-ups were capped.
fn check(sketch: &Sketch, world: &World, table: &Table, places: &[usize], seed: u64) -> usize {
    let (scale, mut capped) = (world.cost_scale().units_per_metre(), 0);
    for (state, access) in gate_states(sketch).enumerate() {
        let oracle = Oracle::new(sketch, &sketch.profile, &access);
        let from = state % places.len();
        let best = oracle.units_from(places[from], scale);
        for (to, &goal) in places.iter().enumerate() {
            let lookup = table.look_up_with(world, from, to, &access).unwrap();
            if matches!(lookup, Lookup::Capped) {
                capped += 1;
                continue;
            }
            assert_eq!(
                lookup.found().map(|it| it.units().units().into()),
                best[goal],
                "seed {seed}"
            );
            let Some(entry) = lookup.found().filter(|_| state % 16 == 0) else { continue };
            let route = entry.route().unwrap();
            assert_eq!(oracle.follow(places[from], route.points()).map(|end| end.0), Some(goal));
            assert!((route.cost() - entry.cost()).abs() < 1e-3 && route.units() == entry.units());
            assert!(route.links().eq(entry.links()), "seed {seed}");
            let has_wraps = route.legs().iter().any(|leg| leg.kind == wayfold_query::LegKind::Wrap);
            assert!(has_wraps || route.points() == entry.points(), "seed {seed}");
        }
    }
    capped
}

#[test]
fn in_every_state_of_up_to_eight_gates_a_look_up_costs_what_dijkstra_finds() {
    let mut capped = 0;
    for seed in 0..50 {
        let mut random = Random::new(seed);
        let sketch = gated_sketch(&mut random);
        let (world, oracle) =
            (sketch.world(), Oracle::new(&sketch, &sketch.profile, &Access::default()));
        let open: Vec<_> = (0..oracle.open.len()).filter(|&node| oracle.open[node]).collect();
        let places: Vec<_> =
            (0..7).filter_map(|_| open.get(random.below(open.len())).copied()).collect();
        let bake = |most| {
            let points = places.iter().map(|&node| oracle.positions[node]);
            Table::builder(&world).places(points).max_alternatives(most).bake()
        };
        if !places.is_empty() {
            let read = Table::from_bytes(&bake(256).unwrap().to_bytes(), &world, &Agent::new());
            assert_eq!(check(&sketch, &world, &read.unwrap(), &places, seed), 0);
            capped += check(&sketch, &world, &bake(2).unwrap(), &places, seed);
        }
    }
    assert!(capped > 100, "only {capped} were capped");
}

/// Rooms with doors through their walls.
fn rooms() -> (Sketch, Vec<usize>) {
    let mut sketch = generated::rooms(72);
    for (gate, [x, z]) in [[24, 5], [48, 30], [24, 60], [48, 12]].into_iter().enumerate() {
        let door = Passage::new(Some(LinkKind::Door), [72 * z + x - 1, 72 * z + x + 1], 2.0);
        sketch.passages.push(Passage { gate: Some(gate), ..door });
        sketch.gates.push((gate.to_string(), Gate::SHUT.with_key("brass")));
    }
    (sketch, [[3, 3], [70, 5], [30, 30], [60, 40], [5, 66]].map(|[x, z]| 72 * z + x).into())
}

fn bake(sketch: &Sketch, world: &World, places: &[usize]) -> Table {
    let positions = sketch.positions();
    Table::builder(world).places(places.iter().map(|&node| positions[node])).bake().unwrap()
}

#[test]
fn a_table_of_a_few_places_keeps_only_the_nodes_on_their_routes() {
    let (sketch, places) = rooms();
    let world = sketch.world();
    let table = bake(&sketch, &world, &places);
    assert_eq!(check(&sketch, &world, &table, &places, 0), 0);
    assert!(table.to_bytes().len() < 4 * 72 * 72);

    let warden = Access::default().with_key("brass");
    assert_eq!(table.look_up(&world, 0, 1).unwrap().found().map_or(0, |it| it.gates().count()), 0);
    assert_eq!(
        table.look_up_with(&world, 0, 1, &warden).unwrap().found().unwrap().gates().count(),
        2
    );
    let found = world.nearest([30.0, 30.0], 1.0, &Agent::new()).unwrap().unwrap();
    assert_eq!(table.place_of(found.graph, found.node), Some(2));
    assert!(table.look_up(&world, 0, 5).is_err() && table.alternatives(5, 0).len() == 0);
}

#[test]
fn a_waypoint_world_is_baked_whole_and_alike_on_any_number_of_threads() {
    let sketch = generated::level();
    assert_eq!(
        (sketch.positions().len(), sketch.passages.len(), sketch.gates.len()),
        (431, 1921, 8)
    );
    let (world, mut reports) = (sketch.world(), Vec::new());
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let report = |it: Progress| {
        reports.push((it.done, it.total));
        ControlFlow::Continue(())
    };
    let table = on(3).install(|| Table::builder(&world).bake_with_progress(report)).unwrap();
    assert!(reports.into_iter().eq((0..=431).map(|done| (done, 431))));
    assert!(
        table.to_bytes() == on(1).install(|| Table::builder(&world).bake()).unwrap().to_bytes()
    );
    assert_eq!(check(&sketch, &world, &table, &Vec::from_iter(0..431), 0), 0);
}

#[test]
fn a_world_with_two_hundred_gates_is_capped_only_where_they_are_met() {
    let mut sketch = Sketch::level(401, 1, |column, _| column % 2 == 1);
    for gate in 0..200 {
        let door = |cost| Passage::new(Some(LinkKind::Door), [2 * gate, 2 * gate + 2], cost);
        sketch.passages.extend([Passage { gate: Some(gate), ..door(1.0) }, door(2.0)]);
        sketch.gates.push((gate.to_string(), Gate::OPEN));
    }
    let world = sketch.world();
    let table = bake(&sketch, &world, &[0, 394, 400]);
    let costs: Vec<_> = table.alternatives(1, 2).map(|entry| entry.cost()).collect();
    assert_eq!(costs, [3.0, 4.0, 4.0, 4.0, 5.0, 5.0, 5.0, 6.0]);
    assert!(table.is_capped(0, 2) && !table.is_capped(1, 2));
    assert_eq!(table.look_up(&world, 0, 2).unwrap().found().unwrap().cost(), 200.0);
}

#[test]
fn a_cancelled_bake_ends_without_another_word() {
    let (world, mut calls) = (generated::level().world(), 0);
    let baked = Table::builder(&world).bake_with_progress(|it| {
        calls += 1;
        if it.done == 5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert_eq!((baked.unwrap_err(), calls), (TableError::Cancelled, 6));
}

#[test]
fn a_table_too_large_is_refused_before_any_search_with_its_size() {
    let world = generated::level().world();
    let builder = Table::builder(&world).max_bytes(1_000_000);
    let refusal = builder.bake_with_progress(|_| panic!("searched")).unwrap_err();
    let TableError::TooLarge { places, bytes, limit, .. } = refusal else { panic!("{refusal}") };
    assert_eq!((places, bytes, limit), (431, 431 * 431 * 8, 1_000_000));
    let later = Table::builder(&world).max_bytes(1_500_000).bake();
    assert!(matches!(later, Err(TableError::TooLarge { .. })));
    let lost = Table::builder(&world).places([[2.0, 0.0, 2.0], [500.0, 0.0, 0.0]]).bake();
    assert!(matches!(lost, Err(TableError::OffWorld { place: 1, .. })));
}

#[test]
fn a_table_knows_its_world_and_outlives_nothing_but_gates() {
    let (sketch, places) = rooms();
    let mut world = sketch.world();
    let table = bake(&sketch, &world, &places);
    for turn in 0..300 {
        let mut edit = world.edit();
        edit.set_gate_open("0", turn % 2 == 1).unwrap();
        world = edit.commit().unwrap().0;
    }
    assert!(table.look_up(&world, 0, 1).is_ok());

    let mut edit = world.edit();
    let rock = edit.add_obstacle(Obstacle::circle([10.0, 0.0, 4.0], 1.0, 2.0)).unwrap();
    let edited = edit.commit().unwrap().0;
    let read = |world, agent| Table::from_bytes(&table.to_bytes(), world, &agent).err();
    assert_eq!(table.look_up(&edited, 0, 1).err(), Some(TableError::Edited));
    assert_eq!(table.for_world(&edited).err(), Some(TableError::OtherWorld));
    assert_eq!(read(&edited, Agent::new()), Some(TableError::OtherWorld));
    assert_eq!(read(&world, Agent::new().with_radius(0.9)), Some(TableError::OtherWorld));
    assert_eq!(read(&world, Agent::new().forbid(LinkKind::Door)), Some(TableError::OtherWorld));
    assert_eq!(read(&sketch.world(), Agent::new().with_key("brass")), None);

    let mut edit = edited.edit();
    edit.remove_obstacle(rock);
    let undone = edit.commit().unwrap().0;
    assert!(table.for_world(&undone).unwrap().look_up(&undone, 0, 1).is_ok());
}

#[test]
fn bytes_that_are_cut_short_or_changed_are_refused() {
    let mut sketch = Sketch::ascii(&["..#..", "....."]);
    sketch.gates.push(("door".into(), Gate::OPEN));
    sketch
        .passages
        .push(Passage { gate: Some(0), ..Passage::new(Some(LinkKind::Door), [1, 3], 1.0) });
    let world = sketch.world();
    let bytes = bake(&sketch, &world, &[0, 4, 7]).to_bytes();
    let read = |bytes: &[u8]| Table::from_bytes(bytes, &world, &Agent::new());
    assert!((0..bytes.len()).all(|len| read(&bytes[..len]).is_err()));
    assert_eq!(
        read(&[b"WAYTABLE", &[9, 0, 0, 0][..]].concat()).err(),
        Some(TableError::Version(9))
    );

    let body = bytes.len() - 16;
    for (at, bit) in (0..body).flat_map(|at| (0..8).map(move |bit| (at, 1 << bit))) {
        let mut changed = bytes.clone();
        changed[at] ^= bit;
        assert!(read(&changed).is_err());
        // With its checksum mended it may pass for a table, but each route must then be a real one.
        let sum = XxHash3_128::oneshot(&changed[..body]);
        changed[body..].copy_from_slice(&sum.to_le_bytes());
        let Ok(table) = read(&changed) else { continue };
        for (from, to) in (0..3).flat_map(|from| (0..3).map(move |to| (from, to))) {
            for entry in table.alternatives(from, to) {
                assert_eq!(entry.route().unwrap().points().last().copied(), table.places().nth(to));
            }
        }
    }
}
