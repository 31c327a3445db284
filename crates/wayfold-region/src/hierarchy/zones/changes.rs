//! Keeping levels right through edits: which regions differ from the basis, and which zones a new basis loses.

use std::sync::Arc;

use glam::IVec2;
use wayfold_core::internal::LeanSort;
use wayfold_core::{Direction, RegionId};

use super::{Home, Layout, Levels};
use crate::crossing::Exit;
use crate::hierarchy::Hierarchy;
use crate::region::Region;

impl Levels {
    /// The regions with a home that differ from the basis.
    pub(crate) fn changed_at(&self, home: Home) -> impl Iterator<Item = RegionId> + '_ {
        let first = self.changed.partition_point(|change| change.0 < Some(home));
        self.changed[first..]
            .iter()
            .take_while(move |change| change.0 == Some(home))
            .map(|change| change.1)
    }

    #[inline]
    pub(crate) fn is_changed(&self, region: RegionId) -> bool {
        !self.changed.is_empty() && self.changed.binary_search(&(self.home(region), region)).is_ok()
    }

    /// Whether any region in a zone differs from the basis.
    pub(crate) fn has_changes_in(&self, (level, at): (usize, IVec2)) -> bool {
        let corners = [at << level as i32, ((at + 1) << level as i32) - IVec2::ONE];
        self.layout.between(0, corners).any(|at| self.changed_at(Home::new(at)).next().is_some())
    }

    pub(crate) fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// The levels of `hierarchy`, which is the one that these were of, but in some regions. Those are in order.
    pub(crate) fn after(&self, hierarchy: &Hierarchy, regions: &[RegionId]) -> Self {
        let differing = regions.iter().copied().filter(|&id| !is_same(&self.basis, hierarchy, id));
        let (new, is_kept) =
            (Vec::from_iter(differing), |id: &RegionId| regions.binary_search(id).is_err());
        let kept = self.changed.iter().copied().filter(|change| is_kept(&change.1));
        let mut changed: Vec<_> = kept.chain(new.iter().map(|&id| (self.home(id), id))).collect();
        changed.lean_sort();
        // A new portal may spare a detour, and a new crossing may lead where there was no way.
        let has_new_ways = |id: &RegionId| {
            let [then, now] = [&self.basis, hierarchy].map(|it| it.regions.get(id.index()));
            let is_known = |then: &Region, exit: &Exit| {
                then.exits(Direction::Forward).iter().any(|it| it.id == exit.id)
            };
            now.filter(|now| !now.is_vacant()).is_some_and(|now| {
                then.is_none_or(|then| {
                    then.outline.portals() != now.outline.portals()
                        || !now.exits(Direction::Forward).iter().all(|exit| is_known(then, exit))
                })
            })
        };
        let cheaper = self
            .cheaper
            .iter()
            .copied()
            .filter(is_kept)
            .chain(new.into_iter().filter(has_new_ways));
        Self { changed: changed.into(), cheaper: cheaper.collect(), ..self.clone() }
    }

    /// The levels of another basis, without the zones that what differs has gone into.
    pub(crate) fn rebased(&self, basis: &Hierarchy) -> Self {
        let (changed, cheaper) = Default::default();
        let mut next =
            Self { basis: basis.clone().without_levels(), changed, cheaper, ..self.clone() };
        let mut homes = Vec::new();
        for id in differing(&self.basis, basis) {
            let home = basis.regions.get(id.index()).and_then(|region| self.layout.home(region));
            let old = next.set_home(id, home);
            homes.extend([old, home].into_iter().flatten());
            // The exits of the zones that lead here name its home.
            let neighbours = [&self.basis, basis].into_iter().flat_map(|it| it.neighbours(id));
            homes.extend(
                neighbours.filter(|_| home != self.home(id)).filter_map(|far| self.home(far)),
            );
        }
        homes.lean_sort_unstable();
        homes.dedup();
        for level in 0..self.layout.levels {
            let mut reaches: Vec<_> =
                homes.iter().map(|&home| Layout::reached_from(level, home)).collect();
            reaches.dedup();
            for at in reaches.into_iter().flat_map(|corners| self.layout.between(level, corners)) {
                next.forget(self.layout.index(level, at));
            }
        }
        next
    }
}

impl Hierarchy {
    /// The hierarchy with the levels that another has, if any, for `basis`. That is this one without its obstacles.
    pub(crate) fn with_levels_from(self, other: &Self, basis: &Self) -> Self {
        let levels = other.levels.as_ref().map(|levels| {
            // Any other region differs from the new basis just as it did from the old.
            let unshared = [[&levels.basis, basis], [other, &self]]
                .into_iter()
                .flat_map(|[a, b]| a.regions.unshared(&b.regions));
            let mut regions: Vec<_> = unshared.map(|at| RegionId(at as u32)).collect();
            regions.lean_sort_unstable();
            regions.dedup();
            let (changed, cheaper) = (Arc::clone(&levels.changed), Arc::clone(&levels.cheaper));
            Arc::new(Levels { changed, cheaper, ..levels.rebased(basis) }.after(&self, &regions))
        });
        Self { levels, ..self }
    }

    /// Whether it has all the zones of its levels, with estimates from the landmarks that it has.
    pub(crate) fn has_whole_levels(&self) -> bool {
        self.levels.as_ref().is_some_and(|levels| {
            levels.missing == 0
                && (!self.has_landmarks()
                    || levels.columns.as_ref().is_some_and(|it| it.are_of(self)))
        })
    }

    /// The regions that share a node with one, or are at the far end of one of its crossings.
    pub(crate) fn neighbours(&self, id: RegionId) -> impl Iterator<Item = RegionId> + '_ {
        self.regions.get(id.index()).into_iter().flat_map(move |region| {
            let border = &region.outline.border;
            let offsets = border
                .sides
                .iter()
                .map(|side| side.neighbour)
                .chain(border.joints.iter().map(|joint| joint.neighbour));
            let exits = region.exits.iter().flat_map(|exits| exits.iter());
            offsets
                .map(move |by| crate::region::neighbour_of(id, by))
                .chain(exits.map(|exit| exit.far_region))
        })
    }
}

fn differing<'a>(a: &'a Hierarchy, b: &'a Hierarchy) -> impl Iterator<Item = RegionId> + 'a {
    a.regions
        .unshared(&b.regions)
        .map(|at| RegionId(at as u32))
        .filter(move |&id| !is_same(a, b, id))
}

/// Whether a region has the same portals, crossings and steps in two hierarchies.
pub(crate) fn is_same(a: &Hierarchy, b: &Hierarchy, id: RegionId) -> bool {
    let [own, other] =
        [a, b].map(|it| it.regions.get(id.index()).filter(|region| !region.is_vacant()));
    let Some((own, other)) = own.zip(other) else { return own.is_none() && other.is_none() };
    let fingerprint = |hierarchy: &Hierarchy, region: &Region| {
        hierarchy.partition(region).fingerprint(region.number)
    };
    own.has_border_of(other)
        && (Arc::ptr_eq(&own.parts, &other.parts)
            || own.parts.runs == other.parts.runs && fingerprint(a, own) == fingerprint(b, other))
}
