//! `wayfold scen`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use wayfold_core::check;
use wayfold_import::{Scenario, ScenarioQuery, load_world};
use wayfold_query::{Request, World};

use super::{rounded, write_figures};
use crate::outcome::{Failure, Outcome, note};

/// Scenario files round their lengths, some to two decimals.
const TOLERANCE: f64 = 0.01;
/// The wrong answers that are described, besides being counted.
const MOST_DESCRIBED: usize = 10;

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub(crate) struct Scen {
    /// The map [default: the one that the scenario names, beside it]
    map: Option<PathBuf>,
    /// The scenario
    scen: PathBuf,
    /// Run only this many queries, at an even stride
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Scen {
    pub(super) fn run(self, out: &mut impl Write) -> Result<Outcome, Failure> {
        let scenario = Scenario::read(&self.scen)?;
        let map = self.map.clone().map_or_else(|| scenario.find_map(&self.scen), Ok)?;
        let start = Instant::now();
        let world = load_world(&map)?;
        let build_ms = start.elapsed().as_secs_f64() * 1e3;

        let size = world.terrain().map_or((0, 0), |terrain| (terrain.columns(), terrain.rows()));
        let [is, expected] =
            [size, scenario.size].map(|(columns, rows)| format!("{columns} x {rows}"));
        let name = format_args!("the size of {}", map.display());
        check::that(size == scenario.size, name, is, format_args!("the scenario's, {expected}"))?;

        let (mut micros, wrong) = self.ask(&world, &scenario.queries)?;
        micros.sort_by(f64::total_cmp);
        let percentile = |share: usize| rounded(micros[(micros.len() * share).div_ceil(100) - 1]);
        let figures = [
            ("queries", micros.len() as f64),
            ("wrong", wrong as f64),
            ("build_ms", rounded(build_ms)),
            ("mean_us", rounded(micros.iter().sum::<f64>() / micros.len() as f64)),
            ("p50_us", percentile(50)),
            ("p99_us", percentile(99)),
        ];
        write_figures(out, &figures, self.json)?;
        Ok(Outcome::done_if(wrong == 0))
    }

    /// The microseconds that each query took, and how many came out wrong.
    fn ask(&self, world: &World, all: &[ScenarioQuery]) -> Result<(Vec<f64>, usize), Failure> {
        let count = self.limit.map_or(all.len(), |limit| all.len().min(limit.get()));
        let (mut micros, mut wrong) = (Vec::with_capacity(count), 0);
        for query in (0..count).map(|at| &all[at * all.len() / count]) {
            let [from, to] = [query.start, query.goal].map(|(x, z)| [x as f32, z as f32]);
            let request = Request::new(from, to).with_snap(0.0);
            let start = Instant::now();
            let answer = world.route(&request)?;
            micros.push(start.elapsed().as_secs_f64() * 1e6);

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
        Ok((micros, wrong))
    }
}
