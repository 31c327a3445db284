//! The forms of this crate's own types. Those with private fields have theirs beside them.

use std::sync::Arc;

use glam::Vec2;
use slotmap::{Key, KeyData};

use super::plain::store_as;
use super::{Reader, Store, Writer};
use crate::Cost;
use crate::{
    Access, AreaId, Bounds, Direction, Edge, EdgeList, GateId, GraphId, InvalidValue, Limits,
    LinkId, LinkKind, LinkKinds, NodeId, Obstacle, ObstacleId, OccluderId, OrientedBox, Profile,
    RegionId, Shape, store_fields,
};

fn bits_of(key: &impl Key) -> u64 {
    key.data().as_ffi()
}

fn key_of<K: Key>(bits: u64) -> K {
    KeyData::from_ffi(bits).into()
}

store_as! {
    GraphId: bits_of, key_of;
    LinkId: bits_of, key_of;
    ObstacleId: bits_of, key_of;
    OccluderId: bits_of, key_of;
    Cost: |cost: &Cost| cost.units(), Cost::new;
    LinkKinds: LinkKinds::bits, LinkKinds::from_bits_truncate;
    Direction: |way: &Direction| *way == Direction::Backward,
        |is_back| if is_back { Direction::Backward } else { Direction::Forward };
}

store_fields!(NodeId { 0 });
store_fields!(RegionId { 0 });
store_fields!(GateId { 0 });

store_fields!(Bounds { min, max });
store_fields!(OrientedBox { center, size, rotation }, OrientedBox::validate);
store_fields!(Limits { width, headroom, step, slope }, Limits::validate);
store_fields!(nested Access { keys, forbidden, max_drop, gates });

impl Store for AreaId {
    fn write(&self, out: &mut Writer) {
        out.put(&self.0);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let written = Self(input.get()?);
        input.area(written)
    }
}

/// By name, so that the kinds may be reordered and added to.
impl Store for LinkKind {
    fn write(&self, out: &mut Writer) {
        out.blob(self.name().as_bytes());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.get::<String>()?.parse()
    }
}

impl Store for Profile {
    fn write(&self, out: &mut Writer) {
        out.nested(|out| {
            out.put(&[self.radius, self.height, self.max_step, self.max_slope]);
            out.put(&[self.climb_cost, self.clearance, self.clearance_cost, self.max_wade]);
            out.put(&self.area_costs().collect::<Vec<_>>()).list(self.forbidden_areas());
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let mut it = Self::DEFAULT;
            [it.radius, it.height, it.max_step, it.max_slope] = input.get()?;
            [it.climb_cost, it.clearance, it.clearance_cost, it.max_wade] = input.get()?;
            let (costs, forbidden): (Vec<_>, Vec<_>) = input.get()?;
            it = costs.into_iter().fold(it, |it, (area, cost)| it.with_area_cost(area, cost));
            it = forbidden.into_iter().fold(it, Self::forbid_area);
            it.validate().map(|()| it)
        })
    }
}

impl Store for Obstacle {
    fn write(&self, out: &mut Writer) {
        out.nested(|out| {
            match self.shape() {
                Shape::Box(solid) => out.put(&0u8).put(solid),
                Shape::Circle { center, radius, height } => {
                    out.put(&1u8).put(center).put(radius).put(height)
                }
                Shape::Polygon { center, corners, height } => {
                    out.put(&2u8).put(center).put(corners).put(height)
                }
            };
            out.put(&self.name().map(String::from));
        });
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| {
            let obstacle = match input.variant("the shape of an obstacle", 3)? {
                0 => input.get::<OrientedBox>()?.into(),
                1 => Self::circle(input.get::<[f32; 3]>()?, input.get()?, input.get()?),
                _ => {
                    Self::polygon(input.get::<[f32; 3]>()?, input.get::<Vec<Vec2>>()?, input.get()?)
                }
            };
            obstacle.validate()?;
            let name = input.get::<Option<String>>()?.map(Arc::<str>::from);
            Ok(name.into_iter().fold(obstacle, Self::with_name))
        })
    }
}

impl Store for Edge {
    fn write(&self, out: &mut Writer) {
        let Self { node, cost, area, gate, limits } = self;
        out.put(node).put(cost).put(area).put(gate);
        out.put(&Some(*limits).filter(|limits| *limits != Limits::NONE));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let (node, cost, area) = input.get()?;
        let (gate, limits): (_, Option<[f32; 4]>) = input.get()?;
        let limits = limits.map_or(Limits::NONE, |[a, b, c, d]| Limits::new(a, b, c, d));
        Ok(Self { node, cost, area, gate, limits })
    }
}

/// A graph's limits are the author's to choose, so they are not checked.
impl Store for EdgeList {
    fn write(&self, out: &mut Writer) {
        out.nested(|out| _ = out.list(self.positions()).list(self.edges()));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        input.nested(|input| Self::new(input.get()?, input.get::<Vec<_>>()?))
    }
}
