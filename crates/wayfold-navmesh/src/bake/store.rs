//! Floors as bytes. A bake has a record of its own, which placed copies share. Its faces are filed
//! again on reading.

use std::sync::Arc;

use glam::Vec3;
use hashbrown::HashMap;
use twox_hash::XxHash3_128;
use wayfold_core::internal::bytes::{Reader, Records, Store, Tag, Writer};
use wayfold_core::internal::{check, store_fields};
use wayfold_core::{InvalidValue, OrientedBox};

use super::floors::Baked;
use super::soup::Soup;
use super::{Doorway, Face, Floors, Shell};
use crate::leap::Leap;
use crate::ledge::{Ledge, MAX_JUMP};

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

store_fields!(Ledge { out, size, step, max_drop, max_jump }, |it: &Self| {
    it.out.into_iter().try_for_each(|end| check::point("an end of a ledge", end))?;
    check::not_negative("the step of a ledge", it.step)?;
    check::not_negative("the drop from a ledge", it.max_drop)?;
    let expected = format_args!("from 0 to {MAX_JUMP} m");
    check::that((0.0..=MAX_JUMP).contains(&it.max_jump), "a jump", it.max_jump, expected)
});

/// The bakes that have been written or read so far. The key of one is a hash of its bytes.
#[derive(Default)]
pub struct Bakes {
    /// By address, which is safe while each is kept alive here.
    written: HashMap<usize, (Arc<Baked>, u64)>,
    read: HashMap<u64, Arc<Baked>>,
}

impl Bakes {
    /// The section that holds them.
    pub const TAG: Tag = *b"FLOR";

    /// Writes floors, and adds their bake to `records` unless they are streamed.
    pub fn store(&mut self, floors: &Floors, out: &mut Writer, records: &mut Records<'_>) {
        let add = || {
            let (key, bytes) = record_of(&floors.baked);
            records.set(Self::TAG, key, bytes);
            (Arc::clone(&floors.baked), key)
        };
        let key = match &floors.blocks {
            Some(blocks) => blocks.key,
            None => self.written.entry(Arc::as_ptr(&floors.baked).addr()).or_insert_with(add).1,
        };
        write_copy(floors, key, out);
    }

    /// Reads floors, whose bake is among `records`.
    pub fn load(
        &mut self,
        input: &mut Reader<'_>,
        records: &Records<'_>,
    ) -> Result<Floors, InvalidValue> {
        read_copy(input, |key, input| {
            let baked = match self.read.get(&key) {
                Some(known) => Arc::clone(known),
                None => records.read(Self::TAG, key, |bake| {
                    bake.areas.clone_from(&input.areas);
                    read_bake(bake)
                })?,
            };
            self.read.insert(key, Arc::clone(&baked));
            Ok(baked)
        })
    }
}

/// The key and the bytes of a bake's record.
pub(super) fn record_of(baked: &Baked) -> (u64, Vec<u8>) {
    let Baked { vertices, faces, shells, boxes, doorways, shrunk_by, .. } = baked;
    let bytes = Writer::collect(|out| {
        out.list(vertices).list(faces).list(shells).list(boxes).put(doorways).put(shrunk_by);
    });
    (XxHash3_128::oneshot(&bytes) as u64, bytes)
}

/// Writes what a placed copy has of its own, and the key of its bake.
pub(super) fn write_copy(floors: &Floors, key: u64, out: &mut Writer) {
    out.nested(|out| {
        _ = out.put(&key).put(&floors.placement).put(&floors.gate_names).put(&floors.leaps);
        if !floors.ledges.is_empty() {
            out.put(&floors.ledges);
        }
    });
}

pub(super) fn read_copy(
    input: &mut Reader<'_>,
    bake_of: impl FnOnce(u64, &mut Reader<'_>) -> Result<Arc<Baked>, InvalidValue>,
) -> Result<Floors, InvalidValue> {
    let ((key, placement, gate_names, leaps), ledges): ((u64, _, Arc<[String]>, _), _) = input
        .nested(|input| {
            Ok((input.get()?, if input.is_empty() { Arc::default() } else { input.get()? }))
        })?;
    let baked = bake_of(key, input)?;
    let is_sorted = gate_names.is_sorted_by(|a, b| a < b);
    check::that(is_sorted, "the list of gates", "out of order", "in order")?;
    baked.doorways.iter().try_for_each(|door| check_door(door, gate_names.len()))?;
    Ok(Floors { baked, placement, gate_names, leaps, ledges, blocks: None })
}

impl std::fmt::Debug for Bakes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bakes").finish_non_exhaustive()
    }
}

fn read_bake(input: &mut Reader<'_>) -> Result<Arc<Baked>, InvalidValue> {
    let (vertices, faces, shells): (Vec<Vec3>, Vec<Face>, Vec<Shell>) = input.get()?;
    let (boxes, doorways, shrunk_by): (Vec<OrientedBox>, _, Option<f32>) = input.get()?;
    vertices.iter().try_for_each(|&vertex| check::point("a vertex", vertex))?;
    faces.iter().try_for_each(|face| check_face(face, vertices.len(), shells.len()))?;
    shrunk_by.map_or(Ok(()), |radius| check::not_negative("the radius", radius))?;
    let mut soup = Soup::default();
    (soup.vertices, soup.faces) = (vertices, faces);
    Baked { shells: shells.into(), boxes: boxes.into(), doorways, shrunk_by, ..Baked::default() }
        .with_faces(soup)
}

fn check_face(face: &Face, vertices: usize, shells: usize) -> Result<(), InvalidValue> {
    let is_whole = face.corners.iter().all(|&corner| (corner as usize) < vertices)
        && face.shell().is_none_or(|shell| shell < shells);
    check::that(is_whole, "a face", format_args!("{face:?}"), "of vertices and a shell that exist")
}

fn check_door(door: &Doorway, gates: usize) -> Result<(), InvalidValue> {
    door.sheet().into_iter().try_for_each(|corner| check::point("a corner of a door", corner))?;
    let is_whole = door.ends[0] != door.ends[1] && door.gate.index() < gates;
    check::that(
        is_whole,
        "a door",
        format_args!("{door:?}"),
        "of some width, with a gate that exists",
    )
}
