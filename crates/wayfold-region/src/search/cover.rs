//! Which zone a search crosses each place by: the widest that no *active* region has gone into.
//!
//! The regions at the ends are active. So is each that differs from the levels' basis, or has a guard that objects, once
//! a route has been found through it. The search is then exact in a world that is as it is in the active regions, and as
//! in the basis elsewhere. For the two to fit together, a changed region is active if it touches an active one, or is
//! searched portal by portal.

use glam::IVec2;
use hashbrown::HashSet;
use wayfold_core::RegionId;
use wayfold_core::internal::{Directory, LeanSort};

use crate::hierarchy::Hierarchy;
use crate::levels::{Built, Home, Layout, Levels};

/// Stands for the visit to a zone that may not be used.
const BARRED: u32 = u32::MAX;

/// A zone that the search has met.
#[derive(Clone, Copy, Debug)]
pub(super) struct ZoneVisit {
    pub(super) place: (usize, IVec2),
    pub(super) index: usize,
    /// The number of its first label. It has one for each entry, and then for each exit.
    pub(super) first: usize,
}

#[derive(Debug, Default)]
pub(super) struct Cover {
    active: HashSet<RegionId>,
    /// The homes of those.
    homes: Vec<Home>,
    /// Whether a region has become active since the search last began.
    pub(super) is_outdated: bool,
    /// The visit to each zone that has been met.
    directory: Directory,
    pub(super) visits: Vec<ZoneVisit>,
    /// How many labels they have in all.
    pub(super) labels: usize,
    due: Vec<RegionId>,
}

impl Cover {
    pub(super) fn clear(&mut self) {
        self.active.clear();
        self.homes.clear();
    }

    /// Forgets the visits, and keeps the active regions.
    pub(super) fn restart(&mut self, levels: &Levels) {
        self.directory.clear();
        if !levels.basis.has_voids() {
            self.directory.make_room(levels.layout.zone_count());
        }
        self.visits.clear();
        self.homes.lean_sort_unstable();
        self.homes.dedup();
        (self.labels, self.is_outdated) = (0, false);
    }

    pub(super) fn is_active(&self, region: RegionId) -> bool {
        self.active.contains(&region)
    }

    pub(super) fn activate(&mut self, hierarchy: &Hierarchy, levels: &Levels, region: RegionId) {
        self.due.push(region);
        while let Some(region) = self.due.pop() {
            if !self.active.insert(region) {
                continue;
            }
            let home = levels.home(region);
            self.homes.extend(home);
            self.is_outdated = true;
            if levels.has_changes() {
                let around = home
                    .into_iter()
                    .flat_map(|home| levels.layout.between(0, Layout::reached_from(0, home)));
                self.due.extend(around.flat_map(|at| levels.changed_at(Home::new(at))));
                let neighbours =
                    hierarchy.neighbours(region).chain(levels.basis.neighbours(region));
                self.due.extend(neighbours.filter(|&far| levels.is_changed(far)));
            }
        }
    }

    /// The visit to the zone that covers a home, unless its regions have to be searched themselves.
    #[inline]
    pub(super) fn over(
        &mut self,
        hierarchy: &Hierarchy,
        levels: &Levels,
        home: Home,
    ) -> Option<usize> {
        for level in (0..levels.layout.levels).rev() {
            let at = home.at() >> level as i32;
            let index = levels.layout.index(level, at);
            let visit = self.directory.get(index).unwrap_or_else(|| {
                let visit = self.meet(hierarchy, levels, (level, at), index);
                self.directory.set(index, visit);
                visit
            });
            if visit != BARRED {
                return Some(visit as usize);
            }
        }
        None
    }

    /// The visit that holds a label.
    pub(super) fn visit_at(&self, label: usize) -> ZoneVisit {
        self.visits[self.visits.partition_point(|visit| visit.first <= label) - 1]
    }

    fn meet(
        &mut self,
        hierarchy: &Hierarchy,
        levels: &Levels,
        place @ (level, at): (usize, IVec2),
        index: usize,
    ) -> u32 {
        let is_near = |&home: &Home| {
            let [low, high] = Layout::reached_from(level, home);
            at.clamp(low, high) == at
        };
        // Regions are no quicker than their zone if they lack tables, or may have to become active.

        let is_due = |built: &&Built| {
            built.is_thin
                || level <= 1
                    && !built.is_shed()
                    && (hierarchy.tables.cap().is_some() || levels.has_changes_in(place))
        };
        let Some(built) =
            (!self.homes.iter().any(is_near)).then(|| levels.get(index)).flatten().filter(is_due)
        else {
            for region in
                (level == 0).then(|| levels.changed_at(Home::new(at))).into_iter().flatten()
            {
                self.activate(hierarchy, levels, region);
            }
            return BARRED;
        };
        self.visits.push(ZoneVisit { place, index, first: self.labels });
        self.labels += built.zone.entries.len() + built.zone.exits.len();
        self.visits.len() as u32 - 1
    }
}
