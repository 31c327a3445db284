//! Floors as bytes: their welded faces, closed meshes, doors and leaps. Tiles are filed again on reading.

use glam::Vec3;
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::{check, store_fields};

use super::floors::Baked;
use super::soup::Soup;
use super::{Doorway, Face, Floors, Shell};
use crate::leap::Leap;

/// A face's shell is stored in four bytes, which are all ones if it has none.
impl Store for Face {
    fn write(&self, out: &mut Writer) {
        let shell = self.shell().map_or(u32::MAX, |shell| shell as u32);
        out.put(&self.corners).put(&shell).put(&self.area);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let (corners, shell, area): (_, u32, _) = input.get()?;
        let mut face = Self::new(corners, area);
        face.set_shell(shell as usize);
        Ok(face)
    }
}

store_fields!(Shell { volume, is_solid }, |it: &Self| check::not_negative("a volume", it.volume));
store_fields!(Doorway { ends, bottom, top, gate });

store_fields!(Leap { kind, from, to }, |it: &Self| {
    [it.from, it.to].into_iter().try_for_each(|end| check::point("an end of a leap", end))
});

impl Store for Floors {
    fn write(&self, out: &mut Writer) {
        let Baked { vertices, faces, shells, doorways, gate_names, shrunk_by, .. } = &*self.baked;
        out.nested(|out| {
            out.put(&vertices.to_vec()).put(&faces.to_vec()).put(&shells.to_vec());
            out.put(doorways).put(gate_names).put(shrunk_by).put(&self.leaps);
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let (vertices, faces, shells): (Vec<Vec3>, Vec<Face>, Vec<Shell>) = input.get()?;
            let (doorways, gate_names, shrunk_by) = input.get()?;
            let rest = Baked {
                shells: shells.into(),
                doorways,
                gate_names,
                shrunk_by,
                ..Baked::default()
            };
            vertices.iter().try_for_each(|&vertex| check::point("a vertex", vertex))?;
            faces
                .iter()
                .try_for_each(|face| check_face(face, vertices.len(), rest.shells.len()))?;
            rest.shrunk_by.map_or(Ok(()), |radius| check::not_negative("the radius", radius))?;
            let is_sorted = rest.gate_names.is_sorted_by(|a, b| a < b);
            check::that(is_sorted, "the list of gates", "out of order", "in order")?;
            let mut soup = Soup::default();
            (soup.vertices, soup.faces) = (vertices, faces);
            let floors = Self { leaps: input.get()?, ..Self::file(soup, rest)? };
            floors.baked.doorways.iter().try_for_each(|door| check_door(door, &floors))?;
            Ok(floors)
        })
    }
}

fn check_face(face: &Face, vertices: usize, shells: usize) -> Result<(), InvalidValue> {
    let is_whole = face.corners.iter().all(|&corner| (corner as usize) < vertices)
        && face.shell().is_none_or(|shell| shell < shells);
    check::that(is_whole, "a face", format_args!("{face:?}"), "of vertices and a shell that exist")
}

fn check_door(door: &Doorway, floors: &Floors) -> Result<(), InvalidValue> {
    door.sheet().into_iter().try_for_each(|corner| check::point("a corner of a door", corner))?;
    let is_whole = door.ends[0] != door.ends[1] && door.gate.index() < floors.gate_names().len();
    check::that(
        is_whole,
        "a door",
        format_args!("{door:?}"),
        "of some width, with a gate that exists",
    )
}
