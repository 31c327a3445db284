//! What every search shares: the agent's view of a layer, the goals, and the nodes that were found.

mod context;
mod flat;
mod goals;
mod missed;
mod path;
mod reason;
mod relaxed;
mod scratch;

pub(crate) use context::Context;
pub(crate) use flat::{FlatGraph, RequestEstimator};
pub(crate) use goals::Goals;
pub(crate) use missed::Missed;
pub(crate) use path::{NodePath, PathPart};
pub(crate) use reason::why_unreachable;
pub(crate) use relaxed::RelaxedSearch;
pub(crate) use scratch::{FIELD_SEARCH, Scratch, Spare};
