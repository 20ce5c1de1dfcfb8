//! Messages that float over the canvas.

use egui::{Align2, Context, Rect, vec2};

use super::command::Command;
use super::theme::{self, Icon};
use super::widgets;

const NEWS_SECONDS: f64 = 4.0;
const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Notices(Vec<Notice>);

struct Notice {
    text: String,
    /// A warning stays until it is dismissed; news goes by itself.
    is_warning: bool,
    shown_since: Option<f64>,
    remedy: Option<(&'static str, Command)>,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.add(text.into(), false);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.add(text.into(), true);
    }

    /// A warning with a button that puts it right.
    pub fn offer(&mut self, text: String, button: &'static str, remedy: Command) {
        self.add(text, true);
        self.0.last_mut().into_iter().for_each(|notice| notice.remedy = Some((button, remedy)));
    }

    fn add(&mut self, text: String, is_warning: bool) {
        // A drag that is refused on every frame replaces its own notice.
        let subject = |text: &str| text.split(": ").next().map(String::from);
        self.0.retain(|notice| subject(&notice.text) != subject(&text));
        self.0.push(Notice { text, is_warning, shown_since: None, remedy: None });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    /// Returns a remedy that was asked for.
    pub fn show(&mut self, ctx: &Context, over: Rect) -> Option<Command> {
        let now = ctx.time();
        self.0.retain_mut(|notice| notice.is_warning || now < *notice.shown_since.get_or_insert(now) + NEWS_SECONDS);
        if self.0.is_empty() {
            return None;
        }
        if self.0.iter().any(|notice| !notice.is_warning) {
            ctx.request_repaint_after_secs(0.5);
        }
        let mut asked = None;
        let area = egui::Area::new(egui::Id::unique("notices")).pivot(Align2::CENTER_TOP).fade_in(false);
        area.fixed_pos(over.center_top() + vec2(0.0, theme::GAP)).show(ctx, |ui| {
            ui.set_max_width(theme::DIALOG_WIDTH.min(0.8 * over.width()));
            self.0.retain(|notice| {
                !egui::Frame::popup(ui.style()).show(ui, |ui| notice.is_dismissed(ui, &mut asked)).inner
            });
        });
        asked
    }
}

impl Notice {
    fn is_dismissed(&self, ui: &mut egui::Ui, asked: &mut Option<Command>) -> bool {
        let (icon, color) =
            if self.is_warning { (Icon::TriangleAlert, theme::WARNING) } else { (Icon::Info, theme::ACCENT) };
        let row = ui.horizontal(|ui| {
            ui.label(theme::glyph(icon).color(color));
            ui.scope(|ui| {
                ui.set_max_width(ui.available_width() - theme::ROW - theme::GAP);
                ui.add(egui::Label::new(&self.text).wrap());
            });
            widgets::small_button(ui, Icon::X, "Dismiss", false).clicked()
        });
        let remedy = self.remedy.filter(|(button, _)| widgets::main_button(ui, button).clicked());
        *asked = asked.or(remedy.map(|(_, command)| command));
        row.inner || remedy.is_some()
    }
}
