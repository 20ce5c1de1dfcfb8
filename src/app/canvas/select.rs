//! Picking, moving and erasing whole elements.

use std::collections::BTreeSet;

use kurbo::{ParamCurveNearest, Point, Rect, Shape};

use super::draw::compass;
use super::handles;
use crate::app::course::Course;
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Started, Touch, boxing, dragging};
use crate::geom::polyline::Polyline;
use crate::scene::Scene;
use crate::scene::element::{Element, ElementId};

/// The elements that the canvas's tools can take, from the front to the back.
pub fn within_reach(scene: &Scene) -> impl Iterator<Item = &Element> {
    scene.elements.iter().rev().filter(|element| !element.common.locked && !element.common.muted)
}

/// The element whose line passes nearest to `point`, if any is within `reach`.
pub fn line_under<'a>(editor: &Editor, scene: &'a Scene, point: Point, reach: f64) -> Option<&'a Element> {
    let gaps = within_reach(scene).map(|element| {
        let outline = element.outline(&scene.canvas, editor.transport.frame);
        let gap = outline.segments().map(|side| side.nearest(point, 1e-2).distance_sq).fold(f64::MAX, f64::min);
        (element, gap.sqrt())
    });
    let rank =
        |&(element, gap): &(&Element, f64)| if editor.selection.contains(&element.id) { gap - reach } else { gap };
    gaps.filter(|&(_, gap)| gap <= reach).min_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(element, _)| element)
}

/// A line under the pen, or else the frontmost shape round it.
pub fn under<'a>(editor: &Editor, scene: &'a Scene, point: Point) -> Option<&'a Element> {
    let frame = editor.transport.frame;
    let covers = |element: &&Element| match &Course::all(element, frame)[..] {
        [] => {
            let pieces = Polyline::flatten(&element.outline(&scene.canvas, frame));
            let shape: kurbo::BezPath =
                pieces.iter().filter(|piece| piece.closed).flat_map(Polyline::to_curves).collect();
            shape.contains(point)
        }
        courses => courses.iter().any(|course| {
            let (share, gap) = course.nearest(point);
            gap <= course.radius(share, frame)
        }),
    };
    line_under(editor, scene, point, editor.camera.grab()).or_else(|| within_reach(scene).find(covers))
}

pub fn bounds_of_selection(editor: &Editor, scene: &Scene) -> Option<Rect> {
    let selected = editor.selected(scene).filter(|element| !element.common.locked);
    selected
        .map(|element| element.outline(&scene.canvas, editor.transport.frame).bounding_box())
        .reduce(|a, b| a.union(b))
}

pub fn start(editor: &mut Editor, touch: Touch) -> Started {
    let scene = editor.settled();
    if let Some(gesture) = handles::grab(editor, &scene, touch) {
        return Some(gesture);
    }
    let is_in_selection = bounds_of_selection(editor, &scene).is_some_and(|bounds| bounds.contains(touch.at));
    match under(editor, &scene, touch.at) {
        Some(element) => editor.pick(&element.id, touch.held.shift),
        None if is_in_selection && !touch.held.shift => {}
        None => return box_in(editor, touch),
    }
    editor.transport.playing = false;
    dragging(|editor, touch| {
        let pull = touch.at - touch.from;
        let pull = if touch.held.shift { compass(pull) } else { pull };
        editor.propose_placement("Move", |element, moment| element.shift(moment, pull));
    })
}

/// Selects what the box touches.
fn box_in(editor: &mut Editor, touch: Touch) -> Started {
    let kept = if touch.held.shift { editor.selection.clone() } else { BTreeSet::new() };
    editor.select(kept.clone());
    boxing(move |editor, touch| {
        let (scene, area) = (editor.settled(), Rect::from_points(touch.from, touch.at));
        let touched = within_reach(&scene).filter(|element| {
            let pieces = Polyline::flatten(&element.outline(&scene.canvas, editor.transport.frame));
            pieces.iter().flat_map(|piece| piece.resampled(256)).any(|point| area.contains(point))
        });
        let ids: Vec<ElementId> = touched.map(|element| element.id.clone()).chain(kept.clone()).collect();
        editor.select(ids);
    })
}

/// A click takes the shape under it. A sweep takes only the lines that it crosses, so it spares the pool behind them.
#[derive(Default)]
pub struct Erase {
    unswept: Vec<Point>,
    erased: BTreeSet<ElementId>,
}

impl Erase {
    fn propose(&self, editor: &mut Editor) {
        editor.propose("Erase", |scene| scene.elements.retain(|element| !self.erased.contains(&element.id)));
    }
}

impl Gesture for Erase {
    fn note(&mut self, touch: Touch) {
        self.unswept.push(touch.at);
    }

    fn drag(&mut self, editor: &mut Editor, touch: Touch) {
        let (scene, grab) = (editor.scene(), editor.camera.grab());
        let sweep = Polyline::new(std::mem::replace(&mut self.unswept, vec![touch.at]), false);
        let points = sweep.resampled(2 + (sweep.length() / grab) as usize);
        let crossed = points.into_iter().filter_map(|point| line_under(editor, &scene, point, grab));
        self.erased.extend(crossed.map(|element| element.id.clone()));
        self.propose(editor);
    }

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        if !touch.is_drag {
            self.erased.extend(under(editor, &editor.settled(), touch.at).map(|element| element.id.clone()));
            self.propose(editor);
        }
    }

    fn has_trail(&self) -> bool {
        true
    }
}
