//! How a follower moves.

use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;
use wayfold_core::{InvalidValue, LinkKinds};

/// How a [`Follower`](crate::Follower) moves. Its size and its keys are those of its
/// [`Agent`](wayfold_query::Agent).
///
/// ```
/// use wayfold_agent::Gait;
/// use wayfold_core::LinkKind;
///
/// let guard = Gait::new(2.5).with_acceleration(6.0).with_handover(LinkKind::Elevator);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Gait {
    /// Metres a second, along the ground.
    pub speed: f32,
    /// How fast the follower speeds up, brakes and swerves, in m/s². With a limit it also slows for
    /// sharp corners. It still stops dead rather than walk into something. Infinite by default.
    pub acceleration: f32,
    /// The follower has arrived when this many metres of its route are left. 0 by default.
    pub arrival: f32,
    /// The follower plans again when it is this many metres off its route. 4 by default.
    pub stray: f32,
    /// The seconds without progress after which the follower reports being stuck. 4 by default.
    pub patience: f32,
    /// The kinds of link at which the follower waits for the game. It crosses the others by itself.
    pub handover: LinkKinds,
    /// Whether the follower steps aside in a crowd. Turn this off for the player, or a sentry.
    pub gives_way: bool,
    /// How fast its [heading](crate::Follower::heading) turns to where it is going, in degrees a second.
    /// Infinite by default.
    pub turn_rate: f32,
}

impl Gait {
    /// The greatest speed, in metres a second.
    pub const MAX_SPEED: f32 = 1000.0;

    /// A gait of this speed, with no limit on acceleration.
    pub const fn new(speed: f32) -> Self {
        Self {
            speed,
            acceleration: f32::INFINITY,
            arrival: 0.0,
            stray: 4.0,
            patience: 4.0,
            handover: LinkKinds::empty(),
            gives_way: true,
            turn_rate: f32::INFINITY,
        }
    }

    /// Sets [`speed`](Self::speed).
    pub const fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Sets [`acceleration`](Self::acceleration).
    pub const fn with_acceleration(self, acceleration: f32) -> Self {
        Self { acceleration, ..self }
    }

    /// Sets [`arrival`](Self::arrival).
    pub const fn with_arrival(self, arrival: f32) -> Self {
        Self { arrival, ..self }
    }

    /// Sets [`stray`](Self::stray).
    pub const fn with_stray(self, stray: f32) -> Self {
        Self { stray, ..self }
    }

    /// Sets [`patience`](Self::patience).
    pub const fn with_patience(self, patience: f32) -> Self {
        Self { patience, ..self }
    }

    /// Adds to [`handover`](Self::handover).
    pub fn with_handover(self, kinds: impl Into<LinkKinds>) -> Self {
        Self { handover: self.handover | kinds.into(), ..self }
    }

    /// Sets [`gives_way`](Self::gives_way).
    pub const fn with_gives_way(self, gives_way: bool) -> Self {
        Self { gives_way, ..self }
    }

    /// Sets [`turn_rate`](Self::turn_rate).
    pub const fn with_turn_rate(self, turn_rate: f32) -> Self {
        Self { turn_rate, ..self }
    }

    /// Checks that every number is in range.
    pub fn validate(&self) -> Result<(), InvalidValue> {
        let is_speed = self.speed > 0.0 && self.speed <= Self::MAX_SPEED;
        let expected = format_args!("above 0, and at most {}", Self::MAX_SPEED);
        check::that(is_speed, "speed", self.speed, expected)?;
        check::not_negative("arrival", self.arrival)?;
        [
            ("acceleration", self.acceleration),
            ("stray", self.stray),
            ("patience", self.patience),
            ("turn_rate", self.turn_rate),
        ]
        .into_iter()
        .try_for_each(|(name, value)| check::that(value > 0.0, name, value, "above 0"))
    }
}

impl Store for Gait {
    fn write(&self, out: &mut Writer) {
        out.nested(|out| {
            out.put(&[self.speed, self.acceleration, self.arrival, self.stray, self.patience]);
            out.put(&(self.handover, self.gives_way, self.turn_rate));
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let ([speed, acceleration, arrival, stray, patience], handover, gives_way) =
                input.get()?;
            let turn_rate = if input.is_empty() { f32::INFINITY } else { input.get()? };
            let gait = Self {
                speed,
                acceleration,
                arrival,
                stray,
                patience,
                handover,
                gives_way,
                turn_rate,
            };
            gait.validate().map(|()| gait)
        })
    }
}

impl Default for Gait {
    /// A walk, at 1.4 m/s.
    fn default() -> Self {
        Self::new(1.4)
    }
}
