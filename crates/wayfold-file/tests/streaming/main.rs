//! Worlds that are read a sector at a time.

mod agreement;
mod county;
mod edits;
mod needs;
mod spool;
mod streamer;
