//! What a field is asked for with.

use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;
use wayfold_core::{Cost, CostScale, InvalidValue};

use crate::{Agent, Place, Request, World};

/// The targets of a [`Field`](crate::Field), or the origins of a [`Reach`](crate::Reach), and whom
/// it is for.
///
/// ```
/// use wayfold_query::{Agent, FieldRequest};
///
/// let exits = FieldRequest::any([[0.0, 0.0], [90.0, 40.0]])
///     .with_agent(Agent::new().with_key("brass"))
///     .with_max_cost(200.0);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct FieldRequest {
    /// The places are its goals, and its start means nothing.
    pub(crate) request: Request,
    pub(crate) max_cost: f64,
}

impl FieldRequest {
    /// For one place.
    pub fn new(place: impl Into<Place>) -> Self {
        Self::any([place])
    }

    /// For whichever of `places` is the cheapest from each node.
    pub fn any(places: impl IntoIterator<Item = impl Into<Place>>) -> Self {
        Self { request: Request::to_any([0.0; 3], places), max_cost: f64::INFINITY }
    }

    /// Sets who is going.
    pub fn with_agent(self, agent: impl Into<Agent>) -> Self {
        Self { request: self.request.with_agent(agent), ..self }
    }

    /// As [`Request::with_snap`], for these places and for those that the field is asked about.
    pub fn with_snap(self, metres: f32) -> Self {
        Self { request: self.request.with_snap(metres), ..self }
    }

    /// As [`Request::with_range`]: every node this near one of the places has a cost of 0.
    pub fn with_range(self, metres: f32) -> Self {
        Self { request: self.request.with_range(metres), ..self }
    }

    /// As [`Request::with_smooth`], for the routes that it gives. Costs and hops are always those
    /// of the graph.
    pub fn with_smooth(self, smooth: bool) -> Self {
        Self { request: self.request.with_smooth(smooth), ..self }
    }

    /// Leaves out the nodes that cost more than this. The search stops there too.
    pub fn with_max_cost(self, max_cost: f64) -> Self {
        Self { max_cost, ..self }
    }

    /// The dearest cost that is wanted.
    ///
    /// Edges are rounded up, so a route of just `max_cost` may come to a little more in units. The
    /// margin lets in a whole number of cells whatever `f32` made of their size.
    pub(super) fn limit(&self, scale: CostScale) -> Cost {
        Cost::new((self.max_cost * (1.0 + 1e-6) * scale.units_per_metre()) as u32)
    }

    /// How far around its regions a streamed field keeps the ground. A place that could snap into them has all there that
    /// it could snap to instead, and any other is beyond its limit.
    pub(super) fn rim(&self, world: &World) -> f32 {
        2.0 * self.request.snap_distance(&world.snapshot)
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        check::that(self.max_cost >= 0.0, "max_cost", self.max_cost, "0 or more")?;
        self.request.validate()
    }
}

impl Store for FieldRequest {
    fn write(&self, out: &mut Writer) {
        let Request { agent, snap, range, smooth, .. } = &self.request;
        out.nested(|out| {
            out.put(&self.request.goals().collect::<Vec<_>>()).put(agent);
            out.put(&(*snap, *range, *smooth, self.max_cost));
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let mut it = Self::any(input.get::<Vec<Place>>()?).with_agent(input.get::<Agent>()?);
            (it.request.snap, it.request.range, it.request.smooth, it.max_cost) = input.get()?;
            it.validate().map(|()| it)
        })
    }
}

impl From<Request> for FieldRequest {
    /// For the goals of a request, with its agent, snap distance, range and smoothing.
    fn from(request: Request) -> Self {
        Self { request: request.with_partial(false), max_cost: f64::INFINITY }
    }
}
