//! Files of format 1, which every later release must open. They are never written again.

use std::path::Path;

use wayfold_file::{BakedWorld, Registry, SavedState, SectorFile, Streamer};
use wayfold_query::{Accuracy, Agent, Request, World};

use crate::forge::sections;
use crate::{baked, loader};

pub(crate) fn file(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/file/v1").join(name)).unwrap()
}

fn tags(file: &[u8]) -> String {
    let tag = |at: usize| file[at..at + 4].escape_ascii().to_string();
    sections(file).unwrap().iter().map(|section| tag(section.entry)).collect::<Vec<_>>().join(" ")
}

fn bake() -> BakedWorld {
    loader().from_bytes(&file("hamlet.wayfold")).unwrap()
}

/// The costs on the graphs to the hut, the deck, the wire, the mud, and along the road.
fn costs(world: &World, agent: &Agent) -> [String; 5] {
    let goals = [
        [8.0, 0.1, 10.0],
        [32.0, 4.0, 8.0],
        [20.0, 9.0, 2.0],
        [33.0, 0.125, 12.0],
        [26.0, 0.0, 17.0],
    ];
    goals.map(|goal| {
        let request = Request::new([2.0, 0.0, 15.0], goal).with_agent(agent.clone());
        let answer = world.route(&request.with_smooth(false).with_snap(0.5)).unwrap();
        answer.route().map_or("none".into(), |route| format!("{:.2}", route.cost()))
    })
}

#[test]
fn the_first_baked_world_opens_and_gives_its_answers() {
    assert_eq!(
        tags(&file("hamlet.wayfold")),
        "BLOK EDIT GARD GATE GEOM GRPH LINK MARK OBST OCCL PAST PROF RGNS SECT SETS TABL TERR"
    );
    let (bake, agent) = (bake(), Agent::new());
    let world = bake.world();
    assert_eq!(costs(world, &agent), ["17.81", "35.50", "17.78", "26.51", "14.00"]);
    assert_eq!(costs(world, &Agent::named("ogre")), ["none", "35.50", "17.78", "none", "14.00"]);
    assert_eq!((world.version(), world.obstacles().count(), world.needs_refresh()), (2, 3, false));
    assert_eq!(world.gates().key(world.gates().id("wicket").unwrap()), Some("brass"));
    assert_eq!(bake.table("posts", &agent).unwrap().places().len(), 2);
}

#[test]
fn the_first_compact_world_opens_and_gives_its_answers() {
    let world = loader().from_bytes(&file("compact.wayfold")).unwrap().into_world();
    assert_eq!(world.accuracy(), Accuracy::compact(4));
    assert_eq!(costs(&world, &Agent::new()), ["17.87", "40.04", "21.09", "26.51", "16.83"]);
}

#[test]
fn the_first_saved_state_opens_and_gives_its_answers_by_its_patch_and_by_name() {
    let file = file("hamlet.save");
    assert_eq!(tags(&file), "CHNG CRWD DIFF GEOM");
    let (state, own) = (SavedState::from_bytes(&file).unwrap(), bake());
    let other = baked(&own.world().with_gate_open("wicket", true).unwrap());
    for (bake, is_exact) in [(own, true), (other, false)] {
        let restored = bake.restore(&state).unwrap();
        assert_eq!((restored.is_exact, &restored.skipped[..]), (is_exact, &[][..]));
        let crowd = restored.crowd.unwrap();
        let places: Vec<_> = crowd.iter().map(|(_, it)| format!("{:.2}", it.position())).collect();
        assert_eq!(
            costs(&restored.world, &Agent::new()),
            ["17.48", "none", "none", "26.68", "14.00"]
        );
        assert_eq!(places, ["[25.81, 3.23, 1.00]", "[2.00, 0.00, 13.00]", "[22.05, 0.00, 16.93]"]);
    }
}

#[test]
fn the_first_floors_open_with_their_door_links_area_and_obstacle() {
    let bytes = file("keep.wayfold");
    assert_eq!(tags(&bytes), "EDIT FLOR GATE GRPH LINK OBST PAST PROF RGNS SETS");
    let world = loader().from_bytes(&bytes).unwrap().into_world();
    let (hall, gallery) = ([-5.0, 0.0, 0.0], [9.0, 2.0, 0.0]);
    for (from, to, cost) in [(hall, gallery, 17.6), (gallery, hall, 17.6)] {
        let route = world.route(&Request::new(from, to)).unwrap().into_route().unwrap();
        assert!(route.links().count() == 2 && (route.cost() - cost).abs() < 0.1, "{route:?}");
    }
}

/// From a deck down to the terrain, and what that costs.
const OFF_THE_DECK: ([f32; 3], [f32; 3], f64) = ([32.0, 3.1, 10.0], [68.0, 0.0, 2.0], 39.325);

/// Its sectors fit only while their version stays. The file must load whole for good.
#[test]
fn a_file_with_sectors_opens_whole_and_streamed() {
    opens_whole_and_streamed("sectors.wayfold", OFF_THE_DECK);
}

#[test]
fn so_does_one_with_the_layers_of_its_smallest_agents() {
    opens_whole_and_streamed("smallest.wayfold", OFF_THE_DECK);
}

#[test]
fn so_does_one_with_parcels_of_faces_of_a_road_and_of_geometry() {
    let on_the_road = ([3.0, 0.0, 16.0], [26.0, 0.0, 16.0], 13.650);
    let in_the_loft = ([7.6, 5.1, 5.2], [12.4, 5.1, 4.8], 4.817);
    for trip in [OFF_THE_DECK, on_the_road, in_the_loft] {
        opens_whole_and_streamed("parcels.wayfold", trip);
    }
}

fn opens_whole_and_streamed(name: &str, (from, to, expected): ([f32; 3], [f32; 3], f64)) {
    let (bytes, request) = (file(name), Request::new(from, to));
    let cost = |world: &World| world.route(&request).map(|it| it.into_route().unwrap().cost());
    let whole = cost(BakedWorld::from_bytes(&bytes).unwrap().world()).unwrap();
    assert!((whole - expected).abs() < 1e-3, "{whole}");

    let file = SectorFile::from_source(bytes, Registry::new()).unwrap();
    let mut world = file.world();
    assert_eq!(Streamer::new(file, 0).answer(&mut world, cost).unwrap(), Ok(whole));
}
