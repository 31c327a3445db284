//! Waypoints for geometry that has none.
//!
//! The floors are sampled once into a layered grid with a distance field, which says where
//! waypoints should go and which pairs are worth trying. Every waypoint, edge and connection is
//! then measured on the triangles themselves, so the grid can lose a way but never invent one.

mod doorways;
mod entrances;
mod floors;
mod leaps;
mod raster;
mod rims;
mod seeds;
mod settings;
mod site;
mod territory;

use std::sync::Arc;

use wayfold_core::InvalidValue;

pub use settings::GenerateSettings;

use crate::door::Panel;
use crate::{Building, Door, WaypointGraph};
use floors::Floors;
use raster::Raster;
use site::Site;
use territory::Territories;
use wayfold_solid::Geometry;
use wayfold_solid::internal::solids_of;

impl Building {
    /// Finds the floors, stairs, ramps and doorways of `geometry`, and covers them with a sparse
    /// graph. The doors must have been left out of it.
    ///
    /// Every way through a door becomes a [`Connection`](crate::Connection), or an
    /// [`Entrance`](crate::Entrance) if the floor ends there. No edge and no snap passes one.
    ///
    /// ```
    /// use wayfold_core::{Graph, OrientedBox, Probe};
    /// use wayfold_waypoint::{Building, GenerateSettings, Geometry};
    ///
    /// let floor = OrientedBox::new([0.0, -0.1, 0.0], [12.0, 0.2, 8.0]);
    /// let pillar = OrientedBox::new([2.0, 1.5, 0.0], [1.0, 3.0, 1.0]);
    /// let geometry = Geometry::new([floor, pillar], [])?;
    /// let hall = Building::generate(geometry, &[], &GenerateSettings::default())?;
    ///
    /// assert!(hall.graph().nearest(&Probe::new([4.0, 0.0, 1.0], 0.0)).is_some());
    /// # Ok::<(), wayfold_core::InvalidValue>(())
    /// ```
    pub fn generate(
        geometry: Geometry,
        doors: &[Door],
        settings: &GenerateSettings,
    ) -> Result<Self, InvalidValue> {
        settings.validate()?;
        let (agent, placement) = (&settings.bake.agent, geometry.placement());
        let panels: Arc<[Panel]> = doors.iter().map(|door| door.panel_in(&placement)).collect();
        let mut floors =
            Floors::new(Raster::new(solids_of(&geometry), agent, settings.cell)?, agent);
        panels.iter().for_each(|panel| floors.cut(panel, agent));

        let mut site = Site::new(solids_of(&geometry), &panels, &floors, settings);
        let mut connections = Vec::new();
        for (door, panel) in doors.iter().zip(&*panels) {
            connections.extend(doorways::connect(&mut site, panel, door.name()));
        }
        // The middles are joined by themselves first, so that the widest agents have a way that
        // does not lean on waypoints near walls.
        let mut territories = Territories::new(&floors);
        seeds::sow_centres(&mut site);
        territories.knit(&mut site);
        let entrances = entrances::find(&mut site, doors);
        connections.extend(leaps::find(&mut site));
        seeds::sow_corners(&mut site);
        territories.knit(&mut site);

        let points = site.web.points.iter().map(|&point| placement.to_world(point));
        let mut builder = WaypointGraph::builder().waypoints(points).edges(site.web.edges());
        builder.setting.doors = panels;
        let entrances = entrances.iter().map(|entrance| entrance.placed(&placement)).collect();
        Ok(Self {
            graph: builder.geometry(geometry).build()?,
            connections,
            entrances,
            is_generated: true,
        })
    }
}
