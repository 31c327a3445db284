//! Marks the floor under a door.

use glam::DVec2;

use super::{Ground, Piece};
use crate::agent::Agent;
use crate::bake::Doorway;
use crate::plan::{Outline, area, convex, sides};

/// Half the depth of the strip that a door shuts, in metres.
pub(crate) const HALF_DEPTH: f64 = 0.01;

/// A piece with less area, in square metres, is left out.
const MIN_AREA: f64 = 1e-9;

/// Splits the pieces under a door, so that a thin strip of floor has its gate. Every way through
/// the door then crosses a polygon of that gate.
pub(crate) fn gate_pieces(
    pieces: Vec<Piece>,
    door: &Doorway,
    ground: &Ground,
    agent: &Agent,
) -> Vec<Piece> {
    let [a, b] = door.ends;
    let across = (b - a).normalize().perp() * HALF_DEPTH;
    let mut split = Vec::with_capacity(pieces.len());
    for piece in pieces {
        // Where two leaves overlap, each has half the depth, so that either bars the way.
        let back = if piece.gate.is_some() { DVec2::ZERO } else { across };
        let strip = [a - back, b - back, b + across, a + across];
        let mut under = piece.outline.clone();
        convex::clip_to(&mut under, &strip);
        let is_barred = |&corner: &DVec2| {
            door.bars(ground.reliefs[piece.relief as usize].height(corner), agent)
        };
        if area(&under) < MIN_AREA || !under.iter().any(is_barred) {
            split.push(piece);
            continue;
        }
        split.extend(outside(&piece.outline, strip).map(|outline| Piece { outline, ..piece }));
        split.push(Piece { outline: under, gate: Some(door.gate), ..piece });
    }
    split
}

/// The convex parts of an outline that are outside a strip, which is cut along its length first.
fn outside(outline: &Outline, strip: [DVec2; 4]) -> impl Iterator<Item = Outline> {
    let sides: Vec<_> = sides(&strip).collect();
    let mut rest = outline.clone();
    let parts = [0, 2, 1, 3].map(|side| {
        let [a, b] = sides[side];
        let mut part = rest.clone();
        convex::clip(&mut part, |corner| -(b - a).perp_dot(corner - a));
        convex::clip(&mut rest, |corner| (b - a).perp_dot(corner - a));
        part
    });
    parts.into_iter().filter(|part| area(part) >= MIN_AREA)
}
