//! `wayfold batch`, and with it the requests.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::folder::{Folder, is_the_way_round};

const ACROSS: &str = r#"{"op": "path", "from": [-2, 0], "to": [2, 0]}"#;

fn ask(request: Value) -> Value {
    Folder::new().run_with_input("batch yard.toml", request.to_string()).json()
}

/// A `path` request across the yard, with more keys or other ones.
fn path(keys: Value) -> Value {
    let mut request: Value = serde_json::from_str(ACROSS).unwrap();
    request.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    ask(request)
}

#[test]
fn a_route_has_its_points_and_its_legs() {
    let reply = path(json!({"id": "a"}));
    let points = [-2.0, -1.0, 1.0, 2.0].map(|x| [x, 0.0, 0.0]);
    assert_eq!([&reply["status"], &reply["id"]], ["found", "a"]);
    assert_eq!(
        [&reply["cost"], &reply["points"], &reply["links"]],
        [&json!(4.0), &json!(points), &json!(["front"])]
    );
    assert_eq!([&reply["exact"], &reply["smoothed"]], [true, true]);
    let door = json!({"kind": "door", "link": "front", "data": 9, "first": 1, "last": 2, "cost": 2.0, "length": 2.0});
    assert_eq!(reply["legs"][1], door);
}

#[test]
fn each_failure_says_why() {
    let perch = json!([2, 5, 2]);
    assert_eq!(path(json!({"to": perch}))["reason"], json!({"kind": "gate", "gates": ["hatch"]}));
    assert_eq!(path(json!({"to": perch, "keys": ["brass"]}))["status"], "found");
    let reason = json!({"kind": "link_kind", "kinds": ["ladder"], "links": ["up"]});
    assert_eq!(
        path(json!({"to": perch, "keys": ["brass"], "forbid": ["ladder"]}))["reason"],
        reason
    );
    assert_eq!(path(json!({"max_nodes": 1.0}))["status"], "out_of_budget");
    let reply = path(json!({"from": [0, 0], "snap": 0}));
    assert_eq!([&reply["status"], &reply["end"]], ["off_world", "start"]);
}

#[test]
fn a_failure_has_points_only_if_a_partial_route_is_asked_for() {
    assert_eq!(path(json!({"to": [2, 5, 2]})).get("points"), None);
    let reply = path(json!({"to": [2, 5, 2], "partial": true}));
    assert_eq!(reply["status"], "unreachable");
    assert_eq!(reply["points"].as_array().unwrap().last().unwrap(), &json!([2.0, 0.0, 2.0]));
}

#[test]
fn the_keys_of_a_path_reach_the_library() {
    assert!(is_the_way_round(&path(json!({"gates": {"door": false}, "smooth": false}))["cost"]));
    assert_eq!(path(json!({"to": null, "goals": [[2, 0], [-2, 1]]}))["goal"], 1);
    assert_eq!(path(json!({"range": 1}))["cost"], 3.0);
    assert_eq!(path(json!({"from": [-3, 0]}))["start_moved"], 1.0);
    assert_eq!(path(json!({"radius": 2, "snap": 0}))["status"], "off_world");
    assert_eq!(path(json!({"search": "astar", "estimator": "manhattan"}))["exact"], false);
    assert_eq!(path(json!({"weight": 2}))["exact"], false);
    let sliced = path(json!({"search": "dijkstra", "slice": 1}));
    assert!(sliced["cost"] == 4.0 && sliced["slices"].as_u64().unwrap() > 3);
}

#[test]
fn the_other_questions_are_answered() {
    let nearest = ask(json!({"op": "nearest", "at": [2, 5.5, 2]}));
    assert_eq!([&nearest["graph"], &nearest["point"]], [&json!("perch"), &json!([2.0, 5.0, 2.0])]);
    assert_eq!(path(json!({"op": "reachable"}))["reachable"], true);
    assert_eq!(path(json!({"op": "reachable", "to": [2, 5, 2]}))["reason"]["kind"], "gate");
    assert!((path(json!({"op": "plan"}))["cost"].as_f64().unwrap() - 4.0).abs() < 1e-3);
    assert_eq!(path(json!({"op": "raycast"})), json!({"clear": false, "hit": [-0.5, 0.0, 0.0]}));
    let random = ask(json!({"op": "random", "seed": 4, "from": [-2, 0], "within": 0.5}));
    assert_eq!(random["point"], json!([-2.0, 0.0, 0.0]));
}

#[test]
fn a_bad_request_gets_an_error_and_the_next_is_served() {
    let with = |key: &str| ACROSS.replace('}', &format!(", {key}}}")).into_bytes();
    let bad: [(Vec<u8>, &str); 11] = [
        (b"{\"op\": ".into(), "not valid JSON"),
        (b"\xff\xfe{".into(), "not UTF-8"),
        (b"[1]".into(), "a JSON object"),
        (b"{}".into(), "op is missing"),
        (br#"{"op": "fly"}"#.into(), "op \"fly\" is not supported"),
        (br#"{"op": "set_gate", "gate": "door", "open": false, "x": 1}"#.into(), "no key \"x\""),
        (ACROSS.replace("[2, 0]", "[2]").into(), "to is [2]"),
        (with(r#""radius": -1"#), "radius is -1"),
        (with(r#""profile": "ogre""#), "no profile named \"ogre\""),
        (with(r#""clearance": 99"#), "max_clearance"),
        (vec![b'['; 17 << 20], "shorter than"),
    ];
    let mut lines: Vec<_> = bad.iter().map(|(line, _)| line.clone()).collect();
    lines.extend([Vec::new(), format!("\u{feff}{ACROSS}").into()]);
    let run = Folder::new().run_with_input("batch yard.toml", lines.join(&b"\r\n"[..]));
    let replies = run.replies();
    assert_eq!((run.status, replies.len()), (0, bad.len() + 1));
    for ((_, cause), reply) in bad.iter().zip(&replies) {
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
    assert_eq!(replies[bad.len()]["cost"], 4.0);
}

#[test]
fn edits_and_replies_keep_their_order_on_any_number_of_threads() {
    let toggle = |turn| json!({"op": "set_gate", "gate": "door", "open": turn % 2 == 0});
    let across = ACROSS.replace('}', r#", "smooth": false}"#);
    let input: String = (0..200).map(|turn| format!("{}\n{across}\n", toggle(turn))).collect();
    let folder = Folder::new();
    let [one, four] =
        [1, 4].map(|n| folder.run_with_input(&format!("batch yard.toml --threads {n}"), &input));
    assert_eq!(one.out, four.out);
    for turn in four.replies().chunks(4) {
        assert_eq!(turn[0], json!({"regions_changed": 0}));
        assert!(turn[1]["cost"] == 4.0 && is_the_way_round(&turn[3]["cost"]));
    }
}

#[test]
fn a_caller_may_wait_for_each_reply_and_may_hang_up() {
    let folder = Folder::new();
    for threads in [1, 3] {
        let line = format!("batch yard.toml --timing --threads {threads}");
        let mut child = folder.command(&line).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
        for _ in 0..3 {
            writeln!(input, "{ACROSS}").unwrap();
            let reply: Value = serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap();
            assert!(reply["cost"] == 4.0 && reply["micros"].is_f64());
        }
        drop(replies);
        while writeln!(input, "{ACROSS}").is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn obstacles_come_move_and_go_by_name_and_a_bad_edit_changes_nothing() {
    let across = json!({"op": "path", "from": [2, 0], "to": [2, 2], "smooth": false, "snap": 0});
    let set = |keys: Value| {
        let mut request = json!({"op": "set_obstacle", "name": "cart"});
        request.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        request
    };
    let remove = json!({"op": "remove_obstacle", "name": "cart"});
    let edits = [
        set(json!({"center": [2, 1]})),
        set(json!({"center": [2, 1], "radius": 0.4})),
        set(json!({"center": [50, 0, 50], "radius": -1})),
        set(json!({"center": [50, 0, 50]})),
        set(json!({"center": [2, 0.5, 1], "size": [0.5, 1, 0.5], "yaw": 10})),
        set(json!({"center": [2, 1], "corners": [[0, 0], [0.2, 0], [0, 0.2]]})),
        remove.clone(),
        remove,
    ];
    let input: String = edits.iter().map(|edit| format!("{edit}\n{across}\n")).collect();
    let output = Folder::new().run_with_input("batch yard.toml", input);
    let replies: Vec<Value> = output.out.lines().map(|line| line.parse().unwrap()).collect();
    let seen =
        replies.chunks(2).map(|pair| (pair[0]["regions_changed"].as_u64(), pair[1]["cost"] == 2.0));
    let (blocked, free) = ((Some(1), false), (Some(1), true));
    let expected = [
        (None, true),
        blocked,
        (None, false),
        free,
        blocked,
        // These corners leave a gap beside the wall, which has a region of its own.
        (Some(2), false),
        (Some(2), true),
        (Some(0), true),
    ];
    assert_eq!(seen.collect::<Vec<_>>(), expected);
    assert!(replies[4]["error"].as_str().unwrap().contains(r#"radius of obstacle "cart""#));
}

#[test]
fn a_route_is_smoothed_unless_the_request_says_otherwise() {
    let ends = |smooth: Value| path(json!({"from": [-2, 2], "to": [1.9, 2], "smooth": smooth}));
    assert_eq!(ends(Value::Null)["points"], json!([[-2.0, 0.0, 2.0], [1.9, 0.0, 2.0]]));
    let nodes = ends(json!(false));
    assert_eq!([&nodes["cost"], &nodes["smoothed"]], [&json!(4.0), &json!(false)]);
}

#[test]
fn explain_names_what_closes_a_point_or_a_step() {
    let requests = [
        json!({"op": "set_obstacle", "name": "cart", "center": [2, 0], "radius": 0.4}),
        json!({"op": "explain", "at": [1, 2]}),
        json!({"op": "explain", "at": [2, 0]}),
        json!({"op": "explain", "at": [1, 1], "radius": 0.6}),
        json!({"op": "explain", "at": [-2, 1], "to": [2, 1]}),
    ];
    let input: String = requests.iter().map(|request| format!("{request}\n")).collect();
    let replies = Folder::new().run_with_input("batch yard.toml", input).replies();
    assert_eq!(replies[1], json!({"open": true, "cause": null}));
    let cause = |at: usize, keys: [&str; 2]| json!(keys.map(|key| &replies[at]["cause"][key]));
    assert_eq!(cause(2, ["kind", "name"]), json!(["obstacle", "cart"]));
    assert_eq!(cause(3, ["kind", "near"]), json!(["radius", "no_ground"]));
    assert_eq!(cause(4, ["kind", "point"]), json!(["no_ground", [0.0, 0.0, 1.0]]));
}
