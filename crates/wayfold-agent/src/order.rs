//! What a game can tell a follower to do.

use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;
use wayfold_query::Place;

use crate::FollowerId;

/// An order for a [`Follower`](crate::Follower).
///
/// ```
/// use wayfold_agent::Order;
///
/// let siege = Order::go_to([30.0, 20.0]).with_range(6.0).with_partial(true);
/// let round = Order::patrol([[2.0, 2.0], [40.0, 2.0], [40.0, 30.0]]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Order {
    pub(crate) task: Task,
    pub(crate) range: f32,
    pub(crate) partial: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Task {
    GoTo(Place),
    Chase(FollowerId),
    Flee { from: Place, distance: f32 },
    Wander { center: Place, radius: f32, seed: u64 },
    Patrol(Vec<Place>),
}

impl Order {
    /// Go to a place.
    pub fn go_to(place: impl Into<Place>) -> Self {
        Self::of(Task::GoTo(place.into()))
    }

    /// Catch up with another follower of the same crowd, and stay with it. The order ends when that
    /// one leaves the crowd.
    pub fn chase(target: FollowerId) -> Self {
        Self::of(Task::Chase(target))
    }

    /// Go to the nearest place that is at least `distance` metres of walking from another, or else
    /// to the farthest that there is.
    pub fn flee(from: impl Into<Place>, distance: f32) -> Self {
        Self::of(Task::Flee { from: from.into(), distance })
    }

    /// Go from one random place within `radius` metres of `center` to the next, without end. The same
    /// seed gives the same places.
    pub fn wander(center: impl Into<Place>, radius: f32, seed: u64) -> Self {
        Self::of(Task::Wander { center: center.into(), radius, seed })
    }

    /// Go to each place in turn, and from the last to the first, without end.
    pub fn patrol(places: impl IntoIterator<Item = impl Into<Place>>) -> Self {
        Self::of(Task::Patrol(places.into_iter().map(Into::into).collect()))
    }

    /// Is content to come within this many metres of a place or a target. The place need not be walkable.
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// Where a place cannot be reached, goes as near as possible, and counts that as arriving.
    pub fn with_partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Checks that every number is in range.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        check::not_negative("range", self.range)?;
        match &self.task {
            Task::GoTo(place) => check::point("goal", place.point()),
            Task::Chase(_) => Ok(()),
            Task::Flee { from, distance } => {
                check::point("from", from.point()).and(check::not_negative("distance", *distance))
            }
            Task::Wander { center, radius, .. } => {
                check::point("center", center.point()).and(check::not_negative("radius", *radius))
            }
            Task::Patrol(places) => {
                check::that(!places.is_empty(), "the number of places", 0, "at least 1")?;
                places.iter().enumerate().try_for_each(|(at, place)| {
                    check::point(format_args!("place {at}"), place.point())
                })
            }
        }
    }

    /// Whether it has no last place.
    pub(crate) fn is_endless(&self) -> bool {
        matches!(self.task, Task::Wander { .. } | Task::Patrol(_))
    }

    fn of(task: Task) -> Self {
        Self { task, range: 0.0, partial: false }
    }
}

impl Store for Order {
    fn write(&self, out: &mut Writer) {
        out.nested(|out| {
            match &self.task {
                Task::GoTo(place) => out.put(&0u8).put(place),
                Task::Chase(target) => out.put(&1u8).put(&target.0),
                Task::Flee { from, distance } => out.put(&2u8).put(from).put(distance),
                Task::Wander { center, radius, seed } => {
                    out.put(&3u8).put(center).put(radius).put(seed)
                }
                Task::Patrol(places) => out.put(&4u8).put(places),
            };
            out.put(&self.range).put(&self.partial);
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let task = match input.variant("the kind of an order", 5)? {
                0 => Task::GoTo(input.get()?),
                1 => Task::Chase(FollowerId(input.get()?)),
                2 => Task::Flee { from: input.get()?, distance: input.get()? },
                3 => {
                    Task::Wander { center: input.get()?, radius: input.get()?, seed: input.get()? }
                }
                _ => Task::Patrol(input.get()?),
            };
            let order = Self { task, range: input.get()?, partial: input.get()? };
            order.validate().map(|()| order)
        })
    }
}
