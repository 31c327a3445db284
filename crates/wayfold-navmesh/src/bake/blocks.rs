//! The faces of floors that are streamed.
//!
//! A bake is cut into *blocks* of 8 by 8 of the squares that it is filed in, so a house is one block. Each is a parcel, which
//! placed copies share. A face is in every block that it reaches into, under its number in the bake, so the faces near a
//! place come in the same order as from the whole bake.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use wayfold_core::internal::bytes::{Reader, Records};
use wayfold_core::internal::paged::{Contents, PARCELS, Pages, Parcel};
use wayfold_core::internal::{LeanSort, lean_set, store_fields};
use wayfold_core::{Bounds, InvalidValue, OrientedBox};

use super::Face;
use super::filing::Filing;
use super::floors::{Baked, LocalFace};
use super::frame::Frame;
use crate::plan::Rect;

/// How many squares a block has along a side.
const SIDE: u32 = 8;

pub(super) struct Block {
    vertices: Vec<Vec3>,
    /// Each with its number in the bake.
    faces: Vec<(u32, Face)>,
    boxes: Vec<(u32, OrientedBox)>,
    /// The faces over each square, row by row, and where each square's start.
    filed: Vec<u32>,
    starts: Vec<u32>,
}

store_fields!(Block { vertices, faces, boxes, filed, starts });

impl Block {
    /// From the faces over each of its squares.
    fn new(baked: &Baked, squares: &[&[u32]]) -> Self {
        let numbers = Vec::from_iter(lean_set(squares.concat()));
        let own = || numbers.iter().map(|&number| baked.faces[number as usize]);
        let corners = Vec::from_iter(lean_set(own().flat_map(|face| face.corners)));
        let place = |all: &[u32], number: u32| all.partition_point(|&it| it < number) as u32;
        let faces =
            own().map(|face| Face { corners: face.corners.map(|it| place(&corners, it)), ..face });
        let shells = lean_set(own().filter_map(|face| Some(face.shell()? as u32)));
        let ends = squares.iter().scan(0, |end, faces| {
            *end += faces.len() as u32;
            Some(*end)
        });
        Self {
            vertices: corners.iter().map(|&number| baked.vertices[number as usize]).collect(),
            faces: numbers.iter().copied().zip(faces).collect(),
            boxes: shells
                .into_iter()
                .filter_map(|it| Some((it, *baked.boxes.get(it as usize)?)))
                .collect(),
            filed: squares.concat().into_iter().map(|number| place(&numbers, number)).collect(),
            starts: [0].into_iter().chain(ends).collect(),
        }
    }

    fn over(&self, square: u32) -> impl Iterator<Item = (u32, LocalFace)> + '_ {
        let [first, end] = [square, square + 1].map(|at| self.starts[at as usize] as usize);
        let faces = self.filed[first..end].iter().map(|&at| self.faces[at as usize]);
        faces.map(|(number, face)| (number, LocalFace::new(face, &self.vertices)))
    }
}

impl Contents for Block {
    const IS_SOLID: bool = true;

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.get()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..])
            + size_of_val(&self.faces[..])
            + size_of_val(&self.boxes[..])
            + 4 * (self.filed.len() + self.starts.len())
    }
}

/// What stays in memory of a block.
#[derive(Clone, Copy)]
pub(super) struct Label {
    /// Its first square.
    corner: [u32; 2],
    /// A bit for each square that has faces, row by row.
    filled: u64,
    /// That of its parcel.
    key: u64,
}

store_fields!(Label { corner, filled, key });

impl Label {
    /// Cuts a bake into blocks, and adds their parcels to `records`.
    pub(super) fn all(baked: &Baked, records: &mut Records<'_>) -> Vec<Self> {
        let (size, mut blocks) = (baked.filing.size, BTreeMap::new());
        for (index, at) in
            (0..size.element_product()).map(|it| (it, UVec2::new(it % size.x, it / size.x)))
        {
            let faces = baked.filing.over(index);
            if !faces.is_empty() {
                let squares = blocks.entry((at / SIDE * SIDE).to_array()).or_insert([&[][..]; 64]);
                squares[(at.y % SIDE * SIDE + at.x % SIDE) as usize] = faces;
            }
        }
        let label = |(corner, squares): (_, [&[u32]; 64])| Self {
            corner,
            filled: (0..).zip(squares).map(|(at, faces)| u64::from(!faces.is_empty()) << at).sum(),
            key: records.push(PARCELS, |out| _ = out.put(&Block::new(baked, &squares))),
        };
        blocks.into_iter().map(label).collect()
    }

    /// The squares that have faces: each one's number in the block, and its place in the bake.
    pub(super) fn squares(self) -> impl Iterator<Item = (u32, UVec2)> {
        let filled = (0..SIDE * SIDE).filter(move |at| self.filled >> at & 1 == 1);
        filled.map(move |at| (at, UVec2::from(self.corner) + UVec2::new(at % SIDE, at / SIDE)))
    }
}

/// The blocks of one placed copy.
#[derive(Clone)]
pub(super) struct Blocks {
    /// The key of the record that has the whole bake.
    pub(super) key: u64,
    pub(super) box_count: usize,
    pub(super) all: Arc<[(Label, Parcel<Block>)]>,
    /// The part of the world that is asked about.
    pub(super) window: Rect,
}

impl Blocks {
    /// The parcels of a bake's blocks, where a copy stands.
    pub(super) fn place(
        labels: &[Label],
        filing: &Filing,
        frame: Frame,
        pages: &Pages,
    ) -> Arc<[(Label, Parcel<Block>)]> {
        let place = |&label: &Label| {
            let boxes =
                label.squares().map(|(_, at)| column(frame.rect_to_world(filing.square(at))));
            let boxes = Vec::from_iter(boxes);
            let sectors = lean_set(boxes.iter().flat_map(|&it| pages.grid().sectors_in(it)));
            let bounds = boxes.into_iter().fold(Bounds::EMPTY, Bounds::union);
            (label, Parcel::new(pages, label.key, sectors.into_iter().collect(), bounds))
        };
        labels.iter().map(place).collect()
    }

    /// The squares that have faces.
    pub(super) fn squares(&self) -> impl Iterator<Item = UVec2> + '_ {
        self.all.iter().flat_map(|(label, _)| label.squares()).map(|(_, at)| at)
    }

    /// As [`Filing::near`], for a rectangle of the world. Those that are not loaded are left out.
    pub(super) fn faces_near(&self, filing: &Filing, frame: Frame, rect: Rect) -> Vec<LocalFace> {
        let mut faces = Vec::new();
        self.visit(filing, frame, rect, |block, square| faces.extend(block.over(square)));
        in_order(faces)
    }

    /// The boxes that have a face in the window, and perhaps others.
    pub(super) fn boxes(&self, filing: &Filing, frame: Frame) -> Vec<OrientedBox> {
        let mut boxes = Vec::<(u32, _)>::new();
        self.visit(filing, frame, Rect::ALL, |block, square| {
            let shells = block.over(square).filter_map(|(_, it)| it.face.shell());
            let find = |shell| block.boxes.binary_search_by_key(&shell, |it| it.0 as usize).ok();
            boxes.extend(shells.filter_map(find).map(|at| block.boxes[at]));
        });
        in_order(boxes)
    }

    pub(super) fn bytes(&self) -> usize {
        self.all.iter().map(|(label, parcel)| size_of_val(label) + parcel.bytes()).sum()
    }

    /// Visits the squares that have faces, and may meet both `rect` and the window.
    fn visit(&self, filing: &Filing, frame: Frame, rect: Rect, mut visit: impl FnMut(&Block, u32)) {
        let rect = Rect { min: rect.min.max(self.window.min), max: rect.max.min(self.window.max) };
        let [first, end] = filing.span(frame.rect_to_local(rect));
        let is_in_span =
            |at: UVec2, side: u32| (at + side).cmpgt(first).all() && at.cmplt(end).all();
        for (label, parcel) in self.all.iter().filter(|it| is_in_span(it.0.corner.into(), SIDE)) {
            let is_near = |&(_, at): &(u32, UVec2)| {
                is_in_span(at, 1) && frame.may_meet(filing.square(at), rect)
            };
            let mut squares = label.squares().filter(is_near).peekable();
            if let Some(block) = squares.peek().and_then(|_| parcel.get_for(column(rect))) {
                squares.for_each(|(square, _)| visit(&block, square));
            }
        }
    }
}

/// The box over and under a rectangle, with room for rounding.
fn column(Rect { min, max }: Rect) -> Bounds {
    let corner = |at: glam::DVec2, y| Vec3::new(at.x as f32, y, at.y as f32);
    Bounds { min: corner(min, -1e9), max: corner(max, 1e9) }.grown(0.05)
}

/// Each item once, by rising number.
fn in_order<T>(mut items: Vec<(u32, T)>) -> Vec<T> {
    items.lean_sort_unstable_by_key(|item| item.0);
    items.dedup_by_key(|item| item.0);
    items.into_iter().map(|item| item.1).collect()
}
