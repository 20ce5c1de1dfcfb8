//! Rigs: bones, goals, skins and blend shapes, and what they share.

pub mod bone;
pub mod goal;
pub mod morph;
mod pose;
pub mod skin;

use egui::Color32;
use kurbo::Point;

use crate::app::gesture::hit::{bone_under, within_reach};
use crate::app::kinds;
use crate::app::session::Session;
use crate::app::session::workspace::{Sketch, Toolbar};
use crate::app::widgets::form::Form;
use crate::app::widgets::theme;
use crate::evaluated::{Evaluated, Posed};
use crate::scene::kinds::rig::Paint;

const TOOLBAR: Toolbar = Toolbar::Sketch(Sketch::Rigs);

/// The colour of a bone's or a goal's guide, if it is to be shown.
fn guide_color(session: &Session, element: Posed) -> Option<Color32> {
    let color = if session.is_selected(&element) { theme::BRIGHT } else { kinds::ui(&element.kind).color() };
    (session.preferences.outlines || session.tool().toolbar == TOOLBAR).then_some(color)
}

/// The bone whose tip is nearest to `point`, and that tip.
fn nearest_tip<'a>(session: &Session, scene: &'a Evaluated, point: Point) -> Option<(Posed<'a>, Point)> {
    let tips = within_reach(scene).filter_map(|element| Some((element, element.axis(session.frame())?.p1)));
    tips.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
}

/// A press on a joint means the bone that ends there.
fn tip_under<'a>(session: &Session, scene: &'a Evaluated, point: Point) -> Option<(Posed<'a>, Point)> {
    nearest_tip(session, scene, point).filter(|(_, tip)| tip.distance(point) <= 1.5 * session.grab())
}

/// The bone that ends under `point`, or else the one that passes under it.
fn bone_or_tip_under(session: &Session, point: Point) -> Option<Posed<'_>> {
    let scene = session.evaluated_settled();
    tip_under(session, scene, point).map(|(bone, _)| bone).or_else(|| bone_under(session, scene, point))
}

fn paint_rows(form: &mut Form, solid: &mut bool, visible: &mut bool, paint: &mut Paint) {
    form.switch("Solid", "It pushes liquids and gases aside, like an obstacle.", solid);
    form.switch("In the picture", "Paint it into exports.", visible);
    if *visible {
        let style = &form.session.scene().materials[0].look.cel;
        form.color("Colour", "", &mut paint.color);
        form.number("Shading", "The depth of its shadow and its lit rim.", &mut paint.shading, 0.0..=1.0);
        form.optional("Own line", "Otherwise the first material's.", &mut paint.line, || *style.line.first());
        paint.line.iter_mut().for_each(|line| _ = form.number("Line", "In canvas pixels.", line, Paint::LINES));
        form.optional("Own ink", "Otherwise the first material's.", &mut paint.ink, || style.ink);
        paint.ink.iter_mut().for_each(|ink| form.color("Ink", "", ink));
        form.switch("In front", "Over the materials and the obstacles.", &mut paint.front);
    }
}
