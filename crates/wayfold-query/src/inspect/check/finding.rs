//! What the lint reports.

use std::fmt;

use glam::Vec3;
use wayfold_core::NodeId;

use crate::Explanation;

/// A likely mistake in a level, and where it is. It displays as one line.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Finding {
    /// Where to look. An unused gate has no place.
    #[cfg_attr(feature = "serde", serde(with = "wayfold_core::internal::serial::arrays"))]
    pub position: Option<Vec3>,
    /// What is wrong there.
    pub problem: Problem,
}

/// What a [`Finding`] is about. Graphs and links go by the names that a designer knows.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Problem {
    /// The agent would stand partly in a wall, a ceiling or an occluder.
    #[non_exhaustive]
    WaypointInWall {
        /// The waypoint's graph.
        graph: String,
        /// The waypoint.
        node: NodeId,
    },
    /// A link's end has no node near it, so a lenient build left the link out.
    #[non_exhaustive]
    LooseLink {
        /// What to call it: `link "front"`, or `link 3` for the fourth that was added.
        name: String,
        /// `"from"` or `"to"`.
        end: &'static str,
    },
    /// A link's end is attached to a node where the agent cannot stand.
    #[non_exhaustive]
    BlockedLink {
        /// What to call it, as for a loose link.
        name: String,
        /// `"from"` or `"to"`.
        end: &'static str,
    },
    /// A door stands on the terrain, and the agent has no room to get through, so it is only a wall.
    #[non_exhaustive]
    UnlinkedDoor {
        /// The building.
        graph: String,
    },
    /// A door, or a door link, that the agent can walk straight past.
    #[non_exhaustive]
    IdleDoor {
        /// What to call it: `door "front"`, or as for a loose link.
        name: String,
    },
    /// A road is closed to the agent here.
    #[non_exhaustive]
    CutRoad {
        /// The road.
        graph: String,
        /// What closes it.
        by: Explanation,
    },
    /// Geometry that was to have floors has none on which the agent can stand, in a world that has
    /// no terrain for it to be a wall on. Most likely its scale or its up axis is wrong.
    #[non_exhaustive]
    NoFloor {
        /// The graph.
        graph: String,
    },
    /// Waypoints that cannot be reached from the main part of the world, with every gate open.
    #[non_exhaustive]
    UnreachableRoom {
        /// Their graph.
        graph: String,
        /// How many there are.
        waypoints: usize,
    },
    /// A place that can be reached from the main part of the world, and has no way back.
    #[non_exhaustive]
    Trap {
        /// The graph on which it is entered.
        graph: String,
    },
    /// A gate is shut or has a key, and no link or edge has it. Most likely its name is misspelt, or
    /// lacks the name of its building.
    #[non_exhaustive]
    UnusedGate {
        /// The gate.
        name: String,
    },
}

impl Finding {
    pub(crate) fn new(position: Vec3, problem: Problem) -> Self {
        Self { position: Some(position), problem }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(position) = self.position else { return self.problem.fmt(f) };
        // Adding zero turns -0 into 0.
        let [x, y, z] = ((position.as_dvec3() * 100.0).round() / 100.0 + 0.0).to_array();
        write!(f, "at {x},{y},{z}: {}", self.problem)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WaypointInWall { graph, node } => {
                write!(f, "waypoint {node} of {graph:?} is in a wall")
            }
            Self::LooseLink { name, end } => {
                write!(f, "the `{end}` end of {name} attaches to nothing")
            }
            Self::BlockedLink { name, end } => {
                write!(f, "the `{end}` end of {name} is attached to a blocked node")
            }
            Self::UnlinkedDoor { graph } => {
                write!(f, "no way leads through a door of {graph:?}; it needs room on both sides")
            }
            Self::IdleDoor { name } => write!(f, "{name} shuts nothing: one can walk past it"),
            Self::CutRoad { graph, by } => write!(f, "road {graph:?} is cut by {}", by.cause()),
            Self::NoFloor { graph } => {
                write!(f, "{graph:?} has no floor; check its scale and its up axis")
            }
            Self::UnreachableRoom { graph, waypoints } => {
                let plural = if *waypoints == 1 { "" } else { "s" };
                write!(f, "a room of {graph:?}, with {waypoints} waypoint{plural}, is unreachable")
            }
            Self::Trap { graph } => {
                write!(f, "a one-way trap in {graph:?} can be entered and never left")
            }
            Self::UnusedGate { name } => write!(f, "no link, edge or door has the gate {name:?}"),
        }
    }
}
