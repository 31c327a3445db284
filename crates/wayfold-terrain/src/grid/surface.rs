//! A grid as a [`Surface`].

use glam::{Vec2, Vec3};
use wayfold_core::{Barrier, Body, Profile, Surface};

use super::{Grid, LONGEST_RAY};

/// The grid was made for its profile, so it takes no notice of any other that it is passed.
impl Surface for Grid {
    /// The terrain's height, whether the cell is open or not.
    #[inline]
    fn ground(&self, point: Vec3, within: f32, _: &Profile) -> Option<Vec3> {
        let height = self.terrain.height_at(point.x, point.z)?;
        self.profile().lands_on(height - point.y, within).then(|| point.with_y(height))
    }

    fn walls_near(&self, point: Vec3, range: f32, _: &Profile, visit: &mut dyn FnMut([Vec2; 2])) {
        Self::walls_near(self, point, range, visit);
    }

    /// The walk stays on open cells, and does not touch the corner of one that is closed. It
    /// crosses a seam only if an end lies beyond it, and the stop is a point of the line as given.
    fn first_stop(&self, [from, to]: [Vec3; 2], _: &Profile) -> Option<Vec3> {
        if !(from.is_finite() && to.is_finite()) {
            return Some(from);
        }
        let lattice = &self.terrain.lattice;
        let start = lattice.locate(from);
        let shift = start - lattice.measure(from);
        let end = lattice.measure(to) + shift;
        if lattice.wraps.any() && start.distance(end) > LONGEST_RAY {
            return Some(from);
        }
        let mut last_open = None;
        for (cell, fraction) in lattice.cells_along(start, end) {
            if !self.is_open_at(lattice.wrapped(cell)) {
                let at = start.lerp(end, fraction);
                let site = (lattice.origin + (at - shift) * lattice.cell).as_vec2();
                let height = last_open.and_then(|copy| {
                    let cell = lattice.wrapped(copy);
                    self.terrain.ground(cell, at + (cell - copy).as_dvec2())
                });
                return Some(height.map_or(from, |height| Vec3::new(site.x, height, site.y)));
            }
            last_open = Some(cell);
        }
        None
    }

    #[inline]
    fn can_walk(&self, [from, to]: [Vec3; 2], _: &Profile) -> bool {
        Self::can_walk(self, from, to)
    }

    fn walk(&self, line: [Vec3; 2], _: &Profile, visit: &mut dyn FnMut(f64, f64)) -> bool {
        Self::can_walk(self, line[0], line[1]) && self.follow(line, visit).is_some()
    }

    /// Only occluders are walls: one can see across water, or down a cliff.
    fn obstructs(&self, line: [Vec3; 2], _: &Profile) -> bool {
        self.terrain.obstructs(line, line, Body::new(0.0, self.profile().height))
    }

    /// The cell under the point if that is blocked, or else the nearest within the radius.
    fn why_closed(&self, point: Vec3, _: &Profile) -> Option<Barrier> {
        self.barrier_at(point)
    }

    /// The first blocked cell on the line, or else the first beside it.
    fn why_blocked(&self, line: [Vec3; 2], _: &Profile) -> Option<Barrier> {
        self.barrier_on(line)
    }
}
