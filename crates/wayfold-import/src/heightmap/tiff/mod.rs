//! TIFF images. The first is read, with its mask: the others are its overviews.

mod file;
mod geo_keys;
mod raster;

use std::path::Path;
use std::rc::Rc;

use tiff_reader::Ifd;

use super::Encoding;
use super::colour::{Channels, Palette};
use super::rows::NextRow;
use super::stored::{Stored, is_no_data};
use crate::files::{ending, sample_count};
use crate::{Files, ImportError};
use file::Tiff;
use raster::Raster;

const SUBFILE_TYPE: u16 = 254;
const COLOUR_MAP: u16 = 320;
const EXTRA_SAMPLES: u16 = 338;

/// The subfile type of a mask that is not an overview.
const MASK: u32 = 4;

const WHITE_IS_ZERO: u16 = 0;
const BLACK_IS_ZERO: u16 = 1;
const RGB: u16 = 2;
const INDEXED: u16 = 3;

pub(super) fn open(
    files: &Files,
    name: &Path,
    encoding: Option<Encoding>,
) -> Result<Stored<NextRow<'static>>, ImportError> {
    let file = &Rc::new(Tiff::open(files, name)?);
    let image = file.first_image()?;
    let (columns, rows) = (image.width(), image.height());
    sample_count(&file.path, columns, rows)?;
    let mut raster = Raster::new(file, image)?;
    let colours = Colours::of(image, &raster, file)?;
    let palette = Palette::new(&file.path, encoding, colours.channels)?;
    let mut stored = Stored::new(columns, rows, ());
    let no_data = geo_keys::describe(image, &mut stored, file)?;

    let is_mask = |it: &&Ifd| it.tag(SUBFILE_TYPE).and_then(|tag| tag.value.as_u32()) == Some(MASK);
    let mut mask = if let Some(mask) = file.reader.ifds().iter().find(is_mask) {
        Some(mask_of(image, file, mask)?)
    } else if let Some(name) = files.name_beside(name, &[&format!("{}.msk", ending(name))]) {
        let file = &Rc::new(Tiff::open(files, &name)?);
        Some(mask_of(image, file, file.first_image()?)?)
    } else {
        None
    };

    let next = move |row, values: &mut [f32]| {
        values.fill(f32::NAN);
        raster.read_row(row, |column, bands| {
            let own = &bands[..colours.own];
            if !no_data.is_some_and(|mark| own.iter().all(|&band| is_no_data(band, mark))) {
                values[column as usize] =
                    palette.height((column, row), |channel| colours.channel(bands, channel))?;
            }
            Ok(())
        })?;
        mask.as_mut().map_or(Ok(()), |mask| cut(values, row, mask))
    };
    Ok(stored.map(|()| Box::new(next) as _))
}

fn mask_of(image: &Ifd, file: &Rc<Tiff>, mask: &Ifd) -> Result<Raster, ImportError> {
    if (mask.width(), mask.height()) != (image.width(), image.height()) {
        return Err(file.error("the mask is not of the image's size"));
    }
    Raster::new(file, mask)
}

/// Makes voids of the samples in a row whose pixel in `mask` is zero, or is left out.
fn cut(values: &mut [f32], row: u32, mask: &mut Raster) -> Result<(), ImportError> {
    let mut is_kept = vec![false; values.len()];
    mask.read_row(row, |column, bands| {
        is_kept[column as usize] = bands[0] != 0.0;
        Ok(())
    })?;
    values
        .iter_mut()
        .zip(is_kept)
        .filter(|(_, is_kept)| !is_kept)
        .for_each(|(value, _)| *value = f32::NAN);
    Ok(())
}

/// How the bands of a pixel make its channels.
struct Colours {
    channels: Channels,
    /// The bands that make its colour.
    own: usize,
    /// The band of its opacity.
    alpha: Option<usize>,
    /// All the reds of an indexed image, then the greens, then the blues.
    table: Option<Vec<u16>>,
    /// The level of black, if white is zero.
    black: Option<f32>,
}

impl Colours {
    fn of(image: &Ifd, raster: &Raster, file: &Tiff) -> Result<Self, ImportError> {
        let shorts = |tag| image.tag(tag).and_then(|tag| tag.value.as_u16_slice());
        let (bands, bits) = (raster.layout.samples_per_pixel, raster.layout.bits_per_sample);
        let model = image.photometric_interpretation().unwrap_or(BLACK_IS_ZERO);
        let (own, table) = match (model, shorts(COLOUR_MAP)) {
            (WHITE_IS_ZERO | BLACK_IS_ZERO, _) if bands >= 1 => (1, None),
            (RGB, _) if bands >= 3 => (3, None),
            (INDEXED, Some(table)) if bands >= 1 && bits <= 16 && table.len() == 3 << bits => {
                (1, Some(table))
            }
            _ => return Err(file.unsupported("its colours are not supported; save it as grey")),
        };
        // The extra bands come last, and those of the kinds 1 and 2 are opacities.
        let extras =
            shorts(EXTRA_SAMPLES).unwrap_or(if (own, bands) == (3, 4) { &[2] } else { &[] });
        let mut extras = extras.iter().rev().zip((own..bands).rev());
        let alpha = extras.find(|(kind, _)| matches!(kind, 1 | 2)).map(|(_, band)| band);
        let is_inverted = model == WHITE_IS_ZERO && raster.layout.sample_format == 1;
        let black = is_inverted.then(|| 2f32.powi(bits.into()) - 1.0);
        let (is_rgb, bits) = (own == 3 || table.is_some(), table.map_or(bits as u8, |_| 8));
        let channels = Channels { is_rgb, has_alpha: alpha.is_some(), bits };
        Ok(Self { channels, own, alpha, table: table.map(<[_]>::to_vec), black })
    }

    fn channel(&self, bands: &[f32], channel: usize) -> f32 {
        match (self.alpha, &self.table) {
            (Some(alpha), _) if channel + 1 == self.channels.count() => bands[alpha],
            (_, Some(table)) => {
                let level = table.get(channel * table.len() / 3 + bands[0] as usize);
                level.map_or(f32::NAN, |level| (level >> 8).into())
            }
            _ => self.black.map_or(bands[channel], |black| black - bands[0]),
        }
    }
}
