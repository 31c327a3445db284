//! Scenes whose buildings get floors.

use wayfold_core::{LinkKind, Obstacle, OrientedBox, Vec3};
use wayfold_import::{Files, ImportError, SceneFile};
use wayfold_query::{Agent, LegKind, Problem, Reason, Request, Route, Status, World};

/// A closed cube 4 m wide that is wound outward, with its base at y = 0.
fn cube() -> String {
    let corners = OrientedBox::new([0.0, 2.0, 0.0], [4.0; 3]).corners();
    let vertices = corners.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).concat();
    let face = |face: [usize; 4]| format!("f {}\n", face.map(|at| (at + 1).to_string()).join(" "));
    vertices + &OrientedBox::FACES.map(face).concat()
}

/// 41 by 21 m, with a valley across it that is 6 m under a water level of 0 at x = 20.
fn river() -> String {
    let row = Vec::from_iter(
        (0..41i8).map(|x| (0.5 * f32::from((x - 20).abs()) - 6.0).min(1.0).to_string()),
    )
    .join(" ");
    format!(
        "ncols 41\nnrows 21\nxllcenter 0\nyllcenter 0\ncellsize 1\n{}",
        format!("{row}\n").repeat(21)
    )
}

fn build(text: &str) -> Result<World, ImportError> {
    let mut files = Files::in_memory();
    files.insert("a.toml", text);
    files.insert("cube.obj", cube());
    files.insert("strip.obj", "v 0 0 0\nv 0 0 0.4\nv 9 0 0.4\nv 9 0 0\nf 1 2 3 4\n");
    files.insert("river.asc", river());
    SceneFile::read_from(files, "a.toml")?.build()
}

fn route(world: &World, from: [f32; 3], to: [f32; 3], radius: f32) -> Result<Route, Status> {
    let request = Request::new(from, to).with_agent(Agent::new().with_radius(radius));
    world.route(&request).unwrap().into_route()
}

fn kinds(route: &Route) -> Vec<LinkKind> {
    let kind = |kind| if let LegKind::Link { kind, .. } = kind { Some(kind) } else { None };
    route.legs().iter().filter_map(|leg| kind(leg.kind)).collect()
}

const HALL: &str = "[[graphs]]\nboxes = [{ center = [0, -0.1, 0], size = [30, 0.2, 6] }]\n";

#[test]
fn a_crate_in_a_hall_blocks_only_where_it_stands() {
    let mut edit = build(HALL).unwrap().edit();
    edit.add_obstacle(Obstacle::from(OrientedBox::new([0.0, 0.3, 0.0], [0.6; 3]))).unwrap();
    let (world, _) = edit.commit().unwrap();
    assert_eq!(route(&world, [-14.0, 0.0, 2.0], [14.0, 0.0, 2.0], 0.4).unwrap().length(), 28.0);
}

#[test]
fn a_plank_is_too_narrow_for_an_ogre() {
    let decks = "[[graphs]]\nboxes = [{ center = [0, -0.1, 0], size = [6, 0.2, 6] },
        { center = [16, -0.1, 0], size = [6, 0.2, 6] }, { center = [8, -0.1, 0], size = [10, 0.2, 1] }]";
    let across = |radius| route(&build(decks).unwrap(), [0.0; 3], [16.0, 0.0, 0.0], radius);
    assert_eq!(across(0.4).unwrap().length(), 16.0);
    assert_eq!(across(2.0), Err(Status::Unreachable(Reason::Size)));
}

#[test]
fn a_closed_mesh_has_floors_inside_only_if_a_link_leads_there() {
    let scene = "[[graphs]]\nmesh = 'cube.obj'\nboxes = [{ center = [0, -0.1, 0], size = [16, 0.2, 16] }]\n";
    let is_floor =
        |world: &World| world.nearest([1.0, 0.0, 1.0], 0.5, &Agent::new()).unwrap().is_some();
    let link = |to| format!("{scene}[[links]]\nkind = 'teleporter'\nfrom = [6, 0, 6]\nto = {to}\n");
    assert!(!is_floor(&build(scene).unwrap()));
    assert!(!is_floor(&build(&link("[0, 4, 0]")).unwrap()));
    assert!(is_floor(&build(&link("[0, 0, 0]")).unwrap()));
}

#[test]
fn areas_come_from_paint_and_from_patterns() {
    let painted = format!(
        "[areas]\nmud = 3\n[[paint]]\narea = 'mud'\ncenter = [0, 0, 0]\nsize = [4, 1, 20]\n{HALL}"
    );
    let named = "[areas]\nmud = 3\n[[graphs]]\nareas = { mud = 'bog*' }\nboxes = [
        { center = [0, -0.1, 0], size = [4, 0.2, 6], name = 'bog_1' },
        { center = [-8, -0.1, 0], size = [12, 0.2, 6] }, { center = [8, -0.1, 0], size = [12, 0.2, 6] }]";
    for scene in [&painted, named] {
        let cost =
            route(&build(scene).unwrap(), [-10.0, 0.0, 0.0], [10.0, 0.0, 0.0], 0.4).unwrap().cost();
        assert!((cost - 28.0).abs() < 0.25, "{cost}");
    }
    let error = |scene: &str| build(scene).unwrap_err().to_string();
    assert!(
        error(&named.replace("bog*", "fen*")).contains("no object or box has a name that fits")
    );
    assert!(error(&named.replace("mud = '", "mod = '")).contains("mod"));
    let on_terrain =
        build(&format!("[terrain]\nsize = [41, 41]\norigin = [-20, -2, -20]\n{named}")).unwrap();
    assert!(
        (route(&on_terrain, [-10.0, 0.0, 0.0], [10.0, 0.0, 0.0], 0.4).unwrap().cost() - 28.0).abs()
            < 0.25
    );
}

#[test]
fn drops_and_jumps_are_one_way_links_for_the_agents_that_fit() {
    let scene = "[[graphs]]\ndrops = 3\njumps = 2\nboxes = [{ center = [0, 1, 0], size = [8, 2, 8] },
        { center = [0, -0.1, 0], size = [24, 0.2, 24] }, { center = [17.5, -0.1, 0], size = [8, 0.2, 8] }]";
    let world = build(scene).unwrap();
    for radius in [0.2, 0.4, 1.0] {
        let way = route(&world, [0.0, 2.0, 0.0], [18.0, 0.0, 0.0], radius).unwrap();
        assert_eq!(kinds(&way), [LinkKind::Drop, LinkKind::Jump], "{radius}");
        assert!(way.length() < 20.0, "{way:?}");
    }
    assert_eq!(
        route(&world, [8.0, 0.0, 0.0], [0.0, 2.0, 0.0], 0.4),
        Err(Status::Unreachable(Reason::OneWay))
    );
}

#[test]
fn each_copy_of_a_building_has_its_own_doors_and_the_lint_finds_a_room_with_none() {
    let scene = "[buildings.hut]\ndoors = 'door'\nboxes = [{ center = [0, -0.1, 0], size = [12, 0.2, 4] },
        { center = [0, 1.5, -1.4], size = [0.2, 3, 1.2] }, { center = [0, 1.5, 1.4], size = [0.2, 3, 1.2] },
        { center = [0, 1, 0], size = [0.05, 2, 1.6], name = 'door' }]
        [[graphs]]\nname = 'a'\nbuilding = 'hut'
        [[graphs]]\nname = 'b'\nbuilding = 'hut'\nposition = [50, 3, 0]\nyaw = 90
        [gates.'a/door']\nopen = false";
    let world = build(scene).unwrap();
    assert!(route(&world, [-4.0, 0.0, 0.0], [4.0, 0.0, 0.0], 0.4).is_err());
    let way = route(&world, [50.0, 3.0, -4.0], [50.0, 3.0, 4.0], 0.4).unwrap();
    assert!(kinds(&way) == [LinkKind::Door] && (way.length() - 8.0).abs() < 0.01, "{way:?}");

    let findings = world.check(&Agent::new()).unwrap();
    let rooms = findings.iter().filter(|it| matches!(it.problem, Problem::UnreachableRoom { .. }));
    let places = Vec::from_iter(rooms.filter_map(|it| it.position));
    let is_one_hut = places.iter().all(|at: &Vec3| at.distance(places[0]) < 12.0);
    assert!(places.len() == 2 && is_one_hut, "{findings:?}");
}

#[test]
fn a_jump_is_no_longer_than_its_agent_needs_and_a_barricade_stops_it() {
    let scene = "[[graphs]]\njumps = 3\nboxes = [{ center = [-5, -0.1, 0], size = [8, 0.2, 8] },
        { center = [5, -0.1, 0], size = [8, 0.2, 8] }]";
    let (world, ends) = (build(scene).unwrap(), [[-7.0, 0.0, 0.0], [7.0, 0.0, 0.0]]);
    let way = route(&world, ends[0], ends[1], 0.4).unwrap();
    assert!(way.legs()[1].length < 3.0, "{way:?}");

    let mut edit = world.edit();
    edit.add_obstacle(OrientedBox::new([-1.2, 1.5, 0.0], [0.1, 3.0, 12.0])).unwrap();
    let (world, _) = edit.commit().unwrap();
    assert!([0.4, 1.5].iter().all(|&radius| route(&world, ends[0], ends[1], radius).is_err()));
}

#[test]
fn a_road_without_heights_takes_the_bridge_and_is_cut_by_the_river_where_there_is_none() {
    let road = "[terrain]\nheightmap = 'river.asc'\nwater_level = 0\n\
                [[graphs]]\nname = 'road'\npolylines = [{ points = [[2, 10], [38, 10]] }]\n";
    let bridge = "[[graphs]]\nboxes = [{ center = [20, 0.9, 10], size = [28, 0.2, 4] }]\n";
    let ends = [[2.0, 1.0, 10.0], [38.0, 1.0, 10.0]];
    let over = route(&build(&format!("{road}{bridge}")).unwrap(), ends[0], ends[1], 0.4).unwrap();
    assert!(over.points().iter().all(|point| point.y > 0.99), "{over:?}");

    let world = build(road).unwrap();
    assert_eq!(
        route(&world, ends[0], ends[1], 0.4),
        Err(Status::Unreachable(Reason::NoConnection))
    );
    let findings = world.check(&Agent::new()).unwrap();
    assert!(
        matches!(&findings[..], [it] if matches!(it.problem, Problem::CutRoad { .. })),
        "{findings:?}"
    );
}

#[test]
fn an_engines_navmesh_keeps_the_radius_that_it_states() {
    let world = build("[[graphs]]\nmesh = 'strip.obj'\nnavmesh_radius = 0.5\n").unwrap();
    let passes = |radius| route(&world, [1.0, 0.0, 0.2], [8.0, 0.0, 0.2], radius).is_ok();
    assert_eq!([0.3, 0.65, 0.75].map(passes), [true, true, false]);
}

#[test]
fn a_mesh_with_no_floor_is_a_finding() {
    let findings = build("[[graphs]]\nmesh = 'strip.obj'\n").unwrap().check(&Agent::new()).unwrap();
    assert!(
        matches!(&findings[..], [it] if matches!(it.problem, Problem::NoFloor { .. })),
        "{findings:?}"
    );
}
