//! Who is asking.

use wayfold_query::Agent;
use wayfold_query::core::internal::check;

use crate::error::{Outcome, WayfoldResult};
use crate::growable::{self, Growable};
use crate::link::kinds_from;
use crate::memory::{WayfoldText, array};
use crate::space::{WAYFOLD_UNSET, if_set};

/// An agent's size, keys and abilities. Wherever one is taken, null means the defaults.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct WayfoldAgent {
    /// Set by `wayfold_agent_init`.
    pub size: u32,
    /// In place of its profile's radius. `WAYFOLD_UNSET` by default.
    pub radius: f32,
    /// In place of its profile's clearance. `WAYFOLD_UNSET` by default.
    pub clearance: f32,
    /// The farthest that a drop or a jump may take it down. Infinite by default.
    pub max_drop: f32,
    /// The `WAYFOLD_LINK_` kinds that it cannot use, or-ed together.
    pub forbid: u32,
    /// How many keys it holds.
    pub key_count: u32,
    /// Their names. A shut gate yields to its key.
    pub keys: *const WayfoldText,
    /// The name of one of the world's profiles, or null for "default".
    pub profile: WayfoldText,
}

// SAFETY: it is `repr(C)`, and its size is followed by numbers and pointers.
unsafe impl Growable for WayfoldAgent {
    const NAME: &str = "agent";

    fn defaults() -> Self {
        Self {
            size: 0,
            radius: WAYFOLD_UNSET,
            clearance: WAYFOLD_UNSET,
            max_drop: f32::INFINITY,
            forbid: 0,
            key_count: 0,
            keys: std::ptr::null(),
            profile: WayfoldText::NONE,
        }
    }
}

/// Fills an agent with the defaults. `size` is its `sizeof`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wayfold_agent_init(agent: *mut WayfoldAgent, size: u32) -> WayfoldResult {
    // SAFETY: the pointer rule.
    unsafe { growable::init(agent, size) }
}

/// Its numbers are checked here, since a crowd would take them and only be blocked later.
///
/// # Safety
/// The pointer rule holds of `agent`.
pub(crate) unsafe fn read_agent(agent: *const WayfoldAgent) -> Outcome<Agent> {
    // SAFETY: the pointer rule, which covers what the struct points to.
    let (given, keys) = unsafe {
        let given = growable::or_defaults(agent)?;
        (given, array("keys", given.keys, given.key_count)?)
    };
    check::that(given.max_drop >= 0.0, "max_drop", given.max_drop, "0 or more")?;
    let mut agent = given.profile.optional("profile")?.map_or_else(Agent::new, Agent::named);
    if let Some(radius) = if_set(given.radius) {
        check::not_negative("radius", radius)?;
        agent = agent.with_radius(radius);
    }
    if let Some(clearance) = if_set(given.clearance) {
        check::not_negative("clearance", clearance)?;
        agent = agent.with_clearance(clearance);
    }
    for key in keys {
        agent = agent.with_key(key.required("a key")?);
    }
    Ok(agent.forbid(kinds_from("forbid", given.forbid)?).with_max_drop(given.max_drop))
}
