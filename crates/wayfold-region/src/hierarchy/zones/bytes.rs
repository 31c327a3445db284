//! A zone as bytes, field by field. Reading checks nothing, so they must be ones that are trusted.

use std::sync::Arc;

use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Writer};

use super::{Built, Outlook, Zone};

pub(crate) fn write_zone(built: Option<&Built>, outlook: Option<Outlook>, out: &mut Writer) {
    out.put(&built.is_some());
    if let Some(Built { zone, estimates, effort, is_thin }) = built {
        out.put(&zone.entries).put(&zone.runs).put(&zone.exits).put(&zone.slack).blob(&zone.ways);
        out.put(&zone.strides).put(&outlook).put(estimates).put(effort).put(is_thin);
    }
}

pub(crate) fn read_zone(input: &mut Reader<'_>) -> Result<Option<Built>, InvalidValue> {
    if !input.get()? {
        return Ok(None);
    }
    let (entries, runs, exits, slack) = input.get()?;
    let (ways, (strides, outlook)) = (input.blob()?.into(), input.get()?);
    let (estimates, effort, is_thin) = input.get()?;
    Ok(Some(Built {
        zone: Arc::new(Zone { entries, runs, exits, slack, ways, strides, outlook }),
        estimates,
        effort,
        is_thin,
    }))
}
