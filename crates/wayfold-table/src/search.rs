//! One backward search that finds every alternative from every node.
//!
//! It is Dijkstra's algorithm with several labels to a node, each with a cost and a set of gates.
//! Labels come up by rising cost, and one is kept unless an earlier one at its node needs no gate
//! that it does not. What is kept is exactly what is best under some state of the gates.
//!
//! A node keeps only so many. From then on it stands for all that it turns away by a *shadow*: a
//! label with no route, that needs only the gates which all of those need. A shadow spreads like
//! any label, and a node where one would be kept is capped too. So every list is right as far as
//! it goes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wayfold_query::core::Cost;
use wayfold_query::core::internal::LeanSort;

use crate::column::{CAPPED, Column};
use crate::net::Net;

const NONE: u32 = u32::MAX;

/// A net's edges by the node that they enter.
pub(crate) struct Inbound {
    firsts: Vec<u32>,
    arcs: Vec<Arc>,
    /// How many words a set of gates takes.
    words: usize,
}

#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    /// Which of that node's edges it is.
    edge: u32,
    units: u32,
    /// The bits of its gates in a set, or [`NONE`].
    gates: [u32; 2],
}

impl Inbound {
    pub(crate) fn new(net: &Net) -> Self {
        let mut gates: Vec<_> = net.edges.iter().flat_map(|edge| edge.gates).flatten().collect();
        gates.lean_sort_unstable();
        gates.dedup();
        let mut arcs = Vec::with_capacity(net.edges.len());
        for from in 0..net.nodes.len() as u32 {
            for (edge, own) in (0..).zip(&net.edges[net.edges_of(from)]) {
                let bits =
                    own.gates.map(|gate| gate.and_then(|gate| gates.binary_search(&gate).ok()));
                let gates = bits.map(|bit| bit.map_or(NONE, |bit| bit as u32));
                arcs.push((own.to, Arc { from, edge, units: own.units.units(), gates }));
            }
        }
        arcs.lean_sort_by_key(|arc| arc.0);
        let first = |node| arcs.partition_point(|arc| arc.0 < node) as u32;
        Self {
            firsts: (0..=net.nodes.len() as u32).map(first).collect(),
            arcs: arcs.into_iter().map(|arc| arc.1).collect(),
            words: gates.len().div_ceil(64).max(1),
        }
    }
}

#[derive(Clone, Copy)]
struct Label {
    /// The label that it extends, and the edge that leads there. A shadow has [`NONE`] for an edge.
    next: u32,
    edge: u32,
}

#[derive(Clone, Default)]
struct Node {
    /// Cheapest first.
    labels: Vec<u32>,
    /// Their sets of gates, side by side, and then its shadow's if it is capped.
    sets: Vec<u64>,
    is_capped: bool,
    /// Each set of gates that it has been offered, followed by the least cost that came with it.
    offers: Vec<u64>,
}

impl Node {
    /// Notes an offer, and says whether it is the best yet with just these gates. Most are not, and
    /// would only burden the queue.
    #[inline]
    fn takes(&mut self, set: &[u64], cost: u64) -> bool {
        let mut offers = self.offers.chunks_exact_mut(set.len() + 1);
        let Some([.., least]) = offers.find(|offer| offer.iter().zip(set).all(|(a, b)| a == b))
        else {
            self.offers.extend(set.iter().chain([&cost]));
            return true;
        };
        std::mem::replace(least, cost.min(*least)) > cost
    }

    #[inline]
    fn covers(&self, set: &[u64]) -> bool {
        match set {
            [set] => self.sets.iter().any(|own| own & !set == 0),
            _ => (self.sets.chunks_exact(set.len()))
                .any(|own| own.iter().zip(set).all(|(own, set)| own & !set == 0)),
        }
    }
}

/// Why a column could not be made.
pub(crate) enum Fault {
    Overflow,
    /// It has more hops than a word can tell apart.
    TooManyHops,
}

/// Memory that one thread reuses from target to target.
#[derive(Default)]
pub(crate) struct Search {
    nodes: Vec<Node>,
    labels: Vec<Label>,
    /// Each label's gates.
    sets: Vec<u64>,
    /// The cost, the number of gates, the label to extend, and the arc. Of equal costs the fewest
    /// gates come first, so that a route never hides one that is as good and needs less.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
    set: Vec<u64>,
}

impl Search {
    pub(crate) fn run(&mut self, inbound: &Inbound, target: u32, most: usize) -> Result<(), Fault> {
        self.nodes.resize(inbound.firsts.len() - 1, Node::default());
        for node in &mut self.nodes {
            node.labels.clear();
            node.sets.clear();
            node.offers.clear();
            node.is_capped = false;
        }
        self.labels.clear();
        self.sets.clear();
        self.queue.clear();
        self.set.clear();
        self.set.resize(inbound.words, 0);
        self.settle(inbound, target, 0, Label { next: 0, edge: 0 }, most);

        while let Some(Reverse((key, next, arc))) = self.queue.pop() {
            let (arc, cost) = (inbound.arcs[arc as usize], (key >> 32) as u32);
            self.extend(next, arc);
            if !self.nodes[arc.from as usize].covers(&self.set) {
                if !Cost::new(cost).is_finite() {
                    return Err(Fault::Overflow);
                }
                let edge = if self.labels[next as usize].edge == NONE { NONE } else { arc.edge };
                self.settle(inbound, arc.from, cost, Label { next, edge }, most);
            }
        }
        Ok(())
    }

    /// Makes `set` the gates of a label and an arc before it.
    #[inline]
    fn extend(&mut self, label: u32, arc: Arc) {
        let own = &self.sets[label as usize * self.set.len()..];
        self.set.iter_mut().zip(own).for_each(|(word, own)| *word = *own);
        for gate in arc.gates.into_iter().take_while(|&gate| gate != NONE) {
            self.set[gate as usize / 64] |= 1 << (gate % 64);
        }
    }

    /// Keeps a label whose gates are `set`, and offers it over each arc into its node.
    fn settle(&mut self, inbound: &Inbound, at: u32, cost: u32, mut label: Label, most: usize) {
        let (node, id) = (&mut self.nodes[at as usize], self.labels.len() as u32);
        if node.is_capped {
            let shadow = node.sets.drain(node.sets.len() - self.set.len()..);
            self.set.iter_mut().zip(shadow).for_each(|(word, shadow)| *word &= shadow);
        }
        node.is_capped |= label.edge == NONE || node.labels.len() == most;
        if node.is_capped {
            label.edge = NONE;
        } else {
            node.labels.push(id);
        }
        node.sets.extend(&self.set);
        self.sets.extend(&self.set);
        self.labels.push(label);

        for index in inbound.firsts[at as usize]..inbound.firsts[at as usize + 1] {
            let arc = inbound.arcs[index as usize];
            self.extend(id, arc);
            let (far, cost) = (&mut self.nodes[arc.from as usize], u64::from(cost + arc.units));
            let is_shadow = label.edge == NONE;
            if !far.covers(&self.set) && (is_shadow || far.takes(&self.set, cost)) {
                let gates: u32 = self.set.iter().map(|word| word.count_ones()).sum();
                // A shadow waits for the routes that tie with it.
                let key = cost << 32 | u64::from(if is_shadow { u32::MAX } else { gates });
                self.queue.push(Reverse((key, id, index)));
            }
        }
    }

    /// The labels of `places`, and those that they lead through, as hops.
    pub(crate) fn column(&self, net: &Net, places: &[u32]) -> Result<Column, Fault> {
        let (mut starts, mut order) = (Vec::with_capacity(places.len() + 1), Vec::new());
        for &place in places {
            let node = &self.nodes[place as usize];
            starts.push(order.len() as u32 | if node.is_capped { CAPPED } else { 0 });
            order.extend_from_slice(&node.labels);
        }
        starts.push(order.len() as u32);

        let mut hop_of = vec![NONE; self.labels.len()];
        (0..).zip(&order).for_each(|(hop, &label)| hop_of[label as usize] = hop);
        let mut hops = Vec::with_capacity(order.len());
        while let Some(&label) = order.get(hops.len()) {
            let Label { next, edge } = self.labels[label as usize];
            if hop_of[next as usize] == NONE {
                hop_of[next as usize] = order.len() as u32;
                order.push(next);
            }
            hops.push(hop_of[next as usize] << net.edge_bits | edge);
        }
        if hops.len() as u64 > 1 << (32 - net.edge_bits.max(2)) {
            return Err(Fault::TooManyHops);
        }
        Ok(Column { starts: starts.into(), hops: hops.into() })
    }
}
