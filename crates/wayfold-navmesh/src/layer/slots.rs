//! The numbers of a layer's tiles.
//!
//! A tile's number names its polygons, and in a world its region. So it must follow from which tiles
//! there are, and not from the order in which they came, and yet a new tile must renumber few others.
//! An ordered hash table does both: tiles are sorted by a hash of their square, and each takes the
//! first free slot at or after the one that its hash points to.
//!
//! A streamed world cannot renumber the tiles that it has not loaded. There a tile keeps its slot for good.

use std::sync::Arc;

use wayfold_core::internal::LeanSort;

use crate::grid::Square;

/// The most slots that hashes are spread over. More tiles than that follow each other closely.
const MOST_HOMES: usize = 1 << 16;

/// Some squares, each with a slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    /// By rising key.
    entries: Vec<(u64, Square, u32)>,
    end: usize,
    /// In a streamed world, the slots that are set aside for the squares of the bake.
    baked: Option<Arc<Self>>,
}

impl Slots {
    /// No squares yet, and then each for good in the slot that it has in `baked`, or in one that none has there.
    pub(crate) fn lasting(baked: Arc<Self>) -> Self {
        Self { baked: Some(baked), ..Self::default() }
    }

    /// The slots from `first` on, for these squares with some added (true) and taken out (false).
    pub(crate) fn changed(
        &self,
        first: usize,
        changes: impl Iterator<Item = (Square, bool)>,
    ) -> Self {
        let mut entries = self.entries.clone();
        let mut added = Vec::new();
        for (square, is_there) in changes {
            match entries.binary_search_by_key(&square.key(), |entry| entry.0) {
                Ok(at) if !is_there => _ = entries.remove(at),
                Err(_) if is_there => added.push((square.key(), square, u32::MAX)),
                _ => {}
            }
        }
        entries.append(&mut added);
        entries.lean_sort_by_key(|entry| entry.0);
        if let Some(baked) = &self.baked {
            return Self::kept(entries, first, baked);
        }
        let homes = (entries.len() + entries.len() / 3).next_power_of_two().min(MOST_HOMES);
        let mut end = first;
        for (key, _, slot) in &mut entries {
            let home = first + ((u128::from(*key) * homes as u128) >> 64) as usize;
            *slot = home.max(end) as u32;
            end = *slot as usize + 1;
        }
        Self { entries, end, baked: None }
    }

    /// Gives a slot from `first` on to each entry that has none there.
    fn kept(mut entries: Vec<(u64, Square, u32)>, first: usize, baked: &Arc<Self>) -> Self {
        let mut taken: Vec<_> = entries.iter().chain(&baked.entries).map(|entry| entry.2).collect();
        taken.lean_sort_unstable();
        let mut free = (first as u32..u32::MAX).filter(|slot| taken.binary_search(slot).is_err());
        for (_, square, slot) in
            entries.iter_mut().filter(|it| !(first as u32..u32::MAX).contains(&it.2))
        {
            *slot = baked
                .get(*square)
                .map(|own| own as u32)
                .or_else(|| free.next())
                .expect("slots are few");
        }
        let end =
            entries.iter().map(|entry| entry.2 as usize + 1).fold(first.max(baked.end), usize::max);
        Self { entries, end, baked: Some(Arc::clone(baked)) }
    }

    /// The slots that are set aside.
    pub(crate) fn baked(&self) -> Option<&Arc<Self>> {
        self.baked.as_ref()
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// One more than its last slot.
    pub(crate) fn end(&self) -> usize {
        self.end
    }

    #[inline]
    pub(crate) fn get(&self, square: Square) -> Option<usize> {
        let at = self.entries.binary_search_by_key(&square.key(), |entry| entry.0).ok()?;
        Some(self.entries[at].2 as usize)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Square, usize)> + '_ {
        self.entries.iter().map(|&(_, square, slot)| (square, slot as usize))
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }
}
