//! Large worlds of the kinds that benchmarks use, the same on every run.

use wayfold_query::WorldBuilder;
use wayfold_query::core::{AreaId, InvalidValue, OrientedBox, Profile, Random, Spool, Vec3};
use wayfold_query::link::Gate;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{Building, GenerateSettings, Geometry};

use crate::{Cell, Ground, Network, Passage, Sketch};

/// Smooth noise from about -1 to 1, with features about 1 apart and finer ones on top.
pub fn hills(seed: u64, x: f32, z: f32) -> f32 {
    let octave = |octave: u32| {
        let scale = (1 << octave) as f32;
        let (x, z) = (x * scale, z * scale);
        let corner = |dx: u64, dz: u64| {
            let key = (x as u64 + dx) << 36 | (z as u64 + dz) << 8 | u64::from(octave);
            Random::new(seed ^ key).between(-1.0, 1.0)
        };
        let blend = |a: f32, b: f32, t: f32| a + (b - a) * t * t * (3.0 - 2.0 * t);
        let along = |dz| blend(corner(0, dz), corner(1, dz), x.fract());
        blend(along(0), along(1), z.fract()) / scale
    };
    (0..3).map(octave).sum::<f32>() / 1.5
}

/// Hills with lakes and cliffs, forest at 2 and swamp at 4 times the cost, and a climb cost.
pub fn weighted(side: usize) -> Sketch {
    let mut ground = Ground::from_fn(side, side, |column, row| {
        let (x, z) = (column as f32, row as f32);
        Cell { height: Some(40.0 * hills(1, x / 64.0, z / 64.0)), area: area(x, z) }
    });
    (ground.cell_size, ground.water_level) = (ground.cell_size * 2.0, Some(-20.0));
    Sketch { profile: Profile::default().with_climb_cost(2.0), ..Sketch::new(ground) }
}

/// Ground like that of [`weighted`] in cells of 1 m, which falls away to the sea at its edges. It is
/// no sketch, since it may be huge.
pub fn island(side: u32) -> WorldBuilder {
    island_in(side, None).expect("a valid size")
}

/// The same, with its heights in any spool.
pub fn island_in(side: u32, spool: Option<&Spool>) -> Result<WorldBuilder, InvalidValue> {
    let height = |x: f32, z: f32| {
        let out = |at: f32| (2.0 * at / side as f32 - 1.0).powi(16);
        20.0 * hills(1, x / 64.0, z / 64.0) - 40.0 * (out(x) + out(z))
    };
    let settings = Terrain::banded(side, side).water_level(-10.0);
    let mut bands = match spool {
        Some(spool) => settings.start_in(spool)?,
        None => settings.start()?,
    };
    for row in 0..side {
        bands.add(
            row,
            &Heightfield::from_fn(side, 1, |column, _| height(column as f32, row as f32))?,
        )?;
    }
    let mut terrain = bands.finish()?;
    for (column, row) in (0..side).flat_map(|row| (0..side).map(move |column| (column, row))) {
        terrain.paint_cell(AreaId(area(column as f32, row as f32)), column, row);
    }
    let profile = Profile::default().with_climb_cost(2.0);
    let mut builder = Sketch { profile, ..Sketch::new(Ground::default()) }.builder();
    builder.set_terrain(terrain);
    Ok(builder)
}

/// Swamp, forest or plain ground.
fn area(x: f32, z: f32) -> u8 {
    match hills(2, x / 40.0, z / 40.0) {
        wet if wet > 0.45 => 4,
        wet if wet > 0.1 => 2,
        _ => 0,
    }
}

/// One room 8 m square, with a doorway on the side of rising z.
pub fn hut() -> Building {
    let boxes = [
        ([0.0, -0.1, 0.0], [8.0, 0.2, 8.0]),
        ([-4.0, 1.5, 0.0], [0.3, 3.0, 8.0]),
        ([4.0, 1.5, 0.0], [0.3, 3.0, 8.0]),
        ([0.0, 1.5, -4.0], [8.0, 3.0, 0.3]),
        ([-2.5, 1.5, 4.0], [3.0, 3.0, 0.3]),
        ([2.5, 1.5, 4.0], [3.0, 3.0, 0.3]),
    ];
    let geometry = Geometry::new(boxes.map(|(center, size)| OrientedBox::new(center, size)), []);
    Building::generate(geometry.expect("valid boxes"), &[], &GenerateSettings::default())
        .expect("a floor")
}

/// Level ground with a tenth of its cells blocked at random.
pub fn scattered(side: usize) -> Sketch {
    let mut random = Random::new(3);
    Sketch::level(side, side, |_, _| random.chance(0.1))
}

/// Square rooms of 23 cells, with a doorway in most walls.
pub fn rooms(side: usize) -> Sketch {
    const SPAN: usize = 24;
    Sketch::level(side, side, |column, row| {
        let is_wall = |across: usize, along: usize, axis: u64| {
            let mut wall = Random::new(((across as u64) << 32 | (along / SPAN) as u64) << 1 | axis);
            let doorway = wall.chance(0.75).then(|| 1 + wall.below(SPAN - 1));
            across.is_multiple_of(SPAN) && doorway != Some(along % SPAN)
        };
        is_wall(column, row, 0) || is_wall(row, column, 1)
    })
}

/// A maze with one way between any two places, and corridors 7 cells wide.
pub fn maze(side: usize) -> Sketch {
    const SPAN: usize = 8;
    let (count, mut random) = (side.div_ceil(SPAN), Random::new(4));
    // For each room: whether it has been dug, and whether its west and north walls are down.
    let mut dug = vec![(false, false, false); count * count];
    let mut path = vec![0];
    while let Some(&at) = path.last() {
        dug[at].0 = true;
        let sides = [at % count > 0, at % count + 1 < count, at >= count, at + count < dug.len()];
        let rooms = [at.wrapping_sub(1), at + 1, at.wrapping_sub(count), at + count];
        let fresh: Vec<_> = (0..4).filter(|&way| sides[way] && !dug[rooms[way]].0).collect();
        let Some(&way) = fresh.get(random.below(fresh.len())) else {
            path.pop();
            continue;
        };
        let later = &mut dug[at.max(rooms[way])];
        *if way < 2 { &mut later.1 } else { &mut later.2 } = true;
        path.push(rooms[way]);
    }
    Sketch::level(side, side, |column, row| {
        let (_, west, north) = dug[row / SPAN * count + column / SPAN];
        let (on_west, on_north) = (column % SPAN == 0, row % SPAN == 0);
        on_west && (on_north || !west) || on_north && !north
    })
}

/// An indoor level of 431 waypoints and 1,921 two-way edges, with no region ids. Its twelve rooms
/// of 20 m stand in three rows, with a doorway in every wall, and eight of the doorways have gates.
pub fn level() -> Sketch {
    const ROOMS: [usize; 2] = [4, 3];
    let mut random = Random::new(5);
    let room = |node: usize| node % (ROOMS[0] * ROOMS[1]);
    let positions: Vec<_> = (0..431)
        .map(|node| {
            // Each room has a jittered lattice of 6 by 6.
            let (room, spot) = (room(node), node / (ROOMS[0] * ROOMS[1]));
            let [x, z] =
                [(room % ROOMS[0], spot % 6), (room / ROOMS[0], spot / 6)].map(|(room, spot)| {
                    20.0 * room as f32 + 3.2 * spot as f32 + random.between(1.0, 3.0)
                });
            Vec3::new(x, 0.0, z)
        })
        .collect();
    let length = |[a, b]: [usize; 2]| positions[a].distance(positions[b]);
    let mut pairs: Vec<_> =
        (0..positions.len()).flat_map(|a| (0..a).map(move |b| [b, a])).collect();
    pairs.sort_by(|&a, &b| length(a).total_cmp(&length(b)));

    let mut sketch = Sketch::new(Ground::default());
    for near in 0..ROOMS[0] * ROOMS[1] {
        let east = (near % ROOMS[0] + 1 < ROOMS[0]).then_some(near + 1);
        for far in east.into_iter().chain([near + ROOMS[0]]) {
            let joins =
                |&&[a, b]: &&[usize; 2]| [[near, far], [far, near]].contains(&[room(a), room(b)]);
            let Some(&ends) = pairs.iter().find(joins) else { continue };
            let gate = (sketch.passages.len() % 2 == 1).then_some(sketch.gates.len());
            sketch.gates.extend(gate.map(|gate| (format!("door {gate}"), Gate::OPEN)));
            sketch.passages.push(Passage { gate, ..Passage::new(None, ends, length(ends).into()) });
        }
    }
    let inner = pairs.iter().filter(|&&[a, b]| room(a) == room(b));
    let inner = inner.take(1921 - sketch.passages.len());
    sketch.passages.extend(inner.map(|&ends| Passage::new(None, ends, length(ends).into())));
    sketch.networks.push(Network { positions, regions: None });
    sketch
}
