//! How far to each side a string can be pulled: it stays inside the convex hull of its path.

/// The least and the greatest column of the hull, at each of some rows.
#[derive(Debug, Default)]
pub(super) struct Hull {
    pub(super) columns: Vec<i32>,
    sides: [Vec<i32>; 2],
    corners: Vec<usize>,
}

impl Hull {
    /// Finds the hull of [`Self::columns`], which are those of one row after another.
    pub(super) fn find(&mut self) {
        let Self { columns, sides, corners } = self;
        for (side, sign) in sides.iter_mut().zip([1, -1]) {
            let along = |from: usize, to: usize| {
                (i64::from(columns[to] - columns[from]), (to - from) as i64)
            };
            corners.clear();
            for at in 0..columns.len() {
                while let [.., before, last] = corners[..]
                    && let ((first, rows), (second, more)) = (along(before, last), along(last, at))
                    && sign * (first * more - second * rows) >= 0
                {
                    corners.pop();
                }
                corners.push(at);
            }
            side.clear();
            for &[from, to] in corners.array_windows() {
                let (across, rows) = along(from, to);
                let stride = (across << 32) / rows;
                side.extend((0..rows).map(|row| columns[from] + ((stride * row) >> 32) as i32));
            }
            side.extend(columns.last());
        }
    }

    /// Columns beyond which the string does not go between the rows on either side of one.
    #[inline]
    pub(super) fn around(&self, row: usize) -> [i32; 2] {
        let [low, high] =
            self.sides.each_ref().map(|side| [side[row - 1], side[row], side[row + 1]]);
        [low[0].min(low[1]).min(low[2]) - 1, high[0].max(high[1]).max(high[2]) + 2]
    }
}
