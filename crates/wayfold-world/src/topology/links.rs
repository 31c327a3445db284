//! The links of a world, and where each one is.

use wayfold_core::internal::{ChunkMap, LeanSort};
use wayfold_core::{Bounds, GateId, Limits, LinkId, LinkKind, Vec3};
use wayfold_link::{Anchor, AttachedLink, LinkEnd};

use crate::spatial_hash::SpatialHash;
use crate::topology::{Graphs, GuardedWay};

/// A link as a world keeps it.
#[derive(Clone, Debug)]
pub struct StoredLink {
    /// The link, and its nodes.
    pub attached: AttachedLink,
    /// The id of its gate.
    pub gate: Option<GateId>,
    /// For a link that the user added: how many were added before it.
    pub number: Option<usize>,
}

impl StoredLink {
    /// The straight pieces of it that are walked, and so can be covered by an obstacle, with its ends
    /// attached as given: the stubs, and the link itself if it is a walk, a door or a leap of floors. Each
    /// says whether the agent's whole width has to pass; on the terrain, its cells see to that.
    pub(crate) fn walks(
        &self,
        [from, to]: [&Anchor; 2],
    ) -> impl Iterator<Item = ([Vec3; 2], bool)> + use<> {
        let stubs = [from, to].map(|end| {
            let is_indoors = Graphs::number_of(end.graph) != Graphs::TERRAIN && !end.is_point();
            ([end.position, end.point], is_indoors || self.is_walked())
        });
        stubs.into_iter().chain(self.body_of_way().map(|line| (line, true)))
    }

    /// The lines between its ends along which the agent's body has to pass.
    pub(crate) fn body_of_way(&self) -> impl Iterator<Item = [Vec3; 2]> + use<> {
        let [from, to] = [self.attached.from.point, self.attached.to.point];
        // The way out to the edge, and the way on from where it comes down.
        let leap = [[from, to.with_y(from.y)], [from.midpoint(to).with_y(to.y), to]];
        let leap = self.is_leap_of_floors().then_some(leap).into_iter().flatten();
        self.is_walked().then_some([from, to]).into_iter().chain(leap)
    }

    pub(crate) fn is_walked(&self) -> bool {
        matches!(self.attached.link.kind, LinkKind::Walk | LinkKind::Door)
    }

    /// Whether it stands for a door of some floors. Each layer finds its own ways through that.
    pub(crate) fn is_doorway(&self) -> bool {
        let link = &self.attached.link;
        self.number.is_none() && matches!((link.kind, link.from), (LinkKind::Door, LinkEnd::On(..)))
    }

    /// Whether it leads from a structure's waypoint to the ground there.
    pub(crate) fn is_join(&self) -> bool {
        self.number.is_none() && matches!(self.attached.link.to, LinkEnd::Near(_))
    }

    /// The line on which it passes any door or opening.
    pub(crate) fn way(&self) -> [Vec3; 2] {
        let AttachedLink { from, to, .. } = &self.attached;
        [if self.is_join() { from.position } else { from.point }, to.point]
    }

    /// That, if it shuts the opening that it passes through.
    pub(crate) fn guarded_way(&self) -> Option<GuardedWay> {
        let link = &self.attached.link;
        let widest = match link.kind {
            LinkKind::Door if !self.is_doorway() => GuardedWay::DOOR,
            LinkKind::Walk if self.gate.is_some() || link.one_way => GuardedWay::TURNSTILE,
            _ => return None,
        };
        let is_door = link.kind == LinkKind::Door
            && !link.one_way
            && link.cost.is_none()
            && link.limits == Limits::default();
        Some(GuardedWay { ends: self.way(), gate: self.gate, widest, is_door })
    }

    /// Whether it is a drop or a jump that came with some floors. Those of a building name nodes.
    pub(crate) fn is_leap_of_floors(&self) -> bool {
        let link = &self.attached.link;
        self.number.is_none()
            && matches!((link.kind, link.from), (LinkKind::Drop | LinkKind::Jump, LinkEnd::On(..)))
    }

    /// The boxes around [`Self::walks`].
    pub(crate) fn boxes(&self) -> impl Iterator<Item = Bounds> + use<> {
        let mut boxes: Vec<_> = self
            .walks([&self.attached.from, &self.attached.to])
            .map(|(ends, _)| Bounds::around(ends))
            .collect();
        if let [a, b, between] = boxes[..] {
            boxes = vec![a.union(b).union(between)];
        }
        boxes.into_iter()
    }
}

/// The links of a world.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// Each by its id.
    pub all: ChunkMap<LinkId, StoredLink>,
    index: SpatialHash<LinkId>,
}

impl Links {
    pub(crate) fn of(all: ChunkMap<LinkId, StoredLink>) -> Self {
        let mut links = Self::default();
        all.iter().for_each(|(id, link)| links.list(id, link));
        Self { all, ..links }
    }

    /// The number by which a layer files a link.
    pub fn slot_of(id: LinkId) -> u32 {
        ChunkMap::<LinkId, ()>::slot_of(id)
    }

    pub(crate) fn insert(&mut self, link: StoredLink) -> LinkId {
        self.list(self.all.next_key(), &link);
        self.all.insert(link)
    }

    /// Adds a link under the id that a builder gave it.
    pub(crate) fn append(&mut self, id: LinkId, link: StoredLink) {
        self.list(id, &link);
        self.all.append(id, link);
    }

    /// Puts a link in the place of another. Every layer costs it again, even if it is the same.
    pub(crate) fn replace(&mut self, id: LinkId, link: StoredLink) {
        self.list(id, &link);
        if let Some(old) = self.all.replace(id, link) {
            self.unlist(id, &old);
        }
    }

    pub(crate) fn remove(&mut self, id: LinkId) -> Option<std::sync::Arc<StoredLink>> {
        self.all.remove(id).inspect(|old| self.unlist(id, old))
    }

    /// The links with an end or a walk in these bounds, by rising slot.
    pub(crate) fn near(&self, bounds: Bounds) -> Vec<LinkId> {
        let mut found: Vec<_> = self.index.near(bounds).collect();
        found.lean_sort_unstable_by_key(|&id| Self::slot_of(id));
        found.dedup();
        found
    }

    pub(crate) fn bytes(&self) -> usize {
        self.all.bytes() + self.index.bytes()
    }

    fn list(&mut self, id: LinkId, link: &StoredLink) {
        link.boxes().for_each(|bounds| self.index.insert(bounds, id));
    }

    fn unlist(&mut self, id: LinkId, link: &StoredLink) {
        link.boxes().for_each(|bounds| self.index.remove(bounds, id));
    }
}
