//! The openings between walls that a short walk passes through, seen from above.

use glam::DVec2;
use wayfold_core::internal::LeanSort;
use wayfold_navmesh::internal::Shadow;

/// How many of the walls nearest to a walk are tried on each side: for the narrowest opening, and for
/// the one at its middle.
const MOST_POSTS: usize = 48;
const MOST_MIDDLE_POSTS: usize = 12;

/// An opening that is so many times as wide as the narrowest is the room that the door leads into.
const ROOM: f64 = 2.5;

/// Nobody slips out between two openings where the walls are this near all the way, in metres.
const SEALED: f64 = 0.15;

/// A line from a wall on the left of a walk to one on its right.
type Span = [DVec2; 2];

/// The narrowest opening up to `widest`, and the one nearest to the walk's middle if that leads
/// anywhere else. A door is most likely at the middle of its link, and some other wall may stand by it.
pub(super) fn openings(
    shadows: &[Shadow],
    walk: [DVec2; 2],
    widest: f64,
) -> impl Iterator<Item = Span> + use<> {
    let mut walls: Vec<_> = shadows.iter().map(|wall| (wall.distance(walk), wall)).collect();
    walls.lean_sort_by(|a, b| a.0.total_cmp(&b.0));
    let [left, right] = [1.0, -1.0].map(|side: f64| {
        let is_beside = |wall: &&Shadow| {
            wall.corners().iter().any(|&at| side * (walk[1] - walk[0]).perp_dot(at - walk[0]) > 0.0)
        };
        Vec::from_iter(walls.iter().map(|&(_, wall)| wall).filter(is_beside).take(MOST_POSTS))
    });
    let first = narrowest([&left, &right], walk).filter(|&span| width(span) <= widest);
    let second = first.and_then(|first| {
        let other = midmost([&left, &right], walk, widest.min(ROOM * width(first)))?;
        let is_sealed = |side: usize| {
            let points = (1..8).map(|at| first[side].lerp(other[side], f64::from(at) / 8.0));
            { points }.all(|at| shadows.iter().any(|wall| wall.nearest(at).distance(at) <= SEALED))
        };
        (!(is_sealed(0) && is_sealed(1))).then_some(other)
    });
    first.into_iter().chain(second)
}

fn narrowest([left, right]: [&[&Shadow]; 2], walk: [DVec2; 2]) -> Option<Span> {
    let from_corners = |near: &[&Shadow], far: &[&Shadow]| {
        let posts = near.iter().flat_map(|wall| wall.corners());
        Vec::from_iter(
            posts.flat_map(|&post| far.iter().map(move |wall| [post, wall.nearest(post)])),
        )
    };
    // Along a passage there is no corner near the walk.
    let middle = walk[0].midpoint(walk[1]);
    let abreast = [left.first()?, right.first()?].map(|wall| wall.nearest(middle));
    let from_right = from_corners(right, left).into_iter().map(|[post, end]| [end, post]);
    let spans = [abreast].into_iter().chain(from_corners(left, right)).chain(from_right);
    spans.filter(|&span| crosses(span, walk)).min_by(|&a, &b| width(a).total_cmp(&width(b)))
}

/// Of the shortest lines between two walls, the one that crosses the walk nearest to its middle.
fn midmost([left, right]: [&[&Shadow]; 2], walk: [DVec2; 2], widest: f64) -> Option<Span> {
    let middle = walk[0].midpoint(walk[1]);
    let shortest = |near: &Shadow, far: &Shadow| {
        let post = near.nearest(far.nearest(near.nearest(middle)));
        let end = far.nearest(post);
        (near.nearest(end).distance(post) < 0.01).then_some([post, end])
    };
    let spans = left.iter().take(MOST_MIDDLE_POSTS).flat_map(|near| {
        right.iter().take(MOST_MIDDLE_POSTS).filter_map(move |far| shortest(near, far))
    });
    let centimetres = |span @ [a, b]: Span| {
        let along = (walk[1] - walk[0]).normalize();
        [((b - a).perp_dot(middle - a) / (b - a).perp_dot(along)).abs(), width(span)]
            .map(|it| (100.0 * it) as u32)
    };
    spans
        .filter(|&span| width(span) <= widest && crosses(span, walk))
        .min_by_key(|&span| centimetres(span))
}

fn width([a, b]: Span) -> f64 {
    a.distance(b)
}

/// Whether two segments cross or touch.
pub(crate) fn crosses(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    let parts = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        let [a, b] = ends.map(|end| (to - from).perp_dot(end - from));
        a * b <= 0.0 && a != b
    };
    parts(first, second) && parts(second, first)
}
