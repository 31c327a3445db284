//! The handle of a world. Other modules add its methods.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use wayfold_file::{BakedWorld, SectorFile, Streamer};
use wayfold_query::Refresh;

use crate::output::{Outcome, fail};

#[wasm_bindgen]
#[derive(Debug)]
pub struct World {
    /// The latest snapshot.
    pub(crate) now: wayfold_query::World,
    pub(crate) origin: Origin,
    /// The refresh that is under way.
    pub(crate) refresh: Option<Refresh>,
}

/// What was baked, loaded or opened. A save game holds the difference from it.
#[derive(Debug)]
pub(crate) enum Origin {
    Whole(Rc<BakedWorld>),
    Streamed { streamer: Box<Streamer>, budget: usize },
}

impl Origin {
    pub(crate) fn streamed(file: SectorFile, budget: usize) -> Self {
        Self::Streamed { streamer: Box::new(Streamer::new(file, budget)), budget }
    }
}

impl From<BakedWorld> for World {
    fn from(baked: BakedWorld) -> Self {
        Self { now: baked.world().clone(), origin: Origin::Whole(Rc::new(baked)), refresh: None }
    }
}

impl World {
    /// Another handle on the same bake. A streamed one has the same budget, and wants no sector yet.
    pub(crate) fn with_snapshot(&self, now: wayfold_query::World) -> Self {
        let origin = match &self.origin {
            Origin::Whole(baked) => Origin::Whole(Rc::clone(baked)),
            Origin::Streamed { streamer, budget } => {
                Origin::streamed(streamer.file().clone(), *budget)
            }
        };
        Self { now, origin, refresh: None }
    }

    /// The latest snapshot, with the route tables and the crowd of the file that the world came from.
    pub(crate) fn as_baked(&self) -> Outcome<BakedWorld> {
        match &self.origin {
            Origin::Whole(baked) => Ok(BakedWorld::clone(baked).with_world(self.now.clone())),
            Origin::Streamed { .. } => fail("the world is streamed: load its file whole for this"),
        }
    }
}

#[wasm_bindgen]
impl World {
    pub fn fork(&self) -> Self {
        self.with_snapshot(self.now.clone())
    }

    pub fn version(&self) -> f64 {
        self.now.version() as f64
    }

    pub fn set_gate_open(&mut self, name: &str, open: bool) -> Outcome {
        self.now = self.now.with_gate_open(name, open)?;
        Ok(())
    }
}
