//! Two rows of buildings along a street, on level ground.

use glam::{Vec2, Vec3};
use wayfold_core::{Bounds, Placement, Random};

use super::houses;
use crate::scene::{Gate, Graph, Link, Point, Scene, Solid, Waypoints};

/// The x and z of the middle of the street.
pub(super) const CENTER: Vec2 = Vec2::new(2260.0, 2200.0);
pub(super) const HEIGHT: f32 = 16.0;
/// The ground is level this far from the center.
pub(super) const RADIUS: f32 = 115.0;
/// From the center to the corner of the rectangle that holds every building.
pub(super) const HALF_SIZE: Vec2 = Vec2::new(76.0, 30.0);

/// The buildings on each side of the street, from west to east.
const NORTH_SIDE: [&str; 5] = ["cottage", "house", "inn", "cottage", "house"];
const SOUTH_SIDE: [&str; 5] = ["house", "cottage", "cottage", "house", "cottage"];
const PLOT_WIDTH: f32 = 29.0;

pub(super) fn bounds() -> Bounds {
    let at = |corner: Vec2, y| Vec3::new(corner.x, y, corner.y);
    let top = HEIGHT + 2.0 * houses::UPSTAIRS;
    Bounds { min: at(CENTER - HALF_SIZE, HEIGHT), max: at(CENTER + HALF_SIZE, top) }
}

/// Adds the village, and returns a spot in an upstairs room of its inn.
pub(super) fn add_to(scene: &mut Scene, random: &mut Random) -> Vec3 {
    let plans =
        [("cottage", houses::cottage()), ("house", houses::house()), ("inn", houses::inn())];
    scene.buildings.extend(plans.map(|(name, plan)| (name.into(), plan)));

    let mut room = Vec3::ZERO;
    for (side, facing, buildings) in [(-1.0, 0.0, NORTH_SIDE), (1.0, 180.0, SOUTH_SIDE)] {
        for (plot, building) in (-2i8..).zip(buildings) {
            let x = CENTER.x + PLOT_WIDTH * f32::from(plot) + random.between(-2.0, 2.0).round();
            let z = CENTER.y + side * random.between(17.0, 21.0).round();
            let yaw = facing + random.between(-12.0, 12.0).round();
            let is_copy = |graph: &&Graph| graph.building.as_deref() == Some(building);
            let number = 1 + scene.graphs.iter().filter(is_copy).count();
            scene.graphs.push(Graph {
                name: Some(format!("{building}_{number}")),
                building: Some(building.into()),
                position: Some(Point::At([x, HEIGHT, z])),
                yaw,
                ..Graph::default()
            });
            if building == "inn" {
                room = Placement::at([x, HEIGHT, z]).with_yaw(yaw).to_world(houses::INN_ROOM);
            }
        }
    }
    scene
        .gates
        .insert("inn_1/room_1".into(), Gate { open: Some(false), key: Some("brass".into()) });
    (room * 10.0).round() / 10.0
}

/// Adds a deck on a mast at the east end of the street, and returns a spot on it.
pub(super) fn add_lookout(scene: &mut Scene) -> Vec3 {
    const DECK: f32 = 5.0;
    let at = |x: f32, y: f32, z: f32| [CENTER.x + 72.0 + x, HEIGHT + y, CENTER.y - 10.0 + z];
    let corners = [(-1.5, -1.5), (1.5, -1.5), (1.5, 1.5), (-1.5, 1.5)].map(|(x, z)| at(x, DECK, z));
    scene.graphs.push(Graph {
        name: Some("lookout".into()),
        boxes: vec![
            Solid::new(at(0.0, DECK - 0.1, 0.0), [5.0, 0.2, 5.0]),
            Solid::new(at(0.0, 0.5 * DECK - 0.1, 0.0), [1.0, DECK - 0.2, 1.0]),
        ],
        waypoints: Some(Waypoints::Given(corners.into())),
        ..Graph::default()
    });
    scene.links.push(Link {
        name: Some("lookout_lift".into()),
        kind: Some("elevator".into()),
        ..Link::new(Point::At(at(-1.5, 0.0, 3.5)), Point::At(corners[3]))
    });
    corners[1].into()
}
