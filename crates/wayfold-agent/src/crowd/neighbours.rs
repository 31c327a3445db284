//! Who is near whom: a grid without bounds, filled afresh for each tick.

use glam::{IVec2, Vec2};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    site: Vec2,
    row: i32,
    index: u32,
}

/// A row of cells takes consecutive buckets, and they wrap around, so a query reads one run of
/// memory for each row.
#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    /// Cells in a metre.
    scale: f32,
    /// The buckets from one row's start to the next. It is odd, so that a column uses them all.
    stride: u32,
    /// Where each bucket's entries start. There is a power of two of them, and then the end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Neighbours {
    /// Files some sites under their numbers, in cells of about the usual query's range.
    pub(super) fn fill(&mut self, sites: impl Iterator<Item = (usize, Vec2)> + Clone, cell: f32) {
        let count = sites.clone().count();
        self.scale = cell.max(0.01).recip();
        self.starts.clear();
        self.starts.resize((2 * count).next_power_of_two() + 1, 0);
        self.stride = self.starts.len().isqrt() as u32 | 1;
        self.entries.resize(count, Entry::default());
        for (_, site) in sites.clone() {
            let bucket = self.bucket(self.cell(site));
            self.starts[bucket] += 1;
        }
        for bucket in 1..self.starts.len() {
            self.starts[bucket] += self.starts[bucket - 1];
        }
        for (index, site) in sites {
            let cell = self.cell(site);
            let bucket = self.bucket(cell);
            self.starts[bucket] -= 1;
            self.entries[self.starts[bucket] as usize] =
                Entry { site, row: cell.y, index: index as u32 };
        }
    }

    /// Visits the number of each site within `range` of a point, once.
    pub(super) fn near(&self, point: Vec2, range: f32, mut visit: impl FnMut(usize)) {
        let (low, high) = (self.cell(point - range), self.cell(point + range));
        let (size, buckets) = (high.as_i64vec2() - low.as_i64vec2() + 1, self.starts.len() - 1);
        let mut scan = |entries: &[Entry], row: Option<i32>| {
            for entry in entries {
                if entry.site.distance_squared(point) <= range * range
                    && row.is_none_or(|row| row == entry.row)
                {
                    visit(entry.index as usize);
                }
            }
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
            scan(run(first, end.min(buckets)), Some(row));
            if end > buckets {
                scan(run(0, end - buckets), Some(row));
            }
        }
    }

    /// The number of every site, row by row, so that those near each other mostly come close together.
    pub(super) fn order(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().map(|entry| entry.index as usize)
    }

    fn cell(&self, site: Vec2) -> IVec2 {
        // Any rounding will do that keeps the order. This one needs no call of `floor`.
        (site * self.scale).as_ivec2()
    }

    fn bucket(&self, cell: IVec2) -> usize {
        let start = (cell.y as u32).wrapping_mul(self.stride);
        start.wrapping_add(cell.x as u32) as usize & (self.starts.len() - 2)
    }
}

#[cfg(test)]
mod tests {
    use wayfold_core::internal::Random;

    use super::*;

    #[test]
    fn it_finds_just_what_a_look_at_every_site_does() {
        let (mut random, mut grid) = (Random::new(3), Neighbours::default());
        for count in [0, 1, 7, 300] {
            let mut site = |_| Vec2::new(random.between(-40.0, 40.0), random.between(-40.0, 40.0));
            let sites: Vec<_> = (0..count).map(&mut site).collect();
            grid.fill(sites.iter().copied().enumerate(), 3.0);
            for (point, range) in (0..60).map(site).zip([1.0, 4.0, 15.0, 1e9].into_iter().cycle()) {
                let mut found = Vec::new();
                grid.near(point, range, |index| found.push(index));
                found.sort_unstable();
                let near = (0..count).filter(|&at| sites[at].distance(point) <= range);
                assert_eq!(found, near.collect::<Vec<_>>());
            }
        }
    }
}
