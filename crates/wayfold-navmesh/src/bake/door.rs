//! The openings that doors shut.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{Bounds, GateId, InvalidValue, OrientedBox};
use wayfold_solid::Mesh;

use crate::agent::Agent;
use crate::plan::{Rect, convex, sides};

/// How far a doorway passes the ends of its door, in metres, to close the gap at the hinges.
const OVERLAP: f64 = 0.05;

/// A leaf with its frame and handles is thinner than this, in metres.
const THICK: f64 = 0.4;

/// A stair of 45 degrees has an agent's body in the way of a hatch for longer than this, in metres.
const HATCH_SPACING: f64 = 1.0;

/// The largest door, in metres. Its sill is tried every centimetre.
const MAX_SIZE: f32 = 1000.0;

/// The upright sheet through the middle of a shut door.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Doorway {
    pub(crate) ends: [DVec2; 2],
    pub(crate) bottom: f64,
    pub(crate) top: f64,
    pub(crate) gate: GateId,
}

impl Doorway {
    /// The sheet lies across the direction in which the mesh is thinnest. A thick one has a sheet on
    /// each side, since it may stand in front of its wall, or be deeper than it is wide. A hatch, which lies flat, has more
    /// both ways, since a stair comes up under it.
    pub(super) fn through(leaf: &Mesh, gate: GateId) -> Result<Vec<Self>, InvalidValue> {
        let size = leaf.bounds().size();
        check::that(
            size.max_element() <= MAX_SIZE,
            "the size",
            size,
            format_args!("at most {MAX_SIZE} m each way"),
        )?;
        let hull = convex::hull(leaf.triangles().flatten().map(|at| at.xz().as_dvec2()).collect());
        let measure = |[a, b]: [DVec2; 2]| {
            let along = (b - a).try_normalize()?;
            let turned = hull.iter().map(|&at| DVec2::new(along.dot(at), along.perp_dot(at)));
            Some((along, Rect::around(turned)))
        };
        let thinnest =
            sides(&hull).filter_map(measure).min_by(|a, b| a.1.size().y.total_cmp(&b.1.size().y));
        let (along, Rect { min, max }) =
            thinnest.ok_or_else(|| InvalidValue::new("the width", 0, "above 0"))?;
        let (Bounds { min: low, max: high }, middle) = (leaf.bounds(), min.y.midpoint(max.y));
        let sheet = |ends: [[f64; 2]; 2]| Self {
            ends: ends.map(|end| along.rotate(end.into())),
            bottom: low.y.into(),
            top: high.y.into(),
            gate,
        };
        let lengthwise = |y| sheet([[min.x - OVERLAP, y], [max.x + OVERLAP, y]]);
        let crosswise = |x| sheet([[x, min.y - OVERLAP], [x, max.y + OVERLAP]]);
        let spread = |low: f64, high: f64| {
            let is_hatch = f64::from(size.y) < THICK;
            let gaps = if is_hatch { ((high - low) / HATCH_SPACING).ceil() } else { 1.0 };
            (0..=gaps as u32).map(move |at| low + (high - low) * f64::from(at) / gaps)
        };
        Ok(if max.y - min.y > THICK {
            spread(min.y, max.y)
                .map(lengthwise)
                .chain(spread(min.x, max.x).map(crosswise))
                .collect()
        } else {
            vec![lengthwise(middle)]
        })
    }

    /// The sheet along the x of an upright box.
    pub(crate) fn of_leaf(leaf: &OrientedBox, gate: GateId) -> Self {
        let ends = [-0.5, 0.5].map(|side| {
            (leaf.center + leaf.rotation * Vec3::X * side * leaf.size.x).xz().as_dvec2()
        });
        let [bottom, top] = [-0.5, 0.5].map(|side| f64::from(leaf.center.y + side * leaf.size.y));
        Self { ends, bottom, top, gate }
    }

    /// The corners of the sheet, in turn.
    pub(crate) fn sheet(&self) -> [Vec3; 4] {
        let corners = [(0, self.bottom), (1, self.bottom), (1, self.top), (0, self.top)];
        corners.map(|(end, y): (usize, f64)| self.ends[end].extend(y).xzy().as_vec3())
    }

    /// The sheet as a thin box.
    pub(super) fn leaf(&self) -> OrientedBox {
        let (along, width) = (self.ends[1] - self.ends[0]).normalize_and_length();
        let size = DVec3::new(width, self.top - self.bottom, 0.0).max(DVec3::splat(0.01));
        let yaw = (-along.y).atan2(along.x).to_degrees();
        OrientedBox::new(self.center(), size.as_vec3()).with_yaw(yaw as f32)
    }

    /// The sheet, longer by `margin` at each end. An agent's middle gets round a shut door only there.
    pub(crate) fn widened(self, margin: f64) -> Self {
        let [a, b] = self.ends;
        let past = (b - a).normalize() * (margin - OVERLAP).max(0.0);
        Self { ends: [a - past, b + past], ..self }
    }

    /// Whether it is in the way of an agent on a floor at this height.
    pub(crate) fn bars(&self, floor: f64, agent: &Agent) -> bool {
        self.bottom < floor + agent.height && self.top > floor + agent.step
    }

    pub(super) fn center(&self) -> Vec3 {
        let middle = self.ends[0].midpoint(self.ends[1]).as_vec2();
        Vec3::new(middle.x, self.bottom.midpoint(self.top) as f32, middle.y)
    }
}
