//! Buffer views that meshoptimizer has compressed.

use optimesh::{indexcodec, vertexcodec, vertexfilter};
use wayfold_core::internal::check;

use super::data::Flaw;
use super::document::View;

/// No stream of the codecs packs as well as this.
const BEST_PACKING: usize = 4096;

pub(super) fn unpack(view: &View, packed: &[u8]) -> Result<Vec<u8>, Flaw> {
    let (count, stride) = (view.count.0, view.byte_stride.unwrap_or_default().0);
    let damaged = || Flaw::from("its meshopt data is damaged".to_owned());
    let length = count.saturating_mul(stride);
    if length / BEST_PACKING > packed.len() {
        return Err(damaged());
    }
    let mut bytes = check::room_for(length, "its unpacked length", length)?;
    match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            bytes.resize(length, 0);
            vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, packed)
                .map_err(|_| damaged())?;
        }
        (mode @ ("TRIANGLES" | "INDICES"), 2 | 4) if mode == "INDICES" || count % 3 == 0 => {
            let mut indices = vec![0u32; count];
            let decoded = match mode {
                "INDICES" => indexcodec::decode_index_sequence(&mut indices, packed),
                _ => indexcodec::decode_index_buffer(&mut indices, packed),
            };
            decoded.map_err(|_| damaged())?;
            bytes.extend(indices.iter().flat_map(|it| it.to_le_bytes().into_iter().take(stride)));
        }
        _ => return Err(damaged()),
    }
    Ok(match (view.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => bytes,
        ("EXPONENTIAL", _) => {
            filtered(&bytes, u32::from_le_bytes, vertexfilter::decode_filter_exp, u32::to_le_bytes)
        }
        ("QUATERNION", 8) => {
            filtered(&bytes, i16::from_le_bytes, vertexfilter::decode_filter_quat, i16::to_le_bytes)
        }
        // The others are for normals and colours.
        (filter, _) => return Err(format!("the filter {filter} does not apply to it").into()),
    })
}

fn filtered<T, const N: usize>(
    bytes: &[u8],
    read: fn([u8; N]) -> T,
    filter: fn(&mut [T]),
    write: fn(T) -> [u8; N],
) -> Vec<u8> {
    let mut words: Vec<_> = bytes.as_chunks().0.iter().copied().map(read).collect();
    filter(&mut words);
    words.into_iter().flat_map(write).collect()
}
