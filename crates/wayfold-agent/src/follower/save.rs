//! A follower in a save game.

use glam::{DVec3, Vec3};
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::{check, store_fields};
use wayfold_core::{InvalidValue, LinkKind};
use wayfold_query::link::AttachedLink;
use wayfold_query::{Place, Request, World};

use super::Follower;
use super::errand::{Errand, Goal};
use crate::motion::Passage;
use crate::save::{self, Restoring, check_sane};
use crate::track::Way;
use crate::{Cause, FollowerId, Loss, Stuck};

const TAG: &[u8; 8] = b"wfFollow";
/// A link with no name is known by its kind, and by having its ends within this many metres.
const SAME_END: f32 = 0.5;

/// The link that a follower is on, in terms that last through a new bake.
struct Crossing {
    name: Option<String>,
    kind: LinkKind,
    /// Where it got on, and where it gets off.
    ends: [Vec3; 2],
    /// Whether that is from the link's `to` to its `from`.
    is_backward: bool,
    passage: Passage,
}

store_fields!(nested Crossing { name, kind, ends, is_backward, passage }, |it: &Self| {
    it.ends.into_iter().try_for_each(|end| check::point("the end of a link", end))
});

impl Follower {
    /// All of its state, for a save game. `world` is the snapshot that is saved with it.
    pub fn to_bytes(&self, world: &World) -> Vec<u8> {
        save::seal(TAG, world, |out| self.write(world, out))
    }

    /// A follower that was [saved](Self::to_bytes), and what it has lost.
    ///
    /// In a world equal to the one that it was saved with, it goes on just as the first would have,
    /// to the bit. In another bake it keeps its position, agent, gait, goal and the link that it is
    /// on, and plans again. Damaged bytes are refused.
    pub fn from_bytes(bytes: &[u8], world: &World) -> Result<(Self, Vec<Loss>), InvalidValue> {
        save::open(TAG, bytes, world, Self::read)
    }

    pub(crate) fn write(&self, world: &World, out: &mut Writer) {
        let Self { agent, motion, errand, .. } = self;
        out.nested(|out| {
            out.put(&motion.position).put(&motion.gait).put(&**agent).put(&agent.has_link_cost());
            out.put(&errand.place()).put(&errand.rest.is_some()).put(&self.crossing(world));
            out.put(&!motion.track.is_empty());
            match &errand.goal {
                Some(Goal::Field(field, _)) => {
                    out.put(&true).nested(|out| field.request().write(out));
                    out.put(&field.is_stale(world))
                }
                _ => out.put(&false),
            };
            // A route on a live grid means nothing in a world.
            out.nested(|out| {
                if errand.live.is_none() {
                    self.write_detail(world, out);
                }
            });
        });
    }

    pub(crate) fn read<'a>(
        input: &mut Reader<'a>,
        restoring: &mut Restoring<'a>,
    ) -> Result<(Self, Vec<Loss>), InvalidValue> {
        input.nested(|input| {
            let (position, gait, agent, had_link_cost): (DVec3, _, _, bool) = input.get()?;
            let (place, has_arrived, crossing, had_plan): (Option<Place>, _, _, bool) =
                input.get()?;
            check::point("a goal", place.map_or(Vec3::ZERO, |place| place.point()))?;
            let mut gist = Self { agent: Box::new(agent), ..Self::new(position.as_vec3(), gait)? };
            (gist.motion.position, gist.errand.goal) = (position, place.map(Goal::Place));

            let mut losses = Vec::from_iter(had_link_cost.then_some(Loss::LinkCost));
            if input.get()? {
                let (field, was_stale): (_, bool) = (restoring.field(input.blob()?)?, input.get()?);
                losses.extend((was_stale || field.is_none()).then_some(Loss::Field));
                gist.errand.goal = field.map(|it| Goal::Field(it, place)).or(gist.errand.goal);
            }
            let (world, detail) = (restoring.world, input.blob()?);
            if restoring.has_detail && !detail.is_empty() {
                let mut whole = gist.clone();
                if Reader::whole(detail, |input| whole.read_detail(world, input))? {
                    return Ok((whole, losses));
                }
            }
            losses.extend(had_plan.then_some(Loss::Plan));
            gist.resume(world, has_arrived, crossing, &mut losses);
            Ok((gist, losses))
        })
    }

    fn crossing(&self, world: &World) -> Option<Crossing> {
        let (passage, track) = (self.motion.passage?, &self.motion.track);
        let Way::Link(id, kind) = track.marks[track.next].way else { return None };
        let (link, ends) = (world.link(id), track.line(track.next).map(|end| end.as_vec3()));
        let is_backward = link.is_some_and(|link| {
            let off = |end: Vec3| world.terrain().map_or(end, |it| it.nearest_copy(end, ends[0]));
            off(link.to.point).distance(ends[0]) < off(link.from.point).distance(ends[0])
        });
        let name = link.and_then(|attached| attached.link.name.clone());
        Some(Crossing { name, kind, ends, is_backward, passage })
    }

    /// Takes up its errand from its gist alone.
    fn resume(
        &mut self,
        world: &World,
        has_arrived: bool,
        crossing: Option<Crossing>,
        losses: &mut Vec<Loss>,
    ) {
        if let Some(crossing) = crossing
            && !self.get_back_on(world, &crossing)
        {
            self.motion.position = crossing.ends[0].as_dvec3();
            losses.push(Loss::Link(crossing.name));
        }
        match world.nearest(self.position(), world.snap_distance(), &self.agent) {
            Err(error) => losses.push(Loss::Agent(error)),
            Ok(None) if self.motion.passage.is_none() => losses.push(Loss::Ground),
            Ok(_) => {}
        }
        let errand = &mut self.errand;
        errand.is_due = errand.goal.is_some() && !has_arrived;
        if has_arrived {
            (errand.planned, errand.rest) = (errand.place(), Some([self.motion.position; 2]));
        }
    }

    /// Puts it as far along the same link of this world as it was, if there is one.
    fn get_back_on(&mut self, world: &World, crossing: &Crossing) -> bool {
        let ends_of = |link: &AttachedLink| match crossing.is_backward {
            true => [link.to.point, link.from.point],
            false => [link.from.point, link.to.point],
        };
        let [from, to] = crossing.ends;
        let moved = |link| from.distance(ends_of(link)[0]).max(to.distance(ends_of(link)[1]));
        let same = world.links().filter(|(_, it)| {
            it.link.name == crossing.name
                && (it.link.name.is_some() || it.link.kind == crossing.kind && moved(it) < SAME_END)
        });
        let Some((id, link)) = same.min_by(|a, b| moved(a.1).total_cmp(&moved(b.1))) else {
            return false;
        };
        let (motion, [start, end]) = (&mut self.motion, ends_of(link));
        let share = (motion.point() - from).dot(to - from) / from.distance_squared(to).max(1e-12);
        motion.position += (start - from).lerp(end - to, share.clamp(0.0, 1.0)).as_dvec3();
        motion.track.begin(start.as_dvec3(), end.as_dvec3(), None);
        motion.track.marks[1].way = Way::Link(id, link.link.kind);
        motion.passage = Some(crossing.passage);
        true
    }

    fn write_detail(&self, world: &World, out: &mut Writer) {
        let errand = &self.errand;
        self.motion.write_detail(out);
        // A loaded world may count its versions afresh.
        let has_seen = self.walker.as_ref().is_some_and(|walker| walker.is_of(world));
        out.put(&[has_seen, errand.version == world.version()]).put(&self.velocity);
        out.put(&[errand.is_due, errand.falls_short, errand.is_spoilt]);
        out.put(&(errand.planned, errand.pause, errand.failures, errand.cost)).put(&errand.rest);
        out.put(&errand.course.as_deref().cloned())
            .put(&errand.stretches)
            .put(&errand.stuck.is_some());
        if let Some(Stuck { place, cause }) = errand.stuck.as_deref() {
            match (cause, out.put(place)) {
                (Cause::NoRoute(status), out) => out.put(&0u8).put(status),
                (Cause::Closed(why), out) => out.put(&1u8).put(why),
                (Cause::Tree(place), out) => out.put(&2u8).put(place),
                (Cause::Follower(id), out) => out.put(&3u8).put(&id.0),
                (Cause::Refused(_), out) => out.put(&4u8),
                (Cause::Held | Cause::NoLiveRoute(_), out) => out.put(&5u8),
            };
        }
    }

    /// False if this world turns out not to be the one that it was saved with.
    fn read_detail(&mut self, world: &World, input: &mut Reader<'_>) -> Result<bool, InvalidValue> {
        self.motion.read_detail(input)?;
        let mut errand = Errand { goal: self.errand.goal.take(), ..Errand::default() };
        let [has_seen, has_planned_here]: [bool; 2] = input.get()?;
        errand.version = world.version().wrapping_sub((!has_planned_here).into());
        self.velocity = input.get()?;
        [errand.is_due, errand.falls_short, errand.is_spoilt] = input.get()?;
        (errand.planned, errand.pause, errand.failures, errand.cost) = input.get()?;
        errand.rest = input.get()?;
        errand.course = input.get::<Option<_>>()?.map(Box::new);
        errand.stretches = input.get()?;
        if input.get()? {
            let (place, cause) = (input.get()?, self.read_cause(world, errand.planned, input)?);
            errand.stuck = Some(Box::new(Stuck { place, cause }));
        }

        let (track, rest) = (&self.motion.track, errand.rest.unwrap_or_default());
        check_sane("a place of rest", rest.iter().flat_map(DVec3::to_array))?;
        check_sane("a velocity", self.velocity.extend(errand.pause).to_array())?;
        let mut end = errand.stretches.first().map_or(0, |stretch| stretch.0);
        let are_joined = errand.stretches.iter().all(|(first, route)| {
            *first == std::mem::replace(&mut end, first.saturating_add(route.points().len() - 1))
        });
        let fits = end < track.marks.len() - usize::from(track.is_cut)
            || errand.stretches.is_empty() && errand.course.is_none();
        check::that(are_joined && fits, "a follower's plan", "off its track", "on it")?;

        let mut routes = errand.stretches.iter_mut();
        let holds = !has_seen
            || errand.is_spoilt
            || routes.all(|(_, route)| world.vouch_for(route, &self.agent) == Ok(true));
        self.walker = has_seen.then(|| world.walker(&self.agent).ok()).flatten();
        self.errand = errand;
        Ok(holds && self.walker.is_some() == has_seen)
    }

    fn read_cause(
        &self,
        world: &World,
        goal: Option<Place>,
        input: &mut Reader<'_>,
    ) -> Result<Cause, InvalidValue> {
        Ok(match input.variant("the cause of being stuck", 6)? {
            0 => Cause::NoRoute(input.get()?),
            1 => Cause::Closed(input.get()?),
            2 => Cause::Tree(input.get()?),
            3 => Cause::Follower(FollowerId(input.get()?)),
            // An error has no bytes, but the world gives it again.
            4 => {
                let request = Request::new(self.position(), goal.unwrap_or(self.position().into()));
                let error = world.plan(&request.with_agent(self.agent().clone())).err();
                error.map_or(Cause::Held, Cause::Refused)
            }
            _ => Cause::Held,
        })
    }
}
