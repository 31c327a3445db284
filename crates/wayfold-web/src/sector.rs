//! Sectors as `[column, row]`.

use js_sys::Array;
use wasm_bindgen::JsValue;
use wayfold_query::Sector;

pub(crate) fn sector_to_js(sector: Sector) -> JsValue {
    Array::of2(&sector.column.into(), &sector.row.into()).into()
}

pub(crate) fn sectors_to_js(sectors: &[Sector]) -> JsValue {
    Array::from_iter(sectors.iter().copied().map(sector_to_js)).into()
}
