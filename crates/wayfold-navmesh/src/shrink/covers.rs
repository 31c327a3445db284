//! The plans of what hides a floor.
//!
//! Two things do. A higher floor within a step does, since the agent stands on that one instead: it
//! counts as grown, so the ground under open treads does not show between them. And any face between
//! a step and the agent's height does, at its true size. What is lower than a step and no floor is
//! stepped over.
//!
//! Seen from above, the faces of a wall or a window frame fall on a few lines. A polygon clipper
//! would intersect each with all the others, so those that add nothing are dropped first.

use glam::{DVec2, DVec3};
use wayfold_core::internal::LeanSort;

use super::patches::Patch;
use super::window::{Floor, Solid, Window};
use crate::agent::Agent;
use crate::plan::{Buckets, Outline, Plane, Rect, area, convex};

/// How much a solid is thickened, in metres, so that an upright face has a plan.
pub(super) const SKIN: f64 = 2e-3;

/// A convex piece of the plane that is hidden.
pub(super) struct Cover {
    pub(super) outline: Outline,
    pub(super) rect: Rect,
    /// The line that it is the skin of, if its face is upright.
    line: Option<[DVec2; 2]>,
}

impl Cover {
    fn new(outline: Outline, line: Option<[DVec2; 2]>) -> Self {
        Self { rect: Rect::around(outline.iter().copied()), outline, line }
    }

    fn of_solid(plan: &[DVec2]) -> Self {
        match convex::as_line(plan, 0.25 * SKIN) {
            Some(line) => Self::of_line(line),
            None => Self::new(convex::grow(plan, SKIN), None),
        }
    }

    fn of_line([a, b]: [DVec2; 2]) -> Self {
        let along = (b - a).normalize_or(DVec2::X) * SKIN;
        let (start, end, across) = (a - along, b + along, along.perp());
        Self::new(vec![start - across, end - across, end + across, start + across], Some([a, b]))
    }

    pub(super) fn holds(&self, points: &[DVec2]) -> bool {
        points.iter().all(|&point| self.rect.meets(&Rect::at(point)))
            && points.iter().all(|&point| convex::contains(&self.outline, point))
    }

    /// Takes in a plan that is inside it, or that carries its line on.
    fn absorbs(&mut self, plan: &[DVec2]) -> bool {
        let Some([a, b]) = self.line.filter(|[a, b]| a.distance_squared(*b) > 1e-4) else {
            return self.holds(plan);
        };
        let (along, length) = (b - a).normalize_and_length();
        let turned = plan.iter().map(|&at| DVec2::new(along.dot(at - a), along.perp_dot(at - a)));
        let Rect { min, max } = Rect::around(turned);
        let is_on_line = min.y.abs().max(max.y.abs()) < 0.5 * SKIN;
        let joins = is_on_line && min.x <= length + SKIN && max.x >= -SKIN;
        if joins && (min.x < 0.0 || max.x > length) {
            *self = Self::of_line([min.x.min(0.0), max.x.max(length)].map(|at| a + along * at));
        }
        joins
    }
}

/// What hides some floors that are in one plane.
pub(super) struct Covers<'a> {
    pub(super) floors: Vec<Cover>,
    plane: Plane,
    solids: Vec<&'a Solid>,
}

impl<'a> Covers<'a> {
    pub(super) fn over(window: &'a Window, patch: &Patch, facet: &[usize], agent: &Agent) -> Self {
        let floor = &window.floors[facet[0]];
        let extent = if patch.is_flat() { patch.extent } else { floor.extent };
        let overhang = 1.6 * agent.foot;
        let slack = overhang * (patch.slope + agent.slope) + 0.02;
        let depth = if floor.kind.is_land() { agent.height } else { 0.0 };
        let around = extent.stretched(2.0 * overhang, [-depth - slack, agent.height + slack]);
        let above = extent.stretched(overhang + SKIN, [agent.step - slack, agent.height + slack]);
        let mut covers = Self { floors: Vec::new(), plane: floor.plane, solids: Vec::new() };
        window.solids_in(&around, |solid| {
            if window.patch_of(solid) == Some(patch.index) {
                return;
            }
            let higher = solid.floor.and_then(|other| step_up(floor, &window.floors[other], agent));
            covers.floors.extend(higher.map(|outline| Cover::new(outline, None)));
            if !solid.is_thin && above.meets(&solid.extent) {
                covers.solids.push(solid);
            }
        });
        covers
    }

    /// The covers that the solids make, over an outline or else everywhere.
    pub(super) fn of_solids(&self, over: Option<&Outline>, agent: &Agent) -> Vec<Cover> {
        let over = over.filter(|_| !self.solids.is_empty()).map(|it| convex::grow(it, 2.0 * SKIN));
        let (mut plans, mut part) = (Vec::new(), Vec::new());
        for solid in &self.solids {
            part.clone_from(&solid.corners);
            keep_between(&mut part, &self.plane, [agent.step, agent.height]);
            let mut plan = convex::shadow(&part);
            over.iter().for_each(|over| convex::clip_to(&mut plan, over));
            if !plan.is_empty() {
                plans.push((Rect::around(plan.iter().copied()), plan));
            }
        }
        fewest(plans)
    }
}

/// Covers for some plans, the largest first, each of which takes in what it can of the rest.
fn fewest(mut plans: Vec<(Rect, Outline)>) -> Vec<Cover> {
    if plans.len() < 2 {
        return plans.iter().map(|(_, plan)| Cover::of_solid(plan)).collect();
    }
    plans.lean_sort_by_cached_key(|(rect, plan)| {
        let size = area(plan).abs() + SKIN * rect.size().element_sum();
        std::cmp::Reverse(size.to_bits())
    });
    let rects: Vec<Rect> = plans.iter().map(|(rect, _)| rect.grown(SKIN)).collect();
    let buckets = Buckets::new(&rects, 4.0);
    let mut covers: Vec<Cover> = Vec::new();
    // For each plan so far, the cover that it is in.
    let mut homes: Vec<usize> = Vec::with_capacity(plans.len());
    let mut tried_by = Vec::new();
    for (index, (rect, plan)) in plans.iter().enumerate() {
        let earlier = |at| buckets.at(at).take_while(|&other| other < index);
        let home =
            earlier(rect.min).chain(earlier(rect.max)).map(|other| homes[other]).find(|&home| {
                std::mem::replace(&mut tried_by[home], index) != index
                    && covers[home].rect.meets(rect)
                    && covers[home].absorbs(plan)
            });
        homes.push(home.unwrap_or_else(|| {
            covers.push(Cover::of_solid(plan));
            tried_by.push(index);
            covers.len() - 1
        }));
    }
    covers
}

/// The part of `other` that an agent stands on in place of `floor`: above it, by a step at most.
fn step_up(floor: &Floor, other: &Floor, agent: &Agent) -> Option<Outline> {
    let most = agent.step_between(floor.plane.slope() + other.plane.slope());
    let least = match [floor.kind, other.kind] {
        [own, other] if other.is_land() && (own.is_land() || own.is_sunken) => return None,
        [own, other] if own.is_land() && other.is_sunken => -agent.height,
        _ => floor.bias - other.bias,
    };
    let rise = |point: DVec2| other.plane.height(point) - floor.plane.height(point);
    let rises = || other.outline.iter().map(|&corner| rise(corner));
    if rises().all(|rise| rise < least) || rises().all(|rise| rise > most) {
        return None;
    }
    let mut part = other.outline.clone();
    convex::clip(&mut part, |point| rise(point) - least);
    convex::clip(&mut part, |point| most - rise(point));
    (part.len() >= 3).then_some(part)
}

/// Keeps the part of a face that is between two heights above a plane.
pub(super) fn keep_between(corners: &mut Vec<DVec3>, plane: &Plane, [low, high]: [f64; 2]) {
    convex::clip(corners, |corner| plane.clearance(corner) - low);
    convex::clip(corners, |corner| high - plane.clearance(corner));
}
