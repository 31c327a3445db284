//! The contract for ground that has area.

mod barrier;
pub(crate) mod march;

pub use barrier::{Barrier, BarrierKind};

use glam::{Vec2, Vec3};

use crate::{Caster, Probe, Profile, Solid};

/// The ground between a graph's nodes, as one profile meets it.
///
/// Snapping, smoothing, steering, `explain`, the lint and drawing all ask a graph's
/// [surface](crate::Graph::surface). Two methods are required: the height of the ground, and the
/// walls near a point. The rest are worked out from those, and a type that knows a quicker way
/// overrides them.
///
/// A world closes an edge of the graph to each agent that cannot walk it on the surface. An edge
/// with a gate, a cost or an area of its own, or that leads one way, is trusted.
///
/// ```
/// use wayfold_core::{Profile, Surface, Vec2, Vec3};
///
/// /// A level deck, 10 m square, with a fence from the middle of one side to its centre.
/// struct Deck;
///
/// impl Surface for Deck {
///     fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3> {
///         let is_over = point.x.abs().max(point.z.abs()) <= 5.0;
///         (is_over && profile.lands_on(-point.y, within)).then(|| point.with_y(0.0))
///     }
///
///     fn walls_near(&self, _: Vec3, _: f32, _: &Profile, visit: &mut dyn FnMut([Vec2; 2])) {
///         let fence = [Vec2::new(0.0, -5.0), Vec2::ZERO];
///         visit(fence);
///         visit([fence[1], fence[0]]);
///     }
/// }
///
/// let across = |z| [Vec3::new(-3.0, 0.0, z), Vec3::new(3.0, 0.0, z)];
/// assert!(Deck.can_walk(across(1.0), &Profile::default()));
/// let stop = Deck.first_stop(across(-1.0), &Profile::default()).unwrap();
/// assert!((stop.x + 0.4).abs() < 0.01);
/// ```
pub trait Surface {
    /// Where an agent at `point` comes to stand, if there is ground at most `within` below it, or
    /// at most that and a step above. [`Profile::lands_on`] is that test. Ground that is too steep
    /// or too low-roofed for the agent is left out.
    fn ground(&self, point: Vec3, within: f32, profile: &Profile) -> Option<Vec3>;

    /// Visits the walls and ledges on the level of `point` that are within `range` of it, as the x
    /// and z of their ends. Farther ones may be visited too. The free side of a wall `[a, b]` is
    /// the one that `(b - a).perp()` points to.
    ///
    /// A surface that leaves any out must override [`Self::first_stop`] and [`Self::is_in_wall`].
    fn walls_near(
        &self,
        point: Vec3,
        range: f32,
        profile: &Profile,
        visit: &mut dyn FnMut([Vec2; 2]),
    );

    /// Where an agent that walks straight along a line has to stop, or `None` if it arrives.
    ///
    /// By default it keeps its radius from the walls, or if it starts nearer than that, comes no
    /// nearer. The ground is read every 10 cm, and may rise or fall by a step each time.
    fn first_stop(&self, line: [Vec3; 2], profile: &Profile) -> Option<Vec3> {
        march::first_stop(self, line, profile)
    }

    /// Whether an agent can walk straight along a line.
    fn can_walk(&self, line: [Vec3; 2], profile: &Profile) -> bool {
        self.first_stop(line, profile).is_none()
    }

    /// As [`Self::can_walk`]. If it can, this also visits the ground on the way, in order, as
    /// fractions of the line and heights. Between two visits the ground is taken to run straight.
    fn walk(&self, line: [Vec3; 2], profile: &Profile, visit: &mut dyn FnMut(f64, f64)) -> bool {
        let arrives = self.can_walk(line, profile);
        if arrives {
            march::heights(self, line, profile, visit);
        }
        arrives
    }

    /// Whether a wall stands between two points, for a body of no width. It keeps a point from
    /// snapping through this surface's walls to some other graph. A ledge is no wall.
    ///
    /// By default a listed wall counts if there is ground on the line's level within a metre behind.
    fn obstructs(&self, line: [Vec3; 2], profile: &Profile) -> bool {
        march::crosses_a_wall(self, line, profile)
    }

    /// Whether the body of an agent that stands at `point` is partly in a wall.
    fn is_in_wall(&self, point: Vec3, profile: &Profile) -> bool {
        march::room(self, point, profile.radius, profile) < profile.radius - Probe::TOLERANCE
    }

    /// Why an agent cannot stand at a point, or `None` if it can.
    fn why_closed(&self, point: Vec3, profile: &Profile) -> Option<Barrier> {
        let barrier = Barrier::new(BarrierKind::Wall, point);
        if self.is_in_wall(point, &profile.clone().with_radius(0.0)) {
            Some(barrier)
        } else if self.ground(point, profile.max_step, profile).is_none() {
            Some(Barrier::new(BarrierKind::NoGround, point))
        } else {
            self.is_in_wall(point, profile).then(|| barrier.with_radius(true))
        }
    }

    /// Why an agent cannot walk straight along a line, or `None` if it can.
    fn why_blocked(&self, line: [Vec3; 2], profile: &Profile) -> Option<Barrier> {
        let ([from, to], thin) = (line, profile.clone().with_radius(0.0));
        let Some(stop) = self.first_stop(line, &thin) else {
            return Some(Barrier::new(BarrierKind::Wall, self.first_stop(line, profile)?))
                .map(|barrier| barrier.with_radius(true));
        };
        let is_wall = march::is_at_a_wall(self, [from, stop, to], &thin);
        Some(Barrier::new(if is_wall { BarrierKind::Wall } else { BarrierKind::NoGround }, stop))
    }

    /// The boxes and triangles that it is made of, for drawing.
    fn solid(&self) -> Option<&dyn Solid> {
        None
    }

    /// Casts against its boxes and triangles, by which the lint finds ceilings, and nodes that are
    /// inside walls.
    fn caster(&self) -> Option<&dyn Caster> {
        None
    }
}
