//! Buildings and roads on terrain, and the lint.

mod buildings;
mod editing;
mod gaps;
mod leaps;
mod lint;
mod meetings;
mod parts;
mod progress;
mod reasons;
mod roads;
mod smoothing;
mod towns;
mod waypoints;
