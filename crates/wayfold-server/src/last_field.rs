//! The field that the viewer last asked for.

use std::sync::Mutex;

use serde_json::Value;
use wayfold_query::{Agent, Field};

/// All the tiles of a view want the same field.
#[derive(Debug, Default)]
pub(crate) struct LastField(pub(crate) Mutex<Option<(FieldKey, Field)>>);

/// A target, an agent, and the run and version of the world.
type FieldKey = (Value, Agent, [u64; 2]);
