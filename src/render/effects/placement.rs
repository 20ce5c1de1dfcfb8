//! Where a placed effect is drawn, and how far back.

use kurbo::{Affine, Point};

use crate::evaluated::Posed;
use crate::geom::random;
use crate::look::perspective::Perspective;
use crate::scene::Frame;
use crate::scene::kinds::effect::Behind;

/// From the effect's own canvas to that of the scene that places it, `fraction` of the way from `frame` to the next.
pub fn canvas_from_effect(element: Posed, frame: Frame, fraction: f64) -> Affine {
    let time = f64::from(frame) + fraction;
    keyed_at(element, time, time)
}

/// The same at `time`, with its own keys read at `keyed`. The two differ when it has come round a loop.
pub(super) fn keyed_at(element: Posed, time: f64, keyed: f64) -> Affine {
    let split = |time: f64| (time.floor() as Frame, time - time.floor());
    let ((frame, fraction), (own_frame, own_fraction)) = (split(time), split(keyed));
    let carried = element.parent().map_or(Affine::IDENTITY, |parent| parent.carrying(frame, fraction));
    let (placed, pivot) =
        (carried * element.own_placement(own_frame, own_fraction), element.pivot(own_frame, own_fraction));
    let is_mirrored = element.effect().is_some_and(|placed| placed.mirror);
    let mirror = if is_mirrored { about(pivot, Affine::FLIP_X, pivot) } else { Affine::IDENTITY };
    let (view, depth, foot) = (Perspective::of(element.scene, frame), depth_of(element), placed * pivot);
    about(foot, Affine::scale(view.scale(depth)), view.project(foot, depth)) * placed * mirror
}

/// Does `linear` about `from`, and takes that point to `to`.
fn about(from: Point, linear: Affine, to: Point) -> Affine {
    linear.then_translate(to - linear * from)
}

/// In pixels towards the viewer.
pub fn depth_of(element: Posed) -> f64 {
    element.effect().map_or(0.0, |placed| placed.depth.at(random::unit(element.id.key(), placed.seed.into()).into()))
}

pub(super) fn behind(element: Posed) -> Behind {
    let by_depth = if depth_of(element) < 0.0 { Behind::Rigs } else { Behind::Nothing };
    element.effect().and_then(|placed| placed.behind).unwrap_or(by_depth)
}
