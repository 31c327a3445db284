//! Worlds that are read a sector at a time.

mod agreement;
mod city;
mod county;
mod edits;
mod needs;
mod parcels;
mod spool;
mod streamer;
mod unnamed;
