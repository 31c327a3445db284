//! Attaching a link's ends to nodes.

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{AreaId, Graph, GraphId, InvalidValue, LinkId, NodeId};
use wayfold_link::{Anchor, AttachedLink, Link, LinkEnd};

use crate::BuildError;
use crate::snap::Snapper;

/// `position` counts the links that were added before it.
pub(crate) fn attach(
    snapper: Snapper<'_>,
    id: LinkId,
    position: usize,
    link: Link,
) -> Result<AttachedLink, BuildError> {
    let name = || link_name(position, &link);
    let invalid =
        |cause: InvalidValue| BuildError::InvalidLink { link: id, cause: cause.of(name()) };
    link.validate().map_err(invalid)?;

    let within = snapper.graphs.snap_distance();
    let near = |end, point: Vec3, only| {
        let found = snapper.snap(point.into(), within, only);
        let loose = || BuildError::LooseLink { link: id, name: name(), end, point, within };
        let found = found.ok_or_else(loose)?;
        let mut anchor = if snapper.is_on_floors(found.graph) {
            Anchor::new(found.graph, found.node, found.point, point, AreaId::GROUND)
        } else {
            anchor(snapper, end, found.graph, found.node, Some(point)).map_err(invalid)?
        };
        anchor.floor = found.point.y;
        Ok(anchor)
    };
    let attach_end = |end: &'static str, given: LinkEnd| match given {
        LinkEnd::Near(point) => near(end, point, None),
        LinkEnd::On(graph, point) => {
            near(end, point, Some(number(snapper, end, graph).map_err(invalid)?))
        }
        LinkEnd::Node(graph, node) => anchor(snapper, end, graph, node, None).map_err(invalid),
        LinkEnd::Via(graph, node, point) => {
            anchor(snapper, end, graph, node, Some(point)).map_err(invalid)
        }
        other => Err(invalid(InvalidValue::new(end, format!("{other:?}"), "a point or a node"))),
    };
    let (from, to) = (attach_end("from", link.from)?, attach_end("to", link.to)?);
    Ok(AttachedLink::new(link, from, to))
}

/// What messages call a link: by its name, or else by how many were added before it.
pub fn link_name(position: usize, link: &Link) -> String {
    link.name.as_ref().map_or(format!("link {position}"), |name| format!("link {name:?}"))
}

fn number(snapper: Snapper<'_>, end: &str, graph: GraphId) -> Result<u32, InvalidValue> {
    snapper.graphs.number(graph).ok_or_else(|| foreign(end))
}

fn foreign(end: &str) -> InvalidValue {
    InvalidValue::new(format_args!("the `{end}` graph"), "unknown", "in this world")
}

fn anchor(
    snapper: Snapper<'_>,
    end: &str,
    id: GraphId,
    node: NodeId,
    point: Option<Vec3>,
) -> Result<Anchor, InvalidValue> {
    let stored = snapper.graphs.stored(number(snapper, end, id)?);
    let expected = "a point, since the nodes of floors differ by profile";
    check::that(!snapper.is_on_floors(id), format_args!("the `{end}` end"), "a node", expected)?;
    let ground = snapper.grid.filter(|_| stored.is_none());
    let graph = stored.map(|stored| &*stored.graph as &dyn Graph).or(ground.map(|grid| grid as _));
    let graph = graph.ok_or_else(|| foreign(end))?;
    let expected = format_args!("below {}, the number of nodes in its graph", graph.node_count());
    check::that(
        node.index() < graph.node_count(),
        format_args!("the `{end}` node"),
        node,
        expected,
    )?;
    let is_there = stored.is_none_or(|stored| !stored.is_removed(node));
    check::that(is_there, format_args!("the `{end}` node"), node, "one that has not been removed")?;

    let area = ground.map_or(AreaId::GROUND, |grid| {
        let (column, row) = grid.terrain().column_and_row(node);
        grid.terrain().area(column, row)
    });
    let position = graph.position(node);
    Ok(Anchor::new(id, node, position, point.unwrap_or(position), area))
}
