//! A cut whose regions come and go with sectors.
//!
//! A region's positions and inner edges are a parcel, which lies in every sector that they pass through. What stays in memory
//! is which nodes each region has, how many edges each node has, and the crossings, which the hierarchy keeps as well.

use glam::Vec3;
use wayfold_core::internal::bytes::{Reader, Records, Writer};
use wayfold_core::internal::paged::{Contents, PARCELS, Pages, Parcel};
use wayfold_core::internal::partition::Local;
use wayfold_core::internal::{LeanSort, check, lean_map, lean_set};
use wayfold_core::{
    Bounds, Direction, Edge, EdgeList, Graph, InvalidValue, NodeId, Sector, SectorGrid,
};

use super::{Arcs, Cut, Edges, homes_of, leading_to};

#[derive(Debug)]
pub(super) struct Streamed {
    parcels: Vec<Parcel<Interior>>,
    /// The crossing edges, in the order of their indices.
    crossings: Vec<(NodeId, Edge)>,
    /// Where their ends are, by rising node.
    portals: Vec<(NodeId, Vec3)>,
}

/// One region. Its nodes and edges are numbered from 0, in its arcs too.
pub(super) struct Interior {
    pub(super) list: EdgeList,
    /// The index of each edge in the whole graph, rising.
    pub(super) indices: Vec<u32>,
    pub(super) arcs: Arcs,
}

impl Contents for Interior {
    const IS_SOLID: bool = false;

    fn read(input: &mut Reader<'_>) -> Result<Self, InvalidValue> {
        let (list, indices): (EdgeList, Vec<u32>) = input.get()?;
        let count = list.edges().len();
        check::that(indices.len() == count, "the number of indices", indices.len(), count)?;
        let edges =
            (0..).zip(list.edges()).map(|(at, (from, it))| (Local(from.0), Local(it.node.0), at));
        Ok(Self { arcs: Arcs::new(list.node_count(), &Vec::from_iter(edges)), list, indices })
    }

    fn bytes(&self) -> usize {
        self.list.bytes() + size_of_val(&self.indices[..]) + self.arcs.bytes()
    }
}

impl Cut {
    /// Writes what stays in memory of a whole cut, and adds its parcels to `records`. `home` gives the sector that a search
    /// takes for a region anyway.
    pub fn store_resident(
        &self,
        grid: &SectorGrid,
        home: impl Fn(u32) -> Option<Sector>,
        out: &mut Writer,
        records: &mut Records<'_>,
    ) -> Result<(), InvalidValue> {
        let crossings = Vec::from_iter(self.crossing.iter().filter_map(|&index| self.edge(index)));
        let ends = crossings.iter().flat_map(|&(from, edge)| [from, edge.node]);
        let portals = Vec::from_iter(lean_map(ends.map(|end| (end, self.position(end)))));
        out.put(&self.regions).put(&self.firsts).put(&self.crossing).put(&portals);
        out.put(&crossings);
        for region in 0..self.region_count() {
            let points = Vec::from_iter(self.nodes_of(region).iter().map(|&it| self.position(it)));
            let lines = self.edges_of(region).map(|index| Bounds::around(self.line(index)));
            let boxes = Vec::from_iter(lines.chain(points.iter().map(|&at| Bounds::around([at]))));
            let mut sectors = lean_set(boxes.iter().flat_map(|&it| grid.sectors_in(it)));
            let first = home(region).inspect(|home| _ = sectors.remove(home));

            let is_inner = |index: &u32| self.crossing.binary_search(index).is_err();
            let indices = Vec::from_iter(self.edges_of(region).filter(is_inner));
            let local = |node: NodeId| NodeId(self.homes[node.index()].1.0);
            let edges = indices.iter().filter_map(|&index| self.edge(index));
            let edges = edges.map(|(from, edge)| (local(from), leading_to(local(edge.node), edge)));
            let list = EdgeList::new(points, edges)?;
            out.put(&records.push(PARCELS, |out| _ = out.put(&list).put(&indices)));
            out.put(&Vec::from_iter(first.into_iter().chain(sectors).map(<[u32; 2]>::from)));
            out.put(&boxes.into_iter().fold(Bounds::EMPTY, Bounds::union));
        }
        Ok(())
    }

    /// Reads that, as a cut with no region loaded.
    pub fn open(input: &mut Reader<'_>, pages: &Pages) -> Result<Self, InvalidValue> {
        let (regions, firsts, crossing, portals): (Vec<_>, _, _, _) = input.get()?;
        let crossings = input.get()?;
        let mut parcel = |_| {
            let (key, sectors, bounds): (_, Vec<[u32; 2]>, _) = input.get()?;
            Ok(Parcel::new(pages, key, sectors.into_iter().map(Sector::from).collect(), bounds))
        };
        let parcels = (0..regions.len()).map(&mut parcel).collect::<Result<_, InvalidValue>>()?;
        let edges = Edges::Streamed(Streamed { parcels, crossings, portals });
        Ok(Self { edges, homes: homes_of(&regions), firsts, regions, crossing })
    }
}

impl Streamed {
    #[inline]
    pub(super) fn parcel(&self, region: u32) -> &Parcel<Interior> {
        &self.parcels[region as usize]
    }

    pub(super) fn is_at_hand(&self, region: u32, bounds: Bounds) -> bool {
        let parcel = self.parcel(region);
        parcel.meets(bounds) && parcel.get_for(bounds).is_some()
    }

    pub(super) fn position(&self, cut: &Cut, node: NodeId) -> Vec3 {
        let (region, local) = cut.homes[node.index()];
        let (parcel, inside) =
            (self.parcel(region), |it: &Interior| it.list.positions()[local.index()]);
        parcel
            .peek(inside)
            .or_else(|| self.portal(node))
            .or_else(|| parcel.read(inside))
            .unwrap_or_default()
    }

    pub(super) fn edge(&self, cut: &Cut, index: u32) -> Option<(NodeId, Edge)> {
        if let Ok(at) = cut.crossing.binary_search(&index) {
            return Some(self.crossings[at]);
        }
        let from = cut.source(index);
        let inside =
            |it: &Interior| Some(it.list.edges()[it.indices.binary_search(&index).ok()?].1);
        let edge = self.parcel(cut.home(from)).read(inside)??;
        Some((from, leading_to(cut.nodes_of(cut.home(from))[edge.node.index()], edge)))
    }

    /// The edges that enter a node, rising.
    pub(super) fn indices_into(&self, cut: &Cut, node: NodeId) -> Vec<u32> {
        let (region, local) = cut.homes[node.index()];
        let crossings = self
            .portal(node)
            .map(|_| cut.crossing.iter().zip(&self.crossings))
            .into_iter()
            .flatten();
        let mut indices =
            Vec::from_iter(crossings.filter(|it| it.1.1.node == node).map(|it| *it.0));
        if let Some(Interior { arcs, indices: own, .. }) = self.parcel(region).get().as_deref() {
            indices
                .extend(arcs.of(local, Direction::Backward).iter().map(|arc| own[arc.1 as usize]));
        }
        indices.lean_sort_unstable();
        indices
    }

    pub(super) fn edge_list(&self, cut: &Cut, bounds: Bounds) -> EdgeList {
        let anywhere = self.portals.first().map_or(Vec3::ZERO, |portal| portal.1);
        let (mut points, mut edges) = (vec![anywhere; cut.node_count()], Vec::new());
        self.portals.iter().for_each(|&(node, point)| points[node.index()] = point);
        let is_shown =
            Vec::from_iter((0..cut.region_count()).map(|it| self.is_at_hand(it, bounds)));
        for region in (0..cut.region_count()).filter(|&it| is_shown[it as usize]) {
            let Some(interior) = self.parcel(region).get() else { continue };
            let (Interior { list, indices, .. }, nodes) = (&*interior, cut.nodes_of(region));
            nodes
                .iter()
                .zip(list.positions())
                .for_each(|(node, &point)| points[node.index()] = point);
            let global = |&(from, edge): &(NodeId, Edge)| {
                (nodes[from.index()], leading_to(nodes[edge.node.index()], edge))
            };
            edges.extend(indices.iter().copied().zip(list.edges().iter().map(global)));
        }
        let crossings = cut.crossing.iter().copied().zip(self.crossings.iter().copied());
        edges.extend(crossings.filter(|(_, (from, edge))| {
            [from, &edge.node].iter().any(|&&end| is_shown[cut.home(end) as usize])
        }));
        edges.lean_sort_unstable_by_key(|edge| edge.0);
        EdgeList::new(points, edges.into_iter().map(|edge| edge.1)).expect("they are a graph's")
    }

    pub(super) fn bytes(&self) -> usize {
        self.parcels.iter().map(Parcel::bytes).sum::<usize>()
            + size_of_val(&self.crossings[..])
            + size_of_val(&self.portals[..])
    }

    fn portal(&self, node: NodeId) -> Option<Vec3> {
        Some(self.portals[self.portals.binary_search_by_key(&node, |it| it.0).ok()?].1)
    }
}
