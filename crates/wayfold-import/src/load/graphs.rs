//! Baking the scene's graphs, and placing them.

use std::collections::BTreeMap;

use wayfold_core::internal::{Reporter, check};
use wayfold_core::{NodeId, Placement, Profile, Stage};
use wayfold_waypoint::{
    BakeSettings, Building, Door, GenerateSettings, Geometry, WaypointEdge, WaypointGraph,
};

use super::floors::Level;
use super::links::limits;
use super::profiles::bake_settings;
use super::{Blame, Fault, Loader};
use crate::key::Key;
use crate::limits::{MAX_WAYPOINTS, at_most};
use crate::scene::{self, Graph, Point, Waypoints};

/// A building in its own frame. Only waypoints can be joined to a terrain.
enum Baked {
    Waypoints(Building),
    Floors(Level),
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
        // Links wait until every graph has its id.
        let mut links = Vec::new();
        for (index, graph) in scene.graphs.iter().enumerate() {
            let (name, key) = (name_of((index, graph)), Key::top("graphs").item(index));
            let placement = self.placement(graph, &key)?;
            if let Some(original) = &graph.building {
                let known = scene.buildings.keys().map(String::as_str);
                let baked = (buildings.get(original))
                    .ok_or_else(|| key.dot("building").unknown("building", original, known))?;
                check_is_copy(graph, &key)?;
                let (prefix, table) = (format!("{name}/"), &scene.buildings[original]);
                match baked {
                    Baked::Waypoints(building) => {
                        self.builder.place(name, building, placement).at(&key)?
                    }
                    Baked::Floors(level) => {
                        self.add_floors(name, level, (placement, &prefix), &key)?
                    }
                };
                links.push((&table.links, Key::top("buildings").dot(original), placement, prefix));
                continue;
            }
            if is_roads(graph) {
                self.add_roads(name, graph, &placement, &key)?;
            } else {
                match self.bake(graph, profiles, &key)? {
                    Baked::Waypoints(building) => self
                        .builder
                        .add_structure(name, building.placed(placement).at(&key)?)
                        .at(&key)?,
                    Baked::Floors(level) => self.add_floors(name, &level, (placement, ""), &key)?,
                };
            }
            links.push((&graph.links, key, placement, String::new()));
            reporter.advance(1)?;
        }
        links.into_iter().try_for_each(|(tables, key, placement, prefix)| {
            self.add_links(tables, key.dot("links"), &placement, &prefix)
        })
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
        let has_floors =
            self.scene.terrain.is_none() && !matches!(graph.waypoints, Some(Waypoints::Given(_)));
        let reason = "this needs floors: a scene with no [terrain], and no list of waypoints";
        key.refuse(&[("areas", !has_floors && !graph.areas.is_empty())], reason)?;
        let geometry = shapes.solids.first().map(|(geometry, _)| geometry.clone());
        if let Some(Waypoints::Given(points)) = &graph.waypoints {
            return Ok(Baked::Waypoints(
                self.given(graph, points, geometry, &settings, key)?.into(),
            ));
        }
        let nothing =
            "it needs a list of waypoints, a mesh, boxes, polylines, dimacs or a building";
        let geometry = geometry.ok_or_else(|| key.invalid(nothing))?;
        let settings = generate_settings(graph, settings, key)?;
        if has_floors {
            return Ok(Baked::Floors(Level::new(shapes, graph, profiles, &settings)));
        }
        let doors = shapes.doors.iter().map(|(name, leaf)| Door::new(name, leaf));
        let doors: Vec<_> = doors.collect::<Result<_, _>>().at(&key.dot("doors"))?;
        Building::generate(geometry, &doors, &settings).map(Baked::Waypoints).at(key)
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
    graph.dimacs.is_some() || !graph.polylines.is_empty()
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
