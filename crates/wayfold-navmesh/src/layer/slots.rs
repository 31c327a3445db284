//! The numbers of a layer's tiles.
//!
//! A tile's number names its polygons, and in a world its region. So it must follow from which tiles
//! there are, and not from the order in which they came, and yet a new tile must renumber few others.
//! An ordered hash table does both: tiles are sorted by a hash of their square, and each takes the
//! first free slot at or after the one that its hash points to.

use crate::grid::Square;

/// The most slots that hashes are spread over. More tiles than that follow each other closely.
const MOST_HOMES: usize = 1 << 16;

/// Some squares, each with a slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    /// By rising key, and so by rising slot.
    entries: Vec<(u64, Square, u32)>,
    end: usize,
}

impl Slots {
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
                Err(_) if is_there => added.push((square.key(), square, 0)),
                _ => {}
            }
        }
        entries.append(&mut added);
        entries.sort_by_key(|entry| entry.0);
        let homes = (entries.len() + entries.len() / 3).next_power_of_two().min(MOST_HOMES);
        let mut end = first;
        for (key, _, slot) in &mut entries {
            let home = first + ((u128::from(*key) * homes as u128) >> 64) as usize;
            *slot = home.max(end) as u32;
            end = *slot as usize + 1;
        }
        Self { entries, end }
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
