//! `spawn`, `step` and their trails.

use serde_json::json;

use crate::folder::Folder;

const WALK: &str = r#"{"op": "spawn", "name": "a", "at": [-2, 0], "to": [2, 0], "speed": 2, "radius": 0.3}
{"op": "spawn", "name": "b", "at": [-2, 2], "to": [2, 5, 2]}
{"op": "spawn", "name": "c", "at": [90, 0], "to": [2, 0]}
{"op": "add_trees", "at": [[2, 1]], "radius": 0.1}
{"op": "step", "dt": 0.1, "count": 10}
{"op": "set_gate", "gate": "hatch", "open": true}
{"op": "step", "dt": 0.1, "count": 150}
{"op": "despawn", "name": "a"}
"#;

#[test]
fn agents_walk_wait_and_say_why_on_any_number_of_threads() {
    let folder = Folder::new();
    let run = folder.run_with_input("batch yard.toml --threads 1", WALK);
    assert_eq!(run.out, folder.run_with_input("batch yard.toml --threads 3", WALK).out);
    let replies = run.replies();
    assert_eq!([0, 1, 2].map(|at| &replies[at]["status"]), ["found", "unreachable", "off_world"]);
    let [early, late] = [4, 6].map(|at| replies[at]["agents"].as_array().unwrap());
    assert_eq!([&early[0]["state"], &early[1]["state"]], ["on_link", "blocked"]);
    assert_eq!((&early[0]["links"], early.len()), (&json!(["front"]), 2));
    assert!(early[1]["cause"].as_str().unwrap().contains("hatch"));
    assert_eq!([&late[0]["state"], &late[1]["state"]], ["arrived"; 2]);
    assert_eq!(late[1]["position"], json!([2.0, 5.0, 2.0]));
    assert_eq!(replies[7], json!({"removed": true}));
}

#[test]
fn bad_orders_are_refused_and_change_nothing() {
    let requests = r#"{"op": "spawn", "name": "a", "at": [0, 2], "speed": 0}
{"op": "spawn", "name": "a", "at": [0, 2], "profile": "ogre"}
{"op": "add_trees", "at": [[0, 2], [1e30, 0]], "radius": 1}
{"op": "step", "dt": -1}
{"op": "step", "dt": 1, "count": 1e12}
{"op": "step", "dt": 1}
{"op": "add_trees", "at": [], "radius": 1}"#;
    let replies = Folder::new().run_with_input("batch yard.toml", requests).replies();
    for (reply, word) in replies.iter().zip(["speed", "ogre", "10,000 km", "dt", "count"]) {
        assert!(reply["error"].as_str().unwrap().contains(word), "{reply}");
    }
    assert_eq!(replies[5..], [json!({"agents": []}), json!({"trees": 0})]);
}

#[test]
fn render_draws_trails_and_names_the_line_of_a_bad_request() {
    let folder = Folder::new();
    folder.write("walk.jsonl", WALK);
    assert_eq!(folder.run("render yard.toml -o walk.obj --requests walk.jsonl").status, 0);
    let lines = std::fs::read_to_string(folder.path("walk.obj")).unwrap();
    assert!(["trails", "trees", "followers"].iter().all(|layer| lines.contains(layer)));

    folder.write("walk.jsonl", "\n{\"op\": \"step\"}");
    let run = folder.run("render yard.toml -o walk.obj --requests walk.jsonl");
    assert!(run.status == 2 && run.errors.contains("walk.jsonl, line 2: dt"), "{run:?}");
}

#[test]
fn living_agents_take_orders_all_or_none_and_are_read_without_a_step() {
    let requests = r#"{"op": "spawn", "name": "a", "at": [-2, 2]}
{"op": "spawn", "name": "b", "at": [-2, 0], "to": [2, 5, 2], "partial": true, "gives_way": false}
{"op": "order", "names": ["a", "nobody"], "to": [-2, -2]}
{"op": "order", "name": "a", "to": [-2, -2], "stop": true}
{"op": "agents", "name": "a"}
{"op": "order", "name": "a", "to": [-2, -2], "range": 1}
{"op": "step", "dt": 0.1, "count": 200}
"#;
    let replies = Folder::new().run_with_input("batch yard.toml", requests).replies();
    assert!(
        replies[2]["error"].as_str().unwrap().contains("nobody")
            && replies[3]["error"].as_str().unwrap().contains("just one")
    );
    assert_eq!([&replies[4]["agents"][0]["state"], &replies[5]["status"]], ["idle", "found"]);
    assert_eq!([0, 1].map(|at| &replies[6]["agents"][at]["state"]), ["arrived"; 2]);
}
