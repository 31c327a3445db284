//! The lint for levels.

mod doors;
mod finding;
mod main_part;
mod roads;
mod rooms;

pub use finding::{Finding, Problem};

use std::collections::BTreeSet;

use glam::Vec3;
use wayfold_core::{Body, Bounds, GateId, NodeId};
use wayfold_world::{LooseLink, link_name};

use crate::search::Context;
use crate::{Agent, GraphView, RequestError, World};
use main_part::MainPart;

impl World {
    /// Looks for mistakes in the level, as one agent meets it with every gate open: waypoints in
    /// walls, links that attach to nothing or to a blocked node, doors that let nobody through or shut nothing,
    /// cuts in roads, geometry with no floor, rooms that
    /// cannot be reached, one-way traps, and shut gates that nothing has, in that order. It visits
    /// every node.
    ///
    /// Only a [lenient](crate::WorldBuilder::set_lenient) build has links that attach to nothing.
    ///
    /// ```
    /// use wayfold_query::core::LinkKind;
    /// use wayfold_query::link::Link;
    /// use wayfold_query::terrain::{Heightfield, Terrain};
    /// use wayfold_query::{Agent, World};
    ///
    /// let mut builder = World::builder();
    /// builder.set_terrain(Terrain::new(Heightfield::flat(16, 16)?));
    /// builder.add_link(Link::new(LinkKind::Ladder, [8.0, 0.0, 8.0], [8.0, 9.0, 8.0]).with_name("up"));
    /// builder.set_lenient(true);
    ///
    /// let findings = builder.build()?.check(&Agent::new())?;
    /// assert_eq!(findings[0].to_string(), "at 8,9,8: the `to` end of link \"up\" attaches to nothing");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check(&self, agent: &Agent) -> Result<Vec<Finding>, RequestError> {
        self.snapshot.topology.need_all()?;
        let layer = self.layer(agent)?;
        let context = Context::new(&self.snapshot, &layer, agent);
        let mut findings = waypoints_in_walls(&context);
        findings.extend(layer.topology.loose_links().iter().map(
            |LooseLink { point, name, end }| {
                Finding::new(*point, Problem::LooseLink { name: name.clone(), end })
            },
        ));
        findings.extend(blocked_links(&context));
        findings.extend(doors::findings(&context));
        findings.extend(roads::cuts(&context));
        findings.extend(without_floors(&context));
        if let Some(main_part) = MainPart::new(&context) {
            findings.extend(rooms::unreachable(&context, &main_part));
            findings.extend(main_part.traps());
        }
        let guards =
            |gate: &GateId| !self.gates().is_open(*gate) || self.gates().key(*gate).is_some();
        let unused = self.unused_gates().filter(guards).filter_map(|gate| self.gates().name(gate));
        let problems = unused.map(|name| Problem::UnusedGate { name: name.to_owned() });
        findings.extend(problems.map(|problem| Finding { position: None, problem }));
        context.check()?;
        Ok(findings)
    }

    /// The gates that no link or edge has.
    pub fn unused_gates(&self) -> impl Iterator<Item = GateId> + use<> {
        let on_edges = self.graphs().flat_map(|graph| graph.gate_names());
        let on_links = self.links().filter_map(|(_, link)| link.link.gate.as_ref());
        let used: BTreeSet<_> =
            on_edges.chain(on_links).filter_map(|name| self.gates().id(name)).collect();
        self.gates().ids().filter(move |gate| !used.contains(gate))
    }
}

fn waypoints_in_walls(context: &Context<'_>) -> Vec<Finding> {
    let (profile, mut findings) = (&*context.layer.profile, Vec::new());
    let knee_high =
        profile.clone().with_radius(0.0).with_height(profile.height.min(profile.max_step + 0.1));
    for graph in context.snapshot.graphs() {
        let edges = graph.edge_list();
        for (node, &feet) in (0..).map(NodeId).zip(edges.positions()) {
            let is_in_wall = || {
                graph.surface().is_some_and(|surface| surface.is_in_wall(feet, profile))
                    || is_in_other_solid(context, graph, feet + Vec3::Y * knee_high.height)
            };
            let is_idle = graph.has_floors() && edges.edges_from(node).is_empty();
            if !graph.is_removed(node) && !is_idle && is_in_wall() {
                let problem = Problem::WaypointInWall { graph: graph.name().to_owned(), node };
                findings.push(Finding::new(feet, problem));
            }
        }
    }
    findings
}

/// Whether a point is inside an occluder, or in the geometry of a graph other than `own`.
fn is_in_other_solid(context: &Context<'_>, own: GraphView<'_>, at: Vec3) -> bool {
    let (snapshot, around) = (context.snapshot, Bounds::around([at]));
    let mut occluders = snapshot.terrain().into_iter().flat_map(|on| on.occluders_near(around));
    let others = snapshot.graphs_in(around).filter(|other| other.id() != own.id());
    let mut walls = others.filter_map(|other| other.caster());
    occluders.any(|solid| solid.clip_segment(at, at).is_some())
        || walls.any(|walls| walls.sweep(Body::new(0.05, 0.05), at, at + 0.05 * Vec3::Y).is_some())
}

/// Only the user's links count. A generated one is for some sizes of agent, and others have theirs.
fn blocked_links(context: &Context<'_>) -> Vec<Finding> {
    let (topology, mut findings) = (context.topology, Vec::new());
    for (_, stored) in topology.links.all.iter() {
        let (link, Some(number)) = (&stored.attached, stored.number) else { continue };
        if !link.link.limits.admits(&context.layer.profile) {
            continue;
        }
        for ((end, anchor), node) in [("from", &link.from), ("to", &link.to)]
            .into_iter()
            .zip(context.layer.nodes_of_link(stored))
        {
            if !node.is_some_and(|node| context.layer.is_open(node)) {
                let name = link_name(number, &link.link);
                findings.push(Finding::new(anchor.point, Problem::BlockedLink { name, end }));
            }
        }
    }
    findings
}

/// On a terrain, geometry with no floor is a wall or a tree.
fn without_floors(context: &Context<'_>) -> Vec<Finding> {
    let (snapshot, layer) = (context.snapshot, context.layer);
    let is_alone = |graph: &GraphView<'_>| {
        snapshot.graphs_in(graph.bounds()).all(|other| other.id() == graph.id())
    };
    let is_bare = |graph: &GraphView<'_>| {
        graph.has_floors() && layer.nodes_of(graph.id()).next().is_none() && is_alone(graph)
    };
    let bare = snapshot.graphs().filter(|graph| snapshot.terrain().is_none() && is_bare(graph));
    bare.map(|graph| {
        Finding::new(
            graph.bounds().min.midpoint(graph.bounds().max),
            Problem::NoFloor { graph: graph.name().to_owned() },
        )
    })
    .collect()
}
