//! Putting a waypoint graph together.

use glam::Vec3;
use hashbrown::{HashMap, HashSet};
use wayfold_core::internal::check;
use wayfold_core::{Caster, EdgeList, GateId, InvalidValue, Limits, NodeId};
use wayfold_solid::Geometry;
use wayfold_solid::internal::{ByCasts, SolidQuery, solids_of};

use crate::graph::Setting;
use crate::{BakeSettings, Road, WaypointEdge, WaypointGraph, bake, road};

/// Collects the parts of a [`WaypointGraph`]. Nothing is checked until it is built or baked.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WaypointGraphBuilder {
    waypoints: Vec<Vec3>,
    regions: Option<Vec<u32>>,
    edges: Vec<WaypointEdge>,
    roads: Vec<Road>,
    pub(crate) setting: Setting,
}

impl WaypointGraphBuilder {
    /// Adds waypoints, which stand on the floor. They are numbered from 0 as they are added.
    pub fn waypoints(mut self, points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        self.waypoints.extend(points.into_iter().map(Into::into));
        self
    }

    /// Gives each waypoint the id of its region. Without ids, a world groups them itself.
    pub fn regions(mut self, ids: impl IntoIterator<Item = u32>) -> Self {
        self.regions = Some(ids.into_iter().collect());
        self
    }

    /// Adds an edge, which is taken on trust: nothing checks it against the geometry.
    pub fn edge(self, edge: impl Into<WaypointEdge>) -> Self {
        self.edges([edge])
    }

    /// Adds edges, as [`Self::edge`] does.
    pub fn edges(mut self, edges: impl IntoIterator<Item = impl Into<WaypointEdge>>) -> Self {
        self.edges.extend(edges.into_iter().map(Into::into));
        self
    }

    /// Adds one-way edges from their starts, ends and costs, as a road data set lists them.
    pub fn arcs(self, arcs: impl IntoIterator<Item = (u32, u32, f64)>) -> Self {
        let edge = |(from, to, cost)| WaypointEdge::from((from, to)).one_way().with_cost(cost);
        self.edges(arcs.into_iter().map(edge))
    }

    /// Adds roads. Their waypoints are numbered after all others.
    pub fn roads(mut self, roads: impl IntoIterator<Item = Road>) -> Self {
        self.roads.extend(roads);
        self
    }

    /// Sets the floors and walls, which the graph keeps for snapping and smoothing.
    pub fn geometry(mut self, geometry: Geometry) -> Self {
        self.setting.geometry = Some(geometry);
        self
    }

    /// The graph, with only the edges that were given.
    pub fn build(self) -> Result<WaypointGraph, InvalidValue> {
        self.checked()?.finish()
    }

    /// The graph, with edges baked against its geometry besides those that were given. A pair of
    /// waypoints that was given an edge gets no other. With no geometry, nothing is in the way.
    pub fn bake(self, settings: &BakeSettings) -> Result<WaypointGraph, InvalidValue> {
        let mut this = self.checked()?;
        let given = this.edges.len();
        let geometry = this.setting.geometry.clone().map_or_else(|| Geometry::new([], []), Ok)?;
        let points: Vec<_> =
            this.waypoints.iter().map(|&p| geometry.placement().to_local(p)).collect();
        this.add_baked(&**solids_of(&geometry), &points, settings)?;
        if this.setting.geometry.is_none() {
            for Limits { width, headroom, .. } in
                this.edges[given..].iter_mut().map(|e| &mut e.limits)
            {
                (*width, *headroom) = (f32::INFINITY, f32::INFINITY);
            }
        }
        this.finish()
    }

    /// As [`Self::bake`], against a game's own physics. The caster is not kept, so only geometry
    /// given to this builder takes part in snapping and smoothing.
    pub fn bake_with(
        self,
        caster: &(impl Caster + ?Sized),
        settings: &BakeSettings,
    ) -> Result<WaypointGraph, InvalidValue> {
        let mut this = self.checked()?;
        this.add_baked(&ByCasts(caster), &this.waypoints.clone(), settings)?;
        // The caster may know walls that the geometry lacks.
        this.setting.on_open_ground = false;
        this.finish()
    }

    /// Lays the roads, and checks everything that was given.
    fn checked(mut self) -> Result<Self, InvalidValue> {
        for (index, &point) in self.waypoints.iter().enumerate() {
            check::point(format_args!("waypoint {index}"), point)?;
        }
        road::lay(&self.roads, &mut self.waypoints, &mut self.edges)?;
        let count = self.waypoints.len();
        for (index, edge) in self.edges.iter().enumerate() {
            edge.validate(count).map_err(|error| error.of(format_args!("edge {index}")))?;
        }
        let ids = self.regions.as_ref().map_or(count, Vec::len);
        let expected = format_args!("{count}, one for each waypoint");
        check::that(ids == count, "the number of region ids", ids, expected)?;
        Ok(self)
    }

    fn add_baked(
        &mut self,
        solid: &impl SolidQuery,
        points: &[Vec3],
        settings: &BakeSettings,
    ) -> Result<(), InvalidValue> {
        settings.validate()?;
        let given: HashSet<[NodeId; 2]> = self
            .edges
            .iter()
            .map(|edge| [edge.from.min(edge.to), edge.from.max(edge.to)])
            .collect();
        let baked = bake::bake(solid, points, settings, |pair| given.contains(&pair));
        self.edges.extend(baked.edges);
        self.setting.on_open_ground = baked.on_open_ground;
        Ok(())
    }

    fn finish(self) -> Result<WaypointGraph, InvalidValue> {
        let (mut gate_names, mut gates) = (Vec::new(), HashMap::new());
        let mut edges = Vec::with_capacity(2 * self.edges.len());
        for given in &self.edges {
            let gate = given.gate.as_ref().map(|name| {
                *gates.entry(name).or_insert_with(|| {
                    gate_names.push(name.clone());
                    GateId(gate_names.len() as u32 - 1)
                })
            });
            edges.extend(given.arcs(&self.waypoints, gate));
        }
        let edges = EdgeList::new(self.waypoints, edges)?;
        let regions = self.regions.map(Into::into);
        Ok(WaypointGraph::new(edges, [].into(), regions, gate_names.into(), self.setting))
    }
}

impl WaypointGraph {
    /// Starts a graph with nothing in it.
    pub fn builder() -> WaypointGraphBuilder {
        WaypointGraphBuilder::default()
    }
}
