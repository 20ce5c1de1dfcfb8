//! What lies under the pen.

use std::f64::consts::FRAC_PI_4;

use kurbo::{Affine, BezPath, ParamCurveNearest, Point, Rect, Shape};

use crate::app::session::Session;
use crate::app::session::splashes::ShownSplash;
use crate::app::stroke_path::StrokePath;
use crate::evaluated::{Evaluated, Posed};
use crate::geom::polyline::Polyline;
use crate::render::effects::canvas_from_effect;
use crate::scene::Frame;
use crate::scene::kinds::Kind;

/// The side of the mark that stands for a placed effect, as a fraction of the canvas's longer side.
const MARK: f64 = 0.008;

/// The elements that the canvas's tools can take, from the front to the back.
pub fn within_reach(scene: &Evaluated) -> impl Iterator<Item = Posed<'_>> {
    scene.posed_elements().rev().filter(|element| !element.common.locked && !element.common.muted)
}

/// An element's outline as the canvas shows it. A splash's is its foot, which its depth takes across the plane.
/// A placed effect's is a mark at its pivot.
pub fn outline(element: Posed, frame: Frame) -> BezPath {
    if element.effect().is_some() {
        let side = MARK * element.scene.canvas.bounds().size().max_side();
        let square = Rect::from_center_size(Point::ZERO, (side, side)).to_path(0.1);
        return Affine::rotate(FRAC_PI_4).then_translate(anchor(element, frame).to_vec2()) * square;
    }
    ShownSplash::placed(element, frame.into()).map_or_else(|| element.outline(frame), |it| it.cone.foot_outline())
}

/// Its pivot as the canvas shows it.
pub fn anchor(element: Posed, frame: Frame) -> Point {
    if element.effect().is_some() {
        return canvas_from_effect(element, frame, 0.0) * element.pivot(frame, 0.0);
    }
    ShownSplash::placed(element, frame.into()).map_or_else(|| element.anchor(frame), |splash| splash.cone.foot)
}

/// Whether it is a pose of another frame. Such is taken only by its line, and only where no other is near.
fn is_onion_skin(element: Posed, frame: Frame) -> bool {
    matches!(&element.kind, Kind::Pose(pose) if pose.frame != frame)
}

/// The element whose line passes nearest to `point`, if any is within `reach`.
pub fn line_under<'a>(session: &Session, scene: &'a Evaluated, point: Point, reach: f64) -> Option<Posed<'a>> {
    let gaps = within_reach(scene).map(|element| {
        let outline = outline(element, session.frame());
        let gap = outline.segments().map(|side| side.nearest(point, 1e-2).distance_sq).fold(f64::MAX, f64::min);
        (element, gap.sqrt())
    });
    let rank = |&(element, gap): &(Posed, f64)| match is_onion_skin(element, session.frame()) {
        true => gap + reach,
        false if session.is_selected(&element) => gap - reach,
        false => gap,
    };
    gaps.filter(|&(_, gap)| gap <= reach).min_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(element, _)| element)
}

/// The frontmost placed effect that draws something at `point`.
fn effect_under<'a>(session: &Session, scene: &'a Evaluated, point: Point) -> Option<Posed<'a>> {
    let in_front = session.footprints.iter().rev().filter_map(|footprint| scene.posed(&footprint.placement));
    in_front.filter(|element| !element.common.locked).find(|&element| session.draws_at(element, point))
}

/// A line under the pen, or else a placed effect, or else the frontmost shape round it.
pub fn under<'a>(session: &Session, scene: &'a Evaluated, point: Point) -> Option<Posed<'a>> {
    let frame = session.frame();
    let covers = |element: &Posed| match &StrokePath::all(*element, frame)[..] {
        [] if is_onion_skin(*element, frame) => false,
        [] => {
            let pieces = Polyline::flatten(&outline(*element, frame));
            let shape: kurbo::BezPath =
                pieces.iter().filter(|piece| piece.closed).flat_map(Polyline::to_curves).collect();
            shape.contains(point)
        }
        paths => paths.iter().any(|path| {
            let (fraction, gap) = path.nearest(point);
            gap <= path.radius(fraction, frame)
        }),
    };
    let (line, effect) = (line_under(session, scene, point, session.grab()), effect_under(session, scene, point));
    // A body's liquid has moved on from its line, and an effect often stands on that.
    let line = line.filter(|line| effect.is_none() || !matches!(line.kind, Kind::Body(_)) || session.is_selected(line));
    line.or(effect).or_else(|| within_reach(scene).find(covers))
}

pub fn bounds_of_selection(session: &Session, scene: &Evaluated) -> Option<Rect> {
    let selected = session.selected(scene).filter(|element| !element.common.locked);
    let boxes =
        |element| [outline(element, session.frame()).bounding_box()].into_iter().chain(session.drawn_bounds(element));
    selected.flat_map(boxes).reduce(|a, b| a.union(b))
}

/// A place on a stroke.
pub struct StrokeHit<'a> {
    pub element: Posed<'a>,
    /// Which of the stroke's connected pieces.
    pub piece: usize,
    pub path: StrokePath<'a>,
    /// Of that piece's length.
    pub fraction: f64,
}

/// The nearest stroke to `point`, among those that `reach` to it from their line.
pub fn stroke_under(session: &Session, point: Point, reach: impl Fn(&StrokePath, f64) -> f64) -> Option<StrokeHit<'_>> {
    let pieces = within_reach(session.evaluated()).flat_map(|element| {
        StrokePath::all(element, session.frame()).into_iter().enumerate().map(move |(piece, path)| {
            let (fraction, gap) = path.nearest(point);
            (gap, StrokeHit { element, piece, path, fraction })
        })
    });
    let near = pieces.filter(|(gap, hit)| *gap <= reach(&hit.path, hit.fraction));
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
}

/// The bone that `point` is on, or near to.
pub fn bone_under<'a>(session: &Session, scene: &'a Evaluated, point: Point) -> Option<Posed<'a>> {
    let frame = session.frame();
    let gaps = within_reach(scene).filter_map(|element| {
        let Kind::Bone(bone) = &element.kind else { return None };
        let gap = element.axis(frame)?.nearest(point, 1e-3).distance_sq.sqrt();
        let radius = 0.5 * bone.thickness.within(frame, 0.0) * element.scale(frame, 0.0);
        (gap <= radius.max(1.5 * session.grab())).then_some((element, gap))
    });
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(element, _)| element)
}
