//! One difference from a bake, told without ids, so that it means something on another.

use wayfold_query::World;
use wayfold_query::core::internal::bytes::{Reader, Store, Writer};
use wayfold_query::core::internal::store_fields;
use wayfold_query::core::{InvalidValue, Obstacle, OrientedBox, Vec2, Vec3};
use wayfold_query::link::{AttachedLink, Link};

/// They are applied in this order.
#[derive(Clone, Debug)]
pub(super) enum Change {
    RemoveLink(Box<NamedLink>),
    RemoveGraph(String),
    RemoveOccluder(OrientedBox),
    AddOccluder(OrientedBox),
    /// The sides of a cell, and runs of heights. NaN is a void.
    Heights(Vec2, Vec<Run<Vec<f32>>>),
    /// An area's name, the sides of a cell, and runs of so many cells.
    Paint(String, Vec2, Vec<Run<u32>>),
    /// A graph's name, its bytes, and the hash of those that it had in the bake unless it is new.
    SetGraph(String, Vec<u8>, Option<u128>),
    AddLink(Box<NamedLink>),
    /// As it was in the bake, and as it is.
    SetObstacle(Option<Obstacle>, Option<Obstacle>),
    SetGate(GateChange),
}

/// Cells along x, from the one whose sample has this x and z.
pub(super) type Run<T> = (Vec2, T);

/// A link, with each end's graph by name and its node by position.
#[derive(Clone, Debug)]
pub(super) struct NamedLink {
    pub(super) link: Link,
    pub(super) graphs: (String, String),
    pub(super) nodes: [Vec3; 2],
    pub(super) points: [Vec3; 2],
}

#[derive(Clone, Debug)]
pub(super) struct GateChange {
    pub(super) name: String,
    pub(super) open: bool,
    /// Only if it is not the bake's.
    pub(super) key: Option<Option<String>>,
    pub(super) is_new: bool,
}

store_fields!(NamedLink { link, graphs, nodes, points });
store_fields!(GateChange { name, open, key, is_new });

impl NamedLink {
    pub(super) fn new(world: &World, AttachedLink { link, from, to, .. }: &AttachedLink) -> Self {
        let name = |graph| world.graph_name(graph).unwrap_or_default().to_owned();
        Self {
            link: link.clone(),
            graphs: (name(from.graph), name(to.graph)),
            nodes: [from.position, to.position],
            points: [from.point, to.point],
        }
    }
}

impl Store for Change {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::RemoveLink(link) => out.put(&0u8).put(&**link),
            Self::RemoveGraph(name) => out.put(&1u8).put(name),
            Self::RemoveOccluder(occluder) => out.put(&2u8).put(occluder),
            Self::AddOccluder(occluder) => out.put(&3u8).put(occluder),
            Self::Heights(cell, runs) => out.put(&4u8).put(cell).put(runs),
            Self::Paint(area, cell, runs) => out.put(&5u8).put(area).put(cell).put(runs),
            Self::SetGraph(name, bytes, was) => out.put(&6u8).put(name).blob(bytes).put(was),
            Self::AddLink(link) => out.put(&7u8).put(&**link),
            Self::SetObstacle(old, new) => out.put(&8u8).put(old).put(new),
            Self::SetGate(gate) => out.put(&9u8).put(gate),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(match input.variant("the kind of a change", 10)? {
            0 => Self::RemoveLink(Box::new(input.get()?)),
            1 => Self::RemoveGraph(input.get()?),
            2 => Self::RemoveOccluder(input.get()?),
            3 => Self::AddOccluder(input.get()?),
            4 => Self::Heights(input.get()?, input.get()?),
            5 => Self::Paint(input.get()?, input.get()?, input.get()?),
            6 => Self::SetGraph(input.get()?, input.blob()?.to_vec(), input.get()?),
            7 => Self::AddLink(Box::new(input.get()?)),
            8 => Self::SetObstacle(input.get()?, input.get()?),
            _ => Self::SetGate(input.get()?),
        })
    }
}
