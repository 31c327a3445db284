//! Levels to test on, and routes that the judge has passed.

use wayfold_navmesh::core::{OrientedBox, Profile, Quat, Vec3};
use wayfold_navmesh::{Floors, Geometry, Layer, Mesh, NoRoute, Route, Router};

use crate::judge::Judge;

#[derive(Clone, Default)]
pub(crate) struct Level {
    pub(crate) boxes: Vec<OrientedBox>,
    pub(crate) triangles: Vec<[Vec3; 3]>,
}

/// The box between two corners.
pub(crate) fn block(min: [f32; 3], max: [f32; 3]) -> OrientedBox {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    OrientedBox::new(min.midpoint(max), max - min)
}

/// A floor 20 cm thick, over a range of x and a range of z.
pub(crate) fn slab([west, east]: [f32; 2], [north, south]: [f32; 2], top: f32) -> OrientedBox {
    block([west, top - 0.2, north], [east, top, south])
}

/// The faces of a box, wound outward.
pub(crate) fn faces(solid: &OrientedBox) -> Vec<[Vec3; 3]> {
    Mesh::from_box(solid).unwrap().triangles().collect()
}

pub(crate) fn quad(corners: [[f32; 3]; 4]) -> [[Vec3; 3]; 2] {
    let [a, b, c, d] = corners.map(Vec3::from);
    [[a, b, c], [a, c, d]]
}

pub(crate) fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

pub(crate) fn of_radius(radius: f32) -> Profile {
    Profile::default().with_radius(radius)
}

impl Level {
    pub(crate) fn of(boxes: impl IntoIterator<Item = OrientedBox>) -> Self {
        Self { boxes: boxes.into_iter().collect(), triangles: Vec::new() }
    }

    pub(crate) fn with(mut self, triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        self.triangles.extend(triangles);
        self
    }

    /// The level turned about the origin, and then moved.
    pub(crate) fn placed(&self, turn: Quat, offset: Vec3) -> Self {
        let place = |point: Vec3| turn * point + offset;
        let solid = |it: &OrientedBox| {
            OrientedBox::new(place(it.center), it.size).with_rotation(turn * it.rotation)
        };
        let triangles = self.triangles.iter().map(|triangle| triangle.map(place));
        Self::of(self.boxes.iter().map(solid)).with(triangles)
    }

    pub(crate) fn geometry(&self) -> Geometry {
        let indices = (0..self.triangles.len() as u32).map(|at| [0, 1, 2].map(|on| 3 * at + on));
        let mesh = Mesh::new(self.triangles.concat(), indices.collect()).unwrap();
        Geometry::new(self.boxes.clone(), [mesh]).unwrap()
    }

    pub(crate) fn layer(&self, agent: &Profile) -> Layer {
        Floors::bake(&self.geometry()).unwrap().layer(agent).unwrap()
    }

    /// A route that the judge finds walkable, or the reason that there is none.
    pub(crate) fn route(
        &self,
        agent: &Profile,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
    ) -> Result<Route, NoRoute> {
        let route = Router::new().with_snap(0.8).route(&self.layer(agent), from, to)?.clone();
        Judge::new(self, agent).allows(route.points()).unwrap();
        Ok(route)
    }

    /// The length of the route at several angles and places, each with its ends unmoved.
    pub(crate) fn lengths(&self, agent: &Profile, ends: [[f32; 3]; 2]) -> Vec<Option<f32>> {
        let at = |(degrees, offset): (f32, [f32; 3])| {
            let (turn, offset) = (yaw(degrees), Vec3::from(offset));
            let [from, to] = ends.map(|end| turn * Vec3::from(end) + offset);
            let route = match self.placed(turn, offset).route(agent, from, to) {
                Err(NoRoute::Unreachable) => return None,
                other => other.unwrap(),
            };
            let points = route.points();
            let moved = points[0].distance(from).max(points[points.len() - 1].distance(to));
            assert!(moved < 0.005, "an end moved by {moved} m at {degrees} degrees");
            Some(route.length())
        };
        let placements = [
            (0.0, [0.0; 3]),
            (90.0, [0.37, 0.0, 0.5]),
            (45.0, [0.0, -7.0, 0.0]),
            (17.0, [3.1, 2.0, -8.3]),
            (203.0, [-900.0, 40.0, 1200.0]),
            (301.0, [0.0; 3]),
        ];
        placements.into_iter().map(at).collect()
    }

    /// Checks that a route is found however the level lies, with a length in a range.
    #[track_caller]
    pub(crate) fn assert_joins(
        &self,
        agent: &Profile,
        ends: [[f32; 3]; 2],
        [least, most]: [f32; 2],
    ) {
        let lengths = self.lengths(agent, ends);
        let is_right = |length: &Option<f32>| length.is_some_and(|it| least <= it && it <= most);
        assert!(lengths.iter().all(is_right), "{lengths:?}");
    }

    /// Checks that there is no route, however the level lies.
    #[track_caller]
    pub(crate) fn assert_parts(&self, agent: &Profile, ends: [[f32; 3]; 2]) {
        let lengths = self.lengths(agent, ends);
        assert!(lengths.iter().all(Option::is_none), "{lengths:?}");
    }
}
