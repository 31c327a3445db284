//! Links as bytes.

use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Store, Writer};
use wayfold_core::internal::{check, store_fields};

use crate::{Anchor, AttachedLink, Link, LinkEnd};

store_fields!(nested Link { kind, from, to, name, cost, one_way, gate, limits, data }, Link::validate);
store_fields!(AttachedLink { link, from, to });
store_fields!(Anchor { graph, node, position, point, area, floor }, |end: &Anchor| {
    check::point("the position of an end's node", end.position)?;
    check::point("an end", end.point)?;
    check::finite("the floor under an end", end.floor)
});

impl Store for LinkEnd {
    fn write(&self, out: &mut Writer) {
        match self {
            Self::Near(point) => out.put(&0u8).put(point),
            Self::On(graph, point) => out.put(&1u8).put(graph).put(point),
            Self::Node(graph, node) => out.put(&2u8).put(graph).put(node),
            Self::Via(graph, node, point) => out.put(&3u8).put(graph).put(node).put(point),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        Ok(match input.variant("the kind of an end", 4)? {
            0 => Self::Near(input.get()?),
            1 => Self::On(input.get()?, input.get()?),
            2 => Self::Node(input.get()?, input.get()?),
            _ => Self::Via(input.get()?, input.get()?, input.get()?),
        })
    }
}
