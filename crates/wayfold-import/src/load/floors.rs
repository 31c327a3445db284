//! Baking a building's floors.

use std::cell::OnceCell;

use glam::Vec3;
use wayfold_core::internal::check;
use wayfold_core::{AreaId, Bounds, InvalidValue, OrientedBox, Placement, Profile, Solid};
use wayfold_query::navmesh::{Floors, FloorsBuilder};
use wayfold_waypoint::GenerateSettings;

use super::geometry::Shapes;
use super::{Blame, Fault, Loader};
use crate::key::Key;
use crate::scene::{Graph, Link, Point};

/// What floors are baked from, in a building's own frame.
pub(super) struct Level {
    shapes: Shapes,
    /// Where its own links end.
    link_ends: Vec<Vec3>,
    /// The radius that its mesh was baked for, if that is a navmesh.
    navmesh_radius: Option<f32>,
    settings: GenerateSettings,
    profiles: Vec<Profile>,
    /// The bake that its copies share, unless the scene bears on one.
    shared: OnceCell<Floors>,
}

impl Level {
    pub(super) fn new(
        shapes: Shapes,
        graph: &Graph,
        profiles: &[Profile],
        settings: GenerateSettings,
        key: &Key,
    ) -> Result<Self, Fault> {
        if let Some(radius) = graph.navmesh_radius {
            check::not_negative("navmesh_radius", radius).at(key)?;
            let keys = [
                ("boxes", !graph.boxes.is_empty()),
                ("doors", !graph.doors.is_empty()),
                ("drops", graph.drops.is_some()),
                ("jumps", graph.jumps.is_some()),
            ];
            key.refuse(&keys, "a navmesh is only a mesh of floors; add links for these")?;
        }
        let (link_ends, navmesh_radius) = (ends(&graph.links).collect(), graph.navmesh_radius);
        Ok(Self {
            shapes,
            link_ends,
            navmesh_radius,
            settings,
            profiles: profiles.to_vec(),
            shared: OnceCell::new(),
        })
    }

    fn bounds(&self) -> Bounds {
        self.shapes
            .solids
            .iter()
            .map(|(geometry, _)| geometry.bounds())
            .fold(Bounds::EMPTY, Bounds::union)
    }

    fn bake(
        &self,
        rooms: &[Vec3],
        paints: &[(AreaId, OrientedBox)],
    ) -> Result<Floors, InvalidValue> {
        let Shapes { solids, doors } = &self.shapes;
        if let Some(radius) = self.navmesh_radius {
            let polygons = solids.iter().flat_map(|(geometry, area)| {
                Solid::triangles(geometry).map(|corners| (corners, *area))
            });
            return Floors::from_navmesh(polygons, radius);
        }
        let floors = solids
            .iter()
            .fold(Floors::builder(), |floors, (geometry, area)| floors.painted(geometry, *area));
        let floors = doors.iter().fold(floors, |floors, (name, leaf)| floors.door(name, leaf));
        let floors =
            self.link_ends.iter().chain(rooms).copied().fold(floors, FloorsBuilder::room_at);
        let floors =
            paints.iter().fold(floors, |floors, &(area, footprint)| floors.paint(area, footprint));
        self.settings.add_leaps(floors.bake()?, &self.profiles)
    }
}

impl Loader<'_> {
    /// The floors of a level at a placement, with the scene's paint.
    pub(super) fn floors(
        &self,
        level: &Level,
        placement: Placement,
        key: &Key,
    ) -> Result<Floors, Fault> {
        let (bounds, mut paints) = (level.bounds(), Vec::new());
        let rooms: Vec<_> = ends(&self.scene.links)
            .map(|end| placement.to_local(end))
            .filter(|&end| bounds.contains(end))
            .collect();
        for (key, paint) in Key::top("paint").items(&self.scene.paint) {
            key.refuse(
                &[("mask", paint.mask.is_some() && self.scene.terrain.is_none())],
                "this needs a [terrain]",
            )?;
            let Some((center, size)) = paint.center.zip(paint.size) else {
                key.refuse(&[("area", paint.mask.is_none())], "it needs a center and a size")?;
                continue;
            };
            let footprint = OrientedBox::new(center, size).with_yaw(paint.yaw);
            let footprint =
                footprint.validate().at(&key).map(|()| placement.box_to_local(&footprint))?;
            if footprint.bounds().grown(1.0).intersects(&bounds) {
                paints.push((self.area(&paint.area, &key.dot("area"))?, footprint));
            }
        }
        let floors = match level.shared.get() {
            _ if !rooms.is_empty() || !paints.is_empty() => level.bake(&rooms, &paints),
            Some(shared) => Ok(shared.clone()),
            None => level.bake(&[], &[]).inspect(|floors| _ = level.shared.set(floors.clone())),
        };
        floors.and_then(|floors| floors.placed(placement)).at(key)
    }
}

fn ends(links: &[Link]) -> impl Iterator<Item = Vec3> + '_ {
    links.iter().flat_map(|link| [link.from, link.to]).filter_map(|end| match end {
        Point::At(point) => Some(point.into()),
        Point::OnTerrain(_) => None,
    })
}
