//! Small worlds in which gates matter, and every state of those gates.

use wayfold_query::core::{Access, LinkKind, Random};
use wayfold_query::link::Gate;

use crate::{Passage, Sketch, random_sketch};

/// A [`random_sketch`] of at most 500 nodes, with up to 8 gates that have no keys. They are on
/// some of its passages, and on short cuts that often tie.
pub fn gated_sketch(random: &mut Random) -> Sketch {
    let mut sketch = loop {
        let sketch = random_sketch(random);
        if (8..=500).contains(&sketch.positions().len()) {
            break sketch;
        }
    };
    let (gates, nodes) = (1 + random.below(8), sketch.positions().len());
    let state = |random: &mut Random| if random.chance(0.5) { Gate::OPEN } else { Gate::SHUT };
    sketch.gates = (0..gates).map(|gate| (format!("gate {gate}"), state(random))).collect();
    for passage in &mut sketch.passages {
        passage.gate = random.chance(0.15).then(|| random.below(gates));
    }
    for _ in 0..3 * gates {
        let from = random.below(nodes);
        let ends = [from, (from + 1 + random.below(nodes - 1)) % nodes];
        let passage = Passage::new(Some(LinkKind::Door), ends, random.below(4) as f64);
        sketch.passages.push(Passage { gate: Some(random.below(gates)), ..passage });
    }
    sketch
}

/// An access for each state of a sketch's gates.
pub fn gate_states(sketch: &Sketch) -> impl Iterator<Item = Access> {
    (0..1u32 << sketch.gates.len()).map(|bits| {
        let gates = sketch.gates.iter().enumerate();
        gates.fold(Access::default(), |it, (at, gate)| {
            it.with_gate_open(&gate.0, bits >> at & 1 != 0)
        })
    })
}
