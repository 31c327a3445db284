//! Esri ASCII grids. Where on earth the grid lies is passed over: a scene gives the origin.

use glam::Vec2;
use wayfold_core::check;
use wayfold_terrain::Heightfield;

use super::Heightmap;
use crate::ImportError;
use crate::files::File;
use crate::text::{Line, Text, parse_number, quoted};

struct Header {
    columns: Option<u32>,
    rows: Option<u32>,
    cell: [Option<f32>; 2],
    no_data: f64,
}

pub(super) fn read(file: &File<'_>) -> Result<Heightmap, ImportError> {
    let text = Text::of(file)?;
    let mut lines =
        text.lines().map(Line::without_comment).filter(|line| !line.text.is_empty()).peekable();
    // The format's own default for no data.
    let mut header = Header { columns: None, rows: None, cell: [None; 2], no_data: -9999.0 };
    while let Some(line) = lines.next_if(|&line| is_in_header(line)) {
        header.add(line)?;
    }
    let missing = |name| text.error(format_args!("the header has no {name}"));
    let columns = header.columns.ok_or_else(|| missing("ncols"))?;
    let rows = header.rows.ok_or_else(|| missing("nrows"))?;
    let [Some(x), Some(z)] = header.cell else { return Err(missing("cellsize")) };
    let count = Heightfield::sample_count(columns, rows).map_err(|error| text.error(error))?;

    let size = format!("ncols x nrows is {columns} x {rows} = {count}");
    let mut heights = Vec::new();
    for mut line in lines {
        while let Some(word) = line.word() {
            heights.push(header.height(word, &line)?);
        }
        if heights.len() > count {
            return Err(line.error(format_args!("there are too many heights: {size}")));
        }
    }
    if heights.len() < count {
        return Err(text.error(format_args!("it ends after {} heights, but {size}", heights.len())));
    }
    let mut heights = heights.into_iter();
    let heights = Heightfield::from_fn(columns, rows, |_, _| heights.next().flatten());
    let heights = heights.map_err(|error| text.error(error))?;
    Ok(Heightmap { heights, cell_size: Some(Vec2::new(x, z)) })
}

fn is_in_header(mut line: Line<'_>) -> bool {
    line.text.starts_with(char::is_alphabetic) && line.word().and_then(parse_number).is_none()
}

impl Header {
    fn add(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        let keyword = line.keyword();
        let mut side = || {
            let side = line.number(&keyword)? as f32;
            check::positive(&keyword, side).map(|()| Some(side)).map_err(|error| line.error(error))
        };
        match &*keyword {
            "cellsize" => self.cell = [side()?; 2],
            "dx" => self.cell[0] = side()?,
            "dy" => self.cell[1] = side()?,
            "ncols" => self.columns = Some(line.integer("ncols")?),
            "nrows" => self.rows = Some(line.integer("nrows")?),
            "xllcorner" | "yllcorner" | "xllcenter" | "yllcenter" => _ = line.number(&keyword)?,
            "nodata_value" | "nodata" => {
                let word = line.word().unwrap_or_default();
                let wrong = || line.wrong("NODATA_value", word, "a number");
                self.no_data = parse_number(word).ok_or_else(wrong)?;
            }
            _ => {
                let cause = format!("{} is no keyword of an Esri ASCII header", quoted(&keyword));
                return Err(line.error(cause));
            }
        }
        line.end()
    }

    fn height(&self, word: &str, line: &Line<'_>) -> Result<Option<f32>, ImportError> {
        let wrong = || line.wrong("a height", word, "NODATA_value, or a number within 10,000 km");
        let (height, no_data) = (parse_number(word).ok_or_else(wrong)? as f32, self.no_data as f32);
        // The least `f32` is a common mark, and is printed to differing numbers of digits.
        let both = |holds: fn(f32) -> bool| holds(height) && holds(no_data);
        if height == no_data || both(f32::is_nan) || both(|number| number < -1e38) {
            return Ok(None);
        }
        if height.abs() <= check::MAX_COORDINATE { Ok(Some(height)) } else { Err(wrong()) }
    }
}
