//! A flash: a star with hollow sides that shoots out, and then thins to needles.

use glam::{FloatExt, Vec2};
use kurbo::{BezPath, Join, Stroke, StrokeOpts};

use super::Subject;
use crate::gas::blast::{Part, Point};
use crate::gas::{Marker, Role};
use crate::geom::ease::smoothstep_between as ease;
use crate::look::drawing::{Layer, Mark, Pass};
use crate::stage::space::widen;

/// For each tone from the outside in, how far its tips reach, and its notches.
const TONES: [[f32; 2]; 4] = [[1.0, 1.0], [0.9, 0.92], [0.76, 0.8], [0.58, 0.66]];
const GLINT_TONES: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 1.0], [0.95, 0.93], [0.85, 0.8]];
/// For the star behind and the one in front, the shares of its life between which it opens, and closes.
const OPENS: [[f32; 2]; 2] = [[0.06, 0.36], [-0.15, 0.45]];
const CLOSES: [[f32; 2]; 2] = [[0.35, 1.0], [0.55, 1.0]];
/// How far each side is drawn in towards the middle, in a ragged style and in a smooth one.
const HOLLOW: [f32; 2] = [0.3, 0.08];

pub fn draw(subject: &Subject, is_glint: bool) -> Vec<Layer> {
    let point = |marker: &Marker| match marker.role {
        Role::Blast(Part::Point(point)) => Some(point).filter(|point| point.is_glint == is_glint),
        _ => None,
    };
    let style = subject.style;
    let [size, smoothness] = [&style.size, &style.smoothness].map(|dial| subject.dial(dial) as f32);
    let mut tones: [BezPath; 4] = Default::default();
    for markers in subject.shapes().filter(|markers| point(markers[0]).is_some()) {
        let points = Vec::from_iter(markers.iter().filter_map(|&marker| Some((marker, point(marker)?))));
        for (path, shares) in tones.iter_mut().zip(if is_glint { GLINT_TONES } else { TONES }) {
            add_star(path, &points, shares.map(|share| share * size), HOLLOW[0].lerp(HOLLOW[1], smoothness));
        }
    }
    let (width, edge) = (subject.width(&style.flame_line), tones.iter().find(|tone| !tone.is_empty()));
    let pen = Stroke::new(width).with_join(Join::Miter).with_miter_limit(6.0);
    let line = edge.filter(|_| width > 0.0).map(|edge| kurbo::stroke(edge, &pen, &StrokeOpts::default(), 0.1));
    let [outer, flame, inner, core] = tones;
    let layers = [
        ("flash", Pass::Fill, outer, style.outer),
        ("flash middle", if is_glint { Pass::Fill } else { Pass::Tones }, flame, style.flame),
        ("flash inner", Pass::Tones, inner, style.inner),
        ("flash core", Pass::Highlights, core, style.core),
        ("flash line", Pass::Line, line.unwrap_or_default(), style.ink),
    ];
    let layers = layers.into_iter().filter(|(_, _, shape, _)| !shape.is_empty());
    layers.map(|(name, pass, shape, color)| Layer::new(name, pass, vec![Mark::fill(shape, color)])).collect()
}

/// `shares` scale its tips and its notches.
fn add_star(path: &mut BezPath, points: &[(&Marker, Point)], shares: [f32; 2], hollow: f32) {
    let corners = |&(marker, Point { tip, notch, is_glint, is_stopped, .. }): &(&Marker, Point)| {
        let ([opens, closes], spent) = ([OPENS, CLOSES].map(|it| it[usize::from(is_glint)]), marker.age / marker.life);
        let size = marker.radius * marker.weight * ease(opens[0], opens[1], spent) * ease(0.0, 0.1, spent);
        let left = ease(closes[1], closes[0], spent);
        let grown = Point::GROWTH[0].lerp(Point::GROWTH[1], spent).min(if is_stopped { 1.0 } else { f32::MAX });
        [
            tip * (shares[0] * size * grown * left.powf(if is_glint { 0.5 } else { 0.2 })),
            notch * (shares[1] * size * left),
        ]
    };
    let (middle, corners) = (points[0].0.position, Vec::from_iter(points.iter().flat_map(corners)));
    if corners.len() < 6 || corners.iter().all(|corner| corner.length() < 1.0) {
        return;
    }
    let place = |offset: Vec2| widen(middle + offset);
    path.move_to(place(corners[0]));
    for (index, &from) in corners.iter().enumerate() {
        let to = corners[(index + 1) % corners.len()];
        let [tip, notch] = if index % 2 == 0 { [from, to] } else { [to, from] };
        let axis = tip.normalize_or_zero() * notch.length();
        path.quad_to(place(notch.lerp(tip, 0.3).lerp(axis.lerp(tip, 0.2), hollow)), place(to));
    }
    path.close_path();
}
