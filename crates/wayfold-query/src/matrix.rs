//! The costs between many sources and many targets.
//!
//! Each row is a field's search, which stops when the least key in its queue passes the costs that
//! are wanted.

use std::task::{Poll, ready};

use wayfold_core::internal::check;
use wayfold_core::{Cost, CostScale, Direction, InvalidValue, work};
use wayfold_region::Island;
use wayfold_region::internal::{FieldSearch, HierarchyExt, IslandSearch, PortalCosts};
use wayfold_world::LayerBuild;

use crate::search::{Context, FIELD_SEARCH, Missed, Scratch};
use crate::{Agent, Nearest, Place, RequestError, World};

/// The most pairs in one matrix, which then takes 1 GiB.
const MOST_PAIRS: usize = 1 << 28;

/// What [`World::cost_matrix`] finds. Sources and targets are numbered as they were given.
#[derive(Clone, Debug, PartialEq)]
pub struct CostMatrix {
    sources: Vec<Option<Nearest>>,
    targets: Vec<Option<Nearest>>,
    /// A row for each source.
    units: Vec<Cost>,
    scale: CostScale,
}

impl CostMatrix {
    /// The cost of the best route between two nodes, to within the rounding of each step to the
    /// world's scale. `None` if there is no route, or no such pair.
    pub fn cost(&self, source: usize, target: usize) -> Option<f64> {
        self.units(source, target).map(|units| self.scale.metres(units))
    }

    /// The same in integers, as [`Route::units`](crate::Route::units).
    pub fn units(&self, source: usize, target: usize) -> Option<Cost> {
        let is_pair = source < self.sources.len() && target < self.targets.len();
        is_pair
            .then(|| self.units[source * self.targets.len() + target])
            .filter(|it| it.is_finite())
    }

    /// Where each source snapped to; `None` for one that is off the world.
    pub fn sources(&self) -> &[Option<Nearest>] {
        &self.sources
    }

    /// Where each target snapped to; `None` for one that is off the world.
    pub fn targets(&self) -> &[Option<Nearest>] {
        &self.targets
    }
}

impl World {
    /// The cost from each of `sources` to each of `targets`. It takes one search for each place of
    /// the shorter list, and that stops as soon as it has the costs of the other.
    ///
    /// ```
    /// use wayfold_query::terrain::{Heightfield, Terrain};
    /// use wayfold_query::{Agent, World};
    ///
    /// let world = World::from_terrain(Terrain::new(Heightfield::flat(100, 100)?))?;
    /// let (guards, posts) = ([[5.0, 5.0], [80.0, 5.0]], [[60.0, 5.0], [5.0, 20.0]]);
    /// let costs = world.cost_matrix(guards, posts, &Agent::new())?;
    /// assert_eq!((costs.cost(1, 0), costs.cost(0, 1)), (Some(20.0), Some(15.0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cost_matrix(
        &self,
        sources: impl IntoIterator<Item = impl Into<Place>>,
        targets: impl IntoIterator<Item = impl Into<Place>>,
        agent: &Agent,
    ) -> Result<CostMatrix, RequestError> {
        let mut query = self.matrix_query(sources, targets, agent.clone())?;
        loop {
            if let Poll::Ready(matrix) = query.resume(usize::MAX) {
                return matrix;
            }
        }
    }

    /// As [`Self::cost_matrix`], as a search to be run a slice at a time.
    pub fn matrix_query(
        &self,
        sources: impl IntoIterator<Item = impl Into<Place>>,
        targets: impl IntoIterator<Item = impl Into<Place>>,
        agent: Agent,
    ) -> Result<MatrixQuery, RequestError> {
        let layer = agent.begin_layer(&self.snapshot)?;
        let places: [Vec<Place>; 2] = [
            sources.into_iter().map(Into::into).collect(),
            targets.into_iter().map(Into::into).collect(),
        ];
        let pairs = places[0].len().saturating_mul(places[1].len());
        check::that(
            pairs <= MOST_PAIRS,
            "sources times targets",
            pairs,
            format_args!("at most {MOST_PAIRS}"),
        )?;
        let mut units = check::room_for(pairs, "sources times targets", pairs)?;
        units.resize(pairs, Cost::INFINITE);
        let direction = if places[0].len() <= places[1].len() {
            Direction::Forward
        } else {
            Direction::Backward
        };
        let missed = Missed::new(&self.snapshot, places.iter().flatten().copied());
        let rows = Rows {
            direction,
            places,
            snapped: Default::default(),
            far_ends: Vec::new(),
            begun: 0,
            due: Vec::new(),
            search: Scratch::new(&FIELD_SEARCH),
            islands: IslandSearch::default(),
            units,
        };
        Ok(MatrixQuery { world: self.clone(), agent, layer, work: 0, rows: Some(rows), missed })
    }
}

/// A [`CostMatrix`] that is searched for a slice at a time, on the snapshot that it began with. How it is
/// sliced does not change it.
#[derive(Debug)]
pub struct MatrixQuery {
    world: World,
    pub(crate) agent: Agent,
    pub(crate) layer: LayerBuild,
    work: usize,
    /// They go into the matrix at the end.
    rows: Option<Rows>,
    missed: Missed,
}

/// One search for each place of the shorter list.
#[derive(Debug)]
struct Rows {
    /// Forward if that is the sources.
    direction: Direction,
    /// The sources and the targets.
    places: [Vec<Place>; 2],
    snapped: [Vec<Option<(Nearest, Island)>>; 2],
    /// For each place of the longer list.
    far_ends: Vec<Option<(PortalCosts, Island)>>,
    /// How many searches have begun, and the far ends that the last has yet to come to.
    begun: usize,
    due: Vec<usize>,
    search: Scratch<FieldSearch>,
    islands: IslandSearch,
    units: Vec<Cost>,
}

impl MatrixQuery {
    /// Does about this much more [`work`], and at least one step. It is counted, and may overrun, as in
    /// [`Query::resume`](crate::Query::resume). It hands the matrix over once, and fails after that.
    pub fn resume(&mut self, budget: usize) -> Poll<Result<CostMatrix, RequestError>> {
        let mut missed = std::mem::take(&mut self.missed);
        let poll = missed.watch(budget, || self.advance(budget));
        self.missed = missed;
        poll
    }

    fn advance(&mut self, budget: usize) -> Poll<Result<CostMatrix, RequestError>> {
        let Self { world: World { snapshot }, agent, layer, work, rows, .. } = self;
        let pause_at = work.saturating_add(budget.max(1));
        let layer = ready!(snapshot.profiles.resume(&agent.profile, layer, work, pause_at));
        let context = Context::new(snapshot, &layer, agent);
        if let Some((pages, rows)) =
            snapshot.pages().zip(rows.as_ref().filter(|rows| rows.far_ends.is_empty()))
        {
            // All the places are asked for at once.
            pages.need(
                rows.places.iter().flatten().map(|place| pages.grid().sector_at(place.point())),
            );
        }
        while let Some(open) = rows.as_mut().filter(|rows| !rows.are_done()) {
            let Some(left @ 1..) = pause_at.checked_sub(*work) else { return Poll::Pending };
            *work += open.step(&context, left)?;
            layer.topology.check_sectors()?;
        }
        let Rows { snapped, units, .. } =
            rows.take().ok_or_else(|| InvalidValue::new("the query", "finished", "under way"))?;
        let [sources, targets] =
            snapped.map(|list| list.into_iter().map(|it| Some(it?.0)).collect());
        Poll::Ready(Ok(CostMatrix { sources, targets, units, scale: context.topology.scale }))
    }

    /// How much work it has done so far.
    pub fn work(&self) -> usize {
        self.work
    }
}

impl Rows {
    /// Which of the two lists is the shorter, and which the longer.
    fn lists(&self) -> [usize; 2] {
        if self.direction == Direction::Forward { [0, 1] } else { [1, 0] }
    }

    fn are_done(&self) -> bool {
        let [few, many] = self.lists().map(|list| self.places[list].len());
        self.far_ends.len() == many && self.begun == few && self.due.is_empty()
    }

    /// Snaps a place, begins a search or goes on with one, and returns the work that it took.
    fn step(&mut self, context: &Context<'_>, budget: usize) -> Result<usize, RequestError> {
        let ([few, many], hierarchy, direction) =
            (self.lists(), &context.layer.hierarchy, self.direction);
        let (guard, search) = (|crossing| context.extra_units(crossing), self.search.get());
        let mut snap_next = |list: usize| {
            let found = context.snap(
                self.places[list][self.snapped[list].len()],
                context.snapshot.snap_distance(),
            );
            self.snapped[list].push(found);
            found.map(|(found, island)| (context.address(&found), island))
        };
        let work = if self.far_ends.len() < self.places[many].len() {
            self.far_ends.push(
                snap_next(many)
                    .map(|(node, island)| (PortalCosts::new(hierarchy, node, direction), island)),
            );
            work::REGION
        } else if let Some((far, Some((end, _)))) =
            self.due.last().map(|&far| (far, &self.far_ends[far]))
        {
            let before = search.work();
            if let Poll::Ready(cost) = search.resume_to(hierarchy, &guard, end, budget) {
                context.check()?;
                cost.is_finite().then_some(()).ok_or_else(|| context.topology.scale.overflow())?;
                let pair = [self.begun - 1, far];
                self.units[pair[few] * self.places[1].len() + pair[many]] = cost;
                self.due.pop();
            }
            search.work() - before + work::NODE
        } else {
            self.begun += 1;
            if let Some((node, island)) = snap_next(few) {
                // Waiting for a cost that never comes would flood the world.
                let reaches =
                    self.islands.reachable(hierarchy.islands(), island, direction, |it| {
                        guard(it).is_some()
                    });
                let is_reached =
                    |&far: &usize| self.far_ends[far].as_ref().is_some_and(|end| reaches(end.1));
                self.due.extend((0..self.far_ends.len()).rev().filter(is_reached));
                search.begin(hierarchy, &[node], direction, Cost::INFINITE);
            }
            work::NODE
        };
        context.check()?;
        Ok(work)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for CostMatrix {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct CostMatrix<'a> {
            sources: &'a [Option<Nearest>],
            targets: &'a [Option<Nearest>],
            costs: Vec<Vec<Option<f64>>>,
        }
        let (sources, targets) = (self.sources(), self.targets());
        let row = |source| (0..targets.len()).map(|target| self.cost(source, target)).collect();
        CostMatrix { sources, targets, costs: (0..sources.len()).map(row).collect() }.serialize(out)
    }
}
