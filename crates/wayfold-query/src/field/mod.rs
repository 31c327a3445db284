//! One search that answers for every node: the way to a target, or from an origin.
//!
//! It is the search over regions with no goal and no estimate; [`wayfold_region::FieldSearch`]
//! describes it.

#[cfg(feature = "serde")]
mod forms;
mod request;
mod solve;
mod solved;
mod stale;
mod steer;

pub use request::FieldRequest;
pub use solve::FieldQuery;

pub use solved::FieldNode;
pub use steer::{Hop, LinkUse, Sample};

use std::sync::Arc;

use wayfold_core::{GraphId, NodeId};

use self::solved::Solved;
use crate::{Answer, Nearest, Place, RequestError, World};

/// The cost to a target, and the next node, from every node.
///
/// It is solved over the portals, and each region is filled in when it is first asked about. It
/// keeps the snapshot that it was made on. Clones share everything, and any number of threads may
/// read it at once.
///
/// ```
/// use wayfold_query::core::Vec3;
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{FieldRequest, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(100, 100)?))?;
/// let field = world.field(&FieldRequest::new([90.0, 10.0]))?;
///
/// let sample = field.sample([10.0, 10.0]).expect("the target can be reached");
/// assert_eq!((sample.cost, sample.direction), (80.0, Vec3::X));
/// assert!(field.route([50.0, 70.0])?.route().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Field(Arc<Solved>);

/// All that can be reached from an origin within a cost: a [`Field`] of the forward kind.
///
/// ```
/// use wayfold_query::terrain::{Heightfield, Terrain};
/// use wayfold_query::{FieldRequest, World};
///
/// let world = World::from_terrain(Terrain::new(Heightfield::flat(100, 100)?))?;
/// let moves = world.reach(&FieldRequest::new([50.0, 50.0]).with_max_cost(2.0))?;
/// assert_eq!(moves.nodes().count(), 13);
/// assert_eq!(moves.cost([52.0, 50.0]), Some(2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reach(Arc<Solved>);

impl Field {
    /// The cost from a place's node to the target. `None` if it is off the world, has no route or
    /// is past the limit; [`Self::route`] says which.
    pub fn cost(&self, from: impl Into<Place>) -> Option<f64> {
        self.0.cost(from.into())
    }

    /// The cost, the next step and the way to steer at a place; `None` as for [`Self::cost`].
    pub fn sample(&self, at: impl Into<Place>) -> Option<Sample> {
        self.0.sample(at.into())
    }

    /// The step from a node, with no snapping. `None` at a target, and where there is no cost.
    pub fn next(&self, graph: GraphId, node: NodeId) -> Option<Hop> {
        self.0.hop(self.0.address(graph, node)?)?.1
    }

    /// The whole route from a place, with no search. It costs what [`World::route`] finds. From
    /// beyond the limit, the status is [`OutOfBudget`](crate::Status::OutOfBudget).
    pub fn route(&self, from: impl Into<Place>) -> Result<Answer, RequestError> {
        self.0.route(from.into())
    }

    /// Where each of the request's places snapped to; `None` for one that is off the world.
    pub fn targets(&self) -> &[Option<Nearest>] {
        &self.0.sources.snapped
    }

    /// The field for the same request on a later snapshot. Unless it [is stale](Self::is_stale)
    /// there, that takes no search, and all that has been filled in is kept.
    pub fn renewed(&self, world: &World) -> Result<Self, RequestError> {
        self.0.moved_to(world).map_or_else(|| world.field(self.request()), |it| Ok(Self(it)))
    }
}

impl Reach {
    /// The cost from the origin to a place's node. `None` if it is off the world, has no route or
    /// is past the limit; [`Self::route`] says which.
    pub fn cost(&self, to: impl Into<Place>) -> Option<f64> {
        self.0.cost(to.into())
    }

    /// The whole route from the origin to a place, as [`Field::route`].
    pub fn route(&self, to: impl Into<Place>) -> Result<Answer, RequestError> {
        self.0.route(to.into())
    }

    /// Where each of the request's places snapped to; `None` for one that is off the world.
    pub fn origins(&self) -> &[Option<Nearest>] {
        &self.0.sources.snapped
    }

    /// As [`Field::renewed`].
    pub fn renewed(&self, world: &World) -> Result<Self, RequestError> {
        self.0.moved_to(world).map_or_else(|| world.reach(self.request()), |it| Ok(Self(it)))
    }
}

macro_rules! for_both_directions {
    ($($name:ident),*) => {$(
        impl $name {
            /// One node, if it has a cost.
            pub fn node(&self, graph: GraphId, node: NodeId) -> Option<FieldNode> {
                self.0.node(graph, node)
            }

            /// Every node that has a cost, region by region.
            pub fn nodes(&self) -> impl Iterator<Item = FieldNode> {
                self.0.nodes(0..self.region_count())
            }

            /// How many regions the search met.
            pub fn region_count(&self) -> usize {
                self.0.costs.region_count()
            }

            /// The share of [`Self::nodes`] that is in one of those, to read them a slice at a time.
            pub fn nodes_in(&self, region: usize) -> impl Iterator<Item = FieldNode> {
                self.0.nodes(region..region.saturating_add(1))
            }

            /// Whether no node has a cost, because each of the request's places is off the world
            /// and has no node in range.
            pub fn is_empty(&self) -> bool {
                self.0.sources.nodes.is_empty()
            }

            /// Fills in every region now, so that no later call has to.
            pub fn fill(&self) {
                self.0.costs.fill(&self.0.layer.hierarchy);
            }

            /// Whether a later snapshot may give other costs: a region that the search met has
            /// changed, a gate that it came to now treats the agent otherwise, or one of the
            /// request's places snaps elsewhere.
            pub fn is_stale(&self, world: &World) -> bool {
                self.0.layer_in(world).is_none()
            }

            /// The snapshot that it answers for.
            pub fn world(&self) -> &World {
                &self.0.world
            }

            /// What it was asked for with.
            pub fn request(&self) -> &FieldRequest {
                &self.0.request
            }

            /// The memory that it takes so far, without its world.
            pub fn bytes(&self) -> usize {
                self.0.costs.bytes()
            }
        }
    )*};
}

for_both_directions!(Field, Reach);
