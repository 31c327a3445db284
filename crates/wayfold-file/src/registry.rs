//! Graph types of a user's own.

use std::any::{Any, TypeId};
use std::error::Error;

use wayfold_query::core::{Graph, InvalidValue};
use wayfold_world::{GraphTypes, LoadedGraph};

/// A graph type of your own that can be baked. Waypoint graphs and edge lists need no such thing.
pub trait SavedGraph: Graph + Send + Sync + Sized + 'static {
    /// What files call the type. It must not change while they are in use.
    const TAG: &'static str;

    /// The graph as bytes, which must be the same for an equal graph on every run.
    fn to_bytes(&self) -> Vec<u8>;

    /// The graph of those bytes. Check them: the checksums show only that the file is whole.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>>;
}

/// The [`SavedGraph`] types that a world may hold.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Registry(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    tag: &'static str,
    id: TypeId,
    store: fn(&dyn Any) -> Option<Vec<u8>>,
    load: fn(&[u8]) -> Result<LoadedGraph, InvalidValue>,
}

impl Registry {
    /// No types.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a type, in place of any with the same tag.
    pub fn with<G: SavedGraph>(mut self) -> Self {
        self.0.retain(|entry| entry.tag != G::TAG);
        self.0.push(Entry {
            tag: G::TAG,
            id: TypeId::of::<G>(),
            store: |graph| graph.downcast_ref().map(G::to_bytes),
            load: |bytes| {
                let refused = |cause| {
                    let expected = format_args!("a {:?}", G::TAG);
                    InvalidValue::new("the content", format_args!("refused ({cause})"), expected)
                };
                LoadedGraph::new(G::from_bytes(bytes).map_err(refused)?)
            },
        });
        self
    }
}

impl GraphTypes for Registry {
    fn store(&self, graph: &dyn Any) -> Option<(&str, Vec<u8>)> {
        let entry = self.0.iter().find(|entry| entry.id == graph.type_id())?;
        Some((entry.tag, (entry.store)(graph)?))
    }

    fn load(&self, tag: &str, bytes: &[u8]) -> Result<LoadedGraph, InvalidValue> {
        let unknown =
            || InvalidValue::new("the type", format_args!("{tag:?}"), "one that the registry has");
        (self.0.iter().find(|entry| entry.tag == tag).ok_or_else(unknown)?.load)(bytes)
    }
}
