//! Why a goal cannot be reached.

use wayfold_core::LinkKinds;
use wayfold_region::Island;
use wayfold_region::internal::{HierarchyExt, IslandSearch};

use super::Context;
use crate::Reason;

/// A missing ability outweighs any number of gates: a game can open a gate.
const ABILITY: u64 = 1 << 32;

/// Why no goal can be reached from an island: the fewest gates and links that are in the way.
pub(crate) fn why_unreachable(context: &Context<'_>, from: Island, goals: &[Island]) -> Reason {
    let all_islands = context.layer.hierarchy.islands();
    let penalty = |crossing| {
        let edge = &context.layer.edge(crossing);
        let lacks = context.link_cost(edge).is_none();
        context.shut_gates(edge).count() as u64 + ABILITY * u64::from(lacks)
    };
    all_islands.confirm_barriers(from, goals, &penalty);
    let mut goals: Vec<_> =
        goals.iter().copied().filter(|&to| all_islands.are_joined(from, to)).collect();
    goals.dedup();
    if goals.is_empty() {
        return Reason::NoConnection;
    }
    let Some(barriers) = IslandSearch::barriers(all_islands, from, &goals, penalty) else {
        return Reason::OneWay;
    };

    let (mut gates, mut links, mut kinds) = (Vec::<String>::new(), Vec::new(), LinkKinds::empty());
    for edge in barriers.into_iter().map(|crossing| context.layer.edge(crossing)) {
        let edge = &edge;
        for gate in context.shut_gates(edge).filter_map(|gate| context.snapshot.gates.name(gate)) {
            gates.extend((!gates.iter().any(|known| known == gate)).then(|| gate.to_owned()));
        }
        if let Some((link, _)) = edge.link.filter(|_| context.link_cost(edge).is_none()) {
            kinds |= context.topology.links.all[link].attached.link.kind.into();
            links.push(link);
        }
    }
    if links.is_empty() { Reason::Gates { gates } } else { Reason::Links { links, kinds, gates } }
}
