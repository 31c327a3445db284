//! The records of how each graph is cut. Edits leave a graph the regions that it had, and users hold
//! their ids, so those are kept if they fit. If not, the graph is cut afresh.

use std::sync::Arc;

use wayfold_core::internal::bytes::{Records, Tag};
use wayfold_core::internal::{ChunkTree, LeanSort};
use wayfold_core::{InvalidValue, NodeId, RegionId};
use wayfold_link::Gates;

use super::gate_id;
use super::graphs::Edges;
use crate::topology::{Layout, StoredGraph, Topology};

const REGIONS: Tag = *b"RGNS";

/// The most ids that removed graphs may leave vacant. Each takes memory, and no bytes of the file.
const MOST_VACANT: u64 = 1 << 16;

pub(super) fn store(topology: &Topology, records: &mut Records<'_>) {
    for (key, layout) in (0..).zip(topology.layouts.iter()) {
        let Some(Layout { cut, first_region, .. }) = layout.as_deref() else { continue };
        let homes = (0..cut.node_count() as u32).map(|node| cut.home(NodeId(node)));
        records.put(REGIONS, key, &(*first_region, homes.collect::<Vec<_>>()));
    }
}

/// `edges` are those of each graph but the terrain, in order.
pub(super) fn load(
    records: &Records<'_>,
    topology: &Topology,
    edges: Vec<Edges>,
    gates: &Gates,
) -> Result<ChunkTree<Option<Arc<Layout>>>, InvalidValue> {
    let (graphs, tiles) = (&topology.graphs, topology.settings.tiles);
    let load = |((number, stored), edges): ((u32, &StoredGraph), Edges)| {
        let kept = records.read(REGIONS, number.into(), |input| input.get::<(u32, Vec<u32>)>());
        let ids = stored
            .graph
            .gate_names()
            .iter()
            .map(|name| gate_id(gates, name))
            .collect::<Result<_, _>>()?;
        let kept = kept.ok().filter(|(_, homes)| homes.len() == stored.graph.node_count());
        let region_id = |node: NodeId| match &kept {
            Some((_, homes)) => Some(homes[node.index()]),
            None => stored.graph.region_id(node),
        };
        let layout = match edges {
            Edges::Listed(edges) => topology.new_layout(edges, region_id, &[], ids),
            Edges::Streamed(layout) => Layout { gates: ids, ..layout },
        };
        let first = kept.map_or(u32::MAX, |(first, _)| first);
        Ok((number, first, layout))
    };
    let loaded: Vec<_> =
        graphs.all_stored().zip(edges).map(load).collect::<Result<_, InvalidValue>>()?;
    let keeps_ids =
        fit(tiles, loaded.iter().map(|(_, first, layout)| (*first, layout.region_count())));

    let (mut layouts, mut next) = (ChunkTree::default(), tiles);
    for (number, first, layout) in loaded {
        let first_region = RegionId(if keeps_ids { first } else { next });
        next += layout.region_count();
        *layouts.entry(number as usize) = Some(Arc::new(Layout { first_region, ..layout }));
    }
    Ok(layouts)
}

/// Whether runs of ids, each a first and a count, lie apart and not far past the tiles.
fn fit(tiles: u32, runs: impl Iterator<Item = (u32, u32)>) -> bool {
    let mut runs: Vec<_> =
        runs.map(|(first, count)| (u64::from(first), u64::from(count))).collect();
    runs.lean_sort_unstable();
    let most = u64::from(tiles) + runs.iter().map(|run| run.1).sum::<u64>() + MOST_VACANT;
    let mut filled = runs.iter().filter(|run| run.1 > 0);
    let follow = |end, &(first, count): &(u64, u64)| (first >= end).then_some(first + count);
    filled.try_fold(tiles.into(), follow).is_some() && runs.iter().all(|run| run.0 + run.1 <= most)
}
