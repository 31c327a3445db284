//! Sets of cells in a small window, a row to a word.

use std::ops::{BitAnd, BitOr, Sub};

use glam::IVec2;

use crate::rect::Rect;

/// The most columns of a window.
pub(super) const WIDEST: i32 = 128;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cells {
    window: Rect,
    rows: Vec<u128>,
}

impl Cells {
    pub(super) fn none(window: Rect) -> Self {
        Self { window, rows: vec![0; window.size().y as usize] }
    }

    /// Those of a rectangle.
    pub(super) fn of(window: Rect, rect: Rect) -> Self {
        let mut cells = Self::none(window);
        if let Some(rect) = rect.intersection(window) {
            let bits = u128::MAX >> (WIDEST - rect.size().x) << (rect.min.x - window.min.x);
            cells.rows[(rect.min.y - window.min.y) as usize..=(rect.max.y - window.min.y) as usize]
                .fill(bits);
        }
        cells
    }

    /// Adds some rows of bits, whose first bit of all stands for `first`.
    pub(super) fn add_rows(&mut self, first: IVec2, rows: &[u32]) {
        let offset = first - self.window.min;
        for (row, &bits) in (offset.y..).zip(rows).filter(|&(row, _)| row >= 0) {
            let bits = u128::from(bits);
            let bits = if offset.x < 0 {
                bits.unbounded_shr(-offset.x as u32)
            } else {
                bits.unbounded_shl(offset.x as u32)
            };
            self.rows.get_mut(row as usize).into_iter().for_each(|own| *own |= bits);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == 0)
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.rows.iter().zip(&other.rows).any(|(a, b)| a & b != 0)
    }

    pub(super) fn has(&self, cell: IVec2) -> bool {
        let at = (cell - self.window.min).as_uvec2();
        self.rows.get(at.y as usize).is_some_and(|row| row.unbounded_shr(at.x) & 1 != 0)
    }

    /// In reading order.
    pub(super) fn iter(&self) -> impl Iterator<Item = IVec2> + '_ {
        (0..).zip(&self.rows).flat_map(move |(row, &bits)| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0)
                .map(move |bits| self.window.min + IVec2::new(bits.trailing_zeros() as i32, row))
        })
    }

    /// These, and for each number of rows away, from 0, those up to so many columns away.
    pub(super) fn spread(&self, widths: &[i32]) -> Self {
        let mut rows = vec![0; self.rows.len()];
        for (row, &bits) in self.rows.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            for (away, &width) in widths.iter().enumerate() {
                let wide = (0..width).fold(bits, |bits, _| bits | bits << 1 | bits >> 1);
                for far in [row.wrapping_sub(away), row + away] {
                    rows.get_mut(far).into_iter().for_each(|far| *far |= wide);
                }
            }
        }
        Self { rows, ..*self }
    }

    /// These, and those up to so many columns and rows away.
    pub(super) fn grown(&self, cells: i32) -> Self {
        (0..cells).fold(self.clone(), |cells, _| cells.spread(&[1, 1]))
    }

    fn with(mut self, other: &Self, bits: impl Fn(u128, u128) -> u128) -> Self {
        self.rows.iter_mut().zip(&other.rows).for_each(|(own, &other)| *own = bits(*own, other));
        self
    }
}

impl BitOr<&Self> for Cells {
    type Output = Self;

    fn bitor(self, other: &Self) -> Self {
        self.with(other, |a, b| a | b)
    }
}

impl BitAnd<&Self> for Cells {
    type Output = Self;

    fn bitand(self, other: &Self) -> Self {
        self.with(other, |a, b| a & b)
    }
}

impl Sub<&Self> for Cells {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.with(other, |a, b| a & !b)
    }
}
