//! Heights in rows and columns, between which the ground is bilinear.

use glam::{DVec2, DVec3, FloatExt, UVec2, Vec3Swizzles};

use crate::plan::Rect;

/// The longest stretch of a line over which the ground is taken to be straight, in metres.
const STRIDE: f64 = 1.0;

/// Two or more samples each way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Samples {
    /// Where the first is.
    pub(crate) origin: DVec2,
    pub(crate) cell: DVec2,
    pub(crate) size: UVec2,
    pub(crate) heights: Box<[f32]>,
}

impl Samples {
    pub(crate) fn height(&self, point: DVec2) -> f64 {
        let at = ((point - self.origin) / self.cell).clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let first = at.as_uvec2().min(self.size - 2);
        let share = at - first.as_dvec2();
        let along_row = |row: u32| {
            let pair = &self.heights[(row * self.size.x + first.x) as usize..][..2];
            f64::from(pair[0]).lerp(pair[1].into(), share.x)
        };
        along_row(first.y).lerp(along_row(first.y + 1), share.y)
    }

    /// Its one height, if it is level.
    pub(crate) fn level(&self) -> Option<f64> {
        self.heights.iter().all(|&height| height == self.heights[0]).then(|| self.heights[0].into())
    }

    /// The ground where the rows and columns of samples, and the sides of `rect`, cross each other.
    /// Over `rect` the ground is farthest from any plane at one of these.
    pub(crate) fn corners(&self, rect: Rect) -> impl Iterator<Item = DVec3> + '_ {
        let lines = move |axis: usize| {
            let [first, last] =
                [rect.min, rect.max].map(|at| ((at - self.origin) / self.cell)[axis]);
            let inner = ((first + 1.0) as u32..(last + 1.0) as u32)
                .map(move |line| self.origin[axis] + f64::from(line) * self.cell[axis]);
            inner.chain([rect.min[axis], rect.max[axis]])
        };
        let sites = lines(1).flat_map(move |z| lines(0).map(move |x| DVec2::new(x, z)));
        sites.map(|site| site.extend(self.height(site)).xzy())
    }

    /// The distances between two along a ray, in order, at which the ground has to be read.
    pub(crate) fn creases(
        &self,
        [start, direction]: [DVec2; 2],
        [from, to]: [f64; 2],
    ) -> impl Iterator<Item = f64> {
        let (at, speed) = ((start - self.origin) / self.cell, direction / self.cell);
        let next = move |&done: &f64| {
            let here = at + speed * (done + 1e-6);
            let lines =
                here.floor() + DVec2::select(speed.cmpgt(DVec2::ZERO), DVec2::ONE, DVec2::ZERO);
            let ahead =
                DVec2::select(speed.cmpeq(DVec2::ZERO), DVec2::INFINITY, (lines - at) / speed);
            Some(ahead.min_element().clamp(done + 1e-6, done + STRIDE)).filter(|&next| next < to)
        };
        std::iter::successors(next(&from), next)
    }
}
