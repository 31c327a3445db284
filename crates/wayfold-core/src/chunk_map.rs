//! A slot map that snapshots share.

use std::marker::PhantomData;
use std::ops::Index;
use std::sync::Arc;

use slotmap::{Key, KeyData};

use crate::bytes::{Reader, Records, Tag, Writer};
use crate::chunk_tree::ChunkTree;
use crate::{InvalidValue, check};

#[derive(Debug)]
struct Slot<T> {
    /// Odd while the slot is full, as in a `SlotMap`.
    version: u32,
    item: Option<Arc<T>>,
    next_free: Option<u32>,
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        Self { item: self.item.clone(), ..*self }
    }
}

/// Items under `slotmap` keys, which go stale safely. A `SlotMap` clones in time proportional to
/// its size; this does in constant time. Slots are numbered from 0, and a freed one is used again.
#[derive(Debug)]
pub struct ChunkMap<K, T> {
    slots: ChunkTree<Slot<T>>,
    first_free: Option<u32>,
    len: usize,
    key: PhantomData<K>,
}

impl<K: Key, T> ChunkMap<K, T> {
    /// How many items there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of the slot that a key names, whether or not the key is stale.
    #[inline]
    pub fn slot_of(key: K) -> u32 {
        key.data().as_ffi() as u32
    }

    /// The version of that slot which it names.
    pub fn version_of(key: K) -> u32 {
        (key.data().as_ffi() >> 32) as u32
    }

    /// The key that the next item will get.
    pub fn next_key(&self) -> K {
        match self.first_free {
            Some(free) => key(free, self.slots[free as usize].version.wrapping_add(1)),
            None => key(self.slots.len() as u32, 1),
        }
    }

    /// Adds an item.
    pub fn insert(&mut self, item: T) -> K {
        let (key, item) = (self.next_key(), Some(Arc::new(item)));
        match self.first_free.and_then(|free| self.slots.get_mut(free as usize)) {
            Some(slot) => {
                (slot.version, slot.item) = (slot.version.wrapping_add(1), item);
                self.first_free = slot.next_free;
            }
            None => self.slots.push(Slot { version: 1, item, next_free: None }),
        }
        self.len += 1;
        key
    }

    /// Adds an item under the key that another map gave it, whose slot is past all of this one's.
    /// The slots that it skips are free, and their keys in that map are stale here.
    pub fn append(&mut self, key: K, item: T) {
        self.skip_to(Self::slot_of(key) as usize);
        let version = Self::version_of(key);
        self.slots.push(Slot { version, item: Some(Arc::new(item)), next_free: None });
        self.len += 1;
    }

    /// Adds slots until there are so many. Their keys in another map are stale here.
    pub fn skip_to(&mut self, count: usize) {
        while self.slots.len() < count {
            let next_free = self.first_free.replace(self.slots.len() as u32);
            self.slots.push(Slot { version: 2, item: None, next_free });
        }
    }

    /// Puts another item under a key, and returns the one that was there. A stale key does nothing.
    pub fn replace(&mut self, key: K, item: T) -> Option<Arc<T>> {
        self.get(key)?;
        self.slots.get_mut(Self::slot_of(key) as usize)?.item.replace(Arc::new(item))
    }

    /// Takes an item out.
    pub fn remove(&mut self, key: K) -> Option<Arc<T>> {
        self.get(key)?;
        let slot = self.slots.get_mut(Self::slot_of(key) as usize)?;
        slot.next_free = self.first_free.replace(Self::slot_of(key));
        slot.version = slot.version.wrapping_add(1);
        self.len -= 1;
        slot.item.take()
    }

    /// The item of a key, unless that is stale.
    #[inline]
    pub fn get(&self, key: K) -> Option<&Arc<T>> {
        self.at(Self::slot_of(key)).filter(|found| found.0 == key).map(|found| found.1)
    }

    /// The key and the item in a slot.
    #[inline]
    pub fn at(&self, slot: u32) -> Option<(K, &Arc<T>)> {
        let Slot { version, item, .. } = self.slots.get(slot as usize)?;
        Some((key(slot, *version), item.as_ref()?))
    }

    /// The items, by rising slot.
    pub fn iter(&self) -> impl Iterator<Item = (K, &Arc<T>)> {
        let slots = (0..).zip(self.slots.iter());
        slots.filter_map(|(at, slot)| Some((key(at, slot.version), slot.item.as_ref()?)))
    }

    /// The slots, rising, whose item is not the very one that `other` has there. It takes time in
    /// proportion to what the two do not share.
    pub fn changed_slots<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u32> + 'a {
        let item = |map: &Self, slot| map.at(slot).map(|(_, item)| Arc::as_ptr(item));
        let slots = self.slots.unshared(&other.slots).map(|slot| slot as u32);
        slots.filter(move |&slot| item(self, slot) != item(other, slot))
    }

    /// The memory that it takes, without what the items hold.
    pub fn bytes(&self) -> usize {
        self.slots.len() * size_of::<Slot<T>>() + self.len * size_of::<T>()
    }
}

/// A map as one record for each slot: its version, and then its item or the next free slot.
impl<K: Key, T> ChunkMap<K, T> {
    /// How many slots there are, full or free.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Writes every slot, so that the map that is read gives the keys that this would.
    pub fn store<'a>(
        &self,
        records: &mut Records<'a>,
        tag: Tag,
        mut write: impl FnMut(&mut Records<'a>, K, &T, &mut Writer),
    ) {
        for (at, Slot { version, item, next_free }) in (0..).zip(self.slots.iter()) {
            let bytes = Writer::collect(|out| match item {
                Some(item) => write(records, key(at, *version), item, out.put(version)),
                None => _ = out.put(version).put(next_free),
            });
            records.set(tag, at.into(), bytes);
        }
    }

    /// Reads what [`Self::store`] wrote.
    pub fn load(
        records: &Records<'_>,
        tag: Tag,
        mut read: impl FnMut(K, &mut Reader<'_>) -> Result<T, InvalidValue>,
    ) -> Result<Self, InvalidValue> {
        let slots = records.read_all(tag, |at, input| {
            let version: u32 = input.get()?;
            let item =
                (version % 2 == 1).then(|| read(key(at as u32, version), input)).transpose()?;
            let next_free = if item.is_none() { input.get()? } else { None };
            Ok(Slot { version, item: item.map(Arc::new), next_free })
        })?;

        // The free slots must make one chain, which starts at the one that no other leads to.
        let is_free = |&at: &u32| slots.get(at as usize).is_some_and(|slot| slot.item.is_none());
        let free = (0..slots.len() as u32).filter(is_free);
        let nexts: hashbrown::HashSet<_> = slots.iter().filter_map(|slot| slot.next_free).collect();
        let (first_free, count) = (free.clone().find(|at| !nexts.contains(at)), free.count());
        let chain = std::iter::successors(first_free, |&at| slots.get(at as usize)?.next_free);
        let is_whole = chain.take(count + 1).count() == count && nexts.iter().all(is_free);
        let name = format_args!("the chain of free slots in section {}", tag.escape_ascii());
        check::that(is_whole, name, "broken", "whole")?;
        let len = slots.len() - count;
        Ok(Self { slots: slots.into_iter().collect(), first_free, len, key: PhantomData })
    }

    /// A map with the same keys, and the same ones to come, of what `make` makes of each item.
    pub fn try_map<U, E>(
        &self,
        mut make: impl FnMut(K, &T) -> Result<U, E>,
    ) -> Result<ChunkMap<K, U>, E> {
        let slots =
            (0..).zip(self.slots.iter()).map(|(at, &Slot { version, ref item, next_free })| {
                let item = item.as_ref().map(|item| make(key(at, version), item)).transpose()?;
                Ok(Slot { version, item: item.map(Arc::new), next_free })
            });
        let Self { first_free, len, key, .. } = *self;
        Ok(ChunkMap { slots: slots.collect::<Result<_, E>>()?, first_free, len, key })
    }
}

#[inline]
fn key<K: Key>(slot: u32, version: u32) -> K {
    KeyData::from_ffi(u64::from(version) << 32 | u64::from(slot)).into()
}

impl<K: Key, T> Index<K> for ChunkMap<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        self.get(key).expect("the key is not stale")
    }
}

impl<K, T> Clone for ChunkMap<K, T> {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), ..*self }
    }
}

impl<K, T> Default for ChunkMap<K, T> {
    fn default() -> Self {
        Self { slots: ChunkTree::default(), first_free: None, len: 0, key: PhantomData }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LinkId;

    #[test]
    fn a_slot_is_used_again_and_its_old_key_goes_stale() {
        let mut map = ChunkMap::<LinkId, char>::default();
        let [a, b] = ['a', 'b'].map(|item| map.insert(item));
        let before = map.clone();
        assert!(map.remove(a).is_some() && map.remove(a).is_none());
        let c = map.insert('c');

        assert_eq!((map.get(a), map[b], map[c], before[a]), (None, 'b', 'c', 'a'));
        assert!(map.changed_slots(&before).eq([0]));
        assert_eq!(map.bytes(), before.bytes());
    }
}
