//! Finding everything that stands around the structures.

use std::collections::BTreeSet;

use glam::{IVec2, UVec2, Vec2, Vec3};
use hashbrown::HashSet;
use rstar::RTree;
use wayfold_core::{Bounds, Graph, InvalidValue, OrientedBox};
use wayfold_terrain::{Closed, Grid, Terrain};

use super::slice::Slicer;
use super::{Ground, Outline, Source};
use crate::structure::Structure;
use crate::structure::gauge::Gauge;

/// The terrain is looked at in squares of this many cells, so that none is looked at twice.
const PATCH: u32 = 16;

impl Ground {
    /// `terrain` is as it was before the structures blocked it.
    pub(in crate::structure) fn new(
        terrain: &Terrain,
        structures: &[Structure],
        gauge: Gauge,
    ) -> Result<Self, InvalidValue> {
        let bare = Grid::new(terrain, &gauge.speck())?;
        let mut slicer = Slicer::new(terrain, &gauge);
        for structure in structures {
            let graph = structure.building.graph();
            if let Some(geometry) = graph.geometry() {
                let source = Source::Solid(structure.id);
                geometry.boxes().for_each(|solid| slicer.add_box(&solid, source));
                slicer.add_faces(geometry.triangles(), geometry.bounds(), source);
            }
            for mut door in graph.doors() {
                // An entrance may begin within the depth of the door's frame.
                door.size.z = 0.0;
                slicer.add_box(&door, Source::Door(structure.id));
            }
        }

        let mut seen = HashSet::new();
        for (row, column) in patches(terrain, structures, gauge.surroundings()) {
            let first = UVec2::new(column, row) * PATCH;
            let corners = [first, first + PATCH - 1].map(|cell| site(terrain, cell.as_ivec2()));
            let around = Bounds::around(corners.map(|at| Vec3::new(at.x, 0.0, at.y)));
            for occluder in terrain.occluders_near(around).filter(|solid| seen.insert(bits(solid)))
            {
                slicer.add_box(occluder, Source::Occluder);
            }
            add_shores(&mut slicer, &bare, first.as_ivec2());
        }

        let Slicer { walls, floors, ceilings, .. } = slicer;
        let [walls, floors, ceilings] = [walls, floors, ceilings].map(RTree::bulk_load);
        Ok(Self { bare, gauge, walls, floors, ceilings })
    }
}

/// Whether no agent may walk on a cell, for a reason whose real shape is not known.
pub(super) fn is_barred(bare: &Grid, cell: IVec2) -> bool {
    let (terrain, (column, row)) = (bare.terrain(), cell.as_uvec2().into());
    match bare.why_closed(column, row) {
        Some(Closed::Occluded) => {
            // The triangles that a user blocked cells with are not kept.
            let (middle, half) = (site(terrain, cell), 0.5 * terrain.cell_size());
            let corner = |at: Vec2, y| Vec3::new(at.x, y, at.y);
            let over = Bounds {
                min: corner(middle - half, f32::MIN),
                max: corner(middle + half, f32::MAX),
            };
            !terrain.occluders_near(over).any(|solid| solid.bounds().intersects(&over))
        }
        cause => cause.is_some(),
    }
}

/// The row and column of each patch within `margin` of a structure or a road.
fn patches(terrain: &Terrain, structures: &[Structure], margin: f32) -> BTreeSet<(u32, u32)> {
    let mut patches = BTreeSet::new();
    for structure in structures {
        let graph = structure.building.graph();
        // A road network's own bounds may be the whole terrain's.
        let waypoints = graph.edge_list().positions().iter().filter(|_| structure.is_road());
        let rims = structure.building.entrances().iter().map(|entrance| entrance.rim);
        let own = match graph.geometry() {
            Some(geometry) if structure.is_road() => geometry.bounds(),
            None if structure.is_road() => Bounds::EMPTY,
            _ => graph.bounds().union(Bounds::around(rims)),
        };
        let areas = waypoints.map(|&at| Bounds::around([at])).chain([own]);
        for area in areas.filter(|area| !area.is_empty()) {
            let [columns, rows] = (terrain.cells_under(area.grown(margin)))
                .map(|cells| cells.start / PATCH..cells.end.div_ceil(PATCH));
            patches.extend(rows.flat_map(|row| columns.clone().map(move |column| (row, column))));
        }
    }
    patches
}

/// Makes a wall of each side that a walkable cell of the patch has toward a barred one.
fn add_shores(slicer: &mut Slicer<'_>, bare: &Grid, first: IVec2) {
    const SIDE: i32 = PATCH as i32;
    let terrain = bare.terrain();
    let barred: [[bool; SIDE as usize + 2]; SIDE as usize + 2] = std::array::from_fn(|z| {
        std::array::from_fn(|x| is_barred(bare, first + IVec2::new(x as i32, z as i32) - 1))
    });
    let is_barred = |at: IVec2| barred[(at.y + 1) as usize][(at.x + 1) as usize];
    for out in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        // Along each line in turn, so that the sides of a straight shore are merged.
        let cells = (0..SIDE).flat_map(|line| (0..SIDE).map(move |at| (line, at)));
        let cells = cells.map(|(line, at)| out.abs() * line + out.perp().abs() * at);
        for cell in cells.filter(|&cell| !is_barred(cell) && is_barred(cell + out)) {
            let end = |side: IVec2| {
                site(terrain, first + cell) + 0.5 * (out + side).as_vec2() * terrain.cell_size()
            };
            slicer.add_wall(Outline::segment(end(out.perp()), end(-out.perp())), Source::Shore);
        }
    }
}

fn site(terrain: &Terrain, cell: IVec2) -> Vec2 {
    let origin = terrain.site(terrain.node(0, 0));
    (origin + cell.as_dvec2() * terrain.cell_size().as_dvec2()).as_vec2()
}

fn bits(solid: &OrientedBox) -> [[u32; 4]; 3] {
    let parts = [solid.center.extend(0.0), solid.size.extend(0.0), solid.rotation.into()];
    parts.map(|part| part.to_array().map(f32::to_bits))
}
