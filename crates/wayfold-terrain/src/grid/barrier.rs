//! Which blocked cell stops a walk, and what blocks it.

use std::ops::ControlFlow;

use glam::{DVec2, IVec2, Vec3};
use wayfold_core::{Barrier, BarrierKind};

use super::scan::{Fence, cell_of};
use crate::chunk::Spot;
use crate::chunk::footprint::BlockerId;
use crate::{Closed, Grid};

impl Grid {
    pub(super) fn barrier_at(&self, point: Vec3) -> Option<Barrier> {
        let [at, _] = self.measured([point; 2])?;
        let sample = cell_of(at).as_dvec2();
        self.barrier([sample; 2], self.profile().radius.into(), false, point.y)
    }

    pub(super) fn barrier_on(&self, line: [Vec3; 2]) -> Option<Barrier> {
        self.barrier(self.measured(line)?, self.walking_gap(), true, line[0].y)
    }

    /// `level` stands in for the height of a cell that has none.
    fn barrier(&self, line: [DVec2; 2], gap: f64, is_loose: bool, level: f32) -> Option<Barrier> {
        let lattice = &self.terrain.lattice;
        let first = |gap| {
            let mut first: Option<(f64, IVec2)> = None;
            let _ = self.intruders::<false>(Fence::Blocked, line, gap, [is_loose, false], |cell| {
                let distance = ((cell.as_dvec2() - line[0]) * lattice.cell).length_squared();
                first = first.filter(|it| it.0 <= distance).or(Some((distance, cell)));
                ControlFlow::Continue(())
            });
            first.map(|it| it.1)
        };
        let on_line = first(self.eased(0.0));
        let inside = lattice.wrapped(on_line.or_else(|| first(gap))?);
        let cell: Option<(u32, u32)> = lattice.contains(inside).then(|| inside.as_uvec2().into());
        let sample = cell.and_then(|(column, row)| self.terrain.sample(column, row));
        let kind = cell.and_then(|cell| self.barrier_kind(cell)).unwrap_or(BarrierKind::NoGround);
        let point = sample.unwrap_or(lattice.point(inside, level));
        Some(Barrier::new(kind, point).with_radius(on_line.is_none()))
    }

    /// What blocks a cell that has ground.
    fn barrier_kind(&self, (column, row): (u32, u32)) -> Option<BarrierKind> {
        let cell = IVec2::new(column as i32, row as i32);
        let blocker = self.blocker(self.terrain.chunk(cell), Spot::of(cell));
        Some(match (self.why_closed(column, row)?, blocker) {
            (Closed::Water, _) => BarrierKind::Water,
            (Closed::Slope, _) => {
                BarrierKind::Slope(self.terrain.gradient(column, row)?.atan().to_degrees() as f32)
            }
            (Closed::Area, _) => BarrierKind::Area(self.terrain.area(column, row)),
            (Closed::Occluder, Some(BlockerId::Fixed(id))) => BarrierKind::Occluder(id),
            (Closed::Occluder, _) => BarrierKind::Wall,
            (Closed::Obstacle, Some(BlockerId::Movable(id))) => BarrierKind::Obstacle(id),
            _ => return None,
        })
    }
}
