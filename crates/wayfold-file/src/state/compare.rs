//! Finding the changes between a bake and a world that edits have made of it.

use std::collections::BTreeMap;

use twox_hash::XxHash3_128;
use wayfold_core::internal::lean_map;
use wayfold_query::World;
use wayfold_query::core::internal::bytes::{Patch, Records};
use wayfold_query::core::{GraphId, InvalidValue};
use wayfold_query::internal::snapshot;
use wayfold_query::link::AttachedLink;
use wayfold_query::terrain::Terrain;
use wayfold_query::terrain::internal::squares_changed_by;

use super::change::{Change, GateChange, NamedLink, Run};
use crate::BakedWorld;

/// `patch` says where to look. The geometry of the graphs that are written goes to `records`.
pub(super) fn changes(
    baked: &BakedWorld,
    world: &World,
    patch: &Patch,
    records: &mut Records<'_>,
) -> Result<Vec<Change>, InvalidValue> {
    let (base, mut changes) = (&baked.world, Vec::new());

    // A link that went with its graph needs no word of its own.
    let could_stay = |link: &AttachedLink| {
        [link.from, link.to].iter().all(|end| world.graph_name(end.graph).is_some())
    };
    // Nor does a leap that went while something stood in its way, and has come back under another id.
    let come_back = snapshot(world)
        .authored_links()
        .filter(|&(id, _, is_single)| !is_single && base.link(id).is_none());
    let come_back: Vec<_> = come_back.map(|(_, link, _)| link).collect();
    let gone = snapshot(base).authored_links().filter(|&(id, link, is_single)| {
        world.link(id).is_none() && could_stay(link) && (is_single || !come_back.contains(&link))
    });
    changes.extend(gone.map(|(_, link, _)| Change::RemoveLink(NamedLink::new(base, link).into())));
    let gone = base.graphs().filter(|graph| world.graph(graph.id()).is_none());
    changes.extend(gone.map(|graph| Change::RemoveGraph(graph.name().into())));

    if let Some((before, after)) = base.terrain().zip(world.terrain()) {
        let [old, new] = [before, after].map(|it| lean_map(it.occluders()));
        let gone = old.iter().filter(|(id, _)| !new.contains_key(id));
        changes.extend(gone.map(|(_, &&occluder)| Change::RemoveOccluder(occluder)));
        let come = new.iter().filter(|(id, _)| !old.contains_key(id));
        changes.extend(come.map(|(_, &&occluder)| Change::AddOccluder(occluder)));
        changes.extend(of_cells(world, [before, after], patch));
    }
    for graph in snapshot(world).graphs_changed_by(patch).filter_map(|id| world.graph(id)) {
        let was = base.graph(graph.id()).map(|old| hash_of_graph(baked, old.id())).transpose()?;
        let bytes = snapshot(world).store_graph(graph.id(), &baked.registry, records)?;
        changes.push(Change::SetGraph(graph.name().into(), bytes, was));
    }
    let come = snapshot(world)
        .authored_links()
        .filter(|&(id, _, is_single)| is_single && base.link(id).is_none());
    changes.extend(come.map(|(_, link, _)| Change::AddLink(NamedLink::new(world, link).into())));

    let moved = base.obstacles().filter(|&(id, old)| world.obstacle(id) != Some(old));
    changes.extend(
        moved.map(|(id, old)| Change::SetObstacle(Some(old.clone()), world.obstacle(id).cloned())),
    );
    let come = world.obstacles().filter(|&(id, _)| base.obstacle(id).is_none());
    changes.extend(come.map(|(_, new)| Change::SetObstacle(None, Some(new.clone()))));
    changes.extend(of_gates(base, world));
    Ok(changes)
}

pub(super) fn hash_of_graph(baked: &BakedWorld, id: GraphId) -> Result<u128, InvalidValue> {
    let bytes = snapshot(&baked.world).store_graph(id, &baked.registry, &mut Records::default())?;
    Ok(XxHash3_128::oneshot(&bytes))
}

fn of_gates<'a>(base: &'a World, world: &'a World) -> impl Iterator<Item = Change> + 'a {
    let (before, after) = (base.gates(), world.gates());
    after.ids().filter_map(move |id| {
        let (name, open, key) = (after.name(id)?, after.is_open(id), after.key(id));
        let old = before.id(name);
        let (was_open, old_key) =
            old.map_or((true, None), |id| (before.is_open(id), before.key(id)));
        let key = (key != old_key).then(|| key.map(String::from));
        let is_changed = open != was_open || key.is_some();
        is_changed.then(|| {
            Change::SetGate(GateChange { name: name.into(), open, key, is_new: old.is_none() })
        })
    })
}

/// One change for all the heights, and one for each area.
fn of_cells(world: &World, [before, after]: [&Terrain; 2], patch: &Patch) -> Vec<Change> {
    let (mut heights, mut paints) =
        (Vec::<Run<Vec<f32>>>::new(), BTreeMap::<_, Vec<Run<u32>>>::new());
    for [first, last] in squares_changed_by(after, patch) {
        for row in first.y..=last.y {
            let columns: Vec<_> = (first.x..=last.x).collect();
            let site = |run: &[u32]| after.site(after.node(run[0], row)).as_vec2();

            let height = |of: &Terrain, column| of.sample(column, row).map(|at| at.y);
            let is_new = |column| height(before, column) != height(after, column);
            for run in
                columns.chunk_by(|&a, &b| is_new(a) == is_new(b)).filter(|run| is_new(run[0]))
            {
                let ys = run.iter().map(|&column| height(after, column).unwrap_or(f32::NAN));
                heights.push((site(run), ys.collect()));
            }

            let paint = |column| {
                Some(after.area(column, row)).filter(|&new| new != before.area(column, row))
            };
            for run in columns.chunk_by(|&a, &b| paint(a) == paint(b)) {
                if let Some(area) = paint(run[0]) {
                    paints.entry(area).or_default().push((site(run), run.len() as u32));
                }
            }
        }
    }
    let heights = (!heights.is_empty()).then(|| Change::Heights(after.cell_size(), heights));
    let paints = world.areas().filter_map(|(id, name, _)| {
        Some(Change::Paint(name.into(), after.cell_size(), paints.remove(&id)?))
    });
    heights.into_iter().chain(paints).collect()
}
