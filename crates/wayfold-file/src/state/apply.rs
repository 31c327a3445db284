//! Applying the changes of a state to a bake that they were not made on.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt;

use wayfold_core::internal::LeanSort;
use wayfold_core::internal::paged::unwatched;
use wayfold_query::core::internal::bytes::Records;
use wayfold_query::core::{
    Bounds, GraphId, LinkId, NodeId, Obstacle, ObstacleId, OrientedBox, Probe, Vec2, Vec3,
};
use wayfold_query::internal::{batch, snapshot};
use wayfold_query::link::{AttachedLink, Gate, LinkEnd};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{BuildError, Edit, World};

use super::change::{Change, GateChange, NamedLink, Run};
use super::compare::hash_of_graph;
use crate::BakedWorld;

/// A part of a saved state that did not fit a newer bake. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Skipped {
    /// The part, such as `setting gate "front"`.
    pub what: String,
    /// Why it was left out.
    pub cause: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.what, self.cause)
    }
}

type Applied = Result<(), Box<dyn Error>>;

const GONE: &str = "the bake does not have it";

pub(super) fn apply(
    baked: &BakedWorld,
    changes: &[Change],
    records: &Records<'_>,
) -> Result<(World, Vec<Skipped>), BuildError> {
    let (mut world, mut skipped) = (baked.world.clone(), Vec::new());
    // Links are found on graphs, and gates on links, so each of the three has a commit of its own.
    let stage = |change: &Change| match change {
        Change::AddLink(_) | Change::SetObstacle(..) => 1,
        Change::SetGate(_) => 2,
        _ => 0,
    };
    for changes in changes.chunk_by(|a, b| stage(a) == stage(b)) {
        let mut batch =
            Batch { baked, records, world: &world, edit: world.edit(), moved: BTreeSet::new() };
        for change in changes {
            let before = batch.edit.clone();
            if let Err(cause) = batch.apply(change) {
                skipped.push(Skipped { what: describe(change), cause: cause.to_string() });
                batch.edit = before;
            }
        }
        world = batch.edit.commit()?.0;
    }
    // A streamed world loads no more sectors for that.
    Ok((if world.needs_refresh() { unwatched(|| world.refreshed()) } else { world }, skipped))
}

struct Batch<'a> {
    baked: &'a BakedWorld,
    records: &'a Records<'a>,
    /// What `edit` began from.
    world: &'a World,
    edit: Edit,
    /// The obstacles that a change has claimed, since several may have one name.
    moved: BTreeSet<ObstacleId>,
}

impl Batch<'_> {
    fn apply(&mut self, change: &Change) -> Applied {
        let Self { world, edit, .. } = self;
        let found = |is_found: bool| is_found.then_some(()).ok_or(GONE.into());
        match change {
            Change::RemoveLink(link) => {
                found(links_like(world, link).any(|id| edit.remove_link(id)))
            }
            Change::RemoveGraph(name) => {
                found(world.graph_id(name).is_some_and(|id| edit.remove_graph(id)))
            }
            Change::RemoveOccluder(gone) => {
                let mut all = world.terrain().into_iter().flat_map(Terrain::occluders);
                found(all.any(|(id, occluder)| occluder == gone && edit.remove_occluder(id)))
            }
            Change::AddOccluder(occluder) => Ok(edit.add_occluder(*occluder).map(drop)?),
            Change::Heights(cell, runs) => {
                runs.iter().try_for_each(|run| self.set_heights(*cell, run))
            }
            Change::Paint(name, cell, runs) => {
                let (area, ..) =
                    world.areas().find(|area| area.1 == name).ok_or("the bake has no such area")?;
                Ok(runs.iter().try_for_each(|run| edit.paint(area, footprint(*cell, run)))?)
            }
            Change::SetGraph(name, bytes, was) => self.set_graph(name, bytes, *was),
            Change::AddLink(link) => self.add_link(link),
            Change::SetObstacle(old, new) => self.set_obstacle(old.as_ref(), new.as_ref()),
            Change::SetGate(GateChange { name, open, key, is_new }) => {
                let (id, mut gate) = (world.gates().id(name), Gate::OPEN);
                found(id.is_some() || *is_new)?;
                let own = || Some(world.gates().key(id?)?.to_owned());
                (gate.open, gate.key) = (*open, key.clone().unwrap_or_else(own));
                edit.set_gate(name, gate);
                Ok(())
            }
        }
    }

    fn set_heights(&mut self, cell: Vec2, (site, ys): &Run<Vec<f32>>) -> Applied {
        let terrain = self.world.terrain().filter(|terrain| terrain.cell_size() == cell);
        let found = terrain.and_then(|terrain| Some((terrain, sample_at(terrain, *site)?)));
        let (terrain, (column, row)) = found.ok_or("the terrain has no samples at those places")?;
        let height =
            |at: u32, _| Some(ys[at as usize] - terrain.base_height()).filter(|y| !y.is_nan());
        Ok(self.edit.set_heights(
            column,
            row,
            &Heightfield::from_fn(ys.len() as u32, 1, height)?,
        )?)
    }

    fn set_graph(&mut self, name: &str, bytes: &[u8], was: Option<u128>) -> Applied {
        if let Some(was) = was
            && was != hash_of_graph(self.baked, self.baked.world.graph_id(name).ok_or(GONE)?)?
        {
            return Err("the bake has changed it too".into());
        }
        let areas = self.records.read_all(super::AREAS, |_, input| input.get())?;
        Ok(batch(&mut self.edit).set_stored_graph(
            bytes,
            was.is_some(),
            &areas,
            &self.baked.registry,
            self.records,
        )?)
    }

    fn add_link(&mut self, NamedLink { link, graphs, nodes, points }: &NamedLink) -> Applied {
        let mut link = link.clone();
        for (at, (end, name)) in
            [(&mut link.from, &graphs.0), (&mut link.to, &graphs.1)].into_iter().enumerate()
        {
            let graph =
                || self.world.graph_id(name).ok_or(format!("the bake has no graph {name:?}"));
            let node = |old| {
                let found = node_at(self.world, graph()?, old, nodes[at]);
                found.ok_or(format!("graph {name:?} has no node at {}", nodes[at]))
            };
            *end = match *end {
                LinkEnd::On(..) => LinkEnd::On(graph()?, points[at]),
                LinkEnd::Node(_, old) => LinkEnd::Node(graph()?, node(old)?),
                LinkEnd::Via(_, old, _) => LinkEnd::Via(graph()?, node(old)?, points[at]),
                _ => LinkEnd::Near(points[at]),
            };
        }
        Ok(self.edit.add_link(link).map(drop)?)
    }

    fn set_obstacle(&mut self, old: Option<&Obstacle>, new: Option<&Obstacle>) -> Applied {
        let Some(old) = old else {
            return Ok(new
                .into_iter()
                .try_for_each(|new| self.edit.add_obstacle(new.clone()).map(drop))?);
        };
        let is_like = |it: &Obstacle| it == old || old.name().is_some() && it.name() == old.name();
        let alike =
            self.world.obstacles().filter(|(id, it)| is_like(it) && !self.moved.contains(id));
        let (id, _) = alike.min_by_key(|&(_, it)| it != old).ok_or(GONE)?;
        self.moved.insert(id);
        match new {
            Some(new) => self.edit.set_obstacle(id, new.clone())?,
            None => _ = self.edit.remove_obstacle(id),
        }
        Ok(())
    }
}

/// The links of the same name, or if it has none of the same kind and ends. Those with the same
/// ends come first.
fn links_like(world: &World, wanted: &NamedLink) -> impl Iterator<Item = LinkId> + use<> {
    let is_there = |it: &AttachedLink| [it.from.point, it.to.point] == wanted.points;
    let links = snapshot(world).authored_links().filter(|(_, it, _)| {
        it.link.name == wanted.link.name
            && (it.link.name.is_some() || it.link.kind == wanted.link.kind && is_there(it))
    });
    let mut links: Vec<_> = links.map(|(id, it, _)| (!is_there(it), id)).collect();
    links.lean_sort_by_key(|link| link.0);
    links.into_iter().map(|link| link.1)
}

/// The node at a place: the one of the `old` number if that still is.
fn node_at(world: &World, graph: GraphId, old: NodeId, place: Vec3) -> Option<NodeId> {
    let Some(view) = world.graph(graph) else {
        let terrain = world.terrain()?;
        return terrain.cell_at(place).map(|(column, row)| terrain.node(column, row));
    };
    let near = view.waypoints_in(Bounds::around([place]).grown(2.0 * Probe::TOLERANCE));
    let there = near.filter(|(_, at)| at.distance(place) <= Probe::TOLERANCE);
    there.map(|(node, _)| node).min_by_key(|&node| node != old)
}

fn sample_at(terrain: &Terrain, site: Vec2) -> Option<(u32, u32)> {
    let (column, row) = terrain.cell_at(Vec3::new(site.x, 0.0, site.y))?;
    let offset = terrain.site(terrain.node(column, row)).as_vec2() - site;
    offset.abs().cmple(0.01 * terrain.cell_size()).all().then_some((column, row))
}

/// A little less than the cells of a run, so that it takes in no sample of the next.
fn footprint(cell: Vec2, &(site, count): &Run<u32>) -> OrientedBox {
    let center = Vec3::new(site.x + 0.5 * cell.x * (count as f32 - 1.0), 0.0, site.y);
    OrientedBox::new(center, [cell.x * (count as f32 - 0.01), 1.0, 0.99 * cell.y])
}

fn describe(change: &Change) -> String {
    let link = |NamedLink { link, points: [from, to], .. }: &NamedLink| match &link.name {
        Some(name) => format!("link {name:?}"),
        None => format!("the {} from {from} to {to}", link.kind),
    };
    let obstacle = |it: Option<&Obstacle>| match it.map(|it| (it.name(), it.center())) {
        Some((Some(name), _)) => format!("obstacle {name:?}"),
        Some((None, center)) => format!("the obstacle at {center}"),
        None => "an obstacle".into(),
    };
    match change {
        Change::RemoveLink(gone) => format!("removing {}", link(gone)),
        Change::RemoveGraph(name) => format!("removing graph {name:?}"),
        Change::RemoveOccluder(gone) => format!("removing the occluder at {}", gone.center),
        Change::AddOccluder(new) => format!("adding the occluder at {}", new.center),
        Change::Heights(..) => "changing heights".into(),
        Change::Paint(area, ..) => format!("painting area {area:?}"),
        Change::SetGraph(name, _, None) => format!("adding graph {name:?}"),
        Change::SetGraph(name, ..) => format!("changing graph {name:?}"),
        Change::AddLink(new) => format!("adding {}", link(new)),
        Change::SetObstacle(None, new) => format!("adding {}", obstacle(new.as_ref())),
        Change::SetObstacle(old, None) => format!("removing {}", obstacle(old.as_ref())),
        Change::SetObstacle(old, _) => format!("moving {}", obstacle(old.as_ref())),
        Change::SetGate(gate) => format!("setting gate {:?}", gate.name),
    }
}
