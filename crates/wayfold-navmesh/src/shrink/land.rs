//! Cuts the land into flat facets.
//!
//! Heights come from the samples themselves, so a facet only has to tell what stands how high above
//! the ground. It is halved until it fits the ground, or until nothing near it depends on the fit.
//! An open hillside is therefore one facet, and so is rough ground along a tall wall.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::window::{Extent, Floor, Kind, Solid, Window};
use crate::agent::Agent;
use crate::plan::{Plane, Rect};
use crate::relief::Samples;
use crate::scenery::LAND;

/// How far a facet may be from the ground, in metres.
const FIT: f64 = 0.03;

/// The side below which a facet is not halved, in metres.
const SMALLEST: f64 = 0.25;

/// The floors of a window's land. Its solids must be there already.
pub(super) fn facets(window: &Window, agent: &Agent) -> Vec<Floor> {
    let Some(land) = &window.land else { return Vec::new() };
    let (solids, mut floors): (Vec<_>, _) = (window.solids.iter().collect(), Vec::new());
    land.each_plot(&window.inner, &mut |rect, area| {
        let kind = Kind { owner: LAND, area, shrunk_by: Some(0.0), is_sunken: false };
        Cutter { window, samples: &land.samples, agent, kind }.cut(rect, &solids, &mut floors);
    });
    floors
}

struct Cutter<'a> {
    window: &'a Window,
    samples: &'a Samples,
    agent: &'a Agent,
    kind: Kind,
}

impl Cutter<'_> {
    fn cut(&self, rect: Rect, solids: &[&Solid], floors: &mut Vec<Floor>) {
        let (plane, mut misfit, mut extent) = (self.plane_over(&rect), 0.0f64, Extent::EMPTY);
        for corner in self.samples.corners(rect) {
            misfit = misfit.max(plane.clearance(corner).abs());
            extent = extent.union(Extent::between(rect, [corner.y; 2]));
        }
        if misfit <= FIT || rect.size().max_element() <= SMALLEST {
            return floors.push(self.floor(plane, extent));
        }
        let near: Vec<_> =
            solids.iter().copied().filter(|solid| self.depends_on_fit(solid, &extent)).collect();
        if near.is_empty() {
            let level = Plane { gradient: DVec2::ZERO, base: extent.low.midpoint(extent.high) };
            return floors.push(self.floor(level, extent));
        }
        let axis = usize::from(rect.size().y > rect.size().x);
        let (mut first, mut second) = (rect, rect);
        first.max[axis] = rect.min[axis].midpoint(rect.max[axis]);
        second.min[axis] = first.max[axis];
        self.cut(first, &near, floors);
        self.cut(second, &near, floors);
    }

    fn plane_over(&self, rect: &Rect) -> Plane {
        let [a, b, c, d] = rect.corners().map(|site| self.samples.height(site));
        let gradient = DVec2::new((b - a) + (c - d), (d - a) + (c - b)) / (2.0 * rect.size());
        Plane {
            gradient,
            base: 0.25 * ((a + b) + (c + d)) - gradient.dot(rect.min.midpoint(rect.max)),
        }
    }

    /// Whether a face would hide other ground, were the ground elsewhere between its least and its
    /// greatest height.
    fn depends_on_fit(&self, solid: &Solid, ground: &Extent) -> bool {
        let Agent { step, height, radius, .. } = *self.agent;
        let is_sunken = solid.floor.is_some_and(|floor| self.window.floors[floor].kind.is_sunken);
        let depth = if is_sunken {
            height
        } else if solid.floor.is_some() {
            step
        } else {
            -step
        };
        if !ground.stretched(radius + 0.1, [-depth - FIT, height + FIT]).meets(&solid.extent) {
            return false;
        }
        let (knees, head) = (ground.low + step - FIT, ground.high + height + FIT);
        let is_upright = solid.normal.y.abs() < 1e-3 * solid.normal.length();
        let is_at_step = |corner: &DVec3| (knees..ground.high + step + FIT).contains(&corner.y);
        let spans_step = solid.extent.low < knees && solid.extent.high > ground.high + step;
        let is_between = solid.extent.low > ground.high + step + FIT
            && solid.extent.high < head - (ground.high - ground.low) - 2.0 * FIT;
        !(is_between || is_upright && spans_step && !solid.corners.iter().any(is_at_step))
    }

    fn floor(&self, plane: Plane, extent: Extent) -> Floor {
        let outline = extent.rect.corners().to_vec();
        let corners: Vec<_> =
            outline.iter().map(|&site| site.extend(plane.height(site)).xzy()).collect();
        let extent = extent.union(Extent::around(&corners));
        Floor { corners, extent, plane, kind: self.kind, patch: None, bias: 0.0, outline }
    }
}
