//! Edges baked between given waypoints, on triangles and through casts alike.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wayfold_core::{
    Body, Caster, Graph, Limits, NodeId, OrientedBox, Placement, Profile, Random, Vec3, dump_graph,
};
use wayfold_waypoint::{BakeSettings, Geometry, Mesh, Support, WaypointGraph};

use crate::parts::*;

const ACROSS: [[f32; 3]; 2] = [[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]];

fn ground() -> OrientedBox {
    slab([-20.0, 20.0], 0.0, [-20.0, 20.0])
}

/// The graph baked on the triangles, and the one baked through the `Caster` trait.
fn both(geometry: &Geometry, points: &[[f32; 3]], settings: &BakeSettings) -> [WaypointGraph; 2] {
    let builder = WaypointGraph::builder().waypoints(points.iter().copied());
    let exact = builder.clone().geometry(geometry.clone()).bake(settings);
    [exact.unwrap(), builder.bake_with(geometry, settings).unwrap()]
}

fn bake(boxes: impl IntoIterator<Item = OrientedBox>, points: &[[f32; 3]]) -> [WaypointGraph; 2] {
    both(&geometry(boxes), points, &BakeSettings::default())
}

fn first_limits(graph: &WaypointGraph) -> Limits {
    graph.edge_list().edges()[0].1.limits
}

fn crosses(graph: &WaypointGraph, agent: &Profile) -> bool {
    shortest(graph, &ways(graph), [NodeId(0), NodeId(1)], agent).is_some()
}

#[test]
fn an_edge_through_a_doorway_has_its_width_and_height() {
    let lintel = block([-0.1, 2.1, -0.6], [0.1, 3.0, 0.6]);
    for graph in
        bake(wall_with_gap(9.0, [-0.6, 0.6]).into_iter().chain([ground(), lintel]), &ACROSS)
    {
        let limits = first_limits(&graph);
        assert!((1.18..=1.2).contains(&limits.width), "{limits:?}");
        assert!((2.08..=2.1).contains(&limits.headroom), "{limits:?}");
    }
}

#[test]
fn a_gap_that_a_ray_passes_but_the_agent_does_not_gets_no_edge() {
    for graph in bake(wall_with_gap(9.0, [-0.35, 0.35]).into_iter().chain([ground()]), &ACROSS) {
        assert!(ways(&graph).is_empty());
    }
}

#[test]
fn a_hole_is_not_crossed_even_by_way_of_a_waypoint_over_it() {
    let sides = [[-5.0, -0.1], [0.1, 5.0]].map(|x| slab(x, 0.0, [-5.0, 5.0]));
    for graph in bake(sides, &[ACROSS[0], ACROSS[1], [0.0; 3]]) {
        assert!(ways(&graph).is_empty());
    }
    let ignored = BakeSettings::default().with_support(Support::Ignored);
    assert!(both(&geometry(sides), &ACROSS, &ignored).iter().all(|g| crosses(g, &agent(0.4))));
}

#[test]
fn a_seam_between_slabs_is_crossed() {
    let sides = [[-5.0, -0.005], [0.005, 5.0]].map(|x| slab(x, 0.0, [-5.0, 5.0]));
    assert!(bake(sides, &ACROSS).iter().all(|graph| crosses(graph, &agent(0.4))));
}

#[test]
fn walls_without_a_floor_still_bake_unless_one_is_required() {
    let walls = geometry(wall_with_gap(9.0, [-0.6, 0.6]));
    for (support, joined) in [(Support::Automatic, true), (Support::Required, false)] {
        for graph in both(&walls, &ACROSS, &BakeSettings::default().with_support(support)) {
            assert_eq!(crosses(&graph, &agent(0.4)), joined);
            assert!(!crosses(&graph, &agent(0.7)));
        }
    }
}

#[test]
fn a_waypoint_on_the_terrain_joins_a_floor_within_a_step() {
    for (height, joined) in [(0.2, true), (0.6, false)] {
        let floor = block([0.0, 0.0, -5.0], [5.0, height, 5.0]);
        for graph in bake([floor], &[ACROSS[0], [3.0, height, 0.0]]) {
            assert_eq!(crosses(&graph, &agent(0.4)), joined);
        }
    }
}

#[test]
fn with_no_geometry_every_agent_fits() {
    let graph = WaypointGraph::builder().waypoints(ACROSS).bake(&BakeSettings::default()).unwrap();
    assert_eq!(first_limits(&graph), Limits::NONE);
}

#[test]
fn wide_stairs_keep_their_step_and_take_a_wide_agent() {
    let boxes = stairs(10, 0.2, 4.0).chain([ground(), slab([3.0, 9.0], 2.0, [-4.0, 4.0])]);
    for graph in bake(boxes, &[ACROSS[0], [6.0, 2.0, 0.0]]) {
        assert!((first_limits(&graph).step - 0.2).abs() < 0.002);
        assert!(crosses(&graph, &agent(2.0)));
        assert!(!crosses(&graph, &agent(0.4).with_max_step(0.15)));
    }
}

#[test]
fn a_ramp_keeps_its_slope_and_one_too_steep_gets_no_edge() {
    for (rise, slope) in [(3.0, Some(36.87)), (5.0, None)] {
        let boxes = [ground(), ramp(4.0, rise, 8.0), slab([4.0, 9.0], rise, [-4.0, 4.0])];
        for graph in bake(boxes, &[ACROSS[0], [7.0, rise, 0.0]]) {
            assert_eq!(ways(&graph).first().map(|way| way.2.slope), slope);
            assert_eq!(crosses(&graph, &agent(2.0)), slope.is_some());
        }
    }
}

#[test]
fn the_side_of_a_ramp_and_a_low_wall_narrow_the_way_past_them() {
    let low_wall = block([-1.0, 0.0, -1.0], [1.0, 0.6, 1.0]);
    for beside in [ramp(6.0, 2.0, 2.0), low_wall] {
        for graph in bake([ground(), beside], &[[-3.0, 0.0, 1.7], [8.0, 0.0, 1.7]]) {
            assert!(crosses(&graph, &agent(0.68)) && !crosses(&graph, &agent(0.75)));
        }
    }
}

#[test]
fn a_plinth_does_not_make_a_stair_of_a_low_wall() {
    let wall = |half: f32, height| block([-1.0, 0.0, -half], [1.0, height, half]);
    let boxes = [ground(), wall(1.05, 0.35), wall(1.0, 0.7)];
    for graph in bake(boxes, &[[-3.0, 0.0, 1.1], [3.0, 0.0, 1.1]]) {
        assert_eq!(ways(&graph), []);
    }
    for graph in bake(boxes, &[[0.0, 0.0, 3.0], [0.0, 0.7, 0.0]]) {
        assert_eq!(ways(&graph), []);
    }
}

#[test]
fn the_rim_of_a_bridge_narrows_it_only_with_a_rail_higher_than_a_step() {
    for (height, width) in [(0.3, 6.0), (0.5, 1.0)] {
        let rails = [-0.6, 0.5].map(|z| block([-4.0, 0.0, z], [4.0, height, z + 0.1]));
        for graph in bake(rails.into_iter().chain([slab([-9.0, 9.0], 0.0, [-0.6, 0.6])]), &ACROSS) {
            assert!((first_limits(&graph).width - width).abs() < 0.02);
        }
    }
}

#[test]
fn a_ridge_too_steep_to_stand_on_still_lifts_the_head() {
    let corners = [[-0.1, 0.0], [0.0, 0.3], [0.1, 0.0]];
    let corners = corners.iter().flat_map(|&[x, y]| [-4.0, 4.0].map(|z| Vec3::new(x, y, z)));
    let ridge = Mesh::new(corners.collect(), vec![[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]]);
    let solid = Geometry::new([ground(), slab([-1.0, 1.0], 2.7, [-4.0, 4.0])], [ridge.unwrap()]);
    let builder = WaypointGraph::builder().geometry(solid.unwrap()).waypoints(ACROSS);
    assert_eq!(first_limits(&builder.bake(&BakeSettings::default()).unwrap()).headroom, 2.2);
}

#[test]
fn a_wall_beyond_a_rug_is_still_a_wall() {
    for yaw in (0..90u8).step_by(3).map(f32::from) {
        let placement = Placement::IDENTITY.with_yaw(yaw);
        let (rug, wall) =
            (block([-2.0, 0.0, 0.2], [2.0, 0.02, 1.0]), block([-1.0, 0.0, 0.6], [1.0, 3.0, 0.8]));
        let boxes = [ground(), rug, wall].map(|solid| placement.box_to_world(&solid));
        let ends = ACROSS.map(|end| placement.to_world(end.into()));
        let builder = WaypointGraph::builder().geometry(geometry(boxes)).waypoints(ends);
        let graph = builder.bake(&BakeSettings::default()).unwrap();
        assert_eq!(first_limits(&graph).width, 1.2);
        assert!(graph.raycast(ends[0], ends[1], &agent(0.7)).is_some());
    }
}

#[test]
fn an_arch_takes_the_wide_and_the_tall_but_not_one_who_is_both() {
    let haunches = [[-2.0, -0.5], [0.5, 2.0]].map(|z| block([-0.1, 2.0, z[0]], [0.1, 3.0, z[1]]));
    let boxes = wall_with_gap(9.0, [-2.0, 2.0]).into_iter().chain(haunches).chain([ground()]);
    for graph in bake(boxes, &ACROSS) {
        assert!(crosses(&graph, &agent(1.9)) && crosses(&graph, &agent(0.45).with_height(4.0)));
        assert!(!crosses(&graph, &agent(1.0).with_height(2.5)));
    }
}

#[test]
fn an_edge_is_pruned_only_if_the_way_round_is_no_worse() {
    let points = [[-6.0, 0.0, 0.0], [6.0, 0.0, 0.0], [0.0, 0.0, 0.5]];
    let [open, _] = bake([ground()], &points);
    assert_eq!(ways(&open).len(), 4);
    let [narrowed, _] = bake([ground(), block([-0.1, 0.0, 1.0], [0.1, 3.0, 1.2])], &points);
    assert_eq!(ways(&narrowed).len(), 6);
}

#[test]
fn a_mesh_bakes_as_its_boxes_do_whichever_way_it_is_wound() {
    let boxes: Vec<_> = wall_with_gap(9.0, [-0.6, 0.6]).into_iter().chain([ground()]).collect();
    let inside_out = boxes.iter().map(|solid| {
        let mesh = Mesh::from_box(solid).unwrap();
        let flipped = mesh.indices().iter().map(|&[a, b, c]| [a, c, b]).collect();
        Mesh::new(mesh.vertices().to_vec(), flipped).unwrap()
    });
    let meshes = Geometry::new([], inside_out).unwrap();
    let [from_meshes, _] = both(&meshes, &ACROSS, &BakeSettings::default());
    assert_eq!(dump_graph(&from_meshes), dump_graph(&bake(boxes, &ACROSS)[0]));
}

#[test]
fn a_placed_copy_takes_its_walls_along() {
    let [graph, _] = bake(wall_with_gap(9.0, [-0.6, 0.6]).into_iter().chain([ground()]), &ACROSS);
    let turned = graph.placed(Placement::IDENTITY.with_yaw(90.0)).unwrap();
    let placed = turned.placed(Placement::at([100.0, 5.0, 0.0])).unwrap();
    assert!(placed.position(NodeId(1)).abs_diff_eq(Vec3::new(100.0, 5.0, -3.0), 1e-4));
    assert_eq!(ways(&placed), ways(&graph));
    let stop = placed.raycast(Vec3::new(103.0, 5.0, 3.0), Vec3::new(103.0, 5.0, -3.0), &agent(0.4));
    assert!(stop.unwrap().abs_diff_eq(Vec3::new(103.0, 5.0, 0.5), 0.01), "{stop:?}");
}

#[test]
fn a_two_storey_hall_is_baked_as_recorded() {
    let upstairs = slab([3.0, 9.0], 2.0, [-1.0, 1.0]);
    let boxes = stairs(10, 0.2, 1.0).chain([ground(), upstairs]);
    let points = [[-2., 0., 0.], [6., 2., 0.], [-2., 0., 2.], [6., 0., 2.], [6., 0., 0.]];
    insta::assert_snapshot!(dump_graph(&bake(boxes, &points)[0]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_body_that_an_edge_admits_sweeps_along_it_and_a_wider_one_does_not(seed: u64) {
        let mut random = Random::new(seed);
        let mut between = |low, high| random.between(low, high);
        let mut boxes = vec![ground()];
        for _ in 0..8 {
            let center = [between(-8.0, 8.0), between(1.0, 3.0), between(-8.0, 8.0)];
            let size = [between(0.1, 4.0), 1.0, between(0.1, 1.0)];
            boxes.push(OrientedBox::new(center, size).with_yaw(between(0.0, 180.0)));
        }
        let points: Vec<_> = (0..10).map(|_| [between(-8.0, 8.0), 0.0, between(-8.0, 8.0)]).collect();
        let solid = geometry(boxes);
        let builder = WaypointGraph::builder().geometry(solid.clone()).waypoints(points);
        let graph = builder.bake(&BakeSettings::default()).unwrap();
        for (from, to, Limits { width, headroom, .. }) in ways(&graph) {
            let [from, to] = [from, to].map(|node| graph.position(node));
            let knee = Vec3::Y * 0.41;
            let sweep = |radius| solid.sweep(Body::new(radius, headroom - 0.42), from + knee, to + knee);
            prop_assert_eq!(sweep(0.5 * width - 0.02), None);
            prop_assert!(width >= 6.0 || sweep(0.5 * width + 0.03).is_some());
            let fitting = agent(0.5 * width).with_height(headroom);
            prop_assert_eq!(graph.raycast(from, to, &fitting), None);
            // A body that starts against a wall may walk away from it, so try both ways.
            let wider = fitting.with_radius(0.5 * width + 0.03);
            let stop = graph.raycast(from, to, &wider).or(graph.raycast(to, from, &wider));
            prop_assert!(width >= 6.0 || stop.is_some());
        }
    }
}

#[test]
fn no_edge_is_longer_than_the_longest() {
    for (longest, is_joined) in [(5.9, false), (6.1, true)] {
        let settings = BakeSettings::default().with_longest_edge(longest);
        for graph in both(&geometry([ground()]), &ACROSS, &settings) {
            assert_eq!(crosses(&graph, &agent(0.4)), is_joined, "{longest}");
        }
    }
}
