//! Routes and statuses as bytes, for a save game.

use std::ops::RangeInclusive;

use glam::Vec3;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::check;
use wayfold_core::{Cost, InvalidValue};
use wayfold_world::Stamp;

use crate::answer::{Dependency, Section};
use crate::{End, Leg, LegKind, Reason, Route, Status};

fn put_run<'a>(out: &'a mut Writer, points: &RangeInclusive<usize>) -> &'a mut Writer {
    out.put(&[*points.start(), *points.end()].map(|at| at as u32))
}

/// Some of `count` points.
fn get_run(input: &mut Reader<'_>, count: usize) -> Result<RangeInclusive<usize>, InvalidValue> {
    let [first, last] = input.get::<[u32; 2]>()?.map(|at| at as usize);
    check::that(first <= last && last < count, "the end of a leg", last, "a point of its route")?;
    Ok(first..=last)
}

/// It is read back as a route of no known snapshot, so its first check looks at all of it.
impl Store for Route {
    fn write(&self, out: &mut Writer) {
        out.put(&self.points).put(&self.nodes).put(&self.gates);
        out.put(&self.units.units()).put(&self.is_smoothed).put(&(self.legs.len() as u32));
        for Leg { kind, points, cost, length } in &self.legs {
            match kind {
                LegKind::Walk { graph } => out.put(&0u8).put(graph),
                LegKind::Link { link, kind } => out.put(&1u8).put(link).put(kind),
                LegKind::Wrap => out.put(&2u8),
            };
            put_run(out, points).put(cost).put(length);
        }
        out.put(&(self.sections.len() as u32));
        for Section { points, dependency } in &self.sections {
            match dependency {
                Dependency::Graph(id, nodes) => {
                    out.put(&0u8).put(id).put(&(nodes.start, nodes.end))
                }
                Dependency::Link(id, direction) => out.put(&1u8).put(id).put(direction),
                Dependency::Wrap => out.put(&2u8),
                Dependency::Line(id, is_given, nodes) if nodes.is_empty() => {
                    out.put(&3u8).put(id).put(is_given)
                }
                Dependency::Line(id, is_given, nodes) => {
                    out.put(&5u8).put(id).put(is_given).put(&(nodes.start, nodes.end))
                }
                Dependency::Stub(id) => out.put(&4u8).put(id),
            };
            put_run(out, points);
        }
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let (points, nodes, gates): (Vec<Vec3>, Vec<_>, _) = input.get()?;
        check::that(!points.is_empty(), "the number of a route's points", 0, "at least 1")?;
        points.iter().try_for_each(|&point| check::point("a route's point", point))?;
        let (units, is_smoothed) = (Cost::new(input.get()?), input.get()?);
        let legs = input.list(|input| {
            let kind = match input.variant("the kind of a leg", 3)? {
                0 => LegKind::Walk { graph: input.get()? },
                1 => LegKind::Link { link: input.get()?, kind: input.get()? },
                _ => LegKind::Wrap,
            };
            let points = get_run(input, points.len())?;
            Ok(Leg { kind, points, cost: input.get()?, length: input.get()? })
        })?;
        let get_nodes = |input: &mut Reader<'_>| {
            let (first, end) = input.get()?;
            let is_run = nodes.get(first..end).is_some();
            check::that(is_run, "the last node of a leg", end, "one of its route")
                .map(|()| first..end)
        };
        let sections = input.list(|input| {
            let dependency = match input.variant("the footing of a leg", 6)? {
                0 => Dependency::Graph(input.get()?, get_nodes(input)?),
                1 => Dependency::Link(input.get()?, input.get()?),
                2 => Dependency::Wrap,
                3 => Dependency::Line(input.get()?, input.get()?, 0..0),
                4 => Dependency::Stub(input.get()?),
                _ => Dependency::Line(input.get()?, input.get()?, get_nodes(input)?),
            };
            Ok(Section { dependency, points: get_run(input, points.len())? })
        })?;
        let stamp = Stamp::unknown();
        Ok(Self { points, legs, units, is_smoothed, gates, sections, nodes, stamp })
    }
}

impl Store for Status {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Found => out.put(&0u8),
            Self::OutOfBudget => out.put(&1u8),
            Self::OffWorld(end) => out.put(&2u8).put(&(*end == End::Goal)),
            Self::Unreachable(Reason::NoConnection) => out.put(&3u8),
            Self::Unreachable(Reason::Size) => out.put(&4u8),
            Self::Unreachable(Reason::OneWay) => out.put(&5u8),
            Self::Unreachable(Reason::Gates { gates }) => out.put(&6u8).put(gates),
            Self::Unreachable(Reason::Links { links, kinds, gates }) => {
                out.put(&7u8).put(links).put(kinds).put(gates)
            }
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(Self::Unreachable(match input.variant("a status", 8)? {
            0 => return Ok(Self::Found),
            1 => return Ok(Self::OutOfBudget),
            2 => return Ok(Self::OffWorld(if input.get()? { End::Goal } else { End::Start })),
            3 => Reason::NoConnection,
            4 => Reason::Size,
            5 => Reason::OneWay,
            6 => Reason::Gates { gates: input.get()? },
            _ => Reason::Links { links: input.get()?, kinds: input.get()?, gates: input.get()? },
        }))
    }
}
