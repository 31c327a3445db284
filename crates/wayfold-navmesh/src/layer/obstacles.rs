//! Obstacles, as local edits.
//!
//! An edit carves each tile that it touches afresh from the uncarved one, and stitches that to its
//! neighbours again. So a layer depends on which obstacles it has, and not on how they came there.
//! An obstacle only takes ground away, so islands and landmarks are handed down, not measured again.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3Swizzles;
use wayfold_core::{InvalidValue, Obstacle, ObstacleId};

use super::linked::{Exit, exit, order};
use super::{Layer, Marks, PolygonId, Portal, Tile};
use crate::grid::TILE;
use crate::plan::Rect;
use crate::tile::{TileMesh, carve, stitch_within};

/// More than a grown obstacle sticks out of its circle, in metres.
const ROUNDING: f64 = 0.03;

/// The polygons of a tile, and for each the uncarved one that it is part of.
type Carved = (Arc<TileMesh>, Arc<[u32]>);

impl Layer {
    /// Adds an obstacle, or replaces the one with this id. The agent keeps its radius from it at
    /// every height from its feet to its head, and never stands on it.
    pub fn set_obstacle(&mut self, id: ObstacleId, obstacle: Obstacle) -> Result<(), InvalidValue> {
        obstacle.validate()?;
        let now = self.ground_near(&obstacle);
        let before = self.obstacles.insert(id, obstacle).map(|old| self.ground_near(&old));
        self.remake(before.into_iter().chain([now]));
        Ok(())
    }

    /// Takes an obstacle away, and returns it.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Option<Obstacle> {
        let obstacle = self.obstacles.remove(&id)?;
        self.remake([self.ground_near(&obstacle)]);
        Some(obstacle)
    }

    /// The obstacles, by rising id.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacles.iter().map(|(&id, obstacle)| (id, obstacle))
    }

    fn ground_near(&self, obstacle: &Obstacle) -> Rect {
        let bounds = obstacle.bounds();
        let rect = Rect::around([bounds.min, bounds.max].map(|corner| corner.xz().as_dvec2()));
        rect.grown(self.agent.full_radius + ROUNDING)
    }

    fn remake(&mut self, rects: impl IntoIterator<Item = Rect>) {
        let fixed = Arc::clone(&self.fixed);
        let mut carved = BTreeMap::new();
        for tile in rects.into_iter().flat_map(|rect| fixed.tiles_in(rect)) {
            carved.entry(tile).or_insert_with(|| self.carved(tile));
        }
        let mesh = |tile: usize| &**carved.get(&tile).map_or(&self.tiles[tile].mesh, |it| &it.0);
        let mut remade = BTreeMap::new();
        for (&tile, polygons) in &carved {
            let mut exits = self.exits_within(tile, polygons);
            fixed.add_exits_across(
                (tile, &polygons.0),
                |it| Some(mesh(it)),
                &self.agent,
                &mut exits,
            );
            remade.insert(tile, self.linked(tile, polygons.clone(), exits));
            for (_, next) in fixed.beside(tile).filter(|(_, next)| !carved.contains_key(next)) {
                remade.entry(next).or_insert_with(|| self.relinked(next, &carved));
            }
        }
        remade.into_iter().for_each(|(index, tile)| self.tiles[index] = tile);
        self.recount();
    }

    fn carved(&self, tile: usize) -> Carved {
        let base = &self.fixed.uncarved[tile];
        let square = TILE.moved(base.corner);
        let near = self.obstacles.values().filter(|it| self.ground_near(it).meets(&square));
        let mut near = near.peekable();
        if near.peek().is_none() {
            return (Arc::clone(&base.mesh), Arc::default());
        }
        let (mesh, origins) = carve(&base.mesh, base.corner, near, &self.agent);
        (Arc::new(mesh), origins.into())
    }

    /// The portals between the polygons of a carved tile. Only those of cut polygons are new.
    fn exits_within(&self, index: usize, (mesh, origins): &Carved) -> Vec<Exit> {
        let base = &self.fixed.uncarved[index];
        let polygons = 0..mesh.polygons.len();
        // For each uncarved polygon that is still whole, its number now.
        let mut whole = vec![None; base.mesh.polygons.len()];
        for (polygon, from) in polygons.clone().map(|at| (at, origin(origins, at))) {
            whole[from] = (mesh.corners(polygon) == base.mesh.corners(from)).then_some(polygon);
        }
        let mut is_near_cut: Vec<bool> = whole.iter().map(Option::is_none).collect();
        let mut exits = Vec::with_capacity(base.portals.len());
        for (from, portal) in base.exits().filter(|(_, portal)| portal.to.tile() == index) {
            match whole[from as usize].zip(whole[portal.to.index()]) {
                Some((from, to)) => {
                    exits.push((from as u32, Portal { to: PolygonId::new(index, to), ..portal }));
                }
                None => is_near_cut[from as usize] = true,
            }
        }
        let is_cut = |polygon: u32| whole[origin(origins, polygon as usize)].is_none();
        let near = polygons.filter(|&polygon| is_near_cut[origin(origins, polygon)]);
        let new = stitch_within(mesh, near, &self.agent);
        let new = new.iter().filter(|stitch| is_cut(stitch.from) || is_cut(stitch.to));
        exits.extend(new.map(|stitch| exit(stitch, base.corner, index)));
        exits
    }

    /// A tile with new portals into those of its neighbours that are carved.
    fn relinked(&self, index: usize, carved: &BTreeMap<usize, Carved>) -> Arc<Tile> {
        let tile = &self.tiles[index];
        let is_stale = |(_, portal): &Exit| carved.contains_key(&portal.to.tile());
        let mut exits = Vec::new();
        let mesh = |other| carved.get(&other).map(|(mesh, _)| &**mesh);
        self.fixed.add_exits_across((index, &tile.mesh), mesh, &self.agent, &mut exits);
        if tile.exits().filter(is_stale).eq(exits.iter().copied()) {
            return Arc::clone(tile);
        }
        exits.extend(tile.exits().filter(|exit| !is_stale(exit)));
        order(&mut exits);
        self.linked(index, (Arc::clone(&tile.mesh), Arc::clone(&tile.origins)), exits)
    }

    /// A tile with these polygons and portals, and the islands and marks of the uncarved one.
    fn linked(&self, index: usize, (mesh, origins): Carved, exits: Vec<Exit>) -> Arc<Tile> {
        let base = &self.fixed.uncarved[index];
        let mut tile = Tile::new(index, mesh, base.corner, exits, &self.agent);
        if origins.is_empty() && tile.portals == base.portals {
            return Arc::clone(base);
        }
        let origin = |polygon| origin(&origins, polygon);
        let polygons = 0..tile.mesh.polygons.len();
        let mut marks = Vec::with_capacity(tile.nodes.len());
        for polygon in polygons.clone() {
            let (from, nodes) = (origin(polygon), &tile.nodes[tile.nodes_of(polygon)]);
            let rate = self.fixed.rates[usize::from(base.mesh.polygons[from].area.0)];
            let known = base.nodes_of(from);
            if *nodes == base.nodes[known.clone()] {
                marks.extend_from_slice(&base.marks[known]);
            } else {
                marks.extend(
                    nodes.iter().map(|&at| Marks::at(at, base, from, rate / self.mark_unit)),
                );
            }
        }
        tile.islands = polygons.map(|polygon| base.islands[origin(polygon)]).collect();
        (tile.marks, tile.origins) = (marks.into(), origins);
        Arc::new(tile)
    }
}

/// The uncarved polygon that one is part of.
fn origin(origins: &[u32], polygon: usize) -> usize {
    origins.get(polygon).map_or(polygon, |&at| at as usize)
}
