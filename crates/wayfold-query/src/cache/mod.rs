//! Answers that are kept for as long as they stay right.
//!
//! The cache reads the history of edits. It costs a route's own steps again if an edit came near
//! them, and uses the distance bound to rule out a cheaper route through anything that was lowered.

mod entry;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable};

use self::entry::Entry;
use crate::{Answer, Request, RequestError, World};

/// What a [`RouteCache`] has done, and what it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct CacheCounters {
    /// The requests that were answered without a search.
    pub hits: u64,
    /// The rest.
    pub misses: u64,
    /// The misses whose answer was there, but had been spoiled by an edit.
    pub spoiled: u64,
    /// The answers that were dropped to make room.
    pub evicted: u64,
    /// The answers that it holds now.
    pub entries: usize,
    /// The memory that they take.
    pub bytes: usize,
}

/// Remembers the answers to requests, under a cap on memory, and across edits.
///
/// An answer has the status and the cost that [`World::route`] would give on the snapshot that is
/// passed in. After an edit elsewhere it may be another of the routes that tie. Each entry is
/// checked against the edits when it is next asked for, so an edit costs the cache nothing.
///
/// ```
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Request, RouteCache, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(100, 100)?))?;
/// let (mut cache, patrol) = (RouteCache::new(1 << 20), Request::new([5.0, 5.0], [90.0, 40.0]));
/// assert_eq!(cache.route(&world, &patrol)?, cache.route(&world, &patrol)?);
/// assert_eq!(cache.counters().hits, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RouteCache {
    max_bytes: usize,
    slots: HashTable<Slot>,
    /// The hash of each slot, by when it was last used.
    by_use: BTreeMap<u64, u64>,
    hasher: DefaultHashBuilder,
    counters: CacheCounters,
}

#[derive(Debug)]
struct Slot {
    hash: u64,
    /// How many requests had been answered when it was last used.
    used: u64,
    bytes: usize,
    entry: Box<Entry>,
}

impl RouteCache {
    /// An empty cache. When its answers take more than `max_bytes`, those that have gone unused for
    /// longest are dropped.
    pub fn new(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            slots: HashTable::new(),
            by_use: BTreeMap::new(),
            hasher: DefaultHashBuilder::default(),
            counters: CacheCounters::default(),
        }
    }

    /// As [`World::route`]. Only a request that is the same in every way finds an answer again. One
    /// whose agent has a [link cost](crate::Agent::with_link_cost) is always searched for, since
    /// that may say something else the next time.
    pub fn route(&mut self, world: &World, request: &Request) -> Result<Arc<Answer>, RequestError> {
        let (hash, now) = (self.hash(request), self.counters.hits + self.counters.misses);
        if let Ok(found) = self.slots.find_entry(hash, |slot| slot.entry.request == *request) {
            let (mut slot, _) = found.remove();
            self.forget(&slot);
            if slot.entry.update(world) {
                self.counters.hits += 1;
                return Ok(self.keep(hash, now, slot.entry));
            }
            self.counters.spoiled += 1;
        }
        self.counters.misses += 1;
        // A request that holds a NaN equals no other, so it could never be found again.
        if request.agent.link_cost.is_some() || !request.eq(request) {
            return world.route(request).map(Arc::new);
        }
        Ok(self.keep(hash, now, Box::new(Entry::new(world, request)?)))
    }

    /// What it has done since it was made, and what it holds.
    pub fn counters(&self) -> CacheCounters {
        CacheCounters { entries: self.slots.len(), ..self.counters }
    }

    /// Drops every answer.
    pub fn clear(&mut self) {
        (self.slots, self.by_use, self.counters.bytes) = Default::default();
    }

    /// Requests that differ in more than their places and their keys are few, and share a hash.
    fn hash(&self, request: &Request) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        for place in request.goals().chain([request.from]) {
            // Adding zero makes the two zeros, which are equal, one.
            (place.point() + 0.0).to_array().map(f32::to_bits).hash(&mut hasher);
        }
        (&request.agent.access.keys, &request.agent.access.gates).hash(&mut hasher);
        hasher.finish()
    }

    fn keep(&mut self, hash: u64, used: u64, entry: Box<Entry>) -> Arc<Answer> {
        // A table and a tree are at least about half full.
        let bytes = entry.bytes() + 2 * (size_of::<Slot>() + size_of::<[u64; 2]>());
        let answer = Arc::clone(&entry.answer);
        if bytes > self.max_bytes {
            return answer;
        }
        while self.counters.bytes > self.max_bytes - bytes
            && let Some((used, hash)) = self.by_use.pop_first()
        {
            if let Ok(oldest) = self.slots.find_entry(hash, |slot| slot.used == used) {
                self.counters.bytes -= oldest.remove().0.bytes;
                self.counters.evicted += 1;
            }
        }
        self.slots.insert_unique(hash, Slot { hash, used, bytes, entry }, |slot| slot.hash);
        self.by_use.insert(used, hash);
        self.counters.bytes += bytes;
        answer
    }

    fn forget(&mut self, slot: &Slot) {
        self.by_use.remove(&slot.used);
        self.counters.bytes -= slot.bytes;
    }
}
