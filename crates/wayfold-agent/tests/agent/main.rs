//! Followers and crowds, as a game would use them.

mod cases;
mod crowds;
mod following;
mod helpers;
mod links;
mod saving;
