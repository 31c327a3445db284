//! The open cells that the walls of a hand-made building shut in.
//!
//! A point there snaps to the terrain, which leads nowhere. So each such pocket is linked to one of
//! the building's waypoints. One alone makes it a dead end, which offers no way past the building's
//! own edges and gates.

use std::ops::Range;

use glam::{Vec2, Vec3Swizzles};
use hashbrown::{HashMap, HashSet};
use wayfold_core::{EdgeList, Graph, GraphId, NodeId};
use wayfold_link::{Link, LinkEnd};

use super::Structure;
use super::ground::Ground;
use super::joins::{Cells, Openings};

/// The column and row of a cell.
type Cell = (u32, u32);

/// Where the alleys meet the grid.
pub(super) struct Outlets<'a> {
    alleys: &'a EdgeList,
    by_cell: HashMap<Cell, Vec<NodeId>>,
    by_waypoint: Vec<Vec<Cell>>,
}

impl<'a> Outlets<'a> {
    pub(super) fn new(
        alleys: &'a EdgeList,
        links: &[(NodeId, Link)],
        ground: Ground<'_>,
        terrain: GraphId,
    ) -> Self {
        let (mut by_cell, mut by_waypoint) =
            (HashMap::<_, Vec<_>>::new(), vec![Vec::new(); alleys.node_count()]);
        for (waypoint, link) in links {
            if let LinkEnd::Via(graph, node, _) = link.to
                && graph == terrain
            {
                let cell = ground.terrain.column_and_row(node);
                by_cell.entry(cell).or_default().push(*waypoint);
                by_waypoint[waypoint.index()].push(cell);
            }
        }
        Self { alleys, by_cell, by_waypoint }
    }

    /// Whether an alley leads from any of these cells to one outside `area`.
    fn lead_out(&self, cells: &[Cell], area: &[Range<u32>; 2]) -> bool {
        let starts = cells.iter().filter_map(|cell| self.by_cell.get(cell)).flatten();
        let (mut due, mut seen) = (starts.copied().collect::<Vec<_>>(), HashSet::new());
        while let Some(waypoint) = due.pop() {
            if self.by_waypoint[waypoint.index()].iter().any(|&cell| !holds(area, cell)) {
                return true;
            }
            let onward = self.alleys.edges_from(waypoint).iter().map(|(_, edge)| edge.node);
            due.extend(onward.filter(|&next| seen.insert(next)));
        }
        false
    }
}

/// The links between a building and its pockets.
pub(super) fn links(
    structure: &Structure,
    ground: Ground<'_>,
    openings: &mut Openings<'_>,
    outlets: &Outlets<'_>,
    terrain: GraphId,
) -> Vec<Link> {
    let (graph, mut links) = (structure.building.graph(), Vec::new());
    let is_hand_made = !structure.is_road() && !structure.building.is_generated();
    let Some(geometry) = graph.geometry().filter(|_| is_hand_made) else { return links };
    let area = ground.terrain.cells_under(geometry.bounds());
    let mut is_done = HashSet::new();
    for (node, &point) in (0..).map(NodeId).zip(graph.edge_list().positions()) {
        let is_indoors = structure.plot.contains(point.xz()) && !graph.is_removed(node);
        let Some(rise) = ground.rise(point).filter(|_| is_indoors) else { continue };
        let joins = openings.joins(ground, point.xz(), Vec2::ZERO, ground.gauge.most_radius);
        let cell = |node| ground.terrain.column_and_row(node);
        let Some(first) = joins.iter().map(|join| cell(join.node)).find(|&at| holds(&area, at))
        else {
            continue;
        };
        let Some(pocket) = pocket(openings.cells(), first, &area, &mut is_done) else { continue };
        if !outlets.lead_out(&pocket, &area) {
            let inside = joins.iter().filter(|join| pocket.contains(&cell(join.node)));
            links
                .extend(inside.map(|join| {
                    join.link(LinkEnd::Node(structure.id, node), point, rise, terrain)
                }));
        }
    }
    links
}

/// The open cells joined to `first`, unless they reach out of `area` or have been found before.
fn pocket(
    grid: Cells<'_>,
    first: Cell,
    area: &[Range<u32>; 2],
    is_done: &mut HashSet<Cell>,
) -> Option<Vec<Cell>> {
    is_done.insert(first).then_some(())?;
    let (mut cells, mut next, mut is_shut_in) = (vec![first], 0, true);
    while let Some(&(x, z)) = cells.get(next) {
        next += 1;
        let beside = [(x + 1, z), (x.wrapping_sub(1), z), (x, z + 1), (x, z.wrapping_sub(1))];
        for cell in beside.into_iter().filter(|&(x, z)| grid.is_open(x, z)) {
            is_shut_in &= holds(area, cell);
            cells.extend((holds(area, cell) && is_done.insert(cell)).then_some(cell));
        }
    }
    is_shut_in.then_some(cells)
}

fn holds([columns, rows]: &[Range<u32>; 2], (column, row): Cell) -> bool {
    columns.contains(&column) && rows.contains(&row)
}
