//! A small plot of the particles' energy over the shot.

use egui::{Align2, Color32, Pos2, Rect, Sense, Ui, pos2, remap, vec2};

use crate::app::session::Session;
use crate::app::viewer::Viewer;
use crate::app::widgets::theme;
use crate::scene::Frame;
use crate::sketch::particles::Energy;

const HEIGHT: f32 = 72.0;
/// The most frames that are plotted.
const SAMPLES: usize = 150;

type Curve = (&'static str, Color32, fn(Energy) -> f64);

const CURVES: [Curve; 3] = [
    ("Kinetic", theme::WARNING, |energy| energy.kinetic),
    ("Potential", theme::ACCENT, |energy| energy.potential),
    ("Total", theme::BRIGHT, Energy::total),
];

pub fn plot(ui: &mut Ui, session: &Session, viewer: &Viewer) {
    let (scene, now) = (session.scene(), session.frame());
    // Energy is measured as a step ends, so the first frame has none.
    let frames = ((scene.start() + 1).max(1)..=scene.canvas.frames).step_by(1 + scene.canvas.frames as usize / SAMPLES);
    let samples: Vec<(Frame, Energy)> =
        frames.filter_map(|frame| Some((frame, viewer.record(frame)?.particle_systems.energy))).collect();
    let count = viewer.record(now).map_or(0, |record| record.particle_systems.count());

    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let name = format!("Energy plot, {} frames, {count} particles now", samples.len());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, &name));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, theme::RADIUS, theme::WELL);
    let area = Rect::from_min_max(rect.min + vec2(4.0, 19.0), rect.max - vec2(4.0, 4.0));
    let values = samples.iter().flat_map(|&(_, energy)| CURVES.map(|(.., part)| part(energy) as f32));
    let (low, high) = values.fold((0.0_f32, 1.0_f32), |(low, high), value| (low.min(value), high.max(value)));
    let place = |frame: Frame, value: f64| -> Pos2 {
        let x = remap(frame as f32, 1.0..=scene.canvas.frames.max(2) as f32, area.x_range());
        pos2(x, remap(value as f32, high..=low, area.y_range()))
    };
    painter.hline(area.x_range(), place(1, 0.0).y, (1.0, theme::RAISED));
    painter.vline(place(now, 0.0).x, area.y_range(), (1.0, theme::HOVERED));
    let mut legend = rect.min + vec2(6.0, 3.0);
    for (name, color, part) in CURVES {
        painter.line(samples.iter().map(|&(frame, energy)| place(frame, part(energy))).collect(), (1.3, color));
        legend.x = painter.text(legend, Align2::LEFT_TOP, name, theme::SMALL_TEXT, color).right() + 8.0;
    }
    let corner = rect.right_top() + vec2(-6.0, 3.0);
    painter.text(corner, Align2::RIGHT_TOP, format!("{count} particles"), theme::SMALL_TEXT, theme::QUIET);

    let pointed = response
        .hover_pos()
        .and_then(|pen| samples.iter().min_by_key(|&&(frame, _)| (place(frame, 0.0).x - pen.x).abs() as u32).copied());
    if let Some((frame, energy)) = pointed {
        let parts = CURVES.map(|(name, _, part)| format!("{name} {:.4e}", part(energy))).join("\n");
        response.on_hover_text(format!("The particles' energy on frame {frame}, in px²/s²\n{parts}"));
    }
}
