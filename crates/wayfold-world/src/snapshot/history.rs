//! The latest edits, so that what was found on an earlier snapshot can be checked cheaply.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wayfold_core::internal::ChunkTree;
use wayfold_core::{AreaId, Bounds, GateId, Profile};

/// How many edits are remembered.
const REMEMBERED: u64 = 256;

/// Names a snapshot. Two edits of one world have the same version, and differ in their serial.
///
/// The serial decides only how much has to be checked, never a result, so all stamps are equal.
#[derive(Clone, Copy)]
pub struct Stamp {
    version: u64,
    serial: u64,
}

impl Stamp {
    fn new(version: u64) -> Self {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        Self { version, serial: SERIALS.fetch_add(1, Ordering::Relaxed) }
    }

    /// Names no snapshot, so all of what has it is checked.
    pub fn unknown() -> Self {
        Self::new(0)
    }

    /// Whether both name the very same snapshot.
    #[inline]
    pub fn is(self, other: Self) -> bool {
        self.serial == other.serial
    }
}

impl PartialEq for Stamp {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stamp").finish_non_exhaustive()
    }
}

/// What one edit did, for every profile.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// The version of the world that it made.
    pub version: u64,
    /// Boxes around all that came, went or changed, on both sides of a seam. An agent feels that as
    /// far away as [`Layer::edit_margin`](crate::Layer::edit_margin), and at any height.
    pub bounds: Vec<Bounds>,
    /// The gates whose state or key it set.
    pub gates: Vec<GateId>,
    /// Whether it may have made some way cheaper for anyone, gates and paint aside.
    pub(crate) lowers: bool,
    /// Each area that was painted over, with what is there now.
    pub(crate) repaints: Vec<[AreaId; 2]>,
}

impl Change {
    /// Whether it may have made some way cheaper for this profile, gates aside.
    pub fn may_lower(&self, profile: &Profile) -> bool {
        let cost = |area| {
            if profile.forbidden_areas().contains(&area) {
                f64::INFINITY
            } else {
                profile.area_cost(area)
            }
        };
        self.lowers || self.repaints.iter().any(|&[old, new]| cost(new) < cost(old))
    }
}

/// The latest edits that led to a snapshot.
#[derive(Clone, Debug)]
pub struct History {
    now: Stamp,
    /// The serial of the latest snapshot that differs in more than its gates from the one before.
    shaped: u64,
    /// A ring, by the version that each edit was made to. Each has that snapshot's serial.
    edits: ChunkTree<Option<Arc<(u64, Change)>>>,
}

impl History {
    pub(crate) fn new() -> Self {
        Self::at(0)
    }

    /// Of a world that has had this many edits, which are all forgotten.
    pub(crate) fn at(version: u64) -> Self {
        let now = Stamp::new(version);
        Self { now, shaped: now.serial, edits: ChunkTree::default() }
    }

    /// The name of the snapshot.
    #[inline]
    pub fn stamp(&self) -> Stamp {
        self.now
    }

    pub(crate) fn version(&self) -> u64 {
        self.now.version
    }

    /// The history of the next snapshot.
    pub(crate) fn with(&self, change: Change) -> Self {
        let (Stamp { version, serial }, mut edits) = (self.now, self.edits.clone());
        let now = Stamp::new(version + 1);
        let shaped = if change.bounds.is_empty() { self.shaped } else { now.serial };
        let change = Change { version: version + 1, ..change };
        *edits.entry((version % REMEMBERED) as usize) = Some(Arc::new((serial, change)));
        Self { now, shaped, edits }
    }

    /// Whether two snapshots are known to differ in their gates alone.
    #[inline]
    pub fn has_shape_of(&self, other: &Self) -> bool {
        self.shaped == other.shaped
    }

    /// The edits that led from a snapshot to this one, in order; `None` if they have been
    /// forgotten, or it is not one that this was made from.
    pub fn since(&self, then: Stamp) -> Option<impl DoubleEndedIterator<Item = &Change> + Clone> {
        let edit = |version: u64| self.edits.get((version % REMEMBERED) as usize)?.as_deref();
        let is_known = then.serial == self.now.serial || edit(then.version)?.0 == then.serial;
        is_known.then(|| (then.version..self.now.version).filter_map(edit).map(|edit| &edit.1))
    }
}
