//! The nearest node that a point can walk to, across all graphs.

mod ground;
mod listed;
mod squeeze;

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::internal::{check, store_fields};
use wayfold_core::{Body, Bounds, End, Graph, GraphId, NodeId, Probe, Profile, Snap, Surface};
use wayfold_navmesh::internal::Regions;
use wayfold_terrain::Grid;

use crate::Place;
use crate::topology::{Graphs, Obstacles, Topology};

/// How much worse it is to move a point than to walk from it to its node.
const MOVE_PENALTY: f32 = 4.0;

/// Where a place meets the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Nearest {
    /// The node's graph.
    pub graph: GraphId,
    /// The nearest node that can be walked to.
    pub node: NodeId,
    /// Where that node is.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub position: Vec3,
    /// Where the place comes to stand: on the ground beneath it if that is walkable, and otherwise
    /// at the node, or on the way there.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub point: Vec3,
    /// How far that is from the place, in metres; 0 if it was on walkable ground already.
    pub moved: f32,
}

impl Nearest {
    /// A place that is exactly at a node.
    #[inline]
    pub fn at_node(graph: GraphId, node: NodeId, position: Vec3) -> Self {
        Self { graph, node, position, point: position, moved: 0.0 }
    }
}

store_fields!(Nearest { graph, node, position, point, moved }, |it: &Self| {
    [it.position, it.point].into_iter().try_for_each(|point| check::point("a place", point))
});

/// Snaps places for one profile.
#[derive(Clone, Copy)]
pub(crate) struct Snapper<'a> {
    pub(crate) topology: &'a Topology,
    pub(crate) grid: Option<&'a Grid>,
    pub(crate) mesh: Option<&'a Regions>,
    pub(crate) profile: &'a Profile,
    /// If not, the grid and the navmesh must have none near either.
    pub(crate) minds_obstacles: bool,
    /// Which end of a route the place is, if it is one.
    pub(crate) end: Option<End>,
}

impl Snapper<'_> {
    /// The best node of any graph, or of the graph numbered `only`.
    ///
    /// Ground on the place's own level beats ground below, and that beats ground above, however near
    /// their nodes. On one level, ground right under the place beats any that it has to be moved to. Then the nearest
    /// node wins, with a penalty for moving the place to get there.
    pub(crate) fn snap(&self, place: Place, within: f32, only: Option<u32>) -> Option<Nearest> {
        place.point.is_finite().then_some(())?;
        let (graphs, on_ground) = (&self.topology.graphs, self.on_ground(place, within, only));
        let is_settled = |found: &Nearest| found.moved == 0.0 && Regions::is_own(found.node);
        if !graphs.has_stored()
            || self.grid.is_some() && place.is_on_terrain
            || on_ground.as_ref().is_some_and(is_settled)
        {
            return on_ground;
        }
        let others = graphs.stored_in(place.surroundings(within + Probe::TOLERANCE));
        let others = others.filter(|(number, stored)| {
            only.is_none_or(|only| only == *number) && stored.graph.node_count() > 0
        });
        let on_others =
            others.filter_map(|(number, stored)| self.on_listed(number, stored, place, within));
        // The first of equals wins, so a building takes a tie with the ground that it stands on.
        on_others.chain(on_ground).reduce(|a, b| self.better(place.point, a, b))
    }

    fn better(&self, point: Vec3, first: Nearest, second: Nearest) -> Nearest {
        let rank = |found: &Nearest| {
            let (rise, step) =
                (found.point.y - point.y, self.profile.max_step.max(Probe::TOLERANCE));
            let level = if rise.abs() > step { rise.abs() } else { 0.0 };
            // On the navmesh a route does not go by way of the node.
            let walk = if Regions::is_own(found.node) {
                0.0
            } else {
                found.point.distance(found.position)
            };
            let is_aside = found.point.xz().distance(point.xz()) > Probe::TOLERANCE;
            (rise > step, level, is_aside, walk + (1.0 + MOVE_PENALTY) * found.moved)
        };
        if rank(&second) < rank(&first) { second } else { first }
    }

    /// Whether the walls of every graph but the one numbered `own` leave a straight walk free, for a
    /// body of no width.
    pub(crate) fn is_clear(&self, own: u32, from: Vec3, to: Vec3) -> bool {
        let (graphs, line) = (&self.topology.graphs, [from, to]);
        let around = Bounds::around(line).grown(self.profile.height);
        let meets_graph = || {
            graphs
                .stored_in(around)
                .any(|(number, stored)| number != own && stored.obstructs(line, self.profile))
        };
        // The navmesh has a building's own walls too.
        let has_walls = graphs
            .stored(own)
            .is_some_and(|stored| stored.solid.is_some() && stored.floors().is_none());
        let meets_floors = || match self.mesh.filter(|_| !has_walls) {
            Some(mesh) => own != Graphs::MESH && mesh.bare_layer().is_walled_off(from, to),
            None => {
                graphs.has_floors()
                    && self.topology.is_walled(line, 0.0, self.profile, |it| {
                        graphs.stored(it).is_some_and(|it| it.floors().is_some())
                    })
            }
        };
        let meets_occluder = || {
            self.grid.is_some_and(|grid| {
                own != Graphs::TERRAIN && own != Graphs::MESH && grid.obstructs(line, self.profile)
            })
        };
        !(meets_occluder() || graphs.has_stored() && meets_graph() || meets_floors())
    }

    fn obstacles(&self) -> Option<&Obstacles> {
        Some(&self.topology.obstacles)
            .filter(|obstacles| self.minds_obstacles && !obstacles.all.is_empty())
    }

    /// Whether no obstacle stands between two points, but for one that the first is inside.
    fn passes_obstacles(&self, from: Vec3, to: Vec3) -> bool {
        let thin = Body::new(0.0, self.profile.height);
        self.obstacles().is_none_or(|obstacles| {
            let is_around_start = |id| obstacles.across(thin, [from; 2]).any(|around| around == id);
            obstacles.across(thin, [from, to]).all(is_around_start)
        })
    }

    fn probe(&self, place: Place, within: f32) -> Probe<'_> {
        Probe::new(place.point, within).with_profile(self.profile)
    }
}

fn nearest(id: GraphId, graph: &(impl Graph + ?Sized), place: Place, snap: Snap) -> Nearest {
    let Snap { node, point, .. } = snap;
    Nearest { graph: id, node, position: graph.position(node), point, moved: moved(place, point) }
}

fn moved(place: Place, to: Vec3) -> f32 {
    Some(place.distance(to)).filter(|&moved| moved > Probe::TOLERANCE).unwrap_or(0.0)
}
