//! Road networks, from polylines, GeoJSON or a DIMACS file.

use glam::{Vec2, Vec3};
use wayfold_core::internal::check;
use wayfold_core::{Placement, Profile};
use wayfold_query::navmesh::internal::floor_heights;
use wayfold_waypoint::{Road, WaypointGraph};

use super::bridges::best_way;
use super::{Blame, Fault, Loader};
use crate::key::Key;
use crate::limits::{MAX_WAYPOINTS, at_most};
use crate::scene::{Graph, Point};
use crate::{Dimacs, geojson};

/// The cells between the places where a road joins the terrain, unless the scene says.
const JOIN_CELLS: f32 = 4.0;

impl Loader<'_> {
    pub(super) fn add_roads(
        &mut self,
        name: String,
        graph: &Graph,
        placement: &Placement,
        key: &Key,
    ) -> Result<(), Fault> {
        let roads = self.roads(graph, placement, key)?;
        let usual =
            self.builder.terrain().map(|terrain| JOIN_CELLS * terrain.cell_size().max_element());
        let usual = usual.or((!self.floors.is_empty()).then_some(JOIN_CELLS));
        // With nothing to join, polylines are still a road, which their gradients can cut.
        let added =
            match graph.join_spacing.or(usual).or(graph.dimacs.is_none().then_some(f32::MAX)) {
                Some(spacing) => {
                    check::positive("join_spacing", spacing).at(key)?;
                    self.builder.add_road(name, roads, spacing)
                }
                None => self.builder.add_graph(name, roads),
            };
        added.at(key).map(drop)
    }

    /// The roads of a graph, in the world.
    fn roads(
        &self,
        graph: &Graph,
        placement: &Placement,
        key: &Key,
    ) -> Result<WaypointGraph, Fault> {
        let keys = [
            ("waypoints", graph.waypoints.is_some()),
            ("edges", graph.edges.is_some()),
            ("mesh", graph.mesh.is_some()),
            ("boxes", !graph.boxes.is_empty()),
            ("scale", graph.scale.is_some()),
            ("navmesh_radius", graph.navmesh_radius.is_some()),
            ("doors", !graph.doors.is_empty()),
            ("drops", graph.drops.is_some()),
            ("jumps", graph.jumps.is_some()),
        ];
        key.refuse(&keys, "a graph of roads cannot have this; give it a graph of its own")?;

        let mut builder = WaypointGraph::builder();
        if let Some(name) = &graph.dimacs {
            let weight_scale = graph.weight_scale.unwrap_or(1.0);
            check::positive("weight_scale", weight_scale).at(key)?;
            let Dimacs { positions, arcs, .. } =
                Dimacs::read_from(self.files, self.path(name), weight_scale)
                    .map_err(|error| key.dot("dimacs").in_file(error))?;
            builder = builder
                .waypoints(positions.into_iter().map(|point| placement.to_world(point)))
                .arcs(arcs.iter().map(|arc| (arc.from.0, arc.to.0, arc.cost)));
        }
        if let Some(name) = &graph.geojson {
            builder = builder.roads(self.streets(name, placement, &key.dot("geojson"))?);
        }
        for (key, polyline) in key.dot("polylines").items(&graph.polylines) {
            let mut road =
                Road::new(self.course(&polyline.points, placement, &key.dot("points"))?);
            road.area = self.area_of(polyline.area.as_deref(), &key)?;
            road.multiplier = polyline.multiplier.unwrap_or(road.multiplier);
            road.one_way = polyline.one_way;
            builder = builder.roads([road]);
        }
        if let Some(ids) = &graph.regions {
            builder = builder.regions(ids.iter().copied());
        }
        builder.build().at(key)
    }

    /// The roads of a GeoJSON file. They follow the terrain, if there is one.
    fn streets(&self, name: &str, placement: &Placement, key: &Key) -> Result<Vec<Road>, Fault> {
        let streets =
            geojson::read(self.files, &self.path(name)).map_err(|error| key.in_file(error))?;
        let point = |point: &Vec3| match self.builder.terrain() {
            Some(_) => Point::OnTerrain([point.x, point.z]),
            None => Point::At(point.to_array()),
        };
        let road = |street: geojson::Street| {
            let points: Vec<_> = street.points.iter().map(point).collect();
            let course = self.course(&points, placement, key);
            let mut road = Road::new(course.map_err(|fault| Fault { key: key.clone(), ..fault })?);
            road.one_way = street.is_one_way;
            Ok(road)
        };
        streets.into_iter().map(road).collect()
    }

    /// A polyline's points, with more between those on the terrain: one for each cell. Those take a
    /// bridge where there is one.
    fn course(
        &self,
        points: &[Point],
        placement: &Placement,
        key: &Key,
    ) -> Result<Vec<Vec3>, Fault> {
        let (mut choices, mut last) = (Vec::new(), None);
        for (key, &point) in key.clone().items(points) {
            let end = self.grounds_at(point, placement, &key)?;
            if let (Some(Point::OnTerrain(from)), Point::OnTerrain(to), Some(terrain)) =
                (last.replace(point), point, self.builder.terrain())
            {
                let (from, to) = (Vec2::from(from), Vec2::from(to));
                let cuts = (from.distance(to) / terrain.cell_size().min_element()).round();
                let count = (choices.len() as u64).saturating_add(cuts as u64);
                at_most(MAX_WAYPOINTS, "the number of waypoints along it", count).at(&key)?;
                for cut in 1..cuts as u32 {
                    let between = Point::OnTerrain((from + (to - from) * cut as f32 / cuts).into());
                    choices.push(self.grounds_at(between, placement, &key)?);
                }
            }
            choices.push(end);
        }
        Ok(best_way(&choices, self.builder.terrain().and_then(|terrain| terrain.water_level())))
    }

    /// A point itself, or for an x and a z the terrain and each floor above that, from the lowest.
    fn grounds_at(
        &self,
        point: Point,
        placement: &Placement,
        key: &Key,
    ) -> Result<Vec<Vec3>, Fault> {
        let own = self.point(point, placement, key);
        let Point::OnTerrain([x, z]) = point else { return own.map(|own| vec![own]) };
        let (at, ground) = (placement.to_world(Vec3::new(x, 0.0, z)), own.as_ref().ok().copied());
        let near = self
            .floors
            .iter()
            .filter(|floors| floors.bounds().contains(at.with_y(floors.bounds().min.y)));
        let heights = near.flat_map(|floors| floor_heights(floors, at, &Profile::DEFAULT));
        let mut all: Vec<_> = heights
            .filter(|&y| ground.is_none_or(|ground| y > ground.y))
            .map(|y| at.with_y(y))
            .chain(ground)
            .collect();
        all.sort_by(|a, b| a.y.total_cmp(&b.y));
        if all.is_empty() || self.builder.terrain().is_none() {
            own.map(|own| vec![own])
        } else {
            Ok(all)
        }
    }
}
