//! The envelope of a saved follower or crowd, and what a restored one may have lost.
//!
//! Each follower is written twice. Its *summary* uses only names and positions, and its format
//! never changes. Its *detail* is the rest of its state. That holds ids, so it is read only if the
//! save has the same [`DETAIL_VERSION`] and the world has the same [`layout_hash`].

use std::fmt;

use hashbrown::HashMap;
use twox_hash::XxHash3_128;
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::check;
use wayfold_core::internal::paged::unwatched;
use wayfold_query::{Field, RequestError, World};

/// Raise this when the format of the detail changes, which includes that of `Route` and `Course`.
const DETAIL_VERSION: u32 = 3;

/// What a follower could not bring back from a save.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Loss {
    /// The plan, since the world is not the one that was saved. The follower plans again.
    Plan,
    /// The link that the follower was on, with its name if any. The follower is back at its start.
    Link(Option<String>),
    /// The ground: nothing walkable is near. The follower is blocked until the game moves it.
    Ground,
    /// The agent, which this world refuses. The follower is blocked until it is given another.
    Agent(RequestError),
    /// The agent's [link cost](wayfold_query::Agent::with_link_cost), which is code. Set it again.
    LinkCost,
    /// The field as it was saved, since it was stale or this world refuses it. The follower has the
    /// same field computed for this world, or else heads for the target that it had.
    Field,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plan => write!(f, "its plan was for another world"),
            Self::Link(Some(name)) => write!(f, "the link {name:?} that it was on is gone"),
            Self::Link(None) => write!(f, "the link that it was on is gone"),
            Self::Ground => write!(f, "there is no walkable ground where it stood"),
            Self::Agent(error) => write!(f, "its agent is refused: {error}"),
            Self::LinkCost => write!(f, "its agent's link cost cannot be saved"),
            Self::Field => write!(f, "its field cannot be made as it was"),
        }
    }
}

/// What the followers of one save share while they are read.
pub(crate) struct LoadContext<'a> {
    pub(crate) world: &'a World,
    /// Whether the saved detail can be read into this world.
    pub(crate) can_use_detail: bool,
    /// Keyed by the bytes of their requests, so that followers who shared a field share it again.
    fields: HashMap<&'a [u8], Option<Field>>,
}

impl<'a> LoadContext<'a> {
    /// The field for a saved request, or `None` if the world refuses the request.
    pub(crate) fn field(&mut self, request: &'a [u8]) -> Result<Option<Field>, InvalidValue> {
        if !self.fields.contains_key(request) {
            let field = self.world.field(&Reader::whole(request, Reader::get)?);
            self.fields.insert(request, field.ok());
        }
        Ok(self.fields[request].clone())
    }
}

/// Writes a tag, the detail's version, the layout hash, what `write` writes, and a checksum.
pub(crate) fn write_envelope(
    tag: &[u8; 8],
    world: &World,
    write: impl FnOnce(&mut Writer),
) -> Vec<u8> {
    let mut bytes =
        Writer::collect(|out| write(out.raw(tag).put(&DETAIL_VERSION).put(&layout_hash(world))));
    bytes.extend(XxHash3_128::oneshot(&bytes).to_le_bytes());
    bytes
}

/// Checks the tag and the checksum, and has `read` read the contents.
pub(crate) fn read_envelope<'a, T>(
    tag: &[u8; 8],
    bytes: &'a [u8],
    world: &'a World,
    read: impl FnOnce(&mut Reader<'a>, &mut LoadContext<'a>) -> Result<T, InvalidValue>,
) -> Result<T, InvalidValue> {
    let start = bytes[..tag.len().min(bytes.len())].escape_ascii();
    let (found, expected) = (format_args!("\"{start}\""), tag.escape_ascii());
    check::that(bytes.starts_with(tag), "the save's tag", found, format_args!("\"{expected}\""))?;
    let body = bytes.split_last_chunk().and_then(|(body, &sum)| {
        body.get(tag.len()..).filter(|_| XxHash3_128::oneshot(body) == u128::from_le_bytes(sum))
    });
    let damaged = || InvalidValue::new("the save", "damaged or cut short", "as it was written");
    Reader::whole(body.ok_or_else(damaged)?, |input| {
        let can_use_detail = input.get::<(u32, u128)>()? == (DETAIL_VERSION, layout_hash(world));
        // No follower has a sector loaded for it, and least of all those of its field.
        unwatched(|| {
            read(input, &mut LoadContext { world, can_use_detail, fields: HashMap::new() })
        })
    })
}

/// A hash of everything that gives ids their meaning. It leaves out the ground, which would take a
/// pass over the world. Each restored route is checked against the ground instead.
fn layout_hash(world: &World) -> u128 {
    XxHash3_128::oneshot(&Writer::collect(|out| {
        let grid = world.terrain().map(|terrain| (terrain.bounds(), terrain.cell_size()));
        out.put(&grid.map(|(bounds, cell)| (bounds.min.with_y(0.0), bounds.max.with_y(0.0), cell)));
        for graph in world.graphs() {
            out.put(&graph.id()).blob(graph.name().as_bytes());
            out.put(&graph.waypoint_count());
        }
        for (id, it) in world.links() {
            out.put(&id).put(&it.link.name).put(&it.link.kind).put(&[it.from.point, it.to.point]);
        }
        for gate in world.gates().ids() {
            out.blob(world.gates().name(gate).unwrap_or_default().as_bytes());
        }
    }))
}

/// Refuses numbers that no follower could have produced: huge ones, infinities and NaN.
pub(crate) fn check_sane(
    name: &str,
    numbers: impl IntoIterator<Item = impl Into<f64>>,
) -> Result<(), InvalidValue> {
    let mut numbers = numbers.into_iter().map(Into::into);
    numbers.try_for_each(|it: f64| check::that(it.abs() < 1e15, name, it, "a finite number"))
}
