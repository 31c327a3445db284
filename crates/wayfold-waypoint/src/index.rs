//! Waypoints by where they are.

use glam::Vec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use wayfold_core::NodeId;

pub(crate) type Entry = GeomWithData<[f32; 3], NodeId>;

/// `left_out` is in rising order.
pub(crate) fn index_of(points: &[Vec3], left_out: &[NodeId]) -> RTree<Entry> {
    let entry = |(node, point): (u32, &Vec3)| Entry::new(point.to_array(), NodeId(node));
    let entries = (0..).zip(points).map(entry);
    RTree::bulk_load(entries.filter(|entry| left_out.binary_search(&entry.data).is_err()).collect())
}
