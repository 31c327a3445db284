//! Steps a follower on a live grid instead of in a world.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::{GraphId, Profile};
use wayfold_query::Place;
use wayfold_terrain::live::{LiveError, LiveGrid, LiveRequest, Rect};

use super::{Follower, split_into_ticks};
use crate::ground::Ground;
use crate::motion::PATH_TOLERANCE;
use crate::path::SegmentKind;
use crate::{Cause, Event};

/// A live grid as flat ground.
struct LiveGround<'a, F> {
    grid: &'a mut LiveGrid,
    is_blocked: F,
    profile: &'a Profile,
}

impl<F: FnMut(Rect) -> bool> Ground for LiveGround<'_, F> {
    fn can_walk(&mut self, _: Option<GraphId>, from: Vec3, to: Vec3) -> bool {
        self.grid.is_clear(from.xz(), to.xz(), self.profile.radius, &mut self.is_blocked)
            == Ok(true)
    }

    fn height(&self, _: Option<GraphId>, point: Vec3) -> Option<f32> {
        Some(point.y)
    }

    fn wrapped(&self, point: Vec3) -> Vec3 {
        let area = self.grid.area();
        let is_inside = point.xz().cmpge(area.min).all() && point.xz().cmplt(area.max).all();
        let inside = if is_inside { point.xz() } else { self.grid.wrapped(point.xz()) };
        // A difference of less than half a cell is the grid's rounding, and not a wrap.
        let is_wrap = (inside - point.xz()).abs().cmpgt(0.5 * self.grid.cell_size());
        at_height(Vec2::select(is_wrap, inside, point.xz()), point.y)
    }

    fn nearest_copy(&self, point: Vec3, near: Vec3) -> Vec3 {
        let copy = near.xz() + self.grid.offset(near.xz(), point.xz());
        let is_wrap = (copy - point.xz()).abs().cmpgt(0.5 * self.grid.cell_size());
        at_height(Vec2::select(is_wrap, copy, point.xz()), point.y)
    }
}

fn at_height(point: Vec2, y: f32) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

impl Follower {
    /// As [`Self::step`], on a live grid, with the game's [closure](LiveGrid#the-games-closure).
    /// Only x and z count, and `profile` takes the place of the follower's agent. The rest of its
    /// route is checked again whenever part of the grid has been invalidated, and its way
    /// back to the route whenever the game has moved it.
    pub fn step_live(
        &mut self,
        grid: &mut LiveGrid,
        profile: &Profile,
        is_blocked: impl FnMut(Rect) -> bool,
        dt: f32,
    ) -> Result<&[Event], LiveError> {
        let (ticks, tick) = split_into_ticks(dt)?;
        profile.validate()?;
        let ground = &mut LiveGround { grid, is_blocked, profile };
        self.motion.events.clear();
        self.motion.flatten_path();
        let moved = self.motion.sync_with_game(ground);
        self.react_to_game_move(moved, dt);

        self.check_live_path(ground, moved != Vec3::ZERO);
        for _ in 0..ticks {
            if let Some(goal) = self.navigator.goal_place().filter(|_| self.wants_plan()) {
                self.plan_live(ground, goal)?;
            }
            if tick > 0.0 {
                self.motion.advance_alone(ground, tick);
                self.velocity += self.motion.velocity / ticks as f32;
            }
            self.end_tick(None, tick, Cause::Held);
        }
        Ok(self.events())
    }

    /// Catches up with what may have put a solid in the way: an invalidation, or a move by the game.
    fn check_live_path(
        &mut self,
        ground: &mut LiveGround<'_, impl FnMut(Rect) -> bool>,
        was_moved: bool,
    ) {
        let (navigator, version) = (&mut self.navigator, ground.grid.version());
        let has_changed = std::mem::replace(&mut navigator.version, version) != version;
        navigator.needs_plan |= has_changed && navigator.failures > 0;
        let route = navigator.live_route.as_ref().filter(|_| has_changed || was_moved);
        let Some(route) = route else { return };
        let (is_off_path, next) = (self.motion.is_off_path(), self.motion.path.next);
        if has_changed || is_off_path {
            // The route's first point is the path's second corner. A follower that is off its path
            // may rejoin it farther back.
            let from = if is_off_path { 0 } else { next.saturating_sub(2) };
            let blocked = ground.grid.first_blocked(route, from, &mut ground.is_blocked);
            self.motion.path.blocked_from = blocked.map(|point| point.max(from) + 1);
        }
        // Neither the stub to the route's start nor a line from beside the path is in the route.
        if !is_off_path && (was_moved || next == 1) && !self.sees_next_corner(ground) {
            self.navigator.replan_now();
        }
    }

    /// Whether no solid is between the follower and the corner that it is heading for.
    fn sees_next_corner(&self, ground: &mut LiveGround<'_, impl FnMut(Rect) -> bool>) -> bool {
        let path = &self.motion.path;
        let Some(corner) = path.corners.get(path.next) else { return true };
        let (from, to) = (self.position().xz(), corner.point.as_vec3().xz());
        let radius = (ground.profile.radius - PATH_TOLERANCE as f32).max(0.0);
        ground.grid.is_clear_of_solids(from, to, radius, &mut ground.is_blocked) == Ok(true)
    }

    fn plan_live(
        &mut self,
        ground: &mut LiveGround<'_, impl FnMut(Rect) -> bool>,
        goal: Place,
    ) -> Result<(), LiveError> {
        let from = self.position();
        let request =
            LiveRequest::new(from.xz(), goal.point().xz()).with_profile(ground.profile.clone());
        let route = match ground.grid.route(&request, &mut ground.is_blocked)?.into_route() {
            Ok(route) => route,
            Err(status) => {
                self.navigator.plan_failed(&mut self.motion, goal, Cause::NoLiveRoute(status));
                return Ok(());
            }
        };
        self.navigator.plan_succeeded(&mut self.motion, goal, route.cost());
        let start = at_height(route.points()[0], from.y);
        self.motion.begin_path(start, None);
        self.motion.unwrap_path_start(ground, start);
        let path = &mut self.motion.path;
        for (at, &point) in route.points().iter().enumerate().skip(1) {
            if let Some(wrap) = route.wraps().iter().find(|wrap| wrap.point + 1 == at) {
                path.wrap_offset -= at_height(wrap.shift, 0.0).as_dvec3();
            }
            path.push(
                at_height(point, from.y).as_dvec3() + path.wrap_offset,
                SegmentKind::Walk(None),
            );
        }
        (self.motion.is_path_complete, self.navigator.live_route) = (true, Some(Box::new(route)));
        Ok(())
    }
}
