//! Makes a layer from floors.

use std::collections::BTreeMap;
use std::sync::Arc;

use wayfold_core::internal::lean_map;
use wayfold_core::internal::paged::PagedSlice;
use wayfold_core::{AreaId, GateId, InvalidValue, Profile};

use super::{Draft, Layer, Rules, Slots, Tile, landmarks};
use crate::agent::Agent;
use crate::bake::Floors;
use crate::parallel;
use crate::scenery::{Part, Role, Scenery};
use crate::shrink::shrink_tile;

impl Floors {
    /// Fails as [`Self::layer`] would for this profile.
    pub fn check_profile(profile: &Profile) -> Result<(), InvalidValue> {
        Agent::new(profile).map(drop)
    }

    /// The navmesh for one profile. Its radius, height, step, slope and areas shape the polygons.
    ///
    /// A floor is never steeper than 80 degrees, and a step never higher than four fifths of the
    /// agent. It fails if the profile is not valid, or its radius is over 50 m.
    pub fn layer(&self, profile: &Profile) -> Result<Layer, InvalidValue> {
        let (mut layer, squares) = (Layer::empty(profile)?, self.squares());
        let gates: Vec<_> = (0..self.gate_names().len() as u32).map(GateId).collect();
        let part = Part { floors: self, role: Role::Floors, owner: 1, gates: &gates };
        let scenery = Scenery { parts: vec![part], ..Scenery::default() };
        let drafts = parallel::map(squares.len(), |at| {
            let mesh = Arc::new(shrink_tile(&scenery, squares[at], &layer.agent, profile)?);
            Some((squares[at], Some(Draft::whole(mesh, squares[at], &layer.agent))))
        });
        let drafts = lean_map(drafts.into_iter().flatten());
        let slots = Slots::default().changed(0, drafts.keys().map(|&square| (square, true)));
        layer.relink([Arc::new(slots), Arc::default()], drafts);

        let mut tiles =
            parallel::map(layer.tiles.len(), |at| layer.tiles[at].with_nodes(&layer.agent));
        layer.mark_unit = landmarks::measure(&mut tiles, &layer.rules.rates);
        let shared = |tile: Tile| {
            if tile.mesh.polygons.is_empty() && tile.mesh.ground.walls.is_empty() {
                Arc::clone(&layer.rules.empty)
            } else {
                Arc::new(tile)
            }
        };
        layer.tiles = tiles.into_iter().map(shared).collect();
        layer.least_rate =
            layer.polygon_ids().map(|it| layer.rate(it)).reduce(f32::min).unwrap_or(1.0);
        (layer.uncarved, layer.gate_names) = (layer.tiles.clone(), self.gate_names().into());

        layer.recount();
        Ok(layer)
    }
}

impl Layer {
    /// A layer with no tiles.
    pub(crate) fn empty(profile: &Profile) -> Result<Self, InvalidValue> {
        let rates = std::array::from_fn(|id| profile.area_cost(AreaId(id as u8)) as f32);
        Ok(Self {
            agent: Agent::new(profile)?,
            tiles: PagedSlice::default(),
            slots: Default::default(),
            guard: None,
            rules: Arc::new(Rules {
                profile: profile.clone(),
                rates,
                empty: Arc::new(Tile::empty()),
            }),
            are_shut: false,
            other_gates: Vec::new(),
            uncarved: PagedSlice::default(),
            first_portals: Vec::new(),
            mark_unit: 1.0,
            least_rate: 1.0,
            areas_so_far: Vec::new(),
            obstacles: BTreeMap::new(),
            gate_names: Arc::default(),
        })
    }
}
