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
//! 7. [`corners`] takes vertices out of rounded corners, where that shuts no way.
//!
//! What remains is cut into convex polygons.

mod body;
mod clearance;
mod corners;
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
use crate::relief::Relief;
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
    let (mut pieces, mut kept) = (Vec::new(), vec![None; patches.len()]);
    for (index, sheet) in sheets.iter().enumerate() {
        let patch = &patches[sheet.patch];
        if profile.forbidden_areas().contains(&patch.area) {
            continue;
        }
        let clear = margins.subtract_from(index, sheet, &mut clipper);
        for mut region in body::fit(clear, patch, &window, agent, &mut clipper) {
            corners::coarsen(&mut region, &sheet.region, agent);
            pieces.extend(cut_convex(&region).into_iter().map(|outline| {
                let relief =
                    keep_relief(patch, &outline, &mut kept[patch.index], &mut ground.reliefs);
                Piece { outline, relief, area: patch.area, gate: None }
            }));
        }
    }
    for doorway in &window.doorways {
        pieces = gate_pieces(pieces, doorway, &ground, agent);
    }
    ground.reliefs.shrink_to_fit();
    Some(TileMesh::new(&pieces, Arc::new(ground)))
}

/// The number of the relief of a polygon on a patch, whose own relief may be `kept` already. A
/// polygon that is level needs none of the patch's triangles, and a route crosses it without a look.
fn keep_relief(
    patch: &Patch,
    outline: &[DVec2],
    kept: &mut Option<u32>,
    reliefs: &mut Vec<Relief>,
) -> u32 {
    /// The most that a level polygon rises, in metres. It is enough for the nosing of a tread.
    const LEVEL: f64 = 0.015;
    let [low, high] = patch.relief.range(outline);
    let add = |relief, reliefs: &mut Vec<Relief>| {
        reliefs.push(relief);
        reliefs.len() as u32 - 1
    };
    if high - low > LEVEL {
        return *kept.get_or_insert_with(|| add(patch.relief.clone(), reliefs));
    }
    let is_alike = |relief: &Relief| relief.level().is_some_and(|it| (it - high).abs() < 1e-3);
    let known = reliefs.iter().position(is_alike);
    known.map_or_else(|| add(Relief::at(high), reliefs), |index| index as u32)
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
