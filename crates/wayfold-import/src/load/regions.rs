//! The `[regions]` table.

use wayfold_core::internal::check;
use wayfold_query::{Accuracy, WorldBuilder};

use super::Fault;
use super::fault::Blame;
use crate::key::Key;
use crate::scene::{self, Regions};

/// The keys whose range only the build checks.
pub(super) const KEYS: [&str; 4] = ["spacing", "tile", "landmarks", "max_cost"];

pub(super) fn apply(regions: &Regions, builder: &mut WorldBuilder) -> Result<(), Fault> {
    let Regions { accuracy, spacing, tile, landmarks, levels, table_cap_mb, max_cost } = *regions;
    let key = |name| Key::top("regions").dot(name);
    builder.set_accuracy(match (accuracy, spacing) {
        (scene::Accuracy::Exact, None) => Accuracy::Exact,
        (scene::Accuracy::Exact, Some(_)) => {
            return Err(key("spacing").invalid("it takes accuracy = \"compact\""));
        }
        (scene::Accuracy::Compact, None) => Accuracy::COMPACT,
        (scene::Accuracy::Compact, Some(spacing)) => Accuracy::compact(spacing),
    });
    if let Some(tile) = tile {
        builder.set_tile(tile);
    }
    if let Some(landmarks) = landmarks {
        builder.set_landmarks(landmarks as usize);
    }
    builder.set_levels(levels);
    if let Some(megabytes) = table_cap_mb {
        check::not_negative("the cap", megabytes).at(&key("table_cap_mb"))?;
        builder.set_table_cap((megabytes * 1e6) as usize);
    }
    if let Some(max_cost) = max_cost {
        builder.set_max_cost(max_cost);
    }
    Ok(())
}
