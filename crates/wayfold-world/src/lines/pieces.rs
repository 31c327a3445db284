//! The straight pieces of a walk over some nodes of one graph, from which smoothing starts.

use std::cell::Cell;

use glam::Vec3;
use wayfold_core::{Graph, NodeId};
use wayfold_navmesh::Router;
use wayfold_navmesh::internal::Stride;
use wayfold_terrain::internal::{Straightener, can_straighten, straighten};

use crate::layer::{Layer, Nodes};

/// A straight piece of a walk. Each starts where the one before ends.
#[derive(Clone, Copy, Debug)]
pub enum Piece {
    /// A line to this point, which may lie beyond a seam.
    Line(Vec3),
    /// A line on the grid to a bend that nothing would shorten while the ends of the walk stay.
    Bend(Vec3),
    /// A line on the navmesh, as short as it can be between the ends of the walk.
    Taut {
        /// Where it ends.
        to: Vec3,
        /// The number of the graph whose floor it is on.
        owner: u32,
        /// Whether the walk turns or ends there, seen from above.
        is_corner: bool,
    },
    /// An edge that the graph lists.
    Edge([NodeId; 2]),
}

/// What a thread keeps, so that a warm query allocates none of it.
#[derive(Default)]
pub(super) struct Memory {
    pub(super) router: Router,
    straightener: Straightener,
}

pub(super) fn with_memory<T>(work: impl FnOnce(&mut Memory) -> T) -> T {
    thread_local! {
        static SPARE: Cell<Option<Box<Memory>>> = const { Cell::new(None) };
    }
    let mut memory = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let done = work(&mut memory);
    let _ = SPARE.try_with(|spare| spare.set(Some(memory)));
    done
}

impl Layer {
    /// Visits the pieces of the walk over some nodes, each with its cost. It runs from the first node
    /// to the last if the graph [keeps its nodes](Self::keeps_nodes). If not, it runs between `ends`,
    /// and its nodes may be of several regions.
    #[inline]
    pub fn pieces(
        &self,
        graph: u32,
        nodes: &[NodeId],
        ends: [Vec3; 2],
        mut visit: impl FnMut(Piece, f64),
    ) {
        match self.nodes(graph) {
            // A compact world's path has detours, which may go round blocked cells.
            Some(Nodes::Cells(grid)) if self.topology.is_exact() && can_straighten(grid) => {
                let (rate, mut from) =
                    (grid.rate_throughout().unwrap_or(1.0), grid.position(nodes[0]));
                let end = grid.position(nodes[nodes.len() - 1]);
                with_memory(|memory| {
                    straighten(grid, nodes, &mut memory.straightener, |to| {
                        let length =
                            std::mem::replace(&mut from, to).as_dvec3().distance(to.as_dvec3());
                        visit(
                            if to == end { Piece::Line(to) } else { Piece::Bend(to) },
                            rate * length,
                        );
                    });
                });
            }
            Some(Nodes::Cells(grid)) => grid.turns(nodes, |to, cost| visit(Piece::Line(to), cost)),
            Some(Nodes::Mesh(mesh)) => with_memory(|Memory { router, .. }| {
                let mut from = ends[0];
                mesh.straighten(
                    router,
                    ends,
                    nodes,
                    |stride @ Stride { to, owner, is_corner, .. }| {
                        visit(
                            Piece::Taut { to, owner, is_corner },
                            self.stride_cost(std::mem::replace(&mut from, to), &stride),
                        );
                    },
                );
            }),
            Some(Nodes::Listed(cut)) => {
                for &step @ [from, to] in nodes.array_windows() {
                    visit(Piece::Edge(step), cut.step_cost(from, to));
                }
            }
            None => {}
        }
    }

    #[inline]
    pub(super) fn stride_cost(&self, from: Vec3, stride: &Stride) -> f64 {
        let along = stride.to.as_dvec3() - from.as_dvec3();
        let climb = if along.y > 0.0 { f64::from(self.profile.climb_cost) * along.y } else { 0.0 };
        along.length() * self.profile.area_cost(stride.area) + climb
    }
}
