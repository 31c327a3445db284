//! The layers of a world: one for each named profile, and a few for the latest others.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wayfold_terrain::Grid;

use super::{Topology, with_area_costs};
use crate::agent::Choice;
use crate::layer::Layer;
use crate::{Agent, RequestError};

/// How many layers of unnamed profiles are kept. One that was dropped is made again the same.
const MOST_UNNAMED: usize = 16;

/// An agent's profile and radius, as it gave them.
type Asked = (Choice, Option<f32>);

#[derive(Debug)]
pub(crate) struct Profiles {
    /// The default comes first. These are baked whole, and own landmarks.
    pub(crate) named: Vec<(String, Arc<Layer>)>,
    /// The one used last comes last.
    unnamed: Mutex<Vec<(Asked, Arc<Layer>)>>,
}

impl Profiles {
    pub(crate) const DEFAULT_NAME: &str = "default";

    pub(crate) fn new(named: Vec<(String, Arc<Layer>)>) -> Self {
        Self { named, unnamed: Mutex::default() }
    }

    pub(crate) fn default_layer(&self) -> &Arc<Layer> {
        &self.named[0].1
    }

    /// Every layer in memory.
    pub(crate) fn layers(&self) -> Vec<Arc<Layer>> {
        let mut layers: Vec<_> = self.named.iter().map(|named| Arc::clone(&named.1)).collect();
        for (_, layer) in self.unnamed().iter() {
            if !layers.iter().any(|known| Arc::ptr_eq(known, layer)) {
                layers.push(Arc::clone(layer));
            }
        }
        layers
    }

    pub(crate) fn layer(
        &self,
        topology: &Topology,
        agent: &Agent,
    ) -> Result<Arc<Layer>, RequestError> {
        let (named, profile) = match &agent.profile {
            Choice::Default => (Some(self.default_layer()), &self.default_layer().profile),
            Choice::Named(name) => {
                let named = self.named.iter().find(|named| named.0 == *name);
                let (_, layer) = named.ok_or_else(|| RequestError::UnknownProfile(name.clone()))?;
                (Some(layer), &layer.profile)
            }
            Choice::Own(profile) => (None, profile),
        };
        let radius = agent.radius.unwrap_or(profile.radius);
        if let Some(layer) = named.filter(|_| radius == profile.radius) {
            return Ok(Arc::clone(layer));
        }
        if let Some(layer) = self.recent(agent) {
            return Ok(layer);
        }

        // Made outside the lock: two threads that race make the same layer.
        let profile = with_area_costs(profile, &topology.areas).with_radius(radius);
        profile.validate()?;
        let layer = match self.layers().into_iter().find(|layer| layer.profile == profile) {
            Some(layer) => layer,
            None => {
                let grid = topology.graphs.terrain().map(|terrain| Grid::new(terrain, &profile));
                Arc::new(self.with_borrowed_landmarks(Layer::new(
                    topology,
                    profile,
                    grid.transpose()?,
                )?))
            }
        };
        let mut unnamed = self.unnamed();
        if unnamed.len() == MOST_UNNAMED {
            unnamed.remove(0);
        }
        unnamed.push(((agent.profile.clone(), agent.radius), Arc::clone(&layer)));
        Ok(layer)
    }

    /// Borrows from the named profile that is nowhere dearer and, of those, the most alike.
    fn with_borrowed_landmarks(&self, mut layer: Layer) -> Layer {
        let lenders = self.named.iter().map(|named| &named.1);
        let lender = (lenders
            .filter(|lender| lender.profile.is_nowhere_dearer_than(&layer.profile)))
        .reduce(|a, b| if a.profile.is_nowhere_dearer_than(&b.profile) { b } else { a });
        if let Some(lender) = lender {
            layer.hierarchy = layer.hierarchy.with_landmarks_of(&lender.hierarchy);
        }
        layer
    }

    fn recent(&self, agent: &Agent) -> Option<Arc<Layer>> {
        let mut unnamed = self.unnamed();
        let is_asked =
            |(profile, radius): &Asked| *profile == agent.profile && *radius == agent.radius;
        let at = unnamed.iter().rposition(|(asked, _)| is_asked(asked))?;
        unnamed[at..].rotate_left(1);
        unnamed.last().map(|(_, layer)| Arc::clone(layer))
    }

    fn unnamed(&self) -> MutexGuard<'_, Vec<(Asked, Arc<Layer>)>> {
        self.unnamed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
