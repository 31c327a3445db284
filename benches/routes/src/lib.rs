//! What the benchmarks and the checks on real data share. Run them with `cargo xtask bench` and
//! `cargo xtask verify`.

#[cfg(feature = "measure")]
pub mod peer;
pub mod workload;

/// Any error: these programs only report it.
pub type Failure = Box<dyn std::error::Error>;
