//! Baking the named profiles: their regions, then their tables, their landmarks, and any levels.

use std::sync::Arc;

use wayfold_core::internal::Reporter;
use wayfold_core::{Profile, Spool, Stage};
use wayfold_region::Hierarchy;
use wayfold_region::internal::{LandmarkBuilder, SpooledLandmarks};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{spool_fault, spool_of};

use crate::BuildError;
use crate::layer::{Layer, Update, build_tables};
use crate::snapshot::Profiles;
use crate::topology::Topology;

/// The tiles of the navmesh that are made between two reports.
const SQUARES: usize = 128;

/// A named profile with the world's area costs, and its grid if there is a terrain.
pub(super) type Named = (String, Profile, Option<Grid>);

pub(super) fn bake_layers(
    topology: &Arc<Topology>,
    named: Vec<Named>,
    has_levels: bool,
    reporter: &Reporter<'_>,
) -> Result<Profiles, BuildError> {
    let mut updates = Vec::new();
    for (name, profile, grid) in named {
        // Leaves have been hung since the grid was made.
        let grid = grid.zip(topology.graphs.terrain()).map(|(grid, terrain)| grid.updated(terrain));
        let update = Update::afresh(topology, profile, grid)
            .map_err(|error| error.of(format_args!("profile {name:?}")))?;
        updates.push((name, update));
    }
    reporter
        .begin(Stage::Structures, updates.iter().map(|(_, update)| update.squares_left()).sum())?;
    for (_, update) in &mut updates {
        while update.squares_left() > 0 {
            reporter.advance(update.plan_squares(SQUARES))?;
        }
    }
    reporter.begin(Stage::Regions, updates.len())?;
    let mut layers = Vec::new();
    for (name, update) in updates {
        layers.push((name, update.finish().layer));
        reporter.advance(1)?;
    }

    build_tables(layers.iter().map(|(_, layer)| layer), reporter)?;

    let landmarks = topology.settings.tuning.landmarks;
    reporter.begin(Stage::Landmarks, layers.len() * (landmarks + 2))?;
    let mut baked = Vec::new();
    for (name, layer) in layers {
        let is_symmetric = topology.is_symmetric(&layer.profile);
        let builder = LandmarkBuilder::new(&layer.hierarchy, landmarks, is_symmetric);
        let hierarchy = match topology.graphs.terrain().and_then(spool_of) {
            Some(spool) => measure_in(spool, builder, reporter)?,
            None => measure(builder, reporter)?,
        };
        baked.push((name, layer.with_landmarks(hierarchy)));
    }
    reporter.finish()?;
    let finish = |(name, layer): (String, Layer)| {
        let layer = if has_levels { layer.with_new_levels(reporter)? } else { layer };
        Ok((name.into(), Arc::new(layer)))
    };
    Ok(Profiles::new(baked.into_iter().map(finish).collect::<Result<_, BuildError>>()?))
}

fn measure(mut builder: LandmarkBuilder, reporter: &Reporter<'_>) -> Result<Hierarchy, BuildError> {
    while !builder.is_done() {
        builder.finish_round();
        reporter.advance(1)?;
    }
    Ok(builder.finish())
}

fn measure_in(
    spool: &Spool,
    builder: LandmarkBuilder,
    reporter: &Reporter<'_>,
) -> Result<Hierarchy, BuildError> {
    let mut builder = SpooledLandmarks::new(builder, spool);
    while !builder.is_done() {
        builder.finish_round().map_err(spool_fault)?;
        reporter.advance(1)?;
    }
    Ok(builder.finish().map_err(spool_fault)?)
}
