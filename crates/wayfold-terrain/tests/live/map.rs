//! A game whose world is a table of cells, and the rules of the ground written out a second time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::Poll;

use wayfold_core::glam::{BVec2, DVec2, IVec2};
use wayfold_core::{Profile, Random, Vec2};
use wayfold_terrain::Wrap;
use wayfold_terrain::live::{Budget, LiveAnswer, LiveGrid, LiveRequest, LiveRoute, Rect};

/// The centre of a cell is at its column and row times `cell`.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub(crate) size: IVec2,
    pub(crate) cell: DVec2,
    pub(crate) blocked: Vec<IVec2>,
    pub(crate) wraps: BVec2,
    pub(crate) border_cost: f32,
}

impl Map {
    pub(crate) fn open(columns: i32, rows: i32) -> Self {
        let size = IVec2::new(columns, rows);
        Self { size, cell: DVec2::ONE, blocked: Vec::new(), wraps: BVec2::FALSE, border_cost: 0.0 }
    }

    pub(crate) fn ascii(rows: &[&str]) -> Self {
        let mut map = Self::open(rows[0].len() as i32, rows.len() as i32);
        let is_wall = |at: &IVec2| rows[at.y as usize].as_bytes()[at.x as usize] == b'#';
        map.blocked = map.cells().filter(is_wall).collect();
        map
    }

    pub(crate) fn random(random: &mut Random) -> Self {
        let mut map = Self::open(1 + random.below(22) as i32, 1 + random.below(22) as i32);
        map.cell = [[1.0, 1.0], [0.5, 0.5], [1.0, 1.5], [2.0, 0.75]][random.below(4)].into();
        map.wraps = BVec2::new(random.chance(0.5), random.chance(0.5));
        map.border_cost = [0.0, 0.0, 3.0, 40.0][random.below(4)];
        let density = [0.01, 0.04, 0.12, 0.35][random.below(4)];
        // A wall with one gap, which cuts off the larger agents.
        let (wall, gap) = (random.below(30) as i32, map.any_cell(random).y);
        let is_blocked = |at: &IVec2| random.chance(density) || at.x == wall && at.y != gap;
        map.blocked = map.cells().filter(is_blocked).collect();
        map
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |row| (0..size.x).map(move |column| IVec2::new(column, row)))
    }

    pub(crate) fn any_cell(&self, random: &mut Random) -> IVec2 {
        self.size.to_array().map(|count| random.below(count as usize) as i32).into()
    }

    pub(crate) fn center(&self, cell: IVec2) -> Vec2 {
        (cell.as_dvec2() * self.cell).as_vec2()
    }

    pub(crate) fn rect(&self, cell: IVec2) -> Rect {
        let half = 0.5 * self.cell.as_vec2();
        Rect::new(self.center(cell) - half, self.center(cell) + half)
    }

    pub(crate) fn grid(&self) -> LiveGrid {
        let area = self.rect(IVec2::ZERO).union(self.rect(self.size - 1));
        let grid = LiveGrid::from_cells(area, self.size.x as u32, self.size.y as u32).unwrap();
        let wrap = Wrap::new(self.wraps.x, self.wraps.y);
        grid.with_wrap(wrap).with_border_cost(self.border_cost).unwrap()
    }

    /// The game's closure.
    pub(crate) fn game(&self) -> impl Fn(Rect) -> bool {
        |rect| self.blocked.iter().any(|&cell| self.rect(cell).overlaps(&rect))
    }

    pub(crate) fn route(&self, request: &LiveRequest) -> LiveAnswer {
        self.grid().route(request, self.game()).unwrap()
    }

    /// The answer in slices, none of which may ask more often than its budget allows.
    pub(crate) fn sliced(
        &self,
        grid: &mut LiveGrid,
        request: &LiveRequest,
        slice: Budget,
    ) -> LiveAnswer {
        let mut query = grid.query(request.clone()).unwrap();
        loop {
            let (mut budget, mut asked) = (slice, 0);
            let poll = query.resume(grid, &mut budget, |rect| {
                asked += 1;
                self.game()(rect)
            });
            assert_eq!(asked, slice.queries - budget.queries);
            match poll {
                Poll::Ready(answer) => return answer.unwrap(),
                Poll::Pending => assert!(budget.is_spent(), "it paused with {budget:?} left"),
            }
        }
    }

    /// From a point to the nearest blocked cell or unwrapped edge.
    pub(crate) fn distance(&self, point: DVec2) -> f64 {
        let period = self.size.as_dvec2() * self.cell;
        let inside = (point + 0.5 * self.cell).min(period - 0.5 * self.cell - point);
        let to_cell = |&cell: &IVec2| {
            let apart = (point - cell.as_dvec2() * self.cell).abs();
            let apart =
                DVec2::select(self.wraps, (apart % period).min(period - apart % period), apart);
            (apart - 0.5 * self.cell).max(DVec2::ZERO).length()
        };
        let to_edge = DVec2::select(self.wraps, DVec2::INFINITY, inside).min_element();
        self.blocked.iter().map(to_cell).fold(to_edge, f64::min)
    }

    /// What a metre of a cell costs, and whether the cell is open.
    fn rate(&self, cell: IVec2, profile: &Profile) -> (f64, bool) {
        let distance = self.distance(cell.as_dvec2() * self.cell);
        let mut rate = 1.0 + profile.proximity_cost(distance);
        for axis in 0..2 {
            if self.wraps.test(axis) && (cell[axis] == 0 || cell[axis] == self.size[axis] - 1) {
                rate += f64::from(self.border_cost) / (2.0 * self.cell[axis]);
            }
        }
        (rate, distance > 0.0 && distance >= f64::from(profile.radius))
    }

    pub(crate) fn is_open(&self, cell: IVec2, profile: &Profile) -> bool {
        self.rate(cell, profile).1
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let cell = IVec2::select(self.wraps, cell.rem_euclid(self.size), cell);
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all();
        is_inside.then_some((cell.y * self.size.x + cell.x) as usize)
    }

    pub(crate) fn dijkstra(&self, from: IVec2, to: IVec2, profile: &Profile) -> Option<f64> {
        let rates: Vec<_> = self.cells().map(|cell| self.rate(cell, profile)).collect();
        let rate = |cell| Some(rates[self.index(cell)?]).filter(|it| it.1).map(|it| it.0);
        let mut done = vec![false; rates.len()];
        let mut queue = BinaryHeap::from([Reverse((0f64.to_bits(), from.to_array()))]);
        while let Some(Reverse((cost, cell))) = queue.pop() {
            let (cost, cell) = (f64::from_bits(cost), IVec2::from(cell));
            if self.index(cell) == self.index(to) {
                return Some(cost);
            }
            if std::mem::replace(&mut done[self.index(cell)?], true) {
                continue;
            }
            for step in (0..9).map(|at| IVec2::new(at % 3 - 1, at / 3 - 1)) {
                let around = [step, step.with_x(0), step.with_y(0)].map(|it| rate(cell + it));
                if let [Some(there), Some(_), Some(_)] = around {
                    let step_cost =
                        (step.as_dvec2() * self.cell).length() * (rate(cell)? + there) / 2.0;
                    queue.push(Reverse(((cost + step_cost).to_bits(), (cell + step).to_array())));
                }
            }
        }
        None
    }

    /// Follows a route in short strides: the least distance that it keeps, and what it costs.
    pub(crate) fn walk(&self, route: &LiveRoute, profile: &Profile) -> (f64, f64) {
        let rates: Vec<_> = self.cells().map(|cell| self.rate(cell, profile).0).collect();
        let (mut least, mut cost) = (self.distance(route.points()[0].as_dvec2()), 0.0);
        for (_, line) in route.lines() {
            let [from, to] = line.map(|point| point.as_dvec2());
            let strides = (from.distance(to) * 200.0).ceil() as u32;
            for stride in 0..strides {
                let at = from.lerp(to, (f64::from(stride) + 0.5) / f64::from(strides));
                let cell = self.index((at / self.cell + 0.5).floor().as_ivec2()).unwrap();
                cost += rates[cell] * from.distance(to) / f64::from(strides);
                if stride % 16 == 0 {
                    least = least.min(self.distance(at));
                }
            }
        }
        (least, cost)
    }
}
