//! Takes vertices out of rounded corners, where there is room to spare.
//!
//! Each vertex that juts into the floor costs a polygon, and a narrow gap needs them all. Elsewhere
//! the notches between overlapping arcs are filled, and two vertices are replaced by the point where
//! their outer edges meet. That only takes floor away, and only where no other edge is near, so it
//! opens no way and shuts none.

use glam::DVec2;

use crate::agent::Agent;
use crate::plan::{Rect, Region, Vicinity, convex, nearest_on};

/// The cosine of the sharpest turn that is made: about 50 degrees. Such a vertex sticks out of its
/// circle by a tenth of the radius.
const SHARPEST: f64 = 0.64;

/// The deepest bite out of the floor, as a share of the radius.
const DEEPEST: f64 = 0.09;

/// An edge that is this near the rim of its sheet, in metres, may be a join, and must stay.
const ON_RIM: f64 = 1.5e-3;

/// A triangle that is taken from the floor, with its base first and last.
type Bite = [DVec2; 3];

/// Simplifies a region that was cut from `sheet`.
pub(super) fn coarsen(region: &mut Region, sheet: &Vicinity, agent: &Agent) {
    let is_shallow =
        |[a, b, c]: &Bite| (c - a).perp_dot(b - a).abs() <= DEEPEST * agent.radius * a.distance(*c);
    for ring in 0..region.rings.len() {
        // Filling one notch may turn the vertex before it into the next.
        for _ in 0..2 {
            edit(region, ring, |region, five| {
                let bite = notch(five).filter(is_shallow)?;
                is_spare(bite, &five[1..4], region, sheet).then_some(five[1])
            });
        }
        edit(region, ring, |region, five| {
            let bite = tip(five).filter(is_shallow)?;
            is_spare(bite, &five[1..3], region, sheet).then_some(bite[1])
        });
    }
}

/// Shows each five corners of a ring to `merge`, which may give one for the second and the third.
fn edit(region: &mut Region, ring: usize, merge: impl Fn(&Region, [DVec2; 5]) -> Option<DVec2>) {
    let mut at = 0;
    while let count @ 5.. = region.rings[ring].len()
        && at < count
    {
        let five = std::array::from_fn(|on| region.rings[ring][(at + on) % count]);
        if let Some(corner) = merge(region, five) {
            region.rings[ring][(at + 1) % count] = corner;
            region.rings[ring].remove((at + 2) % count);
        } else {
            at += 1;
        }
    }
}

fn juts(before: DVec2, corner: DVec2, after: DVec2) -> bool {
    (corner - before).perp_dot(after - corner) < 0.0
}

/// The notch at the third corner, if it lies between two that jut.
fn notch([a, b, c, d, e]: [DVec2; 5]) -> Option<Bite> {
    (juts(a, b, c) && !juts(b, c, d) && juts(c, d, e)).then_some([b, c, d])
}

/// The tip over the second edge, if both its ends jut, and gently.
fn tip([a, b, c, d, _]: [DVec2; 5]) -> Option<Bite> {
    let (before, middle, after) = (b - a, c - b, d - c);
    let is_gentle =
        || before.normalize().dot(after.normalize()) > SHARPEST && before.dot(middle) > 0.0;
    (juts(a, b, c) && juts(b, c, d) && is_gentle()).then(|| {
        let tip = b + before * (middle.perp_dot(after) / before.perp_dot(after));
        [b, tip.as_vec2().as_dvec2(), c]
    })
}

/// Whether a bite can be taken from a region, where it replaces the edges along a `chain`.
fn is_spare(bite: Bite, chain: &[DVec2], region: &Region, sheet: &Vicinity) -> bool {
    let rect = Rect::around(bite).grown(2.0 * ON_RIM);
    let is_near = |edge: &[DVec2; 2]| rect.meets(&Rect::between(*edge));
    let is_other = |edge: &[DVec2; 2]| !edge.iter().any(|end| chain.contains(end));
    let touches = |edge: [DVec2; 2]| {
        convex::contains(&bite, edge[0])
            || convex::contains(&[bite[2], bite[1], bite[0]], edge[0])
            || convex::sides_are_within(&bite, edge, 2.0 * ON_RIM)
    };
    let is_under = |edge| {
        let mut middles = chain.windows(2).map(|pair| pair[0].midpoint(pair[1]));
        middles.any(|middle| nearest_on(edge, middle).distance(middle) < ON_RIM)
    };
    let mut is_on_rim = false;
    sheet.edges_in(&rect, |edge| is_on_rim |= is_under(edge));
    !is_on_rim && !region.edges().filter(is_near).filter(is_other).any(touches)
}
