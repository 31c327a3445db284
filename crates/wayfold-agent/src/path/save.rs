//! The saved form of a path. Most corners are the points of routes that are saved too, and take one byte.

use glam::{DVec3, Vec3};
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;

use super::{Corner, Path, SegmentKind};
use crate::save::check_sane;

/// The bits of a corner's first byte, each for a field that follows it. Without them, the corner is at the next
/// of the routes' points, and goes on from the corner before in the same way.
const POINT: u8 = 1;
const ALONG: u8 = 2;
const KIND: u8 = 4;

const ORIGIN: Corner = Corner { point: DVec3::ZERO, along: 0.0, kind: SegmentKind::Walk(None) };

impl Path {
    /// `points` are those of its routes, in order.
    pub(crate) fn write(&self, points: impl Iterator<Item = Vec3>, out: &mut Writer) {
        let (mut points, mut last) = (points.peekable(), ORIGIN);
        out.put(&self.wrap_offset).put(&(self.corners.len() as u32));
        for &corner @ Corner { point, along, kind } in &self.corners {
            let is_given = points.next_if(|it| it.as_dvec3() + self.wrap_offset == point).is_some();
            let fields = [
                (POINT, !is_given),
                (ALONG, along != last.along_to(point)),
                (KIND, kind != last.kind),
            ];
            out.put(&fields.iter().map(|&(bit, is_there)| bit * u8::from(is_there)).sum::<u8>());
            fields[0].1.then(|| out.put(&point));
            fields[1].1.then(|| out.put(&along));
            fields[2].1.then(|| out.put(&kind));
            last = corner;
        }
        out.put(&(self.next, self.link_exit, self.blocked_from, self.is_split));
        out.put(&(self.first_door, self.serial));
    }

    pub(crate) fn read(
        mut points: impl Iterator<Item = Vec3>,
        input: &mut Reader<'_>,
    ) -> Result<Self, InvalidValue> {
        let (wrap_offset, mut last): (DVec3, _) = (input.get()?, ORIGIN);
        let corners = input.list(|input| {
            let fields = input.variant("the fields of a corner", 2 * KIND)?;
            let point = match fields & POINT {
                0 => points.next().map_or(DVec3::NAN, |it| it.as_dvec3() + wrap_offset),
                _ => input.get()?,
            };
            let along = if fields & ALONG == 0 { last.along_to(point) } else { input.get()? };
            last = Corner {
                point,
                along,
                kind: if fields & KIND == 0 { last.kind } else { input.get()? },
            };
            check_sane("a corner", point.extend(along).to_array()).map(|()| last)
        })?;
        let ((next, link_exit, blocked_from, is_split), (first_door, serial)) = input.get()?;
        let path = Self {
            corners,
            next,
            link_exit,
            wrap_offset,
            blocked_from,
            is_split,
            first_door,
            serial,
        };
        path.validate().map(|()| path)
    }

    fn validate(&self) -> Result<(), InvalidValue> {
        let len = self.corners.len();
        let is_next_valid = if len == 0 { self.next == 0 } else { (1..len).contains(&self.next) };
        let is_blockage_valid = match self.blocked_from {
            Some(at) if self.is_split => (self.next..len.saturating_sub(1)).contains(&at),
            Some(at) => at < len,
            None => !self.is_split,
        };
        let is_valid = is_next_valid && self.link_exit <= self.next && is_blockage_valid;
        check::that(is_valid, "a place on a path", self.next, "on it")?;
        check_sane("a path's offset", self.wrap_offset.to_array())
    }
}

impl Store for SegmentKind {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Walk(graph) => out.put(&0u8).put(graph),
            Self::Link(link, kind) => out.put(&1u8).put(link).put(kind),
            Self::Door(link, graph) => out.put(&2u8).put(link).put(graph),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(match input.variant("the kind of a segment", 3)? {
            0 => Self::Walk(input.get()?),
            1 => Self::Link(input.get()?, input.get()?),
            _ => Self::Door(input.get()?, input.get()?),
        })
    }
}
