//! Checks on numbers that come from users. Each error names the culprit.

use std::fmt::Display;

use glam::Vec3;

use crate::InvalidValue;

/// No coordinate may be farther from zero, in metres. Past it an `f32` cannot tell whole metres
/// apart.
pub const MAX_COORDINATE: f32 = 1.0e7;

/// Passes if `holds`; otherwise says what `value` should have been.
pub fn that(
    holds: bool,
    name: impl Display,
    value: impl Display,
    expected: impl Display,
) -> Result<(), InvalidValue> {
    if holds { Ok(()) } else { Err(InvalidValue::new(name, value, expected)) }
}

/// Refuses NaN and infinity.
pub fn finite<T>(name: impl Display, value: T) -> Result<(), InvalidValue>
where
    T: Into<f64> + Copy + Display,
{
    that(value.into().is_finite(), name, value, "a finite number")
}

/// Refuses all but finite numbers above zero.
pub fn positive<T>(name: impl Display, value: T) -> Result<(), InvalidValue>
where
    T: Into<f64> + Copy + Display,
{
    let number = value.into();
    that(number.is_finite() && number > 0.0, name, value, "a finite number above 0")
}

/// Refuses all but finite numbers from zero up.
pub fn not_negative<T>(name: impl Display, value: T) -> Result<(), InvalidValue>
where
    T: Into<f64> + Copy + Display,
{
    let number = value.into();
    that(number.is_finite() && number >= 0.0, name, value, "a finite number, 0 or more")
}

/// Refuses a point with a coordinate that is not finite or is past [`MAX_COORDINATE`].
pub fn point(name: impl Display, point: Vec3) -> Result<(), InvalidValue> {
    let holds = point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
    that(holds, name, point, "finite, and within 10,000 km of zero")
}

/// An empty vector with room for `count` items, which a `name` of this `value` takes. Where
/// `Vec::with_capacity` would abort the process, this returns an error.
pub fn room_for<T>(
    count: usize,
    name: impl Display,
    value: impl Display,
) -> Result<Vec<T>, InvalidValue> {
    let (mut items, megabytes) = (Vec::new(), count.saturating_mul(size_of::<T>()) / 1_000_000);
    let expected = format_args!("small enough for the free memory: it takes {megabytes} MB");
    that(items.try_reserve_exact(count).is_ok(), name, value, expected).map(|()| items)
}
