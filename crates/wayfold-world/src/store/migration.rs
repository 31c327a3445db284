//! Bringing a world that was stored with alleys, or with generated waypoints, up to date.
//!
//! Such a building has been given floors as it was read. Here the links at its waypoints, and at those of
//! alleys, become links at points, and keep their ids. What the world had made around its buildings goes.

use wayfold_core::internal::ChunkMap;
use wayfold_core::internal::bytes::{Records, Tag};
use wayfold_core::{GraphId, InvalidValue, LinkId, LinkKind, OccluderId, OrientedBox};
use wayfold_link::{Anchor, Gates, LinkEnd};
use wayfold_waypoint::internal::was_generated;

use super::Loaded;
use crate::draft::Draft;
use crate::topology::{Graphs, Topology};

const BLOCKS: Tag = *b"BLOK";

slotmap::new_key_type! {
    struct BlockId;
}

/// What a world had made for a group of structures, or for a part of a road.
struct Block {
    leaves: Vec<(OrientedBox, OccluderId)>,
    links: Vec<LinkId>,
}

pub(super) fn migrate(
    topology: Topology,
    records: &Records<'_>,
    slots: &ChunkMap<GraphId, Option<Loaded>>,
    gates: &Gates,
) -> Result<Topology, InvalidValue> {
    let blocks = ChunkMap::<BlockId, _>::load(records, BLOCKS, |_, input| {
        match input.variant("the kind of a block", 2)? {
            0 => input.get::<Vec<GraphId>>().map(drop)?,
            _ => input.get::<(GraphId, [i32; 2])>().map(drop)?,
        }
        let (leaves, _alleys, links): (_, Option<GraphId>, _) = input.get()?;
        Ok(Block { leaves, links })
    })?;
    let ids = |is_wanted: fn(&Loaded) -> bool| {
        Vec::from_iter(
            slots
                .iter()
                .filter(|(_, slot)| (***slot).as_ref().is_some_and(is_wanted))
                .map(|(id, _)| id),
        )
    };
    let alleys = ids(|it| matches!(it, Loaded::Alleys(..)));
    let generated = ids(|it| matches!(it, Loaded::Structure(it) if was_generated(&it.building)));
    if blocks.is_empty() && alleys.is_empty() && generated.is_empty() {
        return Ok(topology);
    }

    let mut draft = Draft::new(topology, gates.clone());
    for &id in generated.iter().chain(&alleys) {
        draft.links_at(id).into_iter().for_each(|link| free_ends(&mut draft, link, id));
    }
    for (_, block) in blocks.iter() {
        for &link in &block.links {
            let is_kept = draft.topology.links.all.get(link).is_some_and(|it| it.is_doorway());
            _ = !is_kept && draft.remove_link(link);
        }
        for &(leaf, occluder) in &block.leaves {
            let is_free = draft.topology.owner_of(occluder).is_none();
            draft
                .terrain_mut()
                .filter(|_| is_free)
                .and_then(|terrain| terrain.remove_occluder(occluder));
            draft.reshape(leaf.bounds());
        }
    }
    alleys.into_iter().for_each(|id| _ = draft.remove_graph(id));
    for structure in Vec::from_iter(draft.topology.structures.iter().cloned()) {
        let known = Vec::from_iter(
            draft
                .links_at(structure.id)
                .into_iter()
                .filter_map(|id| draft.topology.links.all[id].attached.link.gate.clone()),
        );
        let missing = structure.doorways().filter(|door| {
            generated.contains(&structure.id)
                && !known.iter().any(|gate| door.link.gate.as_ref() == Some(gate))
        });
        missing.for_each(|door| _ = draft.add_link(door, false));
        draft.join(structure.id);
    }
    Ok(Topology { is_migrated: true, ..draft.finish()?.0 })
}

/// Makes points of the ends that a link has on a graph.
fn free_ends(draft: &mut Draft, id: LinkId, graph: GraphId) {
    let (mut stored, structure) =
        (draft.topology.links.all[id].clone(), draft.topology.structures.get(graph).cloned());
    let link = &mut stored.attached;
    let is_own_door = |name: &String| {
        structure
            .as_ref()
            .and_then(|it| it.building.floors())
            .is_some_and(|it| it.gate_names().contains(name))
    };
    if let Some((structure, name)) =
        structure.as_ref().zip(link.link.gate.clone().filter(is_own_door))
        && stored.number.is_none()
        && link.link.kind == LinkKind::Door
    {
        *link = structure.doorway(&name, [link.from.point, link.to.point]);
    }
    for (end, given) in [(&mut link.from, &mut link.link.from), (&mut link.to, &mut link.link.to)] {
        if end.graph != graph
            || end.is_point()
            || structure.as_ref().is_some_and(|it| !it.anchor(end.node, end.position).is_point())
        {
            continue;
        }
        // An end that was moved onto the floor stays where its waypoint was.
        let point = end.point.with_y(end.floor);
        let is_on_floor = draft
            .topology
            .scenery(wayfold_core::Bounds::around([point]).grown(1.0))
            .floor_at(point, &Default::default())
            .is_some();
        (end.node, end.position) =
            (Anchor::POINT, if is_on_floor || structure.is_none() { point } else { end.position });
        if structure.is_none() {
            end.graph = Graphs::terrain_id();
            *given = if stored.number.is_some() { LinkEnd::Near(end.point) } else { *given };
        }
    }
    draft.replace_link(id, stored);
}
