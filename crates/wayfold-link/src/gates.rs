//! The names that links and edges are opened and shut by.

use std::sync::Arc;

use hashbrown::HashMap;
use wayfold_core::internal::ChunkTree;
use wayfold_core::{Access, GateId};

/// How a gate starts out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Gate {
    /// Whether everyone may pass.
    pub open: bool,
    /// The key that it yields to when shut.
    pub key: Option<String>,
}

impl Gate {
    /// An open gate with no key.
    pub const OPEN: Self = Self { open: true, key: None };
    /// A shut gate with no key.
    pub const SHUT: Self = Self { open: false, key: None };

    /// Sets [`key`](Self::key).
    #[must_use]
    pub fn with_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }
}

#[derive(Clone, Debug, Default)]
struct Names {
    /// Each gate's name and key.
    gates: Vec<(String, Option<String>)>,
    ids: HashMap<String, GateId>,
}

/// Every gate of a world, and whether it is open. Cloning it and toggling a gate in the clone
/// takes constant time.
#[derive(Clone, Debug, Default)]
pub struct Gates {
    names: Arc<Names>,
    open: ChunkTree<bool>,
}

impl Gates {
    /// Numbers gates in the order given. Of several with one name, the first counts.
    pub fn new(gates: impl IntoIterator<Item = (impl AsRef<str>, Gate)>) -> Self {
        let (mut names, mut open) = (Names::default(), Vec::new());
        for (name, gate) in gates {
            names.ids.entry_ref(name.as_ref()).or_insert_with(|| {
                names.gates.push((name.as_ref().to_owned(), gate.key));
                open.push(gate.open);
                GateId(open.len() as u32 - 1)
            });
        }
        Self { names: Arc::new(names), open: open.into_iter().collect() }
    }

    /// The gate of this name, added open and with no key if there is none.
    pub fn id_or_add(&mut self, name: &str) -> GateId {
        self.id(name).unwrap_or_else(|| {
            let (names, id) = (Arc::make_mut(&mut self.names), GateId(self.open.len() as u32));
            names.ids.insert(name.to_owned(), id);
            names.gates.push((name.to_owned(), None));
            self.open.push(true);
            id
        })
    }

    /// Gives the gate of this name a state and a key, adding it if there is none.
    pub fn set(&mut self, name: &str, gate: Gate) -> GateId {
        let id = self.id_or_add(name);
        self.set_open(id, gate.open);
        if self.key(id) != gate.key.as_deref() {
            Arc::make_mut(&mut self.names).gates[id.index()].1 = gate.key;
        }
        id
    }

    /// Every gate.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = GateId> + use<> {
        (0..self.open.len() as u32).map(GateId)
    }

    /// The gate of this name.
    pub fn id(&self, name: &str) -> Option<GateId> {
        self.names.ids.get(name).copied()
    }

    /// A gate's name.
    pub fn name(&self, gate: GateId) -> Option<&str> {
        self.names.gates.get(gate.index()).map(|(name, _)| name.as_str())
    }

    /// The key that a gate yields to.
    pub fn key(&self, gate: GateId) -> Option<&str> {
        self.names.gates.get(gate.index())?.1.as_deref()
    }

    /// Whether a gate is open to everyone.
    pub fn is_open(&self, gate: GateId) -> bool {
        self.open.get(gate.index()) == Some(&true)
    }

    /// Opens or shuts a gate, and says whether that changed it.
    pub fn set_open(&mut self, gate: GateId, open: bool) -> bool {
        self.open.get_mut(gate.index()).is_some_and(|state| std::mem::replace(state, open) != open)
    }

    /// Whether an agent passes a gate: it is open, by the agent's own list of states or else by
    /// this one, or the agent holds its key.
    pub fn lets_through(&self, gate: GateId, access: &Access) -> bool {
        let own = access.gates.iter().rfind(|(name, _)| Some(name.as_str()) == self.name(gate));
        own.map_or_else(|| self.is_open(gate), |&(_, open)| open)
            || self.key(gate).is_some_and(|key| access.holds(key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_overrides_the_state_and_a_key_overrides_both() {
        let mut gates = Gates::new([("a", Gate::OPEN.with_key("iron")), ("a", Gate::SHUT)]);
        let (a, before) = (gates.id("a").unwrap(), gates.clone());
        let shuts = Access::default().with_gate_open("a", false);
        assert!(!gates.lets_through(a, &shuts));
        assert!(gates.lets_through(a, &shuts.with_key("iron")));

        assert!(gates.set_open(a, false) && !gates.set_open(a, false));
        assert!(before.is_open(a) && !gates.lets_through(a, &Access::default()));
        assert!(gates.lets_through(a, &Access::default().with_gate_open("a", true)));
    }
}
