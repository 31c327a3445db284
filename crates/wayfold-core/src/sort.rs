//! Sorts that add little to a WebAssembly module.
//!
//! The standard library compiles some 5 kB for each sort in the source, and a page has to download
//! them all. On the web these share one sort, which calls its comparison through a pointer. Everywhere
//! else they are the standard library's own.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

const IS_SHARED: bool = cfg!(target_family = "wasm");
/// Up to this length, the shared sort allocates nothing.
const SHORT: usize = 20;

/// The sorts of a slice, under other names.
///
/// The unstable ones leave ties in another order on the web, so they are only for items whose ties
/// cannot be told apart.
pub trait LeanSort<T> {
    /// As [`slice::sort`].
    fn lean_sort(&mut self)
    where
        T: Ord;

    /// As [`slice::sort_by`].
    fn lean_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As [`slice::sort_by_key`].
    fn lean_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    /// As [`slice::sort_by_cached_key`].
    fn lean_sort_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    /// As [`slice::sort_unstable`].
    fn lean_sort_unstable(&mut self)
    where
        T: Ord;

    /// As [`slice::sort_unstable_by`].
    fn lean_sort_unstable_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As [`slice::sort_unstable_by_key`].
    fn lean_sort_unstable_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> LeanSort<T> for [T] {
    fn lean_sort(&mut self)
    where
        T: Ord,
    {
        if IS_SHARED { sort(self, &T::cmp) } else { self.sort() }
    }

    fn lean_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_SHARED { sort(self, &compare) } else { self.sort_by(compare) }
    }

    fn lean_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if IS_SHARED { sort(self, &|a, b| key(a).cmp(&key(b))) } else { self.sort_by_key(key) }
    }

    fn lean_sort_by_cached_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if IS_SHARED { sort_by_cached_key(self, key) } else { self.sort_by_cached_key(key) }
    }

    fn lean_sort_unstable(&mut self)
    where
        T: Ord,
    {
        if IS_SHARED { self.lean_sort() } else { self.sort_unstable() }
    }

    fn lean_sort_unstable_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_SHARED { self.lean_sort_by(compare) } else { self.sort_unstable_by(compare) }
    }

    fn lean_sort_unstable_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if IS_SHARED { self.lean_sort_by_key(key) } else { self.sort_unstable_by_key(key) }
    }
}

/// As [`BTreeSet::from_iter`], which has a sort in it.
pub fn lean_set<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeSet<T> {
    if IS_SHARED { extended(items) } else { BTreeSet::from_iter(items) }
}

/// As [`BTreeMap::from_iter`], which has a sort in it.
pub fn lean_map<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    if IS_SHARED { extended(entries) } else { BTreeMap::from_iter(entries) }
}

fn extended<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut all = C::default();
    all.extend(items);
    all
}

/// A stable sort. Only this much is compiled for each type of item.
#[inline(never)]
fn sort<T>(items: &mut [T], compare: &dyn Fn(&T, &T) -> Ordering) {
    if items.len() > SHORT {
        let order = order(items.len(), &|a, b| compare(&items[a], &items[b]));
        return arrange(order, &mut |a, b| items.swap(a, b));
    }
    for mut at in 1..items.len() {
        while at > 0 && compare(&items[at], &items[at - 1]).is_lt() {
            items.swap(at, at - 1);
            at -= 1;
        }
    }
}

fn sort_by_cached_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if items.len() > 1 {
        let keys = Vec::from_iter(items.iter().map(key));
        let order = order(keys.len(), &|a, b| keys[a].cmp(&keys[b]));
        arrange(order, &mut |a, b| items.swap(a, b));
    }
}

/// For each place, the index of the item that belongs there.
#[inline(never)]
fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order = Vec::from_iter(0..len);
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Brings the items into an [`order`], one cycle of it after another.
#[inline(never)]
fn arrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut order[at], at);
            if from == start {
                break;
            }
            swap(at, from);
            at = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keys that often tie, each with its first place.
    fn shuffled(len: usize) -> Vec<(usize, usize)> {
        (0..len).map(|at| ((at * 7919 + len) % 101 % 13, at)).collect()
    }

    #[test]
    fn the_shared_sort_gives_the_order_of_the_standard_one() {
        for len in (0..3 * SHORT).chain([1000]) {
            let [mut expected, mut compared, mut cached] = [len; 3].map(shuffled);
            expected.sort_by_key(|item| item.0);
            sort(&mut compared, &|a, b| a.0.cmp(&b.0));
            sort_by_cached_key(&mut cached, |item| item.0);
            assert_eq!([&compared, &cached], [&expected; 2]);
        }
    }

    #[test]
    fn a_map_keeps_the_last_value_of_a_key_either_way() {
        assert_eq!(
            extended::<BTreeMap<_, _>, _>(shuffled(100)),
            BTreeMap::from_iter(shuffled(100))
        );
    }
}
