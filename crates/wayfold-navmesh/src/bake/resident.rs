//! What stays in memory of streamed floors, as bytes: all but their [blocks](super::blocks).

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use wayfold_core::InvalidValue;
use wayfold_core::internal::bytes::{Reader, Records, Writer};
use wayfold_core::internal::paged::Pages;

use super::Floors;
use super::blocks::{Blocks, Label};
use super::filing::Filing;
use super::floors::Baked;
use super::frame::Frame;
use super::store::{read_copy, record_of, write_copy};
use crate::plan::Rect;

/// The bakes that have been written or read so far. A bake follows the first copy that names it.
#[derive(Default)]
pub struct ResidentBakes {
    /// By address, which is safe while each is kept alive here.
    keys: HashMap<usize, (Arc<Baked>, u64)>,
    written: HashSet<u64>,
    read: HashMap<u64, (Arc<Baked>, usize, Vec<Label>)>,
}

impl ResidentBakes {
    /// Writes whole floors, and adds their parcels to `records`.
    pub fn store(&mut self, floors: &Floors, out: &mut Writer, records: &mut Records<'_>) {
        let baked = &floors.baked;
        let new = || (Arc::clone(baked), record_of(baked).0);
        let key = self.keys.entry(Arc::as_ptr(baked).addr()).or_insert_with(new).1;
        write_copy(floors, key, out);
        if self.written.insert(key) {
            out.list(&baked.shells).put(&baked.doorways).put(&baked.shrunk_by).put(&baked.corners);
            out.put(&baked.filing.origin).put(&baked.filing.size.to_array());
            out.put(&baked.boxes.len()).put(&Label::all(baked, records));
        }
    }

    /// Reads them as streamed ones.
    pub fn load(&mut self, input: &mut Reader<'_>, pages: &Pages) -> Result<Floors, InvalidValue> {
        let mut own = 0;
        let floors = read_copy(input, |key, input| {
            own = key;
            if !self.read.contains_key(&key) {
                self.read.insert(key, (Arc::new(read_bake(input)?), input.get()?, input.get()?));
            }
            Ok(Arc::clone(&self.read[&key].0))
        })?;
        let (baked, box_count, labels) = &self.read[&own];
        let all = Blocks::place(labels, &baked.filing, Frame::of(floors.placement), pages);
        let blocks = Blocks { key: own, box_count: *box_count, all, window: Rect::ALL };
        Ok(Floors { blocks: Some(Arc::new(blocks)), ..floors })
    }
}

impl std::fmt::Debug for ResidentBakes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ResidentBakes").finish_non_exhaustive()
    }
}

fn read_bake(input: &mut Reader<'_>) -> Result<Baked, InvalidValue> {
    let (shells, doorways, shrunk_by, corners): (Vec<_>, _, _, _) = input.get()?;
    let filing = Filing::empty(input.get()?, input.get::<[u32; 2]>()?.into());
    Ok(Baked { shells: shells.into(), doorways, shrunk_by, corners, filing, ..Baked::default() })
}
