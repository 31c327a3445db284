//! Smoothed routes, stretches, and explanations.

mod cases;
mod explain;
mod judge;
mod own_surface;
mod promises;
mod stretches;
