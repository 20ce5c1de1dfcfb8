//! How each kind of element is shown over the picture.

use egui::{Align2, Color32};
use kurbo::{Point, Shape, Vec2};

use super::ink::Ink;
use crate::app::course::Course;
use crate::app::{theme, widgets};
use crate::geom::fit::direction;
use crate::scene::element::Element;
use crate::scene::keys::{Keyed, Pair};
use crate::scene::kinds::Kind;
use crate::scene::particles::Effect;
use crate::scene::reshape::vector;
use crate::scene::{Frame, Scene};

/// An arrow reaches as far as the liquid would go in this long.
pub const ARROW_SECONDS: f64 = 0.2;

pub fn paint(ink: &Ink, scene: &Scene, element: &Element, frame: Frame, is_selected: bool) {
    let is_acting = match element.kind {
        Kind::Body(_) => element.span(scene.start())[0] == frame,
        _ => element.is_active(frame),
    };
    let strength = if is_selected || is_acting { 1.0 } else { 0.35 };
    let color = theme::badge(&element.kind).1.gamma_multiply(strength);
    let outline = element.outline(&scene.canvas, frame);
    match &element.kind {
        Kind::Stroke(_) => {
            for course in Course::all(element, frame) {
                paint_course(ink, &course, frame, color, is_selected || is_acting);
                if is_selected {
                    paint_ticks(ink, scene, &course, frame, color);
                }
            }
        }
        Kind::Obstacle(obstacle) if !obstacle.visible => {
            let width = obstacle.thickness.within(frame, 0.0) * element.scale(frame, 0.0) * ink.camera.zoom;
            ink.outline(&outline, (width as f32, color.gamma_multiply(0.5)));
            if obstacle.filled {
                ink.fill(&outline, color.gamma_multiply(0.3));
            }
        }
        Kind::Sink(_) | Kind::Source(_) => ink.fill(&outline, color.gamma_multiply(0.18)),
        Kind::Body(_) | Kind::Target(_) if is_selected && is_acting => ink.fill(&outline, color.gamma_multiply(0.15)),
        _ => {}
    }
    ink.outline(&outline, (if is_selected { 2.0 } else { 1.2 }, color));
    if let Some((from, to)) = velocity_arrow(element, frame).filter(|(from, to)| from != to) {
        ink.arrow(from, to, (1.5, color));
    }
}

/// From an element's middle to where it throws or blows things.
pub fn velocity_arrow(element: &Element, frame: Frame) -> Option<(Point, Point)> {
    let placement = element.canvas_from_drawn(frame, 0.0);
    let thrown = |velocity: &Keyed<Pair>| turned(vector(velocity.within(frame, 0.0)), element.rotation(frame, 0.0));
    let (from, velocity) = match &element.kind {
        Kind::Body(body) => (element.anchor(frame), vector(body.velocity.within(frame, 0.0))),
        Kind::Source(source) => {
            let from = placement * vector(source.at.within(frame, 0.0)).to_point();
            (from, thrown(&source.velocity))
        }
        Kind::Emitter(emitter) => (element.anchor(frame), thrown(&emitter.velocity)),
        Kind::Force(force) if force.effect == Effect::Wind => (element.anchor(frame), thrown(&force.velocity)),
        _ => return None,
    };
    Some((from, from + velocity * ARROW_SECONDS))
}

pub fn turned(vector: Vec2, degrees: f64) -> Vec2 {
    (kurbo::Affine::rotate(degrees.to_radians()) * vector.to_point()).to_vec2()
}

fn paint_course(ink: &Ink, course: &Course, frame: Frame, color: Color32, with_width: bool) {
    if with_width {
        let spine = course.shares(ink.camera.grab()).map(|share| (course.at(share).0, course.radius(share, frame)));
        ink.ribbon(spine, color.gamma_multiply(0.11));
    }
    for (place, heading) in course.shares(12.0 * ink.camera.grab()).skip(1).map(|share| course.at(share)) {
        ink.arrowhead(place, heading, (1.5, color));
    }
    ink.round_handle(course.at(0.0).0, color);
}

/// A tick for each frame where the head will be on it, as in an animator's timing chart.
fn paint_ticks(ink: &Ink, scene: &Scene, course: &Course, frame: Frame, color: Color32) {
    let mut labelled: Vec<egui::Pos2> = Vec::new();
    // From the end, so that the frame of arrival is always the one to get its number.
    for (on, share) in course.progress(scene).into_iter().rev() {
        let (place, heading) = course.at(share.min(1.0));
        let across = direction(heading).turn_90() * ink.camera.grab();
        let (reach, stroke) = if on == frame { (1.4, (2.5, theme::BRIGHT)) } else { (0.5, (1.0, color)) };
        ink.line(&[place - across * reach, place + across * reach], stroke);
        let label = ink.camera.on_screen(place - across * 2.6);
        if (share >= 1.0 || on % 2 == 0) && labelled.iter().all(|other| other.distance(label) > 44.0) {
            widgets::paint_tag(&ink.painter, label, Align2::CENTER_CENTER, &on.to_string(), color);
            labelled.push(label);
        }
    }
}

/// Says on the canvas that a stroke never gets any liquid.
pub fn paint_dry(ink: &Ink, scene: &Scene, element: &Element, frame: Frame) {
    let middle = ink.camera.on_screen(element.outline(&scene.canvas, frame).bounding_box().center());
    widgets::paint_tag(&ink.painter, middle, Align2::CENTER_CENTER, "Catches no liquid", theme::WARNING);
}
