//! The layers of a world: one for each named profile, and a few for the latest others.
//!
//! Named profiles are baked with the world. Any other gets its layer on first use, and each table
//! when a search first needs it. A table is filed under a 128-bit hash of its region's content, so
//! equal tiles, profiles that agree on a tile, and copies of a building share one.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use wayfold_core::Profile;
use wayfold_core::internal::paged::unwatched;
use wayfold_navmesh::Floors;
use wayfold_terrain::Terrain;

use super::{BaseProfile, ProfileChoice};
use crate::ProfileError;
use crate::layer::{Layer, Update};
use crate::topology::{Topology, with_area_costs};

/// How many layers of unnamed profiles are kept. One that was dropped is made again the same.
const MOST_UNNAMED: usize = 16;

/// The layers of the latest unnamed profiles, each by how it was asked for. The latest comes last.
#[derive(Debug, Default)]
struct Recent(Mutex<Vec<(ProfileChoice, Arc<Layer>)>>);

/// The layers of one snapshot.
#[derive(Debug)]
pub struct Profiles {
    /// The default comes first. These are baked whole, follow each edit at once, and own landmarks.
    pub named: Vec<(Arc<str>, Arc<Layer>)>,
    /// In a streamed world, those of the smallest agents like the named ones, which tell whether size is what keeps an agent
    /// from its goal. They were baked too, since making one takes all the ground.
    smallest: Vec<Arc<Layer>>,
    unnamed: Recent,
    /// As `unnamed`, for all snapshots together. Such a layer catches up when it is next asked for,
    /// so an edit does not pay for it. It has no landmarks.
    inherited: Arc<Recent>,
}

/// A layer, or the work of making it a slice at a time.
#[derive(Debug)]
pub struct LayerBuild(Progress);

#[derive(Debug)]
enum Progress {
    Done(Arc<Layer>),
    /// The update is taken out only to be finished.
    Due(Option<Box<Update>>),
}

impl LayerBuild {
    fn due(update: Update) -> Self {
        Self(Progress::Due(Some(Box::new(update))))
    }

    /// The layer, once it is made.
    pub fn layer(&self) -> Option<&Arc<Layer>> {
        match &self.0 {
            Progress::Done(layer) => Some(layer),
            Progress::Due(_) => None,
        }
    }
}

impl Profiles {
    pub(crate) const DEFAULT_NAME: &str = "default";

    pub(crate) fn new(named: Vec<(Arc<str>, Arc<Layer>)>) -> Self {
        Self { named, smallest: Vec::new(), unnamed: Recent::default(), inherited: Arc::default() }
    }

    pub(crate) fn with_smallest(self, smallest: Vec<Arc<Layer>>) -> Self {
        Self { smallest, ..self }
    }

    /// The layers of the next snapshot.
    pub(crate) fn next(&self, mut change: impl FnMut(&Layer) -> Layer) -> Self {
        let named =
            self.named.iter().map(|(name, layer)| (Arc::clone(name), Arc::new(change(layer))));
        let next = Self { inherited: Arc::clone(&self.inherited), ..Self::new(named.collect()) };
        let topology = &next.default_layer().topology;
        let smallest =
            self.smallest.iter().map(|layer| match Arc::ptr_eq(&layer.topology, topology) {
                true => Arc::clone(layer),
                false => Arc::new(Update::between(layer, topology).finish().layer),
            });
        Self { smallest: smallest.collect(), ..next }
    }

    /// The same layers, to be read from the pages of `topology`. Those of unnamed profiles catch up when they are asked for.
    pub(crate) fn rebound(&self, topology: &Arc<Topology>) -> Self {
        let rebound = |layer: &Arc<Layer>| Arc::new(layer.rebound(topology));
        let named = self.named.iter().map(|(name, layer)| (Arc::clone(name), rebound(layer)));
        let smallest = self.smallest.iter().map(rebound).collect();
        Self { smallest, inherited: Arc::clone(&self.inherited), ..Self::new(named.collect()) }
    }

    /// The layers that a sector has a share of.
    pub(crate) fn baked(&self) -> impl Iterator<Item = &Arc<Layer>> {
        self.named.iter().map(|named| &named.1).chain(&self.smallest)
    }

    /// The layer of the default profile.
    #[inline]
    pub fn default_layer(&self) -> &Arc<Layer> {
        &self.named[0].1
    }

    /// Every layer of this snapshot.
    pub(crate) fn layers(&self) -> Vec<Arc<Layer>> {
        let mut layers: Vec<_> = self.baked().cloned().collect();
        for (_, layer) in self.unnamed.lock().iter() {
            if !layers.iter().any(|known| Arc::ptr_eq(known, layer)) {
                layers.push(Arc::clone(layer));
            }
        }
        layers
    }

    /// The layer of a choice, which is made now if it has to be.
    #[inline]
    pub fn layer(&self, choice: &ProfileChoice) -> Result<Arc<Layer>, ProfileError> {
        let mut build = self.begin(choice)?;
        loop {
            match build.0 {
                Progress::Done(layer) => return Ok(layer),
                Progress::Due(_) => _ = self.advance(choice, &mut build, usize::MAX),
            }
        }
    }

    /// The profile of a choice, if it takes a layer of its own: it is not named, and is valid.
    pub fn unnamed_profile(&self, choice: &ProfileChoice) -> Option<Profile> {
        let (topology, (_, base)) = (&self.default_layer().topology, self.base(choice).ok()?);
        let profile = choice.applied_to(with_area_costs(base, &topology.settings.areas));
        let room = topology.graphs.terrain().map_or(f32::MAX, Terrain::max_clearance);
        let is_valid = profile.validate().is_ok() && profile.radius.max(profile.clearance) <= room;
        (is_valid && self.named.iter().all(|named| *named.1.profile != profile)).then_some(profile)
    }

    /// Whether a choice has its layer, or has only edits to catch up with. One that is not valid has.
    pub fn is_made(&self, choice: &ProfileChoice) -> bool {
        let is_plain = self
            .base(choice)
            .is_ok_and(|(named, base)| named.is_some() && choice.leaves_alone(base));
        is_plain
            || self.unnamed_profile(choice).is_none_or(|profile| {
                self.inherited.lock().iter().any(|(_, layer)| *layer.profile == profile)
            })
    }

    /// Starts on the layer of a choice. Most are there already.
    pub fn begin(&self, choice: &ProfileChoice) -> Result<LayerBuild, ProfileError> {
        let (named, profile) = self.base(choice)?;
        let known = named.filter(|_| choice.leaves_alone(profile)).cloned();
        if let Some(layer) = known.or_else(|| self.unnamed.get(choice)) {
            return Ok(LayerBuild(Progress::Done(layer)));
        }
        // Made outside the lock: two threads that race make the same layer.
        let topology = &self.default_layer().topology;
        let profile = choice.applied_to(with_area_costs(profile, &topology.settings.areas));
        let is_like = |layer: &Arc<Layer>| {
            *layer.profile == profile && Arc::ptr_eq(&layer.topology, topology)
        };
        let known = self.layers().into_iter().find(is_like);
        let ready = match choice.ignores_obstacles {
            false => known.clone(),
            // To take the obstacles away would take the sectors of them all.
            true => known
                .as_ref()
                .filter(|_| topology.pages.is_some())
                .and_then(|it| it.bare_with_levels())
                .map(Arc::new),
        };
        if let Some(layer) = ready {
            self.unnamed.put(choice, &layer);
            return Ok(LayerBuild(Progress::Done(layer)));
        }
        topology.graphs.has_floors().then(|| Floors::check_profile(&profile)).transpose()?;
        let (topology, kept) = (self.topology_for(choice), self.inherited.like(&profile));
        Ok(LayerBuild::due(match (&topology.pages, known.as_deref().or(kept.as_deref())) {
            (Some(pages), _) => {
                self.default_layer().begin_excerpt(&topology, pages, profile, kept.as_deref())?
            }
            (None, Some(layer)) => Update::between(layer, &topology),
            (None, None) => Update::afresh(&topology, profile, None)?,
        }))
    }

    fn topology_for(&self, choice: &ProfileChoice) -> Arc<Topology> {
        let topology = &self.default_layer().topology;
        if choice.ignores_obstacles {
            Arc::new(topology.without_obstacles())
        } else {
            Arc::clone(topology)
        }
    }

    /// Goes on making a layer until it is there, or `work` has come to `pause_at`.
    pub fn resume(
        &self,
        choice: &ProfileChoice,
        build: &mut LayerBuild,
        work: &mut usize,
        pause_at: usize,
    ) -> Poll<Arc<Layer>> {
        loop {
            match build.layer() {
                Some(layer) => return Poll::Ready(Arc::clone(layer)),
                None if *work >= pause_at => return Poll::Pending,
                None => *work += self.advance(choice, build, pause_at - *work),
            }
        }
    }

    /// The profile before a choice's changes, with its layer if it is named.
    #[inline]
    fn base<'a>(
        &'a self,
        choice: &'a ProfileChoice,
    ) -> Result<(Option<&'a Arc<Layer>>, &'a Profile), ProfileError> {
        let layer = match &choice.base {
            BaseProfile::Default => self.default_layer(),
            BaseProfile::Named(name) => {
                let named = self.named.iter().find(|named| *named.0 == **name);
                &named.ok_or_else(|| ProfileError::Unknown(name.clone()))?.1
            }
            BaseProfile::Own(profile) => return Ok((None, profile)),
        };
        Ok((Some(layer), &layer.profile))
    }

    /// Does about this much of the work, and returns how much it did.
    fn advance(&self, choice: &ProfileChoice, build: &mut LayerBuild, budget: usize) -> usize {
        let Progress::Due(update) = &mut build.0 else { return 0 };
        // Some other query may have been quicker.
        if let Some(layer) = self.unnamed.get(choice) {
            build.0 = Progress::Done(layer);
            return 0;
        }
        // An excerpt reads only the sectors that it is of.
        let spent = update.as_mut().map_or(0, |update| unwatched(|| update.advance(budget)));
        if let Some(update) = update.take_if(|update| update.is_done()) {
            build.0 = Progress::Done(self.keep(choice, unwatched(|| update.finish().layer)));
        }
        spent
    }

    /// Files a new layer. It borrows landmarks from the named profile that is nowhere dearer and,
    /// of those, the most alike.
    fn keep(&self, choice: &ProfileChoice, layer: Layer) -> Arc<Layer> {
        let mut layer = Arc::new(layer.without_landmarks());
        if !choice.ignores_obstacles {
            self.inherited.put(choice, &layer.without_ground());
        }
        if layer.is_excerpt() {
            layer = Arc::new(layer.guarded(&self.topology_for(choice)));
        }
        let lenders = self.named.iter().map(|named| &named.1);
        let lender = (lenders.filter(|lender| lender.hierarchy.has_landmarks()))
            .filter(|lender| lender.profile.is_nowhere_dearer_than(&layer.profile))
            .filter(|lender| !choice.ignores_obstacles && layer.has_nodes_of(lender))
            .reduce(|a, b| if a.profile.is_nowhere_dearer_than(&b.profile) { b } else { a });
        if let Some(lender) = lender {
            layer = Arc::new(Layer::clone(&layer).with_landmarks_of(lender));
        }
        self.unnamed.put(choice, &layer);
        layer
    }
}

impl Recent {
    fn get(&self, choice: &ProfileChoice) -> Option<Arc<Layer>> {
        let mut layers = self.lock();
        let at = layers.iter().rposition(|(asked, _)| asked == choice)?;
        layers[at..].rotate_left(1);
        layers.last().map(|(_, layer)| Arc::clone(layer))
    }

    /// The latest layer of a profile.
    fn like(&self, profile: &Profile) -> Option<Arc<Layer>> {
        self.lock()
            .iter()
            .rfind(|(_, layer)| *layer.profile == *profile)
            .map(|(_, layer)| Arc::clone(layer))
    }

    fn put(&self, choice: &ProfileChoice, layer: &Arc<Layer>) {
        let mut layers = self.lock();
        let known = layers.iter().position(|(asked, _)| asked == choice);
        let dropped =
            known.or((layers.len() == MOST_UNNAMED).then_some(0)).map(|at| layers.remove(at));
        layers.push((choice.clone(), Arc::clone(layer)));
        // Freeing a layer takes a while, so not under the lock.
        drop((layers, dropped));
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(ProfileChoice, Arc<Layer>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
