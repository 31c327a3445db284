//! A baked table, and its look-ups.

mod entry;

pub use entry::{Entry, Lookup};

use std::sync::Arc;

use wayfold_query::World;
use wayfold_query::core::internal::{LeanSort, check};
use wayfold_query::core::{Access, GraphId, InvalidValue, NodeId, Vec3};
use wayfold_query::internal::GatedGraph;
use wayfold_query::link::Gates;

use crate::TableError;
use crate::column::Column;
use crate::net::Net;

/// The alternatives between every two of some places, for one profile and set of abilities.
///
/// It belongs to one world, whose gates may be in any state. After any other edit a look-up is an
/// error, and never a route that may be blocked. Clones share everything, and any number of threads
/// may read it at once.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) graph: GatedGraph,
    /// As they were in the world that it was made for. Those of `graph` are all open.
    #[cfg_attr(not(feature = "json"), expect(dead_code, reason = "only JSON has their states"))]
    pub(crate) gates: Gates,
    pub(crate) baked: Arc<Baked>,
}

#[derive(Debug)]
pub(crate) struct Baked {
    /// A hash of every edge of the world, as the agent sees it.
    pub(crate) fingerprint: u64,
    pub(crate) net: Net,
    /// Each place's node of the net.
    pub(crate) places: Vec<u32>,
    /// The same pairs the other way round, sorted.
    by_node: Vec<(u32, u32)>,
    /// One for each place, as the target.
    pub(crate) columns: Vec<Column>,
}

impl Baked {
    pub(crate) fn new(fingerprint: u64, net: Net, places: Vec<u32>, columns: Vec<Column>) -> Self {
        let mut by_node: Vec<_> = places.iter().copied().zip(0..).collect();
        by_node.lean_sort_unstable();
        Self { fingerprint, net, places, by_node, columns }
    }
}

impl Table {
    pub(crate) fn new(world: &World, graph: GatedGraph, baked: Arc<Baked>) -> Self {
        Self { graph, gates: world.gates().clone(), baked }
    }

    /// The best route from one place to another while the gates are as in `world`, with the keys
    /// of the agent that the table was made with.
    #[inline]
    pub fn look_up(&self, world: &World, from: usize, to: usize) -> Result<Lookup<'_>, TableError> {
        self.first_usable(world, from, to, self.graph.access())
    }

    /// As [`Self::look_up`], with other keys and gate states. The abilities must be the table's.
    pub fn look_up_with(
        &self,
        world: &World,
        from: usize,
        to: usize,
        access: &Access,
    ) -> Result<Lookup<'_>, TableError> {
        let own = self.graph.access();
        if (access.forbidden, access.max_drop) != (own.forbidden, own.max_drop) {
            return Err(TableError::OtherWorld);
        }
        if let Some((name, _)) = access.gates.iter().find(|it| world.gates().id(&it.0).is_none()) {
            return Err(wayfold_query::RequestError::UnknownGate(name.clone()).into());
        }
        self.first_usable(world, from, to, access)
    }

    /// Every alternative from one place to another, cheapest first, in the world as it was baked.
    /// A number that is no place's has none.
    pub fn alternatives(&self, from: usize, to: usize) -> impl ExactSizeIterator<Item = Entry<'_>> {
        let hops = self.column(from, to).map_or(0..0, |column| column.hops_of(from));
        hops.map(move |hop| Entry { table: self, from, to, hop })
    }

    /// Whether a pair may have more alternatives than were kept.
    pub fn is_capped(&self, from: usize, to: usize) -> bool {
        self.column(from, to).is_ok_and(|column| column.is_capped(from))
    }

    /// Where each place's node is.
    pub fn places(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.baked.places.iter().map(|&node| self.baked.net.positions[node as usize])
    }

    /// The number of the first place at a node, such as one from [`World::nearest`].
    pub fn place_of(&self, graph: GraphId, node: NodeId) -> Option<usize> {
        let (node, by_node) =
            (self.baked.net.find(self.graph.node(graph, node)?)?, &self.baked.by_node);
        let found = by_node.get(by_node.partition_point(|place| place.0 < node))?;
        (found.0 == node).then_some(found.1 as usize)
    }

    /// Whether look-ups on this snapshot fail, because something other than a gate's state has
    /// changed.
    #[inline]
    pub fn is_stale(&self, world: &World) -> bool {
        !self.graph.holds_for(world)
    }

    /// The same table for a world that is the same to its agent: one that was built again, or
    /// whose edits were undone. This looks at every edge of the world.
    pub fn for_world(&self, world: &World) -> Result<Self, TableError> {
        let graph = GatedGraph::new(world, self.graph.agent())?;
        if graph.scan()?.0 != self.baked.fingerprint {
            return Err(TableError::OtherWorld);
        }
        let Baked { fingerprint, net, places, columns, .. } = &*self.baked;
        // Its links may have other ids.
        let net = Net::new(&graph, net.nodes.clone())?;
        Ok(Self::new(
            world,
            graph,
            Arc::new(Baked::new(*fingerprint, net, places.clone(), columns.clone())),
        ))
    }

    /// The memory that it takes, without its world.
    pub fn bytes(&self) -> usize {
        let Baked { net, places, by_node, columns, .. } = &*self.baked;
        let routes: usize = columns.iter().map(Column::bytes).sum();
        routes + net.bytes() + size_of_val(&places[..]) + size_of_val(&by_node[..])
    }

    #[inline]
    fn column(&self, from: usize, to: usize) -> Result<&Column, InvalidValue> {
        let (count, last) = (self.baked.places.len(), from.max(to));
        check::that(last < count, "a place's number", last, format_args!("less than {count}"))?;
        Ok(&self.baked.columns[to])
    }

    fn first_usable(
        &self,
        world: &World,
        from: usize,
        to: usize,
        access: &Access,
    ) -> Result<Lookup<'_>, TableError> {
        if self.is_stale(world) {
            return Err(TableError::Edited);
        }
        let (column, gates) = (self.column(from, to)?, world.gates());
        let is_usable =
            |entry: &Entry<'_>| entry.gates().all(|gate| gates.lets_through(gate, access));
        Ok(match self.alternatives(from, to).find(is_usable) {
            Some(entry) => Lookup::Found(entry),
            None if column.is_capped(from) => Lookup::Capped,
            None => Lookup::Unreachable,
        })
    }
}
