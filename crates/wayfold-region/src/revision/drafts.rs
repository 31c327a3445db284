//! One region while it is being rebuilt.

use std::collections::BTreeMap;
use std::sync::Arc;

use wayfold_core::RegionId;
use wayfold_core::internal::{LeanSort, lean_map};

use crate::crossing::{Crossing, CrossingId, Exit};
use crate::hierarchy::Hierarchy;
use crate::region::{Outline, Region, TableSlot};

#[derive(Debug)]
pub(super) struct Draft {
    /// What it starts from.
    region: Region,
    /// Its crossings, if they may have changed.
    crossings: Option<BTreeMap<CrossingId, Crossing>>,
    pub(super) has_new_costs: bool,
}

impl Draft {
    pub(super) fn of(region: Option<&Region>) -> Self {
        Self { region: region.cloned().unwrap_or_default(), crossings: None, has_new_costs: false }
    }

    /// Makes it the region of this number in this graph, with no crossings; or else vacant.
    pub(super) fn reset(&mut self, home: Option<(u32, u32)>) {
        let (graph, number) = home.unwrap_or((Region::VACANT, 0));
        let region = Region { graph, number, ..Region::default() };
        *self = Self { region, crossings: Some(BTreeMap::new()), has_new_costs: true };
    }

    /// The same, only if it is vacant, as a void region is until it gets ground or a crossing.
    pub(super) fn occupy(&mut self, graph: u32, number: u32) -> &mut Self {
        if self.region.is_vacant() {
            self.reset(Some((graph, number)));
        }
        self
    }

    pub(super) fn crossings(&mut self) -> &mut BTreeMap<CrossingId, Crossing> {
        self.crossings.get_or_insert_with(|| lean_map(self.region.crossings.iter().copied()))
    }

    /// The region with its crossings, portals and parts. Its exits and sets are still the old ones.
    pub(super) fn make(&self, hierarchy: &Hierarchy) -> Region {
        let mut region = self.region.clone();
        if region.is_vacant() {
            return region;
        }
        let (partition, number) = (hierarchy.partition(&region), region.number);
        let crossings = self.crossings.as_ref();
        if let Some(new) = crossings.filter(|new| !(new.is_empty() && region.crossings.is_empty()))
        {
            region.crossings = new.iter().map(|(&id, &crossing)| (id, crossing)).collect();
        }
        if region.crossings.is_empty() && partition.is_void(number) {
            return Region::default();
        }
        if crossings.is_some() || self.has_new_costs && partition.is_sparse() {
            let ends = region.crossings.iter().flat_map(|(_, own)| [own.from, own.to]);
            let ends = ends.filter(|end| end.graph == region.graph);
            let ends = ends.map(|end| partition.locate(end.node)).filter(|end| end.0 == number);
            let place = |node| hierarchy.lattice.place(partition.site(number, node));
            let (outline, origin) =
                Outline::new(partition.border(number), ends.map(|end| end.1), place);
            if outline != *region.outline {
                (region.outline, region.table) = (Arc::new(outline), TableSlot::default());
            }
            region.origin = origin;
        }
        if self.has_new_costs {
            (region.parts, region.table) =
                (Arc::new(partition.parts(number)), TableSlot::default());
        }
        region
    }
}

/// The usable crossings that leave a region, and those that enter it, each by rising slot.
pub(super) fn exits<'a>(
    hierarchy: &Hierarchy,
    own: RegionId,
    region: impl Fn(RegionId) -> &'a Region,
) -> [Vec<Exit>; 2] {
    let open_portal = |address| {
        let (id, local) = hierarchy.locate(address);
        let Region { parts, outline, .. } = region(id);
        parts.of(local).and(outline.slot_of(local)).map(|slot| (id, slot as u16))
    };
    let mut exits: [Vec<Exit>; 2] = Default::default();
    for &(id, Crossing { from, to, cost, guarded }) in region(own).crossings.iter() {
        let ends = cost.is_finite().then(|| open_portal(from).zip(open_portal(to)));
        let Some((from, to)) = ends.flatten() else { continue };
        for (exits, ((near_region, slot), (far_region, far_slot))) in
            exits.iter_mut().zip([(from, to), (to, from)])
        {
            let exit = Exit { slot, far_slot, far_region, cost, id, guarded, is_mutual: false };
            exits.extend((near_region == own).then_some(exit));
        }
    }

    exits.iter_mut().for_each(|exits| exits.lean_sort_by_key(|exit| exit.slot));
    let [leaving, entering] = &mut exits;
    for exit in leaving.iter_mut().filter(|exit| !exit.guarded) {
        let first = entering.partition_point(|back| back.slot < exit.slot);
        for back in entering[first..].iter_mut().take_while(|back| back.slot == exit.slot) {
            if !back.guarded && (back.far_region, back.far_slot) == (exit.far_region, exit.far_slot)
            {
                (exit.is_mutual, back.is_mutual) = (true, true);
            }
        }
    }
    exits
}
