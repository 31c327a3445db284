//! Thinning out the heights along a line, to the few points that keep it near the ground.

use glam::{DVec2, Vec3};

/// Takes in samples along a line, each a fraction of the way and a height, and passes on only those
/// that keep the result within `sag` of them all.
pub(super) struct HeightFilter<F> {
    line: [Vec3; 2],
    /// How far above or below the ground the result may run, in metres.
    sag: f64,
    /// The last sample that was kept, and the last that was seen.
    kept: DVec2,
    seen: DVec2,
    /// The least and greatest slopes from `kept` that pass near all that was seen since.
    slopes: [f64; 2],
    visit: F,
}

const ANY_SLOPE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

impl<F: FnMut(Vec3)> HeightFilter<F> {
    /// `visit` gets the points between the ends.
    pub(super) fn new(line: [Vec3; 2], sag: f64, visit: F) -> Self {
        let start = DVec2::new(0.0, line[0].y.into());
        Self { line, sag, kept: start, seen: start, slopes: ANY_SLOPE, visit }
    }

    /// A sample at the very start replaces the line's own.
    pub(super) fn add(&mut self, share: f64, height: f64) {
        let sample = DVec2::new(share, height);
        if share == 0.0 {
            (self.kept, self.seen) = (sample, sample);
        }
        if share <= self.seen.x + 1e-7 {
            return;
        }
        let slope = |from: DVec2, lift: f64| (height + lift - from.y) / (share - from.x);
        if !(self.slopes[0]..=self.slopes[1]).contains(&slope(self.kept, 0.0)) {
            let [from, to] = self.line.map(|end| end.as_dvec3());
            (self.visit)(from.lerp(to, self.seen.x).with_y(self.seen.y).as_vec3());
            (self.kept, self.slopes) = (self.seen, ANY_SLOPE);
        }
        let [low, high] = [-self.sag, self.sag].map(|lift| slope(self.kept, lift));
        (self.slopes, self.seen) = ([self.slopes[0].max(low), self.slopes[1].min(high)], sample);
    }

    /// The height that was seen last.
    pub(super) fn height(&self) -> f32 {
        self.seen.y as f32
    }
}
