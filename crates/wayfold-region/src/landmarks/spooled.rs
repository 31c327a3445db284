//! Measuring landmarks with their columns in a spool, so that those and the tables are never in memory together.

use std::io;

use wayfold_core::Spool;
use wayfold_core::internal::Spooled;
use wayfold_core::internal::bytes::{Reader, Writer};
use wayfold_core::internal::table::Block;

use super::LandmarkBuilder;
use crate::hierarchy::Hierarchy;
use crate::parallel;
use crate::region::Region;

/// How many regions are put in the spool together.
const BATCH: usize = 256;

/// A [`LandmarkBuilder`] that works a round at a time.
#[derive(Debug)]
pub struct SpooledLandmarks {
    builder: LandmarkBuilder,
    spool: Spool,
    /// For each landmark, its columns in each batch.
    rounds: Vec<Vec<Spooled>>,
}

impl SpooledLandmarks {
    /// Takes over from a builder that has not begun.
    pub fn new(mut builder: LandmarkBuilder, spool: &Spool) -> Self {
        builder.holds_columns = false;
        Self { builder, spool: spool.clone(), rounds: Vec::new() }
    }

    /// Whether every round is over.
    pub fn is_done(&self) -> bool {
        self.builder.is_done()
    }

    /// As [`LandmarkBuilder::finish_round`].
    pub fn finish_round(&mut self) -> io::Result<()> {
        let builder = &mut self.builder;
        builder.finish_floods();
        if builder.round >= 2 {
            let put = |ids: &[_]| {
                let mut out = Writer::default();
                ids.iter()
                    .flat_map(|&id| builder.flooded(id))
                    .for_each(|block| _ = out.put(&block));
                Spooled::new(&self.spool, &out.into_bytes())
            };
            self.rounds.push(builder.ids.chunks(BATCH).map(put).collect::<io::Result<_>>()?);
        }
        builder.finish_round();
        Ok(())
    }

    /// The hierarchy with its landmarks, once it is done.
    pub fn finish(self) -> io::Result<Hierarchy> {
        let (ids, ways) = (self.builder.ids.clone(), self.builder.ways());
        let given = self.builder.finish();
        let gather = |batch: usize| {
            let bytes = self
                .rounds
                .iter()
                .map(|round| round[batch].read())
                .collect::<io::Result<Vec<_>>>()?;
            let mut inputs = Vec::from_iter(bytes.iter().map(|bytes| Reader::new(bytes)));
            let regions = ids[batch * BATCH..].iter().take(BATCH).map(|&id| given.region(id));
            let columns_of = |region: &Region| {
                let mut columns = Vec::<Block>::new();
                for input in &mut inputs {
                    for _ in 0..ways * region.outline.blocks() {
                        columns.push(input.get().map_err(io::Error::other)?);
                    }
                }
                Ok(given.landmarks.with_middles(region, &columns))
            };
            regions.map(columns_of).collect::<io::Result<Vec<_>>>()
        };
        // An allocator keeps a heap for each thread, and it is the workers' heaps that the tables have left room in.
        let batches = parallel::map(self.rounds.first().map_or(0, Vec::len), gather);
        let mut landmarks = given.landmarks.clone();
        for (ids, batch) in ids.chunks(BATCH).zip(batches) {
            ids.iter()
                .zip(batch?)
                .for_each(|(id, columns)| *landmarks.columns.entry(id.index()) = columns);
        }
        Ok(Hierarchy { landmarks, ..given })
    }
}
