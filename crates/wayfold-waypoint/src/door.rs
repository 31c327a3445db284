//! Doors: named objects that are passed through, not walked around.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wayfold_core::internal::check;
use wayfold_core::{Bounds, InvalidValue, Placement, Profile};
use wayfold_solid::Mesh;
use wayfold_solid::internal::Track;

/// How far a door's panel reaches past the door, in metres, to close the gap at its hinges.
const OVERLAP: f32 = 0.05;

/// The largest door, in metres. Its sill is tried every few centimetres.
pub(crate) const MAX_SIZE: f32 = 1000.0;

/// A shut door, which is left out of the solid geometry.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    name: String,
    panel: Panel,
}

impl Door {
    /// A door from its mesh, which may have a frame and handles. It stands for the upright sheet
    /// through the middle of that mesh, across its thinnest direction.
    pub fn new(name: impl Into<String>, mesh: &Mesh) -> Result<Self, InvalidValue> {
        let (name, count) = (name.into(), mesh.indices().len());
        let what = format_args!("the number of triangles of door {name:?}");
        check::that(count > 0, what, count, "1 or more")?;
        let (size, what) = (mesh.bounds().size(), format_args!("the size of door {name:?}"));
        let expected = format_args!("at most {MAX_SIZE} m each way");
        check::that(size.max_element() <= MAX_SIZE, what, size, expected)?;
        Ok(Self { panel: Panel::through(mesh), name })
    }

    /// The name of the door, and of its gate.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The door's panel in the frame of a building that stands at `placement`.
    pub(crate) fn panel_in(&self, placement: &Placement) -> Panel {
        let Panel { ends, height, thickness } = self.panel;
        Panel { ends: ends.map(|end| placement.to_local(end)), height, thickness }
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Panel {
    /// Its lower corners.
    pub(crate) ends: [Vec3; 2],
    pub(crate) height: f32,
    /// The depth of the door that it stands for.
    pub(crate) thickness: f32,
}

impl Panel {
    fn through(mesh: &Mesh) -> Self {
        /// The leaf lies along one of the long sides of the mesh. This many are tried.
        const TRIED: usize = 64;
        let corners: Vec<Vec3> = mesh.triangles().flatten().collect();
        let sides = mesh.triangles().flat_map(|[a, b, c]| [b - a, c - b, a - c]);
        let mut sides: Vec<Vec2> = sides.map(|side| side.xz()).collect();
        sides.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let stride = sides.partition_point(|side| side.length() > 0.5 * sides[0].length()) / TRIED;
        let measure = |side: &Vec2| {
            let frame = Track::new(corners[0], corners[0] + Vec3::new(side.x, 0.0, side.y));
            (Bounds::around(corners.iter().map(|&corner| frame.to_track(corner))), frame)
        };
        let tried = sides.iter().step_by(stride + 1).take(TRIED).map(measure);
        let thinnest = tried.min_by(|a, b| a.0.size().z.total_cmp(&b.0.size().z));
        let (Bounds { min, max }, frame) = thinnest.unwrap_or_else(|| measure(&Vec2::X));
        let end = |along| frame.to_building(Vec3::new(along, min.y, 0.5 * (min.z + max.z)));
        let ends = [end(min.x - OVERLAP), end(max.x + OVERLAP)];
        Self { ends, height: max.y - min.y, thickness: max.z - min.z }
    }

    /// Whether an agent standing at `feet` has its middle within `margin` of the panel.
    pub(crate) fn is_near(&self, feet: Vec3, margin: f32, agent: &Profile) -> bool {
        let [a, b] = self.ends.map(|end| (end - feet).xz());
        let share = (-a.dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
        self.bars(feet.y, agent) && a.lerp(b, share).length() < margin
    }

    /// Whether it is at a height to stop an agent on this floor.
    fn bars(&self, floor: f32, agent: &Profile) -> bool {
        let bottom = self.ends[0].y;
        bottom < floor + agent.height && bottom + self.height > floor + agent.max_step
    }

    /// How far along `track` an agent passes through the panel.
    pub(crate) fn crossing(&self, track: &Track, agent: &Profile) -> Option<f32> {
        let [a, b] = self.ends.map(|end| track.to_track(end));
        if a.z * b.z > 0.0 || a.z == b.z {
            return None;
        }
        let distance = a.x + (b.x - a.x) * (a.z / (a.z - b.z));
        ((0.0..=track.reached).contains(&distance) && self.bars(track.height_at(distance), agent))
            .then_some(distance)
    }
}

/// The first of `doors` that `track` passes through, and how far along.
pub(crate) fn first_door(doors: &[Panel], track: &Track, agent: &Profile) -> Option<(usize, f32)> {
    let crossing = |(door, panel): (usize, &Panel)| Some((door, panel.crossing(track, agent)?));
    doors.iter().enumerate().filter_map(crossing).min_by(|a, b| a.1.total_cmp(&b.1))
}
