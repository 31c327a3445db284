//! `wayfold scen`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use wayfold_core::internal::check;
use wayfold_import::{Replay, Scenario, ScenarioQuery};
use wayfold_query::terrain::{Heightfield, Terrain};
use wayfold_query::{Request, World};

use super::{rounded, write_figures};
use crate::outcome::{Failure, Outcome, note};
use crate::world::load;

/// Scenario files round their lengths, some to two decimals.
const TOLERANCE: f64 = 0.01;
/// The wrong answers that are described, besides being counted.
const MOST_DESCRIBED: usize = 10;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub(crate) struct Scen {
    /// The map [default: the one that the scenario names, beside it; all open if it changes]
    map: Option<PathBuf>,
    /// The scenario
    scen: PathBuf,
    /// Run only this many queries, at an even stride
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Build levels above the regions
    #[arg(long)]
    levels: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Tally {
    /// What each query took.
    micros: Vec<f64>,
    wrong: usize,
    /// What stamping patches and refreshing landmarks took.
    edit_ms: f64,
}

impl Scen {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        let scenario = Scenario::read(&self.scen)?;
        let start = Instant::now();
        let world = self.load(&scenario)?;
        let world = if self.levels { world.with_levels() } else { world };
        let build_ms = start.elapsed().as_secs_f64() * 1e3;

        let Tally { mut micros, wrong, edit_ms } = self.ask(world, &scenario)?;
        micros.sort_by(f64::total_cmp);
        let percentile = |share: usize| rounded(micros[(micros.len() * share).div_ceil(100) - 1]);
        let mut figures = vec![
            ("queries", micros.len() as f64),
            ("wrong", wrong as f64),
            ("build_ms", rounded(build_ms)),
            ("mean_us", rounded(micros.iter().sum::<f64>() / micros.len() as f64)),
            ("p50_us", percentile(50)),
            ("p99_us", percentile(99)),
        ];
        if scenario.map.is_none() {
            let total_ms = edit_ms + micros.iter().sum::<f64>() / 1e3;
            figures.extend([("edit_ms", rounded(edit_ms)), ("total_ms", rounded(total_ms))]);
        }
        write_figures(out, &figures, self.json)?;
        Ok(Outcome::done_if(wrong == 0))
    }

    fn load(&self, scenario: &Scenario) -> Result<World, Failure> {
        let (columns, rows) = scenario.size;
        let map = match (&self.map, &scenario.map) {
            (Some(map), _) => map.clone(),
            (None, Some(_)) => scenario.find_map(&self.scen)?,
            (None, None) => {
                return Ok(World::from_terrain(Terrain::new(Heightfield::flat(columns, rows)?))?);
            }
        };
        let world = load(&map)?;
        let size = world.terrain().map_or((0, 0), |terrain| (terrain.columns(), terrain.rows()));
        let (name, is) = (
            format_args!("the size of {}", map.display()),
            format_args!("{} x {}", size.0, size.1),
        );
        check::that(
            size == scenario.size,
            name,
            is,
            format_args!("the scenario's, {columns} x {rows}"),
        )?;
        Ok(world)
    }

    fn ask(&self, world: World, scenario: &Scenario) -> Result<Tally, Failure> {
        let all = &scenario.queries;
        let count = self.limit.map_or(all.len(), |limit| all.len().min(limit.get()));
        let sample: Vec<&ScenarioQuery> =
            (0..count).map(|at| &all[at * all.len() / count]).collect();
        let (mut micros, mut wrong, mut edit_ms) = (Vec::with_capacity(count), 0, 0.0);
        let mut replay = Replay::new(scenario, world);
        for query in sample {
            let start = Instant::now();
            let world = replay.world_for(query)?;
            edit_ms += start.elapsed().as_secs_f64() * 1e3;

            let [from, to] = [query.start, query.goal].map(|(x, z)| [x as f32, z as f32]);
            let request = Request::new(from, to).with_smooth(false).with_snap(0.0);
            let start = Instant::now();
            let answer = world.route(&request)?;
            micros.push(start.elapsed().as_secs_f64() * 1e6);

            replay.count(&answer);
            let length = answer.route().map(|route| route.length());
            let is_right = match (length, query.length) {
                (Some(length), Some(best)) => (length - best).abs() <= TOLERANCE,
                (length, best) => length == best,
            };
            wrong += usize::from(!is_right);
            if !is_right && wrong <= MOST_DESCRIBED {
                let got = length.map_or(answer.status.to_string(), |length| format!("{length:.4}"));
                let best = query.length.map_or("no route".into(), |best| best.to_string());
                note(format_args!(
                    "{}:{}: expected {best}, got {got}",
                    self.scen.display(),
                    query.line
                ));
            }
        }
        Ok(Tally { micros, wrong, edit_ms })
    }
}
