//! Baked worlds, save games and saved crowds, as bytes.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use wayfold_agent::{FollowerId, Loss};
use wayfold_file::{BakedWorld, SavedState};

use crate::crowd::Crowd;
use crate::output::{Outcome, to_js};
use crate::world::{Origin, World};

#[derive(Debug, Serialize)]
struct LossView {
    follower: u64,
    message: String,
}

fn loss_views(losses: &[(FollowerId, Loss)]) -> Vec<LossView> {
    let view = |(id, loss): &(FollowerId, Loss)| LossView {
        follower: id.to_bits(),
        message: loss.to_string(),
    };
    losses.iter().map(view).collect()
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct RestoredGame {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    world: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    crowd: JsValue,
    is_exact: bool,
    skipped: Vec<String>,
    losses: Vec<LossView>,
}

#[derive(Debug, Serialize)]
struct RestoredCrowd {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    crowd: JsValue,
    losses: Vec<LossView>,
}

#[wasm_bindgen]
impl World {
    pub fn load(bytes: &[u8]) -> Outcome<Self> {
        Ok(BakedWorld::from_bytes(bytes)?.into())
    }

    pub fn save(&self) -> Outcome<Vec<u8>> {
        Ok(self.as_baked()?.to_bytes()?)
    }

    pub fn save_with_sectors(&self, side: Option<u32>) -> Outcome<Vec<u8>> {
        let baked = match side {
            Some(side) => self.as_baked()?.with_sector_side(side)?,
            None => self.as_baked()?.with_sectors(),
        };
        Ok(baked.to_bytes()?)
    }

    pub fn save_game(&self) -> Outcome<Vec<u8>> {
        self.state(None)
    }

    pub fn save_game_with(&self, crowd: &Crowd) -> Outcome<Vec<u8>> {
        self.state(Some(&crowd.0))
    }

    pub fn restore_game(&self, bytes: &[u8]) -> Outcome<JsValue> {
        let state = SavedState::from_bytes(bytes)?;
        let restored = match &self.origin {
            Origin::Whole(baked) => baked.restore(&state)?,
            Origin::Streamed { streamer, .. } => streamer.file().restore(&state)?,
        };
        to_js(&RestoredGame {
            world: self.with_snapshot(restored.world).into(),
            crowd: restored.crowd.map(Crowd).into(),
            is_exact: restored.is_exact,
            skipped: restored.skipped.iter().map(ToString::to_string).collect(),
            losses: loss_views(&restored.losses),
        })
    }
}

impl World {
    fn state(&self, crowd: Option<&wayfold_agent::Crowd>) -> Outcome<Vec<u8>> {
        let state = match (&self.origin, crowd) {
            (Origin::Whole(baked), Some(crowd)) => baked.state_with_crowd(&self.now, crowd)?,
            (Origin::Whole(baked), None) => baked.state_of(&self.now)?,
            (Origin::Streamed { streamer, .. }, _) => streamer.file().state_of(&self.now, crowd)?,
        };
        Ok(state.to_bytes())
    }
}

#[wasm_bindgen]
impl Crowd {
    pub fn save(&self, world: &World) -> Vec<u8> {
        self.0.to_bytes(&world.now)
    }

    pub fn restore(bytes: &[u8], world: &World) -> Outcome<JsValue> {
        let (crowd, losses) = wayfold_agent::Crowd::from_bytes(bytes, &world.now)?;
        to_js(&RestoredCrowd { crowd: Self(crowd).into(), losses: loss_views(&losses) })
    }
}
