//! What a hierarchy asks of the regions.

use std::sync::Arc;

use glam::{DVec2, Vec3Swizzles};
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::paged::Pages;
use wayfold_core::internal::partition::{Border, Flood, Local, Partition, Parts, Sheet};
use wayfold_core::internal::table::{Block, INFINITE, Lanes, Table, TableCache};
use wayfold_core::{Cost, Direction, NodeId};

use super::{Regions, node_id, split_id};

impl Partition for Regions {
    fn region_count(&self) -> u32 {
        self.tiles.len() as u32
    }

    #[inline]
    fn locate(&self, node: NodeId) -> (u32, Local) {
        split_id(node)
    }

    fn has_node(&self, node: NodeId) -> bool {
        Self::has_node(self, node)
    }

    fn node(&self, region: u32, node: Local) -> NodeId {
        node_id(region as usize, node.index())
    }

    fn site(&self, region: u32, node: Local) -> DVec2 {
        self.position(self.node(region, node)).unwrap_or_default().xz().as_dvec2()
    }

    /// Each node is in one region only, so all the portals are ends of crossings.
    fn border(&self, _region: u32) -> Border {
        Border::default()
    }

    fn need(&self, region: u32) -> bool {
        self.tiles.need(region as usize)
    }

    fn rebound(&self, pages: &Pages) -> Option<Arc<dyn Partition>> {
        Some(Arc::new(self.on_pages(pages)))
    }

    fn is_sparse(&self) -> bool {
        true
    }

    fn originals(&self, region: u32) -> &[Local] {
        self.tile(region).map_or(&[], |tile| &tile.originals)
    }

    fn fingerprint(&self, region: u32) -> u128 {
        self.tile(region).map_or(0, |tile| tile.fingerprint())
    }

    /// Every edge leads both ways, so a part is all that is connected.
    fn parts(&self, region: u32) -> Parts {
        let Some(tile) = self.tile(region) else { return Parts::default() };
        let (mut labels, mut count) = (vec![Parts::CLOSED; tile.points.len()], 0);
        let mut is_seen = vec![false; tile.polygon_count()];
        for first in 0..is_seen.len() {
            let mut due = vec![first];
            let is_new = !is_seen[first] && tile.members(first).next().is_some();
            while let Some(polygon) = due.pop() {
                if !std::mem::replace(&mut is_seen[polygon], true) {
                    for node in tile.members(polygon) {
                        labels[node] = count;
                        due.extend(tile.polygons_of(node).filter(|&other| !is_seen[other]));
                    }
                }
            }
            count += u16::from(is_new);
        }
        Parts::new(count, &labels)
    }

    /// It is a copy of some of the tile's own costs, so there is nothing for the cache to share.
    fn table(&self, region: u32, portals: &[Local], cache: &TableCache) -> Arc<Table> {
        let Some(tile) = self.tile(region) else {
            return Arc::new(Table::new(portals.len(), &[], 0));
        };
        let slots: Vec<_> = (0..portals.len()).filter(|&at| portals[at] != Local::NONE).collect();
        let cost = |from: usize, to: usize| {
            tile.exit_table(Direction::Forward).cost(portals[from].index(), portals[to].index())
        };
        // The leading 0 and the impossible count keep this key apart from those of other graphs.
        let head =
            [0, -1, portals.len() as i32].into_iter().chain(slots.iter().map(|&at| at as i32));
        let costs = slots.iter().flat_map(|&from| slots.iter().map(move |&to| cost(from, to)));
        let bytes: Vec<_> = head.chain(costs).flat_map(i32::to_le_bytes).collect();
        cache.get_or_build(twox_hash::XxHash3_128::oneshot(&bytes), || {
            let mut table = Table::new(portals.len(), &slots, 0);
            for &from in &slots {
                slots.iter().for_each(|&to| *table.row_mut(from).lane_mut(to) = cost(from, to));
            }
            table
        })
    }

    fn flood(&self, region: u32, sources: &[Local], direction: Direction, flood: &mut Flood) {
        flood.sources.clear();
        flood.sources.extend(sources);
        flood.sources.lean_sort_unstable();
        self.tile(region).inspect(|tile| tile.flood(direction, flood));
    }

    fn flood_to(&self, region: u32, node: Local, flood: &mut Flood) {
        let is_known = flood.path.last() == Some(&node);
        let tile = self.tile(region).filter(|tile| node.index() >= tile.exits && !is_known);
        tile.inspect(|tile| tile.search(node.index(), flood));
    }

    fn spread(
        &self,
        region: u32,
        seeds: &[(Local, i32)],
        direction: Direction,
        memory: &mut Flood,
        sheet: &mut Sheet,
    ) {
        let Some(tile) = self.tile(region) else { return };
        if sheet.nodes.is_empty() {
            let count = tile.points.len();
            sheet.nodes.extend((0..count).map(|local| node_id(region as usize, local)));
            sheet.costs.resize(count, INFINITE);
            sheet.next.extend(0..count as u16);
        }
        tile.spread(seeds, direction, &mut memory.queue, sheet);
    }

    fn flooded(&self, _region: u32, flood: &Flood, nodes: &[Local], costs: &mut [Block]) {
        for (slot, node) in nodes.iter().enumerate() {
            *costs.lane_mut(slot) = flood.costs.get(node.index()).copied().unwrap_or(INFINITE);
        }
    }

    fn flooded_at(&self, region: u32, flood: &Flood, node: Local) -> Cost {
        let at = self.tile(region).map_or(0, |tile| {
            if node.index() < tile.exits { node.index() } else { tile.row_width() }
        });
        Cost::new(flood.costs.get(at).copied().unwrap_or(INFINITE) as u32)
    }

    fn follow_hops(&self, region: u32, _: &[u32], from: Local, to: Local, out: &mut Vec<NodeId>) {
        if let Some(tile) = self.tile(region) {
            tile.descend(from.index(), to.index(), Direction::Forward, |node| {
                out.push(node_id(region as usize, node));
            });
        }
    }

    fn follow_flood(&self, region: u32, flood: &Flood, from: Local, out: &mut Vec<NodeId>) {
        let (Some(tile), first) = (self.tile(region), out.len()) else { return };
        if from.index() >= tile.exits {
            out.extend(flood.path.iter().map(|node| node_id(region as usize, node.index())));
        } else if let Some(source) = tile.source_from(from.index(), &flood.sources) {
            out.push(node_id(region as usize, source));
            tile.descend(source, from.index(), Direction::Backward, |node| {
                out.push(node_id(region as usize, node));
            });
        }
        // Both ways run back from the source to `from` itself.
        out.truncate(out.len().saturating_sub(1).max(first));
        out[first..].reverse();
    }
}
