//! The server, over real connections on loopback.

mod access;
mod answers;
mod limits;
mod packed;
mod restarts;
mod stage;
mod view;
