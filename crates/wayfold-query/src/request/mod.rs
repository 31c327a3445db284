//! A question about a route, and who is asking.

mod agent;
mod error;
mod estimator;
#[cfg(feature = "serde")]
mod forms;

pub use agent::Agent;
pub use error::RequestError;
pub use estimator::WorldGraph;

use std::panic::RefUnwindSafe;
use std::sync::Arc;

use wayfold_core::internal::check;
use wayfold_core::{Estimator, InvalidValue};
use wayfold_region::{Estimate, SearchSettings};
use wayfold_world::Snapshot;

use self::estimator::OwnEstimator;
use crate::Place;

/// Which search answers a request. With an exact estimate, all give the same cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Method {
    /// Over the region hierarchy, or by a short A* if the ends are near.
    #[default]
    Regions,
    /// A* over every node.
    #[cfg_attr(feature = "serde", serde(rename = "astar"))]
    AStar,
    /// Dijkstra's algorithm over every node.
    Dijkstra,
}

/// Where from, where to, and for whom.
///
/// ```
/// use wayfold_query::{Agent, Request};
///
/// let archer = Request::new([0.0, 0.0], [40.0, 3.0, 12.0])
///     .with_agent(Agent::new().with_key("brass"))
///     .with_range(15.0)
///     .with_partial(true);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Request {
    pub(crate) from: Place,
    /// Apart from the rest, so that the usual request allocates nothing.
    first_goal: Option<Place>,
    other_goals: Vec<Place>,
    pub(crate) agent: Agent,
    pub(crate) snap: Option<f32>,
    pub(crate) range: f32,
    pub(crate) partial: bool,
    pub(crate) smooth: bool,
    pub(crate) method: Method,
    pub(crate) settings: SearchSettings,
    pub(crate) estimator: Option<OwnEstimator>,
}

impl Request {
    /// The best route from one place to another.
    pub fn new(from: impl Into<Place>, to: impl Into<Place>) -> Self {
        Self::to_any(from, [to])
    }

    /// The best route to whichever of `goals` is cheapest to reach.
    pub fn to_any(
        from: impl Into<Place>,
        goals: impl IntoIterator<Item = impl Into<Place>>,
    ) -> Self {
        let mut goals = goals.into_iter().map(Into::into);
        Self {
            from: from.into(),
            first_goal: goals.next(),
            other_goals: goals.collect(),
            agent: Agent::default(),
            snap: None,
            range: 0.0,
            partial: false,
            smooth: true,
            method: Method::default(),
            settings: SearchSettings::default(),
            estimator: None,
        }
    }

    /// Sets who is going.
    pub fn with_agent(self, agent: impl Into<Agent>) -> Self {
        Self { agent: agent.into(), ..self }
    }

    /// Sets how far an end may be moved onto walkable ground, in metres, in place of
    /// [`World::snap_distance`](crate::World::snap_distance).
    pub fn with_snap(self, metres: f32) -> Self {
        Self { snap: Some(metres), ..self }
    }

    /// Is content with any node this near a goal in a straight line, walls or no walls. The goal
    /// itself need not be walkable. If no node is that near, the goal is snapped as usual.
    pub fn with_range(self, metres: f32) -> Self {
        Self { range: metres, ..self }
    }

    /// Asks that a failure still carry a route toward the goal, in
    /// [`Answer::partial`](crate::Answer::partial).
    pub fn with_partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Whether the route is smoothed, as it is by default: it then runs between the very points
    /// asked for, at any angle. If not, it has every node, and costs what it does on the graphs.
    pub fn with_smooth(self, smooth: bool) -> Self {
        Self { smooth, ..self }
    }

    /// Picks the search.
    pub fn with_method(self, method: Method) -> Self {
        Self { method, estimator: self.estimator.filter(|_| method == Method::AStar), ..self }
    }

    /// Picks the estimate. [`Method::AStar`] has no landmarks, and uses distance for them.
    pub fn with_estimate(mut self, estimate: Estimate) -> Self {
        (self.settings.estimate, self.estimator) = (estimate, None);
        self
    }

    /// Picks [`Method::AStar`], with an estimator of your own. A plan is over regions, and does without it; nor does serde
    /// write it.
    pub fn with_estimator(
        self,
        estimator: impl for<'a> Estimator<WorldGraph<'a>> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let request = self.with_method(Method::AStar).with_estimate(Estimate::default());
        Self { estimator: Some(OwnEstimator(Arc::new(estimator))), ..request }
    }

    /// Multiplies the estimate. Above 1 the search is quicker, and the route costs at most that
    /// many times the best.
    pub fn with_weight(mut self, weight: f32) -> Self {
        self.settings.weight = weight;
        self
    }

    /// Gives up, as out of budget, rather than expand more than this many nodes or portals.
    pub fn with_max_nodes(mut self, max_nodes: usize) -> Self {
        self.settings.max_nodes = max_nodes;
        self
    }

    /// Who is going.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// Where it starts.
    pub fn start(&self) -> Place {
        self.from
    }

    /// Where it may end.
    pub fn goals(&self) -> impl Iterator<Item = Place> + '_ {
        self.first_goal.into_iter().chain(self.other_goals.iter().copied())
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.search_settings().is_exact()
            && self.estimator.as_ref().is_none_or(|own| own.0.is_exact())
    }

    pub(crate) fn search_settings(&self) -> SearchSettings {
        let mut settings = self.settings;
        if self.method == Method::Dijkstra {
            settings.estimate = Estimate::None;
        }
        settings
    }

    pub(crate) fn snap_distance(&self, snapshot: &Snapshot) -> f32 {
        self.snap.unwrap_or_else(|| snapshot.snap_distance())
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        check::that(self.first_goal.is_some(), "the number of goals", 0, "at least 1")?;
        check::not_negative("snap", self.snap.unwrap_or(0.0))?;
        check::not_negative("range", self.range)?;
        check::not_negative("weight", self.settings.weight)
    }
}
