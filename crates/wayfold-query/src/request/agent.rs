//! Who is asking.

use std::fmt;
use std::sync::Arc;

use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;
use wayfold_core::{Access, InvalidValue, LinkKinds, Profile};
use wayfold_link::Link;
use wayfold_world::{BaseProfile, Layer, LayerBuild, ProfileChoice, Snapshot};

use crate::RequestError;

type LinkCost = Arc<dyn Fn(&Link) -> Option<f64> + Send + Sync>;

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
    pub(crate) profile: ProfileChoice,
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
        Self::of(BaseProfile::Named(profile.into()))
    }

    fn of(base: BaseProfile) -> Self {
        Self { profile: ProfileChoice { base, ..ProfileChoice::default() }, ..Self::default() }
    }

    /// Changes the radius of its profile.
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.profile.radius = Some(radius);
        self
    }

    /// Changes the distance that its profile prefers to keep from what blocks it.
    pub fn with_clearance(mut self, clearance: f32) -> Self {
        self.profile.clearance = Some(clearance);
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
    pub fn has_link_cost(&self) -> bool {
        self.link_cost.is_some()
    }

    /// Its layer in a snapshot, once all that it says has been checked.
    #[inline]
    pub(crate) fn layer(&self, snapshot: &Snapshot) -> Result<Arc<Layer>, RequestError> {
        self.check_access(snapshot)?;
        Ok(snapshot.profiles.layer(&self.profile)?)
    }

    /// As [`Self::layer`], for a layer that is to be made a slice at a time.
    pub(crate) fn begin_layer(&self, snapshot: &Snapshot) -> Result<LayerBuild, RequestError> {
        self.check_access(snapshot)?;
        Ok(snapshot.profiles.begin(&self.profile)?)
    }

    fn check_access(&self, snapshot: &Snapshot) -> Result<(), RequestError> {
        let drop = self.access.max_drop;
        check::that(drop >= 0.0, "max_drop", drop, "0 or more")?;
        let unknown = self.access.gates.iter().find(|gate| snapshot.gates.id(&gate.0).is_none());
        unknown.map_or(Ok(()), |(name, _)| Err(RequestError::UnknownGate(name.clone())))
    }
}

impl Store for Agent {
    fn write(&self, out: &mut Writer) {
        out.nested(|out| {
            match &self.profile.base {
                BaseProfile::Default => out.put(&0u8),
                BaseProfile::Named(name) => out.put(&1u8).put(name),
                BaseProfile::Own(profile) => out.put(&2u8).put(profile),
            };
            out.put(&self.profile.radius).put(&self.profile.clearance).put(&self.access);
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let base = match input.variant("the kind of an agent's profile", 3)? {
                0 => BaseProfile::Default,
                1 => BaseProfile::Named(input.get()?),
                _ => BaseProfile::Own(input.get()?),
            };
            let (radius, clearance, access) = input.get()?;
            Ok(Self {
                profile: ProfileChoice { base, radius, clearance, ignores_obstacles: false },
                access,
                link_cost: None,
            })
        })
    }
}

impl From<Profile> for Agent {
    /// An agent of a profile that the world need not know.
    fn from(profile: Profile) -> Self {
        Self::of(BaseProfile::Own(profile))
    }
}

impl PartialEq for Agent {
    /// Two link costs are equal only if they come from one call of [`Agent::with_link_cost`].
    fn eq(&self, other: &Self) -> bool {
        let Self { profile, access, link_cost } = self;
        let address =
            |cost: &Option<LinkCost>| cost.as_ref().map(|it| Arc::as_ptr(it).cast::<()>());
        (profile, access, address(link_cost))
            == (&other.profile, &other.access, address(&other.link_cost))
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Agent");
        let ProfileChoice { base, radius, clearance, .. } = &self.profile;
        fields.field("profile", base).field("radius", radius).field("clearance", clearance);
        fields.field("access", &self.access).finish_non_exhaustive()
    }
}
