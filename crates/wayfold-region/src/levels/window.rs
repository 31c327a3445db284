//! The best ways from rim to rim of one window, and their runs through the zone in its middle.
//!
//! Sixteen sources are searched at once, one to a lane. They are neighbours on the rim, so their searches advance
//! together, and a node is scanned about twice. The links that then lie on a best way are few, and the rest of the
//! work is done on those, with a bit for each lane.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, i32x16};
use glam::IVec2;
use hashbrown::{HashMap, HashSet};
use wayfold_core::internal::table::{Block, INFINITE, LANES};
use wayfold_core::internal::{LeanSort, with_kernels};
use wayfold_core::{Direction, Kernels};

use super::Levels;
use super::{Key, Link};
use crate::components::Groups;
use crate::lanes::load;

/// How many links are scanned in one unit of work.
const LINKS_A_UNIT: usize = 16;

/// A link of the zone in the middle: which of its parts has it, and its number there.
pub(super) type Piece = (u8, u32);

/// A run that has been found.
#[derive(Debug)]
pub(super) struct NewRun {
    pub(super) ends: [Key; 2],
    pub(super) cost: i32,
    pub(super) tie: u32,
    pub(super) pieces: Vec<Piece>,
}

/// The nodes and links of a window, while they are being listed.
#[derive(Debug, Default)]
pub(super) struct Draft {
    keys: Vec<Key>,
    numbers: HashMap<Key, u32>,
    links: Vec<(Link, Option<Piece>)>,
}

impl Draft {
    /// Adds the links among some nodes. If they are the zone's own, `part` says of which part.
    pub(super) fn add(
        &mut self,
        nodes: impl Iterator<Item = Key>,
        links: impl Iterator<Item = Link>,
        part: Option<u8>,
    ) {
        let number = |key| {
            *self.numbers.entry(key).or_insert_with(|| {
                self.keys.push(key);
                self.keys.len() as u32 - 1
            })
        };
        let numbers: Vec<_> = nodes.map(number).collect();
        self.links.extend((0..).zip(links).map(|(at, link)| {
            (
                Link { ends: link.ends.map(|end| numbers[end as usize]), ..link },
                part.map(|part| (part, at)),
            )
        }));
    }
}

#[derive(Debug)]
pub(super) struct Window {
    keys: Vec<Key>,
    /// By the node that they leave.
    links: Vec<Link>,
    first_links: Vec<u32>,
    pieces: Vec<Option<Piece>>,
    /// The nodes at which a way can come in, and that have yet to be searched from, in order round the rim.
    sources: Vec<u32>,
    /// Whether a way can go out at each node.
    is_sink: Vec<bool>,
    kernels: Kernels,
    runs: Vec<NewRun>,
    known: HashSet<[u32; 2]>,
    /// The cost and the tie from each of the present sources to each node.
    labels: Vec<[Block; 2]>,
}

/// A link that is on a best way from the sources of some lanes.
#[derive(Clone, Copy)]
struct Tight {
    link: u32,
    lanes: u16,
}

impl Window {
    /// The window whose regions have their homes between two corners.
    pub(super) fn new(
        Draft { keys, mut links, .. }: Draft,
        levels: &Levels,
        [low, high]: [IVec2; 2],
    ) -> Self {
        if links.iter().all(|(_, piece)| piece.is_none()) {
            links.clear();
        }
        let (first_links, links) =
            Groups::new(keys.len(), links.into_iter().map(|it| (it.0.ends[0], it))).into_parts();
        let (links, pieces): (Vec<Link>, _) = links.into_iter().unzip();

        let is_outside =
            |region| levels.home(region).is_none_or(|home| home.at().clamp(low, high) != home.at());
        let (mut sources, mut is_sink) = (Vec::new(), vec![false; keys.len()]);
        for (node, &key) in keys.iter().enumerate().filter(|_| !links.is_empty()) {
            let (id, slot) = levels.basis.portal_of(key);
            let region = levels.basis.region(id);
            is_sink[node] = region.copies(id, slot).any(|(copy, _)| is_outside(copy));
            let mut entering = region
                .exits(Direction::Backward)
                .iter()
                .filter(|exit| usize::from(exit.slot) == slot);
            if (is_sink[node] || entering.any(|exit| is_outside(exit.far_region)))
                && first_links[node] < first_links[node + 1]
            {
                sources.push((region.point(slot), node as u32));
            }
        }
        let middle = sources.iter().map(|source| source.0.as_dvec2()).sum::<glam::DVec2>()
            / sources.len() as f64;
        sources.lean_sort_by_cached_key(|&(point, node)| {
            let offset = point.as_dvec2() - middle;
            let cosine = offset.x / (offset.abs().element_sum() + 1.0);
            ((1e9 * if offset.y < 0.0 { cosine - 1.0 } else { 1.0 - cosine }) as i64, node)
        });
        let sources = sources.into_iter().map(|(_, node)| node).collect();
        let (runs, known, labels) = Default::default();
        Self {
            keys,
            links,
            first_links,
            pieces,
            sources,
            is_sink,
            kernels: levels.basis.kernels,
            runs,
            known,
            labels,
        }
    }

    /// The work of listing it.
    pub(super) fn size(&self) -> usize {
        1 + self.keys.len() + self.links.len() / 2
    }

    /// Searches from the next sources, and returns the work that it took, unless none is left.
    pub(super) fn step(&mut self) -> Option<usize> {
        let sources = self.sources.split_off(self.sources.len().saturating_sub(LANES));
        (!sources.is_empty()).then_some(())?;
        let (tight, scanned) = with_kernels!(self.kernels, simd => self.search(simd, &sources));
        let work = scanned / LINKS_A_UNIT + tight.len();
        self.find_runs(&sources, &tight);
        Some(work)
    }

    pub(super) fn finish(self) -> Vec<NewRun> {
        self.runs
    }

    /// Returns the links that lie on a best way, and how many it has scanned.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, sources: &[u32]) -> (Vec<Tight>, usize) {
        let Self { links, first_links, labels, .. } = self;
        labels.clear();
        labels.resize(first_links.len(), [Block::INFINITE, Block::ZERO]);
        // Each node's key in the queue, if it is there.
        let (mut keys, mut queue) = (vec![INFINITE; labels.len()], BinaryHeap::new());
        for (lane, &source) in sources.iter().enumerate() {
            (labels[source as usize][0].0[lane], keys[source as usize]) = (0, 0);
            queue.push(Reverse(u64::from(source)));
        }
        // A link is a candidate if it was as good as any in the last scan of its node.
        let (mut candidates, mut latest, mut scanned) = (Vec::new(), vec![0..0; labels.len()], 0);
        while let Some(Reverse(entry)) = queue.pop() {
            let (key, node) = ((entry >> 32) as i32, entry as u32 as usize);
            if keys[node] != key {
                continue;
            }
            let (own, first) = (first_links[node]..first_links[node + 1], candidates.len());
            (keys[node], scanned) = (INFINITE, scanned + own.len());
            let (costs, ties) = (load(simd, &labels[node][0]), load(simd, &labels[node][1]));
            for (at, link) in own.clone().zip(&links[own.start as usize..own.end as usize]) {
                let (far, offer) = (link.ends[1] as usize, costs + link.cost);
                let known = load(simd, &labels[far][0]);
                let lanes = offer.simd_le(known.min(INFINITE - 1));
                if lanes.any_true() {
                    candidates.push(at);
                    let (tie, known_tie) = (ties + link.tie as i32, load(simd, &labels[far][1]));
                    let better = offer.simd_lt(known) | lanes & tie.simd_lt(known_tie);
                    if better.any_true() {
                        better.select(offer, known).store_array(&mut labels[far][0].0);
                        better
                            .select(tie.min(INFINITE), known_tie)
                            .store_array(&mut labels[far][1].0);
                        let key = better.select(offer, i32x16::splat(simd, INFINITE)).reduce_min();
                        if key < keys[far] {
                            keys[far] = key;
                            queue.push(Reverse((key as u64) << 32 | far as u64));
                        }
                    }
                }
            }
            latest[node] = first..candidates.len();
        }

        let mut tight = Vec::new();
        for &at in latest.into_iter().flat_map(|own| &candidates[own]) {
            let Link { ends, cost, tie } = links[at as usize];
            let [from, to] = ends.map(|end| &labels[end as usize]);
            let costs = load(simd, &to[0]);
            let is_best = (load(simd, &from[0]) + cost).simd_eq(costs) & costs.simd_lt(INFINITE);
            let lanes = (is_best & (load(simd, &from[1]) + tie as i32).simd_eq(load(simd, &to[1])))
                .to_bitmask() as u16;
            tight.extend((lanes != 0).then_some(Tight { link: at, lanes }));
        }
        (tight, scanned)
    }

    fn find_runs(&mut self, sources: &[u32], tight: &[Tight]) {
        let count = self.keys.len();
        let ends = |it: &Tight| self.links[it.link as usize].ends.map(|end| end as usize);
        let into = Groups::new(count, tight.iter().map(|it| (ends(it)[1] as u32, *it)));

        // The lanes in which each node is on a way to a sink.
        let at_sinks: Vec<u16> =
            self.is_sink.iter().map(|&is_sink| if is_sink { !0 } else { 0 }).collect();
        let (mut needed, mut due) =
            (at_sinks.clone(), Vec::from_iter((0..count).filter(|&node| self.is_sink[node])));
        while let Some(node) = due.pop() {
            for it in into.of(node as u32) {
                let (from, lanes) = (ends(it)[0], it.lanes & needed[node]);
                due.extend((lanes & !needed[from] != 0).then_some(from));
                needed[from] |= lanes;
            }
        }

        // The lanes in which such a way comes to each node from outside the zone, and goes on outside it.
        let (mut enters, mut leaves) = (vec![0u16; count], at_sinks);
        sources.iter().enumerate().for_each(|(lane, &source)| enters[source as usize] |= 1 << lane);
        for it in tight.iter().filter(|it| self.pieces[it.link as usize].is_none()) {
            let [from, to] = ends(it);
            enters[to] |= it.lanes;
            leaves[from] |= it.lanes & needed[to];
        }

        // From each exit, back along the zone's own links. `seen` has the exit and the lanes that last came to a node.
        let (mut seen, mut stack, mut trail) =
            (vec![(usize::MAX, 0u16); count], Vec::new(), Vec::new());
        let own_into = |node: usize| {
            into.of(node as u32).iter().filter(|it| self.pieces[it.link as usize].is_some())
        };
        for exit in (0..count).filter(|&node| leaves[node] != 0) {
            stack.extend(own_into(exit).map(|it| (it.link, it.lanes & leaves[exit], 0)));
            while let Some((link, lanes, depth)) = stack.pop() {
                let node = self.links[link as usize].ends[0] as usize;
                let before = if seen[node].0 == exit { seen[node].1 } else { 0 };
                let lanes = lanes & !before;
                if lanes == 0 {
                    continue;
                }
                seen[node] = (exit, before | lanes);
                trail.truncate(depth);
                trail.push(link as usize);
                if lanes & enters[node] != 0 && self.known.insert([node as u32, exit as u32]) {
                    let links = trail.iter().map(|&at| self.links[at]);
                    self.runs.push(NewRun {
                        ends: [node, exit].map(|end| self.keys[end]),
                        cost: links.clone().map(|link| link.cost).sum(),
                        tie: links.map(|link| link.tie).sum(),
                        pieces: trail.iter().rev().filter_map(|&at| self.pieces[at]).collect(),
                    });
                }
                stack.extend(own_into(node).map(|it| (it.link, it.lanes & lanes, depth + 1)));
            }
        }
    }
}
