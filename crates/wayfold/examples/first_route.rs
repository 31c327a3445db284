//! Builds a world and prints a route.

use wayfold::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hills = Heightfield::from_fn(128, 128, |x, z| 3.0 * ((x + z) as f32 / 20.0).sin())?;
    let mut terrain = Terrain::new(hills);
    terrain.add_occluder(OrientedBox::new([64.0, 0.0, 64.0], [2.0, 10.0, 90.0]).with_yaw(20.0))?;
    let world = World::from_terrain(terrain)?;

    let route = world.route(&Request::new([4.0, 60.0], [120.0, 70.0]))?.into_route()?;
    println!("{:.1} m through {:?}", route.length(), route.points());
    Ok(())
}
