//! Buildings made of boxes. Each is centred on its origin, with its front door toward +z.

use glam::Vec3;

use crate::scene::{Graph, Solid, Waypoints};

/// The height of the ground floor above the ground.
const FLOOR: f32 = 0.1;
const STOREY: f32 = 3.0;
const SLAB: f32 = 0.2;
const WALL: f32 = 0.24;
const DOOR_WIDTH: f32 = 1.3;
const DOOR_HEIGHT: f32 = 2.2;
const STEPS: u8 = 15;
const TREAD: f32 = 0.3;
const STAIR_WIDTH: f32 = 1.6;
/// From the back wall to the doors of the upstairs rooms: the stairwell, and a passage beside it.
const LANDING: f32 = 3.5;

/// The height of the upper floor above the ground.
pub(super) const UPSTAIRS: f32 = FLOOR + STOREY;
/// A spot in the last of the inn's upstairs rooms.
pub(super) const INN_ROOM: Vec3 = Vec3::new(7.0, UPSTAIRS, 3.0);

/// One storey: a living room and a bedroom.
pub(super) fn cottage() -> Graph {
    let mut plan = Plan::with_outer_walls(10.0, 7.0, 1, -2.0);
    plan.wall_along_z(1.0, [-3.5, 3.5], 0, &[("bedroom", -1.0)]);
    plan.finish()
}

/// Two storeys: a hall and a kitchen, under two rooms.
pub(super) fn house() -> Graph {
    two_storeys(13.0, 8.5, &["room_1", "room_2"])
}

/// Two storeys: a taproom and a kitchen, under four rooms.
pub(super) fn inn() -> Graph {
    two_storeys(18.0, 10.0, &["room_1", "room_2", "room_3", "room_4"])
}

fn two_storeys(width: f32, depth: f32, rooms: &[&str]) -> Graph {
    let (east, south) = (0.5 * width, 0.5 * depth);
    let mut plan = Plan::with_outer_walls(width, depth, 2, 0.0);
    plan.wall_along_z(east - 4.2, [-south, south], 0, &[("kitchen", 1.0)]);

    // The stairs climb eastward along the back wall, through a well in the upper floor.
    let (foot, side) = (-east + 2.0, -south + STAIR_WIDTH);
    let head = foot + f32::from(STEPS) * TREAD;
    for step in (0..STEPS).map(f32::from) {
        let top = FLOOR + STOREY * (step + 1.0) / f32::from(STEPS);
        plan.add(
            [foot + step * TREAD, top - SLAB, -south],
            [foot + (step + 1.0) * TREAD, top, side],
        );
    }
    plan.add([head, UPSTAIRS - SLAB, -south], [east, UPSTAIRS, side]);
    plan.add([-east, UPSTAIRS - SLAB, side], [east, UPSTAIRS, south]);
    plan.add([-east, UPSTAIRS, side], [head, UPSTAIRS + 1.2, side + 0.1]);

    let room_width = width / rooms.len() as f32;
    let west_wall = |room: usize| -east + room as f32 * room_width;
    let doors: Vec<_> = (0..).zip(rooms).map(|(at, &name)| (name, west_wall(at) + 1.5)).collect();
    plan.wall_along_x(-south + LANDING, [-east, east], 1, &doors);
    for room in 1..rooms.len() {
        plan.wall_along_z(west_wall(room), [-south + LANDING, south], 1, &[]);
    }
    plan.finish()
}

#[derive(Default)]
struct Plan {
    boxes: Vec<Solid>,
}

/// A door's name, and where its middle is along its wall.
type Door<'a> = (&'a str, f32);

impl Plan {
    fn with_outer_walls(width: f32, depth: f32, storeys: u8, front_door: f32) -> Self {
        let (mut plan, east, south) = (Self::default(), 0.5 * width, 0.5 * depth);
        let (x, z) = (east + 0.5 * WALL, south + 0.5 * WALL);
        plan.add([-x, FLOOR - SLAB, -z], [x, FLOOR, z]);
        for storey in 0..storeys {
            let front: &[Door<'_>] = if storey == 0 { &[("front", front_door)] } else { &[] };
            plan.wall_along_x(south, [-x, x], storey, front);
            plan.wall_along_x(-south, [-x, x], storey, &[]);
            plan.wall_along_z(east, [-z, z], storey, &[]);
            plan.wall_along_z(-east, [-z, z], storey, &[]);
        }
        plan
    }

    fn wall_along_x(&mut self, z: f32, [mut from, to]: [f32; 2], storey: u8, doors: &[Door<'_>]) {
        let floor = FLOOR + STOREY * f32::from(storey);
        let (lintel, top) = (floor + DOOR_HEIGHT, floor + STOREY);
        let (back, front) = (z - 0.5 * WALL, z + 0.5 * WALL);
        for &(name, middle) in doors {
            let (left, right) = (middle - 0.5 * DOOR_WIDTH, middle + 0.5 * DOOR_WIDTH);
            self.add([from, floor, back], [left, top, front]);
            self.add([left, lintel, back], [right, top, front]);
            self.add([left, floor, z - 0.03], [right, lintel, z + 0.03]).name = Some(name.into());
            from = right;
        }
        self.add([from, floor, back], [to, top, front]);
    }

    fn wall_along_z(&mut self, x: f32, ends: [f32; 2], storey: u8, doors: &[Door<'_>]) {
        let first = self.boxes.len();
        self.wall_along_x(x, ends, storey, doors);
        for solid in &mut self.boxes[first..] {
            solid.center.swap(0, 2);
            solid.size.swap(0, 2);
        }
    }

    /// Rounded to the millimetre, so that the scene file reads well.
    fn add(&mut self, min: [f32; 3], max: [f32; 3]) -> &mut Solid {
        let (min, max) = (Vec3::from(min), Vec3::from(max));
        let [center, size] = [min.midpoint(max), max - min].map(|v| (v * 1e3).round() / 1e3);
        self.boxes.push_mut(Solid::new(center, size))
    }

    fn finish(self) -> Graph {
        let doors = self.boxes.iter().filter_map(|solid| solid.name.clone()).collect();
        Graph { boxes: self.boxes, doors, waypoints: Some(Waypoints::Auto), ..Graph::default() }
    }
}
