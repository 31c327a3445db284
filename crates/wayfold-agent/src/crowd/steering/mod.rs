//! Steers and moves one member of a crowd for one tick.
//!
//! The member first [senses](sense) its neighbours and the trees near it. With a path it then
//! [walks](walk), and without one it [rests](rest). Either gives a preferred velocity, which is
//! fitted to the [constraints] of avoidance before the member moves.

mod arrival;
mod constraints;
mod deadlock;
mod rest;
mod sense;
mod walk;

use glam::Vec3;

pub(super) use self::sense::sensing_range;
use super::Member;
use super::avoidance::AvoidanceState;
use super::body::{Body, Neighbour, Role, TickInput};
use crate::avoid::{Disc, HalfPlane};
use crate::ground::WorldGround;
use crate::motion::Motion;
use crate::{Cause, FollowerId};

/// How many seconds ahead a follower avoids others: ORCA's time horizon.
const TIME_HORIZON: f32 = 1.25;
/// Two bodies with a gap of less than this many metres count as touching.
const TOUCH: f32 = 0.15;
/// Two bodies count as overlapping when their gap is below this, in metres.
const OVERLAP: f32 = -0.01;

/// Lists that are reused from one member to the next.
#[derive(Default)]
pub(super) struct Scratch<'a> {
    /// Nearest first.
    neighbours: Vec<Neighbour<'a>>,
    /// The trees, nearest first, and after them any sentries.
    discs: Vec<Disc>,
    /// The constraints that always hold.
    hard: Vec<HalfPlane>,
    /// The hard constraints, and after them the soft ones.
    all: Vec<HalfPlane>,
}

/// One member, and all that its move reads and changes.
struct Steering<'a, 'b> {
    input: &'b TickInput<'a>,
    scratch: &'b mut Scratch<'a>,
    /// The member's own body, as it was when the tick began.
    own: &'a Body,
    ground: WorldGround<'b>,
    motion: &'b mut Motion,
    avoidance: &'b mut AvoidanceState,
}

/// How a move ended.
enum Outcome {
    Clear,
    BehindFollower(FollowerId),
    BehindTree(Vec3),
    /// The member is as near to its goal as a tree there, or those who came first, allow.
    NearEnough,
}

impl Member {
    pub(super) fn steer_and_move<'a>(
        &mut self,
        input: &TickInput<'a>,
        own: &'a Body,
        scratch: &mut Scratch<'a>,
    ) {
        let (Self { follower, avoidance, .. }, world) = (self, input.world);
        follower.extend_path(world, input.dt);
        let Some(walker) = &follower.walker else { return };
        let (ground, motion) = (WorldGround { world, walker }, &mut follower.motion);
        let mut steering = Steering { input, scratch, own, ground, motion, avoidance };
        let outcome = match own.role {
            _ if input.dt == 0.0 => Outcome::Clear,
            Role::Ignored => steering.move_without_avoidance(),
            Role::Unyielding if steering.motion.path.is_empty() => Outcome::Clear,
            _ => match steering.sense() {
                Some(path_move) => steering.walk(path_move),
                None => {
                    let spot = follower.navigator.arrival.map(|it| it.position.as_vec3());
                    let needs_graph = steering.rest(spot);
                    if needs_graph {
                        let near = world.nearest(follower.position(), 1.0, follower.agent());
                        follower.motion.graph = near.ok().flatten().map(|near| near.graph);
                    }
                    Outcome::Clear
                }
            },
        };
        let hindrance = match outcome {
            Outcome::Clear => Cause::Held,
            Outcome::BehindFollower(other) => Cause::Follower(other),
            Outcome::BehindTree(position) => Cause::Tree(position),
            Outcome::NearEnough => {
                follower.motion.end_here();
                Cause::Held
            }
        };
        follower.motion.enter_link_unless_door();
        follower.end_tick(Some(world), input.dt, hindrance);
    }
}

impl Steering<'_, '_> {
    /// Moves a member over a link on which it meets nobody.
    fn move_without_avoidance(&mut self) -> Outcome {
        self.avoidance.push = None;
        self.avoidance.set_leaving_link();
        self.motion.velocity = Vec3::ZERO;
        if self.motion.enter_link_unless_door()
            && let Some(path_move) = self.motion.next_move(self.input.dt)
        {
            self.motion.apply_move(&mut self.ground, &path_move);
        }
        Outcome::Clear
    }
}
