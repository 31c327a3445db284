//! Edits outlive the server that took them, and no server replaces a file that is not its own.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use serde_json::json;
use tempfile::TempDir;
use wayfold_file::BakedWorld;
use wayfold_query::World;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_server::{SaveFault, StartError};
use wayfold_server_checks::client::Client;
use wayfold_server_checks::yard;

use crate::stage::{Stage, across, assert_refused, wait_until};

fn folder_and_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("edits.wayfold");
    (folder, file)
}

fn meadow(side: u32) -> World {
    World::from_terrain(Terrain::new(Heightfield::flat(side, side).unwrap())).unwrap()
}

fn serve(world: &World, file: &Path) -> Stage {
    Stage::of(world.clone(), |settings| settings.with_save_file(file))
}

/// Why a server does not start. It must leave the file as it was.
#[track_caller]
fn refusal(world: &World, file: &Path) -> SaveFault {
    let before = fs::read(file).ok();
    let started = Stage::start(world.clone(), |settings| settings.with_save_file(file));
    let Err(StartError::Save(error)) = started else { panic!("the file was not refused") };
    assert!(error.file == file && fs::read(file).ok() == before);
    error.fault
}

/// Adds or moves an obstacle, and returns the version that this makes.
fn put(stage: &Stage, name: &str) -> u64 {
    let reply = stage.ask("set_obstacle", json!({"name": name, "center": [8, 8], "radius": 1}));
    reply["version"].as_u64().unwrap()
}

fn open(file: &Path) -> World {
    BakedWorld::open(file).unwrap().into_world()
}

fn names_in(file: &Path) -> Vec<String> {
    open(file).obstacles().map(|(_, it)| it.name().unwrap().to_owned()).collect()
}

#[test]
fn a_server_that_is_restarted_after_every_edit_ends_with_the_world_of_one_that_never_was() {
    let (world, (_folder, file)) = (yard::world().unwrap(), folder_and_file());
    let steady = Stage::of(world.clone(), |settings| settings);
    let edits = [
        json!({"op": "set_obstacle", "name": "cart", "center": [8, 8], "radius": 1}),
        json!({"op": "set_obstacle", "name": "log", "center": [30, 8], "size": [4, 1, 1]}),
        json!({"op": "set_gate", "gate": "north", "open": false}),
        json!({"op": "remove_obstacle", "name": "cart"}),
        json!({"op": "set_obstacle", "name": "log", "center": [58, 40]}),
        json!({"op": "set_obstacle", "name": "barrel", "center": [70, 40], "radius": 2}),
    ];
    for (version, edit) in (0..).zip(edits) {
        let stage = serve(&world, &file);
        let resumed = stage.0.resumed().map(|it| (it.version, it.is_certain));
        assert_eq!(resumed, (version > 0).then_some((version, true)));
        let batch = json!([edit, across()]);
        assert_eq!(stage.ask("batch", batch.clone()), steady.ask("batch", batch));
        assert_eq!(stage.0.stop().unwrap(), Some(version + 1));
    }
    // These bytes hold the obstacles' ids, and those that come next.
    let expected = steady.client().get("/v1/world.wayfold").unwrap().body;
    assert!(BakedWorld::new(open(&file)).to_bytes().unwrap() == expected);
}

#[test]
fn stopping_writes_only_what_is_unsaved_and_dropping_does_the_same() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    assert_eq!(serve(&world, &file).0.stop().unwrap(), None);
    assert!(!file.exists());

    let stage = serve(&world, &file);
    put(&stage, "cart");
    stage.ask("save", json!({}));
    assert_eq!(stage.0.stop().unwrap(), None);
    assert_eq!(serve(&world, &file).0.stop().unwrap(), None);

    put(&serve(&world, &file), "log");
    assert_eq!(names_in(&file), ["cart", "log"]);
}

#[test]
fn a_file_that_was_saved_before_any_edit_is_gone_on_from() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    serve(&world, &file).ask("save", json!({}));
    assert_eq!(put(&serve(&world, &file), "cart"), 1);
    assert_eq!(put(&serve(&world, &file), "log"), 2);
}

#[test]
fn the_save_file_may_be_served_itself_and_still_knows_its_first_world() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    put(&serve(&world, &file), "cart");
    assert_eq!(put(&serve(&open(&file), &file), "log"), 2);
    assert_eq!(put(&serve(&open(&file), &file), "barrel"), 3);
    let stage = serve(&world, &file);
    assert!(stage.0.resumed().is_some_and(|it| it.version == 3 && it.is_certain));
}

#[test]
fn a_file_of_another_world_or_of_this_one_before_it_changed_is_refused() {
    let (world, (_folder, file)) = (yard::world().unwrap(), folder_and_file());
    let stage = serve(&world, &file);
    put(&stage, "cart");
    put(&stage, "log");
    drop(stage);
    for other in [meadow(16), world.with_gate_open("north", false).unwrap()] {
        assert!(matches!(refusal(&other, &file), SaveFault::OtherWorld));
    }
}

#[test]
fn a_file_that_names_no_origin_is_gone_on_from_if_the_rest_of_its_world_is_this_one() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    let stage = Stage::of(world.clone(), |settings| settings);
    put(&stage, "cart");
    // Without a save file, a server writes what the first release did.
    fs::write(&file, stage.client().get("/v1/world.wayfold").unwrap().body).unwrap();
    assert!(matches!(refusal(&meadow(17), &file), SaveFault::OtherWorld));

    for (version, is_certain) in [(1, false), (2, true)] {
        let stage = serve(&world, &file);
        assert_eq!(stage.0.resumed().map(|it| it.is_certain), Some(is_certain));
        assert_eq!(put(&stage, "log"), version + 1);
    }
    assert_eq!(names_in(&file), ["cart", "log"]);
}

#[test]
fn a_file_that_is_empty_damaged_or_of_another_kind_is_refused() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    put(&serve(&world, &file), "cart");
    let whole = fs::read(&file).unwrap();
    let mut changed = whole.clone();
    changed[whole.len() / 2] ^= 1;
    for bytes in [&b""[..], b"[terrain]\n", b"WAYSAVE\n", &whole[..whole.len() - 1], &changed] {
        fs::write(&file, bytes).unwrap();
        assert!(matches!(refusal(&world, &file), SaveFault::Unreadable(_)));
    }
}

#[test]
fn a_name_that_no_save_could_succeed_with_is_refused_at_the_start() {
    let (world, (folder, file)) = (meadow(16), folder_and_file());
    let refusal_of = |name: &str| refusal(&world, &folder.path().join(name));
    assert!(matches!(refusal_of("absent/edits.wayfold"), SaveFault::NoFolder));
    assert!(matches!(refusal(&world, folder.path()), SaveFault::NotAFile));
    // The name fits, but that of a save's temporary file does not.
    assert!(matches!(refusal_of(&"a".repeat(248)), SaveFault::Unwritable(_)));

    put(&serve(&world, &file), "cart");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();
    assert!(matches!(refusal(&world, &file), SaveFault::Unwritable(_)));
}

#[test]
fn one_server_at_a_time_saves_to_a_file() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    let first = serve(&world, &file);
    assert!(matches!(refusal(&world, &file), SaveFault::InUse));
    put(&first, "cart");
    drop(first);
    assert_eq!(put(&serve(&world, &file), "log"), 2);
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_stands_for_the_file_that_it_leads_to() {
    let (world, (folder, file)) = (meadow(16), folder_and_file());
    let link = folder.path().join("link.wayfold");
    std::os::unix::fs::symlink(&file, &link).unwrap();
    assert!(matches!(refusal(&world, &link), SaveFault::NotAFile));

    put(&serve(&world, &file), "cart");
    let stage = serve(&world, &link);
    assert!(matches!(refusal(&world, &file), SaveFault::InUse));
    put(&stage, "log");
    drop(stage);
    assert!(link.is_symlink() && names_in(&file) == ["cart", "log"]);
}

#[test]
fn a_file_that_is_removed_while_the_server_runs_is_written_again() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    put(&serve(&world, &file), "cart");
    let stage = serve(&world, &file);
    fs::remove_file(&file).unwrap();
    assert_eq!(stage.0.stop().unwrap(), Some(1));
    assert_eq!(names_in(&file), ["cart"]);
}

#[test]
fn a_file_that_something_else_writes_is_left_alone_and_the_edits_go_beside_it() {
    let (world, (_folder, file)) = (meadow(16), folder_and_file());
    let stage = serve(&world, &file);
    put(&stage, "cart");
    fs::write(&file, "a letter").unwrap();
    assert_refused(&stage.post("/v1/save", ""), 409, "move it away");
    let fault = stage.0.stop().unwrap_err().fault;
    let SaveFault::SavedElsewhere { file: spare, .. } = fault else { panic!("{fault}") };
    assert_eq!(fs::read(&file).unwrap(), b"a letter");

    fs::rename(spare, &file).unwrap();
    assert_eq!(put(&serve(&world, &file), "log"), 2);
}

#[cfg(unix)]
#[test]
fn stopping_says_so_if_the_edits_can_be_saved_nowhere() {
    let (folder, file) = folder_and_file();
    let stage = serve(&meadow(16), &file);
    put(&stage, "cart");
    folder.close().unwrap();
    assert!(matches!(stage.0.stop().unwrap_err().fault, SaveFault::Lost { .. }));
}

#[test]
fn edits_are_saved_before_a_slow_caller_is_waited_for_and_its_edit_after() {
    let (_folder, file) = folder_and_file();
    let stage = serve(&meadow(16), &file);
    put(&stage, "cart");
    let body = json!({"name": "log", "center": [4, 4], "radius": 1}).to_string();
    let mut client = stage.client().with_header("Expect", "100-continue");
    client.write(client.head("/v1/set_obstacle", body.len())).unwrap();
    assert_eq!(client.read().unwrap().status, 100);

    let stopping = thread::spawn(|| stage.0.stop());
    wait_until(|| file.exists());
    assert_eq!(names_in(&file), ["cart"]);
    client.write(body).unwrap();
    assert_eq!(client.read().unwrap().json()["version"], 2);
    drop(client);
    assert_eq!(stopping.join().unwrap().unwrap(), Some(2));
    assert_eq!(names_in(&file), ["cart", "log"]);
}

#[test]
fn every_edit_that_was_answered_is_saved_though_callers_edit_and_save_until_the_end() {
    let (_folder, file) = folder_and_file();
    let stage = serve(&yard::world().unwrap(), &file);
    let call_until_refused = |mut client: Client, path: &'static str| {
        let body = json!({"gate": "north", "open": false});
        let call = move || client.post(path, &body).ok()?.json()["version"].as_u64();
        thread::spawn(|| std::iter::from_fn(call).max())
    };
    let paths = ["/v1/set_gate", "/v1/set_gate", "/v1/set_gate", "/v1/save"];
    let callers = paths.map(|path| call_until_refused(stage.client(), path));
    wait_until(|| stage.client().get("/health").unwrap().json()["version"].as_u64() > Some(50));
    stage.0.stop().unwrap();
    let answered = callers.into_iter().filter_map(|caller| caller.join().unwrap()).max();
    assert_eq!(Some(open(&file).version()), answered);
}

#[test]
fn a_crowd_and_its_trees_go_on_after_a_restart_as_if_there_was_none() {
    let (world, (_folder, file)) = (meadow(40), folder_and_file());
    let steady = Stage::of(world.clone(), |settings| settings);
    let step = json!({"op": "step", "dt": 0.1, "count": 40});
    let calls = [
        json!({"op": "add_trees", "at": [[12, 20], [20, 20.2]], "radius": 0.5}),
        json!({"op": "spawn", "name": "east", "at": [2, 20], "to": [37, 20], "radius": 0.6}),
        json!({"op": "spawn", "name": "west", "at": [30, 20], "to": [2, 20]}),
        step.clone(),
        json!({"op": "set_obstacle", "name": "cart", "center": [25, 20], "radius": 1}),
        json!({"op": "despawn", "name": "west"}),
    ];
    for call in calls {
        let (stage, batch) = (serve(&world, &file), json!([call, step]));
        assert_eq!(stage.ask("batch", batch.clone()), steady.ask("batch", batch));
        assert!(stage.0.stop().unwrap().is_some());
    }
    let baked = BakedWorld::open(&file).unwrap();
    assert!(baked.follower_names().map(|(_, name)| name).eq(["east"]));
    assert_eq!(baked.crowd().unwrap().unwrap().0.trees().len(), 2);
}

#[test]
fn a_long_step_holds_up_no_edit() {
    let stage = Stage::limited(|limits| limits.timeout *= 100);
    stage.ask("spawn", json!({"name": "guard", "at": [2, 20]}));
    stage.ask("order", json!({"name": "guard", "patrol": [[2, 20], [37, 20]]}));
    let step = json!({"op": "step", "dt": 0.1, "count": 100_000});
    thread::scope(|scope| {
        let stepping = scope.spawn(|| stage.ask("batch", json!([step])));
        let mut versions = Vec::new();
        while !stepping.is_finished() {
            versions.push(put(&stage, "cart"));
        }
        // The steps were all on the snapshot that they began with.
        let seen = stepping.join().unwrap()[0]["version"].as_u64().unwrap();
        assert!(versions.iter().filter(|&&version| version > seen).count() > 5);
    });
}
