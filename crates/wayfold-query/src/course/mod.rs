//! A plan that is refined a stretch at a time.

mod streamed;

use std::sync::Arc;

use glam::Vec3Swizzles;
use wayfold_core::internal::check;
use wayfold_core::{Body, GraphId, NodeId};
use wayfold_region::internal::{HierarchyExt, PlanExt, SectorsExt};

use crate::search::Context;
use crate::solve::Ahead;
use crate::{Agent, Nearest, Plan, RequestError, Route, World, solve};

/// How many more of the plan's regions each stretch looks through.
const REGIONS: usize = 8;

/// How far a place at the edge of the navmesh may move when it is snapped again, in metres.
const ROUNDING: f32 = 0.01;

/// How far an agent has come along a [`Plan`].
///
/// It keeps 12 bytes for each region and no part of any world, so the plan and its snapshot can be
/// dropped. A clone shares those bytes.
///
/// ```
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{Agent, Request, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(300, 200)?))?;
/// let request = Request::new([1.0, 1.0], [290.0, 120.0]);
/// let mut course = world.plan(&request)?.into_route()?.course();
/// while let Some(stretch) = course.next_stretch(&world, &Agent::new())? {
///     assert_eq!(stretch.points().len(), 2);
/// }
/// assert!(course.is_finished());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// Where the plan leaves each region but the last.
    exits: Arc<[(GraphId, NodeId)]>,
    /// How many of them the last stretch looked past.
    seen: usize,
    /// Where the next stretch starts, unless there is none.
    at: Option<Nearest>,
    goal: Nearest,
    remaining: f64,
}

wayfold_core::internal::store_fields!(Course { exits, seen, at, goal, remaining }, |it: &Self| {
    check::that(it.seen < 1 << 30, "the regions behind a course", it.seen, "fewer")
});

impl Plan {
    /// A cursor at its start.
    pub fn course(&self) -> Course {
        let ([start, goal], layer) = (self.data.ends, &self.data.layer);
        let stretches = self.data.plan.spans().chunk_by(|a, b| a.region == b.region);
        let exits = stretches.flat_map(|inside| {
            // The end of a coarse part counts for each region that it stands for.
            let far = inside.iter().filter_map(|span| layer.hierarchy.far_end(span));
            let last = inside.last().and_then(|span| layer.hierarchy.exit_of(span));
            far.flat_map(|end| std::iter::repeat_n(end.portal, end.regions)).chain(last)
        });
        let exits = exits
            .filter(|&exit| layer.keeps_id(exit))
            .map(|exit| (layer.graph_id(exit), exit.node))
            .collect();
        Course { exits, seen: 0, at: Some(start), goal, remaining: self.cost }
    }
}

impl Course {
    /// The smoothed route through the next few regions, from where the last stretch ended. It ends
    /// at a bend or at the goal, and never on a link, so a long straight line is one stretch.
    ///
    /// `world` may be a later snapshot than the plan's: the stretch is valid in it, and goes round
    /// what has come in the way. There is none once the course [is finished](Self::is_finished), or
    /// if its goal can no longer be reached from where the last ended. A new plan then says why.
    ///
    /// In a streamed world it takes only the sectors of that stretch, and stays where it is while they are missing.
    pub fn next_stretch(
        &mut self,
        world: &World,
        agent: &Agent,
    ) -> Result<Option<Route>, RequestError> {
        let mut next = self.clone();
        let stretch = world.snapshot.watch(|| next.advance(world, agent))?;
        *self = next;
        Ok(stretch)
    }

    fn advance(&mut self, world: &World, agent: &Agent) -> Result<Option<Route>, RequestError> {
        let layer = world.layer(agent)?;
        let context = Context::new(&world.snapshot, &layer, agent);
        let Some(start) = self.at.and_then(|at| renewed(&context, at)) else { return Ok(None) };
        let (mut seen, mut stride) = (self.seen, REGIONS);
        loop {
            seen += stride;
            // A short last stretch is not worth a search of its own.
            let exit = self.exits.get(seen).filter(|_| seen + REGIONS / 2 < self.exits.len());
            let aim = match exit {
                Some(&(graph, node)) => open_node(&context, graph, node),
                None => renewed(&context, self.goal),
            };
            let toward = |is_whole| {
                aim.map_or(Ok(Ahead::Unreachable), |aim| {
                    solve::stretch(&context, [start, aim], is_whole)
                })
            };
            let ahead = match toward(exit.is_none())? {
                // To look on until the line bends might take a sector after another.
                Ahead::Straight if world.snapshot.pages().is_some() => toward(true)?,
                ahead => ahead,
            };
            layer.topology.check_sectors()?;
            match ahead {
                Ahead::Stretch(route, end) => {
                    let left = self.remaining - world.cost_scale().metres(route.units());
                    (self.seen, self.at) = (seen, exit.map(|_| end));
                    self.remaining = exit.map_or(0.0, |_| left.max(0.0));
                    return Ok(Some(route));
                }
                Ahead::Straight => stride = seen - self.seen + REGIONS,
                Ahead::Unreachable if exit.is_some() => stride = 1,
                Ahead::Unreachable => return Ok(None),
            }
        }
    }

    /// Whether the last stretch has been handed out.
    pub fn is_finished(&self) -> bool {
        self.at.is_none()
    }

    /// About what the plan costs after the stretches that have been handed out.
    pub fn remaining_cost(&self) -> f64 {
        self.remaining
    }

    /// Where the last stretch ends.
    pub fn goal(&self) -> Nearest {
        self.goal
    }
}

/// A node of some snapshot, if this one has it and the agent can stand there.
fn open_node(context: &Context<'_>, graph: GraphId, node: NodeId) -> Option<Nearest> {
    let address = context.topology.find_address(graph, node)?;
    context.layer.is_open(address).then(|| context.at_node(address))
}

/// A place that was snapped on some snapshot, if it still leads to its node. The terrain may have
/// risen or sunk there.
fn renewed(context: &Context<'_>, old: Nearest) -> Option<Nearest> {
    let (is_on_grid, position) = (
        context.layer.grid_of(context.address(&old).graph).is_some(),
        open_node(context, old.graph, old.node).map(|it| it.position),
    );
    if position == Some(old.position) && context.layer.keeps_nodes(context.address(&old).graph) {
        let thin = Body::new(0.0, context.layer.profile.height);
        let is_covered = || context.topology.obstacles.block(thin, [old.point, old.position]);
        return (is_on_grid || !is_covered()).then_some(old);
    }
    let (place, within) = (old.point, context.layer.profile.max_step);
    let place = if is_on_grid { place.xz().into() } else { place.into() };
    let (found, _) = context.snap(place, within)?;
    (found.point.xz().distance(old.point.xz()) <= ROUNDING).then_some(found)
}
