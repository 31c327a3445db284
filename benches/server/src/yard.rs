//! A small world with doors, and requests for it.

use serde_json::{Value, json};
use wayfold_query::World;
use wayfold_query::core::Random;

use crate::Failure;

const GATES: [&str; 3] = ["north", "</svg><b>south", "pen"];

/// Its scene file.
pub const SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/yard.toml");

/// The world.
pub fn world() -> Result<World, Failure> {
    Ok(wayfold_import::load_world(SCENE)?)
}

/// A route between two places, by an agent who may have a size, a key or a gate of its own.
pub fn question(random: &mut Random) -> Value {
    let mut request = json!({"op": "path", "from": site(random), "to": site(random)});
    match random.below(8) {
        0 => request["radius"] = json!(0.9),
        1 => request["keys"] = json!(["<i>brass"]),
        2 => request["gates"] = json!({"north": random.chance(0.5)}),
        3 => request["op"] = json!("reachable"),
        _ => {}
    }
    request
}

/// An edit that always makes a new version.
pub fn edit(random: &mut Random) -> Value {
    if random.chance(0.4) {
        return json!({"op": "set_gate", "gate": GATES[random.below(3)], "open": random.chance(0.7)});
    }
    let (name, radius) = (format!("cart {}", random.below(12)), random.between(1.0, 5.0));
    json!({"op": "set_obstacle", "name": name, "center": site(random), "radius": radius})
}

fn site(random: &mut Random) -> [usize; 2] {
    [random.below(128), random.below(96)]
}
