//! A hierarchy of a streamed world.
//!
//! Its regions stay in memory, with their portals, crossings and parts, and so do its islands and its wider zones. So it
//! knows what can be reached, and where a long route goes, with no sector loaded. A sector has the landmarks' costs of
//! its regions, and the narrower zones: those under half its width, and more if the rest would
//! take too much memory. Tables belong to the cache.
//!
//! A search stops at the first region or zone whose sector is missing. What it has done by then is what it does in the
//! whole world, so it finds the same route in the end.

mod regions;
mod store;
mod variant;

pub use store::Sectored;

use std::sync::Arc;

use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::paged::{Page, Pages, are_missing};
use wayfold_core::internal::partition::Partition;
use wayfold_core::{CostFloor, InvalidValue, RegionId};

use crate::hierarchy::zones::Levels;
use crate::hierarchy::{GraphEntry, Hierarchy, Lacking};
use crate::plan::{FarEnd, Plan, Span, Steps};
use crate::settings::HierarchySettings;

/// The methods of a streamed [`Hierarchy`].
pub trait SectorsExt: Sized {
    /// Reads what [`Sectored::store_resident`] wrote, for these graphs, each with its number and its first region. No
    /// sector is loaded. `floors` are as for [`Revision::set_floors`](crate::revision::Revision::set_floors).
    ///
    /// If it is `like` another, it reads what [`Self::store_variant`] wrote.
    fn open(
        input: &mut Reader<'_>,
        settings: &HierarchySettings,
        graphs: Vec<(u32, RegionId, Arc<dyn Partition>)>,
        floors: (Option<CostFloor>, CostFloor),
        pages: &Pages,
        like: Option<&Self>,
    ) -> Result<Self, InvalidValue>;

    /// Writes a hierarchy of the same graphs as `other`, with no landmarks and no levels, as what differs from that.
    fn store_variant(&self, other: &Self, out: &mut Writer);

    /// Gives a page what [`Sectored::share_of`] wrote.
    fn fill(&self, page: &mut Page, input: &mut Reader<'_>) -> Result<(), InvalidValue>;

    /// The same hierarchy, to be read from other pages. Only these `graphs` read any.
    #[must_use]
    fn rebound(&self, pages: &Pages, graphs: &[u32]) -> Self;

    /// A hierarchy that was made from some sectors only, which from now on tells when it needs more. `lacking` gives
    /// those that bear on a region and are not among them.
    #[must_use]
    fn with_horizon(self, lacking: Lacking) -> Self;

    /// Where a span of a coarse plan ends, if it stands for many regions.
    fn far_end(&self, span: &Span) -> Option<FarEnd>;

    /// A plan with a span for every region, which takes the sectors along it.
    fn in_detail(&self, plan: &Plan) -> Plan;
}

impl SectorsExt for Hierarchy {
    fn open(
        input: &mut Reader<'_>,
        settings: &HierarchySettings,
        graphs: Vec<(u32, RegionId, Arc<dyn Partition>)>,
        (grid, edges): (Option<CostFloor>, CostFloor),
        pages: &Pages,
        like: Option<&Self>,
    ) -> Result<Self, InvalidValue> {
        let mut own = Self { is_streamed: true, ..Self::new(settings) };
        own.lattice.set_floors(grid, edges);
        for (graph, RegionId(first_region), partition) in graphs {
            own.is_compact |= partition.is_compact();
            *own.graphs.entry(GraphEntry::index(graph)) =
                Some(GraphEntry { partition, first_region });
        }
        match like {
            Some(other) => own.read_variant(input, other),
            None => own.read_resident(input, pages),
        }
    }

    fn store_variant(&self, other: &Self, out: &mut Writer) {
        self.write_variant(other, out);
    }

    fn fill(&self, page: &mut Page, input: &mut Reader<'_>) -> Result<(), InvalidValue> {
        self.read_sector(page, input)
    }

    fn rebound(&self, pages: &Pages, graphs: &[u32]) -> Self {
        let mut next = self.clone();
        for index in graphs.iter().map(|&graph| GraphEntry::index(graph)) {
            if let Some(Some(entry)) = next.graphs.get_mut(index)
                && let Some(partition) = entry.partition.rebound(pages)
            {
                entry.partition = partition;
            }
        }
        next.landmarks.columns = self.landmarks.columns.rebound(pages);
        next.landmarks.measured_on =
            self.landmarks.measured_on.as_ref().map(|it| Arc::new(it.rebound(pages, graphs)));
        next.levels = self.levels.as_deref().map(|levels| {
            let mut next = Levels::clone(levels);
            (next.basis, next.zones) =
                (levels.basis.rebound(pages, graphs), levels.zones.rebound(pages));
            Arc::new(next)
        });
        next
    }

    fn with_horizon(self, lacking: Lacking) -> Self {
        self.within(lacking)
    }

    fn far_end(&self, span: &Span) -> Option<FarEnd> {
        let (Steps::Run { zone: index, run }, Some(levels)) = (span.steps, &self.levels) else {
            return None;
        };
        let zone = &levels.get(index as usize)?.zone;
        let (exit, regions) =
            (zone.runs[run as usize].exit as usize, 1 << levels.layout.place(index as usize).0);
        Some(FarEnd {
            portal: zone.exits[exit].key.address(),
            point: zone.outlook.as_ref()?.points[exit],
            regions,
        })
    }

    fn in_detail(&self, plan: &Plan) -> Plan {
        let mut detailed = Plan { spans: Vec::new(), is_coarse: false, ..plan.clone() };
        for &span in &plan.spans {
            match (span.steps, &self.levels) {
                (Steps::Run { zone, run }, Some(levels)) => {
                    levels.follow(levels.layout.place(zone as usize), run as usize, &mut detailed);
                }
                _ => detailed.spans.push(span),
            }
        }
        detailed.spans.iter().for_each(|span| _ = self.need(span.region));
        detailed
    }
}

impl Hierarchy {
    /// Whether a region's ground and its landmarks' costs are loaded. If not, their sectors are noted as missing.
    #[inline]
    pub(crate) fn need(&self, id: RegionId) -> bool {
        !self.is_streamed
            || self.horizon.as_ref().is_none_or(|horizon| horizon.need(self, id))
                && self.regions.get(id.index()).filter(|region| !region.is_vacant()).is_none_or(
                    |region| {
                        self.partition(region).need(region.number)
                            & self.landmarks.columns.need(id.index())
                    },
                )
    }

    /// Whether the work in hand has missed a sector.
    #[inline(always)]
    pub(crate) fn lacks_sectors(&self) -> bool {
        self.is_streamed && are_missing()
    }
}
