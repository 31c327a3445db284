//! The hierarchy of another size of agent, as the regions in which it differs.
//!
//! Size matters in few places, so the two share most of their regions, in the file and in memory. For that, each set
//! takes the name of the other hierarchy's set with which it has the most parts in common.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::{LeanSort, check};
use wayfold_core::{InvalidValue, RegionId};

use super::regions;
use crate::hierarchy::Hierarchy;
use crate::hierarchy::zones::is_same;
use crate::islands::Islands;
use crate::parallel;
use crate::region::{Region, Set};

impl Hierarchy {
    pub(super) fn write_variant(&self, other: &Self, out: &mut Writer) {
        let count = self.region_count().max(other.region_count());
        let are_same = parallel::map(count, |at| is_same(self, other, RegionId(at as u32)));
        let region_at = |of: &Self, at: usize| of.regions.get(at).cloned().unwrap_or_default();
        let names = self.names_in(other, &are_same);
        let rename = |set: &Set| names.get(set).copied().unwrap_or(Set(other.set_count + set.0));

        let (mut ids, mut differing) = (Vec::new(), Vec::new());
        for (at, is_same) in are_same.into_iter().enumerate() {
            let mut region = region_at(self, at);
            region.sets = region.sets.iter().map(rename).collect();
            if !is_same || region.sets != region_at(other, at).sets {
                ids.push(at as u32);
                differing.push(region);
            }
        }
        regions::write(differing.iter(), out);
        out.put(&ids).put(&(self.set_count + other.set_count, self.is_sparse));
    }

    /// Gives that to a hierarchy which has only its graphs.
    pub(super) fn read_variant(
        mut self,
        input: &mut Reader<'_>,
        other: &Self,
    ) -> Result<Self, InvalidValue> {
        let (differing, ids): (_, Vec<u32>) = (regions::read(input)?, input.get()?);
        self.regions = other.regions.clone();
        for (id, region) in ids.into_iter().zip(differing.iter()) {
            check::that(
                id as usize <= other.region_count() + differing.len(),
                "a region",
                id,
                "one of the world's",
            )?;
            *self.regions.entry(id as usize) = Region::clone(region);
        }
        (self.set_count, self.is_sparse) = input.get()?;
        Ok(Self { islands: Arc::new(Islands::new(&self.regions)), ..self })
    }

    /// The name in `other` for each set that gets one. No two get the same.
    fn names_in(&self, other: &Self, are_same: &[bool]) -> HashMap<Set, Set> {
        let mut counts = HashMap::<_, usize>::new();
        let pairs =
            self.regions.iter().zip(other.regions.iter()).zip(are_same).filter(|pair| *pair.1);
        for pair in pairs.flat_map(|((own, others), _)| own.sets.iter().zip(others.sets.iter())) {
            *counts.entry(pair).or_default() += 1;
        }
        let mut pairs = Vec::from_iter(counts);
        pairs.lean_sort_unstable_by_key(|&(pair, count)| (Reverse(count), pair));
        let (mut names, mut taken) = (HashMap::new(), HashSet::new());
        for ((&own, &name), _) in pairs {
            if !names.contains_key(&own) && taken.insert(name) {
                names.insert(own, name);
            }
        }
        names
    }
}
