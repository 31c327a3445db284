//! What can be reached from what, known without tables and without a search of the world.

mod search;

pub use search::ReachSearch;

use wayfold_core::{Direction, RegionId};

use crate::CrossingId;
use crate::components::{Groups, UnionFind, strong_components};
use crate::hierarchy::Region;

/// A largest set of nodes that can all reach each other without passing a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Island(u32);

impl Island {
    /// The island's number, below [`Reach::island_count`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A way from one island to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Bridge {
    far: Island,
    /// `None` if anyone may pass.
    guard: Option<CrossingId>,
}

/// The islands of a hierarchy, and the small directed graph of the one-way and guarded ways
/// between them. A [`ReachSearch`] asks it questions.
#[derive(Debug)]
pub struct Reach {
    /// Where each region's parts start in `islands`.
    first_parts: Vec<u32>,
    islands: Vec<Island>,
    /// For each island, the set of those joined to it in any way at all.
    landmasses: Vec<u32>,
    landmass_count: usize,
    /// The bridges that leave each island, and those that enter it.
    bridges: [Groups<Bridge>; 2],
}

impl Reach {
    pub(crate) fn new(regions: &[Region]) -> Self {
        let mut first_parts = vec![0];
        first_parts.extend(regions.iter().scan(0, |parts, region| {
            *parts += u32::from(region.parts.count);
            Some(*parts)
        }));
        let part_at = |region: usize, slot: usize| {
            let Region { parts, outline, .. } = &regions[region];
            parts.of(outline.portals()[slot]).map(|part| first_parts[region] + u32::from(part))
        };

        let mut joined = UnionFind::new(first_parts[regions.len()] as usize);
        let mut arcs = Vec::new();
        for (id, region) in regions.iter().enumerate() {
            for (neighbour, slot, far_slot) in region.outline.shared().filter(|to| to.0 >= 0) {
                let far = id.wrapping_add_signed(neighbour as isize);
                if let Some((here, there)) = part_at(id, slot).zip(part_at(far, far_slot)) {
                    joined.merge(here, there);
                }
            }
            let own = |part: u16| first_parts[id] + u32::from(part);
            arcs.extend(region.parts.arcs.iter().map(|&(from, to)| (own(from), own(to), None)));
            arcs.extend(region.exits(Direction::Forward).iter().filter_map(|exit| {
                let to = part_at(exit.far_region.index(), exit.far_slot.into())?;
                Some((part_at(id, exit.slot.into())?, to, exit.guarded.then_some(exit.id)))
            }));
        }

        let (sets, set_count) = joined.labels();
        let free = arcs.iter().filter(|arc| arc.2.is_none());
        let free: Vec<_> = free.map(|arc| (sets[arc.0 as usize], sets[arc.1 as usize])).collect();
        let (labels, count) = strong_components(set_count, &free);
        let islands: Vec<_> = sets.iter().map(|&set| Island(labels[set as usize])).collect();

        let mut arcs: Vec<_> = (arcs.into_iter())
            .map(|(from, to, guard)| (islands[from as usize], islands[to as usize], guard))
            .filter(|(from, to, _)| from != to)
            .collect();
        arcs.sort_unstable();
        arcs.dedup();
        let mut landmasses = UnionFind::new(count);
        arcs.iter().for_each(|(from, to, _)| landmasses.merge(from.0, to.0));
        let (landmasses, landmass_count) = landmasses.labels();
        let bridges = [
            Groups::new(count, arcs.iter().map(|&(at, far, guard)| (at.0, Bridge { far, guard }))),
            Groups::new(count, arcs.iter().map(|&(far, at, guard)| (at.0, Bridge { far, guard }))),
        ];
        Self { first_parts, islands, landmasses, landmass_count, bridges }
    }

    /// How many islands there are.
    pub fn island_count(&self) -> usize {
        self.landmasses.len()
    }

    /// Whether two islands are joined at all, if guards and directions are ignored.
    #[inline]
    pub fn are_joined(&self, a: Island, b: Island) -> bool {
        self.landmass(a) == self.landmass(b)
    }

    #[inline]
    pub(crate) fn island(&self, region: RegionId, part: u16) -> Island {
        self.islands[self.first_parts[region.index()] as usize + usize::from(part)]
    }

    #[inline]
    pub(crate) fn landmass(&self, island: Island) -> u32 {
        self.landmasses[island.index()]
    }

    pub(crate) fn landmass_count(&self) -> usize {
        self.landmass_count
    }

    pub(crate) fn bytes(&self) -> usize {
        let numbers = self.first_parts.len() + self.islands.len() + self.landmasses.len();
        4 * numbers + self.bridges[0].bytes() + self.bridges[1].bytes()
    }

    fn bridges(&self, island: Island, direction: Direction) -> &[Bridge] {
        self.bridges[direction as usize].of(island.0)
    }
}
