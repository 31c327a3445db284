//! Places one inn many times, lays a road past it, walks in at the last door, and pulls one down.
//!
//! ```text
//! cargo run --release -p wayfold-query --example village -- [INNS] [CELL_SIZE] [PITCH]
//! ```

use std::error::Error;
use std::time::Instant;

use wayfold_query::core::{InvalidValue, OrientedBox, Placement, Random};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{
    Building, Door, GenerateSettings, Geometry, Mesh, Road, WaypointGraph,
};
use wayfold_query::{Agent, Request, World};

fn main() -> Result<(), Box<dyn Error>> {
    let inns: u32 = std::env::args().nth(1).map_or(Ok(16), |text| text.parse())?;
    let cell: f32 = std::env::args().nth(2).map_or(Ok(1.0), |text| text.parse())?;
    // From one inn to the next, in metres. Each is 8 m square, so by default they make one block.
    let pitch: f32 = std::env::args().nth(3).map_or(Ok(13.0), |text| text.parse())?;
    let (inn, row, mut random) = (inn()?, inns.isqrt().max(1), Random::new(1));
    let side = 60.0 + pitch * (row + 2) as f32;
    let ground = Heightfield::flat((side / cell) as u32, (side / cell) as u32)?;

    let start = Instant::now();
    let (mut builder, mut last) = (World::builder(), [30.0, 0.0, 30.0]);
    builder.set_terrain(Terrain::builder(ground).cell_size(cell).build()?);
    for number in 0..inns {
        last = [30.0 + pitch * (number % row) as f32, 0.0, 30.0 + pitch * (number / row) as f32];
        let placement = Placement::at(last).with_yaw(random.between(0.0, 360.0));
        builder.place(format!("inn_{number}"), &inn, placement)?;
    }
    let road = Road::new([[12.0, 0.0, 12.0], [side - 20.0, 0.0, 12.0]]).with_multiplier(0.5);
    builder.add_road("road", WaypointGraph::builder().roads([road]).build()?, 20.0)?;
    let world = builder.build()?;
    println!("built in {:.2?}: {:?}", start.elapsed(), world.summary());

    let route = world.route(&Request::new([6.0, 6.0], last))?.into_route()?;
    let doors: Vec<_> = route.links().filter_map(|id| world.link(id)?.link.name.as_ref()).collect();
    println!("{:.1} m to the last inn, through {doors:?}", route.length());
    let findings = world.check(&Agent::new())?;
    println!("{} findings", findings.len());
    findings.iter().for_each(|finding| println!("{finding}"));

    let (start, mut edit) = (Instant::now(), world.edit());
    edit.remove_graph(world.graph_id(&format!("inn_{}", inns / 2)).ok_or("there is no inn")?);
    let (_, report) = edit.commit()?;
    println!(
        "one pulled down in {:.2?}: {} regions changed",
        start.elapsed(),
        report.regions.len()
    );
    Ok(())
}

fn inn() -> Result<Building, InvalidValue> {
    let boxes = [
        ([0.0, -0.1, 0.0], [8.0, 0.4, 8.0]),
        ([0.0, 3.1, 0.0], [8.0, 0.2, 8.0]),
        ([0.0, 1.5, 3.9], [8.0, 3.0, 0.2]),
        ([-3.9, 1.5, 0.0], [0.2, 3.0, 8.0]),
        ([3.9, 1.5, 0.0], [0.2, 3.0, 8.0]),
        ([-2.3, 1.5, -3.9], [3.4, 3.0, 0.2]),
        ([2.3, 1.5, -3.9], [3.4, 3.0, 0.2]),
    ];
    let geometry = Geometry::new(boxes.map(|(center, size)| OrientedBox::new(center, size)), [])?;
    let leaf = Mesh::from_box(&OrientedBox::new([0.0, 1.5, -3.9], [1.2, 3.0, 0.1]))?;
    Building::generate(geometry, &[Door::new("front", &leaf)?], &GenerateSettings::default())
}
