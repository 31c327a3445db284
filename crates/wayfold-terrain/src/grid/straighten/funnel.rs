//! The shortest line between the points on its two sides, while it runs one way along z.

use std::collections::VecDeque;

use glam::DVec2;

/// Side 0 is that of the lesser x. Each point must be no farther back than those before it.
#[derive(Debug, Default)]
pub(super) struct Funnel {
    /// The last point that the line is known to pass.
    apex: DVec2,
    /// The shortest line from there to the last point of each side.
    sides: [VecDeque<DVec2>; 2],
    heading: f64,
}

impl Funnel {
    pub(super) fn begin(&mut self, start: DVec2) {
        self.apex = start;
        self.sides.iter_mut().for_each(VecDeque::clear);
    }

    pub(super) fn turn_to(&mut self, heading: i32) {
        self.heading = heading.into();
    }

    /// Takes the next point of a side, and visits the bends that this settles.
    #[inline]
    pub(super) fn add(&mut self, side: usize, point: DVec2, bend: &mut impl FnMut(DVec2)) {
        let sign = if side == 0 { self.heading } else { -self.heading };
        let turn = |from: DVec2, via: DVec2| sign * (via - from).perp_dot(point - via);
        let own = &mut self.sides[side];
        while let Some(&last) = own.back() {
            let before = if own.len() > 1 { own[own.len() - 2] } else { self.apex };
            if turn(before, last) > 0.0 {
                return own.push_back(point);
            }
            own.pop_back();
        }
        own.push_back(point);
        while let Some(next) =
            self.sides[1 - side].pop_front_if(|next| turn(self.apex, *next) < 0.0)
        {
            bend(next);
            self.apex = next;
        }
    }

    /// Visits the bends up to the last point of a side, and begins again there.
    pub(super) fn finish(&mut self, side: usize, bend: &mut impl FnMut(DVec2)) {
        self.sides[side].iter().copied().for_each(bend);
        self.begin(self.sides[side].back().copied().unwrap_or(self.apex));
    }

    /// Visits the bends that are left before the end of the line.
    pub(super) fn end_at(&mut self, end: DVec2, bend: &mut impl FnMut(DVec2)) {
        self.add(0, end, bend);
        self.sides[0].pop_back();
        self.finish(0, bend);
    }
}
