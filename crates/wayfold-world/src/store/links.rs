//! The records of links.

use glam::Vec3Swizzles;

use wayfold_core::internal::bytes::{Records, Tag};
use wayfold_core::internal::{ChunkMap, check};
use wayfold_core::{InvalidValue, LinkId};
use wayfold_link::{Anchor, AttachedLink, Gates};

use super::gate_id;
use crate::Snapshot;
use crate::topology::{Graphs, Links, StoredLink};

const LINKS: Tag = *b"LINK";

impl Snapshot {
    /// The links other than the joins of structures to the ground, each with whether it was added by itself,
    /// and not as part of a building.
    pub fn authored_links(&self) -> impl Iterator<Item = (LinkId, &AttachedLink, bool)> {
        let links = self.topology.links.all.iter().filter(|(_, stored)| !stored.is_join());
        links.map(|(id, stored)| (id, &stored.attached, stored.number.is_some()))
    }
}

pub(super) fn store(links: &Links, records: &mut Records<'_>) {
    links.all.store(records, LINKS, |_, _, stored, out| {
        out.put(&stored.attached).put(&stored.number);
    });
}

pub(super) fn load(
    records: &Records<'_>,
    graphs: &Graphs,
    gates: &Gates,
) -> Result<Links, InvalidValue> {
    let all = ChunkMap::load(records, LINKS, |_, input| {
        let (attached, number): (AttachedLink, _) = input.get()?;
        check_end(&attached.from, graphs).and(check_end(&attached.to, graphs))?;
        let gate = attached.link.gate.as_ref().map(|name| gate_id(gates, name)).transpose()?;
        Ok(StoredLink { attached, gate, number })
    });
    all.map(Links::of)
}

/// An edit finds a graph's links by their positions, so those must be true.
fn check_end(end: &Anchor, graphs: &Graphs) -> Result<(), InvalidValue> {
    let is_at_node = graphs.number(end.graph).is_some_and(|number| match graphs.stored(number) {
        _ if end.is_point() => true,
        Some(stored) => {
            end.node.index() < stored.graph.node_count()
                && (stored.streamed().is_some() || stored.graph.position(end.node) == end.position)
        }
        None => graphs.terrain().is_some_and(|terrain| {
            end.node.0 < terrain.columns() * terrain.rows()
                && terrain.site(end.node).as_vec2() == end.position.xz()
        }),
    });
    let found = format_args!("node {} at {}", end.node, end.position);
    check::that(is_at_node, "an end", found, "a node that its graph has there")
}
