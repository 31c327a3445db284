//! The cells that each shape of obstacle blocks.

use wayfold_core::glam::Vec3Swizzles;
use wayfold_core::{Obstacle, OrientedBox, Profile, Quat, Random, Vec2, Vec3};
use wayfold_terrain::{Closed, Grid};

use crate::model::{Model, Thing, pick, picture};

fn with(model: &Model, obstacles: impl IntoIterator<Item = Obstacle>) -> Model {
    Model { things: obstacles.into_iter().map(Thing::Obstacle).collect(), ..model.clone() }
}

fn speck() -> Profile {
    Profile::default().with_radius(0.0).with_max_slope(90.0).with_max_wade(9.0)
}

#[test]
fn a_shape_blocks_the_cells_that_it_overlaps_by_more_than_an_edge() {
    let draw = |obstacle| picture(&with(&Model::flat(5, 3), [obstacle]).terrain(), &speck());
    let at = Vec3::new(2.0, 0.5, 1.0);
    assert_eq!(draw(OrientedBox::new(at, [3.0, 1.0, 1.0]).into()), "...../.OOO./.....");
    assert_eq!(draw(Obstacle::circle(at, 0.5, 1.0)), "...../..O../.....");
    assert_eq!(draw(Obstacle::circle(at, 0.7, 1.0)), "..O../.OOO./..O..");
    assert_eq!(draw(Obstacle::circle(at.with_y(2.5), 0.7, 1.0)), "...../...../.....");
    let wedge = [[-1.5, -1.5], [1.5, -1.5], [-1.5, 1.5]];
    assert_eq!(draw(Obstacle::polygon(at, wedge, 1.0)), ".OOO./.OO../.O...");
    let sliver = [[0.5, -9.0], [0.5001, 9.0], [0.4999, 9.0]];
    assert_eq!(draw(Obstacle::polygon(at, sliver, 1.0)), "..OO./..OO./..OO.");
    assert_eq!(draw(Obstacle::circle([9e6, 0.0, -9e6], 3.0, 1.0)), "...../...../.....");
}

#[test]
fn an_upright_box_blocks_alike_when_upside_down_or_given_as_a_polygon() {
    for seed in 0..150 {
        let mut random = Random::new(seed);
        let model = Model::random(&mut random);
        let solids: Vec<_> =
            (0..6).map(|_| model.solid(&mut random).with_yaw(random.between(0.0, 180.0))).collect();
        let flip = Quat::from_xyzw(1.0, 0.0, 0.0, 0.0);
        let flipped = solids.iter().map(|solid| solid.with_rotation(solid.rotation * flip).into());
        let polygons = solids.iter().map(|solid| {
            let corners = [0, 1, 5, 4].map(|at| (solid.corners()[at] - solid.center).xz());
            Obstacle::polygon(solid.center, corners, solid.size.y)
        });
        let profile = speck().with_height(pick(&mut random, &[0.01, 0.3, 1.8]));
        let [upright, flipped, polygons] = [
            with(&model, solids.iter().map(|&solid| solid.into())),
            with(&model, flipped),
            with(&model, polygons),
        ]
        .map(|model| picture(&model.terrain(), &profile));
        assert!(upright == flipped && upright == polygons, "seed {seed}");
    }
}

#[test]
fn a_circle_blocks_the_cells_within_its_radius() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let model = Model { wraps: [false; 2], ..Model::random(&mut random) };
        let (center, radius) = (model.point(&mut random).with_y(2.0), random.between(0.01, 9.0));
        // Its bottom is a little above some of the ground, and below the rest.
        let terrain = with(&model, [Obstacle::circle(center, radius, 4.0)]).terrain();
        let grid = Grid::new(&terrain, &speck()).unwrap();
        for (column, row) in model.cells().filter(|&(x, z)| terrain.sample(x, z).is_some()) {
            let site = Vec2::new(column as f32, row as f32) * model.cell;
            let gap = ((center.xz() - site).abs() - 0.5 * model.cell).max(Vec2::ZERO).length();
            let is_blocked = grid.why_closed(column, row) == Some(Closed::Obstacle);
            assert!(is_blocked == (gap < radius) || (gap - radius).abs() < 2e-3, "seed {seed}");
        }
    }
}

#[test]
fn an_obstacle_far_larger_than_a_wrapping_terrain_covers_it() {
    let model = Model { wraps: [true; 2], ..Model::flat(3, 2) };
    let terrain = with(&model, [Obstacle::circle([5e5, 0.0, 0.0], 4e6, 1.0)]).terrain();
    assert_eq!(picture(&terrain, &speck()), "OOO/OOO");
}
