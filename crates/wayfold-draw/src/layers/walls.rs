//! A building's floors, and its walls as on a floor plan.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;
use wayfold_core::{Body, OrientedBox, Solid};
use wayfold_query::{GraphView, World};

use super::pixels;
use crate::ground::lit;
use crate::{DebugDraw, View, palette};

/// Walls are cut this far above a storey's floor: over the furniture, under the lintels.
const CUT: f32 = 1.15;
/// The y of the normal of a face that is more wall than floor.
const STEEP: f32 = 0.4;

pub(super) fn draw(canvas: &mut dyn DebugDraw, world: &World, graph: &GraphView<'_>, view: &View) {
    let Some(geometry) = graph.solid() else { return };
    let near = geometry.near(view.bounds);
    let geometry = near.as_deref().unwrap_or(geometry);
    let floor = main_floor(graph, geometry, view);
    draw_floors(canvas, world, geometry, floor, view);
    let cut = (floor + CUT).min(view.bounds.max.y);
    for solid in geometry.boxes() {
        let corners = section_of_box(&solid, cut);
        if corners.len() >= 3 && view.touches(corners.iter().copied()) {
            canvas.polygon(&corners, palette::WALL);
        }
    }
    let width = pixels(canvas, 0.07, 0.8, 3.0);
    for triangle in geometry.triangles().filter(|face| normal(face).y.abs() < STEEP) {
        let mut ends = crossings(&triangle, cut);
        if let (Some(from), Some(to)) = (ends.next(), ends.next())
            && view.touches([from, to])
        {
            canvas.line(from, to, width, palette::WALL);
        }
    }
}

/// The height that the lower quarter of the waypoints in view come up to. The very lowest may be
/// on a stair that leads down. If any are indoors only those count, as a roof may have more.
fn main_floor(graph: &GraphView<'_>, geometry: &dyn Solid, view: &View) -> f32 {
    let waypoints = graph.nodes().map(|(_, point)| point).filter(|&point| view.is_on_storey(point));
    let (sky, caster) = (geometry.bounds().max.y + CUT, graph.caster());
    let (indoors, outdoors): (Vec<Vec3>, Vec<Vec3>) = waypoints.partition(|&point| {
        let (from, to) = (point + CUT * Vec3::Y, point.with_y(sky));
        caster.is_some_and(|caster| caster.sweep(Body::new(0.05, 0.05), from, to).is_some())
    });
    let counted = if indoors.is_empty() { outdoors } else { indoors };
    let mut heights: Vec<f32> = counted.iter().map(|point| point.y).collect();
    heights.lean_sort_by(f32::total_cmp);
    let bottom = geometry.bounds().min.y.max(view.bounds.min.y);
    heights.get(heights.len() / 4).copied().unwrap_or(bottom)
}

fn draw_floors(
    canvas: &mut dyn DebugDraw,
    world: &World,
    geometry: &dyn Solid,
    floor: f32,
    view: &View,
) {
    let faces_of = |solid: OrientedBox| {
        let corners = solid.corners();
        OrientedBox::FACES.map(|face| face.map(|corner| corners[corner]).to_vec())
    };
    let faces = geometry.boxes().flat_map(faces_of).chain(geometry.triangles().map(Vec::from));
    // Lower floors show too, as they would down a stairwell, unless the terrain covers them.
    let (low, high) = (view.bounds.min.y, view.bounds.max.y);
    let ground = |at: &Vec3| world.terrain()?.height_at(at.x, at.z);
    let is_buried = |at: &Vec3| ground(at).is_some_and(|ground| at.y < low.min(ground - 0.1));
    let mut floors: Vec<_> = faces
        .filter_map(|face| {
            let normal = normal(&face);
            let is_shown = normal.y >= STEEP
                && !face.iter().all(is_buried)
                && view.touches(face.iter().map(|at| at.with_y(at.y.max(low))));
            let face = is_shown.then(|| part_below(&face, high))?;
            let height = face.iter().map(|corner| corner.y).sum::<f32>() / face.len() as f32;
            (face.len() >= 3).then_some((height, normal, face))
        })
        .collect();
    floors.lean_sort_by(|a, b| a.0.total_cmp(&b.0));

    let (Some(&(lowest, ..)), Some(&(highest, ..))) = (floors.first(), floors.last()) else {
        return;
    };
    let farthest = (highest - floor).max(floor - lowest).max(3.0);
    for (height, normal, face) in floors {
        let color = palette::along(palette::FLOORS, (height - floor).abs() / farthest);
        canvas.polygon(&face, lit(color, -0.3 * normal.xz() / normal.y));
    }
}

fn normal(face: &[Vec3]) -> Vec3 {
    (face[1] - face[0]).cross(face[2] - face[0]).normalize_or_zero()
}

fn sides(polygon: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> + '_ {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

fn crossing((from, to): (Vec3, Vec3), height: f32) -> Option<Vec3> {
    let crosses = (from.y < height) != (to.y < height);
    crosses.then(|| from.lerp(to, (height - from.y) / (to.y - from.y)).with_y(height))
}

fn crossings(polygon: &[Vec3], height: f32) -> impl Iterator<Item = Vec3> + '_ {
    sides(polygon).filter_map(move |side| crossing(side, height))
}

fn part_below(polygon: &[Vec3], height: f32) -> Vec<Vec3> {
    let kept = |corner: Vec3| (corner.y <= height).then_some(corner);
    sides(polygon).flat_map(|side| [kept(side.0), crossing(side, height)]).flatten().collect()
}

fn section_of_box(solid: &OrientedBox, height: f32) -> Vec<Vec3> {
    let corners = solid.corners();
    let edges = (0..8).flat_map(|at| [1, 2, 4].map(|axis| (at, at | axis))).filter(|(a, b)| a != b);
    let mut section: Vec<Vec3> =
        edges.filter_map(|(a, b)| crossing((corners[a], corners[b]), height)).collect();
    let middle =
        section.iter().map(|&corner| corner - solid.center).sum::<Vec3>() / section.len() as f32;
    let angle = |corner: &Vec3| (*corner - solid.center - middle).xz().to_angle();
    section.lean_sort_by(|a, b| angle(b).total_cmp(&angle(a)));
    section
}
