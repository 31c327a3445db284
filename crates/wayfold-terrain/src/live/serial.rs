//! The serde forms of a live grid's requests and answers.

use glam::Vec2;
use serde::{Deserialize, Serialize, Serializer};
use wayfold_core::Profile;
use wayfold_core::internal::serde_checked;
use wayfold_core::internal::serial::{arrays, limit, yes};

use super::{LiveAnswer, LiveRequest, LiveRoute, LiveStatus, LiveWrap};

#[derive(Serialize, Deserialize)]
#[serde(remote = "LiveRequest", deny_unknown_fields)]
struct LiveRequestForm {
    #[serde(with = "arrays")]
    from: Vec2,
    #[serde(with = "arrays")]
    to: Vec2,
    #[serde(default)]
    profile: Profile,
    snap: Option<f32>,
    #[serde(with = "limit", default = "limit::none")]
    max_nodes: usize,
    #[serde(default)]
    partial: bool,
    #[serde(default = "yes")]
    smooth: bool,
}

serde_checked!(LiveRequest: LiveRequestForm, LiveRequest::validate);

impl Serialize for LiveRoute {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct LiveRoute<'a> {
            points: Vec<[f32; 2]>,
            wraps: &'a [LiveWrap],
            cost: f64,
            length: f64,
        }
        let points = self.points().iter().map(Vec2::to_array).collect();
        LiveRoute { points, wraps: self.wraps(), cost: self.cost(), length: self.length() }
            .serialize(out)
    }
}

impl Serialize for LiveAnswer {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct LiveAnswer<'a> {
            status: LiveStatus,
            route: Option<&'a LiveRoute>,
            partial: Option<&'a LiveRoute>,
            exact: bool,
            expanded: usize,
            #[serde(with = "arrays")]
            start: Option<Vec2>,
            #[serde(with = "arrays")]
            goal: Option<Vec2>,
        }
        let (&Self { status, exact, expanded, start, goal, .. }, route) = (self, self.route());
        LiveAnswer { status, route, partial: self.partial(), exact, expanded, start, goal }
            .serialize(out)
    }
}
