//! Baking the named profiles: their regions, then their tables, then their landmarks.

use std::sync::Arc;

use wayfold_core::internal::Reporter;
use wayfold_core::{Profile, Stage};
use wayfold_region::internal::LandmarkBuilder;
use wayfold_terrain::Grid;

use crate::BuildError;
use crate::layer::{Update, build_tables};
use crate::snapshot::Profiles;
use crate::topology::Topology;

/// A named profile with the world's area costs, and its grid if there is a terrain.
pub(super) type Named = (String, Profile, Option<Grid>);

pub(super) fn bake_layers(
    topology: &Arc<Topology>,
    named: Vec<Named>,
    reporter: &Reporter<'_>,
) -> Result<Profiles, BuildError> {
    reporter.begin(Stage::Regions, named.len())?;
    let mut layers = Vec::new();
    for (name, profile, grid) in named {
        layers.push((name, Update::afresh(topology, profile, grid)?.finish().layer));
        reporter.advance(1)?;
    }

    build_tables(layers.iter().map(|(_, layer)| layer), reporter)?;

    let landmarks = topology.settings.tuning.landmarks;
    reporter.begin(Stage::Landmarks, layers.len() * (landmarks + 2))?;
    let mut baked = Vec::new();
    for (name, layer) in layers {
        let is_symmetric = topology.is_symmetric(&layer.profile);
        let mut builder = LandmarkBuilder::new(&layer.hierarchy, landmarks, is_symmetric);
        while !builder.is_done() {
            builder.finish_round();
            reporter.advance(1)?;
        }
        baked.push((name.into(), Arc::new(layer.with_landmarks(builder.finish()))));
    }
    reporter.finish()?;
    Ok(Profiles::new(baked))
}
