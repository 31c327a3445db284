//! Adding buildings and roads, and settling them on the terrain when the world is built.

use slotmap::SecondaryMap;
use wayfold_core::internal::Reporter;
use wayfold_core::{Graph, GraphId, InvalidValue, Placement, Profile};
use wayfold_waypoint::{Building, WaypointGraph};

use crate::graphs::Cover;
use crate::structure::{Blocks, Cuts, Settlement, Structure, Structures, Works, guarded_way};
use crate::{BuildError, WorldBuilder};

impl WorldBuilder {
    /// Places a copy of a building, which is not baked again. Its gates, connections and doors are
    /// named for this copy: `front` of `inn_12` is `inn_12/front`. In all else this is
    /// [`Self::add_structure`].
    ///
    /// ```
    /// use wayfold_query::core::{OrientedBox, Placement};
    /// use wayfold_query::terrain::{Heightfield, Terrain};
    /// use wayfold_query::waypoint::{Building, Geometry, WaypointGraph};
    /// use wayfold_query::{Request, World};
    ///
    /// let stone = Geometry::new([OrientedBox::new([0.0, 1.5, 0.0], [1.0, 3.0, 10.0])], [])?;
    /// let wall = Building::from(WaypointGraph::builder().geometry(stone).build()?);
    ///
    /// let mut builder = World::builder();
    /// builder.set_terrain(Terrain::new(Heightfield::flat(32, 32)?));
    /// builder.place("west", &wall, Placement::at([10.0, 0.0, 16.0]))?;
    /// builder.place("east", &wall, Placement::at([20.0, 0.0, 16.0]).with_yaw(30.0))?;
    ///
    /// let answer = builder.build()?.route(&Request::new([2.0, 16.0], [30.0, 16.0]))?;
    /// assert!(answer.into_route()?.cost() > 28.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place(
        &mut self,
        name: impl Into<String>,
        building: &Building,
        placement: Placement,
    ) -> Result<GraphId, BuildError> {
        let name = name.into();
        let placed = Structure::place(&name, building, placement)?;
        self.add_structure(name, placed)
    }

    /// Adds a building, or a waypoint graph, where it stands and with the names that it has. Its
    /// connections become links.
    ///
    /// If the world has a terrain when it is built, the structure's geometry and doors block the
    /// cells where they are in an agent's way, its entrances are linked to the ground, and gaps
    /// too fine for the grid get waypoints, in a graph of [alleys](crate::GraphView::is_alleys)
    /// that it shares with the structures close by.
    pub fn add_structure(
        &mut self,
        name: impl Into<String>,
        building: impl Into<Building>,
    ) -> Result<GraphId, BuildError> {
        self.add_standing(name.into(), building.into(), None)
    }

    /// Adds a road network that joins the terrain at most `spacing` metres apart, wherever it is
    /// within a step of walkable ground: so not on a bridge or in a tunnel. Longer edges are cut,
    /// and the new waypoints are numbered after the others. Any geometry blocks cells, as a
    /// structure's does.
    pub fn add_road(
        &mut self,
        name: impl Into<String>,
        road: WaypointGraph,
        spacing: f32,
    ) -> Result<GraphId, BuildError> {
        let name = name.into();
        let (cuts, road) =
            Cuts::new(road, spacing).map_err(|error| error.of(format_args!("graph {name:?}")))?;
        self.add_standing(name, road.into(), Some(cuts))
    }

    fn add_standing(
        &mut self,
        name: String,
        building: Building,
        cuts: Option<Cuts>,
    ) -> Result<GraphId, BuildError> {
        let (graph, cover) = (building.graph().clone(), Structure::cover(&building));
        let id = self.add_covering(name.clone(), graph, cover)?;
        let structure = Structure::new(id, name, building, cuts);
        self.door_gates.extend(structure.door_gates().cloned());
        self.structures.push(structure);
        Ok(id)
    }

    fn add_covering(
        &mut self,
        name: String,
        graph: impl Graph + Send + Sync + 'static,
        cover: Cover,
    ) -> Result<GraphId, BuildError> {
        let id = self.add_graph(name, graph)?;
        if let Some((member, _)) = self.members.last_mut() {
            member.cover = cover;
        }
        Ok(id)
    }

    /// Turns the structures into blocked cells, links and alleys. Their links come after the
    /// user's, which errors count.
    pub(super) fn settle_structures(
        &mut self,
        reporter: &Reporter<'_>,
    ) -> Result<Structures, BuildError> {
        let mut structures = Structures::new(self.guarded_blocks()?);
        for structure in std::mem::take(&mut self.structures) {
            for link in structure.links() {
                self.links.insert(link);
            }
            structures.add(structure, self.terrain.as_mut().map(|(_, terrain)| terrain))?;
        }
        if let Some((blocks, (_, terrain))) = structures.blocks.as_mut().zip(self.terrain.as_mut())
        {
            for (block, settlement) in blocks.settle(terrain, reporter)?.blocks {
                blocks.record(block, self.add_settlement(settlement)?);
            }
        }
        Ok(structures)
    }

    fn add_settlement(&mut self, mut settlement: Settlement) -> Result<Works, BuildError> {
        let add = |(name, alleys)| self.add_covering(name, alleys, Cover::Alleys);
        let alleys = settlement.alleys.take().map(add).transpose()?;
        let links = settlement.links(alleys).map(|link| self.links.insert(link)).collect();
        Ok(Works { alleys, links })
    }

    /// No blocks yet, but the links that their alleys must not lead past.
    fn guarded_blocks(&self) -> Result<Option<Blocks>, InvalidValue> {
        let Some((terrain_id, terrain)) = &self.terrain else { return Ok(None) };
        let mut blocks = Blocks::new((*terrain_id, terrain), &self.checked_profiles()?);
        let graphs: SecondaryMap<_, _> =
            self.members.iter().map(|(member, edges)| (member.id, edges)).collect();
        let position = |graph, node| {
            if graph == *terrain_id {
                let (column, row) = terrain.column_and_row(node);
                return terrain.sample(column, row);
            }
            graphs.get(graph)?.positions().get(node.index()).copied()
        };
        self.links.iter().for_each(|(id, link)| blocks.guard(id, guarded_way(link, position)));
        Ok(Some(blocks))
    }

    fn checked_profiles(&self) -> Result<Vec<Profile>, InvalidValue> {
        let checked = self.profiles.iter().map(|(name, profile)| {
            profile.validate().map_err(|error| error.of(format_args!("profile {name:?}")))?;
            Ok(profile.clone())
        });
        checked.collect()
    }
}
