//! Estimates of the cost that remains, which steer A*.

use crate::{Graph, NodeId};

/// Guesses the cost between two nodes, in metres of plain ground.
pub trait Estimator<G: ?Sized> {
    /// The guess. It must be finite and not negative.
    fn estimate(&self, graph: &G, from: NodeId, to: NodeId) -> f64;

    /// Whether the guess is never too high, so that A* finds the best route.
    fn is_exact(&self) -> bool;
}

macro_rules! distance_estimator {
    ($(#[$doc:meta])* $name:ident, $measure:ident, $exact:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl<G: Graph + ?Sized> Estimator<G> for $name {
            #[inline]
            fn estimate(&self, graph: &G, from: NodeId, to: NodeId) -> f64 {
                graph.cost_floor().$measure(graph.offset(from, to))
            }

            fn is_exact(&self) -> bool {
                $exact
            }
        }
    };
}

distance_estimator! {
    /// Straight-line distance: exact, and the best of these on waypoints and roads.
    Euclidean, euclidean, true
}
distance_estimator! {
    /// Distance in straight and diagonal steps: exact, and the best of these on a grid.
    Octile, octile, true
}
distance_estimator! {
    /// Distance along the axes. It overestimates a diagonal step, so it is **not exact**.
    Manhattan, manhattan, false
}

/// No estimate, which makes A* into Dijkstra's algorithm.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoEstimate;

impl<G: ?Sized> Estimator<G> for NoEstimate {
    #[inline]
    fn estimate(&self, _graph: &G, _from: NodeId, _to: NodeId) -> f64 {
        0.0
    }

    fn is_exact(&self) -> bool {
        true
    }
}

/// Another estimator times a weight. Above 1 the search is quicker, and the route costs at most
/// that many times the best.
#[derive(Clone, Copy, Debug)]
pub struct Weighted<E>(pub E, pub f64);

impl<G: ?Sized, E: Estimator<G>> Estimator<G> for Weighted<E> {
    #[inline]
    fn estimate(&self, graph: &G, from: NodeId, to: NodeId) -> f64 {
        self.0.estimate(graph, from, to) * self.1
    }

    fn is_exact(&self) -> bool {
        self.0.is_exact() && self.1 <= 1.0
    }
}
