//! The immutable snapshot of a world.

mod choice;
mod history;
mod profiles;
mod refresh;
mod repair;
mod upkeep;
mod view;

pub use choice::{BaseProfile, ProfileChoice};
pub use history::{Change, History, Stamp};
pub use profiles::{LayerBuild, Profiles};
pub use refresh::Refresh;
pub use repair::Repair;
pub(crate) use upkeep::MissingTables;
pub use view::{GraphView, Summary};

use std::sync::Arc;

use wayfold_core::GateId;
use wayfold_link::Gates;
use wayfold_terrain::Terrain;

use crate::topology::Topology;

/// A world at one moment. It never changes, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// What is the same for every agent.
    pub topology: Arc<Topology>,
    /// A layer for each profile.
    pub profiles: Arc<Profiles>,
    /// The gates, and their states.
    pub gates: Gates,
    /// The edits that led here.
    pub history: History,
    pub(crate) missing_tables: MissingTables,
}

impl Snapshot {
    /// The terrain, if there is one.
    #[inline]
    pub fn terrain(&self) -> Option<&Terrain> {
        self.topology.graphs.terrain()
    }

    /// How many edits it is from the world as it was built.
    #[inline]
    pub fn version(&self) -> u64 {
        self.history.version()
    }

    /// How far a place may be moved unless a request says: two cells, and at least 2 m.
    #[inline]
    pub fn snap_distance(&self) -> f32 {
        self.topology.graphs.snap_distance()
    }

    /// The next snapshot, with a gate opened or shut. It takes constant time, and no table changes.
    #[must_use]
    pub fn with_gate_open(&self, gate: GateId, open: bool) -> Self {
        let mut next = self.clone();
        next.gates.set_open(gate, open);
        next.history = self.history.with(Change { gates: vec![gate], ..Change::default() });
        next
    }
}
