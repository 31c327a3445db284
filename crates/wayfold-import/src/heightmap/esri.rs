//! Esri ASCII grids. Where on earth the grid lies is passed over: a scene gives the origin.

use glam::DVec2;
use wayfold_core::internal::check;
use wayfold_core::internal::spelling::suggestion;

use super::geo::Pixel;
use super::stored::{Stored, is_no_data};
use crate::ImportError;
use crate::files::File;
use crate::text::{Line, Text, parse_number, quoted};

const KEYWORDS: &str = "ncols nrows cellsize xllcorner yllcorner xllcenter yllcenter NODATA_value";

struct Header {
    columns: Option<u32>,
    rows: Option<u32>,
    cell: [Option<f64>; 2],
    /// The south-west one.
    corner: [Option<f64>; 2],
    no_data: f64,
}

pub(super) fn read(file: &File<'_>) -> Result<Stored, ImportError> {
    let text = Text::of(file)?;
    let mut lines =
        text.lines().map(Line::without_comment).filter(|line| !line.text.is_empty()).peekable();
    // The format's own default for no data.
    let mut header =
        Header { columns: None, rows: None, cell: [None; 2], corner: [None; 2], no_data: -9999.0 };
    while let Some(line) = lines.next_if(|&line| is_in_header(line)) {
        header.add(line)?;
    }
    let missing = |name| text.error(format_args!("the header has no {name}"));
    let columns = header.columns.ok_or_else(|| missing("ncols"))?;
    let rows = header.rows.ok_or_else(|| missing("nrows"))?;
    let [Some(x), Some(z)] = header.cell else { return Err(missing("cellsize")) };
    let count = file.sample_count(columns, rows)?;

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
    let sides = DVec2::new(x, z);
    let half = sides * DVec2::new(columns.into(), rows.into()) / 2.0;
    let middle = header.corner[0].zip(header.corner[1]).map(|corner| DVec2::from(corner) + half);
    Ok(Stored { pixel: Some(Pixel { sides, middle }), ..Stored::new(columns, rows, heights) })
}

fn is_in_header(mut line: Line<'_>) -> bool {
    line.text.starts_with(char::is_alphabetic) && line.word().and_then(parse_number).is_none()
}

impl Header {
    fn add(&mut self, mut line: Line<'_>) -> Result<(), ImportError> {
        let keyword = line.keyword();
        let mut side = || {
            let side = line.number(&keyword)?;
            check::positive(&keyword, side).map(|()| Some(side)).map_err(|error| line.error(error))
        };
        match &*keyword {
            "cellsize" => self.cell = [side()?; 2],
            "dx" => self.cell[0] = side()?,
            "dy" => self.cell[1] = side()?,
            "ncols" => self.columns = Some(line.integer("ncols")?),
            "nrows" => self.rows = Some(line.integer("nrows")?),
            "xllcorner" | "xllcenter" => self.corner[0] = Some(line.number(&keyword)?),
            "yllcorner" | "yllcenter" => self.corner[1] = Some(line.number(&keyword)?),
            "nodata_value" | "nodata" => {
                let word = line.word().unwrap_or_default();
                let wrong = || line.wrong("NODATA_value", word, "a number");
                self.no_data = parse_number(word).ok_or_else(wrong)?;
            }
            _ => {
                let (word, guess) = (quoted(&keyword), suggestion(&keyword, KEYWORDS.split(' ')));
                let cause = format!("{word} is no keyword of an Esri ASCII header{guess}");
                return Err(line.error(cause));
            }
        }
        line.end()
    }

    fn height(&self, word: &str, line: &Line<'_>) -> Result<f32, ImportError> {
        match parse_number(word).map(|number| number as f32) {
            Some(height) if is_no_data(height, self.no_data) => Ok(f32::NAN),
            Some(height) if height.is_finite() => Ok(height),
            _ => Err(line.wrong("a height", word, "NODATA_value, or a finite number")),
        }
    }
}
