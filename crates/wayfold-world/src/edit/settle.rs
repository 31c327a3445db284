//! Putting the blocks that an edit has unsettled back into the world.

use std::sync::Arc;

use glam::Vec3;
use hashbrown::{HashMap, HashSet};
use wayfold_core::internal::Reporter;
use wayfold_core::{EdgeList, GraphId, LinkId, LinkKind};
use wayfold_link::{Anchor, AttachedLink, Link, LinkEnd};

use super::SnapshotEdit;
use crate::BuildError;
use crate::draft::attach;
use crate::snap::Snapper;
use crate::structure::{Alleys, Settled, Works};
use crate::topology::{GraphKind, StoredGraph, StoredLink, Topology};

/// One end of a user's link: 0 for its start, and 1 for its end.
type LooseEnd = (LinkId, usize);

impl SnapshotEdit {
    /// Alleys and links that come out as they were are left alone, with their regions and ids. An
    /// error leaves the edit half done.
    pub(super) fn settle(&mut self) -> Result<(), BuildError> {
        let Topology { structures, graphs, .. } = &mut self.draft.topology;
        let Some((blocks, terrain)) = structures.blocks.as_mut().zip(graphs.terrain_mut()) else {
            return Ok(());
        };
        let Settled { old, leaves, blocks } = blocks.settle(terrain, &Reporter::silent())?;
        if old.is_empty() {
            return Ok(());
        }
        self.draft.change.lowers |= !leaves.is_empty();
        leaves.into_iter().for_each(|leaf| self.draft.touch(leaf));

        let alleys = blocks.iter().filter_map(|(_, settlement)| settlement.alleys.as_ref());
        let kept: HashSet<_> = alleys.filter_map(|(name, new)| self.twin(name, new)).collect();
        let mut loose = Vec::new();
        for id in old.iter().filter_map(|works| works.alleys).filter(|id| !kept.contains(id)) {
            loose.extend(self.let_go(id));
            self.draft.remove_graph(id);
        }

        let (mut made, mut wanted) = (Vec::new(), Vec::new());
        for (block, mut settlement) in blocks {
            let alleys = settlement.alleys.take().map(|(name, new)| self.set_alleys(name, new));
            let (alleys, before) = (alleys.transpose()?, wanted.len());
            wanted.extend(settlement.links(alleys));
            made.push((block, alleys, wanted.len() - before));
        }
        let wanted = self.attach_to_nodes(wanted)?;
        let mut links = self.swap_links(&old, wanted).into_iter();
        if let Some(blocks) = &mut self.draft.topology.structures.blocks {
            for (block, alleys, count) in made {
                blocks.record(block, Works { alleys, links: links.by_ref().take(count).collect() });
            }
        }

        loose.into_iter().for_each(|end| self.attach_again(end, |_| true));
        // A link that was added in this edit had to attach before its alleys were made.
        for id in std::mem::take(&mut self.new_links) {
            for end in 0..2 {
                let stored = self.draft.topology.links.all.get(id);
                let given =
                    stored.map(|stored| [stored.attached.link.from, stored.attached.link.to]);
                if let Some(LinkEnd::Near(_)) = given.map(|ends| ends[end]) {
                    self.attach_again((id, end), |on| on == Some(GraphKind::Alleys));
                }
            }
        }
        Ok(())
    }

    /// Attaches links whose ends all name their nodes.
    pub(super) fn attach_to_nodes(
        &self,
        links: Vec<Link>,
    ) -> Result<Vec<AttachedLink>, BuildError> {
        let (graphs, layer) = (&self.draft.topology.graphs, self.before.profiles.default_layer());
        let is_grounded = links
            .iter()
            .any(|link| matches!(link.to, LinkEnd::Via(graph, ..) if self.stored(graph).is_err()));
        let ground = layer.grid().zip(graphs.terrain()).filter(|_| is_grounded);
        let grid = ground.map(|(grid, terrain)| grid.updated(terrain));
        let snapper = Snapper {
            graphs,
            obstacles: None,
            floors: None,
            grid: grid.as_ref(),
            profile: &layer.profile,
        };
        links.into_iter().map(|link| attach(snapper, LinkId::default(), 0, link)).collect()
    }

    /// The alleys of this name, if they have the same waypoints and edges.
    fn twin(&self, name: &str, new: &Alleys) -> Option<GraphId> {
        let stored = self.stored(self.draft.topology.graphs.id_of(name)?).ok()?;
        stored.downcast::<Alleys>()?.has_graph_of(new).then_some(stored.id)
    }

    fn set_alleys(&mut self, name: String, alleys: Alleys) -> Result<GraphId, BuildError> {
        let twin = self.twin(&name, &alleys);
        let (id, edges) = match twin {
            Some(id) => (id, None),
            None => (self.id_for(&name)?, Some(EdgeList::copy_of(&alleys)?)),
        };
        let stored = StoredGraph { id, name, graph: Arc::new(alleys), kind: GraphKind::Alleys };
        match edges {
            Some(edges) => self.draft.set_graph(stored, edges),
            // Only the walls that snapping looks at may have changed.
            None => self.draft.topology.graphs.set(stored),
        }
        Ok(id)
    }

    /// Puts the `wanted` links in the place of the `old`, and returns their ids.
    fn swap_links(&mut self, old: &[Works], wanted: Vec<AttachedLink>) -> Vec<LinkId> {
        let key = |link: &AttachedLink| [link.from, link.to].map(|end| (end.graph, end.node));
        let (all, mut spare) = (&self.draft.topology.links.all, HashMap::<_, Vec<_>>::new());
        let old = old.iter().flat_map(|works| &works.links).copied();
        for (id, stored) in old.clone().filter_map(|id| Some((id, all.get(id)?))) {
            spare.entry(key(&stored.attached)).or_default().push(id);
        }
        let twins = wanted.iter().map(|link| {
            let ids = spare.get_mut(&key(link))?;
            Some(ids.remove(ids.iter().position(|&id| all[id].attached == *link)?))
        });
        let twins: Vec<_> = twins.collect();

        let kept: HashSet<_> = twins.iter().flatten().copied().collect();
        old.filter(|id| !kept.contains(id)).for_each(|id| _ = self.draft.remove_link(id));
        let add =
            |(twin, link): (Option<_>, _)| twin.unwrap_or_else(|| self.draft.add_link(link, false));
        twins.into_iter().zip(wanted).map(add).collect()
    }

    /// Moves the ends that the user's links have on these alleys to the cells under them, where
    /// they stay if nothing better is found.
    fn let_go(&mut self, alleys: GraphId) -> Vec<LooseEnd> {
        let mut loose = Vec::new();
        for id in self.draft.links_at(alleys) {
            let StoredLink { attached, number, .. } = &self.draft.topology.links.all[id];
            for (end, anchor) in
                [attached.from, attached.to].into_iter().enumerate().filter(|_| number.is_some())
            {
                loose.extend((anchor.graph == alleys).then_some(((id, end), anchor.point)));
            }
        }
        for &(end, point) in &loose {
            if let Some(anchor) = self.cell_under(point) {
                self.move_end(end, anchor);
            }
        }
        loose.into_iter().map(|(end, _)| end).collect()
    }

    fn cell_under(&self, point: Vec3) -> Option<Anchor> {
        let (id, terrain) = self.draft.topology.graphs.terrain.as_ref()?;
        let inside = terrain.bounds().grown(-0.5 * terrain.cell_size().min_element());
        let (column, row) = terrain.cell_at(point.max(inside.min).min(inside.max))?;
        let position = terrain.sample(column, row).unwrap_or(point);
        Some(Anchor::new(
            *id,
            terrain.node(column, row),
            position,
            point,
            terrain.area(column, row),
        ))
    }

    /// Attaches an end at the same point, if it finds a graph whose cover `is_wanted`.
    fn attach_again(&mut self, (id, end): LooseEnd, is_wanted: impl Fn(Option<GraphKind>) -> bool) {
        let AttachedLink { from, to, .. } = &self.draft.topology.links.all[id].attached;
        let point = [from, to][end].point;
        if let Ok(AttachedLink { from: found, .. }) =
            self.attach(Link::new(LinkKind::Walk, point, point))
            && is_wanted(self.stored(found.graph).ok().map(|stored| stored.kind))
        {
            self.move_end((id, end), found);
        }
    }

    fn move_end(&mut self, (id, end): LooseEnd, anchor: Anchor) {
        let mut stored = self.draft.topology.links.all[id].clone();
        let AttachedLink { link, from, to, .. } = &mut stored.attached;
        let (given, old) = if end == 0 { (&mut link.from, from) } else { (&mut link.to, to) };
        (*given, *old) = (LinkEnd::Near(anchor.point), anchor);
        self.draft.replace_link(id, stored);
    }
}
