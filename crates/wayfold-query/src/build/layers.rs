//! Baking the named profiles: their regions, then their tables, then their landmarks.

use std::sync::Arc;

use wayfold_core::internal::{Cancelled, Reporter};
use wayfold_core::{Profile, RegionId, Stage};
use wayfold_region::internal::{HierarchyExt, LandmarkBuilder};
use wayfold_terrain::Grid;

use crate::BuildError;
use crate::layer::{Layer, Update};
use crate::world::{Profiles, Topology};

/// A named profile with the world's area costs, and its grid if there is a terrain.
pub(super) type Named = (String, Profile, Option<Grid>);

/// The tables built between two reports: enough to keep many cores busy, and a few hundredths of a
/// second for one.
const BATCH: usize = 1024;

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
    let mut surveyed = Vec::new();
    for (name, layer) in layers {
        let is_symmetric = topology.is_symmetric(&layer.profile);
        let mut survey = LandmarkBuilder::new(&layer.hierarchy, landmarks, is_symmetric);
        while !survey.is_done() {
            survey.finish_round();
            reporter.advance(1)?;
        }
        surveyed.push((name.into(), Arc::new(layer.with_surveyed(survey.finish()))));
    }
    reporter.finish()?;
    Ok(Profiles::new(surveyed))
}

/// Builds every table that the layers lack, on all cores.
pub(crate) fn build_tables<'a>(
    layers: impl Iterator<Item = &'a Layer> + Clone,
    reporter: &Reporter<'_>,
) -> Result<(), Cancelled> {
    reporter.begin(Stage::Tables, layers.clone().map(|it| it.hierarchy.region_count()).sum())?;
    for Layer { hierarchy, .. } in layers {
        let regions: Vec<_> = (0..hierarchy.region_count() as u32).map(RegionId).collect();
        for batch in regions.chunks(BATCH) {
            hierarchy.build_tables_of(batch);
            reporter.advance(batch.len())?;
        }
    }
    Ok(())
}
