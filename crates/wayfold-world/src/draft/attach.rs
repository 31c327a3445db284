//! Attaching a link's ends: to nodes, or on floors to points.

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{AreaId, Bounds, Graph, GraphId, InvalidValue, LinkId, NodeId, Profile};
use wayfold_link::{Anchor, AttachedLink, Link, LinkEnd};
use wayfold_navmesh::internal::Regions;
use wayfold_terrain::Grid;

use crate::layer::Planner;
use crate::snap::Snapper;
use crate::topology::Topology;
use crate::{BuildError, Nearest};

/// What messages call a link: by its name, or else by how many were added before it.
pub fn link_name(position: usize, link: &Link) -> String {
    link.name.as_ref().map_or(format!("link {position}"), |name| format!("link {name:?}"))
}

/// Attaches links for the default profile. No obstacle may be near their ends.
#[derive(Clone, Copy)]
pub(crate) struct Attacher<'a> {
    pub(crate) topology: &'a Topology,
    pub(crate) grid: Option<&'a Grid>,
    pub(crate) profile: &'a Profile,
}

impl Attacher<'_> {
    /// `position` counts the links that were added before it.
    pub(crate) fn attach(
        self,
        id: LinkId,
        position: usize,
        link: Link,
    ) -> Result<AttachedLink, BuildError> {
        let name = || link_name(position, &link);
        let invalid =
            |cause: InvalidValue| BuildError::InvalidLink { link: id, cause: cause.of(name()) };
        link.validate().map_err(invalid)?;
        let within = self.topology.graphs.snap_distance();
        let near = |end, point: Vec3, only| {
            let loose = || BuildError::LooseLink { link: id, name: name(), end, point, within };
            let found = self.find(point, within, only).ok_or_else(loose)?;
            let mut anchor = if Regions::is_own(found.node) {
                Anchor::new(found.graph, Anchor::POINT, found.point, point, AreaId::GROUND)
            } else {
                self.anchor(end, found.graph, found.node, Some(point)).map_err(invalid)?
            };
            anchor.floor = found.point.y;
            Ok(anchor)
        };
        let attach_end = |end: &'static str, given: LinkEnd| match given {
            LinkEnd::Near(point) => near(end, point, None),
            LinkEnd::On(graph, point) => {
                near(end, point, Some(self.number(end, graph).map_err(invalid)?))
            }
            LinkEnd::Node(graph, node) => self.anchor(end, graph, node, None).map_err(invalid),
            LinkEnd::Via(graph, node, point) => {
                self.anchor(end, graph, node, Some(point)).map_err(invalid)
            }
            other => {
                Err(invalid(InvalidValue::new(end, format!("{other:?}"), "a point or a node")))
            }
        };
        let (from, to) = (attach_end("from", link.from)?, attach_end("to", link.to)?);
        Ok(AttachedLink::new(link, from, to))
    }

    /// An end that is on a floor stays there, even if only a smaller agent than the default one fits.
    /// For one that has to be moved, the navmesh around it is made.
    fn find(self, point: Vec3, within: f32, only: Option<u32>) -> Option<Nearest> {
        let Self { topology, grid, profile } = self;
        let snapper =
            Snapper { topology, grid, mesh: None, profile, minds_obstacles: false, end: None };
        let found = snapper.snap(point.into(), within, only);
        if let Some(floor) = snapper
            .on_faces(point, only)
            .filter(|it| found.is_none_or(|other| other.moved > 0.0 || other.point.y <= it.point.y))
        {
            return Some(floor);
        }
        let around = Bounds::around([point]).grown(within);
        if found.is_some_and(|it| it.moved == 0.0) || topology.scenery(around).is_empty() {
            return found;
        }
        let sketch = Planner { topology, grid, profile }.sketch(around);
        Snapper { mesh: sketch.as_ref(), ..snapper }.snap(point.into(), within, only)
    }

    fn number(self, end: &str, graph: GraphId) -> Result<u32, InvalidValue> {
        self.topology.graphs.number(graph).ok_or_else(|| foreign(end))
    }

    fn anchor(
        self,
        end: &str,
        id: GraphId,
        node: NodeId,
        point: Option<Vec3>,
    ) -> Result<Anchor, InvalidValue> {
        let stored = self.topology.graphs.stored(self.number(end, id)?);
        let expected = "a point, since the nodes of floors differ by profile";
        check::that(!Regions::is_own(node), format_args!("the `{end}` end"), "a node", expected)?;
        let ground = self.grid.filter(|_| stored.is_none());
        let graph =
            stored.map(|stored| &*stored.graph as &dyn Graph).or(ground.map(|grid| grid as _));
        let graph = graph.ok_or_else(|| foreign(end))?;
        let expected =
            format_args!("below {}, the number of nodes in its graph", graph.node_count());
        check::that(
            node.index() < graph.node_count(),
            format_args!("the `{end}` node"),
            node,
            expected,
        )?;
        let is_there = stored.is_none_or(|stored| !stored.is_removed(node));
        check::that(
            is_there,
            format_args!("the `{end}` node"),
            node,
            "one that has not been removed",
        )?;
        let area = ground.map_or(AreaId::GROUND, |grid| {
            let (column, row) = grid.terrain().column_and_row(node);
            grid.terrain().area(column, row)
        });
        let position = graph.position(node);
        let node = self
            .topology
            .structures
            .get(id)
            .map_or(node, |structure| structure.anchor(node, position).node);
        Ok(Anchor::new(id, node, position, point.unwrap_or(position), area))
    }
}

fn foreign(end: &str) -> InvalidValue {
    InvalidValue::new(format_args!("the `{end}` graph"), "unknown", "in this world")
}
