//! Questions that take no search: where an agent can step, and why not; whether a route still
//! holds; and what is wrong with a level.

mod check;
mod explain;
mod explanation;
mod hindrance;
mod stale;
mod surroundings;
mod walker;

pub use check::{Finding, Problem};
pub use explanation::{Explanation, Obstruction};
pub use hindrance::{Hindrance, Narrows};
pub use stale::{Blockage, Travel};
pub use walker::Walker;
