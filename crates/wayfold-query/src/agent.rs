//! Who is asking.

use std::fmt;
use std::sync::Arc;

use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::{Access, InvalidValue, LinkKinds, Profile};
use wayfold_link::Link;

use crate::RequestError;
use crate::layer::Layer;
use crate::world::Profiles;

type LinkCost = Arc<dyn Fn(&Link) -> Option<f64> + Send + Sync>;

/// A profile, by the way in which an agent names it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(crate) enum Choice {
    #[default]
    Default,
    Named(String),
    Own(Profile),
}

/// All of an agent that decides its layer: a profile, and changes to it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Build {
    pub(crate) profile: Choice,
    pub(crate) radius: Option<f32>,
    pub(crate) clearance: Option<f32>,
}

impl Build {
    /// The profile before the changes, with its layer if it is named.
    #[inline]
    pub(crate) fn base<'a>(
        &'a self,
        profiles: &'a Profiles,
    ) -> Result<(Option<&'a Arc<Layer>>, &'a Profile), RequestError> {
        let layer = match &self.profile {
            Choice::Default => profiles.default_layer(),
            Choice::Named(name) => {
                let named = profiles.named.iter().find(|named| *named.0 == **name);
                &named.ok_or_else(|| RequestError::UnknownProfile(name.clone()))?.1
            }
            Choice::Own(profile) => return Ok((None, profile)),
        };
        Ok((Some(layer), &layer.profile))
    }

    pub(crate) fn leaves_alone(&self, profile: &Profile) -> bool {
        self.radius.is_none_or(|radius| radius == profile.radius)
            && self.clearance.is_none_or(|clearance| clearance == profile.clearance)
    }

    pub(crate) fn applied_to(&self, mut profile: Profile) -> Profile {
        profile.radius = self.radius.unwrap_or(profile.radius);
        profile.clearance = self.clearance.unwrap_or(profile.clearance);
        profile
    }

    /// An agent like one of `profile` in all but its size, which is next to nothing.
    pub(crate) fn speck(profile: &Profile) -> Self {
        let speck = profile.clone().with_radius(0.0).with_height(0.01).with_clearance(0.0);
        Self { profile: Choice::Own(speck), ..Self::default() }
    }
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
    pub(crate) build: Build,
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
        Self::of(Choice::Named(profile.into()))
    }

    fn of(profile: Choice) -> Self {
        Self { build: Build { profile, ..Build::default() }, ..Self::default() }
    }

    /// Changes the radius of its profile.
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.build.radius = Some(radius);
        self
    }

    /// Changes the distance that its profile prefers to keep from what blocks it.
    pub fn with_clearance(mut self, clearance: f32) -> Self {
        self.build.clearance = Some(clearance);
        self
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
    pub fn with_gate_open(self, gate: impl Into<String>, open: bool) -> Self {
        Self { access: self.access.with_gate_open(gate, open), ..self }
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

    /// Whether it has a [link cost](Self::with_link_cost), which its bytes leave out.
    #[doc(hidden)]
    pub fn has_link_cost(&self) -> bool {
        self.link_cost.is_some()
    }
}

impl Store for Agent {
    fn write(&self, out: &mut Writer) {
        out.nested(|out| {
            match &self.build.profile {
                Choice::Default => out.put(&0u8),
                Choice::Named(name) => out.put(&1u8).put(name),
                Choice::Own(profile) => out.put(&2u8).put(profile),
            };
            out.put(&self.build.radius).put(&self.build.clearance).put(&self.access);
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let profile = match input.variant("the kind of an agent's profile", 3)? {
                0 => Choice::Default,
                1 => Choice::Named(input.get()?),
                _ => Choice::Own(input.get()?),
            };
            let (radius, clearance, access) = input.get()?;
            Ok(Self { build: Build { profile, radius, clearance }, access, link_cost: None })
        })
    }
}

impl From<Profile> for Agent {
    /// An agent of a profile that the world need not know.
    fn from(profile: Profile) -> Self {
        Self::of(Choice::Own(profile))
    }
}

impl PartialEq for Agent {
    /// Two link costs are equal only if they come from one call of [`Agent::with_link_cost`].
    fn eq(&self, other: &Self) -> bool {
        let Self { build, access, link_cost } = self;
        let address =
            |cost: &Option<LinkCost>| cost.as_ref().map(|it| Arc::as_ptr(it).cast::<()>());
        (build, access, address(link_cost))
            == (&other.build, &other.access, address(&other.link_cost))
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Agent");
        let Build { profile, radius, clearance } = &self.build;
        fields.field("profile", profile).field("radius", radius).field("clearance", clearance);
        fields.field("access", &self.access).finish_non_exhaustive()
    }
}
