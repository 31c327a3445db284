//! Finding everything that stands around a block.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use rstar::RTree;
use wayfold_core::OrientedBox;
use wayfold_terrain::Terrain;

use super::slice::Slicer;
use super::{GroundMap, Outline, Source, is_barred};
use crate::structure::Structure;
use crate::structure::gauge::Gauge;
use crate::structure::plot::Plot;

impl GroundMap {
    /// `structures` are all that stand near `known`, each with whether it is the block's own.
    pub(in crate::structure) fn new(
        terrain: &Terrain,
        gauge: &Arc<Gauge>,
        known: Plot,
        structures: &[(&Structure, bool)],
    ) -> Self {
        let plot = known.grown(gauge.most_radius);
        let mut slicer = Slicer::new(terrain, gauge, plot);
        for &(structure, is_own) in structures {
            let graph = structure.building.graph();
            let source = |own| if is_own { own } else { Source::Occluder };
            if let Some(geometry) = graph.geometry() {
                let source = source(Source::Solid(structure.id));
                geometry.boxes().for_each(|solid| slicer.add_box(&solid, source));
                slicer.add_faces(geometry.triangles(), geometry.bounds(), source);
            }
            for mut door in graph.doors() {
                // An entrance may begin within the depth of the door's frame.
                door.size.z = 0.0;
                slicer.add_box(&door, source(Source::Door(structure.id)));
            }
        }

        // In an order that does not tell when each was added.
        let mut occluders: Vec<_> = terrain.occluders_near(plot.bounds()).collect();
        occluders.sort_unstable_by_key(|solid| bits(solid));
        occluders.dedup();
        occluders.into_iter().for_each(|solid| slicer.add_box(solid, Source::Occluder));
        add_shores(&mut slicer, terrain, gauge, plot);

        let Slicer { walls, floors, ceilings, .. } = slicer;
        let [walls, floors, ceilings] = [walls, floors, ceilings].map(RTree::bulk_load);
        Self { gauge: Arc::clone(gauge), known, walls, floors, ceilings }
    }
}

/// Makes a wall of each side that a walkable cell of the plot has toward a barred one.
fn add_shores(slicer: &mut Slicer<'_>, terrain: &Terrain, gauge: &Gauge, plot: Plot) {
    let [columns, rows] = terrain.cells_under(plot.bounds());
    let first = IVec2::new(columns.start as i32, rows.start as i32);
    let size = IVec2::new(columns.len() as i32, rows.len() as i32);
    let with_rim = (-1..=size.y).flat_map(|z| (-1..=size.x).map(move |x| IVec2::new(x, z)));
    let barred: Vec<_> = with_rim.map(|at| is_barred(terrain, gauge, first + at)).collect();
    if !barred.contains(&true) {
        return;
    }
    let is_barred =
        |at: IVec2| barred[(at.y + 1) as usize * (size.x + 2) as usize + (at.x + 1) as usize];
    for out in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
        // Along each line in turn, so that the sides of a straight shore are merged.
        let (across, along) = (out.abs(), out.perp().abs());
        let cells = (0..size.dot(across))
            .flat_map(|line| (0..size.dot(along)).map(move |at| across * line + along * at));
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
