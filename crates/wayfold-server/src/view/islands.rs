//! The floors on which one agent can stand, with a colour for each island.
//!
//! The faces in view are sampled every few pixels, and the world is asked about each sample, so the
//! picture is of the chosen agent's size, keys and gates.

use std::collections::{BTreeMap, HashMap};

use wayfold_draw::{Color, DebugDraw};
use wayfold_query::core::glam::Vec3Swizzles;
use wayfold_query::core::{Bounds, GraphId, NodeId, Vec2, Vec3};
use wayfold_query::{Agent, Nearest, Request, Status};

use super::Context;
use super::faces::{height_on, triangles_near};
use crate::rejection::Rejection;

/// The least pixels between two samples, and the most samples across a view.
const PITCH: f32 = 4.0;
const MOST_ACROSS: f32 = 400.0;
/// How far above or below a face its walkable ground may be.
const STEP: f32 = 0.3;
const HOME: Color = Color::hex(0x81d3a7);
const OTHERS: [u32; 6] = [0xf5a277, 0xb482e1, 0x75c1f0, 0xebd664, 0xe480b4, 0xb39475];
/// Any more islands than this share a colour.
const MOST_ISLANDS: usize = 48;

/// `home` is the point whose island is green.
pub(super) fn draw(
    context: Context<'_>,
    canvas: &mut dyn DebugDraw,
    (view, scale): (Bounds, f32),
    agent: &Agent,
    home: Vec3,
) -> Result<(), Rejection> {
    let pitch = (PITCH / scale).max(view.size().xz().max_element() / MOST_ACROSS);
    let mut islands = Islands { context, agent, shores: vec![home], known: HashMap::new() };
    // Each is a row, its first and last column, and an island.
    let mut strips = Vec::<(u16, [u16; 2], usize)>::new();
    for ([row, column], mut points) in samples(context, view, pitch)? {
        context.allowance.check_time()?;
        points.sort_by(|a, b| b.y.total_cmp(&a.y));
        let Some(ground) = points.into_iter().find_map(|it| islands.ground_at(it)) else {
            continue;
        };
        let island = islands.number_of(ground)?;
        match strips.last_mut().filter(|it| (it.0, it.1[1] + 1, it.2) == (row, column, island)) {
            Some(strip) => strip.1[1] = column,
            None => strips.push((row, [column; 2], island)),
        }
    }
    canvas.layer("floors");
    strips.sort_by_key(|strip| strip.2);
    for (row, [first, last], island) in strips {
        let (color, meaning) = match island.checked_sub(1) {
            None => (HOME, "joined to A"),
            Some(other) => (Color::hex(OTHERS[other % OTHERS.len()]), "other islands"),
        };
        let corners = [[first, row], [first, row + 1], [last + 1, row + 1], [last + 1, row]];
        let site = |corner: [u16; 2]| view.min.xz() + pitch * Vec2::from(corner.map(f32::from));
        canvas.polygon(&corners.map(|it| Vec3::ZERO.with_xz(site(it))), color);
        canvas.legend(color, meaning);
    }
    Ok(())
}

/// By row and column, the points of the faces in view over the middle of each square.
fn samples(
    Context { world, allowance, .. }: Context<'_>,
    view: Bounds,
    pitch: f32,
) -> Result<BTreeMap<[u16; 2], Vec<Vec3>>, Rejection> {
    let mut samples = BTreeMap::<_, Vec<_>>::new();
    let square =
        |point: Vec3| ((point.clamp(view.min, view.max) - view.min).xz() / pitch).as_u16vec2();
    let graphs = world.graphs().filter(|it| it.has_floors() && it.bounds().intersects(&view));
    for face in graphs.filter_map(|it| it.solid()).flat_map(|it| triangles_near(it, view)) {
        let bounds = Bounds::around(face);
        if !bounds.intersects(&view) {
            continue;
        }
        allowance.check_time()?;
        let (first, last) = (square(bounds.min), square(bounds.max));
        for [row, column] in
            (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| [z, x]))
        {
            let site = view.min.xz() + pitch * (Vec2::new(column.into(), row.into()) + 0.5);
            if let Some(y) = height_on(face, site).filter(|y| (view.min.y..=view.max.y).contains(y))
            {
                samples.entry([row, column]).or_default().push(Vec3::new(site.x, y, site.y));
            }
        }
    }
    Ok(samples)
}

/// Numbers islands as they are met.
struct Islands<'a> {
    context: Context<'a>,
    agent: &'a Agent,
    /// A point of each.
    shores: Vec<Vec3>,
    known: HashMap<(GraphId, NodeId), usize>,
}

impl Islands<'_> {
    fn ground_at(&self, point: Vec3) -> Option<Nearest> {
        let nearest = self.context.world.nearest(point, STEP, self.agent).ok()??;
        (nearest.point.xz().distance(point.xz()) < 0.01).then_some(nearest)
    }

    fn number_of(&mut self, ground: Nearest) -> Result<usize, Rejection> {
        if let Some(&number) = self.known.get(&(ground.graph, ground.node)) {
            return Ok(number);
        }
        let mut number = 0;
        while let Some(&shore) = self.shores.get(number)
            && !(self.leads(ground.point, shore)? && self.leads(shore, ground.point)?)
        {
            number += 1;
        }
        if number == self.shores.len() && number < MOST_ISLANDS {
            self.shores.push(ground.point);
        }
        self.known.insert((ground.graph, ground.node), number);
        Ok(number)
    }

    fn leads(&self, from: Vec3, to: Vec3) -> Result<bool, Rejection> {
        let request = Request::new(from, to).with_agent(self.agent.clone());
        Ok(self.context.world.reachable(&request)? == Status::Found)
    }
}
