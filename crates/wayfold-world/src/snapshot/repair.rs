//! What a refresh is in a streamed world: building the zones that its levels lack, as far as its sectors allow.
//!
//! Landmarks are left as they are, since measuring them takes every sector at once.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::task::Poll;

use wayfold_core::internal::paged::{Pages, not_loaded};
use wayfold_core::{NotLoaded, Sector};
use wayfold_region::internal::LevelRepair;

use super::{Change, Snapshot};
use crate::Layer;

/// The work of a repair, one named profile after another.
#[derive(Debug)]
pub struct Repair {
    pages: Pages,
    repairs: Vec<(Arc<Layer>, LevelRepair)>,
    lacking: BTreeSet<Sector>,
}

impl Repair {
    /// Starts on a snapshot, if that is streamed.
    pub fn new(snapshot: &Snapshot) -> Option<Self> {
        let pages = snapshot.pages()?;
        let begin = |(_, layer): &(_, Arc<Layer>)| {
            Some((Arc::clone(layer), LevelRepair::new(&layer.hierarchy, pages)?))
        };
        Some(Self {
            pages: pages.clone(),
            repairs: snapshot.profiles.named.iter().filter_map(begin).collect(),
            lacking: BTreeSet::new(),
        })
    }

    /// Does about this much [`work`](wayfold_core::work), and at least one step.
    pub fn resume(&mut self, budget: usize) -> Poll<()> {
        let mut spent = 0;
        for (_, repair) in &mut self.repairs {
            while !repair.is_done() {
                if spent >= budget.max(1) {
                    return Poll::Pending;
                }
                let missed = self.pages.watch(|| spent += repair.step()).err();
                self.lacking.extend(missed.into_iter().flat_map(|it| it.sectors));
            }
        }
        Poll::Ready(())
    }

    /// The sectors for want of which it has passed over some zones so far.
    pub fn lacking(&self) -> Option<NotLoaded> {
        not_loaded(self.lacking.iter().copied())
    }

    /// Does any work that is left, and returns the snapshot after `latest`, or that itself if it has gained nothing.
    pub fn finish(mut self, latest: &Snapshot) -> Snapshot {
        _ = self.resume(usize::MAX);
        let mut has_gained = false;
        let profiles = latest.profiles.next(|layer| {
            let own =
                self.repairs.iter().position(|(own, _)| Arc::ptr_eq(&own.profile, &layer.profile));
            let repaired = own.map(|at| self.repairs.swap_remove(at)).and_then(|(own, repair)| {
                let bare = own.bare();
                repair.finish(&layer.hierarchy, &|node| bare.position(node))
            });
            has_gained |= repaired.is_some();
            let mut layer = layer.clone();
            repaired.into_iter().for_each(|hierarchy| layer.hierarchy = hierarchy);
            layer
        });
        match has_gained {
            true => Snapshot {
                profiles: Arc::new(profiles),
                history: latest.history.with(Change::default()),
                ..latest.clone()
            },
            false => latest.clone(),
        }
    }
}
