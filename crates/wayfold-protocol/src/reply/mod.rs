//! What a reply says. A key with nothing to say is left out.

mod changes;
mod explain;
mod outcome;
mod residency;
mod reused;
mod sketch;

pub(crate) use changes::{Edited, Saved};
pub(crate) use explain::Cause;
pub(crate) use outcome::{Outcome, timed};
pub(crate) use residency::Residency;
pub(crate) use reused::{Reused, Steps, alternatives, matrix};
pub(crate) use sketch::Sketch;

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;
use wayfold_core::{LinkId, Vec3};
use wayfold_query::{Answer, End, Hindrance, LegKind, Nearest, Plan, Route, Status, World};

use crate::search::Search;
use crate::{Fault, Refusal};

pub(crate) type Point = [f32; 3];

/// The reply to one request. It serializes as one object.
#[derive(Serialize)]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(flatten)]
    body: Body,
    #[serde(skip)]
    spent: f64,
    /// What was spent, if that is to be shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    micros: Option<f64>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Body {
    Error {
        #[serde(serialize_with = "as_text")]
        error: Refusal,
    },
    /// It is an error too, so that no caller takes an edit for made.
    NotLoaded {
        status: &'static str,
        sectors: Vec<[u32; 2]>,
        #[serde(serialize_with = "as_text")]
        error: Refusal,
    },
    Path(Box<Searched<Way>>),
    Plan(Box<Searched<Portals>>),
    Reused(Box<Reused>),
    Reachable {
        reachable: bool,
        #[serde(flatten)]
        verdict: Verdict,
    },
    Nearest {
        status: &'static str,
        #[serde(flatten)]
        spot: Option<Spot>,
    },
    Explain {
        open: bool,
        cause: Option<Cause>,
    },
    Raycast {
        clear: bool,
        hit: Option<Point>,
    },
    Random {
        status: &'static str,
        point: Option<Point>,
    },
    Table {
        table: Box<RawValue>,
    },
    Draw(Sketch),
    Sectors(Residency),
    Edit(Edited),
    Save(Saved),
    Spawn(Verdict),
    Order(Verdict),
    Despawn {
        removed: bool,
    },
    Trees {
        trees: usize,
    },
    Step {
        agents: Vec<Report>,
        /// Why some sectors of a streamed world could not be read.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        unreadable: Vec<String>,
    },
}

#[derive(Serialize)]
pub(crate) struct Verdict {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    /// The end that is off the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<&'static str>,
}

#[derive(Default, Serialize)]
struct Reason {
    kind: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gates: Vec<String>,
    /// Where the way is narrowest, and the radius that passes there.
    #[serde(skip_serializing_if = "Option::is_none")]
    narrowest: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    radius: Option<f32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    obstacles: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Searched<T> {
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(flatten)]
    way: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_moved: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal_moved: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<bool>,
    expanded: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    slices: Option<u64>,
}

#[derive(Serialize)]
pub(crate) struct Way {
    cost: f64,
    length: f64,
    points: Vec<Point>,
    links: Vec<String>,
    legs: Vec<Leg>,
    smoothed: bool,
}

#[derive(Serialize)]
struct Leg {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<u64>,
    first: usize,
    last: usize,
    cost: f64,
    length: f64,
}

#[derive(Serialize)]
pub(crate) struct Portals {
    cost: f64,
    regions: Vec<u32>,
    portals: Vec<Point>,
}

#[derive(Serialize)]
pub(crate) struct Spot {
    /// Where the place comes to stand.
    point: Point,
    graph: Option<String>,
    /// Where its node is.
    node: Point,
    moved: f32,
}

/// One follower, in a reply to `step`.
#[derive(Serialize)]
pub(crate) struct Report {
    pub(crate) name: String,
    pub(crate) position: Point,
    pub(crate) velocity: Point,
    pub(crate) heading: Point,
    pub(crate) state: &'static str,
    pub(crate) radius: f32,
    /// The links that it reached in these steps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<String>,
    /// Why it is blocked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cause: Option<String>,
    /// The name of the one that is in its way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) blocked_by: Option<String>,
    /// Whether it travels without the ground of a streamed world.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) far: bool,
    /// The sectors that it waits for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lacking: Vec<[u32; 2]>,
}

impl Reply {
    pub(crate) fn new(id: Option<Value>, outcome: Outcome) -> Self {
        let (body, spent) = outcome.unwrap_or_else(|error| (Body::refused(error), 0.0));
        Self { id, body, spent, micros: None }
    }

    /// Whether it has `micros`: the time in the library, without JSON. By default it has not.
    #[must_use]
    pub fn with_timing(self, timing: bool) -> Self {
        Self { micros: timing.then_some(self.spent), ..self }
    }

    /// Why the request was refused, if it was.
    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.body {
            Body::Error { error } | Body::NotLoaded { error, .. } => Some(error),
            _ => None,
        }
    }
}

impl fmt::Debug for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

fn as_text<S: Serializer>(refusal: &Refusal, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(refusal)
}

impl Body {
    fn refused(error: Refusal) -> Self {
        if error.fault != Fault::NotLoaded {
            return Self::Error { error };
        }
        let sectors = error.sectors.iter().map(|&sector| sector.into()).collect();
        Self::NotLoaded { status: "not_loaded", sectors, error }
    }

    pub(crate) fn path(
        world: &World,
        search: &Search,
        answer: &Answer,
        slices: Option<u64>,
    ) -> Self {
        let searched = Searched::new(world, search, answer, |route| Way::new(world, route));
        Self::Path(Box::new(Searched { slices, ..searched }))
    }

    pub(crate) fn plan(world: &World, search: &Search, answer: &Answer<Plan>) -> Self {
        Self::Plan(Box::new(Searched::new(world, search, answer, |plan| Portals {
            cost: plan.cost,
            regions: plan.regions.iter().map(|region| region.0).collect(),
            portals: plan.portals.iter().map(Vec3::to_array).collect(),
        })))
    }

    pub(crate) fn reachable(world: &World, search: &Search, status: &Status) -> Self {
        Self::Reachable {
            reachable: *status == Status::Found,
            verdict: Verdict::of_search(world, search, status),
        }
    }

    pub(crate) fn nearest(world: &World, nearest: Option<Nearest>) -> Self {
        let spot = nearest.map(|nearest| Spot {
            point: nearest.point.into(),
            graph: world.graph_name(nearest.graph).map(String::from),
            node: nearest.position.into(),
            moved: nearest.moved,
        });
        Self::Nearest { status: found_or_off_world(spot.is_some()), spot }
    }

    pub(crate) fn raycast(hit: Option<Vec3>) -> Self {
        Self::Raycast { clear: hit.is_none(), hit: hit.map(Point::from) }
    }

    pub(crate) fn random(point: Option<Vec3>) -> Self {
        Self::Random { status: found_or_off_world(point.is_some()), point: point.map(Point::from) }
    }
}

fn found_or_off_world(is_found: bool) -> &'static str {
    if is_found { Status::Found } else { Status::OffWorld(End::Start) }.name()
}

impl<T> Searched<T> {
    fn new<W>(
        world: &World,
        search: &Search,
        answer: &Answer<W>,
        describe: impl FnOnce(&W) -> T,
    ) -> Self {
        let moved = |end: Option<Nearest>| end.map(|end| end.moved).filter(|&moved| moved > 0.0);
        Self {
            verdict: Verdict::of_search(world, search, &answer.status),
            way: answer.route().or(answer.partial()).map(describe),
            goal: answer.goal_index.filter(|_| search.has_goals),
            start_moved: moved(answer.start),
            goal_moved: moved(answer.goal),
            exact: answer.route().map(|_| answer.exact),
            expanded: answer.expanded,
            slices: None,
        }
    }
}

/// Whether a request's goals are within three sectors of its start, in a streamed world. The search for a narrow place has no
/// levels, so between ends that are farther apart it might take more sectors than a request may.
fn is_nearby(world: &World, request: &wayfold_query::Request) -> bool {
    world.sector_grid().is_none_or(|grid| {
        let start = grid.sector_at(request.start().point());
        let mut goals = request.goals().map(|goal| grid.sector_at(goal.point()));
        goals.all(|goal| goal.column.abs_diff(start.column).max(goal.row.abs_diff(start.row)) <= 3)
    })
}

impl Verdict {
    /// With what hinders the agent, if that is its width or obstacles.
    fn of_search(world: &World, search: &Search, status: &Status) -> Self {
        let mut verdict = Self::new(world, status);
        if let Some(reason) = &mut verdict.reason
            && (*status != Status::Unreachable(wayfold_query::Reason::Size)
                || is_nearby(world, &search.request))
            && let Ok(Hindrance { narrowest, obstacles, .. }) = world.hindrance(&search.request)
        {
            (reason.narrowest, reason.radius) =
                narrowest.map(|it| (it.point.into(), it.radius)).unzip();
            let obstacles = obstacles.into_iter().filter_map(|id| world.obstacle(id));
            reason.obstacles =
                obstacles.map(|it| it.name().unwrap_or("obstacle").to_owned()).collect();
        }
        verdict
    }

    pub(crate) fn new(world: &World, status: &Status) -> Self {
        let (reason, end) = match status {
            Status::Unreachable(reason) => (Some(Reason::new(world, reason)), None),
            Status::OffWorld(End::Start) => (None, Some("start")),
            Status::OffWorld(End::Goal) => (None, Some("goal")),
            Status::Found | Status::OutOfBudget => (None, None),
        };
        Self { status: status.name(), reason, end }
    }
}

impl Reason {
    fn new(world: &World, reason: &wayfold_query::Reason) -> Self {
        use wayfold_query::Reason::{Gates, Links, NoConnection, OneWay, Size};
        let of_kind = |kind| Self { kind, ..Self::default() };
        match reason {
            NoConnection => of_kind("no_connection"),
            Size => of_kind("size"),
            OneWay => of_kind("one_way"),
            Gates { gates, .. } => Self { gates: gates.clone(), ..of_kind("gate") },
            Links { links, kinds, gates, .. } => Self {
                kind: "link_kind",
                kinds: kinds.kinds().map(|kind| kind.name()).collect(),
                links: links.iter().map(|&link| link_name(world, link)).collect(),
                gates: gates.clone(),
                ..Self::default()
            },
            _ => of_kind("other"),
        }
    }
}

impl Way {
    pub(crate) fn new(world: &World, route: &Route) -> Self {
        Self {
            cost: route.cost(),
            length: route.length(),
            points: route.points().iter().map(Vec3::to_array).collect(),
            links: route.links().map(|link| link_name(world, link)).collect(),
            legs: route.legs().iter().map(|leg| Leg::new(world, leg)).collect(),
            smoothed: route.is_smoothed(),
        }
    }
}

impl Leg {
    fn new(world: &World, leg: &wayfold_query::Leg) -> Self {
        let (graph, link) = match leg.kind {
            LegKind::Walk { graph, .. } => (world.graph_name(graph), None),
            LegKind::Link { link, .. } => (None, world.link(link)),
            _ => (None, None),
        };
        Self {
            kind: leg.kind.name(),
            graph: graph.map(String::from),
            link: link.and_then(|attached| attached.link.name.clone()),
            data: link.map(|attached| attached.link.data),
            first: *leg.points.start(),
            last: *leg.points.end(),
            cost: leg.cost,
            length: leg.length,
        }
    }
}

/// A link with no name goes by its kind.
pub(crate) fn link_name(world: &World, link: LinkId) -> String {
    let link = world.link(link).map(|attached| &attached.link);
    link.map_or("", |link| link.name.as_deref().unwrap_or(link.kind.name())).into()
}
