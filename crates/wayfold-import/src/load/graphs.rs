//! Baking the scene's graphs, and placing them.

use std::collections::BTreeMap;

use wayfold_core::internal::{Reporter, check};
use wayfold_core::{NodeId, Placement, Profile, Stage};
use wayfold_waypoint::{
    BakeSettings, Building, GenerateSettings, Geometry, WaypointEdge, WaypointGraph,
};

use super::floors::Level;
use super::links::limits;
use super::profiles::bake_settings;
use super::{Blame, Fault, Loader};
use crate::key::Key;
use crate::limits::{MAX_WAYPOINTS, at_most};
use crate::scene::{self, Graph, Point, Waypoints};

/// A building in its own frame.
enum Baked {
    Waypoints(Box<Building>),
    Floors(Box<Level>),
}

/// What the world calls the graph at an index of `[[graphs]]`.
pub(super) fn name_of((index, graph): (usize, &Graph)) -> String {
    graph.name.clone().unwrap_or_else(|| format!("graph_{index}"))
}

impl Loader<'_> {
    pub(super) fn add_graphs(
        &mut self,
        profiles: &[Profile],
        reporter: &Reporter<'_>,
    ) -> Result<(), Fault> {
        let scene = self.scene;
        // Placing a copy takes no time.
        let originals = scene.graphs.iter().filter(|graph| graph.building.is_none()).count();
        reporter.begin(Stage::Graphs, scene.buildings.len() + originals)?;
        let buildings = self.bake_buildings(profiles, reporter)?;
        // Roads wait for the bridges that they may take, and links until every graph has its id.
        let (mut placed, mut links) = (Vec::new(), Vec::new());
        for (index, graph) in scene.graphs.iter().enumerate() {
            let (name, key) = (name_of((index, graph)), Key::top("graphs").item(index));
            let placement = self.placement(graph, &key)?;
            let building = if let Some(original) = &graph.building {
                let known = scene.buildings.keys().map(String::as_str);
                let baked = buildings
                    .get(original)
                    .ok_or_else(|| key.dot("building").unknown("building", original, known))?;
                check_is_copy(graph, &key)?;
                let prefix = format!("{name}/");
                let building = self.place(baked, placement, &key)?.with_name_prefix(&prefix);
                links.push((
                    &scene.buildings[original].links,
                    Key::top("buildings").dot(original),
                    placement,
                    prefix,
                ));
                Some(building)
            } else {
                links.push((&graph.links, key.clone(), placement, String::new()));
                let baked =
                    (!is_roads(graph)).then(|| self.bake(graph, profiles, &key)).transpose()?;
                let building =
                    baked.map(|baked| self.place(&baked, placement, &key)).transpose()?;
                reporter.advance(usize::from(building.is_some()))?;
                building
            };
            self.floors.extend(building.as_ref().and_then(Building::floors).cloned());
            placed.push((name, key, placement, building));
        }
        for ((name, key, placement, building), graph) in placed.into_iter().zip(&scene.graphs) {
            match building {
                Some(building) => _ = self.builder.add_structure(name, building).at(&key)?,
                None => self
                    .add_roads(name, graph, &placement, &key)
                    .and_then(|()| Ok(reporter.advance(1)?))?,
            }
        }
        links.into_iter().try_for_each(|(tables, key, placement, prefix)| {
            self.add_links(tables, key.dot("links"), &placement, &prefix)
        })
    }

    fn place(&self, baked: &Baked, placement: Placement, key: &Key) -> Result<Building, Fault> {
        match baked {
            Baked::Waypoints(building) => building.placed(placement).at(key),
            Baked::Floors(level) => self.floors(level, placement, key).map(Building::from),
        }
    }

    fn placement(&self, graph: &Graph, key: &Key) -> Result<Placement, Fault> {
        let position = graph.position.unwrap_or(Point::At([0.0; 3]));
        let position = self.point(position, &Placement::IDENTITY, &key.dot("position"))?;
        let placement = Placement::at(position).with_yaw(graph.yaw);
        placement.validate().at(key).map(|()| placement)
    }

    fn bake_buildings(
        &self,
        profiles: &[Profile],
        reporter: &Reporter<'_>,
    ) -> Result<BTreeMap<String, Baked>, Fault> {
        let bake = |(name, graph): (&String, &Graph)| {
            let key = Key::top("buildings").dot(name);
            let keys = [
                ("name", graph.name.is_some()),
                ("building", graph.building.is_some()),
                ("position", graph.position.is_some()),
                ("yaw", graph.yaw != 0.0),
                ("dimacs", graph.dimacs.is_some()),
                ("geojson", graph.geojson.is_some()),
                ("polylines", !graph.polylines.is_empty()),
            ];
            key.refuse(&keys, "this belongs in [[graphs]]")?;
            let building = self.bake(graph, profiles, &key)?;
            reporter.advance(1)?;
            Ok((name.clone(), building))
        };
        self.scene.buildings.iter().map(bake).collect()
    }

    /// The graph in its own frame.
    fn bake(&self, graph: &Graph, profiles: &[Profile], key: &Key) -> Result<Baked, Fault> {
        let keys = [
            ("weight_scale", graph.weight_scale.is_some()),
            ("join_spacing", graph.join_spacing.is_some()),
        ];
        key.refuse(&keys, "this applies only to roads")?;
        let settings = bake_settings(profiles, &graph.agent, &key.dot("agent"))?;
        let shapes = self.shapes(graph, key)?;
        if let Some(Waypoints::Given(points)) = &graph.waypoints {
            let keys = [
                ("areas", !graph.areas.is_empty()),
                ("navmesh_radius", graph.navmesh_radius.is_some()),
            ];
            key.refuse(&keys, "this needs floors, and so no list of waypoints")?;
            let geometry = shapes.solids.into_iter().next().map(|(geometry, _)| geometry);
            return Ok(Baked::Waypoints(Box::new(
                self.given(graph, points, geometry, &settings, key)?.into(),
            )));
        } else if shapes.solids.is_empty() {
            return Err(key.invalid(
                "it needs a list of waypoints, a mesh, boxes, polylines, geojson, dimacs or a building",
            ));
        }
        Level::new(shapes, graph, profiles, generate_settings(graph, settings, key)?, key)
            .map(|level| Baked::Floors(level.into()))
    }

    fn given(
        &self,
        graph: &Graph,
        points: &[[f32; 3]],
        geometry: Option<Geometry>,
        settings: &BakeSettings,
        key: &Key,
    ) -> Result<WaypointGraph, Fault> {
        let keys = [
            ("doors", !graph.doors.is_empty()),
            ("drops", graph.drops.is_some()),
            ("jumps", graph.jumps.is_some()),
        ];
        key.refuse(&keys, "this needs waypoints = \"auto\"; between given waypoints, add a link")?;
        at_most(MAX_WAYPOINTS, "the number of waypoints", points.len() as u64).at(key)?;
        let mut builder = WaypointGraph::builder().waypoints(points.iter().copied());
        if let Some(geometry) = geometry {
            builder = builder.geometry(geometry);
        }
        if let Some(ids) = &graph.regions {
            builder = builder.regions(ids.iter().copied());
        }
        let Some(edges) = &graph.edges else { return builder.bake(settings).at(key) };
        for (key, edge) in key.dot("edges").items(edges) {
            builder = builder.edge(self.edge(edge, &key)?);
        }
        builder.build().at(key)
    }

    fn edge(&self, table: &scene::Edge, key: &Key) -> Result<WaypointEdge, Fault> {
        let mut edge = WaypointEdge::new(NodeId(table.from), NodeId(table.to));
        edge.multiplier = table.multiplier.unwrap_or(edge.multiplier);
        edge.one_way = table.one_way;
        edge.gate.clone_from(&table.gate);
        edge.area = self.area_of(table.area.as_deref(), key)?;
        edge.limits = limits(table.width, table.height);
        Ok(edge)
    }
}

fn is_roads(graph: &Graph) -> bool {
    graph.dimacs.is_some() || graph.geojson.is_some() || !graph.polylines.is_empty()
}

fn check_is_copy(graph: &Graph, key: &Key) -> Result<(), Fault> {
    let rest = Graph { name: None, building: None, position: None, yaw: 0.0, ..graph.clone() };
    let reason = "a copy of a building has only a name, a position and a yaw";
    key.refuse(&[("building", rest != Graph::default())], reason)
}

fn generate_settings(
    graph: &Graph,
    bake: BakeSettings,
    key: &Key,
) -> Result<GenerateSettings, Fault> {
    let keys = [("edges", graph.edges.is_some()), ("regions", graph.regions.is_some())];
    key.refuse(&keys, "this needs a list of waypoints")?;
    let (drops, jumps) = (graph.drops.unwrap_or(0.0), graph.jumps.unwrap_or(0.0));
    check::not_negative("drops", drops).and(check::not_negative("jumps", jumps)).at(key)?;
    let settings =
        GenerateSettings::new(bake.agent).with_largest_agent(bake.max_radius, bake.max_height);
    Ok(settings.with_drops(drops).with_jumps(jumps))
}
