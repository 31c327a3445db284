//! A layer as a surface.

use wayfold_navmesh::core::glam::Vec3Swizzles;
use wayfold_navmesh::core::{Profile, Surface, Vec2, Vec3};

use crate::level::{Level, block, slab};

const AGENT: &Profile = &Profile::DEFAULT;

#[test]
fn the_walls_of_the_surface_are_where_the_true_ones_are() {
    let pillar = block([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]);
    let layer = Level::of([slab([-9.0, 9.0], [-9.0, 9.0], 0.0), pillar]).layer(AGENT);
    let mut ends = Vec::new();
    layer.walls_near(Vec3::new(2.0, 0.0, 2.0), 3.0, AGENT, &mut |wall| ends.extend(wall));
    let is_on_pillar = |end: &Vec2| (end.abs().max_element() - 1.0).abs() < 0.02;
    assert!(ends.len() >= 4 && ends.iter().all(is_on_pillar), "{ends:?}");

    let [near, far] = [1.2, 1.5].map(|x| Vec3::new(x, 0.0, 0.0));
    assert!(layer.is_in_wall(near, AGENT) && !layer.is_in_wall(far, AGENT));
    assert_eq!(layer.ground(near + Vec3::Y * 0.3, 0.5, AGENT), Some(near));
    assert!(layer.obstructs([far, -far], AGENT) && !layer.obstructs([far, near], AGENT));
    assert!(
        layer.first_stop([far, -far], AGENT).unwrap().xz().distance(Vec2::new(1.4, 0.0)) < 0.005
    );
}
