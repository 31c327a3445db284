//! What can be reached from what, known without tables and without a search of the world.
//!
//! - A *part* is a strongly connected component of one region, labelled without the region's table.
//! - A *set* is the parts that share a portal, or have unguarded crossings both ways. Each region
//!   keeps the sets of its parts, and an edit relabels them locally.
//! - Gates, abilities and one-way edges form a small directed graph over the sets. An *island* is a
//!   strongly connected component of its unguarded edges, and the edges left between islands are
//!   *bridges*. That graph is made again only when an edit has changed it.
//! - A *landmass* is the islands that are joined if guards and directions are ignored.
//!
//! An [`IslandSearch`] searches the bridges from both ends to say whether there is a route. When
//! there is none, it finds the fewest barriers that are in the way.

mod joins;
mod open;
mod search;
mod sets;

pub(crate) use joins::clusters;
pub use search::IslandSearch;
pub(crate) use sets::relabel;

use std::collections::BTreeSet;
use wayfold_core::{Direction, Sector};

use hashbrown::HashMap;
use wayfold_core::internal::{ChunkTree, LeanSort};

use crate::components::{Groups, UnionFind, strong_components};
use crate::crossing::CrossingId;
use crate::region::{Region, Set};

/// A largest set of nodes that can all reach each other without passing a gate. In the hierarchy
/// of your own graph every gate is open, and divides nothing.
///
/// Compare islands of one hierarchy only: their values mean nothing in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Island(u64);

impl Island {
    /// From here up, an island is one set with no bridge. Those below are numbered without gaps,
    /// in an order that depends only on the world.
    const FIRST_LONE: u64 = 1 << 32;

    /// Its number, unless it has no bridge.
    #[inline]
    fn index(self) -> Option<usize> {
        (self.0 < Self::FIRST_LONE).then_some(self.0 as usize)
    }
}

/// A one-way or guarded way from one island to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Bridge {
    far: Island,
    /// `None` if anyone may pass.
    guard: Option<CrossingId>,
}

/// The islands of a hierarchy, and the small directed graph of the one-way and guarded ways
/// between them. An [`IslandSearch`] asks it questions.
#[derive(Debug, Default)]
pub struct Islands {
    /// The island of each set at which a bridge starts or ends.
    islands: HashMap<Set, Island>,
    /// For each of those islands, its landmass: the islands joined to it in any way at all.
    landmasses: Vec<u32>,
    /// The bridges that leave each island, and those that enter it.
    bridges: [Groups<Bridge>; 2],
    /// The islands that may go on beyond what is loaded, each with the sectors at its edge.
    open: HashMap<Island, BTreeSet<Sector>>,
}

impl Islands {
    pub(crate) fn new(regions: &ChunkTree<Region>) -> Self {
        let (mut numbers, mut arcs) = (HashMap::new(), Vec::new());
        let mut add = |from: Set, to: Set, guard| {
            if from != to {
                let [from, to] = [from, to].map(|set| {
                    let count = numbers.len() as u32;
                    *numbers.entry(set).or_insert(count)
                });
                arcs.push((from, to, guard));
            }
        };
        for (_, region) in regions.held() {
            region.inner_arcs().for_each(|[from, to]| add(from, to, None));
            for exit in region.exits(Direction::Forward).iter().filter(|exit| !exit.is_mutual) {
                let far = regions[exit.far_region.index()].set_at(exit.far_slot);
                if let Some((from, to)) = region.set_at(exit.slot).zip(far) {
                    add(from, to, exit.guarded.then_some(exit.id));
                }
            }
        }

        let free: Vec<_> =
            arcs.iter().filter(|arc| arc.2.is_none()).map(|arc| (arc.0, arc.1)).collect();
        let (labels, count) = strong_components(numbers.len(), &free);
        let mut arcs: Vec<_> = (arcs.into_iter())
            .map(|(from, to, guard)| (labels[from as usize], labels[to as usize], guard))
            .filter(|(from, to, _)| from != to)
            .collect();
        arcs.lean_sort_unstable();
        arcs.dedup();
        let mut landmasses = UnionFind::new(count);
        arcs.iter().for_each(|&(from, to, _)| landmasses.merge(from, to));
        let bridge = |at: u32, far: u32, guard| (at, Bridge { far: Island(far.into()), guard });
        let island = |(set, number): (Set, u32)| (set, Island(labels[number as usize].into()));
        Self {
            islands: numbers.into_iter().map(island).collect(),
            landmasses: landmasses.labels().0,
            open: HashMap::new(),
            bridges: [
                Groups::new(count, arcs.iter().map(|&(from, to, guard)| bridge(from, to, guard))),
                Groups::new(count, arcs.iter().map(|&(from, to, guard)| bridge(to, from, guard))),
            ],
        }
    }

    /// Whether two islands are joined at all, if guards and directions are ignored.
    #[inline]
    pub fn are_joined(&self, a: Island, b: Island) -> bool {
        self.landmass(a) == self.landmass(b)
    }

    #[inline]
    pub(crate) fn island(&self, set: Set) -> Island {
        self.islands.get(&set).copied().unwrap_or(Island(Island::FIRST_LONE + set.0))
    }

    #[inline]
    pub(crate) fn landmass(&self, island: Island) -> u64 {
        island.index().map_or(island.0, |index| self.landmasses[index].into())
    }

    pub(crate) fn bytes(&self) -> usize {
        let islands = self.islands.capacity() * size_of::<(Set, Island)>();
        islands + 4 * self.landmasses.len() + self.bridges[0].bytes() + self.bridges[1].bytes()
    }

    fn bridges(&self, island: Island, direction: Direction) -> &[Bridge] {
        island.index().map_or(&[], |index| self.bridges[direction as usize].of(index as u32))
    }
}

impl Region {
    fn set_at(&self, slot: u16) -> Option<Set> {
        self.part_at(slot.into()).map(|part| self.sets[usize::from(part)])
    }

    /// The one-way edges between its own parts.
    fn inner_arcs(&self) -> impl Iterator<Item = [Set; 2]> + '_ {
        let set = |part: u16| self.sets[usize::from(part)];
        self.parts.arcs.iter().map(move |&(from, to)| [from, to].map(set))
    }

    /// Whether [`Islands::new`] would find the same bridges in both regions.
    fn has_bridges_of(&self, other: &Self) -> bool {
        fn ends(
            region: &Region,
            way: usize,
        ) -> impl Iterator<Item = (CrossingId, bool, Option<Set>)> {
            let exits = region.exits[way].iter().filter(|exit| !exit.is_mutual);
            exits.map(|exit| (exit.id, exit.guarded, region.set_at(exit.slot)))
        }
        self.inner_arcs().eq(other.inner_arcs())
            && (0..2).all(|way| ends(self, way).eq(ends(other, way)))
    }
}
