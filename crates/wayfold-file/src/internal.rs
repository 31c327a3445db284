//! What the other crates that save something share with this one. It may change in any release.

pub mod whole_file {
    pub use crate::whole_file::*;
}
