//! Links, coloured by kind.

use glam::{Vec3, Vec3Swizzles};
use wayfold_core::LinkKind;
use wayfold_query::World;
use wayfold_query::link::AttachedLink;

use super::{pixels, spans};
use crate::{Color, DebugDraw, Layers, View, palette};

pub(super) fn draw(canvas: &mut dyn DebugDraw, world: &World, view: &View) {
    let links = world.links().map(|(_, link)| link);
    let links = links
        .filter(|it| view.touches([it.from.position, it.from.point, it.to.point, it.to.position]));
    // A join is a link of no length between a waypoint and the ground.
    let links =
        links.filter(|it| it.link.kind != LinkKind::Walk || it.from.position != it.to.position);
    let (walks, others): (Vec<_>, Vec<_>) = links.partition(|it| it.link.kind == LinkKind::Walk);
    let mut named = Vec::new();
    for attached in walks.into_iter().chain(others) {
        let gate = attached.link.gate.as_ref().and_then(|name| world.gates().id(name));
        let is_shut = gate.is_some_and(|gate| !world.gates().is_open(gate));
        draw_link(canvas, attached, is_shut);

        let (from, to) = (attached.from.point, attached.to.point);
        let is_roomy = spans(canvas, 1.0, 25.0) || spans(canvas, from.xz().distance(to.xz()), 40.0);
        if let Some(name) = attached.link.name.as_deref()
            && view.shows(Layers::LABELS)
            && is_roomy
            && !named.contains(&name)
        {
            // A label stands north of its point, so from this end it covers none of the link.
            canvas.label(from.midpoint(to).with_z(from.z.min(to.z)), name);
            named.push(name);
        }
    }
}

fn draw_link(canvas: &mut dyn DebugDraw, attached: &AttachedLink, is_shut: bool) {
    let AttachedLink { link, from, to, .. } = attached;
    let (color, meaning) = match is_shut {
        true => (palette::SHUT, "shut"),
        false => (palette::link(link.kind), link.kind.name()),
    };
    // Doors and plain walks come by the hundred, and from afar would bury what they lead to.
    let is_everyday = matches!(link.kind, LinkKind::Walk | LinkKind::Door);
    let length = from.position.distance(to.position).max(1.0);
    if is_everyday && !spans(canvas, length, 3.0)
        || link.kind == LinkKind::Walk && !spans(canvas, length, 6.0)
    {
        return;
    }
    canvas.legend(color, meaning);
    let whole = [from.position, from.point, to.point, to.position];
    canvas.polyline(&whole, 1.1, color.with_alpha(190));
    if link.kind == LinkKind::Walk && !is_shut {
        return;
    }
    let width = pixels(canvas, 0.14, 1.8, 3.5);
    canvas.line(from.point, to.point, width, color);
    canvas.point(from.point, width * if is_everyday { 0.9 } else { 1.5 }, color);
    if link.one_way {
        draw_arrowhead(canvas, from.point, to.point, width, color);
    } else {
        canvas.point(to.point, width * if is_everyday { 0.9 } else { 1.5 }, color);
    }
}

/// The head of an arrow from `from` to `tip`, lying level.
pub(super) fn draw_arrowhead(
    canvas: &mut dyn DebugDraw,
    from: Vec3,
    tip: Vec3,
    width: f32,
    color: Color,
) {
    let length = canvas.pixels_per_metre().map_or(0.3, |scale| (4.0 + 1.5 * width) / scale);
    let back = (from - tip).with_y(0.0).normalize_or_zero() * length;
    let side = 0.55 * back.cross(Vec3::Y);
    canvas.polyline(&[tip + back + side, tip, tip + back - side], width, color);
}
