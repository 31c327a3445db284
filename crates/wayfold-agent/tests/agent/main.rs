//! Followers and crowds, as a game would use them.

mod cases;
mod crowds;
mod following;
mod links;
mod live;
mod saving;
mod scenery;
#[path = "../../../wayfold-terrain/tests/live/shapes.rs"]
mod shapes;
