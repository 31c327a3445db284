//! The records of landmarks.
//!
//! They decide which of equal routes a search finds, and they outlive the edits that raise costs. So
//! each profile has a *past*: the shape that the world had when they were measured. That is enough
//! to measure them again, to the bit. Their columns only save the time.

use std::sync::Arc;

use wayfold_core::internal::bytes::{Patch, Records, Tag};
use wayfold_core::{InvalidValue, Profile};
use wayfold_region::internal::HierarchyExt;

use super::{Frame, GraphTypes, store_shape};
use crate::layer::{Layer, Update};
use crate::world::Topology;
use crate::{Accuracy, World};

const PASTS: Tag = *b"PAST";

/// The forms of a past.
const NONE: u8 = 0;
const PRESENT: u8 = 1;
const EARLIER: u8 = 2;
const AS_THE_PROFILE_BEFORE: u8 = 3;
const AS_IN_THE_BASE: u8 = 4;

#[derive(Clone)]
pub(super) enum Past {
    None,
    Shape(Arc<Topology>),
    Base(Arc<Layer>),
}

impl World {
    /// The section of the columns. Its version must rise with any change to costs or portals.
    #[doc(hidden)]
    pub const LANDMARKS: Tag = *b"MARK";

    /// Adds the columns of the landmarks.
    #[doc(hidden)]
    pub fn store_landmarks(&self, records: &mut Records<'_>) {
        for (key, (_, layer)) in (0..).zip(&self.profiles.named) {
            if layer.hierarchy.has_landmarks() {
                records.add(Self::LANDMARKS, key, |out| layer.hierarchy.store_landmarks(out));
            }
        }
    }
}

/// `records` hold the world's shape, and nothing else yet. Which form is written depends on what the
/// shapes hold; their addresses only save looking.
pub(super) fn store_pasts(
    world: &World,
    base: Option<&World>,
    types: &dyn GraphTypes,
    records: &mut Records<'_>,
) -> Result<(), InvalidValue> {
    let mut known = vec![(Arc::as_ptr(&world.topology), Patch::default())];
    let mut way_to = |past: &Arc<Topology>| {
        if let Some((_, patch)) = known.iter().find(|known| known.0 == Arc::as_ptr(past)) {
            return Ok::<_, InvalidValue>(patch.clone());
        }
        let patch = records.patch_to(&store_shape(past, types)?);
        known.push((Arc::as_ptr(past), patch.clone()));
        Ok(patch)
    };
    let (mut pasts, mut before) = (Vec::new(), None);
    for (at, (_, layer)) in world.profiles.named.iter().enumerate() {
        let in_base = base.and_then(|base| base.profiles.named.get(at)?.1.past());
        let patch = match (layer.past(), in_base) {
            (None, _) => Err(NONE),
            (Some(own), Some(other))
                if Arc::ptr_eq(own, other) || way_to(own)? == way_to(other)? =>
            {
                Err(AS_IN_THE_BASE)
            }
            (Some(own), _) => Ok(way_to(own)?),
        };
        pasts.push(match &patch {
            Err(form) => (*form, None),
            Ok(patch) if patch.is_empty() => (PRESENT, None),
            Ok(patch) if before.as_ref() == Some(patch) => (AS_THE_PROFILE_BEFORE, None),
            Ok(patch) => (EARLIER, Some(patch.clone())),
        });
        before = patch.ok();
    }
    for (key, (form, patch)) in (0..).zip(pasts) {
        records.add(PASTS, key, |out| _ = patch.iter().fold(out.put(&form), |out, it| out.put(it)));
    }
    Ok(())
}

/// The past of each profile. `bare` is the present shape.
pub(super) fn load_pasts(
    records: &Records<'_>,
    frame: Frame<'_>,
    bare: &Arc<Topology>,
    base: Option<&World>,
) -> Result<Vec<Past>, InvalidValue> {
    let mut pasts = Vec::<Past>::new();
    for at in 0..frame.profiles.len() {
        let past = records.read(PASTS, at as u64, |input| {
            let forms = AS_IN_THE_BASE + u8::from(base.is_some());
            Ok(match (input.variant("the past of a profile", forms)?, base) {
                (PRESENT, _) => Past::Shape(Arc::clone(bare)),
                (EARLIER, _) => {
                    let patch = input.get()?;
                    Past::Shape(Arc::new(frame.load_shape(&records.patched(&patch), Some(bare))?))
                }
                (AS_THE_PROFILE_BEFORE, _) => pasts.last().cloned().unwrap_or(Past::None),
                (AS_IN_THE_BASE, Some(base)) => Past::Base(Arc::clone(&base.profiles.named[at].1)),
                _ => Past::None,
            })
        })?;
        // A base's layer is of one profile, so the next cannot be like it.
        let is_own = |layer: &Layer| *layer.profile == frame.profiles[at];
        pasts.push(if matches!(&past, Past::Base(it) if !is_own(it)) { Past::None } else { past });
    }
    Ok(pasts)
}

/// A profile's layer, with the landmarks that it had.
pub(super) fn layer(
    topology: &Arc<Topology>,
    profile: Profile,
    past: Past,
    columns: Option<&[u8]>,
) -> Result<Layer, InvalidValue> {
    let afresh = |topology| {
        Ok::<_, InvalidValue>(Update::afresh(topology, profile.clone(), None)?.finish().layer)
    };
    let past = match past {
        Past::None => return afresh(topology),
        Past::Base(layer) => return Ok(Update::between(&layer, topology).finish().layer),
        Past::Shape(past) => past,
    };
    // A compact world's columns stay lined up with the portals of its past.
    let is_compact = topology.settings.tuning.accuracy != Accuracy::Exact;
    if let Some(columns) = columns.filter(|_| !is_compact) {
        let layer = afresh(topology)?;
        if let Some(hierarchy) = layer.hierarchy.with_stored_landmarks(columns) {
            return Ok(layer.with_surveyed_on(hierarchy, past));
        }
    }
    let (layer, count) = (afresh(&past)?, past.settings.tuning.landmarks);
    let stored =
        columns.filter(|_| is_compact).and_then(|it| layer.hierarchy.with_stored_landmarks(it));
    let measure = || layer.hierarchy.clone().with_landmarks(count, past.is_symmetric(&profile));
    let surveyed = stored.unwrap_or_else(measure);
    Ok(Update::between(&layer.with_surveyed(surveyed), topology).finish().layer)
}
