//! The serde forms of answers and routes, which are only written.

use serde::{Serialize, Serializer};
use wayfold_core::internal::serial::arrays::Vectors;

use crate::{Answer, Leg, Nearest, Route, Status};

impl Serialize for Route {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Route<'a> {
            points: Vec<[f32; 3]>,
            legs: &'a [Leg],
            cost: f64,
            length: f64,
            is_smoothed: bool,
        }
        let (cost, length, is_smoothed) = (self.cost(), self.length(), self.is_smoothed);
        Route { points: self.points.to_arrays(), legs: &self.legs, cost, length, is_smoothed }
            .serialize(out)
    }
}

/// A partial route has a key of its own, so that no reader takes it for a whole one.
impl<T: Serialize> Serialize for Answer<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Answer<'a, T> {
            status: &'a Status,
            route: Option<&'a T>,
            partial: Option<&'a T>,
            exact: bool,
            expanded: usize,
            start: Option<Nearest>,
            goal: Option<Nearest>,
            goal_index: Option<usize>,
            version: u64,
        }
        let &Self { ref status, exact, expanded, start, goal, goal_index, version, .. } = self;
        let (route, partial) = (self.route(), self.partial());
        Answer { status, route, partial, exact, expanded, start, goal, goal_index, version }
            .serialize(out)
    }
}
