//! Streamed worlds: the function that reads their file, their streamer, and their sectors.

use std::io;

use js_sys::{Array, Function, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wayfold_file::{Fault, FileError, PointOfInterest, Registry, SectorFile, Source, Streamer};
use wayfold_query::core::internal::check;
use wayfold_query::core::internal::lean_set;
use wayfold_query::core::internal::paged::not_loaded;
use wayfold_query::{Place, Sector, SectorGrid};

use crate::input::{PlaceForm, place, read};
use crate::output::{Outcome, fail, to_js};
use crate::sector::{sector_to_js, sectors_to_js};
use crate::world::{Origin, World};

const NOT_STREAMED: &str = "the world is not streamed";

/// It gives a `Uint8Array` of at most the length that it is asked for, or throws an `Error`.
struct ReadAt(Function);

impl Source for ReadAt {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let thrown = |error: JsValue| {
            io::Error::other(String::from(error.unchecked_into::<js_sys::Error>().message()))
        };
        let (offset, length) = ((offset as f64).into(), buffer.len().into());
        let bytes = self.0.call2(&JsValue::UNDEFINED, &offset, &length).map_err(thrown)?;
        let bytes: Uint8Array = bytes.unchecked_into();
        if bytes.length() as usize != buffer.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes.copy_to(buffer);
        Ok(())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct InterestForm {
    at: PlaceForm,
    radius: f32,
}

#[derive(Debug, Serialize)]
struct GridView {
    columns: u32,
    rows: u32,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct ReportView {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    loaded: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    dropped: JsValue,
    errors: Vec<ErrorView>,
    is_done: bool,
}

#[derive(Debug, Serialize)]
struct ErrorView {
    sector: Option<[u32; 2]>,
    message: String,
}

impl From<&FileError> for ErrorView {
    fn from(error: &FileError) -> Self {
        let sector = match error.fault {
            Fault::Sector { sector, .. } => Some(sector.into()),
            _ => None,
        };
        Self { sector, message: error.to_string() }
    }
}

fn sector_in(grid: &SectorGrid, form: [u32; 2]) -> Outcome<Sector> {
    let sector = Sector::from(form);
    let expected = format_args!("one of {} by {}", grid.columns(), grid.rows());
    check::that(grid.index(sector).is_some(), "the sector", sector, expected)?;
    Ok(sector)
}

impl Origin {
    fn streamer(&mut self) -> Outcome<&mut Streamer> {
        match self {
            Self::Streamed { streamer, .. } => Ok(streamer),
            Self::Whole(_) => fail(NOT_STREAMED),
        }
    }
}

#[wasm_bindgen]
impl World {
    pub fn stream(read_at: Function, budget: usize) -> Outcome<Self> {
        let file = SectorFile::from_source(ReadAt(read_at), Registry::new())?;
        Ok(Self { now: file.world(), origin: Origin::streamed(file, budget), refresh: None })
    }

    pub fn set_sector_budget(&mut self, bytes: usize) -> Outcome {
        let Origin::Streamed { streamer, budget } = &mut self.origin else {
            return fail(NOT_STREAMED);
        };
        streamer.set_budget(bytes);
        *budget = bytes;
        Ok(())
    }

    pub fn set_points_of_interest(&mut self, points: &str) -> Outcome {
        let forms: Vec<InterestForm> = read("points", points)?;
        for (at, InterestForm { radius, .. }) in forms.iter().enumerate() {
            check::that(*radius >= 0.0, format_args!("points[{at}].radius"), radius, "at least 0")?;
        }
        let point =
            |form: InterestForm| PointOfInterest::new(Place::from(form.at).point(), form.radius);
        self.origin.streamer()?.set_points(forms.into_iter().map(point));
        Ok(())
    }

    pub fn request_sectors(&mut self, sectors: &str) -> Outcome {
        let (streamer, forms) = (self.origin.streamer()?, read::<Vec<_>>("sectors", sectors)?);
        let sectors = forms.into_iter().map(|form| sector_in(streamer.file().grid(), form));
        if let Some(lacking) = not_loaded(lean_set(sectors.collect::<Outcome<Vec<_>>>()?)) {
            streamer.request(&lacking);
        }
        Ok(())
    }

    pub fn update_sectors(&mut self, budget: usize) -> Outcome<JsValue> {
        let streamer = self.origin.streamer()?;
        let report = streamer.update(&mut self.now, budget);
        to_js(&ReportView {
            loaded: sectors_to_js(&report.loaded),
            dropped: sectors_to_js(&report.dropped),
            errors: report.errors.iter().map(ErrorView::from).collect(),
            is_done: streamer.due(&self.now).is_empty(),
        })
    }

    pub fn load_sector(&mut self, sector: &str) -> Outcome {
        let streamer = self.origin.streamer()?;
        let sector = sector_in(streamer.file().grid(), read("sector", sector)?)?;
        if !self.now.has_sector(sector) {
            let outcome = streamer.file().read(sector);
            streamer.attach(&mut self.now, sector, outcome)?;
        }
        Ok(())
    }

    pub fn drop_sector(&mut self, sector: &str) -> Outcome {
        let sector = sector_in(self.origin.streamer()?.file().grid(), read("sector", sector)?)?;
        self.now = self.now.without_sector(sector);
        Ok(())
    }

    pub fn loaded_sectors(&self) -> JsValue {
        Array::from_iter(self.now.loaded_sectors().map(|it| sector_to_js(it.sector()))).into()
    }

    pub fn sector_bytes(&self) -> usize {
        self.now.sector_bytes()
    }

    pub fn sector_grid(&self) -> Outcome<JsValue> {
        to_js(&self.now.sector_grid().map(|it| GridView { columns: it.columns(), rows: it.rows() }))
    }

    pub fn sector_at(&self, at: &[f32]) -> Outcome<JsValue> {
        let Some(grid) = self.now.sector_grid() else { return fail(NOT_STREAMED) };
        Ok(sector_to_js(grid.sector_at(place(at)?.point())))
    }
}
