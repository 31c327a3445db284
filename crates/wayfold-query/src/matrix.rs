//! The costs between many sources and many targets.
//!
//! Each row is a field's search, which stops when the least key in its queue passes the costs that
//! are wanted.

use wayfold_core::internal::check;
use wayfold_core::{Cost, CostScale, Direction};
use wayfold_region::internal::{HierarchyExt, IslandSearch, PortalCosts};
use wayfold_region::{Address, Island};

use crate::search::{Context, FIELD_SEARCH, Scratch};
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
        let layer = self.layer(agent)?;
        let context = Context::new(&self.snapshot, &layer, agent);
        let snap = |place| context.snap(place, self.snap_distance());
        let sources: Vec<_> = sources.into_iter().map(Into::into).map(snap).collect();
        let targets: Vec<_> = targets.into_iter().map(Into::into).map(snap).collect();
        matrix(&context, &sources, &targets)
    }
}

type Snapped = Option<(Nearest, Island)>;

fn matrix(
    context: &Context<'_>,
    sources: &[Snapped],
    targets: &[Snapped],
) -> Result<CostMatrix, RequestError> {
    let pairs = sources.len().saturating_mul(targets.len());
    let expected = format_args!("at most {MOST_PAIRS}");
    check::that(pairs <= MOST_PAIRS, "sources times targets", pairs, expected)?;
    let (direction, few, many, strides) = if sources.len() <= targets.len() {
        (Direction::Forward, sources, targets, [targets.len(), 1])
    } else {
        (Direction::Backward, targets, sources, [1, targets.len()])
    };
    let (hierarchy, scale) = (&context.layer.hierarchy, context.topology.scale);
    let many: Vec<_> = on_the_world(context, many)
        .map(|(at, node, island)| (at, PortalCosts::new(hierarchy, node, direction), island))
        .collect();

    let mut units = check::room_for(pairs, "sources times targets", pairs)?;
    units.resize(pairs, Cost::INFINITE);
    let (mut search, mut island_search) = (Scratch::new(&FIELD_SEARCH), IslandSearch::default());
    let guard = |crossing| context.extra_units(crossing);
    for (near, node, island) in on_the_world(context, few) {
        // Waiting for a cost that never comes would flood the world.
        let passes = |crossing| guard(crossing).is_some();
        let reaches = island_search.reachable(hierarchy.islands(), island, direction, passes);
        search.get().begin(hierarchy, &[node], direction, Cost::INFINITE);
        for (far, portal_costs, _) in many.iter().filter(|far| reaches(far.2)) {
            let cost = search.get().cost_at(hierarchy, &guard, portal_costs);
            if !cost.is_finite() {
                context.check()?;
                return Err(scale.overflow().into());
            }
            units[near * strides[0] + far * strides[1]] = cost;
        }
    }
    context.check()?;
    let places = |list: &[Snapped]| list.iter().map(|it| it.map(|(found, _)| found)).collect();
    Ok(CostMatrix { sources: places(sources), targets: places(targets), units, scale })
}

/// The places that are on the world, each with its number.
fn on_the_world(
    context: &Context<'_>,
    places: &[Snapped],
) -> impl Iterator<Item = (usize, Address, Island)> {
    let places = places.iter().enumerate();
    places.filter_map(|(at, it)| it.map(|(found, island)| (at, context.address(&found), island)))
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
