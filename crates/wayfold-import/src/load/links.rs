//! Links, of the scene and of its graphs.

use wayfold_core::{Limits, LinkKind, Placement};
use wayfold_query::link::{Link, LinkEnd};

use super::graphs::name_of;
use super::{Blame, Fault, Loader};
use crate::key::Key;
use crate::scene::{self, Point};

impl Loader<'_> {
    /// Adds links that stand at `placement`, with `prefix` before their names and gates.
    pub(super) fn add_links(
        &mut self,
        tables: &[scene::Link],
        key: Key,
        placement: &Placement,
        prefix: &str,
    ) -> Result<(), Fault> {
        for (key, table) in key.items(tables) {
            let kind = table.kind.as_deref().map_or(Ok(LinkKind::Custom), str::parse);
            let from = self.link_end(table.from, &table.from_graph, placement, &key, "from")?;
            let to = self.link_end(table.to, &table.to_graph, placement, &key, "to")?;
            let mut link = Link::new(kind.at(&key.dot("kind"))?, from, to);
            let prefixed = |name: &String| format!("{prefix}{name}");
            link.name = table.name.as_ref().map(prefixed);
            link.gate = table.gate.as_ref().map(prefixed);
            link.cost = table.cost;
            link.one_way = table.one_way;
            link.limits = limits(table.width, table.height);
            link.data = table.data.unwrap_or(0);
            link.validate().at(&key)?;
            self.link_keys.push((self.builder.add_link(link), key));
        }
        Ok(())
    }

    fn link_end(
        &self,
        point: Point,
        graph: &Option<String>,
        placement: &Placement,
        key: &Key,
        end: &str,
    ) -> Result<LinkEnd, Fault> {
        let on_terrain = matches!(point, Point::OnTerrain(_)).then_some("terrain");
        let point = self.point(point, placement, &key.dot(end))?;
        let Some(name) = graph.as_deref().or(on_terrain) else { return Ok(LinkEnd::Near(point)) };
        self.builder.graph_id(name).map(|graph| LinkEnd::On(graph, point)).ok_or_else(|| {
            let names: Vec<_> = self.scene.graphs.iter().enumerate().map(name_of).collect();
            let terrain = self.scene.terrain.as_ref().map(|_| "terrain");
            let known = terrain.into_iter().chain(names.iter().map(String::as_str));
            key.dot(&format!("{end}_graph")).unknown("graph", name, known)
        })
    }
}

pub(super) fn limits(width: Option<f32>, height: Option<f32>) -> Limits {
    let Limits { width: any_width, headroom: any_height, step, slope, .. } = Limits::NONE;
    Limits::new(width.unwrap_or(any_width), height.unwrap_or(any_height), step, slope)
}
