//! The straight pieces of a walk over some nodes of one graph, from which smoothing starts.

use glam::Vec3;
use wayfold_core::NodeId;
use wayfold_navmesh::Router;

use crate::layer::{Layer, Nodes};

/// A straight piece of a walk. Each starts where the one before ends.
#[derive(Clone, Copy, Debug)]
pub enum Piece {
    /// A line to this point, which may lie beyond a seam.
    Line(Vec3),
    /// A line to this point that no shortcut can better.
    Taut(Vec3),
    /// An edge that the graph lists.
    Edge([NodeId; 2]),
}

/// Memory that [`Layer::pieces`] reuses.
#[derive(Debug, Default)]
pub struct PieceMemory(Router);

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
        memory: &mut PieceMemory,
        mut visit: impl FnMut(Piece, f64),
    ) {
        match self.nodes(graph) {
            Some(Nodes::Cells(grid)) => grid.turns(nodes, |to, cost| visit(Piece::Line(to), cost)),
            Some(Nodes::Floors(floors)) => {
                floors.straighten(&mut memory.0, ends, nodes, |to, cost| {
                    visit(Piece::Taut(to), cost);
                });
            }
            Some(Nodes::Listed(cut)) => {
                for &step @ [from, to] in nodes.array_windows() {
                    visit(Piece::Edge(step), cut.step_cost(from, to));
                }
            }
            None => {}
        }
    }
}
