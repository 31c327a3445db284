//! Finds where polygons meet.
//!
//! Polygons that were cut from one region share whole sides, and a sort pairs those. All others,
//! across a step or the border of a tile, meet wherever two sides run together on one storey.

use glam::{DVec2, IVec2};
use wayfold_core::internal::LeanSort;

use super::TileMesh;
use crate::agent::Agent;
use crate::grid::{TILE, TILE_SIZE};
use crate::plan::{Rect, nearest_on};

/// How far apart two sides may be and run together, in metres. A barrier keeps them farther.
const APART: f64 = 1.3e-3;

/// The shortest stretch that joins two polygons, in metres, unless it is most of a side. Sides that
/// only share a corner seem to run together for less.
const MIN_LENGTH: f64 = 1e-3;

/// The shortest stretch that joins two sides which then part, in metres.
const MIN_WEDGE: f64 = 0.01;

/// A stretch of a polygon's side that leads into another polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stitch {
    pub(crate) from: u32,
    pub(crate) to: u32,
    /// In the order of the first polygon's corners, and in the frame of its tile.
    pub(crate) ends: [DVec2; 2],
}

impl Stitch {
    fn both_ways(self) -> [Self; 2] {
        [self, Self { from: self.to, to: self.from, ends: [self.ends[1], self.ends[0]] }]
    }
}

#[derive(Clone, Copy)]
struct Side {
    polygon: u32,
    ends: [DVec2; 2],
}

/// The stitches between some polygons of one tile, in both directions.
pub(crate) fn stitch_within(
    mesh: &TileMesh,
    polygons: impl Iterator<Item = usize>,
    agent: &Agent,
) -> Vec<Stitch> {
    let (mut stitches, mut loose) = pair_whole_sides(mesh, polygons);
    loose.lean_sort_by(|a, b| a.0.min.x.total_cmp(&b.0.min.x));
    for (at, &(rect, a)) in loose.iter().enumerate() {
        let rect = rect.grown(APART);
        for &(other, b) in loose[at + 1..].iter().take_while(|other| other.0.min.x <= rect.max.x) {
            if rect.meets(&other) && a.polygon != b.polygon {
                let stitch = stitch([(mesh, a), (mesh, b)], DVec2::ZERO, agent);
                stitches.extend(stitch.into_iter().flat_map(Stitch::both_ways));
            }
        }
    }
    stitches
}

/// The stitches from one tile into the next, which is one `step` along a row or a column.
pub(crate) fn stitch_across(
    [here, there]: [&TileMesh; 2],
    step: IVec2,
    agent: &Agent,
) -> Vec<Stitch> {
    let offset = step.as_dvec2() * TILE_SIZE;
    if step.element_sum() < 0 {
        // Worked out from the other side, so that rounding cannot give a portal to one side only.
        let back =
            |it: Stitch| Stitch { ends: it.ends.map(|end| end + offset), ..it }.both_ways()[1];
        return stitch_across([there, here], -step, agent).into_iter().map(back).collect();
    }
    let on_border = |mesh: &TileMesh, beyond: DVec2| -> Vec<Side> {
        let next_tile = TILE.moved(beyond).grown(APART);
        let sides = mesh.on_border.iter().flat_map(|&polygon| {
            mesh.sides(polygon as usize).map(move |ends| Side { polygon, ends })
        });
        sides
            .filter(|side| next_tile.meets(&Rect::around(side.ends)) && faces(side, beyond))
            .collect()
    };
    let (ours, theirs) = (on_border(here, offset), on_border(there, -offset));
    let pairs = ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [(here, a), (there, b)]));
    pairs.filter_map(|pair| stitch(pair, offset, agent)).collect()
}

/// Whether a side looks out toward a direction, to within about 25 degrees.
fn faces(side: &Side, toward: DVec2) -> bool {
    let along = side.ends[1] - side.ends[0];
    toward.perp_dot(along) > 2.0 * toward.dot(along).abs()
}

/// The stitches along sides that two polygons of one patch share, and the sides that are left.
fn pair_whole_sides(
    mesh: &TileMesh,
    polygons: impl Iterator<Item = usize>,
) -> (Vec<Stitch>, Vec<(Rect, Side)>) {
    let bits = |end: DVec2| {
        u64::from((end.x as f32).to_bits()) << 32 | u64::from((end.y as f32).to_bits())
    };
    let mut sides = Vec::new();
    for index in polygons {
        for ends in mesh.sides(index) {
            let [a, b] = ends.map(bits);
            sides.push((
                (a.min(b), a.max(b), mesh.polygons[index].relief),
                Side { polygon: index as u32, ends },
            ));
        }
    }
    sides.lean_sort_by_key(|(key, _)| *key);
    let (mut stitches, mut loose) = (Vec::new(), Vec::new());
    for same in sides.chunk_by(|a, b| a.0 == b.0) {
        match *same {
            [(_, a), (_, b)] if a.ends[0] == b.ends[1] => {
                stitches
                    .extend(Stitch { from: a.polygon, to: b.polygon, ends: a.ends }.both_ways());
            }
            _ => loose.extend(same.iter().map(|&(_, side)| (Rect::around(side.ends), side))),
        }
    }
    (stitches, loose)
}

/// The stitch from one side to another, whose tile lies at `offset`.
fn stitch(sides: [(&TileMesh, Side); 2], offset: DVec2, agent: &Agent) -> Option<Stitch> {
    let [(here, ours), (there, theirs)] = sides;
    let is_empty = |point: DVec2| {
        let height = here.relief(ours.polygon as usize).height(point);
        [(here, point), (there, point - offset)].into_iter().all(|(mesh, point)| {
            let mut heights = mesh.holding(point).map(|polygon| mesh.relief(polygon).height(point));
            heights.all(|other| (other - height).abs() >= agent.storey())
        })
    };
    let ends = overlap(ours.ends, theirs.ends.map(|end| end + offset), is_empty)?;
    let middle = ends[0].midpoint(ends[1]);
    let rise = there.relief(theirs.polygon as usize).height(middle - offset)
        - here.relief(ours.polygon as usize).height(middle);
    (rise.abs() < agent.storey()).then_some(Stitch { from: ours.polygon, to: theirs.polygon, ends })
}

/// The stretch along which two opposed segments run together, in the direction of the first.
fn overlap(
    [a, b]: [DVec2; 2],
    [c, d]: [DVec2; 2],
    is_empty: impl Fn(DVec2) -> bool,
) -> Option<[DVec2; 2]> {
    let (first, second) = (b - a, c - d);
    if first.dot(second) <= 0.0 {
        return None;
    }
    let along = (first + second).normalize();
    let start = if along.dot(a - d) > 0.0 { a } else { d };
    let end = if along.dot(b - c) < 0.0 { b } else { c };
    let length = along.dot(end - start);
    if length <= MIN_LENGTH.min(0.5 * first.length().min(second.length())) {
        return None;
    }
    let gap = |point: DVec2| {
        first.perp_dot(point - a) / first.length() - second.perp_dot(point - d) / second.length()
    };
    let (opens, closes) = (gap(start), gap(end));
    if opens.abs().max(closes.abs()) <= APART {
        return Some([start, end]);
    }
    // The sides of a wedge run together near its tip, if rounding has removed what lay there.
    let [low, high] = [-APART, APART].map(|gap| ((gap - opens) / (closes - opens)).clamp(0.0, 1.0));
    let ends = [low.min(high), low.max(high)].map(|share| start.lerp(end, share));
    let [tip, mouth] = if opens.abs() < closes.abs() { ends } else { [ends[1], ends[0]] };
    let near_tip = tip.move_towards(mouth, MIN_WEDGE);
    let between = || nearest_on([a, b], near_tip).midpoint(nearest_on([c, d], near_tip));
    (tip.distance(mouth) > MIN_WEDGE && is_empty(between())).then_some(ends)
}
