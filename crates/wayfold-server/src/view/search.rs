//! What a search touched.

use serde_json::{Map, Value};
use wayfold_protocol::internal::{Fields, Search};

use super::{Context, to_json};
use crate::rejection::Rejection;

/// Of any more, an even sample is sent.
const MOST_POINTS: usize = 60_000;

/// Takes the keys of `path`.
pub(super) fn touched(
    context: Context<'_>,
    keys: Map<String, Value>,
) -> Result<Vec<u8>, Rejection> {
    let Context { service, world, allowance, .. } = context;
    // The viewer has one goal, and leaves the rest alone.
    let is_costly =
        |key: &str| ["goals", "snap", "range"].iter().any(|it| key.eq_ignore_ascii_case(it));
    let mut fields = Fields::from_iter(keys.into_iter().filter(|(key, _)| !is_costly(key)));
    service.profiles.admit(fields.unnamed_profile(world))?;
    let mut query = world.query(Search::take(&mut fields)?.request.with_smooth(false))?;
    allowance.drive(None, |work| (query.resume(work), query.work()))?;

    let touched = query.touched();
    let sample = touched.iter().step_by(touched.len().div_ceil(MOST_POINTS).max(1));
    let points = Vec::from_iter(sample.flat_map(|point| [point.x, point.z]));
    to_json(&points)
}
