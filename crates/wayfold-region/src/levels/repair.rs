//! Building the zones that edits have taken from a streamed hierarchy, as far as its sectors allow.

use std::sync::Arc;

use glam::{IVec2, Vec3};
use wayfold_core::internal::paged::{Pages, unwatched, watch};
use wayfold_core::{Bounds, work};

use super::{Built, LevelBuilder, Levels};
use crate::crossing::Address;
use crate::hierarchy::Hierarchy;

/// The work of a repair. It notes the sectors of each zone that it has to pass over.
#[derive(Debug)]
pub struct LevelRepair {
    builder: LevelBuilder,
    pages: Pages,
    /// The zones that were missing, rising, and how many of them have been tried.
    missing: Vec<usize>,
    tried: usize,
}

impl LevelRepair {
    /// It is `None` unless the hierarchy lacks zones.
    pub fn new(hierarchy: &Hierarchy, pages: &Pages) -> Option<Self> {
        let levels = hierarchy.levels.as_deref().filter(|levels| levels.missing > 0)?;
        Some(Self {
            builder: LevelBuilder::idle(levels.clone()),
            pages: pages.clone(),
            missing: levels.lost().collect(),
            tried: 0,
        })
    }

    /// Whether there is a zone that could be built now.
    pub fn is_possible(hierarchy: &Hierarchy, pages: &Pages) -> bool {
        let levels = hierarchy.levels.as_deref().filter(|levels| levels.missing > 0);
        levels.is_some_and(|levels| {
            unwatched(|| levels.lost().any(|index| levels.can_build(index, pages)))
        })
    }

    /// Whether every zone has been tried.
    pub fn is_done(&self) -> bool {
        self.tried == self.missing.len() && self.builder.zones_left() == 0
    }

    /// Takes one step, and returns the work that it took.
    pub fn step(&mut self) -> usize {
        if self.builder.zones_left() == 0 {
            if let Some(&index) = self.missing.get(self.tried) {
                self.tried += 1;
                self.begin(index);
            }
            return work::REGION;
        }
        let before = self.builder.levels.clone();
        // A region may reach out of its window, as over a seam.
        watch(|| self.builder.advance(1)).unwrap_or_else(|_| {
            self.builder = LevelBuilder::idle(before);
            work::REGION
        })
    }

    /// A later hierarchy with the zones that have been built, unless there are none, or its basis is another by now.
    /// `point_of` says where a node of the basis is.
    pub fn finish(
        self,
        latest: &Hierarchy,
        point_of: &dyn Fn(Address) -> Vec3,
    ) -> Option<Hierarchy> {
        let (own, mut next) = (&self.builder.levels, latest.levels.as_deref()?.clone());
        own.basis.regions.unshared(&next.basis.regions).next().is_none().then_some(())?;
        let before = next.missing;
        for (index, built) in
            self.missing.iter().filter_map(|&index| Some((index, own.get(index)?)))
        {
            let (level, mut built) = (own.layout.place(index).0, built.clone());
            if level == 0 && !built.is_thin && !own.basis.is_compact {
                built = Built::shed();
            } else if level > 0 && level == own.in_sectors {
                Arc::make_mut(&mut built.zone).outlook =
                    watch(|| own.outlook(index, point_of)).ok().flatten();
            }
            next.set(index, Some(built));
        }
        (next.missing < before)
            .then(|| Hierarchy { levels: Some(Arc::new(next)), ..latest.clone() })
    }

    fn begin(&mut self, index: usize) {
        let levels = &mut self.builder.levels;
        if levels.can_build(index, &self.pages) {
            let shed =
                Vec::from_iter(levels.parts(index).filter(|&part| levels.built(part).is_shed()));
            shed.iter().for_each(|&part| levels.set(part, None));
            self.builder.build_next(shed.into_iter().chain([index]));
        }
    }
}

impl Levels {
    /// The zones that edits have taken, rising.
    fn lost(&self) -> impl Iterator<Item = usize> + '_ {
        self.zones.own().filter(|(_, built)| built.is_none()).map(|(index, _)| index)
    }

    /// The zones of the level below that go into one.
    fn parts(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (layout, (level, at)) = (self.layout, self.layout.place(index));
        level.checked_sub(1).into_iter().flat_map(move |below| {
            layout.window(below, at).map(move |part| layout.index(below, part))
        })
    }

    /// Whether all that goes into a zone is there. Any sectors that are not are noted.
    fn can_build(&self, index: usize, pages: &Pages) -> bool {
        let (level, at) = self.layout.place(index);
        // A shed part is built again from the regions around it.
        let margin = if level <= 1 { 1.5 } else { -0.25 };
        let corner = |at: IVec2, by: f64| {
            let home = (self.layout.first + (at << level as i32)).as_dvec2() + by;
            let site = self.basis.lattice.site(home * f64::from(self.layout.width)).as_vec2();
            Vec3::new(site.x, 0.0, site.y)
        };
        let window = Bounds::around([corner(at - 1, -margin), corner(at + 2, margin)]);
        let has_ground = level > self.in_sectors.max(1)
            || watch(|| pages.need(pages.grid().sectors_in(window))).is_ok();
        has_ground && self.parts(index).all(|part| self.get(part).is_some())
    }
}
