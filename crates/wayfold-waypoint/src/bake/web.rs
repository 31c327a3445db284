//! The edges found so far, and the search for a way round that makes another needless.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use wayfold_core::internal::LeanSort;
use wayfold_core::{Limits, NodeId};
use wayfold_solid::internal::{EPSILON, SolidQuery, Track};

use crate::WaypointEdge;
use crate::bake::Gauge;

#[derive(Clone, Copy)]
struct Strand {
    to: u32,
    length: f32,
    limits: Limits,
}

/// Waypoints and two-way edges. Offer it the shortest edges first, and it stays sparse.
pub(crate) struct Web<'a> {
    gauge: Gauge<'a>,
    detour: f32,
    pub(crate) points: Vec<Vec3>,
    /// For each waypoint, limits that none of its edges can better.
    pub(crate) room: Vec<Limits>,
    strands: Vec<Vec<Strand>>,
    /// For each waypoint, the search that last reached it and the length of the way.
    reached: Vec<(u32, f32)>,
    search: u32,
    /// Keyed by the bits of a length, which order as the length does.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl<'a> Web<'a> {
    pub(crate) fn new(gauge: Gauge<'a>, detour: f32) -> Self {
        let (points, room, strands, reached) = Default::default();
        Self { gauge, detour, points, room, strands, reached, search: 0, queue: BinaryHeap::new() }
    }

    pub(crate) fn add_point(&mut self, point: Vec3, room: Limits) -> u32 {
        self.points.push(point);
        self.room.push(room);
        self.strands.push(Vec::new());
        self.reached.push((0, 0.0));
        self.points.len() as u32 - 1
    }

    /// Joins two waypoints along the track that `walk` finds, for every agent that fits there and
    /// has no way round.
    pub(crate) fn offer(
        &mut self,
        [a, b]: [u32; 2],
        solid: &impl SolidQuery,
        walk: impl FnOnce() -> Option<Track>,
    ) {
        let length = self.distance(a, b);
        let most = length * self.detour + EPSILON;
        // Each test costs more than the one before it, and most edges are needless.
        let ideal = self.room[a as usize].and(self.room[b as usize]);
        if self.connects(a, b, &ideal, most) {
            return;
        }
        let Some(track) = walk() else { return };
        let underfoot =
            ideal.and(Limits::new(f32::INFINITY, f32::INFINITY, track.step, track.slope));
        if underfoot != ideal && self.connects(a, b, &underfoot, most) {
            return;
        }
        let gauge =
            Gauge { max_radius: 0.5 * ideal.width, max_height: ideal.headroom, ..self.gauge };
        for limits in gauge.limits(solid, &track).into_iter().flatten() {
            if !self.connects(a, b, &limits, most) {
                self.strands[a as usize].push(Strand { to: b, length, limits });
                self.strands[b as usize].push(Strand { to: a, length, limits });
            }
        }
    }

    /// Whether a way at most `most` long is no worse than `limits`.
    pub(crate) fn connects(&mut self, from: u32, to: u32, limits: &Limits, most: f32) -> bool {
        self.search += 1;
        self.reached[from as usize] = (self.search, 0.0);
        self.queue.clear();
        self.queue.push(Reverse((0, from)));
        while let Some(Reverse((_, node))) = self.queue.pop() {
            let so_far = self.reached[node as usize].1;
            for strand in &self.strands[node as usize] {
                let (length, (search, known)) =
                    (so_far + strand.length, self.reached[strand.to as usize]);
                if search == self.search && known <= length
                    || !strand.limits.is_no_worse_than(limits)
                {
                    continue;
                }
                let whole = length + self.distance(strand.to, to);
                if whole <= most {
                    if strand.to == to {
                        return true;
                    }
                    self.reached[strand.to as usize] = (self.search, length);
                    self.queue.push(Reverse((whole.to_bits(), strand.to)));
                }
            }
        }
        false
    }

    pub(crate) fn distance(&self, a: u32, b: u32) -> f32 {
        self.points[a as usize].distance(self.points[b as usize])
    }

    /// Puts pairs in the order in which to offer them, each once.
    pub(crate) fn shortest_first(&self, pairs: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
        let keyed = |[a, b]: [u32; 2]| (self.distance(a, b).to_bits(), [a.min(b), a.max(b)]);
        let mut pairs: Vec<_> = pairs.filter(|[a, b]| a != b).map(keyed).collect();
        pairs.lean_sort_unstable();
        pairs.dedup();
        pairs.into_iter().map(|(_, pair)| pair).collect()
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = WaypointEdge> + '_ {
        (0..).zip(&self.strands).flat_map(|(from, strands)| {
            let onward = strands.iter().filter(move |strand| from < strand.to);
            onward.map(move |s| WaypointEdge::new(NodeId(from), NodeId(s.to)).with_limits(s.limits))
        })
    }
}
