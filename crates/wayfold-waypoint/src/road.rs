//! Road networks from polylines.

use glam::Vec3;
use hashbrown::HashMap;
use wayfold_core::internal::check;
use wayfold_core::{AreaId, InvalidValue, NodeId};

use crate::WaypointEdge;

/// The most waypoints that one stretch of road may be cut into.
const MAX_CUTS: f32 = 1.0e6;

/// A street along a polyline. Roads meet wherever they share a point, to the millimetre, and
/// nowhere else, so one can pass over another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Road {
    /// The points that it runs through.
    pub points: Vec<Vec3>,
    /// Whether it can be travelled only in the order of its points.
    pub one_way: bool,
    /// Its surface.
    pub area: AreaId,
    /// What its length is multiplied by. 1 by default.
    pub multiplier: f64,
    /// The farthest apart that its waypoints may be, in metres. More are put between its points.
    pub spacing: Option<f32>,
}

impl Road {
    /// A two-way road that costs its length.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { points, one_way: false, area: AreaId::GROUND, multiplier: 1.0, spacing: None }
    }

    /// Makes it one-way.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { one_way: true, ..self }
    }

    /// Sets [`area`](Self::area).
    #[must_use]
    pub fn with_area(self, area: AreaId) -> Self {
        Self { area, ..self }
    }

    /// Sets [`multiplier`](Self::multiplier).
    #[must_use]
    pub fn with_multiplier(self, multiplier: f64) -> Self {
        Self { multiplier, ..self }
    }

    /// Sets [`spacing`](Self::spacing).
    #[must_use]
    pub fn with_spacing(self, spacing: f32) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidValue> {
        let count = self.points.len();
        check::that(count >= 2, "the number of points", count, "2 or more")?;
        for (index, &point) in self.points.iter().enumerate() {
            check::point(format_args!("point {index}"), point)?;
        }
        check::positive("multiplier", self.multiplier)?;
        let Some(spacing) = self.spacing else { return Ok(()) };
        check::positive("spacing", spacing)?;
        let length: f32 = self.points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let expected = "at least a millionth of the road's length";
        check::that(length / spacing <= MAX_CUTS, "spacing", spacing, expected)
    }

    fn edge(&self, from: NodeId, to: NodeId) -> WaypointEdge {
        let edge = WaypointEdge::new(from, to).with_area(self.area);
        WaypointEdge { one_way: self.one_way, ..edge.with_multiplier(self.multiplier) }
    }
}

/// Adds the waypoints and the edges of `roads`.
pub(crate) fn lay(
    roads: &[Road],
    waypoints: &mut Vec<Vec3>,
    edges: &mut Vec<WaypointEdge>,
) -> Result<(), InvalidValue> {
    let add = |waypoints: &mut Vec<Vec3>, point| {
        waypoints.push(point);
        NodeId(waypoints.len() as u32 - 1)
    };
    let mut junctions = HashMap::new();
    for (index, road) in roads.iter().enumerate() {
        road.validate().map_err(|error| error.of(format_args!("road {index}")))?;
        let mut last: Option<NodeId> = None;
        for &point in &road.points {
            let millimetres = (point.as_dvec3() * 1e3).round().as_i64vec3();
            let node = *junctions.entry(millimetres).or_insert_with(|| add(waypoints, point));
            let Some(mut from) = last.replace(node).filter(|&from| from != node) else { continue };
            let start = waypoints[from.index()];
            let cuts = road.spacing.map_or(1.0, |spacing| (start.distance(point) / spacing).ceil());
            for cut in 1..cuts as u32 {
                let between = add(waypoints, start + (point - start) * cut as f32 / cuts);
                edges.push(road.edge(std::mem::replace(&mut from, between), between));
            }
            edges.push(road.edge(from, node));
        }
    }
    Ok(())
}
