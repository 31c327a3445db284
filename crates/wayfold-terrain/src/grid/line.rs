//! What a straight walk at any angle costs.

use glam::{DVec2, IVec2, Vec3};

use super::scan::{cell_of, floor};
use crate::chunk::{Chunk, SIDE, Spot};
use crate::rect::Rect;
use crate::{Grid, Measure, step};

/// The most chunks that are looked at to learn that a line's ground is even.
const MOST_CHUNKS: i32 = 16;

impl Grid {
    /// What it comes to, to walk straight from over one point to over another, blocked or not: each
    /// cell's rate times the length along the ground in it, plus the climb. It is `None` if an end
    /// is off the terrain.
    ///
    /// The ground is taken to run straight between the places where the walk crosses a row or a
    /// column of samples, so a step between two samples costs what it does in a search.
    pub fn measure(&self, from: Vec3, to: Vec3) -> Option<Measure> {
        self.follow([from, to], |_, _| {})
    }

    /// As [`Self::measure`], visiting each of those places as a fraction of the way and a height.
    /// On level ground it may visit none.
    #[inline]
    pub fn follow(&self, line: [Vec3; 2], visit: impl FnMut(f64, f64)) -> Option<Measure> {
        let [from, to] = self.measured(line)?;
        let run = ((to - from) * self.terrain.lattice.cell).length();
        Some(match self.even_rate(from, to) {
            Some(rate) => Measure { cost: run * rate, length: run, wraps: 0 },
            None => self.integrate([from, to], run, visit),
        })
    }

    /// What a metre costs, if all the ground is level and costs the same.
    #[inline]
    pub fn rate_throughout(&self) -> Option<f64> {
        let (terrain, bounds) = (&self.terrain, self.terrain.bounds());
        let cells = terrain.lattice.size.element_product() as u32;
        (bounds.min.y == bounds.max.y && !self.rules.rates.has_surcharges()).then_some(())?;
        let area = terrain.areas().next()?;
        (terrain.painted[area.index()] == cells).then(|| self.rules.rates.of_area(area))
    }

    /// The rate, if it is plain that the ground between two measured points is level and all alike.
    #[inline]
    fn even_rate(&self, from: DVec2, to: DVec2) -> Option<f64> {
        let (terrain, rates) = (&self.terrain, &self.rules.rates);
        if let Some(rate) = self.rate_throughout() {
            return Some(rate);
        }
        let cells = Rect { min: cell_of(from.min(to)), max: cell_of(from.max(to)) };
        let is_inside = terrain.lattice.contains(cells.min) && terrain.lattice.contains(cells.max);
        (is_inside && (cells.max / SIDE - cells.min / SIDE + 1).element_product() <= MOST_CHUNKS)
            .then_some(())?;
        let mut kinds = cells.chunk_corners().map(|corner| {
            let index = terrain.chunk_index(corner);
            let (chunk, surcharge) = (&terrain.chunks[index], self.surcharges(index).uniform()?);
            let rate = || Some(rates.of_area(chunk.areas.uniform()?) + rates.surcharge(surcharge));
            Some((chunk.heights.uniform()?, rate()?))
        });
        let first = kinds.next()??;
        kinds.all(|kind| kind == Some(first)).then_some(first.1)
    }

    /// Goes by half cells: the rate changes at the odd lines, and the slope at the even ones.
    #[inline]
    fn integrate(
        &self,
        [from, to]: [DVec2; 2],
        run: f64,
        mut visit: impl FnMut(f64, f64),
    ) -> Measure {
        let (terrain, lattice, along) = (&self.terrain, &self.terrain.lattice, to - from);
        let (rates, climb_cost) = (&self.rules.rates, self.climb_cost());
        let [mut x, mut z] = [0, 1].map(|axis| Crossings::new(from[axis], along[axis]));
        let first = lattice.wrapped(from.as_ivec2()).clamp(IVec2::ZERO, lattice.size - 1);
        let (mut corner, mut chunk, mut surcharges) =
            (first & -SIDE, terrain.chunk(first), self.surcharges(terrain.chunk_index(first)));
        let mut enter = |copy: IVec2| {
            let cell = if lattice.contains(copy) {
                copy
            } else {
                lattice.wrapped(copy).clamp(IVec2::ZERO, lattice.size - 1)
            };
            if cell & -SIDE != corner {
                let index = terrain.chunk_index(cell);
                (corner, chunk, surcharges) =
                    (cell & -SIDE, &terrain.chunks[index], self.surcharges(index));
            }
            (chunk, Spot::of(cell), rates.at::<true>(chunk, surcharges, Spot::of(cell)))
        };

        let mut cell = IVec2::new(x.cell(), z.cell());
        let (mut chunk, mut spot, mut rate) = enter(cell);
        let mut height = ground(chunk, spot, from - cell.as_dvec2());
        // Fractions of the way: where the slope last changed, and where anything did.
        let (mut began, mut now, mut rated, mut sums) = (0.0, 0.0, 0.0, Measure::default());
        let mut close = |share: f64, rise: f64, rated: f64| {
            let length = step::length((share * run) * (share * run), rise);
            sums.length += length;
            sums.cost += step::cost(length, rise, [rated / share; 2], climb_cost);
        };
        loop {
            let is_x = x.next < z.next;
            let next = if is_x { x.next } else { z.next };
            if next >= 1.0 {
                break;
            }
            (rated, now) = (rated + rate * (next - now), next);
            if !(if is_x { x.pass() } else { z.pass() }) {
                cell = IVec2::new(x.cell(), z.cell());
                (chunk, spot, rate) = enter(cell);
            } else if now - began > 1e-12 {
                let offset = from + along * now - cell.as_dvec2();
                let (offset, axis) = if is_x { (offset.y, IVec2::Y) } else { (offset.x, IVec2::X) };
                let own = chunk.heights.get(spot);
                let beside = chunk.height(spot.moved(if offset < 0.0 { -axis } else { axis }));
                let here = f64::from(own) + f64::from(beside.unwrap_or(own) - own) * offset.abs();
                close(now - began, here - height, rated);
                visit(now, here);
                (began, height, rated) = (now, here, 0.0);
            }
        }
        let last = ground(chunk, spot, to - cell.as_dvec2());
        close(1.0 - began, last - height, rated + rate * (1.0 - now));
        sums
    }
}

/// The height at an offset from a sample; in a void, whatever stands in for its own.
#[inline]
fn ground(chunk: &Chunk, spot: Spot, offset: DVec2) -> f64 {
    let quarter = chunk.ground(spot, offset.signum().as_ivec2());
    quarter.map_or(chunk.heights.get(spot), |height| height(offset)).into()
}

/// Where a walk crosses the lines of one axis that are half a cell apart.
struct Crossings {
    /// The half cell that it is in.
    half: i32,
    heading: i32,
    /// Fractions of the way: at the next line, and between two.
    next: f64,
    stride: f64,
}

impl Crossings {
    #[inline]
    fn new(start: f64, along: f64) -> Self {
        let (half, stride) = (floor(2.0 * start), 0.5 / along.abs());
        let past = (2.0 * start - f64::from(half)).max(0.0);
        let (heading, left) = if along < 0.0 { (-1, past) } else { (1, 1.0 - past) };
        let next = if stride.is_finite() { left * stride } else { f64::INFINITY };
        Self { half, heading, next, stride }
    }

    #[inline]
    fn cell(&self) -> i32 {
        (self.half + 1) >> 1
    }

    /// Crosses the next line, and says whether it is one of samples.
    #[inline]
    fn pass(&mut self) -> bool {
        let before = self.cell();
        (self.half, self.next) = (self.half + self.heading, self.next + self.stride);
        self.cell() == before
    }
}
