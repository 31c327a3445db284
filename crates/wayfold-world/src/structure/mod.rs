//! Buildings and roads on the terrain.
//!
//! A structure blocks whole cells, so the grid loses the ground close to its walls. That ground is
//! measured again on the real geometry, seen from above. Waypoints go on its doorsteps and in its
//! gaps, and are joined to each other and to the open cells around. This *settling* is done for one
//! block of neighbouring structures at a time, and reads nothing far from it.

mod alleys;
mod blocks;
mod cuts;
mod entrances;
mod gaps;
mod gauge;
mod ground;
mod guards;
mod indoors;
mod joins;
mod new;
mod plot;
mod registry;
mod road;
mod seals;
mod settle;
mod standing;
mod store;
mod web;

pub(crate) use alleys::{AlleySurface, Alleys};
pub(crate) use blocks::{Blocks, Settled, Works};
pub(crate) use cuts::Cuts;
pub(crate) use ground::FLUSH;
pub(crate) use guards::guarded_way;
pub use new::NewStructure;
pub(crate) use registry::Structures;
pub(crate) use settle::Settlement;
pub(crate) use standing::Structure;
