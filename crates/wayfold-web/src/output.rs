//! Writing results as plain objects and typed arrays.

use js_sys::Float32Array;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wayfold_query::core::Vec3;

use crate::failure::Failure;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Each `u64` is an id, and becomes a `bigint`. So a count or an index must be a `u32`.
const SERIALIZER: Serializer = Serializer::new().serialize_large_number_types_as_bigints(true);

pub(crate) fn to_js(value: &impl Serialize) -> Outcome<JsValue> {
    Ok(value.serialize(&SERIALIZER)?)
}

pub(crate) fn fail<T>(message: &str) -> Outcome<T> {
    Err(Failure::new(message))
}

/// A `Float32Array` of its own, which outlives any growth of the module's memory.
#[derive(Debug, Serialize)]
pub(crate) struct Floats(#[serde(with = "serde_wasm_bindgen::preserve")] Float32Array);

impl Floats {
    pub(crate) fn new(numbers: &[f32]) -> Self {
        Self(numbers.into())
    }

    pub(crate) fn of_points(points: &[Vec3]) -> Self {
        Self::new(Vec::from_iter(points.iter().map(Vec3::to_array)).as_flattened())
    }
}
