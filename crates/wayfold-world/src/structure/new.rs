//! The three ways to add a structure, which a blueprint and an edit share.

use wayfold_core::{InvalidValue, Placement};
use wayfold_waypoint::internal::for_world;
use wayfold_waypoint::{Building, WaypointGraph};

use super::Cuts;

/// A building, a level or a road that is ready to be added to a world.
#[derive(Clone, Debug)]
pub struct NewStructure {
    pub(crate) name: String,
    pub(crate) building: Building,
    /// Only a road has them.
    pub(crate) cuts: Option<Cuts>,
}

impl NewStructure {
    /// A building where it stands, with the names that it has.
    pub fn standing(name: String, building: Building) -> Self {
        Self { name, building: for_world(building), cuts: None }
    }

    /// A copy of a building, whose gates, connections and doors are named for the copy.
    pub fn placed(
        name: String,
        building: &Building,
        placement: Placement,
    ) -> Result<Self, InvalidValue> {
        let placed = building.placed(placement).map_err(|error| of_graph(error, &name))?;
        let building = placed.with_name_prefix(&format!("{name}/"));
        Ok(Self::standing(name, building))
    }

    /// A road network whose edges are cut to at most `spacing` metres.
    pub fn road(name: String, road: WaypointGraph, spacing: f32) -> Result<Self, InvalidValue> {
        let (cuts, road) = Cuts::new(road, spacing).map_err(|error| of_graph(error, &name))?;
        Ok(Self { name, building: road.into(), cuts: Some(cuts) })
    }
}

fn of_graph(error: InvalidValue, name: &str) -> InvalidValue {
    error.of(format_args!("graph {name:?}"))
}
