//! Keeping each part's set up to date when some regions change.
//!
//! The new parts are joined to each other and to the parts around them, the *rim*. Usually that
//! shows the rim's parts to be together just as they were. If not, a set may have been split, or
//! two joined. Floods then grow from the rim at an equal pace, until they meet or all but one side
//! has run out. So the time goes by the smaller side, and only that side is renamed.

use std::mem;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use wayfold_core::RegionId;
use wayfold_core::internal::{ChunkTree, LeanSort};

use super::joins::{Part, for_each_join};
use crate::components::UnionFind;
use crate::region::{Region, Set};

/// A breadth-first flood from one part of the rim, which stays outside the changed regions.
struct Flood {
    /// Its member in [`Relabelling::together`].
    member: u32,
    /// The set that all its parts were in.
    set: Set,
    parts: Vec<Part>,
    /// How many of `parts` it has grown from.
    done: usize,
}

impl Flood {
    fn is_finished(&self) -> bool {
        self.done == self.parts.len()
    }
}

/// The groups of parts that are known to be joined so far.
struct Relabelling {
    /// The members are the new parts, and then the floods.
    together: UnionFind,
    /// For each changed region, the member of its first part.
    firsts: HashMap<RegionId, u32>,
    floods: Vec<Flood>,
    /// The member whose flood has each part.
    owners: HashMap<Part, u32>,
}

/// Puts changed regions into a hierarchy, and names their sets. It returns whether the ways between
/// sets have changed. No region that touches these may be waiting to change.
pub(crate) fn relabel(
    regions: &mut ChunkTree<Region>,
    set_count: &mut u64,
    changed: Vec<(RegionId, Region)>,
) -> bool {
    let mut work = Relabelling::new(&changed);
    for (id, _) in &changed {
        for_each_join(regions, *id, |_, far| _ = work.member(regions, far));
    }
    let swap =
        |(id, region): (RegionId, Region)| (id, mem::replace(regions.entry(id.index()), region));
    let before: Vec<_> = changed.into_iter().map(swap).collect();
    for (id, _) in &before {
        let first = work.firsts[id];
        for_each_join(regions, *id, |part, far| {
            let far = work.member(regions, far);
            work.together.merge(first + u32::from(part), far);
        });
    }
    work.flood_until_decided(regions);

    let mut names = work.names(regions, &before);
    let mut name = |member: u32| {
        *names.entry(work.together.find(member)).or_insert_with(|| {
            *set_count += 1;
            Set(*set_count)
        })
    };
    let mut has_new_bridges = false;
    for (id, before) in &before {
        let (region, first) = (regions.entry(id.index()), work.firsts[id]);
        region.sets = (first..first + u32::from(region.parts.count)).map(&mut name).collect();
        has_new_bridges |= !region.has_bridges_of(before);
    }
    for flood in &work.floods {
        let set = name(flood.member);
        for &(id, part) in flood.parts.iter().filter(|_| set != flood.set) {
            let region = regions.entry(id.index());
            let before = region.clone();
            Arc::make_mut(&mut region.sets)[usize::from(part)] = set;
            has_new_bridges |= !region.has_bridges_of(&before);
        }
    }
    has_new_bridges
}

impl Relabelling {
    fn new(changed: &[(RegionId, Region)]) -> Self {
        let mut count = 0;
        let first = |(id, region): &(RegionId, Region)| {
            let parts = u32::from(region.parts.count);
            count += parts;
            (*id, count - parts)
        };
        let firsts = changed.iter().map(first).collect();
        let together = UnionFind::new(count as usize);
        Self { together, firsts, floods: Vec::new(), owners: HashMap::new() }
    }

    /// The member for a part. One of the rim that is met for the first time starts a flood.
    fn member(&mut self, regions: &ChunkTree<Region>, part: Part) -> u32 {
        if let Some(first) = self.firsts.get(&part.0) {
            return first + u32::from(part.1);
        }
        *self.owners.entry(part).or_insert_with(|| {
            let (member, set) =
                (self.together.add(), regions[part.0.index()].sets[usize::from(part.1)]);
            self.floods.push(Flood { member, set, parts: vec![part], done: 0 });
            member
        })
    }

    /// Grows floods until, among those still running, each group has one set and each set one
    /// group. Every part that no flood has reached then keeps its set.
    fn flood_until_decided(&mut self, regions: &ChunkTree<Region>) {
        let mut pace = 1;
        loop {
            let running = (0..self.floods.len()).filter(|&at| !self.floods[at].is_finished());
            let mut running: Vec<_> = running
                .map(|at| (self.together.find(self.floods[at].member), self.floods[at].set, at))
                .collect();
            let mut contested = Vec::new();
            running.lean_sort_unstable();
            let mixed =
                running.chunk_by(|a, b| a.0 == b.0).filter(|own| own[0].1 != own[own.len() - 1].1);
            contested.extend(mixed.flatten().map(|flood| flood.2));
            running.lean_sort_by_key(|flood| flood.1);
            let split =
                running.chunk_by(|a, b| a.1 == b.1).filter(|own| own[0].0 != own[own.len() - 1].0);
            contested.extend(split.flatten().map(|flood| flood.2));
            if contested.is_empty() {
                return;
            }
            contested.into_iter().for_each(|flood| self.grow(regions, flood, pace));
            pace += pace.div_ceil(2);
        }
    }

    fn grow(&mut self, regions: &ChunkTree<Region>, flood: usize, steps: usize) {
        let flood = &mut self.floods[flood];
        for _ in 0..steps {
            let Some(&(id, own)) = flood.parts.get(flood.done) else { return };
            flood.done += 1;
            for_each_join(regions, id, |part, far| {
                if part == own && !self.firsts.contains_key(&far.0) {
                    let owner = *self.owners.entry(far).or_insert_with(|| {
                        flood.parts.push(far);
                        flood.member
                    });
                    self.together.merge(flood.member, owner);
                }
            });
        }
    }

    /// The groups that keep an old name. A group that extends beyond its floods must keep it. Any
    /// other does if it can, so that the graph of bridges need not be made again.
    fn names(
        &mut self,
        regions: &ChunkTree<Region>,
        before: &[(RegionId, Region)],
    ) -> HashMap<u32, Set> {
        let floods = |is_finished| {
            self.floods.iter().filter(move |flood| flood.is_finished() == is_finished)
        };
        let outside = floods(false).chain(floods(true)).map(|flood| (flood.member, flood.set));
        let inside = before.iter().flat_map(|(id, before)| {
            let (region, first) = (&regions[id.index()], self.firsts[id]);
            region.exits.iter().flat_map(|exits| exits.iter()).filter_map(move |exit| {
                let was = before.parts.of(region.outline.portals()[usize::from(exit.slot)])?;
                Some((
                    first + u32::from(region.part_at(exit.slot.into())?),
                    before.sets[usize::from(was)],
                ))
            })
        });
        let (mut names, mut taken) = (HashMap::new(), HashSet::new());
        for (member, set) in outside.chain(inside) {
            let group = self.together.find(member);
            if !names.contains_key(&group) && taken.insert(set) {
                names.insert(group, set);
            }
        }
        names
    }
}
