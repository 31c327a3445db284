//! What a call throws.

use std::error::Error;

use js_sys::Reflect;
use wasm_bindgen::prelude::*;
use wayfold_draw::DrawError;
use wayfold_file::{Fault, FileError};
use wayfold_query::{BuildError, NotLoaded, RequestError};
use wayfold_table::TableError;

use crate::sector::sectors_to_js;

/// An `Error`. One for want of sectors is named `NotLoadedError`, and has their list.
#[derive(Debug)]
pub struct Failure(js_sys::Error);

impl Failure {
    pub(crate) fn new(message: &str) -> Self {
        Self(js_sys::Error::new(message))
    }

    fn of(error: &(dyn Error + 'static)) -> Self {
        let failure = Self::new(&error.to_string());
        if let Some(lacking) = lack_behind(error) {
            failure.0.set_name("NotLoadedError");
            // A new `Error` takes any property.
            _ = Reflect::set(&failure.0, &"sectors".into(), &sectors_to_js(&lacking.sectors));
        }
        failure
    }
}

/// These errors are transparent, so `source` would skip what is looked for.
fn lack_behind<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a NotLoaded> {
    if let Some(RequestError::NotLoaded(lacking)) = error.downcast_ref() {
        Some(lacking)
    } else if let Some(BuildError::NotLoaded(lacking)) = error.downcast_ref() {
        Some(lacking)
    } else if let Some(FileError { fault: Fault::NotLoaded(lacking), .. }) = error.downcast_ref() {
        Some(lacking)
    } else if let Some(TableError::Request(cause)) = error.downcast_ref() {
        lack_behind(cause)
    } else if let Some(DrawError::Agent(cause)) = error.downcast_ref() {
        lack_behind(cause)
    } else {
        error.downcast_ref()
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::of(&error)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}
