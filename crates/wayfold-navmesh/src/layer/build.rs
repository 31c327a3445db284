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
            let within = stitch_within(&meshes[tile], 0..meshes[tile].polygons.len(), &agent);
            let mut exits = within.iter().map(|it| exit(it, fixed.corner(tile), tile)).collect();
            fixed.add_exits_across(
                (tile, &meshes[tile]),
                |tile| Some(&*meshes[tile]),
                &agent,
                &mut exits,
            );
            Tile::new(tile, Arc::clone(&meshes[tile]), fixed.corner(tile), exits, &agent)
        });
        let mark_unit = landmarks::measure(&mut tiles, &fixed.rates);
        fixed.uncarved = tiles.into_iter().map(Arc::new).collect();
        let mut layer = Layer {
            agent,
            tiles: fixed.uncarved.clone(),
            first_portals: Vec::new(),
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
            doorways: floors.baked.doorways.clone(),
            least_rate: in_use.reduce(f32::min).unwrap_or(1.0),
            rates,
        }
    }

    pub(super) fn corner(&self, tile: usize) -> DVec2 {
        self.grid.corner(self.places[tile] as usize)
    }

    /// Adds a tile's exits into each neighbour that `mesh` knows, and puts all exits in order.
    pub(super) fn add_exits_across<'a>(
        &self,
        (tile, own): (usize, &TileMesh),
        mesh: impl Fn(usize) -> Option<&'a TileMesh>,
        agent: &Agent,
        exits: &mut Vec<Exit>,
    ) {
        for (step, other) in self.beside(tile) {
            let across =
                mesh(other).into_iter().flat_map(|it| stitch_across([own, it], step, agent));
            exits.extend(across.map(|stitch| exit(&stitch, self.corner(tile), other)));
        }
        order(exits);
    }
}
