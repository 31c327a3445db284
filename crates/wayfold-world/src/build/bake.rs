//! From the parts to a world: links attached, graphs cut, and every named profile baked.

use std::sync::Arc;

use wayfold_core::internal::{Reporter, check};
use wayfold_core::{CostScale, InvalidValue, LinkId, Profile};
use wayfold_link::{AttachedLink, Gates, Link};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::put_away;

use super::layers::{Named, bake_layers};
use super::{Blueprint, Other};
use crate::draft::{Attacher, Draft};
use crate::snapshot::{History, MissingTables};
use crate::topology::{Graphs, Settings, Topology, with_area_costs};
use crate::{BuildError, LooseLink, Snapshot};

type Attached = (usize, LinkId, AttachedLink);

impl Blueprint {
    /// Attaches the links, and builds every region's table and the landmarks for each named profile.
    pub fn build(self) -> Result<Snapshot, BuildError> {
        self.bake(&Reporter::silent())
    }

    /// As [`Self::build`], telling `reporter` how far it has got.
    pub fn bake(mut self, reporter: &Reporter<'_>) -> Result<Snapshot, BuildError> {
        self.tuning.check()?;
        let mut draft = self.stand_graphs()?;
        let named = self.named_profiles(&draft.topology)?;
        let attacher =
            Attacher { topology: &draft.topology, grid: named[0].2.as_ref(), profile: &named[0].1 };
        let (links, loose_links) = self.attach_links(attacher)?;
        let topology = &mut draft.topology;
        let settings = Settings::new(
            topology.graphs.terrain(),
            scale(&topology.graphs, self.max_cost)?,
            self.tuning,
        )?;
        topology.scale = settings.hierarchy.scale;
        topology.settings = Arc::new(Settings { loose_links, areas: self.areas, ..settings });
        topology.links_added = self.links.len();
        for (number, id, link) in links {
            let stored = draft.file(link, Some(number));
            draft.topology.links.append(id, stored);
        }
        // The ids of the links that were left out stay stale.
        draft.topology.links.all.skip_to(self.links.slot_count());
        let structures: Vec<_> =
            draft.topology.structures.iter().map(|structure| structure.id).collect();
        structures.into_iter().for_each(|id| draft.add_links_of(id));
        let (topology, gates, _) = draft.finish()?;
        let topology = Arc::new(topology);
        let profiles = Arc::new(bake_layers(&topology, named, self.has_levels, reporter)?);
        Ok(Snapshot {
            topology,
            profiles,
            gates,
            history: History::new(),
            missing_tables: MissingTables::default(),
        })
    }

    /// A draft with the terrain and the other graphs. Its scale is not yet the right one.
    fn stand_graphs(&mut self) -> Result<Draft, InvalidValue> {
        self.terrain.iter_mut().try_for_each(|(_, terrain)| put_away(terrain))?;
        let graphs = Graphs::new(self.terrain.take().map(|(_, terrain)| terrain));
        let settings = Settings::new(graphs.terrain(), scale(&graphs, None)?, self.tuning)?;
        // Of several settings of a gate, the latest counts.
        let gates = Gates::new(std::mem::take(&mut self.gates).into_iter().rev());
        let mut draft = Draft::new(Topology::new(graphs, Arc::new(settings)), gates);
        for (other, edges) in std::mem::take(&mut self.others) {
            match other {
                Other::Plain(stored) => draft.set_graph(stored, edges),
                Other::Structure(structure) => draft.stand(*structure, edges)?,
            }
        }
        Ok(draft)
    }

    /// The user's links with their numbers and ids, and those that a lenient build leaves out.
    fn attach_links(
        &self,
        attacher: Attacher<'_>,
    ) -> Result<(Vec<Attached>, Vec<LooseLink>), BuildError> {
        let (mut links, mut loose_links) = (Vec::new(), Vec::new());
        for (at, (id, link)) in self.links.iter().enumerate() {
            match attacher.attach(id, at, Link::clone(link)) {
                Ok(link) => links.push((at, id, link)),
                Err(BuildError::LooseLink { name, end, point, .. }) if self.is_lenient => {
                    loose_links.push(LooseLink { point, name, end });
                }
                Err(error) => return Err(error),
            }
        }
        Ok((links, loose_links))
    }

    fn named_profiles(&self, topology: &Topology) -> Result<Vec<Named>, InvalidValue> {
        let resolve = |name: &String, profile: &Profile| {
            let profile = with_area_costs(profile, &self.areas);
            profile.validate()?;
            let grid = topology
                .graphs
                .terrain()
                .map(|terrain| Grid::new(terrain, &profile))
                .transpose()?;
            Ok::<_, InvalidValue>((name.clone(), profile, grid))
        };
        let named = self.profiles.iter().map(|(name, profile)| {
            resolve(name, profile).map_err(|error| error.of(format_args!("profile {name:?}")))
        });
        named.collect()
    }
}

fn scale(graphs: &Graphs, max_cost: Option<f64>) -> Result<CostScale, InvalidValue> {
    let diagonal = f64::from(graphs.bounds().size().length());
    let cell = graphs.terrain().map_or(1.0, |terrain| terrain.cell_size().min_element().into());
    let Some(max_cost) = max_cost else {
        // Nobody walks the void between graphs that lie far apart, so it need not coarsen costs.
        let others = graphs.all_stored().map(|(_, stored)| stored.bounds());
        let boxes = graphs.terrain().map(|terrain| terrain.bounds()).into_iter().chain(others);
        let walked: f64 = boxes.map(|bounds| f64::from(bounds.size().length())).sum();
        return Ok(CostScale::for_world(walked.clamp(diagonal / 64.0, diagonal), cell));
    };
    check::positive("max_cost", max_cost)?;
    // Estimates are multiplied out in the same integers, and need room for any distance.
    Ok(CostScale::new(max_cost.max(2.0 * diagonal).max(cell), cell))
}
