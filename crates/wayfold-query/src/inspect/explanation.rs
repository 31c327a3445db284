//! What `explain` reports.

use std::fmt;

use glam::Vec3;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::store_fields;
use wayfold_core::{AreaId, GraphId, InvalidValue, ObstacleId, OccluderId};

/// What is in an agent's way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Obstruction {
    /// Nothing to stand on: the edge of the terrain or of a floor, a cell with no data, or the air.
    NoGround,
    /// Water that is deeper than the agent wades.
    Water,
    /// Ground that is steeper than the agent's limit.
    #[non_exhaustive]
    Slope {
        /// How steep it is.
        degrees: f32,
    },
    /// An area that the agent's profile forbids.
    Area(AreaId),
    /// An occluder of the terrain.
    Occluder(OccluderId),
    /// A wall, a low ceiling or a door of this graph.
    Wall(GraphId),
    /// A movable obstacle.
    Obstacle(ObstacleId),
}

/// Why a point or a step is closed to an agent. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Explanation {
    /// What is in the way.
    pub obstruction: Obstruction,
    /// The name of that area, graph or obstacle, if it has one.
    pub name: Option<String>,
    /// Whether only the agent's radius meets it, so that a narrower agent would get by.
    pub is_radius: bool,
    /// Where: on the terrain the sample of the blocked cell, and elsewhere where the agent stops.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub point: Vec3,
}

impl Explanation {
    /// What is in the way, in words.
    pub(crate) fn cause(&self) -> String {
        let what = match self.obstruction {
            Obstruction::NoGround => "the lack of ground",
            Obstruction::Water => "deep water",
            Obstruction::Slope { degrees } => &format!("a slope of {degrees:.0} degrees"),
            Obstruction::Area(_) => "the forbidden area",
            Obstruction::Occluder(_) => "an occluder",
            Obstruction::Wall(_) => "a wall or door of",
            Obstruction::Obstacle(_) => "the obstacle",
        };
        self.name.as_ref().map_or_else(|| what.to_owned(), |name| format!("{what} {name:?}"))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let effect = if self.is_radius { "is within the agent's radius" } else { "is in the way" };
        write!(f, "{} at {:.2} {effect}", self.cause(), self.point)
    }
}

store_fields!(Explanation { obstruction, name, is_radius, point });

impl Store for Obstruction {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::NoGround => out.put(&0u8),
            Self::Water => out.put(&1u8),
            Self::Slope { degrees } => out.put(&2u8).put(degrees),
            Self::Area(id) => out.put(&3u8).put(id),
            Self::Occluder(id) => out.put(&4u8).put(id),
            Self::Wall(id) => out.put(&5u8).put(id),
            Self::Obstacle(id) => out.put(&6u8).put(id),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(match input.variant("an obstruction", 7)? {
            0 => Self::NoGround,
            1 => Self::Water,
            2 => Self::Slope { degrees: input.get()? },
            3 => Self::Area(input.get()?),
            4 => Self::Occluder(input.get()?),
            5 => Self::Wall(input.get()?),
            _ => Self::Obstacle(input.get()?),
        })
    }
}
