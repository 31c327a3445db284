//! A topology while graphs and links come and go. A blueprint and an edit both work through this.

mod attach;
mod doors;
mod layout;
mod leaps;
mod structures;

pub(crate) use attach::Attacher;
pub use attach::link_name;

use std::collections::BTreeMap;

use wayfold_core::{Bounds, EdgeList, GraphId, InvalidValue, LinkId};
use wayfold_link::{AttachedLink, Gates};

use wayfold_terrain::Terrain;

use crate::snapshot::Change;

use crate::topology::{Graphs, StoredGraph, StoredLink, Topology, copies};

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    /// A graph that has been set has no layout, or its old one, until [`Self::finish`].
    pub(crate) topology: Topology,
    pub(crate) gates: Gates,
    pub(crate) change: Change,
    /// By number: the edges of each graph that has been set, or `None` if it has been removed.
    uncut: BTreeMap<u32, Option<EdgeList>>,
    /// Around the solids that have come or gone, and the ways that are guarded or were.
    reshaped: Vec<Bounds>,
}

impl Draft {
    pub(crate) fn new(topology: Topology, gates: Gates) -> Self {
        Self {
            topology,
            gates,
            change: Change::default(),
            uncut: BTreeMap::new(),
            reshaped: Vec::new(),
        }
    }

    pub(crate) fn terrain_mut(&mut self) -> Option<&mut Terrain> {
        self.topology.graphs.terrain_mut()
    }

    /// Notes that something has changed in these bounds.
    pub(crate) fn touch(&mut self, bounds: Bounds) {
        if bounds.is_empty() {
            return;
        }
        // A change is felt across a seam that it is only near.
        let terrain = self.topology.graphs.terrain();
        let margin =
            terrain.map_or(0.0, |it| it.max_clearance() + 3.0 * it.cell_size().max_element());
        let shifts = copies(bounds.grown(margin), terrain).into_iter().map(|(_, shift)| shift);
        self.change
            .bounds
            .extend(shifts.map(|by| Bounds { min: bounds.min + by, max: bounds.max + by }));
    }

    /// Adds a graph whose id is [`Graphs::next_id`], or puts it in the place of the one with its id.
    /// Links then stay at the nodes of the same numbers, and go if there are none.
    pub(crate) fn set_graph(&mut self, new: StoredGraph, edges: EdgeList) {
        let id = new.id;
        for link in self.links_at(id) {
            let mut stored = self.topology.links.all[link].clone();
            let ends = [&mut stored.attached.from, &mut stored.attached.to];
            let is_attached =
                ends.into_iter().filter(|end| end.graph == id && !end.is_point()).all(|end| {
                    let position = edges.positions().get(end.node.index());
                    position.inspect(|&&position| end.follow(position, end.area)).is_some()
                });
            if is_attached { self.replace_link(link, stored) } else { _ = self.remove_link(link) }
        }
        self.touch(self.bounds_of(id).union(new.bounds()));
        self.reshape_graph(id);
        new.graph.gate_names().iter().for_each(|name| _ = self.gates.id_or_add(name));
        self.topology.graphs.set(new);
        self.reshape_graph(id);
        self.uncut.insert(Graphs::number_of(id), Some(edges));
        self.change.lowers = true;
    }

    /// Removes a graph other than the terrain, with the links that end on it.
    pub(crate) fn remove_graph(&mut self, id: GraphId) -> bool {
        let graphs = &self.topology.graphs;
        let Some(number) = graphs.number(id).filter(|&number| graphs.stored(number).is_some())
        else {
            return false;
        };
        self.links_at(id).into_iter().for_each(|link| _ = self.remove_link(link));
        self.touch(self.bounds_of(id));
        self.reshape_graph(id);
        self.remove_structure(id);
        self.topology.graphs.remove(id);
        *self.topology.layouts.entry(number as usize) = None;
        self.uncut.insert(number, None);
        true
    }

    /// The links with an end on a graph other than the terrain.
    pub(crate) fn links_at(&self, graph: GraphId) -> Vec<LinkId> {
        let mut links = self
            .topology
            .links
            .near(self.bounds_of(graph).grown(self.topology.graphs.snap_distance()));
        links.retain(|&id| {
            let AttachedLink { from, to, .. } = &self.topology.links.all[id].attached;
            from.graph == graph || to.graph == graph
        });
        links
    }

    /// `is_users` is false for a link that the world makes itself.
    pub(crate) fn add_link(&mut self, attached: AttachedLink, is_users: bool) -> LinkId {
        let stored = self.file(attached, is_users.then_some(self.topology.links_added));
        self.topology.links_added += usize::from(is_users);
        stored.boxes().for_each(|bounds| self.touch(bounds));
        self.change.lowers = true;
        self.reshape_way(&stored);
        self.topology.links.insert(stored)
    }

    pub(crate) fn file(&mut self, attached: AttachedLink, number: Option<usize>) -> StoredLink {
        let gate = attached.link.gate.as_ref().map(|name| self.gates.id_or_add(name));
        StoredLink { attached, gate, number }
    }

    pub(crate) fn replace_link(&mut self, id: LinkId, stored: StoredLink) {
        if stored.attached != self.topology.links.all[id].attached {
            self.topology.links.all[id]
                .boxes()
                .chain(stored.boxes())
                .for_each(|bounds| self.touch(bounds));
            self.reshape_way(&self.topology.links.all[id].clone());
            self.reshape_way(&stored);
        }
        self.topology.links.replace(id, stored);
    }

    pub(crate) fn remove_link(&mut self, id: LinkId) -> bool {
        let removed = self.topology.links.remove(id).inspect(|link| self.reshape_way(link));
        removed.inspect(|link| link.boxes().for_each(|bounds| self.touch(bounds))).is_some()
    }

    /// Hangs the leaves, cuts the graphs that have been set into regions, and gives those their ids.
    pub(crate) fn finish(mut self) -> Result<(Topology, Gates, Change), InvalidValue> {
        self.follow_solids();
        self.lay_out()?;
        Ok((self.topology, self.gates, self.change))
    }

    fn bounds_of(&self, id: GraphId) -> Bounds {
        self.topology.graphs.get(id).map_or(Bounds::EMPTY, StoredGraph::bounds)
    }
}
