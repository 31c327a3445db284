//! Reading arguments: JSON, the typed arrays that go with it, and places.

use js_sys::{Array, Float32Array, Uint32Array};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wayfold_query::Place;
use wayfold_query::core::{InvalidValue, Vec3};

use crate::failure::Failure;
use crate::output::Outcome;

/// Reads the argument called `name`. An error has the path to the fault.
pub(crate) fn read<T: DeserializeOwned>(name: &str, json: &str) -> Outcome<T> {
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        .map_err(|error| refusal(name, &error))
}

/// Reads an argument that may be left out.
pub(crate) fn read_or_default<T: DeserializeOwned + Default>(
    name: &str,
    json: Option<String>,
) -> Outcome<T> {
    json.map_or_else(|| Ok(T::default()), |json| read(name, &json))
}

fn refusal(name: &str, error: &serde_path_to_error::Error<serde_json::Error>) -> Failure {
    let (path, cause) = (error.path().to_string(), error.inner().to_string());
    // The caller never saw the JSON, so a line and a column would only mislead.
    let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
    let dot = if path.starts_with(['.', '[']) { "" } else { "." };
    Failure::new(&format!("{name}{dot}{}: {cause}", path.trim_start_matches('.')))
}

/// Calls a `with_x` method for each option that was given.
macro_rules! with_options {
    ($value:expr, { $($method:ident: $option:expr),* $(,)? }) => {{
        let mut value = $value;
        $(if let Some(option) = $option {
            value = value.$method(option);
        })*
        value
    }};
}
pub(crate) use with_options;

/// A typed array that is too long to go as text: its index among those that go with the JSON.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Attached(u32);

impl Attached {
    pub(crate) fn floats(self, arrays: &Array) -> Vec<f32> {
        arrays.get(self.0).unchecked_into::<Float32Array>().to_vec()
    }

    pub(crate) fn integers(self, arrays: &Array) -> Vec<u32> {
        arrays.get(self.0).unchecked_into::<Uint32Array>().to_vec()
    }
}

/// `[x, y, z]`, or `[x, z]` on the terrain.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub(crate) struct PlaceForm(Place);

impl TryFrom<Vec<f32>> for PlaceForm {
    type Error = InvalidValue;

    fn try_from(numbers: Vec<f32>) -> Result<Self, InvalidValue> {
        place(&numbers).map(Self)
    }
}

impl From<PlaceForm> for Place {
    fn from(form: PlaceForm) -> Self {
        form.0
    }
}

pub(crate) fn place(numbers: &[f32]) -> Result<Place, InvalidValue> {
    match *numbers {
        [x, z] => Ok([x, z].into()),
        [x, y, z] => Ok([x, y, z].into()),
        _ => Err(InvalidValue::new("the length of a place", numbers.len(), "2 or 3")),
    }
}

/// A place whose `y` is NaN if it is on the terrain.
pub(crate) fn loose_place(x: f32, y: f32, z: f32) -> Place {
    if y.is_nan() { [x, z].into() } else { [x, y, z].into() }
}

pub(crate) fn point(numbers: &[f32]) -> Result<Vec3, InvalidValue> {
    let wrong = |_| InvalidValue::new("the length of a point", numbers.len(), "3");
    numbers.try_into().map(Vec3::from_array).map_err(wrong)
}

pub(crate) fn triples<'a, T>(name: &str, numbers: &'a [T]) -> Result<&'a [[T; 3]], InvalidValue> {
    match numbers.as_chunks() {
        (triples, []) => Ok(triples),
        _ => Err(InvalidValue::new(
            format_args!("the length of {name}"),
            numbers.len(),
            "a multiple of 3",
        )),
    }
}
