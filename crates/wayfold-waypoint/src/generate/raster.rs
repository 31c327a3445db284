//! Sampling the triangles into columns of places to stand.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{Bounds, InvalidValue, Profile};
use wayfold_solid::internal::{CRACK, EPSILON, Outline, Solids, UPRIGHT, normal, slope_of};

/// The most columns, and the most samples in them: about 2 GB of working memory.
const MAX_SAMPLES: usize = 50_000_000;

/// The most columns on a side, so that an offset between two fits in an `i16`.
const MAX_SIDE: f32 = 16_000.0;

/// Square columns over the geometry, with a border of empty ones.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// The middle of the first column.
    origin: Vec2,
    pub(super) cell: f32,
    pub(super) size: IVec2,
}

impl Grid {
    fn over(bounds: Bounds, cell: f32) -> Result<Self, InvalidValue> {
        let extent = bounds.size().xz();
        let size = (extent / cell).ceil() + 4.0;
        let fits = size.max_element() <= MAX_SIDE && size.x * size.y <= MAX_SAMPLES as f32;
        let expected = format_args!("larger for geometry {} m by {} m", extent.x, extent.y);
        check::that(fits, "cell", cell, expected)?;
        let corner = if bounds.is_empty() { Vec2::ZERO } else { bounds.min.xz() };
        Ok(Self { origin: corner - 1.5 * cell, cell, size: size.as_ivec2() })
    }

    pub(super) fn index(&self, column: IVec2) -> usize {
        (column.y * self.size.x + column.x) as usize
    }

    /// A point with x and z counted in columns.
    pub(super) fn to_grid(self, point: Vec3) -> Vec3 {
        let flat = (point.xz() - self.origin) / self.cell;
        Vec3::new(flat.x, point.y, flat.y)
    }

    pub(super) fn point(&self, column: IVec2, height: f32) -> Vec3 {
        let flat = self.origin + column.as_vec2() * self.cell;
        Vec3::new(flat.x, height, flat.y)
    }

    /// Visits each row of the columns whose middles are within `reach` columns of a triangle,
    /// with the part of the triangle that is that near the row.
    fn rows(
        &self,
        corners: [Vec3; 3],
        reach: f32,
        mut visit: impl FnMut(i32, Range<i32>, &Outline),
    ) {
        let covered = |least: f32, most: f32, count: i32| {
            ((least - reach).ceil() as i32).max(1)
                ..((most + reach).floor() as i32).min(count - 2) + 1
        };
        let (outline, Bounds { min, max }) = (Outline::new(corners), Bounds::around(corners));
        if covered(min.x, max.x, self.size.x).is_empty() {
            return;
        }
        for row in covered(min.z, max.z, self.size.y) {
            let strip = outline.within(2, row as f32 - reach, row as f32 + reach);
            let (least, most) = strip.range(0);
            visit(row, covered(least, most, self.size.x), &strip);
        }
    }
}

/// A surface that passes through the middle of a column.
#[derive(Clone, Copy, Default)]
struct Sample {
    height: f32,
    bears: bool,
}

/// For each column, the heights at which the agent's middle could be, highest first.
pub(super) struct Raster {
    pub(super) grid: Grid,
    /// Where each column starts in `heights`, and where the last ends.
    pub(super) starts: Vec<u32>,
    pub(super) heights: Vec<f32>,
}

impl Raster {
    /// Floors and ceilings are sampled at the middles of columns. Walls take every column that
    /// they touch, so the thinnest does not leak.
    pub(super) fn new(solids: &Solids, agent: &Profile, cell: f32) -> Result<Self, InvalidValue> {
        let grid = Grid::over(solids.bounds, cell)?;
        let (mut samples, mut walls) = (Vec::new(), Vec::new());
        for (index, &corners) in solids.triangles.iter().enumerate() {
            let (normal, in_grid) = (normal(corners), corners.map(|corner| grid.to_grid(corner)));
            let is_upright = normal.y.abs() <= UPRIGHT;
            let is_steep = is_upright || slope_of(normal) > agent.max_slope;
            if is_steep {
                walls.push(in_grid);
            }
            // A bevel on a kerb is steep, but is stepped across.
            if !is_steep || !is_upright && Bounds::around(corners).size().y <= agent.max_step {
                let bears = normal.y > 0.0 || index >= 12 * solids.boxes.len();
                sample(&grid, in_grid, bears, &mut samples);
                let expected = "larger for geometry with this much floor";
                check::that(samples.len() <= MAX_SAMPLES, "cell", cell, expected)?;
            }
        }
        let (starts, mut samples) = by_column(&grid, &samples);
        let column = |index: usize| starts[index] as usize..starts[index + 1] as usize;
        for index in 0..starts.len() - 1 {
            let at = || IVec2::new(index as i32 % grid.size.x, index as i32 / grid.size.x);
            let is_solid = |height| {
                !solids.boxes.is_empty() && solids.box_around(grid.point(at(), height)).is_some()
            };
            keep_roomy(&mut samples[column(index)], agent, is_solid);
        }
        for corners in walls {
            grid.rows(corners, 0.5, |row, columns, strip| {
                for x in columns {
                    block(&mut samples[column(grid.index(IVec2::new(x, row)))], strip, x, agent);
                }
            });
        }
        Ok(Self::of_bearing(grid, starts, &samples))
    }

    fn of_bearing(grid: Grid, mut starts: Vec<u32>, samples: &[Sample]) -> Self {
        let (mut heights, mut next) = (Vec::new(), 0);
        for start in &mut starts {
            let column = &samples[std::mem::replace(&mut next, *start as usize)..*start as usize];
            heights.extend(column.iter().filter(|sample| sample.bears).map(|sample| sample.height));
            *start = heights.len() as u32;
        }
        Self { grid, starts, heights }
    }

    /// The indices into `heights` of one column, which may be off the grid.
    #[inline]
    pub(super) fn column(&self, column: IVec2) -> Range<u32> {
        if column.cmplt(IVec2::ZERO).any() || column.cmpge(self.grid.size).any() {
            return 0..0;
        }
        let index = self.grid.index(column);
        self.starts[index]..self.starts[index + 1]
    }
}

fn sample(grid: &Grid, corners: [Vec3; 3], bears: bool, samples: &mut Vec<(u32, Sample)>) {
    let (normal, Bounds { min, max }) = (normal(corners), Bounds::around(corners));
    if normal.y == 0.0 {
        return;
    }
    let gradient = -normal.xz() / normal.y;
    // Reaching half of `CRACK` past each side closes the cracks.
    grid.rows(corners, (0.5 * CRACK / grid.cell).min(0.5), |row, columns, _| {
        samples.extend(columns.map(|x| {
            let column = IVec2::new(x, row);
            let height = corners[0].y + gradient.dot(column.as_vec2() - corners[0].xz());
            (grid.index(column) as u32, Sample { height: height.max(min.y).min(max.y), bears })
        }));
    });
}

/// A counting sort. Returns where each column starts, and the samples in that order.
fn by_column(grid: &Grid, samples: &[(u32, Sample)]) -> (Vec<u32>, Vec<Sample>) {
    let mut starts = vec![0u32; grid.size.element_product() as usize + 1];
    samples.iter().for_each(|&(column, _)| starts[column as usize] += 1);
    for column in 1..starts.len() {
        starts[column] += starts[column - 1];
    }
    let mut sorted = vec![Sample::default(); samples.len()];
    for &(column, sample) in samples {
        starts[column as usize] -= 1;
        sorted[starts[column as usize] as usize] = sample;
    }
    (starts, sorted)
}

/// Sorts a column, and leaves only the samples with room over them bearing.
#[inline]
fn keep_roomy(column: &mut [Sample], agent: &Profile, is_solid: impl Fn(f32) -> bool) {
    if column.len() < 2 {
        return;
    }
    column.sort_by(|a, b| b.height.total_cmp(&a.height));
    for index in 1..column.len() {
        let (ceiling, sample) = (column[index - 1].height, &mut column[index]);
        sample.bears = sample.bears
            && ceiling - sample.height >= agent.height - EPSILON
            && !is_solid(sample.height + 0.5 * agent.height);
    }
}

/// Takes from column `x` the samples at which a row's strip of a wall would be in the agent.
fn block(column: &mut [Sample], strip: &Outline, x: i32, agent: &Profile) {
    let mut wall = None;
    for sample in column.iter_mut().filter(|sample| sample.bears) {
        let is_clear_of = |(bottom, top)| {
            top <= sample.height + agent.max_step + 2.0 * EPSILON
                || bottom >= sample.height + agent.height - EPSILON
        };
        let in_column = || strip.within(0, x as f32 - 0.5, x as f32 + 0.5).range(1);
        // Most samples are on other storeys, which the whole strip shows without a cut.
        sample.bears =
            is_clear_of(strip.range(1)) || is_clear_of(*wall.get_or_insert_with(in_column));
    }
}
