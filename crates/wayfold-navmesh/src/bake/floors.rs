//! The result of a bake.

use std::fmt;
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use wayfold_core::internal::LeanSort;
use wayfold_core::{Bounds, InvalidValue, Limits, OrientedBox, Placement, Solid};
use wayfold_solid::{Geometry, Mesh};

use super::blocks::Blocks;
use super::filing::Filing;
use super::frame::Frame;
use super::soup::{Face, Soup};
use super::{Doorway, Shell};
use crate::grid::Square;
use crate::leap::Leap;
use crate::ledge::Ledge;
use crate::plan::Rect;

/// How far floors may stick out past the faces that they lie on, in metres.
const OVERHANG: f64 = 0.1;

/// A level, baked for every agent. Clones and placed copies share the bake.
///
/// Ask for a [`Layer`](crate::Layer) to find routes on it.
#[derive(Clone)]
pub struct Floors {
    pub(crate) baked: Arc<Baked>,
    pub(super) placement: Placement,
    /// Those of the bake, with any prefix.
    pub(super) gate_names: Arc<[String]>,
    /// In the frame of the bake.
    pub(crate) leaps: Arc<[(Leap, Limits)]>,
    pub(super) ledges: Arc<[Ledge]>,
    /// In a streamed world these have the faces and the boxes, and the bake has none.
    pub(super) blocks: Option<Arc<Blocks>>,
}

/// All of it is in a frame of its own.
#[derive(Default, PartialEq)]
pub(crate) struct Baked {
    pub(super) vertices: Box<[Vec3]>,
    pub(super) faces: Box<[Face]>,
    /// The first are those of the boxes.
    pub(crate) shells: Box<[Shell]>,
    pub(super) boxes: Box<[OrientedBox]>,
    pub(super) doorways: Vec<Doorway>,
    /// The radius that the faces were baked for, if they are a navmesh and not solids.
    pub(crate) shrunk_by: Option<f32>,
    pub(super) filing: Filing,
    /// The least and the greatest corner of the box around the faces and the doors.
    pub(super) corners: [Vec3; 2],
}

impl Baked {
    /// Files some faces, and keeps them with the rest of a bake.
    pub(super) fn with_faces(self, soup: Soup) -> Result<Arc<Self>, InvalidValue> {
        let doors = self.doorways.iter().flat_map(Doorway::sheet);
        let Bounds { min, max } = Bounds::around(soup.vertices.iter().copied().chain(doors));
        let (filing, vertices, faces) =
            (Filing::new(&soup)?, soup.vertices.into(), soup.faces.into());
        Ok(Arc::new(Self { vertices, faces, filing, corners: [min, max], ..self }))
    }
}

/// A face in the frame of its bake.
pub(super) struct LocalFace {
    pub(super) face: Face,
    corners: [Vec3; 4],
}

impl LocalFace {
    pub(super) fn new(face: Face, vertices: &[Vec3]) -> Self {
        Self { face, corners: face.corners.map(|at| vertices[at as usize]) }
    }
}

/// A face where it stands.
pub(crate) struct PlacedFace {
    pub(crate) face: Face,
    /// A triangle repeats its last corner.
    pub(crate) corners: [DVec3; 4],
    pub(crate) normal: DVec3,
}

impl PlacedFace {
    pub(crate) fn corners(&self) -> &[DVec3] {
        &self.corners[..self.face.corners().len()]
    }
}

impl Floors {
    pub(super) fn new(baked: Arc<Baked>, gate_names: Vec<String>) -> Self {
        Self {
            baked,
            placement: Placement::IDENTITY,
            gate_names: gate_names.into(),
            leaps: Arc::default(),
            ledges: Arc::default(),
            blocks: None,
        }
    }

    /// The same floors, turned and moved. Nothing is baked again.
    pub fn placed(&self, placement: Placement) -> Result<Self, InvalidValue> {
        placement.validate()?;
        Ok(Self { placement: self.placement.then(placement), ..self.clone() })
    }

    /// Puts `prefix` before the name of each door's gate, so that a placed copy has its own.
    #[must_use]
    pub fn with_name_prefix(self, prefix: &str) -> Self {
        let gate_names = self.gate_names.iter().map(|name| format!("{prefix}{name}")).collect();
        Self { gate_names, ..self }
    }

    /// A box around the level.
    pub fn bounds(&self) -> Bounds {
        let local = Bounds { min: self.baked.corners[0], max: self.baked.corners[1] };
        if local.is_empty() {
            return local;
        }
        Bounds::around(local.corners().map(|corner| self.placement.to_world(corner)))
    }

    /// The names of the doors' gates, in the order of their ids.
    pub fn gate_names(&self) -> &[String] {
        &self.gate_names
    }

    /// Each door's sheet as a thin box, with the name of its gate. Its x runs along the door, and its
    /// z through it. A thick door has a sheet on each side.
    pub fn doors(&self) -> impl Iterator<Item = (&str, OrientedBox)> {
        let named = |door: &Doorway| {
            (&*self.gate_names[door.gate.index()], self.placement.box_to_world(&door.leaf()))
        };
        self.baked.doorways.iter().map(named)
    }

    /// Its drops and jumps, each with the size of agent that it is for, from the smallest.
    pub fn leaps(&self) -> impl ExactSizeIterator<Item = (Leap, Limits)> + '_ {
        self.leaps
            .iter()
            .map(|&(leap, size)| (leap.moved(|end| self.placement.to_world(end)), size))
    }

    /// The same floors with these drops and jumps, as [`Self::leaps`] lists them, in place of their own.
    #[must_use]
    pub fn with_given_leaps(self, leaps: impl IntoIterator<Item = (Leap, Limits)>) -> Self {
        let local =
            |(leap, size): (Leap, _)| (leap.moved(|end| self.placement.to_local(end)), size);
        Self { leaps: leaps.into_iter().map(local).collect(), ledges: Arc::default(), ..self }
    }

    pub(crate) fn with_ledges(self, ledges: Vec<Ledge>) -> Self {
        let local = |ledge: Ledge| Ledge {
            out: ledge.out.map(|end| self.placement.to_local(end)),
            ..ledge
        };
        Self { ledges: ledges.into_iter().map(local).collect(), ..self }
    }

    /// Its boxes, its other faces and the sheets of its doors, indexed for casts.
    pub fn to_geometry(&self) -> Result<Geometry, InvalidValue> {
        self.geometry_of(self.triangles())
    }

    pub(crate) fn geometry_of(
        &self,
        triangles: impl Iterator<Item = [Vec3; 3]>,
    ) -> Result<Geometry, InvalidValue> {
        let vertices: Vec<_> = triangles.flatten().collect();
        let indices = (0..vertices.len() as u32 / 3).map(|at| [0, 1, 2].map(|on| 3 * at + on));
        Geometry::new(self.boxes(), [Mesh::new(vertices, indices.collect())?])
    }

    /// The heap memory that it holds, which its copies share. It keeps no hold on the geometry that
    /// it was baked from.
    pub fn bytes(&self) -> usize {
        let Baked { vertices, faces, shells, boxes, doorways, filing, .. } = &*self.baked;
        size_of_val(&*self.leaps)
            + size_of_val(&*self.ledges)
            + size_of_val(&**vertices)
            + size_of_val(&**faces)
            + size_of_val(&**shells)
            + size_of_val(&**boxes)
            + size_of_val(&**doorways)
            + filing.bytes()
            + self.blocks.as_deref().map_or(0, Blocks::bytes)
    }

    /// The tiles that its floors may reach into, in order.
    pub(crate) fn squares(&self) -> Vec<Square> {
        let (frame, whole) = (Frame::of(self.placement), Rect::under(self.bounds()));
        let filing = &self.baked.filing;
        let filled: Vec<_> = match &self.blocks {
            Some(blocks) => blocks.squares().map(|at| filing.square(at)).collect(),
            None => filing.squares().collect(),
        };
        let rects = filled.into_iter().map(|rect| frame.rect_to_world(rect));
        let within =
            |rect: Rect| Rect { min: rect.min.max(whole.min), max: rect.max.min(whole.max) };
        let mut squares: Vec<_> =
            rects.flat_map(|it| Square::touching(within(it).grown(OVERHANG))).collect();
        squares.lean_sort_unstable();
        squares.dedup();
        squares
    }

    /// The faces whose plans may meet `rect`, in order.
    pub(crate) fn faces_near(&self, rect: Rect) -> impl Iterator<Item = PlacedFace> + '_ {
        let (frame, Baked { vertices, faces, filing, .. }) =
            (Frame::of(self.placement), &*self.baked);
        let (numbers, streamed) = match &self.blocks {
            Some(blocks) => (Vec::new(), blocks.faces_near(filing, frame, rect)),
            None => {
                (filing.near(frame.rect_to_local(rect), |it| frame.may_meet(it, rect)), Vec::new())
            }
        };
        let whole = numbers.into_iter().map(|at| LocalFace::new(faces[at as usize], vertices));
        whole.chain(streamed).filter_map(move |LocalFace { face, corners }| {
            let local = corners.map(|corner| corner.as_dvec3());
            let corners = local.map(|corner| frame.turned(corner) + frame.origin);
            let is_near = rect.meets(&Rect::around(corners.iter().map(|corner| corner.xz())));
            is_near.then(|| PlacedFace {
                face,
                corners,
                normal: frame.turned(Face::normal_of(local)),
            })
        })
    }

    pub(crate) fn faces_but_boxes(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        let Baked { vertices, faces, boxes, filing, .. } = &*self.baked;
        let streamed = self
            .blocks
            .iter()
            .flat_map(|it| it.faces_near(filing, Frame::of(self.placement), Rect::ALL));
        let box_count = self.blocks.as_ref().map_or(boxes.len(), |it| it.box_count);
        let all = faces.iter().map(|&face| LocalFace::new(face, vertices)).chain(streamed);
        all.filter(move |it| it.face.shell().is_none_or(|shell| shell >= box_count))
            .flat_map(|it| self.halves(it.corners))
    }

    /// The triangles of a face, where they stand.
    fn halves(&self, corners: [Vec3; 4]) -> impl Iterator<Item = [Vec3; 3]> + use<> {
        let [a, b, c, d] = corners.map(|corner| self.placement.to_world(corner));
        std::iter::once([a, b, c]).chain((c != d).then_some([a, c, d]))
    }

    /// Its doorways where they stand.
    pub(crate) fn doorways(&self) -> impl Iterator<Item = Doorway> + '_ {
        let frame = Frame::of(self.placement);
        self.baked.doorways.iter().map(move |door| Doorway {
            ends: door.ends.map(|end| frame.to_world(end)),
            bottom: door.bottom + frame.origin.y,
            top: door.top + frame.origin.y,
            gate: door.gate,
        })
    }
}

/// As [`Solid::near`]: those of some streamed floors that lie over or under a box.
pub fn floors_near(floors: &Floors, bounds: Bounds) -> Option<Floors> {
    let blocks = Blocks { window: Rect::under(bounds), ..floors.blocks.as_deref()?.clone() };
    Some(Floors { blocks: Some(Arc::new(blocks)), ..floors.clone() })
}

/// The points of some floors from which there may be leaps to other ground, from the smallest agent's.
pub fn ledges_of(floors: &Floors) -> impl Iterator<Item = Ledge> + '_ {
    floors
        .ledges
        .iter()
        .map(|&ledge| Ledge { out: ledge.out.map(|end| floors.placement.to_world(end)), ..ledge })
}

impl PartialEq for Floors {
    fn eq(&self, other: &Self) -> bool {
        (self.placement, &self.gate_names, &self.leaps, &self.ledges)
            == (other.placement, &other.gate_names, &other.leaps, &other.ledges)
            && (Arc::ptr_eq(&self.baked, &other.baked) || self.baked == other.baked)
            && self.blocks.as_ref().map(|it| it.key) == other.blocks.as_ref().map(|it| it.key)
    }
}

/// Its boxes, its other faces, and the sheets of its doors.
impl Solid for Floors {
    fn boxes(&self) -> Box<dyn Iterator<Item = OrientedBox> + '_> {
        let streamed = self
            .blocks
            .iter()
            .flat_map(|it| it.boxes(&self.baked.filing, Frame::of(self.placement)));
        let all = self.baked.boxes.iter().copied().chain(streamed);
        Box::new(all.map(|solid| self.placement.box_to_world(&solid)))
    }

    fn triangles(&self) -> Box<dyn Iterator<Item = [Vec3; 3]> + '_> {
        let sheets = self.baked.doorways.iter().flat_map(|door| self.halves(door.sheet()));
        Box::new(self.faces_but_boxes().chain(sheets))
    }

    fn bounds(&self) -> Bounds {
        self.bounds()
    }

    fn near(&self, bounds: Bounds) -> Option<Box<dyn Solid + '_>> {
        Some(Box::new(floors_near(self, bounds)?))
    }
}

impl fmt::Debug for Floors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Floors")
            .field("faces", &self.baked.faces.len())
            .field("placement", &self.placement)
            .finish_non_exhaustive()
    }
}
