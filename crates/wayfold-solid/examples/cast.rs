//! Places a wall, and finds how far a body gets before it touches it.

use wayfold_solid::Geometry;
use wayfold_solid::core::{Body, Caster, OrientedBox, Placement, Vec3};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let wall = Geometry::new([OrientedBox::new([0.0, 1.5, 0.0], [0.2, 3.0, 6.0])], [])?;
    let wall = wall.placed(Placement::at([5.0, 0.0, 0.0]))?;

    let hit = wall.sweep(Body::new(0.4, 1.8), Vec3::ZERO, 10.0 * Vec3::X).ok_or("it missed")?;
    let metres = 10.0 * hit.fraction;
    println!("the body stops after {metres:.1} m");
    assert!((metres - 4.5).abs() < 0.01);
    Ok(())
}
