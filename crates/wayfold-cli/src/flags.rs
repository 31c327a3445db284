//! The keys of a `path` request, as flags. They become that JSON request, so the two cannot differ.

use clap::{ArgAction, Args};
use serde_json::{Map, Value, json};
use wayfold_protocol::internal::{BadRequest, Fields, Search};

/// Who is going.
#[derive(Args)]
#[command(next_help_heading = "The agent")]
pub(crate) struct AgentFlags {
    /// One of the scene's profiles
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// A radius in place of the profile's
    #[arg(long, value_name = "METRES", value_parser = number)]
    radius: Option<f64>,
    /// The keys that it holds
    #[arg(long, alias = "key", value_name = "KEY,...", value_delimiter = ',')]
    keys: Vec<String>,
    /// The distance that it prefers to keep from what blocks it
    #[arg(long, value_name = "METRES", value_parser = number)]
    clearance: Option<f64>,
    /// The kinds of link that it cannot use
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    forbid: Vec<String>,
    /// The highest fall that it takes
    #[arg(long, value_name = "METRES", value_parser = number)]
    max_drop: Option<f64>,
    /// The states of gates, for this request alone
    #[arg(long, alias = "gate", value_name = "NAME=open|shut,...", value_delimiter = ',', value_parser = gate)]
    gates: Vec<(String, bool)>,
}

impl AgentFlags {
    pub(crate) fn fields(&self) -> Fields {
        let Self { profile, radius, keys, clearance, forbid, max_drop, gates } = self;
        let gates: Map<_, _> =
            gates.iter().map(|(name, open)| (name.clone(), Value::Bool(*open))).collect();
        Fields::from_iter([
            ("profile", json!(profile)),
            ("radius", json!(radius)),
            ("clearance", json!(clearance)),
            ("keys", json!(keys)),
            ("forbid", json!(forbid)),
            ("max_drop", json!(max_drop)),
            ("gates", json!(gates)),
        ])
    }
}

/// Where from, where to, and how to search.
#[derive(Args)]
#[command(next_help_heading = "The route")]
pub(crate) struct RouteFlags {
    /// The start; X,Z means on the terrain
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "to")]
    from: Option<Numbers>,
    /// The goal; give several to go to the cheapest
    #[arg(long, alias = "goals", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "from")]
    to: Vec<Numbers>,
    /// How far an end may be moved onto walkable ground [default: two cells, and at least 2]
    #[arg(long, value_name = "METRES", value_parser = number)]
    snap: Option<f64>,
    /// Stop at any node this near a goal
    #[arg(long, value_name = "METRES", value_parser = number)]
    range: Option<f64>,
    /// regions, astar or dijkstra [default: regions]
    #[arg(long, value_name = "NAME")]
    search: Option<String>,
    /// landmarks, octile, euclidean, manhattan or none [default: landmarks]
    #[arg(long, value_name = "NAME")]
    estimator: Option<String>,
    /// Multiplies the estimate: quicker, and at most this many times as dear
    #[arg(long, value_parser = number)]
    weight: Option<f64>,
    /// Give up rather than expand more nodes than this
    #[arg(long, value_name = "N")]
    max_nodes: Option<u64>,
    /// If there is no route, give the way toward the goal
    #[arg(long)]
    partial: bool,
    /// Search in resumable slices of this much work: about a node a unit
    #[arg(long, value_name = "N")]
    slice: Option<u64>,
    /// False gives every node, and the cost on the graph [default: true]
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, num_args = 0..=1, default_missing_value = "true")]
    smooth: Option<bool>,
}

impl RouteFlags {
    pub(crate) fn has_ends(&self) -> bool {
        self.from.is_some()
    }

    pub(crate) fn search(&self, agent: &AgentFlags) -> Result<Search, BadRequest> {
        let Self {
            from,
            to,
            snap,
            range,
            search,
            estimator,
            weight,
            max_nodes,
            partial,
            slice,
            smooth,
        } = self;
        let mut fields = agent.fields();
        fields.extend([
            ("from", json!(from)),
            if let [to] = &to[..] { ("to", json!(to)) } else { ("goals", json!(to)) },
            ("snap", json!(snap)),
            ("range", json!(range)),
            ("search", json!(search)),
            ("estimator", json!(estimator)),
            ("weight", json!(weight)),
            ("max_nodes", json!(max_nodes)),
            ("partial", json!(partial)),
            ("slice", json!(slice)),
            ("smooth", json!(smooth)),
        ]);
        Search::take(&mut fields)
    }
}

/// Not a `Vec`, which clap would take for a flag that is given many times.
pub(crate) type Numbers = Box<[f64]>;

pub(crate) fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("{text:?} is not a finite number"))
}

fn list(text: &str) -> Result<Numbers, String> {
    text.trim_matches(['[', ']', '(', ')']).split(',').map(number).collect()
}

pub(crate) fn point(text: &str) -> Result<Numbers, String> {
    let point = list(text)?;
    matches!(point.len(), 2 | 3).then_some(point).ok_or_else(|| "a point is X,Y,Z or X,Z".into())
}

/// Parses `N` numbers with commas between them.
pub(crate) fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let numbers = <[f64; N]>::try_from(&list(text)?[..]);
    Ok(numbers.map_err(|_| format!("expected {N} numbers"))?.map(|number| number as f32))
}

fn gate(text: &str) -> Result<(String, bool), &'static str> {
    match text.rsplit_once('=') {
        Some((name, "open" | "true")) => Ok((name.into(), true)),
        Some((name, "shut" | "closed" | "false")) => Ok((name.into(), false)),
        _ => Err("expected NAME=open or NAME=shut"),
    }
}
