//! Whether a straight walk keeps the agent's radius from every blocked cell.

use std::ops::ControlFlow;

use glam::{DVec2, IVec2, Vec3};

use super::scan::{Fence, Strip, cell_of};
use super::{Grid, LONGEST_RAY};
use crate::lattice::Lattice;

/// Whether the start, and the end, of a walk may be nearer to a blocked cell than the agent's
/// radius. The walk must then be nearest to that cell at that end.
pub(super) type Loose = [bool; 2];

/// Whether smoothing may draw this line. It keeps to open cells too, so that a route can be
/// asked for from any point of it, and no surcharge is dodged.
#[inline]
pub fn allows(grid: &Grid, line: [Vec3; 2], loose: [bool; 2]) -> bool {
    grid.measured(line).is_some_and(|line| {
        grid.fences().all(|(fence, gap)| grid.keeps_from(fence, line, gap, loose))
    })
}

/// Whether a line that smoothing drew for this agent, on some snapshot, can still be walked.
pub fn still_allows(grid: &Grid, line: [Vec3; 2], loose: [bool; 2]) -> bool {
    grid.measured(line).is_some_and(|line| {
        // The stub between an end and its cell's sample needs only the cell.
        let [first, last] = line.map(cell_of);
        let is_stub = loose != [false; 2] && first == last;
        is_stub && grid.is_open_at(grid.terrain.lattice.wrapped(first))
            || grid
                .fences()
                .all(|(fence, gap)| grid.keeps_from(fence, line, grid.eased(gap), loose))
    })
}

impl Grid {
    /// Whether the agent can walk straight from one point to another, seen from above, with its
    /// radius from every blocked cell and from every edge that does not wrap. Even an agent of no
    /// width may not touch one. If it starts too near one, it may walk on but no nearer.
    ///
    /// The walk crosses a seam only if an end lies beyond it.
    #[inline]
    pub fn can_walk(&self, from: Vec3, to: Vec3) -> bool {
        self.measured([from, to]).is_some_and(|line| {
            self.keeps_from(Fence::Blocked, line, self.walking_gap(), [true, false])
        })
    }

    /// The agent's radius, less so much that rounding never fails a line that smoothing drew.
    #[inline]
    pub(super) fn walking_gap(&self) -> f64 {
        self.eased(f64::from(self.profile().radius) - self.graze())
    }

    /// What a smoothed line keeps out of, and by how many metres.
    #[inline]
    pub(super) fn fences(&self) -> impl Iterator<Item = (Fence, f64)> + use<> {
        let graze = self.graze();
        let blocked = (Fence::Blocked, (f64::from(self.profile().radius) - graze).max(graze));
        [blocked, (Fence::Closed, graze)].into_iter().take(1 + usize::from(self.is_wide()))
    }

    /// Whether the agent's radius closes cells that are not blocked.
    #[inline]
    pub(super) fn is_wide(&self) -> bool {
        self.rules.reach.cells() != IVec2::ZERO
    }

    /// More than a point of the terrain moves, in metres, when it is rounded to `f32`.
    #[inline]
    pub(super) fn graze(&self) -> f64 {
        self.rules.graze
    }

    /// A gap, less what rounding the points of a line may take from it, but never nothing.
    #[inline]
    pub(super) fn eased(&self, gap: f64) -> f64 {
        (gap - self.graze()).max(1e-7 * self.terrain.lattice.cell.min_element())
    }

    /// The ends of a line as measured points, unless one is off the terrain.
    #[inline]
    pub(super) fn measured(&self, line: [Vec3; 2]) -> Option<[DVec2; 2]> {
        let (lattice, far) = (&self.terrain.lattice, DVec2::splat(LONGEST_RAY));
        let min = DVec2::select(lattice.wraps, -far, DVec2::splat(-0.5));
        let max = DVec2::select(lattice.wraps, far, lattice.size.as_dvec2() - 0.5);
        let line = line.map(|end| lattice.measure(end));
        line.iter().all(|end| (end.cmpge(min) & end.cmple(max)).all()).then_some(line)
    }

    /// Whether a line between measured points stays `gap` metres from every fenced cell.
    #[inline]
    pub(super) fn keeps_from(
        &self,
        fence: Fence,
        line: [DVec2; 2],
        gap: f64,
        loose: Loose,
    ) -> bool {
        self.intruders::<false>(fence, line, gap, loose, |_| ControlFlow::Break(())).is_continue()
    }

    /// Visits the fenced cells that it does not stay so far from. With `OUTERMOST`, it may leave out
    /// one that is between two others in its row.
    #[inline]
    pub(super) fn intruders<const OUTERMOST: bool>(
        &self,
        fence: Fence,
        [from, to]: [DVec2; 2],
        gap: f64,
        loose: Loose,
        mut visit: impl FnMut(IVec2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let sides = self.terrain.lattice.cell;
        self.scan(fence, &Strip::new(from, to, 0.5 + gap / sides), |first, mut bits| {
            let mut is_first = true;
            while bits != 0 {
                let bit = if is_first { bits.trailing_zeros() } else { bits.ilog2() };
                let cell = first + IVec2::X * bit as i32;
                bits ^= 1 << bit;
                if !passes([from, to].map(|end| (end - cell.as_dvec2()) * sides), sides, gap, loose)
                {
                    visit(cell)?;
                    if OUTERMOST && !std::mem::take(&mut is_first) {
                        break;
                    }
                }
            }
            ControlFlow::Continue(())
        })
    }
}

/// See [`Grid::graze`].
pub(super) fn graze(lattice: &Lattice) -> f64 {
    let farthest = lattice.origin.abs().max(lattice.site(lattice.size).abs()).max_element();
    let cell = lattice.cell.min_element();
    (1e-4 * cell + farthest * f64::from(f32::EPSILON)).min(0.1 * cell)
}

/// Whether a line stays `gap` from the rectangle with these sides that is centred on the origin.
///
/// The distance is convex along the line. So it is least at an end, unless it falls at the first
/// and rises at the last; and then it is that of the endless line.
#[inline]
fn passes([from, to]: [DVec2; 2], sides: DVec2, gap: f64, loose: Loose) -> bool {
    // A little less, so that a point on the border is outside and has a way out.
    let (along, half) = (to - from, sides * (0.5 - 1e-9));
    let [first, last] = [from, to].map(|end| end - end.clamp(-half, half));
    let is_far = |offset: DVec2, is_loose: bool| {
        offset.length_squared() >= gap * gap || is_loose && offset != DVec2::ZERO
    };
    if first.dot(along) >= 0.0 {
        is_far(first, loose[0])
    } else if last.dot(along) <= 0.0 {
        is_far(last, loose[1])
    } else {
        let beside = along.perp_dot(from).abs() - half.dot(along.perp().abs());
        beside > 0.0 && beside * beside >= gap * gap * along.length_squared()
    }
}
