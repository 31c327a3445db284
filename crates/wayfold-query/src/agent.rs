//! Who is asking.

use std::fmt;
use std::sync::Arc;

use wayfold_core::{Access, LinkKinds, Profile};
use wayfold_link::Link;

type LinkCost = Arc<dyn Fn(&Link) -> Option<f64> + Send + Sync>;

/// A profile, by the way in which an agent names it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Choice {
    #[default]
    Default,
    Named(String),
    Own(Profile),
}

/// An agent's size, keys and abilities. One bake serves every agent.
///
/// Keys and abilities cost nothing. A size that the world was not built with costs a pass over the
/// world the first time that it is used, and then a table for each new region that it meets.
///
/// ```
/// use wayfold_query::Agent;
/// use wayfold_query::core::LinkKind;
///
/// let cart = Agent::new().with_radius(0.9).with_key("barn").forbid(LinkKind::Ladder);
/// let wary = cart.with_link_cost(|link| Some(if link.data == 13 { 50.0 } else { 0.0 }));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Agent {
    pub(crate) profile: Choice,
    pub(crate) radius: Option<f32>,
    pub(crate) access: Access,
    pub(crate) link_cost: Option<LinkCost>,
}

impl Agent {
    /// An agent of the world's default profile, with no keys and every ability.
    pub fn new() -> Self {
        Self::default()
    }

    /// An agent of one of the world's named profiles.
    pub fn named(profile: impl Into<String>) -> Self {
        Self { profile: Choice::Named(profile.into()), ..Self::default() }
    }

    /// Changes the radius of its profile.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Replaces all its keys, abilities and gate states.
    pub fn with_access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// Adds a key.
    pub fn with_key(self, key: impl Into<String>) -> Self {
        Self { access: self.access.with_key(key), ..self }
    }

    /// Adds to the kinds of link that it cannot use.
    pub fn forbid(self, kinds: impl Into<LinkKinds>) -> Self {
        Self { access: self.access.forbid(kinds), ..self }
    }

    /// Sets the farthest that a drop or a jump may take it down, in metres.
    pub fn with_max_drop(self, max_drop: f32) -> Self {
        Self { access: self.access.with_max_drop(max_drop), ..self }
    }

    /// Takes a gate to be open or shut, for this agent alone.
    pub fn with_gate(self, gate: impl Into<String>, open: bool) -> Self {
        Self { access: self.access.with_gate(gate, open), ..self }
    }

    /// Judges each link that the agent could take, but for plain walks: `None` rules it out, and a
    /// number is added to its cost. A negative number is an error. It must give the same answer
    /// whenever one request asks about a link.
    pub fn with_link_cost(
        self,
        cost: impl Fn(&Link) -> Option<f64> + Send + Sync + 'static,
    ) -> Self {
        Self { link_cost: Some(Arc::new(cost)), ..self }
    }
}

impl From<Profile> for Agent {
    /// An agent of a profile that the world need not know.
    fn from(profile: Profile) -> Self {
        Self { profile: Choice::Own(profile), ..Self::default() }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Agent");
        fields.field("profile", &self.profile).field("radius", &self.radius);
        fields.field("access", &self.access).finish_non_exhaustive()
    }
}
