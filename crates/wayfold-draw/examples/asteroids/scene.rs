//! One frame as a picture: the game's own art, with the live grid's layers among it.

use std::f32::consts::TAU;

use wayfold_draw::query::core::{Bounds, InvalidValue, Random, Vec2, Vec3};
use wayfold_draw::{Color, DebugDraw, Picture, View, draw_live_grid, draw_live_route};

use crate::Game;
use crate::field::{Asteroid, SIZE, offset};

const SPACE: Color = Color::hex(0x0a0f1e);
const WHITE: Color = Color::hex(0xffffff);
const BEACON: Color = Color::hex(0x7dffb0);
const FLAME: Color = Color::hex(0xffd166);

pub(crate) fn draw(game: &Game) -> Result<Picture, InvalidValue> {
    let view = View::default().with_rectangle(Vec2::ZERO, SIZE);
    let mut picture = Picture::new(Bounds::EMPTY, &view, 896)?;
    draw_space(&mut picture);
    draw_live_grid(&mut picture, &game.grid, &game.ship.profile);

    picture.layer("asteroids");
    for asteroid in &game.field.asteroids {
        for lap in (0..9).map(|at| SIZE * Vec2::new((at % 3 - 1) as f32, (at / 3 - 1) as f32)) {
            draw_asteroid(&mut picture, asteroid, asteroid.center + lap);
        }
    }
    if let Some((route, _)) = &game.ship.route {
        draw_live_route(&mut picture, route);
    }
    picture.layer("ship");
    for (radius, alpha) in [(19.0, 30), (13.0, 70), (7.5, 255)] {
        picture.point(level(game.beacon), radius, BEACON.with_alpha(alpha));
    }
    picture.legend(BEACON, "beacon");
    draw_ship(&mut picture, game);
    Ok(picture)
}

fn draw_space(picture: &mut Picture) {
    picture.polygon(&[Vec2::ZERO, SIZE.with_x(0.0), SIZE, SIZE.with_y(0.0)].map(level), SPACE);
    let mut random = Random::new(1);
    for _ in 0..220 {
        let at = Vec2::from(SIZE.to_array().map(|side| random.between(0.0, side)));
        let (radius, alpha) = (random.between(0.5, 1.1), random.between(50.0, 200.0));
        picture.point(level(at), radius, WHITE.with_alpha(alpha as u8));
    }
}

/// Facets round a ridge, lit from the upper left.
fn draw_asteroid(picture: &mut Picture, asteroid: &Asteroid, center: Vec2) {
    const SIDES: usize = 11;
    let mut random = Random::new(asteroid.seed);
    let ways: [Vec2; SIDES] = std::array::from_fn(|at| {
        Vec2::from_angle((at as f32 + random.between(-0.3, 0.3)) * TAU / SIDES as f32)
    });
    let mut ring = |center: Vec2, least: f32, most: f32| {
        ways.map(|way| level(center + way * asteroid.radius * random.between(least, most)))
    };
    let (rim, ridge) = (ring(center, 0.86, 1.0), ring(center - 0.1 * asteroid.radius, 0.45, 0.6));
    let stone = |light: f32| {
        let [r, g, b] = [118.0, 120.0, 134.0].map(|channel| (channel + 58.0 * light) as u8);
        Color { r, g, b, a: 255 }
    };
    for (a, b) in (0..SIDES).map(|at| (at, (at + 1) % SIDES)) {
        let light = (ways[a] + ways[b]).normalize().dot(Vec2::new(-0.6, -0.8));
        picture.polygon(&[rim[a], rim[b], ridge[b], ridge[a]], stone(light - 0.1));
    }
    picture.polygon(&ridge, stone(0.25));
}

fn draw_ship(picture: &mut Picture, Game { ship, shot, .. }: &Game) {
    if let Some((hit, 0..5)) = *shot {
        let hit = level(ship.position + offset(ship.position, hit));
        picture.line(level(ship.position), hit, 2.0, FLAME);
        for (radius, alpha) in [(30.0, 50), (17.0, 110), (7.0, 255)] {
            picture.point(hit, radius, FLAME.with_alpha(alpha));
        }
    }
    let place = |corner: [f32; 2]| level(ship.position + ship.heading.rotate(corner.into()));
    picture.polygon(&[[-1.4, 0.9], [-5.2, 0.0], [-1.4, -0.9]].map(place), FLAME);
    for (side, color) in [(1.0, WHITE), (-1.0, Color::hex(0xb9d4ff))] {
        picture.polygon(&[[3.4, 0.0], [-2.4, 2.3 * side], [-1.3, 0.0]].map(place), color);
    }
}

fn level(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}
