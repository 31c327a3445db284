//! Where two kinds of thing meet: at several angles, on cells of several sizes, added in either order.

use wayfold_query::core::{LinkKind, Obstacle, OrientedBox, Placement, Vec3};
use wayfold_query::link::{Gate, Link};
use wayfold_query::navmesh::Floors;
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::waypoint::{Building, Door, GenerateSettings, Mesh, Road, WaypointGraph};
use wayfold_query::{Agent, Edit, Reason, Request, Route, Status, World};

use crate::parts::*;

/// A world in which things are given in a frame about its middle.
struct Site {
    world: World,
    frame: Placement,
}

fn sites() -> impl Iterator<Item = Site> {
    [(1.0, 0.0, 0.0), (0.5, 90.0, 0.3), (2.0, 37.0, 0.7), (4.0, 200.0, 1.9)].into_iter().map(
        |(cell, yaw, shift)| Site {
            world: on(plain(48.0, cell)).build().unwrap(),
            frame: Placement::at([24.0 + shift, 0.0, 24.0 - shift]).with_yaw(yaw),
        },
    )
}

impl Site {
    fn at(&self, point: [f32; 3]) -> Vec3 {
        self.frame.to_world(point.into())
    }

    fn edit<T>(&mut self, change: impl FnOnce(&mut Edit, Placement) -> T) -> T {
        let (world, made) = edited(&self.world, |edit| change(edit, self.frame));
        self.world = world;
        made
    }

    fn occlude(&mut self, boxes: &[OrientedBox]) {
        self.edit(|edit, frame| {
            boxes.iter().for_each(|it| _ = edit.add_occluder(frame.box_to_world(it)).unwrap());
        });
    }

    fn build(&mut self, name: &str, boxes: &[OrientedBox]) {
        let floors = Floors::bake(&solid(boxes)).unwrap().into();
        self.edit(|edit, frame| edit.place(name, &floors, frame).unwrap());
    }

    fn pave(&mut self, ends: [[f32; 3]; 2]) {
        let road = WaypointGraph::builder()
            .roads([Road::new(ends.map(|end| self.at(end))).with_multiplier(0.5)]);
        self.edit(|edit, _| edit.add_road("road", road.build().unwrap(), 4.0).unwrap());
    }

    fn link_door(&mut self) {
        let link = Link::new(LinkKind::Door, self.at([-1.0, 0.0, 0.0]), self.at([1.0, 0.0, 0.0]));
        self.edit(|edit, _| edit.add_link(link.with_gate("door")).unwrap());
    }

    fn request(&self, from: [f32; 3], to: [f32; 3]) -> Request {
        Request::new(self.at(from), self.at(to))
    }

    fn route(&self, from: [f32; 3], to: [f32; 3]) -> Route {
        self.world.route(&self.request(from, to)).unwrap().into_route().unwrap()
    }

    #[track_caller]
    fn assert_length(&self, from: [f32; 3], to: [f32; 3], [least, most]: [f64; 2]) {
        let length = self.route(from, to).length();
        assert!((least - 1e-3..=most + 1e-3).contains(&length), "{length} m in {:?}", self.frame);
    }

    fn across(&self) -> Status {
        self.world.reachable(&self.request(WEST, EAST)).unwrap()
    }
}

const WEST: [f32; 3] = [-8.0, 0.0, 0.0];
const EAST: [f32; 3] = [8.0, 0.0, 0.0];
const CUT_OFF: Status = Status::Unreachable(Reason::NoConnection);

/// A wall right across the world, with an opening of this width at the origin.
fn wall(opening: f32) -> [OrientedBox; 2] {
    [
        block([-0.15, 0.0, -50.0], [0.15, 3.0, -0.5 * opening]),
        block([-0.15, 0.0, 0.5 * opening], [0.15, 3.0, 50.0]),
    ]
}

fn slab(x: [f32; 2], half_width: f32, top: f32) -> OrientedBox {
    block([x[0], top - 0.2, -half_width], [x[1], top, half_width])
}

fn is_shut(status: &Status, gate: &str) -> bool {
    matches!(status, Status::Unreachable(Reason::Gates { gates, .. }) if gates == &[gate])
}

#[test]
fn a_shut_gate_stops_a_road_that_leads_through_it() {
    let leaf = Mesh::from_box(&block([-0.05, 0.0, -1.5], [0.05, 3.0, 1.5])).unwrap();
    let gateway = Building::generate(
        solid(&wall(3.0)),
        &[Door::new("gate", &leaf).unwrap()],
        &GenerateSettings::default(),
    )
    .unwrap();
    for (mut site, is_road_first) in sites().zip([true, false].into_iter().cycle()) {
        for is_road in [is_road_first, !is_road_first] {
            if is_road {
                site.pave([[-15.0, 0.0, 0.0], [15.0, 0.0, 0.0]]);
            } else {
                _ = site.edit(|edit, frame| edit.place("wall", &gateway, frame).unwrap());
            }
        }
        assert_eq!(site.across(), Status::Found);
        site.edit(|edit, _| edit.set_gate("wall/gate", Gate::SHUT));
        assert!(is_shut(&site.across(), "wall/gate"), "{:?}", site.across());
    }
}

#[test]
fn a_wall_on_the_floor_of_another_stops_routes_and_rays() {
    for mut site in sites() {
        site.build("plaza", &[slab([-10.0, 10.0], 10.0, 0.0)]);
        site.build("wall", &wall(0.0));
        assert_eq!(site.across(), CUT_OFF);
        let stop =
            site.world.raycast(site.at(WEST), site.at(EAST), &Agent::new()).unwrap().unwrap();
        assert!(stop.distance(site.at([-0.55, 0.0, 0.0])) < 0.05, "{stop}");
    }
}

#[test]
fn a_door_link_shuts_its_opening_and_any_part_of_that_is_taken_in_its_name() {
    for mut site in sites() {
        site.occlude(&wall(4.0));
        site.link_door();
        site.edit(|edit, frame| {
            edit.add_obstacle(Obstacle::circle(frame.to_world(Vec3::new(1.0, 0.5, 0.0)), 0.3, 1.0))
                .unwrap()
        });
        assert_eq!(site.route(WEST, EAST).links().count(), 1);
        site.edit(|edit, _| edit.set_gate("door", Gate::SHUT));
        assert!(is_shut(&site.across(), "door"), "{:?}", site.across());
    }
}

#[test]
fn a_door_link_is_no_wider_than_its_opening() {
    for mut site in sites() {
        site.occlude(&wall(1.0));
        site.link_door();
        let passes = |radius| {
            site.world.reachable(&site.request(WEST, EAST).with_agent(of_radius(radius))).unwrap()
        };
        assert_eq!([0.45, 0.6].map(passes), [Status::Found, Status::Unreachable(Reason::Size)]);
    }
}

#[test]
fn a_door_link_pierces_its_wall_but_not_a_barricade() {
    for mut site in sites() {
        site.occlude(&wall(0.0));
        site.link_door();
        assert_eq!(site.across(), Status::Found);
        site.edit(|edit, frame| {
            edit.add_obstacle(frame.box_to_world(&block([-0.3, 0.0, -1.5], [0.3, 2.0, 1.5])))
                .unwrap()
        });
        assert_ne!(site.across(), Status::Found);
    }
}

#[test]
fn no_end_is_moved_through_the_bars_of_a_cage() {
    let bar = |at: u8| {
        let (sin, cos) = (f32::from(at) * 9.0).to_radians().sin_cos();
        OrientedBox::new([1.2 * cos, 1.1, 1.2 * sin], [0.03, 2.2, 0.03])
    };
    let bars: Vec<_> = (0..40).map(bar).collect();
    for (mut site, is_building) in sites().zip([true, true, false, false]) {
        if is_building {
            site.build("cage", &bars);
        } else {
            site.occlude(&bars);
        }
        for (from, to) in [([0.0; 3], EAST), (EAST, [0.0; 3]), ([1.0, 0.0, 0.1], EAST)] {
            assert_eq!(site.world.route(&site.request(from, to)).unwrap().route(), None);
        }
    }
}

#[test]
fn a_doorway_between_occluders_is_found() {
    for mut site in sites() {
        site.occlude(&wall(0.9));
        site.assert_length(WEST, EAST, [16.0, 16.05]);
    }
}

#[test]
fn a_kerb_is_stepped_over_unless_it_is_an_obstacle() {
    let kerb = block([-0.5, 0.0, -50.0], [0.5, 0.02, 50.0]);
    for mut site in sites() {
        site.occlude(&[kerb]);
        site.assert_length(WEST, EAST, [16.0, 16.0]);
        let obstacle =
            site.edit(|edit, frame| edit.add_obstacle(frame.box_to_world(&kerb)).unwrap());
        assert_eq!(site.across(), CUT_OFF);
        site.edit(|edit, _| edit.remove_obstacle(obstacle));
        site.build("kerb", &[kerb]);
        site.assert_length(WEST, EAST, [16.0, 16.05]);
    }
}

#[test]
fn floors_that_meet_are_joined_until_one_between_is_removed() {
    let ends = [[-7.0, 3.0, 0.0], [7.0, 3.0, 0.0]];
    for mut site in sites() {
        for (name, x, top) in
            [("west", [-10.0, -2.0], 3.0), ("east", [2.0, 10.0], 3.0), ("span", [-2.0, 2.0], 3.2)]
        {
            site.build(name, &[slab(x, 2.0, top)]);
        }
        site.assert_length(ends[0], ends[1], [14.0, 14.15]);
        let span = site.world.graph_id("span").unwrap();
        site.edit(|edit, _| edit.remove_graph(span));
        assert_eq!(site.world.reachable(&site.request(ends[0], ends[1])).unwrap(), CUT_OFF);
    }
}

#[test]
fn a_ramp_and_stairs_are_entered_straight_from_the_terrain() {
    let treads: Vec<_> = (0..10u8)
        .map(f32::from)
        .map(|at| block([0.28 * at, 0.0, -0.7], [4.8, 0.18 * (at + 1.0), 0.7]))
        .collect();
    let (run, tilt) =
        (1.8 / 42f32.to_radians().tan(), glam::Quat::from_rotation_z(42f32.to_radians()));
    let mut ramp = OrientedBox::new(
        Vec3::new(0.5 * run, 0.9, 0.0) - tilt * Vec3::Y * 0.05,
        [run.hypot(1.8), 0.1, 1.4],
    );
    ramp.rotation = tilt;
    for boxes in [treads, vec![ramp, slab([run, 4.8], 0.7, 1.8)]] {
        for mut site in sites() {
            site.build("way up", &boxes);
            site.assert_length([-3.0, 0.0, 0.0], [4.0, 1.8, 0.0], [7.2, 7.8]);
        }
    }
}

#[test]
fn ground_that_pokes_through_a_floor_is_walked_on() {
    let slope =
        Terrain::new(Heightfield::from_fn(31, 31, |_, row| 0.05 * (30 - row) as f32).unwrap());
    let mut builder = on(slope);
    builder.place("inn", &inn(1.2), Placement::at([15.0, 0.55, 15.0]).with_yaw(180.0)).unwrap();
    let world = builder.build().unwrap();
    for z in [18.0, 15.0, 12.0] {
        let answer = world.route(&Request::new([15.0, 25.0], [15.0, z])).unwrap();
        assert_eq!((answer.goal.unwrap().moved, answer.route().unwrap().links().count()), (0.0, 1));
    }
}

#[test]
fn any_point_along_a_road_snaps_to_it() {
    let road =
        WaypointGraph::builder().roads([Road::new([[0.0; 3], [100.0, 0.0, 0.0]])]).build().unwrap();
    let mut builder = World::builder();
    builder.add_graph("road", road).unwrap();
    let world = builder.build().unwrap();
    for (from, to) in [(50.0, 100.0), (3.0, 100.0), (70.0, 20.0), (20.0, 30.0f32)] {
        let route = world
            .route(&Request::new([from, 0.0, 0.0], [to, 0.0, 0.0]))
            .unwrap()
            .into_route()
            .unwrap();
        assert!((route.length() - f64::from(to - from).abs()).abs() < 1e-3, "{route:?}");
    }
}

#[test]
fn a_walk_along_a_blocked_cell_keeps_its_radius_from_the_wall_in_that() {
    let boxes = [
        block([16.0, 0.0, 17.9], [20.97, 3.0, 18.1]),
        block([16.0, -0.2, 16.0], [20.0, 0.1, 18.0]),
    ];
    let mut builder = on(plain(48.0, 6.0));
    builder.add_structure("house", Building::from(Floors::bake(&solid(&boxes)).unwrap())).unwrap();
    let world = builder.build().unwrap();
    let (walker, ground) =
        (world.walker(&Agent::new()).unwrap(), world.graph_id("terrain").unwrap());
    let along = |x, z| walker.can_walk(ground, Vec3::new(x, 0.0, 19.0), Vec3::new(x, 0.0, z));
    assert!(!along(21.3, 16.0) && along(21.3, 20.0) && along(21.45, 16.0));
}

#[test]
fn paint_keeps_to_its_storey() {
    let storeys = [0.0, 3.0].map(|y| block([-10.0, y - 0.2, -3.0], [10.0, y, 3.0]));
    let mut builder = World::builder();
    let lava = builder.add_area("lava", 5.0).unwrap();
    let floors = Floors::builder().geometry(&solid(&storeys));
    let floors = floors.paint(lava, OrientedBox::new([0.0; 3], [2.0, 0.1, 6.0]));
    builder.add_floors("level", floors.bake().unwrap()).unwrap();
    let world = builder.build().unwrap();
    // An agent's foot is on the lava from 5.2 cm before it to as far after.
    for (y, cost) in [(0.0, 16.0 + 4.0 * 2.104), (3.0, 16.0)] {
        let answer = world.route(&Request::new([-8.0, y, 0.0], [8.0, y, 0.0])).unwrap();
        let route = answer.route().unwrap();
        assert!((route.cost() - cost).abs() < 0.01, "{} along {:?}", route.cost(), route.points());
    }
}
