//! The layer of an unnamed profile in a streamed world, which is made from the sectors that are loaded.
//!
//! It goes through three forms:
//!
//! - The *draft* is a layer like any other, of a terrain that has no other ground. It leaves out each tile, link and edge
//!   on which a missing sector bears, so it has no way that the whole world lacks. Sectors that come and go are edits to it.
//! - Questions are asked of a *guarded* copy, which is on the true terrain. Whatever reads that too near the edge notes the
//!   sectors beyond, so an answer that stands is the same whatever else is loaded.
//! - Between snapshots the draft is kept *without its ground*, so that it keeps no sector in memory.

use std::sync::Arc;

use glam::Vec3Swizzles;
use wayfold_core::internal::LeanSort;
use wayfold_core::internal::paged::{Guard, Pages, note};
use wayfold_core::{Bounds, CostFloor, InvalidValue, NodeId, Profile, Sector};
use wayfold_navmesh::internal::Square;
use wayfold_region::Address;
use wayfold_region::internal::{HierarchyExt, SectorsExt};
use wayfold_terrain::Grid;
use wayfold_terrain::internal::{GridDraft, excerpt, ground_margin, has_solids, survey_range};

use super::costs::{empty_floor, floor_at_rate, least_area_cost};
use super::region_bounds::RegionBounds;
use super::{Layer, Update};
use crate::topology::{Graphs, StoredLink, Topology, copies};

/// How far beyond what it takes to plan a tile the navmesh bears on a region: by the rest of a square that it touches, by
/// that square's joins, and by the two squares around on which their nodes depend.
const MESH_MARGIN: f32 = 4.0 * Square::SIZE;

/// The part of a streamed world that a layer is made from.
#[derive(Debug)]
pub(crate) struct Excerpt {
    /// The world, with nothing loaded.
    source: Topology,
    /// In order.
    sectors: Vec<Sector>,
    /// How far the ground bears on a tile, a cell or an edge.
    margin: f32,
    /// Whether the world has lasting tiles. Its layers then have a navmesh, though none of those be loaded.
    has_tiles: bool,
}

impl Excerpt {
    /// Whether all that bears on a tile or an edge in some bounds is loaded.
    pub(super) fn covers(&self, bounds: Bounds) -> bool {
        self.lacking(bounds.grown(self.margin)).next().is_none()
    }

    /// The same, and notes the sectors that are not.
    pub(super) fn need(&self, bounds: Bounds) -> bool {
        self.lacking(bounds.grown(self.margin)).map(note).count() == 0
    }

    /// The same for a link, whose ends may be on tiles.
    pub(super) fn need_link(&self, link: &StoredLink) -> bool {
        link.boxes().filter(|bounds| !self.need(bounds.grown(Square::SIZE))).count() == 0
    }

    /// Boxes outside which it covers just what an earlier one did.
    pub(super) fn changes_since(&self, earlier: &Self) -> Vec<Bounds> {
        let (grid, world) =
            (self.source.pages.iter().map(Pages::grid), self.source.graphs.bounds());
        let changed = [[self, earlier], [earlier, self]].into_iter().flat_map(|[own, other]| {
            own.sectors.iter().filter(|sector| other.sectors.binary_search(sector).is_err())
        });
        let boxes = changed.zip(grid.cycle()).map(|(&sector, grid)| {
            // A sector at the edge has what lies beyond it.
            let own = grid.bounds(sector);
            let ends = [world.min, world.max].map(|end| (end, grid.sector_at(end)));
            ends.into_iter().fold(own, |mut own, (end, at)| {
                for (axis, is_in_line) in
                    [(0, at.column == sector.column), (2, at.row == sector.row)]
                {
                    if is_in_line {
                        (own.min[axis], own.max[axis]) =
                            (own.min[axis].min(end[axis]), own.max[axis].max(end[axis]));
                    }
                }
                own
            })
        });
        // A graph may overhang a seam, and the sectors on the other side then bear on it.
        let turns = copies(world, self.source.graphs.terrain());
        let beyond = |own: Bounds| {
            turns.iter().map(move |&(_, by)| Bounds { min: own.min - by, max: own.max - by })
        };
        let boxes = boxes.flat_map(|bounds| beyond(bounds.grown(self.margin + Square::SIZE)));
        boxes.filter(|bounds| bounds.intersects(&world)).collect()
    }

    /// How far from a missing sector a layer may differ from the whole world's.
    pub(super) fn reach(&self) -> f32 {
        self.margin
            + if self.source.is_bare_terrain() && self.source.obstacles.all.is_empty() {
                0.0
            } else {
                MESH_MARGIN
            }
    }

    fn lacking(&self, bounds: Bounds) -> impl Iterator<Item = Sector> + '_ {
        let sectors = self.source.sectors_in(bounds).map(|(sector, _)| sector);
        sectors.filter(|sector| self.sectors.binary_search(sector).is_err())
    }

    /// Those that bear on a region with these bounds, and on the links that may end in it.
    fn lacking_for_region(&self, bounds: Bounds) -> Vec<Sector> {
        let (links, around) = (&self.source.links, bounds.grown(self.margin));
        let near =
            copies(around, self.source.graphs.terrain()).into_iter().flat_map(|(around, _)| {
                let near = links.near(around).into_iter().map(|id| &links.all[id]);
                near.filter(move |link| link.boxes().any(|own| own.intersects(&around)))
            });
        let boxes = near.flat_map(StoredLink::boxes).chain([bounds]);
        boxes.flat_map(|bounds| self.lacking(bounds.grown(self.reach()))).collect()
    }

    /// The world with no other ground than that of its sectors, as far as some pages still have them.
    fn topology(&self, pages: &Pages) -> Arc<Topology> {
        let mut topology = Topology { pages: None, ..self.source.rebound(pages) };
        topology
            .graphs
            .terrain_mut()
            .into_iter()
            .for_each(|terrain| *terrain = excerpt(terrain, &self.sectors));
        Arc::new(topology)
    }
}

impl Topology {
    /// Whether it is a terrain with nothing on it but obstacles, where no profile has lasting tiles.
    pub(crate) fn is_bare_terrain(&self) -> bool {
        !self.graphs.has_stored()
            && self.links.all.is_empty()
            && self.graphs.terrain().is_some_and(|it| !has_solids(it))
    }
}

impl Layer {
    /// Starts on the draft for a profile, from an `earlier` one if that has been kept. `self` is the default layer.
    pub(crate) fn begin_excerpt(
        &self,
        topology: &Topology,
        pages: &Pages,
        profile: Profile,
        earlier: Option<&Self>,
    ) -> Result<Update, InvalidValue> {
        profile.validate()?;
        let rules = topology
            .graphs
            .terrain()
            .map(|terrain| GridDraft::new(terrain, &profile))
            .transpose()?;
        let ground = |grid: &Grid| {
            survey_range(grid)
                + ground_margin(grid) as f32 * grid.terrain().cell_size().max_element()
        };
        let margin = profile.radius + 1.0 + rules.as_ref().map(GridDraft::grid).map_or(0.0, ground);
        let mut sectors = Vec::from_iter(pages.iter().map(|page| page.sector()));
        sectors.lean_sort_unstable();
        let (source, mesh) = (
            topology.rebound(&pages.emptied()),
            self.mesh().filter(|mesh| mesh.has_lasting_tiles()),
        );
        let excerpt = Arc::new(Excerpt { source, sectors, margin, has_tiles: mesh.is_some() });
        let topology = excerpt.topology(pages);

        let earlier = earlier.and_then(|it| Some((it, it.excerpt.as_deref()?)));
        if let Some((earlier, before)) = earlier.filter(|it| it.1.has_tiles == excerpt.has_tiles) {
            let earlier = earlier.moved_to(&before.topology(pages), None);
            return Ok(Update::between(
                &Self { excerpt: Some(Arc::clone(&excerpt)), ..earlier },
                &topology,
            )
            .looking_at(excerpt.changes_since(before)));
        }
        let mesh = mesh.map(|mesh| mesh.empty_like(&profile)).transpose()?;
        Ok(Update::afresh(&topology, profile, None)?.within(excerpt, mesh))
    }

    /// A draft as it is kept between snapshots. Any other layer stays as it is.
    pub(crate) fn without_ground(self: &Arc<Self>) -> Arc<Self> {
        match &self.excerpt {
            Some(excerpt) => Arc::new(self.moved_to(&Arc::new(excerpt.source.clone()), None)),
            None => Arc::clone(self),
        }
    }

    /// A draft on the streamed `topology` that it is an excerpt of, ready for questions.
    pub(crate) fn guarded(&self, topology: &Arc<Topology>) -> Self {
        let Some(excerpt) = self.excerpt.clone() else { return self.clone() };
        let (own, reach) = (Arc::clone(&excerpt), excerpt.reach());
        let guard: Guard =
            Arc::new(move |bounds| own.lacking(bounds.grown(reach)).map(note).count() == 0);
        let layer = self.moved_to(topology, Some(&guard));
        let bounds = RegionBounds::of(&layer);
        let lacking = move |region| {
            bounds.get(region).map_or_else(Vec::new, |it| excerpt.lacking_for_region(it))
        };
        Self { hierarchy: layer.hierarchy.with_horizon(Box::new(lacking)), ..layer }
    }

    /// Whether it is of the loaded sectors alone.
    pub fn is_excerpt(&self) -> bool {
        self.excerpt.is_some()
    }

    /// How far from a missing sector it may lack tiles, though their own sectors are loaded.
    pub fn unmade_rim(&self) -> f32 {
        self.excerpt.as_ref().map_or(0.0, |it| it.margin + Square::SIZE)
    }

    /// An excerpt closes the edges that it does not cover. This notes the sectors for want of which it has closed a node's.
    #[inline]
    pub(super) fn need_edges_from(&self, graph: u32, node: NodeId) {
        if let Some((excerpt, layout)) = self.excerpt.as_ref().zip(self.topology.layout(graph)) {
            excerpt.need(layout.boxes[layout.cut.home(node) as usize]);
        }
    }

    /// Whether a node has the same id with any other sectors loaded.
    pub fn keeps_id(&self, at: Address) -> bool {
        !self.is_excerpt()
            || self.mesh_of(at.graph).is_none_or(|mesh| mesh.is_in_baked_slot(at.node))
    }

    /// The same draft on another topology with the same ground.
    fn moved_to(&self, topology: &Arc<Topology>, guard: Option<&Guard>) -> Self {
        let (mut next, mut revision) =
            (Self { topology: Arc::clone(topology), ..self.clone() }, self.hierarchy.revise());
        if let Some((tiles, terrain)) = next.tiles.as_mut().zip(topology.graphs.terrain()) {
            *tiles = Arc::new(tiles.moved_to(terrain, guard));
            revision.update_graph(Graphs::TERRAIN, tiles.clone(), &[]);
        }
        if let Some(guard) = guard {
            if let Some(mesh) = &mut next.mesh {
                *mesh = Arc::new(mesh.guarded(guard));
                revision.update_graph(Graphs::MESH, mesh.clone(), &[]);
            }
            let (steps, edges) =
                (next.grid().map(wayfold_core::Graph::cost_floor), next.floor_of_all_edges());
            next.floor = steps.map_or(edges, |steps| steps.and(edges));
            revision.set_floors(steps, edges);
        }
        Self { hierarchy: revision.finish().0, ..next }
    }

    /// A floor for the edges, the links and the tiles of all the world, whether the draft has them or not.
    fn floor_of_all_edges(&self) -> CostFloor {
        let (topology, profile) = (&*self.topology, &*self.profile);
        if topology.is_bare_terrain() && topology.obstacles.all.is_empty() {
            return empty_floor(topology);
        }
        let least_rate = least_area_cost(profile);
        let graphs = self.graphs.iter().flatten().map(|costs| costs.floor);
        let mut floor = graphs.fold(floor_at_rate(topology, least_rate), |all, own| all.and(own));
        for link in topology
            .links
            .all
            .iter()
            .filter(|(_, link)| !link.is_doorway())
            .map(|(_, link)| &link.attached)
        {
            for (on, off) in link.directions().iter().map(|&way| link.ends(way)) {
                let offset =
                    topology.shortest(off.point.xz().as_dvec2() - on.point.xz().as_dvec2());
                if let Some([_, own, _]) = link.costs_between(on, off, profile) {
                    floor.admit(offset.extend(0.0).xzy(), own * (1.0 - 1e-6));
                }
            }
        }
        floor
    }
}
