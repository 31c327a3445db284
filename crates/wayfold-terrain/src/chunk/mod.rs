//! A square of cells: the unit that snapshots of a terrain share.

pub(crate) mod footprint;
mod samples;

pub(crate) use samples::Samples;

use std::io;
use std::sync::{Arc, LazyLock};

use glam::{DVec2, IVec2};
use wayfold_core::{AreaId, Spool};

use self::footprint::Footprint;

/// Cells along a chunk's side.
pub(crate) const SIDE: i32 = 32;
/// The same with the halo: one cell of the neighbours on every side, so that all eight steps from
/// a cell are costed out of one chunk. One line beyond a wrapped edge holds copies likewise.
pub(crate) const SPAN: usize = SIDE as usize + 2;

/// One bit for each cell of a chunk and its halo, a row to a word.
pub(crate) type Bits = [u64; SPAN];
/// One bit for each of a chunk's own cells, a row to a word.
pub(crate) type OwnBits = [u32; SIDE as usize];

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
#[derive(Clone, Debug, PartialEq)]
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
            Self::Varied(values) => {
                let values = Arc::make_mut(values);
                values[spot.index()] = value;
                let is_alike =
                    |row: &[T]| row.iter().fold(true, |is, &other| is & (other == value));
                if values[SPAN * SPAN - 1] == value && values.chunks_exact(SPAN).all(is_alike) {
                    *self = Self::Uniform(value);
                }
            }
        }
    }

    pub(crate) fn to_array(&self) -> [T; SPAN * SPAN] {
        match self {
            Self::Uniform(value) => [*value; SPAN * SPAN],
            Self::Varied(values) => **values,
        }
    }

    /// Whether the two are known to be equal without a look at each cell.
    #[inline]
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Uniform(own), Self::Uniform(other)) => own == other,
            (Self::Varied(own), Self::Varied(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    /// Sets the bit of each cell at which the two differ.
    pub(crate) fn mark_differences(&self, other: &Self, marks: &mut Bits) {
        if self.is_shared_with(other) {
            return;
        }
        let (own, other) = (self.to_array(), other.to_array());
        let rows = own.as_chunks::<SPAN>().0.iter().zip(other.as_chunks::<SPAN>().0);
        for (marks, (own, other)) in marks.iter_mut().zip(rows) {
            // Most rows are equal, and this test compiles to vector code.
            if own.iter().zip(other).fold(false, |differs, (a, b)| differs | (a != b)) {
                (0..SPAN).for_each(|x| *marks |= u64::from(own[x] != other[x]) << x);
            }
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

    pub(crate) fn bytes(&self) -> usize {
        self.uniform().map_or(SPAN * SPAN * size_of::<T>(), |_| 0)
    }
}

/// What a search reads is held inline. The rest is behind a pointer, which keeps a leaf of chunks
/// cheap to copy.
#[derive(Clone, Debug)]
pub(crate) struct Chunk {
    /// In the world's frame. A void holds the height of the chunk's first sample, or 0.
    pub(crate) heights: Samples<f32>,
    pub(crate) areas: Samples<AreaId>,
    pub(crate) cover: Arc<Cover>,
}

/// What blocks a chunk's cells, besides the lie of the ground.
#[derive(Clone, Debug)]
pub(crate) struct Cover {
    /// The cells without data, and those outside the terrain.
    pub(crate) voids: Bits,
    /// Of everything that reaches over the chunk, by rising key.
    pub(crate) footprints: Vec<Arc<Footprint>>,
}

impl Chunk {
    /// A chunk from the height at each spot.
    pub(crate) fn new(height_at: impl Fn(Spot) -> Option<f32>) -> Self {
        let (mut heights, mut voids) = ([0.0; SPAN * SPAN], [0; SPAN]);
        for (z, row) in heights.as_chunks_mut::<SPAN>().0.iter_mut().enumerate() {
            for (x, held) in row.iter_mut().enumerate() {
                match height_at(Spot { x, z }) {
                    Some(height) => *held = height,
                    None => voids[z] |= 1 << x,
                }
            }
        }
        Self {
            heights: fill_voids(heights, &voids),
            areas: Samples::Held(Plane::Uniform(AreaId::GROUND)),
            cover: Arc::new(Cover { voids, footprints: Vec::new() }),
        }
    }

    /// Whether the two are known to be equal without a look at each cell.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cover, &other.cover) && self.shares_costs_with(other)
    }

    /// The same with a look at their covers.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.cover.footprints.iter().map(Arc::as_ptr));
        self.has_ground_of(other) && own.eq(others)
    }

    /// The same for all but what stands on them.
    pub(crate) fn has_ground_of(&self, other: &Self) -> bool {
        self.shares_costs_with(other) && self.cover.voids == other.cover.voids
    }

    /// The same for the heights and the areas alone.
    pub(crate) fn shares_costs_with(&self, other: &Self) -> bool {
        self.heights.is_shared_with(&other.heights) && self.areas.is_shared_with(&other.areas)
    }

    /// Moves its heights and its areas to a spool. Its cover would be most of what is left, so plain ones are shared.
    pub(crate) fn put_in(&mut self, spool: &Spool) -> io::Result<()> {
        static PLAIN: LazyLock<Arc<Cover>> =
            LazyLock::new(|| Arc::new(Cover { voids: [0; SPAN], footprints: Vec::new() }));
        if self.cover.voids == PLAIN.voids && self.cover.footprints.is_empty() {
            self.cover = Arc::clone(&PLAIN);
        }
        self.heights.put_in(spool).and_then(|()| self.areas.put_in(spool))
    }

    #[inline]
    pub(crate) fn height(&self, spot: Spot) -> Option<f32> {
        (!spot.is_in(&self.cover.voids)).then(|| self.heights.get(spot))
    }

    /// The ground of the quarter of a cell on one `side`, whose x and z are each 1 or -1: its height
    /// at an offset, in cells, from the sample. The ground is level toward a void, and keeps its slope along an edge.
    #[inline]
    pub(crate) fn ground(&self, spot: Spot, side: IVec2) -> Option<impl Fn(DVec2) -> f32 + use<>> {
        let own = self.height(spot)?;
        let [x, z, both] =
            [side.with_y(0), side.with_x(0), side].map(|step| self.height(spot.moved(step)));
        let [x, z, both] = [x, z, both.or(x.xor(z))]
            .map(|height| f64::from(height.unwrap_or(own)) - f64::from(own));
        Some(move |offset: DVec2| {
            let weight = offset.abs();
            let rise = x * weight.x * (1.0 - weight.y) + (z + (both - z) * weight.x) * weight.y;
            (f64::from(own) + rise) as f32
        })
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
        let footprints: usize = self.cover.footprints.iter().map(|print| print.bytes()).sum();
        let planes = self.heights.bytes() + self.areas.bytes();
        size_of::<Self>() + size_of::<Cover>() + planes + footprints
    }
}

/// The heights as a plane, which is uniform if all but the voids are level.
pub(crate) fn fill_voids(mut heights: [f32; SPAN * SPAN], voids: &Bits) -> Samples<f32> {
    let samples = (0..SPAN).map(|z| Spot { x: voids[z].trailing_ones() as usize, z });
    let first = samples.into_iter().find(|spot| spot.x < SPAN);
    let filler = first.map_or(0.0, |spot| heights[spot.index()]);
    for (z, &row) in voids.iter().enumerate() {
        set_bits(row).for_each(|x| heights[Spot { x, z }.index()] = filler);
    }
    Samples::Held(Plane::new(&heights))
}

/// The place of each set bit, from the lowest.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
