//! The orders that concern several members: moving in formation, and chasing.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hashbrown::{HashMap, HashSet};
use wayfold_core::InvalidValue;
use wayfold_core::internal::check;
use wayfold_query::{Place, Request, RequestError, Route, Status, World};

use super::body::Body;
use super::{Crowd, Members};
use crate::follower::Slot;
use crate::{Follower, FollowerId, Formation, Order};

/// A member leaves the route for its own place when that is this many metres ahead.
const LAST_METRES: f32 = 3.0;

/// A member that is this many metres ahead of its rank walks at half the group's speed.
const FAR_AHEAD: f32 = 2.0;

/// The direction of a route at either end is taken over this many metres.
const END_LENGTH: f32 = 5.0;

/// What keeps a member in its formation for a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    /// The metres to the right of the route.
    pub(super) offset: f32,
    pub(super) speed: f32,
}

/// For each group, how far its hindmost member has to go, and the speed of its slowest.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups(HashMap<u64, [f32; 2]>);

impl Groups {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Shows a member the one that it chases, or counts it into its group.
    pub(super) fn register(
        &mut self,
        world: &World,
        index: usize,
        members: &mut Members,
        bodies: &[Body],
    ) {
        let quarry =
            members.all[index].follower.quarry().map(|id| members.index(id).map(|at| &bodies[at]));
        let follower = &mut members.all[index].follower;
        match quarry {
            Some(Some(body)) => follower.sight_quarry(body.position.as_vec3(), body.radius),
            Some(None) => follower.stop(),
            None => {}
        }
        let Some((slot, left)) = follower.place_in_formation() else { return };
        if left + slot.offset.y.min(0.0) < LAST_METRES && !follower.motion.is_committed() {
            return follower.leave_formation(world);
        }
        let [farthest, speed] = self.0.entry(slot.group).or_insert([f32::MIN, f32::MAX]);
        (*farthest, *speed) =
            (farthest.max(left + slot.offset.y), speed.min(follower.gait().speed));
    }

    pub(super) fn pace(&self, follower: &Follower) -> Option<Pace> {
        let (slot, left) = follower.place_in_formation()?;
        let [farthest, speed] = *self.0.get(&slot.group)?;
        let ahead = (farthest - left - slot.offset.y) / FAR_AHEAD;
        Some(Pace { offset: slot.offset.x, speed: speed * (1.1 - 0.6 * ahead.clamp(0.0, 1.0)) })
    }
}

impl Crowd {
    /// Sends some members to a place together, with one search for the widest of them. They walk in formation
    /// at the pace of the slowest, close up where the ground is narrow, and form again beyond. Each arrives at a
    /// place of its own around the goal.
    ///
    /// The search is made now, and its status is returned. Where it finds no route, each member is sent to the goal
    /// by itself. If it fails, as for a stale id, no member has changed.
    pub fn move_group(
        &mut self,
        world: &World,
        ids: &[FollowerId],
        goal: impl Into<Place>,
        formation: &Formation,
    ) -> Result<Status, RequestError> {
        let goal = goal.into();
        check::point("goal", goal.point())?;
        check::that(!ids.is_empty(), "the number of members", 0, "at least 1")?;
        let (mut members, mut seen) = (Vec::new(), HashSet::new());
        for &id in ids {
            let stale = || {
                InvalidValue::new(
                    "a member's id",
                    id.0,
                    "that of a follower in the crowd, given once",
                )
            };
            let follower = self.get(id).filter(|_| seen.insert(id)).ok_or_else(stale)?;
            members.push((
                follower.position(),
                world.walker(follower.agent())?.profile().radius,
                follower.agent(),
            ));
        }
        let center = members.iter().map(|it| it.0).sum::<Vec3>() / members.len() as f32;
        let middle = members
            .iter()
            .map(|it| it.0)
            .min_by(|a, b| a.distance(center).total_cmp(&b.distance(center)));
        let (_, radius, agent) = members
            .iter()
            .fold(members[0], |widest, &other| if other.1 > widest.1 { other } else { widest });
        let answer =
            world.route(&Request::new(middle.unwrap_or(center), goal).with_agent(agent.clone()))?;

        let [sets_out, comes_in] = answer.route().map_or([Vec2::X; 2], directions);
        let seen_from = |offset: Vec2| Vec2::new(sets_out.perp_dot(offset), sets_out.dot(offset));
        let standing: Vec<_> = members.iter().map(|it| seen_from((it.0 - center).xz())).collect();
        let offsets = formation.offsets(&standing, radius)?;
        let mut places = Vec::new();
        for (offset, route) in offsets.iter().filter_map(|offset| Some((offset, answer.route()?))) {
            let end = route.points()[route.points().len() - 1];
            let place = end + (comes_in.perp() * offset.x + comes_in * offset.y).extend(0.0).xzy();
            // A place beyond a wall or a ledge is drawn in.
            let place = world.raycast(end, place, agent)?.map_or(place, |stop| end.lerp(stop, 0.9));
            let is_outdoors = answer.goal.map(|end| end.graph) == world.graph_id("terrain");
            let near = world.nearest(
                if is_outdoors { place.xz().into() } else { Place::from(place) },
                world.snap_distance(),
                agent,
            )?;
            places.push(near.map_or(end, |near| near.point));
        }
        for (at, &id) in ids.iter().enumerate() {
            let Some(follower) = self.get_mut(id) else { continue };
            match answer.route() {
                Some(route) => follower.follow_in_formation(
                    route,
                    Slot { group: ids[0].0, offset: offsets[at] },
                    places[at],
                ),
                None => follower.set_order(Order::go_to(goal))?,
            }
        }
        Ok(answer.status)
    }
}

/// The level directions in which a route sets out and comes in.
fn directions(route: &Route) -> [Vec2; 2] {
    let from_end = |points: &mut dyn Iterator<Item = &Vec3>| {
        let (end, mut offset) = (points.next().copied().unwrap_or_default(), Vec2::ZERO);
        for point in points {
            offset = (*point - end).xz();
            if offset.length() >= END_LENGTH {
                break;
            }
        }
        offset.normalize_or_zero()
    };
    [from_end(&mut route.points().iter()), -from_end(&mut route.points().iter().rev())]
        .map(|way| way.normalize_or(Vec2::X))
}
