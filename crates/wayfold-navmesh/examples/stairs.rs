//! Bakes a hall with stairs up to a gallery, and finds the way up for two sizes of agent.

use wayfold_navmesh::core::{Obstacle, ObstacleId, OrientedBox, Profile};
use wayfold_navmesh::{Floors, Geometry, NoRoute, Router};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hall = OrientedBox::new([0.0, -0.1, 0.0], [16.0, 0.2, 8.0]);
    let gallery = OrientedBox::new([5.5, 2.3, 0.0], [5.0, 0.2, 8.0]);
    let treads = (1..12u8).map(f32::from).map(|step| {
        OrientedBox::new([0.3 * step - 0.45, 0.2 * step - 0.025, 0.0], [0.28, 0.05, 1.2])
    });
    let floors = Floors::bake(&Geometry::new(treads.chain([hall, gallery]), [])?)?;

    let (below, above) = ([5.0, 0.0, 2.0], [5.0, 2.4, 2.0]);
    let mut router = Router::new();
    let mut person = floors.layer(&Profile::default())?;
    let route = router.route(&person, below, above)?;
    println!("a person walks {:.1} m, by way of", route.length());
    route.corners().iter().for_each(|corner| println!("  {corner:.2}"));

    let ogre = floors.layer(&Profile::default().with_radius(0.9))?;
    assert_eq!(router.route(&ogre, below, above), Err(NoRoute::Unreachable));
    println!("the stairs are too narrow for an ogre");

    person.set_obstacle(ObstacleId::default(), Obstacle::circle([3.3, 2.9, 0.0], 0.4, 1.0))?;
    assert_eq!(router.route(&person, below, above), Err(NoRoute::Unreachable));
    println!("a barrel at the top stops the person too");
    Ok(())
}
