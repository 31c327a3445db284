//! The straight pieces of a walk over some nodes of one graph, from which smoothing starts.

use std::cell::Cell;

use glam::Vec3;
use wayfold_core::NodeId;
use wayfold_navmesh::Router;
use wayfold_navmesh::internal::Stride;

use crate::layer::{Layer, Nodes};

/// A straight piece of a walk. Each starts where the one before ends.
#[derive(Clone, Copy, Debug)]
pub enum Piece {
    /// A line to this point, which may lie beyond a seam.
    Line(Vec3),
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

/// Lends the thread's router, so that a warm query allocates none.
pub(super) fn with_router<T>(work: impl FnOnce(&mut Router) -> T) -> T {
    thread_local! {
        static SPARE: Cell<Option<Box<Router>>> = const { Cell::new(None) };
    }
    let mut router = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let done = work(&mut router);
    let _ = SPARE.try_with(|spare| spare.set(Some(router)));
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
            Some(Nodes::Cells(grid)) => grid.turns(nodes, |to, cost| visit(Piece::Line(to), cost)),
            Some(Nodes::Mesh(mesh)) => with_router(|router| {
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
        along.length() * self.profile.area_cost(stride.area)
            + f64::from(self.profile.climb_cost) * along.y.max(0.0)
    }
}
