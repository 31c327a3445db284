//! Cuts obstacles out of a tile.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use wayfold_core::{Obstacle, OrientedBox, Shape};

use super::{Piece, TileMesh};
use crate::agent::Agent;
use crate::grid::TILE;
use crate::plan::{Clipper, Outline, Rect, area, convex, cut_convex};

/// An obstacle that overlaps a body by less, in metres of height, only touches it.
const TOUCH: f64 = 1e-3;

/// The least that an obstacle is grown by, in metres, so that its two sides are never stitched.
const MIN_RADIUS: f64 = 3e-3;

/// The tile without the ground on which the agent would touch an obstacle, and for each of its
/// polygons the one of `base` that it is part of. The tile has its least corner at `corner`.
/// It is `None` if they take no ground.
pub(crate) fn carve<'a>(
    base: &TileMesh,
    corner: DVec2,
    obstacles: impl Iterator<Item = &'a Obstacle>,
    agent: &Agent,
) -> Option<(TileMesh, Vec<u32>)> {
    let radius = agent.radius.max(MIN_RADIUS);
    let blocks: Vec<Block> = obstacles.map(|it| Block::new(it, corner, radius)).collect();
    let holes_in = |piece: &Piece| {
        Vec::from_iter(blocks.iter().filter_map(|block| block.hole(base, piece, agent)))
    };
    (!blocks.is_empty()).then_some(())?;
    let mut is_cut = false;
    // A carved polygon leaves its number to its first part, so that few portals into the tile change.
    let (mut firsts, mut others) = (Vec::with_capacity(base.polygons.len()), Vec::new());
    let mut clipper = Clipper::new();
    for polygon in 0..base.polygons.len() {
        let (piece, origin) = (base.piece(polygon), polygon as u32);
        let holes = holes_in(&piece);
        if holes.is_empty() {
            firsts.push((piece, origin));
            continue;
        }
        is_cut = true;
        clipper.add(&piece.outline);
        holes.iter().for_each(|hole| clipper.subtract(hole));
        let outlines = clipper.finish().into_iter().flat_map(|region| cut_convex(&region));
        let mut parts = outlines.map(|outline| (Piece { outline, ..piece }, origin));
        firsts.extend(parts.next());
        others.extend(parts);
    }
    let (pieces, origins): (Vec<_>, _) = firsts.into_iter().chain(others).unzip();
    is_cut.then(|| (TileMesh::new(&pieces, Arc::clone(&base.ground)), origins))
}

/// An obstacle in the frame of a tile.
struct Block {
    /// Faces whose hull is the obstacle.
    faces: Vec<Vec<DVec3>>,
    /// The body's plan, which is added to theirs.
    disc: Outline,
    /// All the ground that it could block, at any height.
    plan: Outline,
    rect: Rect,
}

impl Block {
    fn new(obstacle: &Obstacle, corner: DVec2, radius: f64) -> Self {
        let local = |point: Vec3| point.as_dvec3() - DVec3::new(corner.x, 0.0, corner.y);
        let upright = |point: DVec3, height: f32| {
            [-0.5, 0.5].map(|up| point + DVec3::Y * (up * f64::from(height))).to_vec()
        };
        let of_box = |solid: OrientedBox| {
            let corners = solid.corners().map(local);
            OrientedBox::FACES.map(|face| face.map(|at| corners[at]).to_vec()).to_vec()
        };
        let (faces, own_radius) = match *obstacle.shape() {
            Shape::Box(solid) => (of_box(solid), 0.0),
            Shape::Circle { center, radius, height, .. } => {
                (vec![upright(local(center), height)], radius.into())
            }
            Shape::Polygon { center, ref corners, height, .. } => {
                let at = |x: f32, z: f32| local(center) + Vec3::new(x, 0.0, z).as_dvec3();
                (
                    corners.iter().map(|corner| upright(at(corner.x, corner.y), height)).collect(),
                    0.0,
                )
            }
            _ => (of_box(OrientedBox::new(obstacle.center(), obstacle.bounds().size())), 0.0),
        };
        let disc = convex::disc(radius + own_radius);
        let plan = grown_plan(faces.iter().flatten().copied(), &disc);
        Self { rect: Rect::around(plan.iter().copied()), faces, disc, plan }
    }

    /// The ground that it takes from a piece. On a slope that is a little too much: the obstacle
    /// counts from the lowest floor that is near it, to the head of an agent on the highest.
    fn hole(&self, mesh: &TileMesh, piece: &Piece, agent: &Agent) -> Option<Outline> {
        if !self.rect.meets(&Rect::around(piece.outline.iter().copied())) {
            return None;
        }
        let mut near = piece.outline.clone();
        convex::clip_to(&mut near, &self.plan);
        if area(&near) <= 0.0 {
            return None;
        }
        let [low, high] = mesh.ground.reliefs[piece.relief as usize].range(&near);
        let abreast = self.faces.iter().flat_map(|face| {
            let mut part = face.clone();
            convex::clip(&mut part, |corner| corner.y - low - TOUCH);
            convex::clip(&mut part, |corner| high + agent.height - corner.y);
            part
        });
        Some(grown_plan(abreast, &self.disc)).filter(|hole| hole.len() >= 3)
    }
}

/// The plan of the hull of some points, grown by a disc, as far as it matters to the tile.
fn grown_plan(points: impl Iterator<Item = DVec3>, disc: &[DVec2]) -> Outline {
    let mut corners: Vec<DVec2> = points.map(DVec3::xz).collect();
    if corners.iter().any(|&corner| corner != corners[0]) {
        corners = convex::hull(corners);
    }
    let sums = corners.iter().flat_map(|&corner| disc.iter().map(move |&out| corner + out));
    let mut plan = convex::hull(sums.collect());
    convex::clip_to(&mut plan, &TILE.grown(1.0).corners());
    plan
}
