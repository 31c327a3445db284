//! The proximity grid: a spatial hash of the crowd's positions, filled afresh for each tick.

use std::ops::ControlFlow;

use glam::{IVec2, Vec2};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    position: Vec2,
    row: i32,
    index: u32,
}

/// A row of cells takes consecutive buckets, and they wrap around, so a query reads one run of
/// memory for each row.
#[derive(Clone, Debug, Default)]
pub(super) struct ProximityGrid {
    /// Cells per metre.
    scale: f32,
    /// The buckets from one row's start to the next. It is odd, so that a column uses them all.
    stride: u32,
    /// Where each bucket's entries start, followed by the end. The bucket count is a power of two.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl ProximityGrid {
    /// Replaces the contents with indexed positions. `cell_size` should be about a query's range.
    pub(super) fn fill(
        &mut self,
        positions: impl Iterator<Item = (usize, Vec2)> + Clone,
        cell_size: f32,
    ) {
        let count = positions.clone().count();
        self.scale = cell_size.max(0.01).recip();
        self.starts.clear();
        self.starts.resize((2 * count).next_power_of_two() + 1, 0);
        self.stride = self.starts.len().isqrt() as u32 | 1;
        self.entries.resize(count, Entry::default());
        for (_, position) in positions.clone() {
            let bucket = self.bucket(self.cell(position));
            self.starts[bucket] += 1;
        }
        for bucket in 1..self.starts.len() {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        for (index, position) in positions {
            let cell = self.cell(position);
            let bucket = self.bucket(cell);
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] =
                Entry { position, row: cell.y, index: index as u32 };
        }
    }

    /// Visits the index of each position within `range` of a point, once, until `visit` breaks.
    pub(super) fn near<B>(
        &self,
        point: Vec2,
        range: f32,
        mut visit: impl FnMut(usize) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (low, high) = (self.cell(point - range), self.cell(point + range));
        let (size, buckets) = (high.as_i64vec2() - low.as_i64vec2() + 1, self.starts.len() - 1);
        let mut scan = |entries: &[Entry], row: Option<i32>| {
            let is_near = |entry: &&Entry| {
                entry.position.distance_squared(point) <= range * range
                    && row.is_none_or(|row| row == entry.row)
            };
            entries.iter().filter(is_near).try_for_each(|entry| visit(entry.index as usize))
        };
        if size.x.saturating_mul(size.y) >= buckets as i64 {
            return scan(&self.entries, None);
        }
        let run = |first: usize, end: usize| {
            &self.entries[self.starts[first] as usize..self.starts[end] as usize]
        };
        for row in low.y..=high.y {
            let first = self.bucket(low.with_y(row));
            let end = first + size.x as usize;
            scan(run(first, end.min(buckets)), Some(row))?;
            if end > buckets {
                scan(run(0, end - buckets), Some(row))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Every index, row by row, so that neighbours mostly come close together.
    pub(super) fn order(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().map(|entry| entry.index as usize)
    }

    fn cell(&self, position: Vec2) -> IVec2 {
        // Any rounding that keeps the order will do. This one needs no call of `floor`.
        (position * self.scale).as_ivec2()
    }

    fn bucket(&self, cell: IVec2) -> usize {
        let start = (cell.y as u32).wrapping_mul(self.stride);
        start.wrapping_add(cell.x as u32) as usize & (self.starts.len() - 2)
    }
}

#[cfg(test)]
mod tests {
    use wayfold_core::Random;

    use super::*;

    #[test]
    fn a_query_finds_the_same_as_a_scan_of_every_position() {
        let (mut random, mut grid) = (Random::new(3), ProximityGrid::default());
        for count in [0, 1, 7, 300] {
            let mut position =
                |_| Vec2::new(random.between(-40.0, 40.0), random.between(-40.0, 40.0));
            let positions: Vec<_> = (0..count).map(&mut position).collect();
            grid.fill(positions.iter().copied().enumerate(), 3.0);
            for (point, range) in
                (0..60).map(position).zip([1.0, 4.0, 15.0, 1e9].into_iter().cycle())
            {
                let mut found = Vec::new();
                let _ = grid.near(point, range, |index| {
                    found.push(index);
                    ControlFlow::<()>::Continue(())
                });
                found.sort_unstable();
                let near = (0..count).filter(|&at| positions[at].distance(point) <= range);
                assert_eq!(found, near.collect::<Vec<_>>());
            }
        }
    }
}
