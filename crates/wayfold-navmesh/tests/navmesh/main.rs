//! Navmeshes, tested as a game would use them.

mod edits;
mod floors;
mod in_world;
mod judge;
mod leaps;
mod level;
mod queries;
mod random_levels;
mod surface;
mod widths;
