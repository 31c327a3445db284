//! `wayfold serve --save`, stopped by signals and started again.

use std::fs;
use std::io::Read;
use std::net::SocketAddr;

use serde_json::json;
use wayfold_file::BakedWorld;
use wayfold_server_checks::client::Client;
use wayfold_server_checks::process::Process;

use crate::folder::{Folder, Run};
use crate::serve::{signal, wait_until_closed};

struct Served(Process, SocketAddr);

impl Served {
    fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(&format!("serve {arguments} --port 0 --timeout 3600"));
        let (process, address) = Process::listen(command.env_remove("WAYFOLD_TOKEN")).unwrap();
        Self(process, address)
    }

    /// Shuts the door, and returns the version that this makes.
    fn edit(&self) -> u64 {
        let shut = json!({"gate": "door", "open": false});
        let reply = Client::new(self.1).unwrap().post("/v1/set_gate", shut).unwrap();
        reply.json()["version"].as_u64().unwrap()
    }

    /// Its exit status after a signal, and its standard error.
    fn stop(mut self, name: &str) -> (Option<i32>, String) {
        signal(&self.0, name);
        let (child, mut errors) = (&mut self.0.0, String::new());
        child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        (child.wait().unwrap().code(), errors)
    }
}

#[test]
fn a_scene_or_a_baked_world_goes_on_from_its_save_file_after_either_signal() {
    let folder = Folder::new();
    assert_eq!(folder.run("bake yard.toml -o yard.wayfold").status, 0);
    for (version, (world, name)) in (1..).zip([
        ("yard.toml", "TERM"),
        ("yard.toml --threads 1", "INT"),
        ("yard.wayfold", "TERM"),
        ("edits.wayfold", "INT"),
        ("yard.toml", "TERM"),
    ]) {
        let server = Served::start(&folder, &format!("{world} --save edits.wayfold"));
        assert_eq!(server.edit(), version);
        let (status, errors) = server.stop(name);
        let resumed = format!("Going on from edits.wayfold, at version {}.\n", version - 1);
        let resumed = if version > 1 { &resumed } else { "" };
        assert_eq!(errors, format!("{resumed}Saved version {version} to edits.wayfold.\n"));
        assert_eq!(status, Some(0));
    }
}

#[test]
fn once_the_scene_or_its_map_has_changed_it_refuses_to_start_and_says_what_to_do() {
    for (name, old, new) in
        [("yard.toml", "open = false", "open = true"), ("yard.map", ".....", "@....")]
    {
        let folder = Folder::new();
        let server = Served::start(&folder, "yard.toml --save edits.wayfold");
        server.edit();
        server.stop("TERM");
        let saved = fs::read(folder.path("edits.wayfold")).unwrap();
        folder.write(name, fs::read_to_string(folder.path(name)).unwrap().replace(old, new));

        let mut command = folder.command("serve yard.toml --save edits.wayfold --port 0");
        let run = Run::of(command.env_remove("WAYFOLD_TOKEN"));
        assert!(run.status == 2 && run.errors.contains("serve that file itself"), "{run:?}");
        assert!(fs::read(folder.path("edits.wayfold")).unwrap() == saved);
        assert_eq!(Served::start(&folder, "edits.wayfold --save edits.wayfold").edit(), 2);
    }
}

#[test]
fn a_baked_world_that_is_saved_in_place_keeps_its_route_tables() {
    let folder = Folder::new();
    let world = wayfold_import::load_world(folder.path("yard.toml")).unwrap();
    let table = wayfold_table::Table::builder(&world).places([[-2.0, 0.0], [2.0, 0.0]]).bake();
    let file = folder.path("yard.wayfold");
    BakedWorld::new(world).with_table("corners", &table.unwrap()).save(&file).unwrap();

    let server = Served::start(&folder, "yard.wayfold --save yard.wayfold");
    server.edit();
    server.stop("TERM");
    let baked = BakedWorld::open(file).unwrap();
    assert_eq!(baked.world().version(), 1);
    assert_eq!(baked.table("corners", &wayfold_query::Agent::new()).unwrap().places().len(), 2);
}

#[test]
fn a_save_that_fails_at_the_end_is_an_error() {
    let folder = Folder::new();
    fs::create_dir(folder.path("saves")).unwrap();
    let server = Served::start(&folder, "yard.toml --save saves/edits.wayfold");
    server.edit();
    fs::remove_dir_all(folder.path("saves")).unwrap();
    let (status, errors) = server.stop("TERM");
    assert_eq!(status, Some(2));
    assert!(
        errors.starts_with("error: saves/edits.wayfold") && errors.contains("lost"),
        "{errors}"
    );
}

#[test]
fn a_second_signal_ends_the_wait_for_a_slow_caller_and_the_edits_are_saved() {
    let folder = Folder::new();
    let server = Served::start(&folder, "yard.toml --save edits.wayfold");
    server.edit();
    let mut slow = Client::new(server.1).unwrap().with_header("Expect", "100-continue");
    slow.write(slow.head("/v1/set_gate", 100)).unwrap();
    assert_eq!(slow.read().unwrap().status, 100);

    signal(&server.0, "INT");
    wait_until_closed(server.1);
    assert_eq!(server.stop("INT"), (Some(0), "Saved version 1 to edits.wayfold.\n".into()));
    assert_eq!(BakedWorld::open(folder.path("edits.wayfold")).unwrap().world().version(), 1);
}
