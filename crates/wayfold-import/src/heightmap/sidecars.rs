//! The files that map tools save beside an image: its world file, its `.prj` and its `.aux.xml`.

use std::path::Path;

use glam::DVec2;

use super::geo::Pixel;
use super::stored::Stored;
use crate::crs::Crs;
use crate::files::{File, ending};
use crate::text::{Line, Text};
use crate::{Files, ImportError};

/// Fills in what the file `name` has left unsaid of its pixel size and its units.
pub(super) fn complete(stored: &mut Stored, files: &Files, name: &Path) -> Result<(), ImportError> {
    let own = ending(name);
    if stored.pixel.is_none() {
        // `.tfw` for `.tif`, and `.pgw` for `.png`.
        let short = format!("{}{}w", &own[..1], &own[own.len() - 1..]);
        if let Some(file) = files.beside(name, &[&short, &format!("{own}w"), "wld"])? {
            stored.pixel = Some(world_file(&file, stored.size())?);
        }
    }
    if stored.pixel.is_none() {
        return Ok(());
    }
    if let Some(file) = files.beside(name, &["prj"])? {
        stored.crs = stored.crs.or(Crs::described(&Text::of(&file)?.content));
    }
    if let Some(file) = files.beside(name, &[&format!("{own}.aux.xml")])? {
        let text = Text::of(&file)?;
        let xml = roxmltree::Document::parse(&text.content).map_err(|error| file.error(error))?;
        let system = xml.descendants().find(|node| node.has_tag_name("SRS"));
        let system = system.and_then(|node| node.text()).map(Crs::described);
        stored.crs = stored.crs.or(system.unwrap_or_default());
    }
    Ok(())
}

/// Six numbers: the step to the next column, the step to the next row, and the first pixel's middle.
fn world_file(file: &File<'_>, size: DVec2) -> Result<Pixel, ImportError> {
    let text = Text::of(file)?;
    let words = text.lines().flat_map(|line| line.without_comment().words());
    let numbers: Vec<_> =
        words.map(|mut word: Line<'_>| word.number("a value")).collect::<Result<_, _>>()?;
    let [a, d, b, e, east, north] = numbers[..] else {
        return Err(text.error(format_args!("it has {} numbers, and must have 6", numbers.len())));
    };
    let (across, down) = (DVec2::new(a, d), DVec2::new(b, e));
    Ok(Pixel::skewed(across, down, DVec2::new(east, north) - (across + down) / 2.0, size))
}
