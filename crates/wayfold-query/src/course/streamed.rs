//! Travelling a plan where a streamed world lacks sectors: its waypoints, and the routes between those that are loaded.

use std::task::Poll;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::paged::{self, unwatched};
use wayfold_core::{End, LinkId, Search, SearchOptions, SectorGrid};
use wayfold_region::Address;
use wayfold_region::internal::{HierarchyExt, PlanExt, SectorsExt};

use crate::search::{Context, FlatGraph, NodePath, RequestEstimator};

use crate::{Agent, LegKind, Place, Plan, Request, RequestError, Route, World, solve};

/// A search that is confined to loaded ground gives up after the cells of this many sectors.
const MOST_SECTORS: f32 = 2.0;

impl Plan {
    /// Its start, its [portals](Self::portals), the ends of its links and its goal, each with how it is reached from
    /// the one before. They are true places, but the line between two of them need not be walkable.
    pub fn waypoints(&self) -> Vec<(Vec3, LegKind)> {
        let ([start, goal], layer) = (self.data.ends, &self.data.layer);
        let walk = |to: Address| LegKind::Walk { graph: layer.graph_id(to) };
        let mut all = vec![(start.point, LegKind::Walk { graph: start.graph })];
        for span in self.data.plan.spans() {
            all.extend(layer.hierarchy.far_end(span).map(|end| (end.point, walk(end.portal))));
            all.extend(layer.hierarchy.exit_of(span).map(|at| (layer.position(at), walk(at))));
            let Some(edge) = span.crossing.map(|crossing| layer.edge(crossing)) else { continue };
            if let Some((link, direction)) = edge.link {
                let attached = &layer.topology.links.all[link].attached;
                let (from, to) = attached.ends(direction);
                all.push((from.point, walk(edge.from)));
                all.push((to.point, LegKind::Link { link, kind: attached.link.kind }));
            }
            all.push((layer.position(edge.to), walk(edge.to)));
        }
        all.push((goal.point, LegKind::Walk { graph: goal.graph }));
        all.dedup_by(|next, last| next.0 == last.0 && matches!(next.1, LegKind::Walk { .. }));
        all
    }
}

impl World {
    /// Whether a link is there, and no gate shuts it to an agent. It takes no sector.
    pub fn is_link_open(&self, link: LinkId, agent: &Agent) -> bool {
        self.link(link).is_some_and(|attached| {
            let gate = attached.link.gate.as_ref().and_then(|name| self.gates().id(name));
            gate.is_none_or(|gate| self.gates().lets_through(gate, &agent.access))
        })
    }

    /// A route that takes no sector which the world lacks, between two places that may each be moved by `within`.
    ///
    /// It is the usual [route](Self::route) if that needs no more. Otherwise missing ground counts as void, so the answer
    /// depends on what is loaded, and the places must be within about a sector of each other.
    pub fn route_on_loaded_ground(
        &self,
        [from, to]: [Place; 2],
        within: f32,
        agent: &Agent,
    ) -> Result<Option<Route>, RequestError> {
        let request = Request::new(from, to).with_agent(agent.clone()).with_snap(within);
        unwatched(|| match (self.route(&request), self.sector_grid()) {
            (Err(RequestError::NotLoaded(_)), Some(grid)) => {
                paged::within(self.snapshot.pages(), || self.route_past_void(&request, to, grid))
            }
            (answer, _) => Ok(answer?.into_route().ok()),
        })
    }

    /// Searches node by node, since a region's table cannot be made from a part of its ground.
    fn route_past_void(
        &self,
        request: &Request,
        to: Place,
        grid: &SectorGrid,
    ) -> Result<Option<Route>, RequestError> {
        let (layer, within) = (self.layer(&request.agent)?, request.snap_distance(&self.snapshot));
        let context = Context::new(&self.snapshot, &layer, &request.agent);
        let start = layer.snap_end(request.from, within, End::Start);
        let Some((start, goal)) = start.zip(layer.snap_end(to, within, End::Goal)) else {
            return Ok(None);
        };

        let side = grid.bounds(Default::default()).size().xz();
        let cells = self.terrain().map_or(side, |terrain| side / terrain.cell_size());
        let options = SearchOptions::default()
            .with_max_nodes((MOST_SECTORS * cells.element_product()) as usize);
        let (flat, mut search) = (FlatGraph::new(&context), Search::default());
        let [first, last] = [start, goal].map(|end| flat.nodes.node(context.address(&end)));
        search.begin(first, &[last], options);
        let outcome = loop {
            if let Poll::Ready(it) = search.resume(&flat, &RequestEstimator(request), usize::MAX) {
                break it?;
            }
        };
        context.check()?;

        Ok(outcome.found().map(|end| {
            let mut path = NodePath::default();
            path.retrace(&context, &search, end);
            solve::along(&context, request, &path, [start, goal])
        }))
    }
}
