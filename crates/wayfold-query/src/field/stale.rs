//! Whether a field still holds on another snapshot.

use std::sync::Arc;

use wayfold_world::Layer;

use super::solved::Solved;
use crate::World;
use crate::search::{Context, Goals};

impl Solved {
    /// The agent's layer in `world`, if the search would go there just as it did.
    pub(super) fn layer_in(&self, world: &World) -> Option<Arc<Layer>> {
        if self.is_unedited_in(world) {
            Some(Arc::clone(&self.layer))
        } else {
            self.own_layer_of(world)
        }
    }

    fn is_unedited_in(&self, world: &World) -> bool {
        let edits = world.snapshot.history.since(self.world.snapshot.history.stamp());
        edits.is_some_and(|mut edits| edits.next().is_none())
    }

    /// The same, but never the layer that the field has. A streamed world must have the sectors that the field does.
    fn own_layer_of(&self, world: &World) -> Option<Arc<Layer>> {
        world.if_loaded(|| self.checked_layer(world)).ok()?
    }

    fn checked_layer(&self, world: &World) -> Option<Arc<Layer>> {
        let request = &self.request.request;
        let layer = world.layer(&request.agent).ok()?;
        layer.need_around(self.costs.regions(), self.request.rim(world));
        layer.topology.check_sectors().ok()?;
        let (then, now) = (self.context(), Context::new(&world.snapshot, &layer, &request.agent));
        let is_unedited = Arc::ptr_eq(&layer, &self.layer) || {
            self.costs.is_valid_in(&self.layer.hierarchy, &layer.hierarchy) && {
                let sources = Goals::of(&now, request);
                (&sources.nodes, &sources.snapped) == (&self.sources.nodes, &self.sources.snapped)
            }
        };
        let guarded =
            self.guarded.get_or_init(|| self.costs.guarded(&self.layer.hierarchy).collect());
        let holds =
            is_unedited && guarded.iter().all(|&it| now.extra_units(it) == then.extra_units(it));
        holds.then_some(layer)
    }

    /// The same costs on another snapshot, if they hold there.
    pub(super) fn moved_to(&self, world: &World) -> Option<Arc<Self>> {
        // A route may be smoothed over sectors that have come since.
        let own = self.layer.topology.pages.as_ref();
        let has_gained =
            own.is_some_and(|own| world.loaded_sectors().any(|it| own.page(it.sector()).is_none()));
        let layer = if has_gained { self.own_layer_of(world) } else { self.layer_in(world) }?;
        // Islands are numbered afresh by an edit.
        let context = Context::new(&world.snapshot, &layer, &self.request.request.agent);
        let sources = Arc::new(Goals::of(&context, &self.request.request));
        Some(Arc::new(Self { world: world.clone(), layer, sources, ..self.clone() }))
    }
}
