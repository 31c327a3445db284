//! The records of landmarks.
//!
//! They decide which of equal routes a search finds, and they outlive the edits that raise costs. So
//! each profile has a *basis*: the shape that the world had when they were measured. That is enough
//! to measure them again, to the bit. Their columns only save the time.

use std::sync::Arc;

use wayfold_core::internal::bytes::{LazySection, Patch, Records, Tag};
use wayfold_core::{InvalidValue, Profile};
use wayfold_region::internal::HierarchyExt;

use super::LoadContext;
use crate::layer::{Layer, Update};
use crate::topology::Topology;
use crate::{Accuracy, Snapshot};

const BASES: Tag = *b"PAST";

/// The forms of a basis.
const NONE: u8 = 0;
const PRESENT: u8 = 1;
const EARLIER: u8 = 2;
const AS_THE_PROFILE_BEFORE: u8 = 3;
const AS_IN_THE_BASE: u8 = 4;

#[derive(Clone)]
pub(super) enum Basis {
    None,
    Shape(Arc<Topology>),
    Base(Arc<Layer>),
}

impl Snapshot {
    /// The section of the columns. Its version must rise with any change to costs or portals.
    pub const LANDMARKS: Tag = *b"MARK";

    /// The section of the levels. Its version rises with that of the landmarks.
    pub const LEVELS: Tag = *b"LEVL";

    /// Adds the levels of the profiles that have them.
    pub fn store_levels(&self, records: &mut Records<'_>) {
        for (key, (_, layer)) in
            (0..).zip(&self.profiles.named).filter(|it| it.1.1.hierarchy.has_levels())
        {
            records.add(Self::LEVELS, key, |out| layer.hierarchy.store_levels(out));
        }
    }

    /// The columns of the landmarks.
    pub fn lazy_landmarks(&self) -> LazySection<'_> {
        let named = &self.profiles.named;
        let has_columns = |layer: &Layer| {
            layer.hierarchy.has_fresh_landmarks()
                && (layer.mesh().is_none() || self.topology.obstacles.all.is_empty())
        };
        LazySection {
            tag: Self::LANDMARKS,
            keys: (0..)
                .zip(named)
                .filter(|(_, named)| has_columns(&named.1))
                .map(|(key, _)| key)
                .collect(),
            write: Box::new(|key, out| named[key as usize].1.hierarchy.store_landmarks(out)),
        }
    }
}

/// `records` hold the world's shape, and nothing else yet. Which form is written depends on what the
/// shapes hold; their addresses only save looking.
pub(super) fn store_bases(
    world: &Snapshot,
    base: Option<&Snapshot>,
    shape_of: impl Fn(&Topology) -> Result<Records<'static>, InvalidValue>,
    records: &mut Records<'_>,
) -> Result<(), InvalidValue> {
    let mut known = vec![(Arc::as_ptr(&world.topology), Patch::default())];
    let mut way_to = |basis: &Arc<Topology>| {
        if let Some((_, patch)) = known.iter().find(|known| known.0 == Arc::as_ptr(basis)) {
            return Ok::<_, InvalidValue>(patch.clone());
        }
        let patch = records.patch_to(&shape_of(basis)?);
        known.push((Arc::as_ptr(basis), patch.clone()));
        Ok(patch)
    };
    let (mut bases, mut before) = (Vec::new(), None);
    for (at, (_, layer)) in world.profiles.named.iter().enumerate() {
        let in_base = base.and_then(|base| base.profiles.named.get(at)?.1.landmark_topology());
        let patch = match (layer.landmark_topology(), in_base) {
            (None, _) => Err(NONE),
            (Some(own), Some(other))
                if Arc::ptr_eq(own, other) || way_to(own)? == way_to(other)? =>
            {
                Err(AS_IN_THE_BASE)
            }
            (Some(own), _) => Ok(way_to(own)?),
        };
        bases.push(match &patch {
            Err(form) => (*form, None),
            Ok(patch) if patch.is_empty() => (PRESENT, None),
            Ok(patch) if before.as_ref() == Some(patch) => (AS_THE_PROFILE_BEFORE, None),
            Ok(patch) => (EARLIER, Some(patch.clone())),
        });
        before = patch.ok();
    }
    for (key, (form, patch)) in (0..).zip(bases) {
        records.add(BASES, key, |out| _ = patch.iter().fold(out.put(&form), |out, it| out.put(it)));
    }
    Ok(())
}

/// The basis of each profile. `bare` is the present shape.
pub(super) fn load_bases(
    records: &Records<'_>,
    context: LoadContext<'_>,
    bare: &Arc<Topology>,
    base: Option<&Snapshot>,
) -> Result<Vec<Basis>, InvalidValue> {
    let mut bases = Vec::<Basis>::new();
    for at in 0..context.profiles.len() {
        let basis = records.read(BASES, at as u64, |input| {
            let forms = AS_IN_THE_BASE + u8::from(base.is_some());
            Ok(match (input.variant("the past of a profile", forms)?, base) {
                (PRESENT, _) => Basis::Shape(Arc::clone(bare)),
                (EARLIER, _) => {
                    let patch = input.get()?;
                    Basis::Shape(Arc::new(
                        context.load_shape(&records.patched(&patch), Some(bare))?,
                    ))
                }
                (AS_THE_PROFILE_BEFORE, _) => bases.last().cloned().unwrap_or(Basis::None),
                (AS_IN_THE_BASE, Some(base)) => Basis::Base(Arc::clone(&base.profiles.named[at].1)),
                _ => Basis::None,
            })
        })?;
        // A base's layer is of one profile, so the next cannot be like it.
        let is_own = |layer: &Layer| *layer.profile == context.profiles[at];
        bases.push(if matches!(&basis, Basis::Base(it) if !is_own(it)) {
            Basis::None
        } else {
            basis
        });
    }
    Ok(bases)
}

/// A profile's layer, with the landmarks that it had.
pub(super) fn layer(
    topology: &Arc<Topology>,
    profile: Profile,
    basis: Basis,
    columns: Option<&[u8]>,
) -> Result<Layer, InvalidValue> {
    let afresh = |topology| {
        Ok::<_, InvalidValue>(Update::afresh(topology, profile.clone(), None)?.finish().layer)
    };
    let basis = match basis {
        Basis::None => return afresh(topology),
        Basis::Base(layer) => return Ok(Update::between(&layer, topology).finish().layer),
        Basis::Shape(basis) => basis,
    };

    // A compact world's columns stay lined up with the portals of its basis.
    let is_compact = topology.settings.tuning.accuracy != Accuracy::Exact;
    if let Some(columns) = columns.filter(|_| !is_compact) {
        let layer = afresh(topology)?;
        // Obstacles move the portals of a navmesh, so columns that were written with them are of no use.
        let is_bare = layer.mesh().is_none() || topology.obstacles.all.is_empty();
        if let Some(hierarchy) =
            is_bare.then(|| layer.hierarchy.with_stored_landmarks(columns)).flatten()
        {
            return Ok(layer.with_landmarks_from(hierarchy, basis));
        }
    }
    let (layer, count) = (afresh(&basis)?, basis.settings.tuning.landmarks);
    let stored =
        columns.filter(|_| is_compact).and_then(|it| layer.hierarchy.with_stored_landmarks(it));
    let measure = || layer.hierarchy.clone().with_landmarks(count, basis.is_symmetric(&profile));
    let measured = stored.unwrap_or_else(measure);
    let layer = Update::between(&layer.with_landmarks(measured), topology).finish().layer;
    if layer.hierarchy.has_landmarks() || count == 0 {
        return Ok(layer);
    }
    // The edits since that basis have moved a navmesh, which the release that wrote the file did not have.
    let bare = Arc::new(topology.without_obstacles());
    let layer = afresh(&bare)?;
    let measured = layer.hierarchy.clone().with_landmarks(count, bare.is_symmetric(&profile));
    Ok(Update::between(&layer.with_landmarks(measured), topology).finish().layer)
}
