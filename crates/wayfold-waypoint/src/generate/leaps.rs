//! Drops off ledges, and jumps over gaps.

use glam::Vec3;
use wayfold_core::{Limits, LinkKind, NodeId};
use wayfold_solid::internal::{SolidQuery, Track};

use super::rims::{self, Rim};
use super::site::{Site, Spot};
use crate::Connection;
use crate::bake::Gauge;
use crate::door::first_door;

/// The straight stretches that stand for the arc of a jump.
const CHORDS: u8 = 8;

/// The drops and the jumps that the settings ask for. Each is one-way.
pub(super) fn find(site: &mut Site<'_>) -> Vec<Connection> {
    type Finder = fn(&Site<'_>, &Rim) -> Option<Spot>;
    let kinds: [(_, _, Finder); 2] = [
        (LinkKind::Drop, site.settings.max_drop, drop_from),
        (LinkKind::Jump, site.settings.max_jump, jump_from),
    ];
    let (mut brinks, mut connections) = (None, Vec::new());
    for (kind, _, find_landing) in kinds.into_iter().filter(|kind| kind.1 > 0.0) {
        let brinks = brinks.get_or_insert_with(|| rims::brinks(site, |_, _| true));
        rims::spread(site, brinks, |site, rim| {
            let Some(landing) = find_landing(site, &rim) else { return false };
            let Some(limits) = flight(site, &rim, landing.feet, kind) else { return false };
            let [from, to] = [rim.inside, landing].map(|spot| NodeId(site.add(spot)));
            connections.push(Connection::new(kind, from, to).one_way().with_limits(limits));
            true
        });
    }
    connections
}

/// The floor at this distance out from the edge, from a step above it to `below` under it.
fn floor_out(site: &Site<'_>, rim: &Rim, distance: f32, below: f32) -> Option<Vec3> {
    let point = rim.edge + rim.outward * distance;
    Some(point.with_y(site.solids.floor(point, site.agent.max_step, below, site.agent)?))
}

fn drop_from(site: &Site<'_>, rim: &Rim) -> Option<Spot> {
    let landing = floor_out(site, rim, rims::overhang(site), site.settings.max_drop)?;
    site.spot(landing).filter(|_| rim.edge.y - landing.y > site.agent.max_step)
}

/// The first floor ahead that stands more than a step over what lies at the foot of the ledge.
fn jump_from(site: &Site<'_>, rim: &Rim) -> Option<Spot> {
    let (stride, step) = (site.floors.side(), site.agent.max_step);
    let foot = floor_out(site, rim, stride, f32::INFINITY).map_or(f32::NEG_INFINITY, |foot| foot.y);
    let widest = site.settings.max_jump.min(site.solids.bounds.size().with_y(0.0).length());
    let far_side = (2..=(widest / stride).ceil() as u32).find_map(|strides| {
        let distance = (strides as f32 * stride).min(widest);
        floor_out(site, rim, distance, site.settings.max_drop.max(step))
            .filter(|floor| floor.y > foot + step)
    })?;
    let run_out = site.walk(far_side, rim.outward * site.agent.radius.max(stride));
    site.spot(run_out.arrived().then(|| run_out.end())?)
}

/// The agents that can go out from the rim, level for a drop and in an arc for a jump, and then
/// come straight down on `landing`.
fn flight(site: &Site<'_>, rim: &Rim, landing: Vec3, kind: LinkKind) -> Option<Limits> {
    let Site { solids, agent, gauge, .. } = *site;
    let track = rim.track(site, (landing - rim.edge).dot(rim.outward));
    if first_door(site.doors, &track, agent).is_some() {
        return None;
    }
    let (shaft, fall) = (Track::at(landing), rim.edge.y - landing.y);
    let mut out = site.limits(&track).next()?;
    if kind == LinkKind::Jump {
        let gauge = Gauge { max_radius: 0.5 * out.width, ..gauge };
        let [widest, _] = gauge.limits(solids, &arc(rim.edge, landing));
        out = out.and(widest?);
    }
    let clearance = solids.clearance(&shaft, out.headroom + fall.max(0.0), gauge.max_radius, agent);
    let down = Limits::new(2.0 * clearance.max(agent.radius), f32::INFINITY, 0.0, 0.0);
    gauge.fits(clearance).then(|| out.and(down))
}

/// The path of the feet from `edge` to the same height over `landing`, taking off at 45 degrees,
/// which is the jump that takes the least speed.
fn arc(edge: Vec3, landing: Vec3) -> Track {
    let mut track = Track::new(edge, landing);
    for chord in 1..=CHORDS {
        let share = f32::from(chord) / f32::from(CHORDS);
        let distance = share * track.length;
        track.advance(distance, track.height, edge.y + distance * (1.0 - share));
    }
    track
}
