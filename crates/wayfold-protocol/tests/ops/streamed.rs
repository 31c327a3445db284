//! A world that is read in sectors, against the same file loaded whole.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use serde_json::{Value, json};
use wayfold_core::Sector;
use wayfold_file::{BakedWorld, Registry, SectorFile, Source};
use wayfold_protocol::{Fault, SectorCache, State};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Accuracy, World};

use crate::session::{Session, wall, with};

/// Rolling ground of 6 by 6 sectors, each of 64 m.
static DOWNS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let height =
        |x: u32, z: u32| Some(5.0 + 0.1 * ((x % 32).abs_diff(16) + (z % 22).abs_diff(11)) as f32);
    let mut builder = World::builder();
    builder.set_accuracy(Accuracy::COMPACT);
    builder.set_terrain(Terrain::new(Heightfield::from_fn(384, 384, height).unwrap()));
    builder.add_area("mud", 4.0).unwrap();
    BakedWorld::new(builder.build().unwrap()).with_sector_side(64).unwrap().to_bytes().unwrap()
});

fn file() -> SectorFile {
    SectorFile::from_source(DOWNS.clone(), Registry::new()).unwrap()
}

fn whole() -> Session {
    Session::of(BakedWorld::from_bytes(&DOWNS).unwrap().into_world())
}

/// With a budget of about so many sectors.
fn streamed(file: SectorFile, sectors: usize) -> Session {
    let each = file.read(Sector::new(2, 2)).unwrap().bytes();
    Session::in_state(State::streamed(SectorCache::new(file, sectors * each)))
}

fn path(from: [u32; 2], to: [u32; 2]) -> Value {
    json!({"op": "path", "from": from, "to": to})
}

fn loaded(reply: &Value) -> Value {
    reply["loaded"].as_array().unwrap().iter().map(|it| it["sector"].clone()).collect()
}

/// Each request gets the same reply from both, and leaves the same version and no more than the budget.
#[track_caller]
fn assert_alike(whole: &mut Session, streamed: &mut Session, requests: &[Value]) {
    for request in requests {
        let [expected, reply] = [&mut *whole, &mut *streamed]
            .map(|session| with(session.ask(request.clone()), "expanded", Value::Null));
        assert_eq!(reply, expected, "{request}");
        let (world, cache) = (streamed.state.world(), streamed.state.cache().unwrap());
        assert_eq!(world.version(), whole.state.world().version(), "{request}");
        assert!(cache.bytes() <= cache.budget() && world.sector_bytes() == 0, "{request}");
    }
}

#[test]
fn questions_get_the_answers_of_the_whole_file() {
    let requests = [
        path([5, 5], [380, 370]),
        with(path([380, 10], [20, 200]), "smooth", false.into()),
        path([5, 5], [900, 5]),
        json!({"op": "reachable", "from": [300, 300], "to": [10, 300]}),
        json!({"op": "nearest", "at": [200.5, 100.5]}),
        json!({"op": "raycast", "from": [10, 130], "to": [250, 140]}),
        json!({"op": "random", "from": [330, 70], "within": 30, "seed": 4}),
        json!({"op": "explain", "at": [70, 330]}),
        json!({"op": "draw", "min": [126, 126], "max": [130, 130], "layers": ["terrain", "blocked"]}),
    ];
    assert_alike(&mut whole(), &mut streamed(file(), 4), &requests);
}

/// Each is far from the one before, and has places whose heights are the ground's.
fn edits() -> Vec<Value> {
    vec![
        json!({"op": "set_obstacle", "name": "cart", "center": [128, 300], "radius": 5}),
        with(wall("set_building"), "position", json!([320, 64])),
        json!({"op": "set_link", "name": "hop", "from": [20, 20], "to": [20, 120], "cost": 1, "gate": "toll"}),
        json!({"op": "set_road", "name": "lane", "points": [[300, 300], [340, 310]], "multiplier": 0.5}),
        json!({"op": "paint", "area": "mud", "center": [192, 6, 192], "size": [20, 20, 20]}),
        json!({"op": "add_occluder", "center": [60, 6, 250], "size": [4, 9, 30]}),
        json!({"op": "set_heights", "column": 255, "row": 20, "heights": [[null, null], [9, 9]]}),
        json!({"op": "set_gate", "gate": "wall/door", "open": false}),
    ]
}

/// One route past each of the edits.
fn past_edits() -> Vec<Value> {
    vec![
        path([110, 300], [150, 300]),
        path([310, 64], [330, 64]),
        path([18, 18], [22, 124]),
        path([298, 298], [344, 312]),
        path([170, 192], [215, 192]),
        path([50, 250], [70, 250]),
        path([250, 20], [262, 20]),
    ]
}

#[test]
fn an_edit_is_made_once_and_outlasts_its_sectors() {
    let removals = vec![
        json!({"op": "remove_obstacle", "name": "cart"}),
        json!({"op": "remove_structure", "name": "wall"}),
        json!({"op": "remove_link", "name": "hop"}),
        json!({"op": "remove_occluder", "at": [60, 6, 250]}),
    ];
    let requests = [edits(), past_edits(), removals, past_edits()].concat();
    assert_alike(&mut whole(), &mut streamed(file(), 4), &requests);
}

#[test]
fn a_saved_game_fits_the_file_streamed_or_whole() {
    let mut played = streamed(file(), 4);
    edits().into_iter().for_each(|edit| _ = played.ask(edit));
    let game = played.ask(json!({"op": "save_game"}))["game"].take();
    for mut session in [streamed(file(), 4), whole()] {
        let restored = session.ask(json!({"op": "restore_game", "game": game}));
        assert_eq!((&restored["skipped"], session.state.world().sector_bytes()), (&json!([]), 0));
        for request in past_edits() {
            assert_eq!(session.ask(request.clone())["cost"], played.ask(request)["cost"]);
        }
    }
}

fn of_every_sector() -> [Value; 3] {
    [
        json!({"op": "field", "to": [5, 5], "at": [[20, 20]]}),
        json!({"op": "reach", "from": [5, 5], "at": [[20, 20]]}),
        json!({"op": "matrix", "sources": [[5, 5]], "targets": [[380, 380]]}),
    ]
}

#[test]
fn what_stays_near_home_takes_the_sectors_there() {
    let requests = [
        json!({"op": "field", "to": [5, 5], "max_cost": 25, "at": [[20, 20], [300, 300]]}),
        json!({"op": "reach", "from": [5, 5], "max_cost": 25, "at": [[20, 20]]}),
        json!({"op": "matrix", "sources": [[5, 5]], "targets": [[20, 20]]}),
        with(path([5, 5], [20, 20]), "radius", 0.7.into()),
    ];
    assert_alike(&mut whole(), &mut streamed(file(), 2), &requests);
}

#[test]
fn a_request_that_needs_far_more_than_the_budget_is_not_loaded_and_changes_nothing() {
    let mut session = streamed(file(), 2);
    let others = [
        json!({"op": "table", "places": [[5, 5], [20, 20]]}),
        json!({"op": "paint", "area": "mud", "center": [192, 6, 192], "size": [380, 20, 380]}),
    ];
    for request in of_every_sector().iter().chain(&others) {
        let reply = session.reply(request);
        assert_eq!(reply["status"], "not_loaded", "{request}: {reply}");
        assert!(reply["sectors"].as_array().unwrap().len() > 1, "{reply}");
        assert_eq!(session.refuses(request.clone(), "8 times"), Fault::NotLoaded);
    }
    assert_eq!(session.ask(path([5, 5], [20, 20]))["status"], "found");
}

#[test]
fn a_world_within_a_few_times_the_budget_answers_what_needs_all_of_it() {
    assert_alike(&mut whole(), &mut streamed(file(), 12), &of_every_sector());
}

#[test]
fn with_no_cache_a_world_names_the_sectors_that_it_lacks() {
    let mut session = Session::of(file().world());
    let cart = json!({"op": "set_obstacle", "name": "cart", "center": [96, 160], "radius": 1});
    for request in [path([96, 160], [100, 160]), cart] {
        let reply = session.reply(&request);
        assert_eq!((&reply["status"], &reply["sectors"]), (&json!("not_loaded"), &json!([[1, 2]])));
    }
    assert_eq!(session.state.world().version(), file().world().version());
}

#[test]
fn sectors_are_loaded_dropped_and_listed() {
    let mut session = streamed(file(), 4);
    let reply = session.ask(json!({"op": "sectors", "load": [[1, 0], [5, 5]]}));
    assert_eq!(
        [&reply["columns"], &reply["rows"], &reply["side"][0]],
        [&json!(6), &json!(6), &json!(64.0)]
    );
    assert_eq!(loaded(&reply), json!([[1, 0], [5, 5]]));

    let reply = session.ask(json!({"op": "sectors", "drop": [[1, 0], [3, 3]]}));
    assert_eq!((loaded(&reply), &reply["bytes"]), (json!([[5, 5]]), &reply["loaded"][0]["bytes"]));

    session.refuses(json!({"op": "sectors", "drop": [[5, 5]], "load": [[6, 0]]}), "6 by 6");
    session.refuses(json!({"op": "sectors", "load": [1, 0]}), "[column, row]");
    assert_eq!(session.ask(json!({"op": "sectors"})), reply);
    whole().refuses(json!({"op": "sectors"}), "--resident-mb");
}

fn spawn(name: &str, at: [u32; 2], to: [u32; 2]) -> Value {
    json!({"op": "spawn", "name": name, "at": at, "to": to, "speed": 6})
}

/// Steps for two minutes, in which each agent must come to its goal.
#[track_caller]
fn assert_arrive(session: &mut Session, goals: &[[u32; 2]]) -> Value {
    let reply = session.ask(json!({"op": "step", "dt": 10, "count": 12}));
    assert_eq!(reply["agents"].as_array().unwrap().len(), goals.len());
    for (agent, goal) in reply["agents"].as_array().unwrap().iter().zip(goals) {
        let miss = |axis: usize, to: u32| {
            (agent["position"][axis].as_f64().unwrap() - f64::from(to)).abs()
        };
        assert!(
            agent["state"] == "arrived" && miss(0, goal[0]).max(miss(2, goal[1])) < 3.0,
            "{agent}"
        );
    }
    reply
}

#[test]
fn a_crowd_crosses_the_world_in_the_same_way_whatever_is_asked_meanwhile() {
    let goals = [[370, 360], [20, 30]];
    let [quiet, busy] = [0, 1].map(|questions| {
        let mut session = streamed(file(), 8);
        session.ask(spawn("ann", [10, 10], goals[0]));
        session.ask(spawn("bob", [350, 100], goals[1]));
        let trees = json!({"op": "add_trees", "at": [[200, 30], [30, 350]], "radius": 1});
        assert_eq!(session.ask(trees)["trees"], 2);
        session.ask(json!({"op": "step", "dt": 5}));
        (0..questions).for_each(|_| _ = session.ask(path([5, 380], [380, 200])));
        let reply = assert_arrive(&mut session, &goals);
        let memory = session.ask(json!({"op": "sectors"}));
        let [own, crowd, budget] =
            ["bytes", "crowd_bytes", "budget"].map(|key| memory[key].as_u64().unwrap());
        assert!(crowd > 0 && own + crowd <= budget, "{memory}");
        reply
    });
    assert_eq!(quiet, busy);
}

#[test]
fn a_crowd_that_is_spread_over_more_than_the_budget_arrives() {
    let mut session = streamed(file(), 4);
    let starts = (0..12).map(|at| [30 + 64 * (at % 6), 30 + 300 * (at / 6)]);
    let goals = Vec::from_iter(starts.clone().map(|[x, z]| [380 - x, 370 - z]));
    for (at, (start, &goal)) in starts.zip(&goals).enumerate() {
        session.ask(spawn(&at.to_string(), start, goal));
    }
    assert_arrive(&mut session, &goals);
}

#[test]
fn an_agent_with_a_radius_of_its_own_arrives() {
    let mut session = streamed(file(), 8);
    session.ask(with(spawn("cy", [9, 14], [150, 40]), "radius", 0.7.into()));
    assert_arrive(&mut session, &[[150, 40]]);
}

#[test]
fn a_crowd_takes_orders_and_goes_on_from_a_save() {
    let mut played = streamed(file(), 8);
    played.ask(spawn("ann", [10, 10], [20, 20]));
    played.ask(spawn("bob", [12, 10], [22, 20]));

    played.ask(
        json!({"op": "order", "names": ["ann", "bob"], "to": [300, 200], "formation": "line"}),
    );
    played.ask(json!({"op": "step", "dt": 20}));
    for (save, restore) in [("save_game", "restore_game"), ("save_crowd", "restore_crowd")] {
        let (saved, mut session) = (played.ask(json!({"op": save})), streamed(file(), 8));
        assert_eq!(session.ask(with(saved, "op", restore.into()))["losses"], json!([]));
        assert_arrive(&mut session, &[[300, 200]; 2]);
    }
}

/// A file whose bytes are all wrong while a flag is set.
struct Flaky(Arc<AtomicBool>);

impl Source for Flaky {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        DOWNS.read_at(offset, buffer)?;
        if self.0.load(Ordering::Relaxed) {
            buffer.fill(0xff);
        }
        Ok(())
    }
}

#[test]
fn a_damaged_sector_is_named_and_fails_only_the_requests_that_need_it() {
    let is_damaged = Arc::new(AtomicBool::new(false));
    let file = SectorFile::from_source(Flaky(Arc::clone(&is_damaged)), Registry::new());
    let mut session = streamed(file.unwrap(), 4);
    let (near, far) = (path([20, 20], [30, 30]), path([220, 280], [230, 290]));
    let before = session.ask(near.clone());

    session.ask(spawn("ann", [20, 20], [20, 30]));
    is_damaged.store(true, Ordering::Relaxed);
    let cart = json!({"op": "set_obstacle", "name": "cart", "center": [220, 285], "radius": 1});
    for request in [far.clone(), cart] {
        assert_eq!(session.refuses(request, "sector 3,4"), Fault::Unreadable);
    }
    assert_eq!(session.ask(near), before);
    let stepped = session.ask(json!({"op": "step", "dt": 1}));
    assert!(stepped["unreadable"][0].as_str().unwrap().contains("sector 0,0"), "{stepped}");
    assert_eq!(stepped["agents"][0]["lacking"], json!([[0, 0]]));

    is_damaged.store(false, Ordering::Relaxed);
    assert_eq!(session.ask(far)["status"], "found");
    assert_arrive(&mut session, &[[20, 30]]);
}
