//! Moving off the track, and finding the way back to it.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::GraphId;

use super::Motion;
use crate::avoid::{HalfPlane, longest_share};
use crate::ground::Ground;
use crate::save::check_sane;

/// It makes for the point of its track this many metres ahead, or half a second's walk if more.
const LEAD: f32 = 5.0;
/// The seconds between checks that it can still walk straight there.
const LOOK_INTERVAL: f32 = 0.25;
/// One that is being jostled may cut a corner from this many metres away.
const CORNER: f64 = 1.5;
/// How many lines back it looks for a part of its track that is in sight.
const MOST_LINES_BACK: usize = 3;
/// A cast against a wall forgives a hair, and the short steps of a high frame rate would add those
/// up. So the way of a swerve must be clear for this many metres.
const LEAST_CAST: f32 = 0.12;
/// The cosines and sines of the turns that are tried to slide along a wall.
const TURNS: [[f32; 2]; 3] = [[0.9397, 0.342], [0.6691, 0.7431], [0.2588, 0.9659]];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Astray {
    /// A point of the track to make for, if the usual one is out of sight.
    via: Option<DVec3>,
    /// The seconds until it looks again.
    wait: f32,
    /// Whether it has been turned from its way since it last looked.
    was_jostled: bool,
}

wayfold_core::internal::store_fields!(Astray { via, wait, was_jostled }, |it: &Self| {
    check_sane("the way back", it.via.unwrap_or_default().extend(it.wait.into()).to_array())
});

impl Astray {
    pub(super) fn shift(&mut self, by: DVec3) {
        self.via = self.via.map(|via| via + by);
    }
}

impl Motion {
    /// Where it is heading. It must have a track.
    pub(crate) fn aim(&self) -> DVec3 {
        match self.astray {
            None => self.way_into_door().unwrap_or(self.track.marks[self.track.next].point),
            Some(Astray { via, .. }) => via.unwrap_or_else(|| self.lead(self.track.next)),
        }
    }

    // Inlined, it branches on the flag before it knows that there is one, which valgrind reports.
    #[inline(never)]
    pub(super) fn is_jostled(&self) -> bool {
        self.astray.is_some_and(|astray| astray.was_jostled)
    }

    fn lead(&self, to: usize) -> DVec3 {
        self.track.ahead(to, self.position, LEAD.max(0.5 * self.gait.speed))
    }

    /// Looks about now and then while it is astray.
    pub(crate) fn keep_watch(&mut self, ground: &mut impl Ground, dt: f32) {
        let Some(astray) = &mut self.astray else { return };
        astray.wait -= dt;
        if astray.wait <= 0.0 {
            self.look(ground);
        }
    }

    /// Passes the marks that it no longer needs, and picks a point of the track that it can walk
    /// straight to. If there is none it is lost.
    pub(super) fn look(&mut self, ground: &mut impl Ground) {
        let was_jostled = self.is_jostled();
        let (before, mut astray) =
            (self.track.next, Astray { wait: LOOK_INTERVAL, ..Astray::default() });
        let off =
            |this: &Self| this.position - this.track.ahead(this.track.next, this.position, 0.0);

        // Marks may be so close together that the next few are all hidden behind a tree or a crest.
        let mut to = before;
        while self.track.walks_on(to) {
            let distance = self.track.marks[to].point.xz().distance(self.position.xz());
            let is_near =
                distance <= 2.0 * off(self).xz().length() || was_jostled && distance <= CORNER;
            if !is_near && self.track.share(to, self.position) < 1.0 {
                break;
            }
            to += 1;
            if self.sees(ground, to, self.lead(to)) || self.sees_by_a_wall(ground, to) {
                self.track.next = to;
            } else if to > self.track.next + 1 {
                break;
            }
        }

        let is_hidden = self.track.next == before && !self.sees(ground, before, self.lead(before));
        if is_hidden && self.sees_by_a_wall(ground, before) {
            // Only a route may close in on the wall, so the last steps take a new one.
            self.is_lost |= self.lead(before).distance(self.position) <= CORNER;
        } else if is_hidden {
            let lines = (self.track.first.max(1)..=before).rev().take(MOST_LINES_BACK);
            let mut points = lines.flat_map(|to| {
                let ahead = |metres| (to, self.track.ahead(to, self.position, metres));
                [ahead(2.0), ahead(0.7), ahead(0.0), (to, self.track.marks[to - 1].point)]
            });
            match points.find(|&(to, point)| self.sees(ground, to, point)) {
                Some((to, point)) => (self.track.next, astray.via) = (to, Some(point)),
                None => self.is_lost = true,
            }
        }
        self.is_lost |= off(self).length() > self.gait.stray.into();
        self.astray = Some(astray);
    }

    /// The graphs that a step near the line to a mark might be on, with `None` for open ground.
    fn graphs(&self, to: usize) -> impl Iterator<Item = Option<GraphId>> + use<> {
        let graph = |at: usize| self.track.marks.get(at).and_then(|mark| mark.graph());
        let behind = (to > self.track.first).then(|| graph(to - 1)).flatten();
        let all = [self.standing, graph(to), graph(to + 1), behind];
        let is_new = move |&at: &usize| all[at].is_some() && !all[..at].contains(&all[at]);
        (0..all.len()).filter(is_new).map(move |at| all[at]).chain([None])
    }

    fn sees(&self, ground: &mut impl Ground, to: usize, point: DVec3) -> bool {
        let (from, point) = (self.point(), point.as_vec3());
        self.graphs(to).any(|graph| {
            let is_level = |ground: &_, at| self.is_on(ground, graph, at);
            is_level(ground, from) && is_level(ground, point) && ground.can_walk(graph, from, point)
        })
    }

    /// Whether its lead is hidden only by being nearer to a wall than its radius, as the end of the
    /// line to a goal may be. The way back from there is then open.
    fn sees_by_a_wall(&self, ground: &mut impl Ground, to: usize) -> bool {
        let graph = self.track.marks[to].graph();
        self.is_final
            && ground.rolls(graph)
            && self.is_on(ground, graph, self.point())
            && ground.can_walk(graph, self.lead(to).as_vec3(), self.point())
    }

    /// The terrain has a height for any point, even one on a bridge high above it.
    fn is_on(&self, ground: &impl Ground, graph: Option<GraphId>, point: Vec3) -> bool {
        !ground.rolls(graph)
            || ground.height(graph, point).is_some_and(|y| (y - point.y).abs() <= 1.0)
    }

    /// Where a short step ends, and on which graph, if it can be taken.
    pub(super) fn footing(
        &self,
        ground: &mut impl Ground,
        to: DVec3,
    ) -> Option<(DVec3, Option<GraphId>)> {
        self.graphs(self.track.next).find_map(|graph| {
            let is_on = graph == self.standing || self.is_on(ground, graph, self.point());
            let y = is_on.then(|| ground.height(graph, to.as_vec3())).flatten()?;
            let end = to.with_y(y.into());
            ground.can_walk(graph, self.point(), end.as_vec3()).then_some((end, graph))
        })
    }

    /// Moves at a velocity on the level, or as near to it as the ground and some `limits` allow.
    /// False if it could only stand, or move along its track.
    pub(crate) fn swerve(
        &mut self,
        ground: &mut impl Ground,
        velocity: Vec2,
        limits: &[HalfPlane],
        dt: f32,
    ) -> bool {
        let turned = |[cos, sin]: [f32; 2]| {
            [sin, -sin].map(|sin| velocity.rotate(Vec2::new(cos, sin)) * cos)
        };
        let tries = [velocity].into_iter().chain(TURNS.into_iter().flat_map(turned));
        let mut tries =
            tries.map(|it| it * longest_share(limits, it)).filter(|it| it.length() > 1e-3);
        let step = tries.find_map(|it| {
            let step = it.as_dvec2() * f64::from(dt);
            let (to, graph) =
                self.footing(ground, self.position + DVec3::new(step.x, 0.0, step.y))?;
            let is_sure = ground.rolls(graph) || step.length() >= LEAST_CAST.into();
            (is_sure || self.can_step(ground, it.normalize() * LEAST_CAST)).then_some((to, graph))
        });
        let Some((to, graph)) = step else {
            self.shuffle(ground, velocity, limits, dt);
            return false;
        };
        self.standing = graph;
        self.step_to(to, dt);
        if !self.track.is_empty() {
            self.astray.get_or_insert_default().was_jostled = true;
        }
        self.wrap(ground);
        true
    }

    /// Moves forward or back along the track, where that is all the ground that is known.
    pub(crate) fn shuffle(
        &mut self,
        ground: &mut impl Ground,
        velocity: Vec2,
        limits: &[HalfPlane],
        dt: f32,
    ) {
        (self.velocity, self.speed) = (Vec3::ZERO, 0.0);
        if self.is_astray() || self.stride(dt).is_none() {
            return;
        }
        let along = self.heading();
        let speed = velocity.dot(along) * longest_share(limits, along * velocity.dot(along));
        if speed > 0.0 {
            let stride = self.travel(speed, dt);
            if limits.iter().all(|limit| limit.allows(stride.velocity.xz())) {
                self.take(ground, &stride);
            } else {
                let to = self.position.move_towards(self.aim(), (speed * dt).into());
                self.step_to(to, dt);
            }
        } else if speed < 0.0 && self.passage.is_none() {
            let behind = self.track.marks[self.track.next - 1].point;
            self.step_to(self.position.move_towards(behind, (-speed * dt).into()), dt);
            if self.position == behind && self.track.next > self.track.first.max(1) {
                // A hair short of the mark, or it would be passed again at once.
                self.track.next -= 1;
                let farther = self.track.marks[self.track.next - 1].point;
                self.position = self.position.move_towards(farther, 1e-4);
            }
        }
    }

    fn step_to(&mut self, to: DVec3, dt: f32) {
        let mut moved = (to - self.position).as_vec3();
        self.speed = 0.0;
        if self.track.is_empty() {
            // The drop from where physics held it is no move.
            moved.y = moved.y.max(-moved.xz().length());
        } else {
            self.count_progress(to);
            let toward = (self.aim() - self.position).as_vec3().normalize_or_zero();
            self.speed = (moved.dot(toward) / dt).clamp(0.0, self.gait.speed);
        }
        (self.position, self.velocity) = (to, moved / dt);
    }

    /// Off its track only the way ahead counts, or stepping aside and back would seem a gain.
    pub(super) fn count_progress(&mut self, to: DVec3) {
        self.progress.head((self.lead(self.track.next) - self.position).as_vec3());
        self.progress.gain((to - self.position).as_vec3());
    }

    /// Whether it could walk straight by this much, on the level.
    pub(crate) fn can_step(&self, ground: &mut impl Ground, by: Vec2) -> bool {
        self.footing(ground, self.position + DVec3::new(by.x.into(), 0.0, by.y.into())).is_some()
    }

    /// Whether the ground vouches for a short step toward its aim, and so has room to sidestep.
    pub(crate) fn knows_ground(&self, ground: &mut impl Ground) -> bool {
        self.footing(ground, self.position.move_towards(self.aim(), 0.05)).is_some()
    }
}
