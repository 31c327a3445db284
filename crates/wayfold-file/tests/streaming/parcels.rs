//! Roads and the faces of buildings come and go with their sectors.

use wayfold_file::{BakedWorld, SectorFile, Streamer};
use wayfold_query::core::{Body, Bounds, Graph, NodeId, Placement, Vec3};
use wayfold_query::waypoint::WaypointEdge;
use wayfold_query::{
    Agent, BuildError, Field, FieldRequest, GraphView, Request, RequestError, Sector, World,
};
use wayfold_table::Table;

use crate::city::{causeway, city, highway, streets};
use crate::county::{bake, hut, open};
use crate::edits::{edit, emptied};

pub(crate) fn with_all(file: &SectorFile) -> World {
    let attach = |world: World, it| world.with_sector(&file.read(it).unwrap()).unwrap();
    file.grid().sectors().fold(file.world(), attach)
}

fn graph<'a>(world: &'a World, name: &str) -> GraphView<'a> {
    world.graph(world.graph_id(name).unwrap()).unwrap()
}

#[test]
fn a_place_on_a_road_takes_its_own_sector_whatever_other_snapshots_have() {
    let whole = streets(100, 24);
    let (file, place) = (open(&bake(whole.clone())), Vec3::new(300.0, 0.0, 41.0));
    let nearest = |world: &World| world.nearest(place, 6.0, &Agent::new());
    let (own, all) = (Sector::new(4, 0), with_all(&file));

    let Err(RequestError::NotLoaded(lacking)) = nearest(&emptied(&all)) else {
        panic!("it is loaded")
    };
    assert_eq!(lacking.sectors, [own]);
    drop(all);
    let world = file.world().with_sector(&file.read(own).unwrap()).unwrap();
    assert_eq!(nearest(&world).unwrap().unwrap(), nearest(&whole).unwrap().unwrap());
}

#[test]
fn streets_that_are_not_loaded_take_a_fraction_of_their_memory() {
    let bytes = bake(streets(100, 24));
    let (file, whole) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap());
    let [kept, whole] = [&file.world(), whole.world()].map(|world| world.summary().bytes);
    assert!(2 * kept < whole, "{kept} of {whole}");

    let all = with_all(&file);
    assert_eq!(graph(&all, "streets").nodes().count(), 2400);
    let none = emptied(&all);
    drop(all);
    assert_eq!((graph(&none, "streets").nodes().count(), none.summary().bytes), (0, kept));
}

#[test]
fn with_all_their_sectors_graphs_and_solids_are_those_of_the_whole_world() {
    let bytes = bake(city());
    let (all, whole) = (with_all(&open(&bytes)), BakedWorld::from_bytes(&bytes).unwrap());
    let contents = |graph: GraphView<'_>| {
        let (list, Bounds { min, max }) = (graph.edge_list(), graph.bounds());
        let faces =
            graph.solid().map(|it| (Vec::from_iter(it.boxes()), Vec::from_iter(it.triangles())));
        let hits = (0..40).map(|at| min.lerp(max, at as f32 / 40.0)).map(|at| {
            let [top, bottom] = [9.0, -9.0].map(|y| at.with_y(y));
            let caster = graph.caster()?;
            Some(
                [caster.ray(top, bottom), caster.sweep(Body::new(0.4, 1.0), top, bottom)]
                    .map(|it| Some(it?.fraction)),
            )
        });
        (
            list.positions().to_vec(),
            list.edges().to_vec(),
            faces,
            Vec::from_iter(hits),
            Vec::from_iter(graph.nodes()),
        )
    };
    assert_eq!(all.graphs().count(), 7);
    for (streamed, whole) in all.graphs().zip(whole.world().graphs()) {
        assert!(contents(streamed) == contents(whole), "{}", whole.name());
    }
    assert_eq!(all.check(&Agent::new()), whole.world().check(&Agent::new()));
}

#[test]
fn a_wide_level_has_only_the_faces_near_its_loaded_sectors() {
    let file = open(&bake(city()));
    let reach = |world: &World| {
        let solid = graph(world, "causeway").solid().unwrap();
        Bounds::around(solid.boxes().map(|it| it.center).chain(solid.triangles().flatten()))
    };
    assert!(reach(&file.world()).is_empty());

    let west = file.world().with_sector(&file.read(Sector::new(2, 1)).unwrap()).unwrap();
    let (loaded, whole) = (reach(&west), graph(&west, "causeway").bounds());
    assert!(loaded.min.x < 140.0 && loaded.max.x < whole.max.x - 20.0, "{loaded:?} of {whole:?}");
}

#[test]
fn an_edit_of_waypoints_takes_the_sectors_of_their_graph_and_outlasts_them() {
    let bytes = bake(streets(100, 24));
    let (file, baked) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), usize::MAX), file.world());
    let (id, tunnel) = (graph(&world, "streets").id(), WaypointEdge::from((0, 99)).with_cost(7.0));
    assert!(matches!(world.edit().add_edge(id, tunnel.clone()), Err(BuildError::NotLoaded(_))));

    edit(&mut streamer, &mut world, |edit| edit.add_edge(id, tunnel.clone()));
    let state = file.state_of(&emptied(&world), None).unwrap();

    let ends =
        [0, 99].map(|node| graph(baked.world(), "streets").edge_list().position(NodeId(node)));
    let cost =
        |world: &World| Some(world.route(&Request::new(ends[0], ends[1])).ok()?.route()?.cost());
    assert_eq!(cost(&baked.restore(&state).unwrap().world), Some(7.0));
    for mut world in [emptied(&world), emptied(&file.restore(&state).unwrap().world)] {
        assert_eq!(streamer.answer(&mut world, cost).unwrap(), Some(7.0));
    }
}

#[test]
fn a_save_has_the_waypoints_that_were_added_to_streamed_floors() {
    let mut builder = World::builder();
    builder.place("causeway", &causeway(), Placement::IDENTITY).unwrap();
    let bytes = bake(builder.build().unwrap());
    let (file, baked) = (open(&bytes), BakedWorld::from_bytes(&bytes).unwrap());
    let (mut streamer, mut world) = (Streamer::new(file.clone(), usize::MAX), file.world());
    let (id, [deck, mast]) =
        (graph(&world, "causeway").id(), [1.5, 30.0].map(|y| Vec3::new(3.0, y, 0.0)));
    edit(&mut streamer, &mut world, |edit| {
        let ends = [edit.add_waypoint(id, deck)?, edit.add_waypoint(id, mast)?];
        edit.add_edge(id, WaypointEdge::new(ends[0], ends[1]))
    });
    let state = file.state_of(&emptied(&world), None).unwrap();

    let request = Request::new([-60.0, 1.5, 0.0], mast);
    let cost = |world: &World| Some(world.route(&request).ok()?.route()?.units());
    let expected = streamer.answer(&mut world, cost).unwrap();
    let (whole, mut streamed) = (baked.restore(&state).unwrap(), file.restore(&state).unwrap());
    assert!(expected.is_some() && whole.is_exact && streamed.skipped.is_empty());
    assert_eq!(
        [cost(&whole.world), streamer.answer(&mut streamed.world, cost).unwrap()],
        [expected; 2]
    );
}

#[test]
fn a_damaged_road_is_named_by_its_sectors_and_the_others_work() {
    let whole = streets(100, 24);
    let (waypoint, mut bytes) =
        (graph(&whole, "streets").edge_list().position(NodeId(0)), bake(whole));
    let position = waypoint.to_array().map(f32::to_le_bytes).concat();
    // The first copy is the whole graph's, which a streamed world does not read.
    let copies = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at..].starts_with(&position)));
    copies[..2].iter().for_each(|&at| bytes[at] ^= 1);

    let file = open(&bytes);
    let error = file.read(Sector::new(0, 0)).unwrap_err().to_string();
    assert_eq!(
        error,
        "sector 0,0: it is damaged: the checksum of record 0 in section PRCL is wrong"
    );
    assert!(file.read(Sector::new(5, 1)).is_ok());
}

#[test]
fn what_an_earlier_snapshot_has_made_is_right_during_a_question_to_one_without_its_sectors() {
    let bytes = bake(streets(100, 24));
    let (all, whole) = (with_all(&open(&bytes)), BakedWorld::from_bytes(&bytes).unwrap());
    let (none, agent) = (emptied(&all), Agent::new().with_radius(0.3));
    let places = Vec::from_iter(graph(&all, "streets").nodes().step_by(97).map(|node| node.1));
    let field = |world: &World| world.field(&FieldRequest::new(places[3])).unwrap();
    let costs = |field: &Field| Vec::from_iter(places.iter().map(|&place| field.cost(place)));
    let (own, expected) = (field(&all), costs(&field(whole.world())));

    _ = none.if_loaded(|| (costs(&own), all.walker(&agent)));

    assert_eq!(costs(&own), expected);
    let request = Request::new(places[3], places[20]).with_agent(agent);
    let cost = |world: &World| world.route(&request).unwrap().into_route().unwrap().units();
    assert_eq!(cost(&all), cost(whole.world()));
}

#[test]
fn a_route_table_is_baked_once_every_sector_is_loaded() {
    let bytes = bake(highway());
    let (all, whole) = (with_all(&open(&bytes)), BakedWorld::from_bytes(&bytes).unwrap());
    let table = |world| Table::builder(world).places([0.0, 1100.0].map(|x| [x, 0.0, 20.0])).bake();
    assert_eq!(table(&all).unwrap().to_bytes(), table(whole.world()).unwrap().to_bytes());
}

#[test]
fn a_building_is_removed_with_the_sectors_around_it_alone() {
    let mut builder = World::builder();
    for at in 0..3 {
        let placement = Placement::at([600.0 * at as f32, 0.0, 0.0]);
        builder.place(format!("hut {at}"), &hut(), placement).unwrap();
    }
    let file = open(&bake(builder.build().unwrap()));
    let (mut streamer, mut world) = (Streamer::new(file.clone(), usize::MAX), file.world());
    let last = graph(&world, "hut 2").id();
    assert!(edit(&mut streamer, &mut world, |edit| Ok(edit.remove_graph(last))));
    assert!(!world.is_loaded(graph(&world, "hut 0").bounds()));
}
