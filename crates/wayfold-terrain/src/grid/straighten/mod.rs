//! From a path over level ground of one cost to the shortest line past the same cells, with no line to test.
//!
//! 1. Many paths cost the same on a grid. [`center`] takes the one that keeps nearest to straight, which decides
//!    on which side each blocked cell is passed.
//! 2. The path is cut down to its *steps* from one row into the next. On each side of a step, the nearest blocked
//!    cell of the two rows may have a corner. It counts only inside the path's [`hull`].
//! 3. A [`funnel`] pulls a string round those corners. It starts afresh where the path turns back in z.

mod center;
mod funnel;
mod hull;

use glam::{DVec2, IVec2, Vec3};
use wayfold_core::NodeId;

use self::funnel::Funnel;
use self::hull::Hull;
use super::taut::octagon;
use crate::Grid;
use crate::chunk::{SIDE, Spot};

/// Memory for [`straighten`] to reuse.
#[derive(Debug, Default)]
pub struct Straightener {
    cells: Vec<IVec2>,
    trial: center::Trial,
    steps: Vec<Step>,
    hull: Hull,
    funnel: Funnel,
}

/// A step into the next row, from a cell.
#[derive(Clone, Copy, Debug)]
struct Step {
    from: IVec2,
    /// 1 or -1, along z.
    heading: i32,
}

/// Whether [`straighten`] suits a grid: it is level and all alike, has no seam, and the agent fits in a cell.
#[inline]
pub fn can_straighten(grid: &Grid) -> bool {
    let lattice = &grid.terrain.lattice;
    !grid.is_wide()
        && !lattice.wraps.any()
        && lattice.size.x > 2
        && grid.rate_throughout().is_some()
}

/// Visits the bends of the shortest line along a path, and then its end.
pub fn straighten(
    grid: &Grid,
    nodes: &[NodeId],
    memory: &mut Straightener,
    mut visit: impl FnMut(Vec3),
) {
    let (Straightener { cells, trial, steps, hull, funnel }, lattice) =
        (memory, &grid.terrain.lattice);
    let [first, _, ..] = *nodes else { return };
    let (start, columns) = (lattice.cell_of(first), lattice.size.x);
    cells.clear();
    cells.push(start);
    cells.extend(nodes.array_windows().scan(start, |cell, [from, to]| {
        let apart = to.0.wrapping_sub(from.0) as i32;
        let rows = i32::from(apart > 1) - i32::from(apart < -1);
        *cell += IVec2::new(apart - rows * columns, rows);
        Some(*cell)
    }));
    center::center(grid, cells, trial);
    list_steps(grid, cells, steps);

    let (end, height) = (cells[cells.len() - 1], grid.point(start).y);
    let mut bend = |at: DVec2| {
        let site = (lattice.origin + at * lattice.cell).as_vec2();
        visit(Vec3::new(site.x, height, site.y));
    };
    let corners = Corners::new(grid);
    funnel.begin(start.as_dvec2());
    let (mut before, mut done) = (start.x, 0);
    for run in steps.chunk_by(|a, b| a.heading == b.heading) {
        done += run.len();
        let (last, after) =
            (run[run.len() - 1].from.x, steps.get(done).map_or(end.x, |it| it.from.x));
        hull.columns.clear();
        hull.columns
            .extend([before].into_iter().chain(run.iter().map(|it| it.from.x)).chain([after]));
        hull.find();
        funnel.turn_to(run[0].heading);
        for (row, &step) in (1..).zip(run) {
            corners.pass(step, hull.around(row), funnel, &mut bend);
        }
        if done < steps.len() {
            funnel.finish(usize::from(after > last), &mut bend);
        }
        before = last;
    }
    funnel.end_at(end.as_dvec2(), &mut bend);
    visit(lattice.point(end, height));
}

/// A step that is taken back with nothing in between is left out.
fn list_steps(grid: &Grid, cells: &[IVec2], steps: &mut Vec<Step>) {
    steps.clear();
    for &[from, to] in cells.array_windows().filter(|[from, to]| from.y != to.y) {
        if let Some(last) = steps.last().map(|step| step.from)
            && last.y == to.y
            && (last.x.min(from.x)..=last.x.max(from.x)).all(|x| grid.is_open_at(to.with_x(x)))
        {
            steps.pop();
        } else {
            steps.push(Step { from, heading: to.y - from.y });
        }
    }
}

/// Finds the corners beside a step.
struct Corners<'a> {
    grid: &'a Grid,
    /// From a corner of a blocked cell to the two points at which a line bends round it, in cells: the one that is
    /// farther along x, and the one that is farther along z.
    offsets: [DVec2; 2],
}

impl<'a> Corners<'a> {
    fn new(grid: &'a Grid) -> Self {
        let (cell, graze) = (grid.terrain.lattice.cell, grid.graze());
        let gap = grid.fences().next().map_or(graze, |(_, gap)| gap);
        // The points of two rows must not pass each other.
        let most = 0.5 - 0.25 * graze / cell;
        Self { grid, offsets: octagon(gap, graze).map(|offset| (offset / cell).min(most)) }
    }

    /// Gives the funnel those that are `within` two columns, in the order in which the path comes to them.
    #[inline]
    fn pass(
        &self,
        step: Step,
        within: [i32; 2],
        funnel: &mut Funnel,
        bend: &mut impl FnMut(DVec2),
    ) {
        let ends = [
            self.nearest::<false>(step, within[0].max(0)),
            self.nearest::<true>(step, within[1].min(self.grid.terrain.lattice.size.x - 1)),
        ];
        if ends == [None; 2] {
            return;
        }
        let (heading, [wide, long]) = (f64::from(step.heading), self.offsets);
        let line = f64::from(step.from.y) + 0.5 * heading;
        for (is_ahead, offset) in [(true, long), (true, wide), (false, wide), (false, long)] {
            for (side, end) in ends.into_iter().enumerate() {
                if let Some((column, _)) = end.filter(|end| end.1 == is_ahead) {
                    let inward = if side == 0 { 1.0 } else { -1.0 };
                    let along = if is_ahead { -heading } else { heading };
                    let at = DVec2::new(
                        f64::from(column) + inward * (0.5 + offset.x),
                        line + along * offset.y,
                    );
                    funnel.add(side, at, bend);
                }
            }
        }
    }

    /// The nearest column to one side that is blocked in either row of a step, up to `last`, if it is open in the
    /// other. It comes with whether the row ahead is the blocked one.
    #[inline]
    fn nearest<const RIGHT: bool>(
        &self,
        Step { mut from, heading }: Step,
        last: i32,
    ) -> Option<(i32, bool)> {
        loop {
            let (open, spot) =
                (&self.grid.chunks[self.grid.terrain.chunk_index(from)].open, Spot::of(from));
            let [here, ahead] = [spot.z, spot.z.wrapping_add_signed(heading as isize)]
                .map(|row| !(open[row] >> 1) as u32);
            let (bit, first) = (spot.x as u32 - 1, from.x & -SIDE);
            let blocked =
                (here | ahead) & if RIGHT { u32::MAX << bit } else { u32::MAX >> (31 - bit) };
            if blocked != 0 {
                let bit = if RIGHT { blocked.trailing_zeros() } else { blocked.ilog2() };
                let column = first + bit as i32;
                let is_within = if RIGHT { column <= last } else { column >= last };
                return (is_within && (here ^ ahead) >> bit & 1 != 0)
                    .then_some((column, ahead >> bit & 1 != 0));
            }
            from.x = if RIGHT { first + SIDE } else { first - 1 };
            if if RIGHT { from.x > last } else { from.x < last } {
                return None;
            }
        }
    }
}
