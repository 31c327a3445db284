//! Followers and crowds, as a game would use them.

mod cases;
mod crowds;
mod following;
mod links;
mod saving;
mod scenery;
