//! What the crates of wayfold share with each other. It may change in any release.

pub use crate::chunk_map::ChunkMap;
pub use crate::chunk_tree::ChunkTree;
pub use crate::directory::Directory;
pub use crate::progress::{Cancelled, Reporter};
pub use crate::sort::{LeanSort, lean_map, lean_set};

pub use crate::spool::Spooled;
pub use crate::surface::march::distance_to_segment;
pub use crate::threads::{is_single_threaded, single_threaded};
#[cfg(feature = "serde")]
pub use crate::{serde_as, serde_checked, serialize_as_message};
pub use crate::{store_fields, with_kernels};

pub mod bytes {
    pub use crate::bytes::*;
}

pub mod check {
    pub use crate::check::*;
}

pub mod paged {
    pub use crate::paged::*;
}

pub mod partition {
    pub use crate::partition::*;
}

#[cfg(feature = "serde")]
pub mod serial {
    pub use crate::serial::*;
}

#[cfg(feature = "spelling")]
pub mod spelling {
    pub use crate::spelling::*;
}

pub mod table {
    pub use crate::table::*;
}
