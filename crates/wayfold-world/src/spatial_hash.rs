//! A spatial index that snapshots share.

use std::sync::Arc;

use glam::{IVec2, Vec3, Vec3Swizzles};
use wayfold_core::Bounds;
use wayfold_core::internal::ChunkTree;

const BUCKETS: usize = 4096;
/// The side of the smallest squares is 2 to this power, in metres.
const FINEST: usize = 3;

/// Items by where they are. An R-tree clones in time proportional to its size; this does in
/// constant time, and a change copies one bucket.
///
/// There are grids of squares of every size 2^n. An item is stored in the finest whose squares are as
/// large as it is, under the square of its least corner. Squares are hashed into buckets.
#[derive(Clone, Debug)]
pub(crate) struct SpatialHash<T> {
    /// Empty until there is an item.
    buckets: ChunkTree<Arc<[(Bounds, T)]>>,
    /// How many items each grid has.
    counts: [u32; 32],
}

/// A grid, and a square of it.
type Square = (usize, IVec2);

impl<T: Copy + PartialEq> SpatialHash<T> {
    pub(crate) fn insert(&mut self, bounds: Bounds, item: T) {
        if self.buckets.is_empty() {
            self.buckets = std::iter::repeat_n(Arc::default(), BUCKETS).collect();
        }
        let square = home(bounds);
        let bucket = self.buckets.entry(bucket(square));
        *bucket = bucket.iter().copied().chain([(bounds, item)]).collect();
        self.counts[square.0] += 1;
    }

    /// Takes out an item that was put in with these very bounds.
    pub(crate) fn remove(&mut self, bounds: Bounds, item: T) {
        let square = home(bounds);
        let Some(bucket) = self.buckets.get_mut(bucket(square)) else { return };
        if let Some(at) = bucket.iter().position(|entry| *entry == (bounds, item)) {
            *bucket = bucket[..at].iter().chain(&bucket[at + 1..]).copied().collect();
            self.counts[square.0] -= 1;
        }
    }

    /// The items whose bounds meet these, once for each time that they were put in.
    pub(crate) fn near(&self, bounds: Bounds) -> impl Iterator<Item = T> + '_ {
        let grids = (FINEST..32).filter(move |&grid| self.counts[grid] > 0 && !bounds.is_empty());
        let entries = grids.flat_map(move |grid| {
            let (low, high) = (square_at(grid, bounds.min) - 1, square_at(grid, bounds.max));
            let size = (high - low + 1).as_u64vec2();
            // Past that many squares, it is quicker to look in every bucket once.
            let is_wide = size.element_product() > BUCKETS as u64;
            let count = if is_wide { BUCKETS as i32 } else { size.element_product() as i32 };
            (0..count).flat_map(move |at| {
                let square = (grid, low + IVec2::new(at % size.x as i32, at / size.x as i32));
                let entries =
                    self.buckets[if is_wide { at as usize } else { bucket(square) }].iter();
                entries.filter(move |(own, _)| {
                    own.intersects(&bounds)
                        && (home(*own) == square || is_wide && home(*own).0 == grid)
                })
            })
        });
        entries.map(|entry| entry.1)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.buckets.iter().map(|bucket| size_of_val(bucket) + size_of_val(&**bucket)).sum()
    }
}

impl<T> Default for SpatialHash<T> {
    fn default() -> Self {
        Self { buckets: ChunkTree::default(), counts: [0; 32] }
    }
}

fn home(bounds: Bounds) -> Square {
    let side = bounds.size().xz().max_element().ceil().min(1e9) as u32;
    let grid = (side.next_power_of_two().ilog2() as usize).max(FINEST);
    (grid, square_at(grid, bounds.min))
}

fn square_at(grid: usize, point: Vec3) -> IVec2 {
    (point.xz() / (1u32 << grid) as f32).floor().map(|at| at.clamp(-1e8, 1e8)).as_ivec2()
}

fn bucket((grid, square): Square) -> usize {
    // Squares side by side fall in one leaf of the tree.
    let row = (square.y as u32).wrapping_add(977 * grid as u32).wrapping_mul(0x9e37_79b9) >> 20;
    row.wrapping_add(square.x as u32) as usize % BUCKETS
}

#[cfg(test)]
mod tests {
    use wayfold_core::Random;

    use super::*;

    #[test]
    fn it_finds_what_a_look_at_every_item_does() {
        let mut random = Random::new(1);
        let mut any_box = || {
            let [x, z, scale] = [900.0, 900.0, 7.0].map(|most| random.between(-most, most));
            Bounds::around([Vec3::new(x, 0.0, z)]).grown(scale.exp())
        };
        let (boxes, mut index) =
            ((0..600).map(|_| any_box()).collect::<Vec<_>>(), SpatialHash::default());
        boxes.iter().enumerate().for_each(|(at, &bounds)| index.insert(bounds, at));
        (0..100).for_each(|at| index.remove(boxes[at], at));

        for bounds in (0..200).map(|_| any_box()) {
            let mut found: Vec<_> = index.near(bounds).collect();
            found.sort_unstable();
            assert!(found.into_iter().eq((100..600).filter(|&at| boxes[at].intersects(&bounds))));
        }
    }
}
