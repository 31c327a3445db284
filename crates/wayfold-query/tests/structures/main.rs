//! Buildings and roads on terrain, and the lint.

mod alleys;
mod buildings;
mod lint;
mod parts;
mod roads;
