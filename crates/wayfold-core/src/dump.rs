//! A graph as stable text.

use std::fmt::{self, Write};

use crate::{AreaId, Direction, Edge, Graph, Limits, NodeId};

/// Any graph as text for a snapshot test: a line for each node, then a line for each edge that
/// leaves it.
///
/// The text depends only on the graph, not on the order in which it lists edges, and numbers are
/// rounded to three decimals. Its format is stable between releases.
///
/// ```
/// use wayfold_core::{Edge, EdgeList, NodeId, Vec3, dump_graph};
///
/// let edge = (NodeId(0), Edge::new(NodeId(1), 2.0));
/// let graph = EdgeList::new(vec![Vec3::ZERO, Vec3::X], [edge]).unwrap();
/// assert_eq!(dump_graph(&graph), "0 (0, 0, 0)\n  -> 1 cost 2\n1 (1, 0, 0)\n");
/// ```
pub fn dump_graph(graph: &impl Graph) -> String {
    let mut text = String::new();
    for node in (0..graph.node_count() as u32).map(NodeId) {
        write_node(&mut text, graph, node).expect("a string takes any text");
    }
    text
}

fn write_node(text: &mut String, graph: &impl Graph, node: NodeId) -> fmt::Result {
    let [x, y, z] = graph.position(node).to_array().map(rounded);
    write!(text, "{node} ({x}, {y}, {z})")?;
    if let Some(region) = graph.region_id(node) {
        write!(text, " region {region}")?;
    }
    let mut edges = Vec::new();
    if graph.neighbours(node, Direction::Forward, |edge| edges.push(edge)).is_pending() {
        return writeln!(text, " pending");
    }
    writeln!(text)?;
    edges.sort_by(|a, b| (a.node.cmp(&b.node)).then(a.cost.total_cmp(&b.cost)));
    edges.iter().try_for_each(|edge| write_edge(text, edge, graph.gate_names()))
}

fn write_edge(text: &mut String, edge: &Edge, gates: &[String]) -> fmt::Result {
    write!(text, "  -> {} cost {}", edge.node, rounded(edge.cost))?;
    if edge.area != AreaId::GROUND {
        write!(text, " area {}", edge.area)?;
    }
    if let Some(gate) = edge.gate.and_then(|gate| gates.get(gate.index())) {
        write!(text, " gate {gate:?}")?;
    }
    let Limits { width, headroom, step, slope } = edge.limits;
    let measures = [("width", width), ("headroom", headroom), ("step", step), ("slope", slope)];
    for (name, measure) in measures {
        if measure.is_finite() && rounded(measure) != 0.0 {
            write!(text, " {name} {}", rounded(measure))?;
        }
    }
    writeln!(text)
}

/// Adding zero turns -0 into 0.
fn rounded(number: impl Into<f64>) -> f64 {
    (number.into() * 1000.0).round() / 1000.0 + 0.0
}
