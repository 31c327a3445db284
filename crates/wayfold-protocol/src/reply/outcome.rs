//! What came of a request, and how long the library took over it.

use std::time::Instant;

use super::Body;
use crate::Refusal;

/// What a reply says, and the microseconds spent in the library.
pub(crate) type Outcome = Result<(Body, f64), Refusal>;

/// Times `call`, and then makes a reply of its result.
pub(crate) fn timed<T, E: Into<Refusal>>(
    call: impl FnOnce() -> Result<T, E>,
    describe: impl FnOnce(T) -> Body,
) -> Outcome {
    let start = Instant::now();
    let result = call().map_err(Into::into)?;
    let micros = start.elapsed().as_nanos() as f64 / 1e3;
    Ok((describe(result), micros))
}
