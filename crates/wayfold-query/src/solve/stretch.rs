//! The first part of the smoothed route between two places.

use wayfold_core::Cost;

use super::SOLVER;
use crate::search::{Context, Scratch};
use crate::smooth::{Corner, Segment, Smoothed};
use crate::{Nearest, Request, RequestError, Route, write};

/// A stretch is between these shares of the route that was smoothed for it. The last part is left
/// off, since its bends depend on where the look ahead happened to stop.
const SHARES: [f64; 2] = [0.15, 0.7];

/// What the search toward some place ahead found.
pub(crate) enum Ahead {
    Unreachable,
    /// The route has no bend at which a stretch could end.
    Straight,
    /// A stretch, and where it ends.
    Stretch(Route, Nearest),
}

/// The stretch from the first of `ends` toward the second: all the way if that is the goal, and
/// otherwise as far as a bend.
pub(crate) fn stretch(
    context: &Context<'_>,
    ends: [Nearest; 2],
    is_goal: bool,
) -> Result<Ahead, RequestError> {
    let (request, mut scratch) =
        (Request::new(ends[0].point, ends[1].point), Scratch::new(&SOLVER));
    let solver = scratch.get();
    if !solver.begin_between(context, &request, ends) {
        return Ok(Ahead::Unreachable);
    }
    solver.finish(context, &request)?;
    let (smoothed @ Smoothed { corners, .. }, units) = solver.smoothed();
    if is_goal {
        return Ok(Ahead::Stretch(write::smoothed_route(context, smoothed, units), ends[1]));
    }

    let whole: f64 = corners.iter().map(|corner| corner.cost).sum();
    let mut cost = whole;
    for (at, pair) in corners.windows(2).enumerate().rev() {
        cost -= pair[1].cost;
        if at == 0 || cost < SHARES[0] * whole {
            break;
        }
        if let Some(mut end) =
            (cost <= SHARES[1] * whole).then(|| next_start(context, &pair[0], &pair[1])).flatten()
        {
            let share = Cost::new((f64::from(units.units()) * cost / whole) as u32);
            let route = write::smoothed_route(
                context,
                Smoothed { corners: &corners[..=at], ..smoothed },
                share,
            );
            end.point = route.points[route.points.len() - 1];
            return Ok(Ahead::Stretch(route, end));
        }
    }
    Ok(Ahead::Straight)
}

/// Where the next stretch would start, if one can at this corner.
fn next_start(context: &Context<'_>, corner: &Corner, next: &Corner) -> Option<Nearest> {
    match (corner.segment, next.segment) {
        (Segment::Edge([_, node]), _) | (Segment::Line, Segment::Edge([node, _]))
            if corner.graph == next.graph =>
        {
            Some(context.at_node(wayfold_region::Address::new(corner.graph, node)))
        }
        (Segment::Line | Segment::Stride(_), Segment::Line | Segment::Stride(_))
            if corner.graph == next.graph =>
        {
            context
                .layer
                .node_under(corner.graph, corner.point)
                .filter(|found| context.layer.is_open(context.address(found)))
        }
        _ => None,
    }
}
