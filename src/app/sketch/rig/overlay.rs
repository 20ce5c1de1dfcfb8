//! Shows bones and goals over the picture.

use egui::Color32;
use kurbo::{Circle, Line, Point, Shape};

use crate::app::canvas::ink::Ink;
use crate::app::editor::Editor;
use crate::app::theme;
use crate::app::toolbox::Tool;
use crate::app::viewer::Viewer;
use crate::geom::fit::direction;
use crate::geom::polyline::Polyline;
use crate::geom::similar;
use crate::scene::element::Element;
use crate::scene::kinds::Kind;
use crate::scene::rig::Bone;
use crate::scene::{Frame, Scene};

pub fn paint(ink: &Ink, editor: &Editor, _: &Viewer) {
    if !editor.preferences.outlines && !matches!(editor.toolbox.tool, Tool::Rig(_)) {
        return;
    }
    let (scene, frame) = (editor.scene(), editor.transport.frame);
    for element in scene.elements.iter().filter(|element| !element.common.muted) {
        let is_selected = editor.selection.contains(&element.id);
        let color = if is_selected { theme::BRIGHT } else { theme::badge(&element.kind).1 };
        match &element.kind {
            Kind::Bone(bone) => {
                paint_bone(ink, element, bone, frame, color);
                if is_selected {
                    paint_limits(ink, element, bone, frame);
                }
            }
            Kind::Goal(_) => paint_goal(ink, &scene, element, frame, color),
            _ => {}
        }
        if let Some(carrier) =
            scene.carriers_of(element).next().filter(|_| is_selected && element.axis(frame).is_none())
        {
            paint_tie(ink, Line::new(element.anchor(frame), carrier.anchor(frame)), theme::QUIET);
        }
    }
}

/// A wedge from its joint to its tip. A pin is round, and a slide square.
fn paint_bone(ink: &Ink, element: &Element, bone: &Bone, frame: Frame, color: Color32) {
    let Some(Line { p0: head, p1: tip }) = element.axis(frame) else { return };
    let half = direction(tip - head) * (0.15 * head.distance(tip)).min(0.9 * ink.camera.grab());
    let wedge = vec![head, head + 1.5 * half + half.turn_90(), tip, head + 1.5 * half - half.turn_90()];
    let wedge = Polyline::new(wedge, true).to_curves();
    ink.fill(&wedge, theme::WELL.gamma_multiply(0.45));
    ink.outline(&wedge, (1.2, color));
    match bone.slide {
        Some(_) => ink.square_handle(head, color),
        None => ink.round_handle(element.anchor(frame), color),
    }
}

/// The fan through which it may turn, or the stretch over which its joint may slide.
fn paint_limits(ink: &Ink, element: &Element, bone: &Bone, frame: Frame) {
    let (Some(limits), Some(value), Some(axis)) = (bone.limits, element.joint_value(frame), element.axis(frame)) else {
        return;
    };
    let ([least, most], joint) = (limits.map(|limit| limit - value), element.anchor(frame));
    if bone.slide.is_some() {
        let along = direction(axis.p1 - axis.p0) * element.scale(frame, 0.0);
        return ink.line(&[joint + along * least, joint + along * most], (3.0, theme::KEY));
    }
    let sweep = (most - least).min(360.0);
    let spoke = |step: u8| similar::about(joint, (least + sweep * f64::from(step) / 48.0).to_radians(), 0.4) * axis.p1;
    let fan = Polyline::new((0..=48).map(spoke).chain([joint]).collect(), true).to_curves();
    ink.fill(&fan, theme::KEY.gamma_multiply(0.2));
    ink.outline(&fan, (1.0, theme::KEY));
}

/// A sight, tied to its bone's tip where that falls short.
fn paint_goal(ink: &Ink, scene: &Scene, element: &Element, frame: Frame, color: Color32) {
    let Some(at) = element.goal_point(frame) else { return };
    let color = color.gamma_multiply(if element.is_active(frame) { 1.0 } else { 0.35 });
    let tip: Option<Point> = element.driven_bone().and_then(|id| Some(scene.element(id)?.axis(frame)?.p1));
    tip.into_iter().for_each(|tip| paint_tie(ink, Line::new(tip, at), color));
    ink.outline(&Circle::new(at, 1.2 * ink.camera.grab()).to_path(0.1), (1.5, color));
    ink.cross(at, color);
}

fn paint_tie(ink: &Ink, tie: Line, color: Color32) {
    let seen = |end: Point| ink.painter.clip_rect().expand(4000.0).clamp(ink.camera.on_screen(end));
    ink.painter.extend(egui::Shape::dashed_line(&[seen(tie.p0), seen(tie.p1)], (1.0, color), 4.0, 4.0));
}
