//! Small, awkward worlds and agents, for property tests.

use wayfold_query::core::{Access, AreaId, LinkKind, Profile, Random, Vec2, Vec3};
use wayfold_query::link::Gate;

use crate::generated::hills;
use crate::{Cell, Ground, Network, Passage, Sketch};

const KINDS: [LinkKind; 6] = [
    LinkKind::Door,
    LinkKind::Ladder,
    LinkKind::Teleporter,
    LinkKind::Jump,
    LinkKind::Drop,
    LinkKind::Walk,
];
const KEYS: [&str; 2] = ["brass", "iron"];

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// A world that mixes, by chance: ragged and one-cell-wide terrains, oblong cells, hills, water,
/// wrapped edges, cheap and dear areas, waypoint graphs with any region ids, one-way edges,
/// teleporters and gates.
pub fn random_sketch(random: &mut Random) -> Sketch {
    let has_ground = random.chance(0.85);
    let mut sketch = Sketch::new(if has_ground { ground(random) } else { Ground::default() });
    sketch.tile = pick(random, &[2, 3, 4, 5, 7, 8, 15, 16, 16, 16, 17, 23, 32]);
    sketch.area_costs = vec![1.0, pick(random, &[0.25, 0.9, 2.0]), 7.5];
    sketch.profile = random_profile(random);
    sketch.gates = (0..random.below(5))
        .map(|number| {
            let gate = if random.chance(0.5) { Gate::OPEN } else { Gate::SHUT };
            let gate = if random.chance(0.5) { gate.with_key(pick(random, &KEYS)) } else { gate };
            (format!("gate {number}"), gate)
        })
        .collect();

    // Whether distance is a good estimate, and whether costs are the same both ways.
    let (is_metric, one_way) = (random.chance(0.5), pick(random, &[0.0, 0.3]));
    let mut ends = Vec::new();
    for _ in 0..random.below(3) + usize::from(!has_ground) {
        let first = sketch.positions().len();
        let (network, edges) = network(random, 20.0 + 10.0 * sketch.networks.len() as f32);
        ends.extend(edges.into_iter().map(|edge| (edge.map(|node| first + node), None)));
        sketch.networks.push(network);
    }
    let positions = sketch.positions();
    for _ in 0..pick(random, &[0, 2, 8, 40]) {
        // Every other end is among the last nodes, or the terrain would have nearly all of them.
        let last = positions.len() - 1 - random.below(positions.len().min(60));
        let mut link = [random.below(positions.len()), pick(random, &[last, 0])];
        link[1] += usize::from(link[1] == 0) * random.below(positions.len());
        ends.push((link, Some(pick(random, &KINDS))));
    }
    for (ends, kind) in ends.into_iter().filter(|(ends, _)| ends[0] != ends[1]) {
        let length = f64::from(positions[ends[0]].distance(positions[ends[1]]));
        let rate =
            if is_metric { random.between(1.0, 1.5) } else { random.between(-0.2, 2.0).max(0.0) };
        let has_gate =
            !sketch.gates.is_empty() && random.chance(if kind.is_some() { 0.5 } else { 0.1 });
        sketch.passages.push(Passage {
            ends,
            kind,
            cost: length * f64::from(rate),
            one_way: random.chance(one_way),
            gate: has_gate.then(|| random.below(sketch.gates.len())),
            width: pick(random, &[0.9, 2.0, 9.0, 9.0, 9.0, 9.0]),
        });
    }
    sketch
}

/// A profile that fits the worlds of [`random_sketch`].
pub fn random_profile(random: &mut Random) -> Profile {
    let profile = Profile::default()
        .with_radius(pick(random, &[0.0, 0.2, 0.4, 0.4, 0.7, 1.3]))
        .with_max_slope(pick(random, &[35.0, 45.0, 90.0]))
        .with_climb_cost(pick(random, &[0.0, 0.0, 3.0]))
        .with_clearance(pick(random, &[0.0, 0.0, 0.0, 0.0, 1.2, 3.5]))
        .with_clearance_cost(pick(random, &[2.0, 8.0]))
        .with_max_wade(pick(random, &[0.0, 0.0, 0.5]));
    let profile = if random.chance(0.15) { profile.forbid_area(AreaId(1)) } else { profile };
    if random.chance(0.3) {
        profile.with_area_cost(AreaId(2), pick(random, &[0.5, 20.0]))
    } else {
        profile
    }
}

/// Keys, abilities and gate states for a world.
pub fn random_access(random: &mut Random, sketch: &Sketch) -> Access {
    let mut access = Access::default().with_max_drop(pick(random, &[f32::INFINITY, 5.0]));
    access.keys.extend(KEYS.into_iter().filter(|_| random.chance(0.3)).map(String::from));
    access.forbidden = KINDS.into_iter().filter(|_| random.chance(0.15)).map(Into::into).collect();
    for (name, _) in &sketch.gates {
        if random.chance(0.2) {
            access = access.with_gate_open(name, random.chance(0.5));
        }
    }
    access
}

fn ground(random: &mut Random) -> Ground {
    let [columns, rows] =
        [0; 2].map(|_| if random.chance(0.1) { 1 + random.below(2) } else { 3 + random.below(70) });
    let (relief, seed) = (pick(random, &[0.0, 0.0, 2.0, 5.0]), random.bits());
    let (clutter, painted) =
        (pick(random, &[0.0, 0.02, 0.1, 0.35]), pick(random, &[0.0, 0.0, 0.3]));
    let wall_spacing = pick(random, &[6, 11, 16, 1000]);
    let mut ground = Ground::from_fn(columns, rows, |column, row| {
        let is_wall =
            (column % wall_spacing == 5 || row % wall_spacing == 0) && wall_spacing < 1000;
        let is_blocked = random.chance(if is_wall { 0.8 } else { clutter });
        let height = relief * hills(seed, column as f32 / 12.0, row as f32 / 12.0);
        let area = if random.chance(painted) { 1 + random.below(2) as u8 } else { 0 };
        Cell { height: (!is_blocked).then_some(height), area }
    });
    ground.cell_size =
        pick(random, &[Vec2::ONE, Vec2::ONE, Vec2::new(0.5, 1.25), Vec2::splat(6.0)]);
    ground.water_level = random.chance(0.3).then_some(-0.3 * relief);
    ground.wrap = [0; 2].map(|_| random.chance(0.3));
    ground.border_cost = pick(random, &[0.0, 0.0, 6.0]);
    ground
}

/// Waypoints about `height` up, each joined to a few of those nearest to it.
fn network(random: &mut Random, height: f32) -> (Network, Vec<[usize; 2]>) {
    let most = pick(random, &[6, 60, 400]);
    let count = 1 + random.below(most);
    let positions: Vec<_> = (0..count)
        .map(|_| {
            Vec3::new(
                random.between(0.0, 60.0),
                height + random.between(0.0, 4.0),
                random.between(0.0, 60.0),
            )
        })
        .collect();
    let mut edges = Vec::new();
    for (from, at) in positions.iter().enumerate() {
        let mut others: Vec<_> = (0..count).collect();
        others.sort_by(|&a, &b| at.distance(positions[a]).total_cmp(&at.distance(positions[b])));
        edges.extend(others.into_iter().take(2 + random.below(4)).map(|to| [from, to]));
    }
    let ids = pick(random, &[0, 1, 2, 9]);
    let regions = (ids > 0).then(|| (0..count).map(|_| 1000 * random.below(ids) as u32).collect());
    (Network { positions, regions }, edges)
}
