//! Requests as engines write them.

use serde_json::{Value, json};
use wayfold_protocol::{Allowance, Call, State};
use wayfold_query::World;
use wayfold_query::terrain::{Heightfield, Terrain};

fn ask(request: Value) -> Value {
    let world = World::from_terrain(Terrain::new(Heightfield::flat(10, 10).unwrap())).unwrap();
    let call = Call::parse(request.to_string().as_bytes());
    serde_json::to_value(call.run(&mut State::new(world), &Allowance::unlimited())).unwrap()
}

#[test]
fn a_point_may_be_an_object() {
    let plain = ask(json!({"op": "path", "from": [1, 1], "to": [9, 1]}));
    assert_eq!(plain["cost"], 8.0);
    for to in [
        json!({"x": 9, "y": 0, "z": 1}),
        json!({"X": 9, "Y": 0, "Z": 1, "magnitude": 9.05}),
        json!({"x": 9, "z": 1}),
        json!({"x": 9, "y": 1}),
    ] {
        assert_eq!(ask(json!({"op": "path", "from": [1, 1], "to": to})), plain);
    }
    for to in [json!({"x": 9}), json!({"y": 9, "z": 1}), json!({"x": 9, "y": "0", "z": 1})] {
        let reply = ask(json!({"op": "path", "from": [1, 1], "to": to}));
        assert!(reply["error"].as_str().unwrap().starts_with("to is {"), "{reply}");
    }
}

#[test]
fn what_is_empty_counts_as_left_out_unless_it_is_required() {
    let reply = ask(json!({"op": "path", "from": [1, 1], "to": [9, 1], "id": "", "goals": [],
        "profile": "", "gates": [], "search": "", "sources": []}));
    assert_eq!((&reply["cost"], &reply["id"]), (&json!(8.0), &json!("")), "{reply}");
    assert_eq!(ask(json!({"op": "field", "to": [1, 1], "at": []}))["costs"], json!([]));
}

#[test]
fn a_number_out_of_range_gets_one_error_from_every_op() {
    for far in [json!([1e39, 0, 1]), json!([1, 0, -2e7])] {
        for (op, key, rest) in [
            ("path", "from", json!({"to": [1, 1]})),
            ("raycast", "to", json!({"from": [1, 1]})),
            ("nearest", "at", json!({})),
            ("explain", "at", json!({})),
            ("random", "from", json!({})),
            ("field", "to", json!({"at": [[1, 1]]})),
            ("set_obstacle", "center", json!({"name": "a", "radius": 1})),
            ("spawn", "at", json!({"name": "a"})),
        ] {
            let mut request = rest;
            (request["op"], request[key]) = (op.into(), far.clone());
            let error = format!("{key} is {far}, but must be finite, and within 10,000 km of zero");
            assert_eq!(ask(request)["error"], error, "{op}");
        }
    }
    let reply = ask(json!({"op": "nearest", "at": [1, 1], "snap": 1e39}));
    assert!(reply["error"].as_str().unwrap().ends_with("finite as a 32-bit float"), "{reply}");
}
