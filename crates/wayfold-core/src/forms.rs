//! The serde forms of this crate's own types.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use slotmap::{Key, KeyData};

use crate::serial::{arrays, limit};
use crate::{
    Access, AreaId, Bounds, GraphId, InvalidValue, Limits, LinkId, LinkKind, LinkKinds, Obstacle,
    ObstacleId, OccluderId, OrientedBox, Placement, Profile, Shape, check, serde_as, serde_checked,
    serialize_as_message,
};

macro_rules! keys {
    ($($key:ty),*) => {$(
        serde_as!($key: u64, |it| it.data().as_ffi(), |bits| Ok(KeyData::from_ffi(bits).into()));
    )*};
}

keys!(GraphId, LinkId, ObstacleId, OccluderId);

serialize_as_message!(InvalidValue);

// By name, so that the kinds may be reordered and added to.
serde_as!(LinkKind: String, |it| it.name().into(), |name| name.parse());
serde_as!(LinkKinds: Vec<LinkKind>, |it| it.kinds().collect(), |kinds| {
    Ok(kinds.into_iter().map(Self::from).collect())
});

#[derive(Serialize, Deserialize)]
#[serde(remote = "Access", default = "Access::default", deny_unknown_fields)]
struct AccessForm {
    keys: Vec<String>,
    forbidden: LinkKinds,
    #[serde(with = "limit")]
    max_drop: f32,
    gates: Vec<(String, bool)>,
}

serde_checked!(Access: AccessForm, |it| {
    check::that(it.max_drop >= 0.0, "max_drop", it.max_drop, "0 or more")
});

#[derive(Serialize, Deserialize)]
#[serde(remote = "Limits", default = "Limits::default", deny_unknown_fields)]
struct LimitsForm {
    #[serde(with = "limit")]
    width: f32,
    #[serde(with = "limit")]
    headroom: f32,
    #[serde(with = "limit")]
    step: f32,
    #[serde(with = "limit")]
    slope: f32,
}

serde_checked!(Limits: LimitsForm, Limits::validate);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Profile", default, deny_unknown_fields)]
struct ProfileForm {
    radius: f32,
    height: f32,
    max_step: f32,
    max_slope: f32,
    climb_cost: f32,
    clearance: f32,
    clearance_cost: f32,
    max_wade: f32,
    area_costs: Vec<(AreaId, f64)>,
    forbidden_areas: Vec<AreaId>,
}

impl ProfileForm {
    fn of(it: &Profile) -> Self {
        Self {
            radius: it.radius,
            height: it.height,
            max_step: it.max_step,
            max_slope: it.max_slope,
            climb_cost: it.climb_cost,
            clearance: it.clearance,
            clearance_cost: it.clearance_cost,
            max_wade: it.max_wade,
            area_costs: it.area_costs().collect(),
            forbidden_areas: it.forbidden_areas().to_vec(),
        }
    }
}

impl Default for ProfileForm {
    fn default() -> Self {
        Self::of(&Profile::DEFAULT)
    }
}

serde_as!(Profile: ProfileForm, ProfileForm::of, |form| {
    let mut it = (Self::DEFAULT.with_radius(form.radius).with_height(form.height))
        .with_max_step(form.max_step)
        .with_max_slope(form.max_slope)
        .with_climb_cost(form.climb_cost)
        .with_clearance(form.clearance)
        .with_clearance_cost(form.clearance_cost)
        .with_max_wade(form.max_wade);
    it = form.area_costs.into_iter().fold(it, |it, (area, cost)| it.with_area_cost(area, cost));
    it = form.forbidden_areas.into_iter().fold(it, Self::forbid_area);
    it.validate().map(|()| it)
});

#[derive(Serialize, Deserialize)]
#[serde(rename = "Bounds", deny_unknown_fields)]
struct BoundsForm {
    min: [f32; 3],
    max: [f32; 3],
}

serde_as!(
    Bounds: Option<BoundsForm>,
    |it| (!it.is_empty()).then(|| BoundsForm { min: it.min.into(), max: it.max.into() }),
    |form| Ok(form.map_or(Self::EMPTY, |it| Self { min: it.min.into(), max: it.max.into() }))
);

#[derive(Serialize, Deserialize)]
#[serde(remote = "OrientedBox", deny_unknown_fields)]
struct OrientedBoxForm {
    #[serde(with = "arrays")]
    center: Vec3,
    #[serde(with = "arrays")]
    size: Vec3,
    #[serde(with = "arrays", default)]
    rotation: Quat,
}

serde_checked!(OrientedBox: OrientedBoxForm, OrientedBox::validate);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Placement", deny_unknown_fields)]
struct PlacementForm {
    #[serde(with = "arrays")]
    position: Vec3,
    #[serde(with = "arrays", default)]
    rotation: Quat,
}

serde_checked!(Placement: PlacementForm, Placement::check_read);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Shape", rename_all = "snake_case", deny_unknown_fields)]
enum ShapeForm {
    Box(OrientedBox),
    Circle {
        #[serde(with = "arrays")]
        center: Vec3,
        radius: f32,
        height: f32,
    },
    Polygon {
        #[serde(with = "arrays")]
        center: Vec3,
        #[serde(with = "arrays")]
        corners: Arc<[Vec2]>,
        height: f32,
    },
}

serde_checked!(Shape: ShapeForm, |it| Obstacle::of(it.clone()).validate());

#[derive(Serialize, Deserialize)]
#[serde(rename = "Obstacle", deny_unknown_fields)]
struct ObstacleForm {
    shape: Shape,
    name: Option<String>,
}

serde_as!(
    Obstacle: ObstacleForm,
    |it| ObstacleForm { shape: it.shape().clone(), name: it.name().map(String::from) },
    |form| Ok(form.name.into_iter().fold(Self::of(form.shape), Self::with_name))
);
