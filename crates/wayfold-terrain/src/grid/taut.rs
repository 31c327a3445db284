//! Pulling a bend tight round the cells that it goes round.

use std::ops::ControlFlow;

use glam::{DVec2, IVec2, Vec3};

use super::scan::Triangle;
use crate::Grid;

/// A string that is held by more posts in a row than this allows is left slack.
const DEEPEST: u32 = 12;

/// Memory for [`pull_taut`] to reuse.
#[derive(Debug, Default)]
pub struct Posts(Vec<Post>);

/// A cell that the string may catch on.
#[derive(Clone, Copy, Debug)]
struct Post {
    /// Its sample, in metres from the terrain's first.
    middle: DVec2,
    gap: f64,
}

/// Visits the bends of the shortest way from the first point to the last that passes every
/// fenced cell on the same side as the way through the second does. The caller must check it,
/// since a bend is placed with no thought for cells on the other side.
pub fn pull_taut(
    grid: &Grid,
    [from, bend, to]: [Vec3; 3],
    loose: [bool; 2],
    Posts(posts): &mut Posts,
    mut visit: impl FnMut(Vec3),
) {
    let (lattice, Some([a, c])) = (&grid.terrain.lattice, grid.measured([from, to])) else {
        return;
    };
    let b = lattice.measure(bend);
    posts.clear();
    for (fence, gap) in grid.fences() {
        let mut add = |cell: IVec2| {
            posts.push(Post { middle: cell.as_dvec2() * lattice.cell, gap });
            ControlFlow::Continue(())
        };
        let _ = grid.intruders::<true>(fence, [a, c], gap, loose, &mut add);
        // Only the outermost cells of a row can hold the string.
        let _ = grid.scan(fence, &Triangle::new([a, b, c]), |first, bits| {
            if !bits.is_power_of_two() {
                add(first + IVec2::X * bits.trailing_zeros() as i32)?;
            }
            add(first + IVec2::X * bits.ilog2() as i32)
        });
    }
    let side = (c - a).perp_dot(b - a).signum();
    let string = Tether { side, half: 0.5 * lattice.cell, graze: grid.graze() };
    string.wind([a, c].map(|end| end * lattice.cell), posts, 0, &mut |at| {
        let site = (lattice.origin + at).as_vec2();
        let height = grid.terrain.height_at(site.x, site.y);
        visit(Vec3::new(site.x, height.unwrap_or(bend.y), site.y));
    });
}

struct Tether {
    /// Which side of the line between its ends it bends to: 1 or -1.
    side: f64,
    half: DVec2,
    graze: f64,
}

impl Tether {
    /// Quickhull, with each post a rectangle that is rounded by its gap.
    fn wind(
        &self,
        [from, to]: [DVec2; 2],
        posts: &mut [Post],
        depth: u32,
        visit: &mut impl FnMut(DVec2),
    ) {
        // Every reach is this many times too long, which spares a division.
        let out = (to - from).perp() * self.side;
        let (base, length) = (self.half.dot(out.abs()) - out.dot(from), out.length());
        let (mut count, mut farthest) = (0, (0.0, 0));
        for at in 0..posts.len() {
            let reach = base + out.dot(posts[at].middle) + posts[at].gap * length;
            if reach > 0.0 {
                posts.swap(count, at);
                farthest = if reach > farthest.0 { (reach, count) } else { farthest };
                count += 1;
            }
        }
        if count == 0 || depth == DEEPEST {
            return;
        }
        let bend = self.corner(posts[farthest.1], out);
        if bend != from && bend != to {
            self.wind([from, bend], &mut posts[..count], depth + 1, visit);
            visit(bend);
            self.wind([bend, to], &mut posts[..count], depth + 1, visit);
        }
    }

    /// The corner of the octagon around a post that lies farthest `out`.
    fn corner(&self, Post { middle, gap }: Post, out: DVec2) -> DVec2 {
        let offset = octagon(gap, self.graze)[usize::from(out.x.abs() <= out.y.abs())];
        middle + out.signum() * (self.half + offset)
    }
}

/// From the corner of a cell to the two points at which a line that keeps `gap` from it bends, in metres: the one
/// that is farther along x, and the one that is farther along z.
#[inline]
pub(super) fn octagon(gap: f64, graze: f64) -> [DVec2; 2] {
    // An agent of no width needs only one bend at a corner.
    let short = if gap > graze { std::f64::consts::SQRT_2 - 1.0 } else { 1.0 };
    [DVec2::new(1.0, short), DVec2::new(short, 1.0)].map(|shape| shape * (gap + graze))
}
