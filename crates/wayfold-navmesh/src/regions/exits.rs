//! The cost and the next hop between each junction of a tile and each of its exits.

use std::collections::VecDeque;

use wayfold_core::Direction;
use wayfold_core::internal::table::INFINITE;

use super::nodes::TileNodes;
use super::rows;

/// The best ways in both directions.
#[derive(Debug)]
pub(super) struct ExitCosts {
    to_exits: ExitTable,
    /// `None` if climbing is free, so that these are the same.
    from_exits: Option<ExitTable>,
}

impl ExitCosts {
    fn new(tile: &TileNodes) -> Self {
        let forward = Arcs::new(tile, Direction::Forward);
        let backward = (tile.climb_cost > 0.0).then(|| Arcs::new(tile, Direction::Backward));
        Self {
            to_exits: ExitTable::new(tile, &forward, backward.as_ref().unwrap_or(&forward)),
            from_exits: backward.map(|backward| ExitTable::new(tile, &backward, &forward)),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.to_exits.bytes() + self.from_exits.as_ref().map_or(0, ExitTable::bytes)
    }
}

impl TileNodes {
    /// The ways from each junction to each exit, or backward from each exit to it.
    #[inline]
    pub(super) fn exit_table(&self, direction: Direction) -> &ExitTable {
        let ExitCosts { to_exits, from_exits } =
            self.exit_costs.get_or_init(|| ExitCosts::new(self));
        from_exits.as_ref().filter(|_| direction == Direction::Backward).unwrap_or(to_exits)
    }

    /// The length of a row. Its costs beyond those of the exits are infinite.
    #[inline]
    pub(super) fn row_width(&self) -> usize {
        self.exits.next_multiple_of(rows::LANES)
    }
}

/// The best ways in one direction.
#[derive(Debug)]
pub(super) struct ExitTable {
    junctions: usize,
    width: usize,
    /// A row of exits for each junction.
    costs: Box<[i32]>,
    /// A row of junctions for each exit.
    hops: Box<[u16]>,
}

impl ExitTable {
    /// `along` are the edges in the table's direction, and `against` those in the other.
    fn new(tile: &TileNodes, along: &Arcs, against: &Arcs) -> Self {
        let (junctions, width) = (tile.junctions, tile.row_width());
        let costs = measure(tile, against);
        let mut table = Self { junctions, width, costs, hops: Box::default() };
        table.hops = table.find_hops(tile.exits, along);
        table
    }

    /// The costs between a junction and each exit.
    #[inline(always)]
    pub(super) fn row(&self, junction: usize) -> &[i32] {
        &self.costs[junction * self.width..][..self.width]
    }

    #[inline(always)]
    pub(super) fn cost(&self, junction: usize, exit: usize) -> i32 {
        self.costs[junction * self.width + exit]
    }

    /// For each junction that has a way to an exit, the next on that way.
    #[inline]
    pub(super) fn hops(&self, exit: usize) -> &[u16] {
        &self.hops[exit * self.junctions..][..self.junctions]
    }

    /// Of the junctions whose costs add up, the nearest to the exit makes the fewest hops.
    fn find_hops(&self, exits: usize, arcs: &Arcs) -> Box<[u16]> {
        let mut all = vec![0; exits * self.junctions];
        let (mut hops, mut rests) = (vec![0; self.width], vec![0; self.width]);
        for node in 0..self.junctions {
            rests.copy_from_slice(self.row(node));
            for &arc @ (far, _) in arcs.of(node) {
                rows::offer_hop([&mut hops, &mut rests], [self.row(node), self.row(far)], arc);
            }
            for (exit, &hop) in hops[..exits].iter().enumerate() {
                all[exit * self.junctions + node] = hop as u16;
            }
        }
        all.into()
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.costs) + size_of_val(&*self.hops)
    }
}

/// Spreads the costs from all the exits at once, as whole rows, until none changes.
fn measure(tile: &TileNodes, arcs: &Arcs) -> Box<[i32]> {
    let (count, exits, width) = (tile.junctions, tile.exits, tile.row_width());
    let (mut costs, mut own) = (vec![INFINITE; count * width], vec![0; width]);
    (0..exits).for_each(|exit| costs[exit * width + exit] = 0);
    let mut is_due: Vec<_> = (0..count).map(|node| node < exits).collect();
    let mut due: VecDeque<_> = (0..exits).collect();
    while let Some(node) = due.pop_front() {
        is_due[node] = false;
        own.copy_from_slice(&costs[node * width..][..width]);
        for &(far, units) in arcs.of(node) {
            if rows::lower(&mut costs[far * width..][..width], &own, units)
                && !std::mem::replace(&mut is_due[far], true)
            {
                due.push_back(far);
            }
        }
    }
    costs.into()
}

/// The edges between a tile's junctions, in one direction: each one's far end and its cost.
struct Arcs {
    all: Vec<(usize, i32)>,
    firsts: Vec<usize>,
}

impl Arcs {
    fn new(tile: &TileNodes, direction: Direction) -> Self {
        let (mut all, mut firsts) = (Vec::new(), vec![0]);
        for node in 0..tile.junctions {
            tile.edges(node, direction, tile.junctions, |far, cost| {
                all.push((far, tile.units(cost)));
            });
            firsts.push(all.len());
        }
        Self { all, firsts }
    }

    fn of(&self, node: usize) -> &[(usize, i32)] {
        &self.all[self.firsts[node]..self.firsts[node + 1]]
    }
}
