//! Bakes a snapshot, edits it, and asks both which islands two places are on.

use wayfold_world::core::OrientedBox;
use wayfold_world::terrain::{Heightfield, Terrain};
use wayfold_world::{Blueprint, Snapshot, SnapshotEdit};

/// Whether the default profile can walk between the west and the east.
fn is_joined(snapshot: &Snapshot) -> bool {
    let layer = snapshot.profiles.default_layer();
    let [west, east] = [[2.0, 8.0], [60.0, 8.0]].map(|place| {
        let found = layer.snap(place.into(), snapshot.snap_distance())?;
        layer.hierarchy.island(snapshot.topology.address(found.graph, found.node))
    });
    west.is_some() && west == east
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut blueprint = Blueprint::default();
    blueprint.set_terrain(Terrain::new(Heightfield::flat(64, 16)?));
    let before = blueprint.build()?;

    let mut edit = SnapshotEdit::new(&before);
    edit.add_occluder(OrientedBox::new([30.0, 1.0, 8.0], [1.0, 2.0, 20.0]))?;
    let (after, report) = edit.commit()?;

    println!("{} of {} regions changed", report.regions.len(), after.regions().count());
    assert!(is_joined(&before) && !is_joined(&after));
    Ok(())
}
