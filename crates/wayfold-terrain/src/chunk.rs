//! A square of cells: the unit that snapshots of a terrain share.

use std::sync::Arc;

use glam::{DVec2, IVec2};
use wayfold_core::{AreaId, OrientedBox};

/// Cells along a chunk's side.
pub(crate) const SIDE: i32 = 32;
/// The same with the halo: one cell of the neighbours on every side, so that all eight steps from
/// a cell are costed out of one chunk.
pub(crate) const SPAN: usize = SIDE as usize + 2;

/// One bit for each cell of a chunk and its halo, a row to a word.
pub(crate) type Bits = [u64; SPAN];

/// A cell's column and row within a chunk, counting the halo.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub(crate) x: usize,
    pub(crate) z: usize,
}

impl Spot {
    /// Where `cell` is in the chunk that owns it.
    #[inline]
    pub(crate) fn of(cell: IVec2) -> Self {
        Self { x: (cell.x & (SIDE - 1)) as usize + 1, z: (cell.y & (SIDE - 1)) as usize + 1 }
    }

    #[inline]
    pub(crate) fn moved(self, step: IVec2) -> Self {
        let [x, z] = step.to_array().map(|by| by as isize);
        Self { x: self.x.wrapping_add_signed(x), z: self.z.wrapping_add_signed(z) }
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.z * SPAN + self.x
    }

    #[inline]
    pub(crate) fn is_in(self, bits: &Bits) -> bool {
        bits[self.z] >> self.x & 1 != 0
    }
}

/// A value for each cell of a chunk and its halo. Level, unpainted ground takes no memory.
#[derive(Clone, Debug)]
pub(crate) enum Plane<T> {
    Uniform(T),
    Varied(Arc<[T; SPAN * SPAN]>),
}

impl<T: Copy + PartialEq> Plane<T> {
    pub(crate) fn new(values: &[T; SPAN * SPAN]) -> Self {
        if values.iter().all(|&value| value == values[0]) {
            Self::Uniform(values[0])
        } else {
            Self::Varied(Arc::new(*values))
        }
    }

    #[inline]
    pub(crate) fn get(&self, spot: Spot) -> T {
        match self {
            Self::Uniform(value) => *value,
            Self::Varied(values) => values[spot.index()],
        }
    }

    pub(crate) fn set(&mut self, spot: Spot, value: T) {
        match self {
            Self::Uniform(all) if *all == value => {}
            Self::Uniform(all) => {
                let mut values = [*all; SPAN * SPAN];
                values[spot.index()] = value;
                *self = Self::Varied(Arc::new(values));
            }
            Self::Varied(values) => Arc::make_mut(values)[spot.index()] = value,
        }
    }

    #[inline]
    pub(crate) fn uniform(&self) -> Option<T> {
        match self {
            Self::Uniform(value) => Some(*value),
            Self::Varied(_) => None,
        }
    }

    /// Fills `out` with `convert` of the values from `spot` rightward.
    #[inline(always)]
    pub(crate) fn copy_row(&self, spot: Spot, out: &mut [f64], convert: impl Fn(T) -> f64) {
        match self {
            Self::Uniform(value) => out.fill(convert(*value)),
            Self::Varied(values) => {
                for (out, &value) in out.iter_mut().zip(&values[spot.index()..]) {
                    *out = convert(value);
                }
            }
        }
    }

    fn bytes(&self) -> usize {
        self.uniform().map_or(SPAN * SPAN * size_of::<T>(), |_| 0)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// In the world's frame. A void holds some other sample's height.
    pub(crate) heights: Plane<f32>,
    pub(crate) areas: Plane<AreaId>,
    /// The room between the ground and the lowest solid thing over it. Not kept in the halo.
    pub(crate) headroom: Plane<f32>,
    /// The cells without data, and those outside the terrain.
    pub(crate) voids: Bits,
    /// The occluders that reach over the chunk. Snapping needs their real shape.
    pub(crate) occluders: Vec<OrientedBox>,
}

impl Chunk {
    /// The chunk whose first own cell is `corner`.
    pub(crate) fn new(corner: IVec2, height_at: impl Fn(IVec2) -> Option<f32>) -> Self {
        let mut voids = [0; SPAN];
        let heights: [_; SPAN * SPAN] = std::array::from_fn(|index| {
            let (x, z) = (index % SPAN, index / SPAN);
            let height = height_at(corner + IVec2::new(x as i32, z as i32) - 1);
            voids[z] |= u64::from(height.is_none()) << x;
            height
        });
        let filler = heights.iter().flatten().next().copied().unwrap_or(0.0);
        Self {
            heights: Plane::new(&heights.map(|height| height.unwrap_or(filler))),
            areas: Plane::Uniform(AreaId::GROUND),
            headroom: Plane::Uniform(f32::INFINITY),
            voids,
            occluders: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn height(&self, spot: Spot) -> Option<f32> {
        (!spot.is_in(&self.voids)).then(|| self.heights.get(spot))
    }

    /// The rise over the run from a sample of this `height`, on its steeper side along each axis. A
    /// central difference would miss a one-cell ridge.
    #[inline]
    pub(crate) fn gradient(&self, spot: Spot, height: f32, cell: DVec2) -> DVec2 {
        let side = |step| self.height(spot.moved(step)).map_or(0.0, |far| (far - height).abs());
        let rise = |step: IVec2| f64::from(side(step).max(side(-step)));
        DVec2::new(rise(IVec2::X), rise(IVec2::Y)) / cell
    }

    pub(crate) fn bytes(&self) -> usize {
        let planes = self.heights.bytes() + self.areas.bytes() + self.headroom.bytes();
        size_of::<Self>() + planes + size_of_val(&self.occluders[..])
    }
}
