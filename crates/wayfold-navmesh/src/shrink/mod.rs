//! Makes one tile of navmesh for one agent.
//!
//! A tile is worked out from the faces in its *window*, which is wider by the agent's radius, so it
//! depends on no other tile. The stages are:
//!
//! 1. [`window`] cuts the faces to the window, and picks those that are level enough to be floors.
//!    A terrain's [`land`] is one more floor.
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
mod ground;
mod land;
mod patches;
mod rims;
mod sheets;
mod window;

use std::sync::Arc;

use wayfold_core::Profile;

use self::ground::ReliefList;
use self::patches::Patch;
use self::window::{Kind, Window};
use crate::agent::Agent;
use crate::bake::Doorway;
use crate::grid::Square;
use crate::plan::{Clipper, cut_convex};
use crate::scenery::Scenery;
use crate::tile::{Ground, Piece, TileMesh, gate_pieces};

/// The navmesh of one tile, in the tile's own frame, or `None` if no floor is near.
pub(crate) fn shrink_tile(
    scenery: &Scenery<'_>,
    square: Square,
    agent: &Agent,
    profile: &Profile,
) -> Option<TileMesh> {
    let mut window = Window::new(scenery, square, agent)?;
    let (patches, forbidden) = (patches::find(&mut window, agent), profile.forbidden_areas());
    let mut clipper = Clipper::new();
    let (sheets, footprints) = sheets::expose(&window, &patches, agent, &mut clipper);
    let rims = rims::trace(&window, &patches, &sheets, &footprints, agent, forbidden);
    let margins = clearance::margins(&sheets, &rims, agent);
    let (mut pieces, mut reliefs) = (Vec::new(), ReliefList::new(&patches));
    for (index, sheet) in sheets.iter().enumerate() {
        let patch @ &Patch { kind: Kind { owner, area, .. }, .. } = &patches[sheet.patch];
        if forbidden.contains(&area) {
            continue;
        }
        let clear = margins.subtract_from(index, sheet, &mut clipper);
        for mut region in body::fit(clear, patch, &window, agent, &mut clipper) {
            corners::coarsen(&mut region, &sheet.vicinity, &sheet.agent);
            for outline in cut_convex(&region) {
                let relief = reliefs.under(&outline, patch);
                pieces.push(Piece { outline, relief, owner, area, gate: None });
            }
        }
    }
    let corner = square.corner();
    let local = |door: Doorway| {
        Doorway { ends: door.ends.map(|end| end - corner), ..door }.widened(agent.radius)
    };
    let doors = scenery.doorways(window.inner.moved(corner)).map(local).collect();
    let ground =
        Ground { reliefs: reliefs.finish(), walls: ground::walls(&patches, &sheets, &rims), doors };
    for doorway in &ground.doors {
        pieces = gate_pieces(pieces, doorway, &ground, agent);
    }
    Some(TileMesh::new(&pieces, Arc::new(ground)))
}
