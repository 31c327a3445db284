//! Solid things on the ground: adding them, taking them away, and their real shape.

use std::sync::Arc;

use glam::{DVec2, Vec3};
use wayfold_core::internal::check;
use wayfold_core::{
    Body, Bounds, InvalidValue, Obstacle, ObstacleId, OccluderId, OrientedBox, Profile, Solid,
};

use super::canvas::{Canvas, TOUCH};
use crate::Terrain;
use crate::chunk::Chunk;
use crate::chunk::footprint::{Blocker, BlockerId, Footprint};
use crate::rect::Rect;

/// Adds, moves or removes an obstacle, which must be valid. `old` is what was last set under
/// this id. It blocks cells by the same rule as an occluder, but snapping does not look at its
/// shape.
pub fn set_obstacle(
    terrain: &mut Terrain,
    id: ObstacleId,
    old: Option<&Obstacle>,
    new: Option<&Arc<Obstacle>>,
) {
    if let Some(old) = old {
        terrain.lift(BlockerId::Movable(id), old.bounds());
    }
    if let Some(new) = new {
        let blocker = Blocker::Obstacle(Arc::clone(new));
        terrain.lay(BlockerId::Movable(id), &blocker, terrain.lattice.cells());
    }
}

/// As [`Terrain::add_solid`], for a building whose ground a world will mesh.
pub fn add_walls(terrain: &mut Terrain, solid: Arc<dyn Solid>) -> Result<OccluderId, InvalidValue> {
    Ok(terrain.add_fixed(checked_solid(solid, Blocker::Walls)?))
}

/// Hangs the leaf of a door link under a number, or takes it down. It blocks cells as a building does,
/// and is not stored.
pub fn set_leaf(terrain: &mut Terrain, number: u32, leaf: OrientedBox, is_hung: bool) {
    if is_hung {
        let blocker = Blocker::Walls(Arc::new(leaf), leaf.bounds());
        terrain.lay(BlockerId::Leaf(number), &blocker, terrain.lattice.cells());
    } else {
        terrain.lift(BlockerId::Leaf(number), leaf.bounds());
    }
}

impl Terrain {
    /// Adds a solid box. It blocks each cell that it overlaps, by more than an edge, between the
    /// ground and an agent's height: so a thin wall never leaks, and a beam overhead blocks only
    /// those too tall for it.
    pub fn add_occluder(&mut self, occluder: OrientedBox) -> Result<OccluderId, InvalidValue> {
        occluder.validate()?;
        Ok(self.add_fixed(Blocker::Occluder(occluder)))
    }

    /// Blocks the cells under some geometry, by the same rule as [`Self::add_occluder`], until
    /// [`Self::remove_occluder`]. Snapping does not look at its shape, so it is for a building
    /// that answers for its own walls and stairs.
    pub fn add_solid(&mut self, solid: Arc<dyn Solid>) -> Result<OccluderId, InvalidValue> {
        Ok(self.add_fixed(checked_solid(solid, Blocker::Solid)?))
    }

    /// Takes an occluder away, and returns the box around it. A stale id does nothing.
    pub fn remove_occluder(&mut self, id: OccluderId) -> Option<Bounds> {
        let bounds = self.fixed.remove(id)?.bounds();
        self.lift(BlockerId::Fixed(id), bounds);
        Some(bounds)
    }

    /// The boxes given to [`Self::add_occluder`] that are still there.
    pub fn occluders(&self) -> impl Iterator<Item = (OccluderId, &OrientedBox)> {
        self.fixed.iter().filter_map(|(id, blocker)| match &**blocker {
            Blocker::Occluder(occluder) => Some((id, occluder)),
            _ => None,
        })
    }

    /// The occluders that reach over or under the part of a box that is inside the terrain, and
    /// some others nearby. One may come more than once. One that reaches across a seam comes as
    /// its copy on this side.
    pub fn occluders_near(&self, bounds: Bounds) -> impl Iterator<Item = &OrientedBox> {
        let cells = self.lattice.cells_under(self.lattice.extent(bounds));
        cells.into_iter().flat_map(Rect::chunk_corners).flat_map(|corner| {
            let footprints = self.chunk(corner).cover.footprints.iter();
            let fixed = footprints.take_while(|print| matches!(print.id, BlockerId::Fixed(_)));
            fixed.filter_map(|print| print.occluder.as_ref())
        })
    }

    /// Whether an occluder stands in the way of `body` on one straight `part` of a walk between
    /// two `ends`. One that the walk starts inside does not count, and the body may stay as near to
    /// one as it is at an end.
    pub(crate) fn obstructs(&self, ends: [Vec3; 2], part: [Vec3; 2], body: Body) -> bool {
        let around = |part| Bounds::around(part).grown(body.radius);
        !self.fixed.is_empty()
            && self.shifts(around(part)).any(|shift| {
                let [ends, part] = [ends, part].map(|walk| walk.map(|end| end + shift));
                self.occluders_near(around(part))
                    .any(|solid| is_in_the_way(solid, ends, part, body))
            })
    }

    fn add_fixed(&mut self, blocker: Blocker) -> OccluderId {
        self.lay(BlockerId::Fixed(self.fixed.next_key()), &blocker, self.lattice.cells());
        self.fixed.insert(blocker)
    }

    /// Each copy of a blocker with these bounds: its shift in cells, and the cells that it may block.
    pub(crate) fn cells_near(&self, bounds: Bounds) -> impl Iterator<Item = (DVec2, Rect)> + use<> {
        // Thin things are thickened, and far from zero the bounds have been rounded.
        let rounding =
            4.0 * f32::EPSILON * bounds.min.abs().max(bounds.max.abs()).with_y(0.0).max_element();
        let lattice = self.lattice;
        let extent = lattice.extent(bounds.grown(4.0 * TOUCH + rounding));
        let copies = (!bounds.is_empty()).then(|| lattice.copies(extent)).into_iter().flatten();
        copies.filter_map(move |shift| {
            Some((shift, lattice.cells_under(extent.map(|at| at + shift))?))
        })
    }

    /// Makes a blocker's footprints, or makes them again, in a `window` of whole chunks.
    pub(super) fn lay(&mut self, id: BlockerId, blocker: &Blocker, window: Rect) {
        for (copy, (shift, cells)) in (0..).zip(self.cells_near(blocker.bounds())) {
            let Some(cells) = cells.intersection(window) else { continue };
            let occluder = match *blocker {
                Blocker::Occluder(mut occluder) => {
                    let shift = shift * self.lattice.cell;
                    let center = occluder.center.as_dvec3() + glam::dvec3(shift.x, 0.0, shift.y);
                    occluder.center = center.as_vec3();
                    Some(occluder)
                }
                _ => None,
            };
            for (corner, draft) in
                cells.chunk_corners().zip(Canvas::draw(self, cells, blocker, shift))
            {
                let headroom = draft.finish();
                let footprints = &self.chunk(corner).cover.footprints;
                let found =
                    footprints.binary_search_by_key(&(id, copy), |print| (print.id, print.copy));
                if found.is_ok_and(|at| footprints[at].headroom == headroom) {
                    continue;
                }
                let overhung = found.is_ok_and(|at| footprints[at].headroom.overhangs());
                self.overhangs =
                    self.overhangs + usize::from(headroom.overhangs()) - usize::from(overhung);
                let new =
                    Arc::new(Footprint { id, copy, blocker: blocker.clone(), occluder, headroom });
                let footprints = &mut Arc::make_mut(&mut self.chunk_mut(corner).cover).footprints;
                match found {
                    Ok(at) => footprints[at] = new,
                    Err(at) => footprints.insert(at, new),
                }
            }
        }
    }

    /// Takes away the footprints of a blocker with these bounds.
    fn lift(&mut self, id: BlockerId, bounds: Bounds) {
        for corner in self.cells_near(bounds).flat_map(|(_, cells)| cells.chunk_corners()) {
            let footprints = &self.chunk(corner).cover.footprints;
            let first = footprints.partition_point(|print| print.id < id);
            let own = first..footprints.partition_point(|print| print.id <= id);
            if !own.is_empty() {
                let footprints = &mut Arc::make_mut(&mut self.chunk_mut(corner).cover).footprints;
                let overhangs =
                    footprints.drain(own).filter(|print| print.headroom.overhangs()).count();
                self.overhangs -= overhangs;
                self.release(corner);
                self.chunks.revert_if(self.chunk_index(corner), Chunk::is_like);
            }
        }
    }
}

pub(super) fn checked_solid(
    solid: Arc<dyn Solid>,
    kind: fn(Arc<dyn Solid>, Bounds) -> Blocker,
) -> Result<Blocker, InvalidValue> {
    solid.boxes().try_for_each(|part| part.validate())?;
    solid.triangles().flatten().try_for_each(|corner| check::point("a corner", corner))?;
    let bounds = solid.bounds();
    Ok(kind(solid, bounds))
}

fn is_in_the_way(occluder: &OrientedBox, ends: [Vec3; 2], part: [Vec3; 2], body: Body) -> bool {
    let is_hit = |[from, to]: [Vec3; 2], radius: f32, height: f32| {
        occluder.grown_by(Body::new(radius, height)).clip_segment(from, to).is_some()
    };
    let up = (occluder.rotation.conjugate() * Vec3::Y).abs();
    let gap = |end: Vec3| {
        let outside = occluder.to_local(end).abs() - 0.5 * occluder.size;
        (outside * (1.0 - up)).max_element() - TOUCH
    };
    let radius = body.radius.min(gap(ends[0])).min(gap(ends[1])).max(0.0);
    // "Inside" is the same for every agent, so a larger one is never let past more.
    is_hit(part, radius, body.height) && !is_hit([ends[0]; 2], 0.0, Profile::DEFAULT.height)
}

/// Whether anything stands on a terrain for good.
pub fn has_solids(terrain: &Terrain) -> bool {
    !terrain.fixed.is_empty()
}
