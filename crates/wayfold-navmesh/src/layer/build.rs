//! Makes a layer from floors.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use wayfold_core::{AreaId, InvalidValue, Profile};

use super::linked::{Exit, Tile, exit, order};
use super::{Fixed, Layer, landmarks};
use crate::agent::Agent;
use crate::bake::Floors;
use crate::parallel;
use crate::shrink::shrink_tile;
use crate::tile::{TileMesh, stitch_across, stitch_within};

impl Floors {
    /// Fails as [`Self::layer`] would for this profile.
    pub fn check_profile(profile: &Profile) -> Result<(), InvalidValue> {
        Agent::new(profile, None).map(drop)
    }

    /// The navmesh for one profile. Its radius, height, step, slope and areas shape the polygons.
    ///
    /// A floor is never steeper than 80 degrees, and a step never higher than four fifths of the
    /// agent. It fails if the profile is not valid, or its radius is over 50 m.
    pub fn layer(&self, profile: &Profile) -> Result<Layer, InvalidValue> {
        let agent = Agent::new(profile, self.baked.shrunk_by)?;
        let shrunk = parallel::map(self.grid.len(), |place| {
            Some((place as u32, Arc::new(shrink_tile(self, place, &agent, profile)?)))
        });
        let (places, meshes): (Vec<_>, Vec<_>) = shrunk.into_iter().flatten().unzip();
        let mut fixed = Fixed::new(self, profile, places, &meshes);
        let mut tiles = parallel::map(meshes.len(), |tile| {
            let exits = fixed.exits(tile, |tile| &meshes[tile], &agent);
            Tile::new(tile, Arc::clone(&meshes[tile]), fixed.corner(tile), exits, &agent)
        });
        let mark_unit = landmarks::measure(&mut tiles, &fixed.rates);
        fixed.uncarved = tiles.into_iter().map(Arc::new).collect();
        let mut layer = Layer {
            agent,
            tiles: fixed.uncarved.clone(),
            firsts: Vec::new(),
            mark_unit,
            areas_so_far: Vec::new(),
            obstacles: BTreeMap::new(),
            is_shut: vec![false; fixed.gate_names.len()],
            fixed: Arc::new(fixed),
        };
        layer.recount();
        Ok(layer)
    }
}

impl Fixed {
    fn new(floors: &Floors, profile: &Profile, places: Vec<u32>, meshes: &[Arc<TileMesh>]) -> Self {
        let rates: [f32; 256] =
            std::array::from_fn(|id| profile.area_cost(AreaId(id as u8)) as f32);
        let polygons = meshes.iter().flat_map(|mesh| &mesh.polygons);
        let in_use = polygons.map(|polygon| rates[usize::from(polygon.area.0)]);
        Self {
            profile: profile.clone(),
            grid: floors.grid,
            places,
            uncarved: Vec::new(),
            gate_names: floors.gate_names().to_vec(),
            least_rate: in_use.reduce(f32::min).unwrap_or(1.0),
            rates,
        }
    }

    pub(super) fn corner(&self, tile: usize) -> DVec2 {
        self.grid.corner(self.places[tile] as usize)
    }

    /// All the portals of a tile, given the mesh of each tile.
    pub(super) fn exits<'a>(
        &self,
        tile: usize,
        mesh: impl Fn(usize) -> &'a TileMesh,
        agent: &Agent,
    ) -> Vec<Exit> {
        let corner = self.corner(tile);
        let within = stitch_within(mesh(tile), agent);
        let mut exits: Vec<Exit> = within.iter().map(|it| exit(it, corner, tile)).collect();
        for (step, other) in self.beside(tile) {
            let across = stitch_across([mesh(tile), mesh(other)], step, agent);
            exits.extend(across.iter().map(|stitch| exit(stitch, corner, other)));
        }
        order(&mut exits);
        exits
    }
}
