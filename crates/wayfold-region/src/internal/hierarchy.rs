//! The methods of a hierarchy that only the other wayfold crates call.

use std::io;
use std::sync::Arc;

use hashbrown::HashSet;
use wayfold_core::internal::bytes::Writer;
use wayfold_core::internal::partition::Parts;
use wayfold_core::{Direction, NodeId, RegionId};

use crate::crossing::{Address, CrossingId, Exit};
use crate::hierarchy::Hierarchy;
use crate::islands::Islands;
use crate::parallel;
use crate::plan::{Plan, Span};
use crate::region::Region;
use crate::revision::Revision;
use crate::settings::HierarchySettings;

/// Editing, storing and inspecting a [`Hierarchy`], and reading a plan span by span.
pub trait HierarchyExt: Sized {
    /// A hierarchy of no graphs, to be [revised](Self::revise).
    fn empty(settings: &HierarchySettings) -> Self;

    /// Starts on the next hierarchy.
    fn revise(&self) -> Revision;

    /// The ids of the regions that there are, rising.
    fn region_ids(&self) -> impl Iterator<Item = RegionId> + '_;

    /// The graph that a region is part of, unless there is no such region.
    fn graph_of(&self, region: RegionId) -> Option<u32>;

    /// Whether a region is known to have the same steps and crossings as in another revision.
    fn shares_region(&self, other: &Self, region: RegionId) -> bool;

    /// The usable crossings that leave a node, or with [`Direction::Backward`] enter it.
    fn crossings_at(
        &self,
        address: Address,
        direction: Direction,
    ) -> impl Iterator<Item = CrossingId> + '_;

    /// Every crossing with an end in a region.
    fn crossings_of(&self, region: RegionId) -> impl Iterator<Item = CrossingId> + '_;

    /// The islands, and the bridges between them.
    fn islands(&self) -> &Islands;

    /// The memory that some hierarchies take together, counting once all that they share. Their
    /// partitions are left out.
    fn bytes<'a>(hierarchies: impl IntoIterator<Item = &'a Hierarchy>) -> usize;

    /// Builds a region's table, and says whether it had to. Under a cap, only searches build them.
    fn build_table(&self, region: RegionId) -> bool;

    /// Builds the tables that these regions lack, on all cores if there are many.
    fn build_tables_of(&self, regions: &[RegionId]);

    /// Takes the landmarks of a hierarchy of the same graphs and crossings, in which nothing costs
    /// more than it does here.
    #[must_use]
    fn with_landmarks_of(self, cheaper: &Self) -> Self;

    /// Gives the landmarks values at new joins, and lowers their bounds for the regions in which a way may be cheaper
    /// than they allow, or drops them if those are many. `changed` are those of the last revision, and only they are judged.
    #[must_use]
    fn with_cheaper_regions(
        self,
        changed: &[RegionId],
        is_cheaper: &dyn Fn(&Self, RegionId) -> bool,
    ) -> Self;

    /// Whether it has landmarks whose bounds have not been lowered.
    fn has_fresh_landmarks(&self) -> bool;

    /// Writes the landmarks.
    fn store_landmarks(&self, out: &mut dyn io::Write) -> io::Result<()>;

    /// A copy with the landmarks in `bytes`, if they fit its portals. A search is safe with any
    /// that fit, and exact only with true ones. A sparse hierarchy must be the one they were
    /// measured on.
    fn with_stored_landmarks(&self, bytes: &[u8]) -> Option<Self>;

    /// Takes the levels that `other` has, if any, for a `basis` that is this hierarchy without its obstacles. They lack
    /// the zones in which that differs from the basis that they had.
    #[must_use]
    fn with_levels_of(self, other: &Self, basis: &Self) -> Self;

    /// Whether it has levels that are in need of nothing.
    fn has_all_levels(&self) -> bool;

    /// Writes the levels, if there are any.
    fn store_levels(&self, out: &mut Writer);

    /// A copy with the levels in `bytes`, if they fit. As with landmarks, a search is safe with any that do.
    fn with_stored_levels(&self, bytes: &[u8]) -> Option<Self>;

    /// Where a span starts.
    fn start_of(&self, span: &Span) -> Address;

    /// The portal where a span ends, unless it ends at the goal.
    fn exit_of(&self, span: &Span) -> Option<Address>;

    /// Appends the nodes of one span of `plan`, after its first.
    fn refine_span(&self, plan: &Plan, span: &Span, nodes: &mut Vec<NodeId>);
}

impl HierarchyExt for Hierarchy {
    fn empty(settings: &HierarchySettings) -> Self {
        Self::new(settings)
    }

    fn revise(&self) -> Revision {
        Revision::new(self)
    }

    fn region_ids(&self) -> impl Iterator<Item = RegionId> + '_ {
        self.occupied().map(|(id, _)| id)
    }

    fn graph_of(&self, region: RegionId) -> Option<u32> {
        self.regions.get(region.index()).filter(|own| !own.is_vacant()).map(|own| own.graph)
    }

    fn shares_region(&self, other: &Self, region: RegionId) -> bool {
        self.has_same_region(other, region)
    }

    #[inline]
    fn crossings_at(
        &self,
        address: Address,
        direction: Direction,
    ) -> impl Iterator<Item = CrossingId> + '_ {
        let (region, local) = self.locate(address);
        let region = self.region(region);
        let is_here = move |exit: &&Exit| region.outline.portals()[usize::from(exit.slot)] == local;
        region.exits(direction).iter().filter(is_here).map(|exit| exit.id)
    }

    fn crossings_of(&self, region: RegionId) -> impl Iterator<Item = CrossingId> + '_ {
        self.regions
            .get(region.index())
            .into_iter()
            .flat_map(|region| region.crossings.iter().map(|it| it.0))
    }

    fn islands(&self) -> &Islands {
        &self.islands
    }

    fn bytes<'a>(hierarchies: impl IntoIterator<Item = &'a Hierarchy>) -> usize {
        let mut seen = HashSet::new();
        let mut once = |at: *const (), bytes: usize| if seen.insert(at) { bytes } else { 0 };
        let mut total = 0;
        for Self { regions, islands, landmarks, levels, tables, .. } in hierarchies {
            total += levels
                .iter()
                .flat_map(|levels| levels.allocations())
                .map(|(at, n)| once(at, n))
                .sum::<usize>();
            total += once(Arc::as_ptr(tables).cast(), tables.bytes());
            total +=
                islands.bytes() + landmarks.allocations().map(|(at, n)| once(at, n)).sum::<usize>();
            total += regions.overhead();
            for (_, Region { outline, table, exits, parts, sets, crossings, .. }) in regions.held()
            {
                total += once(Arc::as_ptr(sets).cast(), size_of_val(&**sets))
                    + size_of_val(&**crossings);
                total += size_of::<Region>() + size_of_val(&*exits[0]) + size_of_val(&*exits[1]);
                total += once(
                    Arc::as_ptr(parts).cast(),
                    size_of::<Parts>() + size_of_val(&*parts.runs) + size_of_val(&*parts.arcs),
                );
                total += once(Arc::as_ptr(outline).cast(), outline.bytes());
                total +=
                    table.owned().map_or(0, |table| once(Arc::as_ptr(table).cast(), table.bytes()));
            }
        }
        total
    }

    fn build_table(&self, region: RegionId) -> bool {
        self.ensure_table(region)
    }

    fn build_tables_of(&self, regions: &[RegionId]) {
        parallel::map(regions.len(), |at| self.ensure_table(regions[at]));
    }

    fn with_landmarks_of(self, cheaper: &Self) -> Self {
        self.with_landmarks_from(cheaper)
    }

    fn with_cheaper_regions(
        self,
        changed: &[RegionId],
        is_cheaper: &dyn Fn(&Self, RegionId) -> bool,
    ) -> Self {
        self.with_landmarks_after(changed, is_cheaper)
    }

    fn has_fresh_landmarks(&self) -> bool {
        self.has_landmarks() && self.landmarks.savings.is_none()
    }

    fn store_landmarks(&self, out: &mut dyn io::Write) -> io::Result<()> {
        self.write_landmarks(out)
    }

    fn with_stored_landmarks(&self, bytes: &[u8]) -> Option<Self> {
        self.read_landmarks(bytes)
    }

    fn with_levels_of(self, other: &Self, basis: &Self) -> Self {
        self.with_levels_from(other, basis)
    }

    fn has_all_levels(&self) -> bool {
        self.has_whole_levels()
    }

    fn store_levels(&self, out: &mut Writer) {
        self.write_levels(out);
    }

    fn with_stored_levels(&self, bytes: &[u8]) -> Option<Self> {
        self.read_levels(bytes)
    }

    #[inline]
    fn start_of(&self, span: &Span) -> Address {
        span.start(self)
    }

    fn exit_of(&self, span: &Span) -> Option<Address> {
        let region = self.region(span.region);
        span.exit.map(|slot| self.address(region, region.outline.portals()[usize::from(slot)]))
    }

    #[inline]
    fn refine_span(&self, plan: &Plan, span: &Span, nodes: &mut Vec<NodeId>) {
        span.refine(self, plan, nodes);
    }
}
