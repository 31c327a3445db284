//! Which world a saved world was edited from.

use twox_hash::XxHash3_128;
use wayfold_query::World;
use wayfold_query::core::internal::bytes::{Records, Tag, Writer};
use wayfold_query::internal::snapshot;

use crate::container::Record;
use crate::{BakedWorld, FileError};

/// The sections that change when gates open and obstacles move.
const GATES_AND_OBSTACLES: [Tag; 3] = [*b"EDIT", *b"GATE", *b"OBST"];

/// What a [`BakedWorld`] is to another world, as [`BakedWorld::relation_to`] finds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// It holds that very world, at the same version.
    Same,
    /// It names that world as an [origin](BakedWorld::with_origin).
    Edited,
    /// It names no origin. It has a later version than that world, and differs from it only in its
    /// obstacles and in which gates are open.
    LikelyEdited,
    /// Nothing shows that it came from that world.
    Unrelated,
}

impl BakedWorld {
    /// Records that this world was edited from `origin`, besides any origins that it has. The file
    /// keeps a hash of each. It fails only if the registry lacks the type of a graph.
    pub fn with_origin(mut self, origin: &World) -> Result<Self, FileError> {
        let origin = fingerprint(&snapshot(origin).store(&self.registry, None)?);
        if !self.origins.contains(&origin) {
            self.origins.push(origin);
        }
        Ok(self)
    }

    /// Whether this is `other`, or was edited from it. Worlds are compared by all that they hold, so
    /// it does not matter whether `other` was built or loaded, nor from which files.
    pub fn relation_to(&self, other: &World) -> Result<Relation, FileError> {
        let own_records = snapshot(&self.world).store(&self.registry, None)?;
        let other_records = snapshot(other).store(&self.registry, None)?;
        Ok(if own_records == other_records {
            Relation::Same
        } else if self.origins.contains(&fingerprint(&other_records)) {
            Relation::Edited
        } else if self.origins.is_empty()
            && self.world.version() > other.version()
            && gates(&self.world).eq(gates(other))
            && lasting(&own_records).eq(lasting(&other_records))
        {
            Relation::LikelyEdited
        } else {
            Relation::Unrelated
        })
    }
}

/// The name and the key of each gate.
fn gates(world: &World) -> impl Iterator<Item = [Option<&str>; 2]> {
    let gates = world.gates();
    gates.ids().map(|id| [gates.name(id), gates.key(id)])
}

/// The records that neither gates nor obstacles change.
fn lasting<'a>(records: &'a Records<'_>) -> impl Iterator<Item = (Tag, u64, &'a [u8])> {
    records.iter().filter(|(tag, ..)| !GATES_AND_OBSTACLES.contains(tag))
}

/// Names a bake by what it holds.
pub(crate) fn fingerprint(records: &Records<'_>) -> u128 {
    fingerprint_of(&Record::all(records, &[])).expect("these records are in memory")
}

/// The same for records that may be lazy.
pub(crate) fn fingerprint_of(records: &[Record<'_>]) -> std::io::Result<u128> {
    let (mut hashes, mut bytes) = (Writer::default(), Vec::new());
    for record in records {
        bytes.clear();
        record.write(&mut bytes)?;
        hashes.put(&(record.tag, record.key, XxHash3_128::oneshot(&bytes)));
    }
    Ok(XxHash3_128::oneshot(&hashes.into_bytes()))
}
