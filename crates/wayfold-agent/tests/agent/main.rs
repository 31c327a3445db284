//! Followers and crowds, as a game would use them.

mod cases;
mod crowds;
mod flow;
mod following;
mod houses;
mod links;
mod live;
mod orders;
mod saving;
mod scenery;
#[path = "../../../wayfold-terrain/tests/live/shapes.rs"]
mod shapes;
mod site;
