//! A terrain as plain data that can be changed at random, and ways to look at a grid.

use std::sync::Arc;

use wayfold_core::internal::ChunkMap;
use wayfold_core::{
    AreaId, Direction, Graph, NodeId, Obstacle, ObstacleId, OrientedBox, Profile, Quat, Random,
    Vec2, Vec3,
};
use wayfold_terrain::internal::set_obstacle;
use wayfold_terrain::{Grid, Heightfield, Terrain, Wrap};

pub(crate) fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// A multiple of 1/16, which can be moved by whole cells without rounding.
pub(crate) fn round(random: &mut Random, low: f32, high: f32) -> f32 {
    (16.0 * random.between(low, high)).round() / 16.0
}

#[derive(Clone, Debug)]
pub(crate) enum Thing {
    Occluder(OrientedBox),
    Triangles(Vec<[Vec3; 3]>),
    Obstacle(Obstacle),
}

impl Thing {
    pub(crate) fn moved_by(&self, by: Vec3) -> Self {
        match self {
            Self::Occluder(solid) => Self::Occluder(
                OrientedBox::new(solid.center + by, solid.size).with_rotation(solid.rotation),
            ),
            Self::Triangles(all) => {
                Self::Triangles(all.iter().map(|one| one.map(|at| at + by)).collect())
            }
            Self::Obstacle(obstacle) => Self::Obstacle(obstacle.moved_to(obstacle.center() + by)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub(crate) size: [usize; 2],
    pub(crate) cell: Vec2,
    pub(crate) wraps: [bool; 2],
    pub(crate) border_cost: f32,
    pub(crate) relief: f32,
    pub(crate) heights: Vec<Option<f32>>,
    pub(crate) areas: Vec<u8>,
    pub(crate) things: Vec<Thing>,
}

impl Model {
    pub(crate) const WATER_LEVEL: f32 = -0.375;

    pub(crate) fn flat(columns: usize, rows: usize) -> Self {
        Self {
            size: [columns, rows],
            cell: Vec2::ONE,
            wraps: [false; 2],
            border_cost: 0.0,
            relief: 0.0,
            heights: vec![Some(0.0); columns * rows],
            areas: vec![0; columns * rows],
            things: Vec::new(),
        }
    }

    pub(crate) fn random(random: &mut Random) -> Self {
        let [columns, rows] =
            [0; 2].map(|_| pick(random, &[1, 2, 3, 7, 16, 17, 31, 32, 33, 34, 45, 65]));
        let mut model = Self::flat(columns, rows);
        model.cell = pick(random, &[Vec2::ONE, Vec2::ONE, Vec2::new(0.5, 2.0)]);
        model.wraps = [0; 2].map(|_| random.chance(0.5));
        model.border_cost = pick(random, &[0.0, 0.0, 5.0]);
        model.relief = pick(random, &[0.0, 0.0, 0.4]);
        let clutter = pick(random, &[0.0, 0.01, 0.1]);
        for height in &mut model.heights {
            *height = (!random.chance(clutter)).then(|| round(random, -model.relief, model.relief));
        }
        model
    }

    /// Somewhere on the terrain, or a little off it.
    pub(crate) fn point(&self, random: &mut Random) -> Vec3 {
        let [x, z] =
            [0, 1].map(|axis| round(random, -2.0, self.size[axis] as f32 * self.cell[axis] + 2.0));
        Vec3::new(x, pick(random, &[0.0, 0.5, 0.5, 1.25, 2.5]), z)
    }

    pub(crate) fn solid(&self, random: &mut Random) -> OrientedBox {
        let size = [4.0, 2.0, 4.0].map(|most| round(random, 0.1, most));
        let solid = OrientedBox::new(self.point(random), size);
        let tilted = solid.with_rotation(Quat::from_rotation_z(0.4));
        pick(random, &[solid, solid.with_yaw(33.0), tilted])
    }

    pub(crate) fn obstacle(&self, random: &mut Random) -> Obstacle {
        let (center, size) = (self.point(random), round(random, 0.1, 2.5));
        match random.below(3) {
            0 => self.solid(random).into(),
            1 => Obstacle::circle(center, size, 1.0),
            _ => Obstacle::polygon(
                center,
                [[0.0, 0.0], [size, -1.0], [3.0, 1.0], [1.0, 2.0], [0.0, 1.0]],
                1.0,
            ),
        }
    }

    pub(crate) fn thing(&self, random: &mut Random) -> Thing {
        let at = self.point(random);
        let mut corner = |_| at + Vec3::from([0; 3].map(|_| round(random, -2.0, 2.0)));
        let triangles = vec![[0; 3].map(&mut corner), [0; 3].map(&mut corner)];
        match random.below(4) {
            0 => Thing::Occluder(self.solid(random)),
            1 => Thing::Triangles(triangles),
            _ => Thing::Obstacle(self.obstacle(random)),
        }
    }

    /// Built afresh.
    pub(crate) fn terrain(&self) -> Terrain {
        let [columns, rows] = self.size.map(|count| count as u32);
        let height = |column, row| self.heights[(row * columns + column) as usize];
        let mut terrain = Terrain::builder(Heightfield::from_fn(columns, rows, height).unwrap())
            .cell_sides(self.cell.x, self.cell.y)
            .water_level(Self::WATER_LEVEL)
            .wrap(Wrap::new(self.wraps[0], self.wraps[1]))
            .border_cost(self.border_cost)
            .build()
            .unwrap();
        for (at, &area) in (0..).zip(&self.areas) {
            terrain.paint_cell(AreaId(area), at % columns, at / columns);
        }
        let mut ids = ChunkMap::<ObstacleId, ()>::default();
        for thing in self.things.iter().cloned() {
            match thing {
                Thing::Occluder(solid) => _ = terrain.add_occluder(solid).unwrap(),
                Thing::Triangles(all) => _ = terrain.add_solid(Arc::new(all)).unwrap(),
                Thing::Obstacle(obstacle) => {
                    set_obstacle(&mut terrain, ids.insert(()), None, Some(&Arc::new(obstacle)));
                }
            }
        }
        terrain
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let [columns, rows] = self.size.map(|count| count as u32);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
    }

    /// The number of the cell that a column and row stand for, unless they are over an edge.
    pub(crate) fn index(&self, at: [i32; 2]) -> Option<usize> {
        let [column, row] = [0, 1].map(|axis| {
            let size = self.size[axis] as i32;
            (self.wraps[axis] || (0..size).contains(&at[axis]))
                .then(|| at[axis].rem_euclid(size) as usize)
        });
        Some(row? * self.size[0] + column?)
    }
}

pub(crate) fn profile(random: &mut Random) -> Profile {
    let profile = Profile::default()
        .with_radius(pick(random, &[0.0, 0.2, 0.2, 0.8, 1.7]))
        .with_height(pick(random, &[0.5, 1.8]))
        .with_climb_cost(pick(random, &[0.0, 2.0]))
        .with_clearance(pick(random, &[0.0, 0.0, 1.2, 4.0]))
        .with_max_wade(pick(random, &[0.0, 1.0]))
        .with_area_cost(AreaId(1), 0.5)
        .with_area_cost(AreaId(2), 3.0);
    if random.chance(0.3) { profile.forbid_area(AreaId(3)) } else { profile }
}

/// Where each step from a node leads, and what it costs.
pub(crate) fn steps(grid: &Grid, node: NodeId) -> Vec<(NodeId, f64)> {
    let mut steps = Vec::new();
    let _ = grid.neighbours(node, Direction::Forward, |edge| steps.push((edge.node, edge.cost)));
    steps
}

/// The dump on one line.
pub(crate) fn picture(terrain: &Terrain, profile: &Profile) -> String {
    Grid::new(terrain, profile).unwrap().dump().trim_end().replace('\n', "/")
}
