//! A topology while graphs and links come and go. A blueprint and an edit both work through this.

mod attach;
mod floors;

pub(crate) use attach::attach;
pub use attach::link_name;

use std::collections::BTreeMap;
use std::sync::Arc;

use wayfold_core::{Bounds, EdgeList, Graph, GraphId, InvalidValue, LinkId, NodeId, RegionId};
use wayfold_link::{AttachedLink, Gates};
use wayfold_region::internal::Cut;
use wayfold_terrain::Terrain;

use crate::snapshot::Change;
use crate::structure::guarded_way;
use crate::topology::{FloorsLayout, Graphs, Layout, StoredGraph, StoredLink, Topology, copies};

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    /// A graph that has been set has no layout, or its old one, until [`Self::finish`].
    pub(crate) topology: Topology,
    pub(crate) gates: Gates,
    pub(crate) change: Change,
    /// By number: the edges of each graph that has been set, or `None` if it has been removed.
    uncut: BTreeMap<u32, Option<EdgeList>>,
    /// Whether any link has come, gone or changed.
    has_changed_links: bool,
}

impl Draft {
    pub(crate) fn new(topology: Topology, gates: Gates) -> Self {
        Self {
            topology,
            gates,
            change: Change::default(),
            uncut: BTreeMap::new(),
            has_changed_links: false,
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
            let is_attached = ends.into_iter().filter(|end| end.graph == id).all(|end| {
                let position = edges.positions().get(end.node.index());
                position.inspect(|&&position| end.follow(position, end.area)).is_some()
            });
            if is_attached { self.replace_link(link, stored) } else { _ = self.remove_link(link) }
        }
        self.touch(self.bounds_of(id).union(new.graph.bounds()));
        new.graph.gate_names().iter().for_each(|name| _ = self.gates.id_or_add(name));
        self.topology.graphs.set(new);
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
        self.topology.graphs.remove(id);
        *self.topology.layouts.entry(number as usize) = None;
        self.uncut.insert(number, None);
        true
    }

    /// The links with an end on a graph other than the terrain.
    pub(crate) fn links_at(&self, graph: GraphId) -> Vec<LinkId> {
        let mut links = self.topology.links.near(self.bounds_of(graph));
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
        self.guard(self.topology.links.all.next_key(), Some(&stored));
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
        }
        self.guard(id, Some(&stored));
        self.topology.links.replace(id, stored);
    }

    pub(crate) fn remove_link(&mut self, id: LinkId) -> bool {
        let removed = self.topology.links.remove(id).inspect(|_| self.guard(id, None));
        removed.inspect(|link| link.boxes().for_each(|bounds| self.touch(bounds))).is_some()
    }

    /// Cuts the graphs that have been set into regions, and gives those their ids.
    pub(crate) fn finish(mut self) -> Result<(Topology, Gates, Change), InvalidValue> {
        if self.has_changed_links {
            self.follow_anchors();
        }
        if !self.uncut.is_empty() || self.topology.first_nodes.is_empty() {
            self.check_floors_stand_alone()?;
            self.topology.first_nodes = self.topology.graphs.first_nodes()?.into();
        }
        let uncut = std::mem::take(&mut self.uncut);
        let cuts = uncut
            .into_iter()
            .filter_map(|(number, edges)| Some((number, self.cut(number, edges?)?)));
        let cuts: Vec<_> = cuts.collect();
        if !cuts.is_empty() {
            self.lay_out(cuts);
        }
        Ok((self.topology, self.gates, self.change))
    }

    /// Tells the blocks what has become of a link, since no alley may lead past a user's door.
    fn guard(&mut self, id: LinkId, stored: Option<&StoredLink>) {
        self.has_changed_links = true;
        let way = stored.filter(|stored| stored.number.is_some()).and_then(|stored| {
            let AttachedLink { link, from, to, .. } = &stored.attached;
            let end = |at| [from, to].into_iter().find(|end| (end.graph, end.node) == at);
            guarded_way(link, |graph, node| Some(end((graph, node))?.position))
        });
        if let Some(blocks) = &mut self.topology.structures.blocks {
            blocks.guard(id, way);
        }
    }

    fn bounds_of(&self, id: GraphId) -> Bounds {
        self.topology.graphs.get(id).map_or(Bounds::EMPTY, |stored| stored.graph.bounds())
    }

    /// A graph that has been replaced keeps its nodes in the regions that they had, and a new node
    /// joins a neighbour's, so that the tables of the others are found again in the cache.
    fn cut(&self, number: u32, edges: EdgeList) -> Option<Cut> {
        let stored = self.topology.graphs.stored(number)?;
        let links =
            self.links_at(stored.id).into_iter().map(|id| &self.topology.links.all[id].attached);
        let ends = links.flat_map(|link| [link.from, link.to]).filter(|end| end.graph == stored.id);
        let ends: Vec<_> = ends.map(|end| end.node).filter(|_| stored.floors().is_none()).collect();

        let old = self.topology.layout(number).map(|layout| &*layout.cut);
        let kept = |node: NodeId| {
            let old = old.filter(|old| {
                old.edges().positions().get(node.index()) == Some(&edges.position(node))
            });
            old.map(|old| old.home(node))
        };
        let nodes = (0..edges.node_count() as u32).map(NodeId);
        let has_ids = nodes.clone().any(|node| stored.graph.region_id(node).is_some());
        let inherit = |node| {
            kept(node)
                .or_else(|| edges.edges_from(node).iter().find_map(|(_, edge)| kept(edge.node)))
        };
        let ids: Vec<_> = nodes
            .map(|node| if has_ids { stored.graph.region_id(node) } else { inherit(node) })
            .collect();
        Some(Cut::new(edges, |node| ids[node.index()], &ends))
    }

    /// Each graph's regions get the run of ids that they had if they still fit it, or else the first
    /// that is free.
    fn lay_out(&mut self, cuts: Vec<(u32, Cut)>) {
        let run = |layout: &Arc<Layout>| (layout.first_region.0, layout.region_count());
        let mut taken: BTreeMap<_, _> =
            self.topology.layouts.iter().flatten().map(run).filter(|run| run.1 > 0).collect();
        let tiles = self.topology.settings.tiles;
        // No gap before this is long enough for one region.
        let mut first_gap = tiles;
        for (number, cut) in cuts {
            let Some(stored) = self.topology.graphs.stored(number) else { continue };
            let gates = stored.graph.gate_names().iter().filter_map(|name| self.gates.id(name));
            let floors = FloorsLayout::of(stored, &self.topology.links);
            let layout = Layout::new(cut, gates.collect(), floors);
            let (count, old) = (layout.region_count(), self.topology.layout(number).map(run));
            old.filter(|old| old.1 > 0).and_then(|old| taken.remove(&old.0));
            while let Some(length) = taken.get(&first_gap) {
                first_gap += length;
            }
            let free = |first: u32, (&start, &length): (&u32, &u32)| {
                if first + count <= start { Err(first) } else { Ok(start + length) }
            };
            let (Ok(free) | Err(free)) = taken.range(first_gap..).try_fold(first_gap, free);
            let first = old.filter(|old| old.1 >= count).map_or(free, |old| old.0);
            taken.extend((count > 0).then_some((first, count)));

            let layout = Layout { first_region: RegionId(first), ..layout };
            *self.topology.layouts.entry(number as usize) = Some(Arc::new(layout));
        }
    }
}
