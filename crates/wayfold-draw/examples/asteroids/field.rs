//! The game's own physics. wayfold sees none of it but the answers of [`Field::is_blocked`].

use std::f32::consts::TAU;

use wayfold_draw::query::core::{Random, Vec2};
use wayfold_draw::query::terrain::live::Rect;

pub(crate) const SIZE: Vec2 = Vec2::new(192.0, 120.0);

pub(crate) struct Asteroid {
    pub(crate) center: Vec2,
    pub(crate) radius: f32,
    velocity: Vec2,
    /// What its outline is made from.
    pub(crate) seed: u64,
}

pub(crate) struct Field {
    pub(crate) asteroids: Vec<Asteroid>,
    random: Random,
}

/// The shortest vector between two points of a field that wraps both ways.
pub(crate) fn offset(from: Vec2, to: Vec2) -> Vec2 {
    (to - from + 0.5 * SIZE).rem_euclid(SIZE) - 0.5 * SIZE
}

impl Asteroid {
    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(self.center, self.radius)
    }

    /// From a point to its surface.
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        offset(self.center, point).length() - self.radius
    }
}

impl Field {
    /// Thirty asteroids, apart from each other and from the points in `clear`.
    pub(crate) fn new(seed: u64, clear: &[Vec2]) -> Self {
        let mut field = Self { asteroids: Vec::new(), random: Random::new(seed) };
        while field.asteroids.len() < 30 {
            let (center, size) = (field.anywhere(), field.random.between(0.0, 1.0));
            let radius = 2.5 + 7.0 * size * size;
            let is_apart = clear.iter().all(|&point| offset(point, center).length() > radius + 9.0);
            if is_apart && field.distance_to(center) > radius + 2.0 {
                let drift = Vec2::from_angle(field.random.between(0.0, TAU)) * 4.0 / radius;
                field.add(center, radius, drift);
            }
        }
        field
    }

    /// The one question that a live grid asks.
    pub(crate) fn is_blocked(&self, rect: Rect) -> bool {
        let middle = rect.center();
        let reaches =
            |it: &Asteroid| rect.distance_to(middle + offset(middle, it.center)) < it.radius;
        self.asteroids.iter().any(reaches)
    }

    /// From a point to the nearest asteroid.
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        self.asteroids.iter().map(|it| it.distance_to(point)).fold(f32::INFINITY, f32::min)
    }

    pub(crate) fn anywhere(&mut self) -> Vec2 {
        SIZE.to_array().map(|side| self.random.between(0.0, side)).into()
    }

    pub(crate) fn drift(&mut self, seconds: f32) {
        for asteroid in &mut self.asteroids {
            asteroid.center = (asteroid.center + seconds * asteroid.velocity).rem_euclid(SIZE);
        }
    }

    /// Breaks an asteroid into three, which start inside it and fly apart.
    pub(crate) fn shatter(&mut self, index: usize) -> Asteroid {
        let (whole, turn) = (self.asteroids.swap_remove(index), self.random.between(0.0, TAU));
        for third in [0.0, 1.0, 2.0] {
            let away = Vec2::from_angle(turn + third * TAU / 3.0);
            let center = whole.center + 0.6 * whole.radius * away;
            self.add(center, 0.36 * whole.radius, whole.velocity + 1.2 * away);
        }
        whole
    }

    fn add(&mut self, center: Vec2, radius: f32, velocity: Vec2) {
        self.asteroids.push(Asteroid { center, radius, velocity, seed: self.random.bits() });
    }
}
