//! A morning in the demo's village, as requests.

use serde_json::{Value, json};
use wayfold_core::{Random, Vec3};
use wayfold_import::Island;
use wayfold_query::{Agent, RequestError, World};

const NAMES: [&str; 12] = [
    "watch", "guest", "baker", "smith", "miller", "weaver", "cooper", "potter", "tailor", "carter",
    "mason", "fisher",
];

/// Plants trees on the open ground, and sends villagers across it: the first up the lookout, the
/// second to a room of the inn, and the rest from one side of the street to the other.
pub(super) fn requests(island: &Island, world: &World) -> Result<Vec<Value>, RequestError> {
    let (village, mut random) = (island.village, Random::new(1));
    let (middle, half) = (village.min.midpoint(village.max), 0.5 * village.size());
    let mut open_spot = |side: f32| loop {
        let (x, z) = (random.between(-half.x, half.x), side * random.between(3.0, half.z));
        let spot = (middle + Vec3::new(x, 0.0, z)).with_y(village.min.y).round();
        let near = world.nearest(spot, 0.0, &Agent::new())?;
        if near.is_some_and(|near| world.graph(near.graph).is_none()) {
            break Ok::<_, RequestError>(spot.to_array());
        }
    };
    let sides = || [1.0, -1.0].into_iter().cycle();
    let mut requests = Vec::new();
    for (name, side) in NAMES.into_iter().zip(sides()) {
        let to = match name {
            "watch" => island.lookout.to_array(),
            "guest" => island.room.to_array(),
            _ => open_spot(-side)?,
        };
        let at = open_spot(side)?;
        requests.push(json!({"op": "spawn", "name": name, "at": at, "to": to, "acceleration": 4}));
    }
    // Between the whole metres, so that none stands on a villager.
    let tree = |side| open_spot(side).map(|[x, _, z]| [x + 0.5, z + 0.5]);
    let trees = sides().take(240).map(tree).collect::<Result<Vec<_>, _>>()?;
    requests.insert(0, json!({"op": "add_trees", "radius": 0.3, "at": trees}));
    requests.push(json!({"op": "step", "dt": 0.05, "count": 3600}));
    Ok(requests)
}
