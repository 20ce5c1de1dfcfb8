//! What is drawn along a stroke on the canvas.

use egui::{Align2, Color32};
use kurbo::Point;

use crate::app::stroke_path::StrokePath;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::{self, theme};
use crate::geom::fit::direction;
use crate::scene::Frame;

pub fn paint_band(overlay: &Overlay, path: &StrokePath, frame: Frame, color: Color32, with_width: bool) {
    if with_width {
        let spine = path.fractions(overlay.grab()).map(|fraction| (path.at(fraction).0, path.radius(fraction, frame)));
        overlay.ribbon(spine, color.gamma_multiply(0.11));
    }
    for (place, heading) in path.fractions(12.0 * overlay.grab()).skip(1).map(|fraction| path.at(fraction)) {
        overlay.arrowhead(place, heading, (1.5, color));
    }
    overlay.round_handle(path.at(0.0).0, color);
}

/// A tick for each frame where the head will be on it, as in an animator's timing chart.
pub fn paint_ticks(overlay: &Overlay, path: &StrokePath, progress: &[(Frame, f64)], frame: Frame, color: Color32) {
    let mut labelled: Vec<egui::Pos2> = Vec::new();
    // From the end, so that the frame of arrival is always the one to get its number.
    for &(on, fraction) in progress.iter().rev() {
        let (place, heading) = path.at(fraction.min(1.0));
        let across = direction(heading).turn_90() * overlay.grab();
        let (reach, stroke) = if on == frame { (1.4, (2.5, theme::BRIGHT)) } else { (0.5, (1.0, color)) };
        overlay.line(&[place - across * reach, place + across * reach], stroke);
        let label = overlay.on_screen(place - across * 2.6);
        if (labelled.is_empty() || on % 2 == 0) && labelled.iter().all(|other| other.distance(label) > 44.0) {
            widgets::paint_tag(&overlay.painter, label, Align2::CENTER_CENTER, &on.to_string(), color);
            labelled.push(label);
        }
    }
}

/// The stretches behind the character, dashed.
pub fn paint_stretches(overlay: &Overlay, path: &StrokePath, opacity: f32) {
    let (grab, color) = (overlay.grab(), theme::BEHIND.gamma_multiply(opacity));
    for &[from, to] in &path.stroke.behind.0 {
        let inner = path.fractions(0.5 * grab).filter(|fraction| (from..to).contains(fraction));
        let points: Vec<Point> =
            [from].into_iter().chain(inner).chain([to]).map(|fraction| path.at(fraction).0).collect();
        overlay.line(&points, (4.0, theme::WELL.gamma_multiply(opacity)));
        points.chunks(4).for_each(|dash| overlay.line(&dash[..dash.len().min(3)], (2.5, color)));
        for (place, heading) in [from, to].map(|fraction| path.at(fraction)) {
            overlay.line(&[place - heading.turn_90() * grab, place + heading.turn_90() * grab], (2.0, color));
        }
    }
}
