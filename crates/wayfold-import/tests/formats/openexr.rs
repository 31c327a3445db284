//! OpenEXR heightmaps.

use std::io::Cursor;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};

use crate::heightmaps::{doubt, picture, read};

fn exr(channels: &[(&str, [f32; 4])]) -> Vec<u8> {
    let channel =
        |&(name, values): &(&str, [f32; 4])| AnyChannel::new(name, FlatSamples::F32(values.into()));
    let image =
        Image::from_channels((2, 2), AnyChannels::sort(channels.iter().map(channel).collect()));
    let mut bytes = Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

#[test]
fn heights_are_in_the_only_channel_or_in_red() {
    let (ramp, zero) = ([-1.5, 2.0, 300.25, 4.0], [0.0; 4]);
    for channels in [
        &[("height", ramp)][..],
        &[("R", ramp), ("G", ramp), ("B", ramp)],
        &[("R", ramp), ("G", zero), ("B", zero), ("A", [1.0; 4])],
    ] {
        assert_eq!(picture(&read("a.exr", exr(channels)).unwrap()), "-1.5 2 / 300.25 4");
    }
    let holed = exr(&[("Y", ramp), ("A", [1.0, 0.0, 1.0, 1.0])]);
    assert_eq!(picture(&read("a.exr", holed).unwrap()), "-1.5 # / 300.25 4");
    assert_eq!(doubt(read("a.exr", exr(&[("R", ramp), ("G", [1.0; 4]), ("B", zero)]))), "encoding");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = exr(&[("Y", [1.0; 4])]);
    assert!((0..whole.len()).all(|end| read("a.exr", &whole[..end]).is_err()));
}
