//! Searches a graph type of our own: stepping stones in a ring, whose edges are never stored.

use std::task::Poll;

use wayfold_core::{
    CostFloor, Direction, Edge, Euclidean, Graph, NodeId, Probe, Snap, Vec3, astar,
};

struct Ring {
    stones: u32,
}

impl Graph for Ring {
    fn node_count(&self) -> usize {
        self.stones as usize
    }

    fn position(&self, node: NodeId) -> Vec3 {
        let (sin, cos) = (node.0 as f32 / self.stones as f32 * std::f32::consts::TAU).sin_cos();
        10.0 * Vec3::new(cos, 0.0, sin)
    }

    fn neighbours(&self, node: NodeId, _: Direction, mut visit: impl FnMut(Edge)) -> Poll<()> {
        for turn in [1, self.stones - 1] {
            let next = NodeId((node.0 + turn) % self.stones);
            visit(Edge::new(next, self.offset(node, next).length()));
        }
        Poll::Ready(())
    }

    fn nearest(&self, probe: &Probe<'_>) -> Option<Snap> {
        let turns = probe.point.z.atan2(probe.point.x) / std::f32::consts::TAU + 1.0;
        let node = NodeId((turns * self.stones as f32).round() as u32 % self.stones);
        let position = self.position(node);
        probe.reaches(position).then_some(Snap::new(node, position))
    }

    fn cost_floor(&self) -> CostFloor {
        CostFloor::at_rate(1.0)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ring = Ring { stones: 24 };
    let goal = ring.nearest(&Probe::new([0.0, 0.0, -9.0], 2.0)).ok_or("no stone is near")?;
    let path = astar(&ring, NodeId(0), goal.node, &Euclidean)?.found().ok_or("no path")?;
    println!("{:.2} m over {:?}", path.cost, path.nodes);
    Ok(())
}
