//! Draws the trails of a squad that closes up at a gap and forms again, to the PNG file named on the
//! command line.

use wayfold_agent::{Crowd, Follower, Formation, Gait, State};
use wayfold_draw::query::World;
use wayfold_draw::query::core::OrientedBox;
use wayfold_draw::query::terrain::{Heightfield, Terrain};
use wayfold_draw::{Picture, View, draw_crowd, draw_trail, draw_world};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut terrain = Terrain::new(Heightfield::flat(61, 31)?);
    for (z, length) in [(8.0, 20.0), (26.5, 11.0)] {
        terrain.add_occluder(OrientedBox::new([25.0, 1.5, z], [1.0, 3.0, length]))?;
    }
    let world = World::from_terrain(terrain)?;

    let (mut crowd, mut squad) = (Crowd::new(), Vec::new());
    for number in 0..12u8 {
        let start = [4.0 + 1.5 * f32::from(number / 4), 0.0, 10.0 + 1.5 * f32::from(number % 4)];
        squad.push(crowd.add(Follower::new(start, Gait::new(2.0))?));
    }
    crowd.move_group(&world, &squad, [54.0, 12.0], &Formation::Box)?;

    let mut trails = vec![Vec::new(); squad.len()];
    for _ in 0..600 {
        for (trail, (_, follower)) in trails.iter_mut().zip(crowd.iter()) {
            trail.push(follower.position());
        }
        crowd.step(&world, 0.1)?;
    }
    assert!(crowd.iter().all(|(_, follower)| follower.state() == State::Arrived));

    let view = View::default();
    let mut picture = Picture::new(world.bounds(), &view, 1000)?;
    draw_world(&mut picture, &world, &view)?;
    for (number, trail) in (0..).zip(&trails) {
        draw_trail(&mut picture, trail, number, &view);
    }
    draw_crowd(&mut picture, &crowd, &view);
    match std::env::args().nth(1) {
        Some(file) => picture.save_png(file)?,
        None => println!("drew {} bytes of PNG; name a file to keep them", picture.to_png().len()),
    }
    Ok(())
}
