//! The tool that marks stretches of a stroke as behind the character.

use kurbo::Point;

use super::ink::Ink;
use super::select::within_reach;
use crate::app::course::Course;
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Started, Touch};
use crate::app::theme;
use crate::app::toolbox::Tool;
use crate::scene::Scene;
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::Pair;
use crate::scene::kinds::Kind;

/// A stretch that ends this near to an end of the line, in grabs, runs to it.
const SNAP: f64 = 1.5;

struct Mark {
    id: ElementId,
    piece: usize,
    /// Where the pen came down and where it is now, in shares of the length.
    ends: Pair,
    unfollowed: Vec<Point>,
}

/// The stroke whose band is under `point`, which of its pieces, and the share of the length there.
fn stroke_under<'a>(editor: &Editor, scene: &'a Scene, point: Point) -> Option<(&'a Element, usize, f64)> {
    let frame = editor.transport.frame;
    let near = within_reach(scene).flat_map(|element| {
        Course::all(element, frame).into_iter().enumerate().filter_map(move |(piece, course)| {
            let (share, gap) = course.nearest(point);
            (gap <= course.radius(share, frame) + editor.camera.grab()).then_some((gap, (element, piece, share)))
        })
    });
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

pub fn start(editor: &mut Editor, touch: Touch) -> Started {
    let scene = editor.settled();
    let (element, piece, share) = stroke_under(editor, &scene, touch.at)?;
    editor.select([element.id.clone()]);
    Some(Box::new(Mark { id: element.id.clone(), piece, ends: [share; 2], unfollowed: Vec::new() }))
}

impl Mark {
    fn propose(&self, editor: &mut Editor, ends: Pair, is_behind: bool) {
        editor.propose("Behind the character", |scene| {
            if let Some(Kind::Stroke(stroke)) = scene.element_mut(&self.id).map(|element| &mut element.kind) {
                stroke.behind = stroke.behind.with(ends, is_behind);
            }
        });
    }
}

impl Gesture for Mark {
    fn note(&mut self, touch: Touch) {
        self.unfollowed.push(touch.at);
    }

    fn drag(&mut self, editor: &mut Editor, touch: Touch) {
        let scene = editor.settled();
        let courses =
            scene.element(&self.id).map_or_else(Vec::new, |stroke| Course::all(stroke, editor.transport.frame));
        let Some(course) = courses.get(self.piece) else { return };
        self.ends[1] = self.unfollowed.drain(..).fold(self.ends[1], |share, pen| follow(course, share, pen));
        let snap = SNAP * editor.camera.grab() / course.length();
        let snapped = self.ends.map(|share| if share.min(1.0 - share) < snap { share.round() } else { share });
        self.propose(editor, snapped, !touch.held.shift);
    }

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        let scene = editor.settled();
        let Some(Kind::Stroke(stroke)) = scene.element(&self.id).map(|element| &element.kind) else { return };
        match stroke.behind.around(self.ends[0]) {
            Some(stretch) if !touch.is_drag => self.propose(editor, stretch, false),
            _ if touch.is_drag && scene.reference.is_none() => {
                editor.notices.tell("There is nothing to be behind yet. Drop the character's pictures on the window.");
            }
            _ => {}
        }
    }
}

/// Slides along the line for as long as that brings it nearer to the pen, so that it can't jump at a crossing.
fn follow(course: &Course, mut share: f64, pen: Point) -> f64 {
    let gap = |share: f64| course.at(share).0.distance(pen);
    let stride = (1.0 / course.length()).max(1e-4);
    for way in [stride, -stride] {
        while (0.0..=1.0).contains(&(share + way)) && gap(share + way) < gap(share) {
            share += way;
        }
    }
    share
}

/// Stretches behind her are drawn as a draughtsman draws what is hidden: broken.
fn paint_stretches(ink: &Ink, course: &Course, opacity: f32) {
    let (grab, color) = (ink.camera.grab(), theme::BEHIND.gamma_multiply(opacity));
    for &[from, to] in &course.stroke.behind.0 {
        let inner = course.shares(0.5 * grab).filter(|share| (from..to).contains(share));
        let points: Vec<Point> = [from].into_iter().chain(inner).chain([to]).map(|share| course.at(share).0).collect();
        ink.line(&points, (4.0, theme::WELL.gamma_multiply(opacity)));
        points.chunks(4).for_each(|dash| ink.line(&dash[..dash.len().min(3)], (2.5, color)));
        for (place, heading) in [from, to].map(|share| course.at(share)) {
            ink.line(&[place - heading.turn_90() * grab, place + heading.turn_90() * grab], (2.0, color));
        }
    }
}

pub fn paint(ink: &Ink, editor: &Editor, scene: &Scene, pen: Option<Point>) {
    let (frame, is_in_hand) = (editor.transport.frame, editor.toolbox.tool == Tool::Behind);
    for element in scene.elements.iter().filter(|element| !element.common.muted) {
        let is_plain = is_in_hand || editor.selection.contains(&element.id) && !editor.transport.playing;
        if is_in_hand || editor.preferences.outlines {
            let opacity = if is_plain { 1.0 } else { 0.35 };
            Course::all(element, frame).iter().for_each(|course| paint_stretches(ink, course, opacity));
        }
    }
    if let Some((element, piece, share)) = pen.filter(|_| is_in_hand).and_then(|pen| stroke_under(editor, scene, pen)) {
        ink.round_handle(Course::all(element, frame)[piece].at(share).0, theme::BEHIND);
    }
}
