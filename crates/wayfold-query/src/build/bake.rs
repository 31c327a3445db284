//! From the parts to a world: links attached, graphs cut, and every named profile baked.

use std::sync::Arc;

use slotmap::SecondaryMap;
use wayfold_core::{CostScale, EdgeList, GraphId, InvalidValue, LinkId, NodeId, Profile, check};
use wayfold_link::{AttachedLink, Gate, Gates};
use wayfold_region::Cut;
use wayfold_terrain::{Grid, Tiles};

use super::attach::attach;
use crate::graphs::{Graphs, Member};
use crate::layer::Layer;
use crate::snap::Snapper;
use crate::world::{Profiles, Topology, with_area_costs};
use crate::{BuildError, Finding, Problem, World, WorldBuilder};

/// A named profile with the world's area costs, and its grid if there is a terrain.
type Named = (String, Profile, Option<Grid>);

impl WorldBuilder {
    /// Attaches the links, and builds every region's table and the landmarks for each named
    /// profile. With the `threads` feature that uses the current rayon pool: by default, all cores.
    pub fn build(mut self) -> Result<World, BuildError> {
        check::that(Tiles::SIZES.contains(&self.tile), "tile", self.tile, "from 2 to 32 steps")?;
        check::that(self.landmarks <= 64, "landmarks", self.landmarks, "at most 64")?;
        let link_numbers = self.links.keys().zip(0..).collect();
        self.settle_structures()?;
        let named = self.named_profiles()?;
        let (members, edges): (Vec<_>, Vec<_>) = self.members.into_iter().unzip();
        let graphs = Graphs::new(self.terrain, members);

        let snapper = Snapper { graphs: &graphs, grid: named[0].2.as_ref(), profile: &named[0].1 };
        let (mut links, mut loose_links) = (Vec::new(), Vec::new());
        for (at, (id, link)) in self.links.into_iter().enumerate() {
            match attach(snapper, id, at, link) {
                Ok(link) => links.push((id, link)),
                Err(BuildError::LooseLink { name, end, point, .. }) if self.is_lenient => {
                    loose_links.push(Finding::new(point, Problem::LooseLink { name, end }));
                }
                Err(error) => return Err(error),
            }
        }

        let gates = gates(&self.gates, &self.door_gates, &graphs.members, &links);
        let gate_ids = |member: &Member| {
            member.graph.gate_names().iter().filter_map(|name| gates.id(name)).collect()
        };
        let with_gate = |(id, link): (LinkId, AttachedLink)| {
            let gate = link.link.gate.as_ref().and_then(|name| gates.id(name));
            (id, (link, gate))
        };
        let topology = Topology {
            cuts: cuts(&graphs.members, edges, &links),
            edge_gates: graphs.members.iter().map(gate_ids).collect(),
            first_nodes: first_nodes(&graphs)?,
            links: links.into_iter().map(with_gate).collect(),
            link_numbers,
            loose_links,
            areas: self.areas,
            scale: scale(&graphs, self.max_cost)?,
            tile: self.tile,
            kernels: self.kernels,
            tables: Arc::default(),
            graphs,
        };

        let layers = named.into_iter().map(|(name, profile, grid)| {
            let is_symmetric = topology.is_symmetric(&profile);
            let mut layer = Layer::new(&topology, profile, grid)?;
            layer.hierarchy = layer.hierarchy.with_landmarks(self.landmarks, is_symmetric);
            Ok((name, Arc::new(layer)))
        });
        let profiles = Profiles::new(layers.collect::<Result<_, InvalidValue>>()?);
        Ok(World { topology: Arc::new(topology), profiles: Arc::new(profiles), gates })
    }

    fn named_profiles(&self) -> Result<Vec<Named>, InvalidValue> {
        let resolve = |name: &String, profile: &Profile| {
            let profile = with_area_costs(profile, &self.areas);
            profile.validate()?;
            let grid = self.terrain().map(|terrain| Grid::new(terrain, &profile)).transpose()?;
            Ok::<_, InvalidValue>((name.clone(), profile, grid))
        };
        let named = self.profiles.iter().map(|(name, profile)| {
            resolve(name, profile).map_err(|error| error.of(format_args!("profile {name:?}")))
        });
        named.collect()
    }
}

/// The gates that were set, the latest setting of each, and then those that are only named.
fn gates(
    set: &[(String, Gate)],
    doors: &[String],
    members: &[Member],
    links: &[(LinkId, AttachedLink)],
) -> Gates {
    let on_edges = members.iter().flat_map(|member| member.graph.gate_names());
    let named = on_edges.chain(links.iter().filter_map(|(_, link)| link.link.gate.as_ref()));
    let set = set.iter().rev().map(|(name, gate)| (name, gate.clone()));
    Gates::new(set.chain(named.chain(doors).map(|name| (name, Gate::OPEN))))
}

fn cuts(
    members: &[Member],
    edges: Vec<EdgeList>,
    links: &[(LinkId, AttachedLink)],
) -> Vec<Arc<Cut>> {
    let mut ends: SecondaryMap<GraphId, Vec<NodeId>> =
        members.iter().map(|member| (member.id, Vec::new())).collect();
    for anchor in links.iter().flat_map(|(_, link)| [link.from, link.to]) {
        if let Some(ends) = ends.get_mut(anchor.graph) {
            ends.push(anchor.node);
        }
    }
    let cut = |(member, edges): (&Member, _)| {
        Arc::new(Cut::new(edges, |node| member.graph.region_id(node), &ends[member.id]))
    };
    members.iter().zip(edges).map(cut).collect()
}

fn first_nodes(graphs: &Graphs) -> Result<Vec<u32>, InvalidValue> {
    let ground = graphs.terrain().map(|terrain| (terrain.columns() * terrain.rows()) as usize);
    let counts =
        ground.into_iter().chain(graphs.members.iter().map(|member| member.graph.node_count()));
    let (mut firsts, mut total) = (vec![0], 0);
    for count in counts {
        total += count;
        check::that(total < 1 << 31, "the number of nodes", total, "below 2^31")?;
        firsts.push(total as u32);
    }
    Ok(firsts)
}

fn scale(graphs: &Graphs, max_cost: Option<f64>) -> Result<CostScale, InvalidValue> {
    let diagonal = f64::from(graphs.bounds.size().length());
    let cell = graphs.terrain().map_or(1.0, |terrain| terrain.cell_size().min_element().into());
    let Some(max_cost) = max_cost else {
        // Nobody walks the void between graphs that lie far apart, so it need not coarsen costs.
        let members = graphs.members.iter().map(|member| member.graph.bounds());
        let boxes = graphs.terrain().map(|terrain| terrain.bounds()).into_iter().chain(members);
        let walked: f64 = boxes.map(|bounds| f64::from(bounds.size().length())).sum();
        return Ok(CostScale::for_world(walked.clamp(diagonal / 64.0, diagonal), cell));
    };
    check::positive("max_cost", max_cost)?;
    // Estimates are multiplied out in the same integers, and need room for any distance.
    Ok(CostScale::new(max_cost.max(2.0 * diagonal).max(cell), cell))
}
