//! Makes one tile of navmesh for one agent.
//!
//! A tile is worked out from the faces in its *window*, which is wider by the agent's radius, so it
//! depends on no other tile. The stages are:
//!
//! 1. [`window`] cuts the faces to the window, and picks those that are level enough to be floors.
//! 2. [`patches`] groups the floors into patches: surfaces with no step and no overlap, each of
//!    which can be treated as a drawing in the plane.
//! 3. [`sheets`] grows each patch by the agent's foot, which closes cracks, and subtracts the
//!    [`covers`] that stop an agent with no width. The connected pieces that are left are sheets.
//! 4. [`rims`] looks just outside each edge of each sheet. Where another sheet is within a step,
//!    the edge is a join. The rest are barriers: walls and ledges.
//! 5. [`clearance`] subtracts the ground within a radius of each barrier, from its own sheet and
//!    from those that are joined to it nearby, and so never from another storey.
//! 6. [`body`] subtracts the few places where the body would still touch something: under a beam
//!    that is beside a step, or on stairs that are too steep for its width.
//!
//! What remains is cut into convex polygons.

mod body;
mod clearance;
mod covers;
mod patches;
mod rims;
mod sheets;
mod window;

use std::sync::Arc;

use glam::{DVec2, Vec3};
use wayfold_core::Profile;

use crate::agent::Agent;
use crate::bake::Floors;
use crate::grid::TILE;
use crate::plan::{Clipper, Rect, cut_convex};
use crate::tile::{Ground, Piece, TileMesh, gate_pieces};
use patches::Patch;
use rims::{Barrier, BarrierKind, Rim};
use sheets::Sheet;
use window::Window;

/// The navmesh of one tile, in the tile's own frame, or `None` if no floor is near.
pub(crate) fn shrink_tile(
    floors: &Floors,
    tile: usize,
    agent: &Agent,
    profile: &Profile,
) -> Option<TileMesh> {
    let mut window = Window::new(floors, tile, agent)?;
    let patches = patches::find(&mut window, agent);
    let mut clipper = Clipper::new();
    let (sheets, footprints) = sheets::expose(&window, &patches, agent, &mut clipper);
    let rims = rims::trace(&window, &patches, &sheets, &footprints, agent);
    let margins = clearance::margins(&sheets, &rims, agent);

    let walls = walls(&patches, &sheets, &rims);
    let mut ground = Ground { reliefs: Vec::new(), walls };
    let (mut pieces, mut last_patch) = (Vec::new(), None);
    for (index, sheet) in sheets.iter().enumerate() {
        let patch = &patches[sheet.patch];
        if profile.forbidden_areas().contains(&patch.area) {
            continue;
        }
        let clear = margins.subtract_from(index, sheet, &mut clipper);
        for region in body::fit(clear, patch, &window, agent, &mut clipper) {
            if last_patch.replace(sheet.patch) != Some(sheet.patch) {
                ground.reliefs.push(patch.relief.clone());
            }
            let (relief, area) = (ground.reliefs.len() as u32 - 1, patch.area);
            let piece = |outline| Piece { outline, relief, area, gate: None };
            pieces.extend(cut_convex(&region).into_iter().map(piece));
        }
    }
    for doorway in &window.doorways {
        pieces = gate_pieces(pieces, doorway, &ground, agent);
    }
    ground.reliefs.shrink_to_fit();
    Some(TileMesh::new(&pieces, Arc::new(ground)))
}

/// The feet of the tile's walls, which keep a point from snapping through them.
fn walls(patches: &[Patch], sheets: &[Sheet], rims: &[Rim]) -> Box<[[Vec3; 2]]> {
    /// No point is taken to stand on less floor than this, in square metres.
    const MIN_AREA: f64 = 0.2;
    let is_wall = |barrier: &&Barrier| {
        barrier.kind != BarrierKind::Ledge && TILE.meets(&Rect::around(barrier.ends))
    };
    let mut walls = Vec::new();
    for (sheet, rim) in sheets.iter().zip(rims).filter(|(sheet, _)| sheet.region.area() > MIN_AREA)
    {
        let relief = &patches[sheet.patch].relief;
        let lift = |end: DVec2| Vec3::new(end.x as f32, relief.height(end) as f32, end.y as f32);
        walls.extend(rim.barriers.iter().filter(is_wall).map(|barrier| barrier.ends.map(lift)));
    }
    walls.into()
}
