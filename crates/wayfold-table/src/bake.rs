//! Baking a table.
//!
//! It takes one backward search for each target, with a label for each set of gates that no cheaper
//! label's set is part of. For a few places in a large world it first keeps only the nodes on the
//! best ways without gates between places and the ends of gates, of which every alternative is made.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

#[cfg(feature = "threads")]
use rayon::prelude::*;
use wayfold_query::core::internal::{LeanSort, Reporter, check};
use wayfold_query::core::{InvalidValue, Progress, Stage};
use wayfold_query::internal::GatedGraph;
use wayfold_query::{Agent, Place, RequestError, World};

use crate::column::Column;
use crate::net::Net;
use crate::search::{Fault, Inbound, Search};
use crate::table::Baked;
use crate::{Table, TableError};

/// What a pair with one route takes: its start and its hop.
const PAIR_BYTES: u64 = 8;
/// With a place or a gate's end at one node in so many, the routes between them cover the world,
/// and it is not worth finding out what they leave out.
const DENSE: usize = 16;

/// The settings of a bake, from [`Table::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TableBuilder<'a> {
    world: &'a World,
    agent: Agent,
    places: Option<Vec<Place>>,
    max_alternatives: usize,
    max_bytes: u64,
}

impl Table {
    /// Starts a table of every waypoint of `world`, for an agent of its default profile with every
    /// ability.
    pub fn builder(world: &World) -> TableBuilder<'_> {
        TableBuilder {
            world,
            agent: Agent::new(),
            places: None,
            max_alternatives: TableBuilder::MAX_ALTERNATIVES,
            max_bytes: TableBuilder::MAX_BYTES,
        }
    }
}

impl<'a> TableBuilder<'a> {
    /// The default for [`Self::max_alternatives`].
    pub const MAX_ALTERNATIVES: usize = 64;
    /// The default for [`Self::max_bytes`]: 256 MiB.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Sets the profile, the abilities and the link costs. Keys and gate states play no part in
    /// the bake, and are used by [`Table::look_up`].
    pub fn agent(self, agent: impl Into<Agent>) -> Self {
        Self { agent: agent.into(), ..self }
    }

    /// Bakes the routes between these places, each snapped to its node, and numbered in this
    /// order. Otherwise the places are all the nodes of the graphs other than the terrain.
    pub fn places(self, places: impl IntoIterator<Item = impl Into<Place>>) -> Self {
        Self { places: Some(places.into_iter().map(Into::into).collect()), ..self }
    }

    /// Keeps at most this many alternatives for a pair. [`Table::is_capped`] tells where there may
    /// be more.
    pub fn max_alternatives(self, max_alternatives: usize) -> Self {
        Self { max_alternatives, ..self }
    }

    /// Refuses a table whose routes take more than this: before any search if one route to a pair
    /// would, and otherwise as soon as the alternatives do.
    pub fn max_bytes(self, max_bytes: u64) -> Self {
        Self { max_bytes, ..self }
    }

    /// Bakes the table, on all cores. Their number does not change it.
    pub fn bake(self) -> Result<Table, TableError> {
        self.run(&Reporter::silent())
    }

    /// Bakes the table, and tells `report` of its [`Progress`] after each search. If that returns a
    /// break, the bake ends in [`TableError::Cancelled`].
    pub fn bake_with_progress(
        self,
        report: impl FnMut(Progress) -> ControlFlow<()> + Send,
    ) -> Result<Table, TableError> {
        self.run(&Reporter::new(report))
    }

    fn run(self, reporter: &Reporter<'_>) -> Result<Table, TableError> {
        let (most, limit) = (self.max_alternatives, self.max_bytes);
        check::that(most > 0, "max_alternatives", most, "1 or more")?;
        let graph = GatedGraph::new(self.world, &self.agent)?;
        let places = self.place_nodes(&graph)?;
        let too_large = |bytes| TableError::TooLarge { places: places.len(), bytes, limit };
        let least = (places.len() as u64).saturating_pow(2).saturating_mul(PAIR_BYTES);
        if least > limit {
            return Err(too_large(least));
        }

        let (fingerprint, gated) = graph.scan()?;
        let ends = |end: usize| {
            let mut nodes: Vec<_> = gated.iter().map(|ends| ends[end]).collect();
            nodes.extend(&places);
            nodes.lean_sort_unstable();
            nodes.dedup();
            nodes
        };
        let (starts, stops) = (ends(1), ends(0));
        let is_dense = stops.len() * DENSE >= graph.node_count();
        let total = places.len() + if is_dense { 0 } else { stops.len() };
        reporter.begin(Stage::Routes, total)?;
        let nodes = if is_dense {
            (0..graph.node_count() as u32).collect()
        } else {
            nodes_between(&graph, &starts, &stops, reporter)?
        };
        let net = Net::new(&graph, nodes)?;
        let places: Vec<_> = places.iter().filter_map(|&node| net.find(node)).collect();

        let (inbound, bytes) = (Inbound::new(&net), AtomicU64::new(0));
        let column = |search: &mut Search, &target: &u32| -> Result<Column, TableError> {
            let found = search.run(&inbound, target, most);
            let column = found.and_then(|()| search.column(&net, &places));
            let column = column.map_err(|fault| describe(fault, self.world, most))?;
            let own = column.bytes() as u64;
            // How far past the limit it is by now depends on the threads, so that is not told.
            if bytes.fetch_add(own, Relaxed) + own > limit {
                return Err(too_large(limit + 1));
            }
            reporter.advance(1)?;
            Ok(column)
        };
        let columns = try_map(&places, column)?;
        Ok(Table::new(self.world, graph, Arc::new(Baked::new(fingerprint, net, places, columns))))
    }

    fn place_nodes(&self, graph: &GatedGraph) -> Result<Vec<u32>, TableError> {
        let nodes: Vec<_> = match &self.places {
            None => graph.waypoints().collect(),
            Some(places) => (places.iter().enumerate())
                .map(|(place, &at)| graph.node_at(at).ok_or(TableError::OffWorld { place }))
                .collect::<Result<_, _>>()?,
        };
        let expected = "1 or more; a world with no waypoints needs a list of them";
        check::that(!nodes.is_empty(), "the number of places", 0, expected)?;
        Ok(nodes)
    }
}

/// The nodes of the best way without gates from each of `starts` to each of `stops`. Any
/// alternative is made of such ways, between its ends and its gates.
fn nodes_between(
    graph: &GatedGraph,
    starts: &[u32],
    stops: &[u32],
    reporter: &Reporter<'_>,
) -> Result<Vec<u32>, TableError> {
    let is_used: Vec<_> = (0..graph.node_count()).map(|_| AtomicBool::new(false)).collect();
    let mark = |node: u32| is_used[node as usize].store(true, Relaxed);
    starts.iter().chain(stops).copied().for_each(mark);
    try_map(stops, |(): &mut (), &stop| {
        graph.ways_without_gates(starts, stop, mark)?;
        reporter.advance(1).map_err(TableError::from)
    })?;
    Ok((0..).zip(&is_used).filter(|node| node.1.load(Relaxed)).map(|node| node.0).collect())
}

fn describe(fault: Fault, world: &World, most: usize) -> TableError {
    match fault {
        Fault::Overflow => RequestError::from(world.cost_scale().overflow()).into(),
        Fault::TooManyHops => {
            InvalidValue::new("max_alternatives", most, "lower, to fit one target's hops").into()
        }
    }
}

/// Maps `items` on all cores, with memory that a thread keeps from one to the next.
fn try_map<M: Default, T: Send, E: Send>(
    items: &[u32],
    job: impl Fn(&mut M, &u32) -> Result<T, E> + Send + Sync,
) -> Result<Vec<T>, E> {
    #[cfg(feature = "threads")]
    if !wayfold_query::core::internal::is_single_threaded() {
        return items.par_iter().map_init(M::default, job).collect();
    }
    items.iter().scan(M::default(), |memory, item| Some(job(memory, item))).collect()
}
