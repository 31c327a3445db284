//! The immutable snapshot that answers questions.

mod history;
mod inspect;
mod profiles;
mod stale;
mod surroundings;
mod topology;
mod upkeep;

pub(crate) use history::{Change, History, Stamp};
pub use inspect::{GraphView, Summary};
pub(crate) use profiles::{Making, Profiles};
pub use stale::{Blockage, Travel};
pub(crate) use topology::{Layout, Settings, Topology, Tuning, with_area_costs};
pub use upkeep::Refresh;
pub(crate) use upkeep::Unbuilt;

use std::sync::Arc;

use wayfold_core::internal::check;
use wayfold_link::Gates;
use wayfold_terrain::Terrain;

use crate::layer::Layer;
use crate::query::{self, Query};
use crate::{
    Agent, Answer, BuildError, Edit, Nearest, Place, Plan, Request, RequestError, Status,
    WorldBuilder,
};
use wayfold_core::Profile;

/// Terrain, other graphs, links and gates, ready for questions.
///
/// A world never changes: an edit yields the next one, which shares all that it did not touch. It
/// is cheap to clone, and any number of threads may ask it at once. The same world and request
/// always give the same answer, to the bit.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) topology: Arc<Topology>,
    pub(crate) profiles: Arc<Profiles>,
    pub(crate) gates: Gates,
    pub(crate) history: History,
    pub(crate) unbuilt: Unbuilt,
}

impl World {
    /// Starts a world.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::new()
    }

    /// A world of one terrain, with the default profile and settings.
    pub fn from_terrain(terrain: Terrain) -> Result<Self, BuildError> {
        let mut builder = Self::builder();
        builder.set_terrain(terrain);
        builder.build()
    }

    /// Finds the route that a request asks for. Once its thread is warm, this allocates nothing
    /// but its answer.
    pub fn route(&self, request: &Request) -> Result<Answer, RequestError> {
        query::route(self, request)
    }

    /// As [`Self::route`], but stops at the portals, and always searches the hierarchy.
    pub fn plan(&self, request: &Request) -> Result<Answer<Plan>, RequestError> {
        query::plan(self, request)
    }

    /// Whether a request has a route, without searching for it: [`Status::Found`] if so.
    pub fn reachable(&self, request: &Request) -> Result<Status, RequestError> {
        query::reachable(self, request)
    }

    /// As [`Self::route`], as a search to be run a slice at a time.
    pub fn query(&self, request: Request) -> Result<Query, RequestError> {
        Query::new(self, request)
    }

    /// As [`Self::plan`], as a search to be run a slice at a time.
    pub fn plan_query(&self, request: Request) -> Result<Query<Plan>, RequestError> {
        Query::for_plan(self, request)
    }

    /// The nearest node that an agent at `place` can walk to: on the right floor, and never
    /// through a wall. The place may be moved by up to `within`; see [`Self::snap_distance`].
    pub fn nearest(
        &self,
        place: impl Into<Place>,
        within: f32,
        agent: &Agent,
    ) -> Result<Option<Nearest>, RequestError> {
        check::not_negative("snap", within)?;
        Ok(self.layer(agent)?.snapper().snap(place.into(), within, None))
    }

    /// Starts a batch of changes, which yields the next world when it is committed.
    pub fn edit(&self) -> Edit {
        Edit::new(self)
    }

    /// How many edits this snapshot is from the world as it was built.
    pub fn version(&self) -> u64 {
        self.history.version()
    }

    /// The next world, with a gate opened or shut. It takes constant time, and no table changes.
    pub fn with_gate_open(&self, name: &str, open: bool) -> Result<Self, RequestError> {
        let gate = self.gates.id(name).ok_or_else(|| RequestError::UnknownGate(name.to_owned()))?;
        let mut next = self.clone();
        next.gates.set_open(gate, open);
        next.history = self.history.with(Change { gates: vec![gate], ..Change::default() });
        Ok(next)
    }

    /// The edits since a snapshot, in order, if they are known.
    pub(crate) fn changes_since(
        &self,
        stamp: Stamp,
    ) -> Option<impl DoubleEndedIterator<Item = &Change> + Clone> {
        self.history.since(stamp)
    }

    /// The agent's profile, if it takes a layer of its own: it is not named, and will not be refused.
    #[doc(hidden)]
    pub fn unnamed_profile(&self, agent: &Agent) -> Option<Profile> {
        let (_, base) = agent.build.base(&self.profiles).ok()?;
        let profile = agent.build.applied_to(with_area_costs(base, &self.topology.settings.areas));
        let room = self.terrain().map_or(f32::MAX, Terrain::max_clearance);
        let is_valid = profile.validate().is_ok() && profile.radius.max(profile.clearance) <= room;
        (is_valid && self.profiles().all(|named| *named.1 != profile)).then_some(profile)
    }

    /// The layer for an agent, once all that it says has been checked.
    pub(crate) fn layer(&self, agent: &Agent) -> Result<Arc<Layer>, RequestError> {
        self.check_access(agent)?;
        self.profiles.layer(&agent.build)
    }

    pub(crate) fn check_access(&self, agent: &Agent) -> Result<(), RequestError> {
        let drop = agent.access.max_drop;
        check::that(drop >= 0.0, "max_drop", drop, "0 or more")?;
        let unknown = agent.access.gates.iter().find(|gate| self.gates.id(&gate.0).is_none());
        unknown.map_or(Ok(()), |(name, _)| Err(RequestError::UnknownGate(name.clone())))
    }
}
