//! Rows of labelled controls. They edit a copy of the scene, which is proposed under the label of the row that changed.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use egui::emath::Numeric;
use egui::{Align, DragValue, Layout, Response, Sense, Slider, Ui, vec2};

use super::theme;
use crate::app::session::document::file_name;
use crate::app::session::files::FileUse;
use crate::app::session::workspace::{Tab, Tool};
use crate::app::session::{Action, Session};
use crate::app::widgets;
use crate::edit::keying::{Keys, Moment};
use crate::scene::Scene;
use crate::scene::channel::{ChannelMut, Spec, ValueMut};
use crate::scene::color::Color;
use crate::scene::element::{Element, ElementId};

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    pub session: &'a Session,
    pub moment: Moment,
    changed: Option<String>,
    actions: Vec<Action>,
}

/// The copy of the scene that a panel's rows edit. It is made again only when the scene or the open tab has changed.
#[derive(Default)]
pub struct WorkingCopy(Option<(Arc<Scene>, Tab, Scene)>);

impl WorkingCopy {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, rows: impl FnOnce(&mut Form, &mut Scene)) -> Vec<Action> {
        let (source, tab) = (session.scene().clone(), session.workspace.tab);
        let kept = self.0.take().filter(|(old, old_tab, _)| Arc::ptr_eq(old, &source) && *old_tab == tab);
        let mut copy = kept.map_or_else(|| Scene::clone(&source), |(.., copy)| copy);
        // What is half typed into a field must not land on whatever is selected next.
        let splash = session.selection.splash.as_ref().map(|chosen| chosen.impact);
        let subject =
            (session.selection.elements.first(), &session.selection.material, session.selection.correction, splash);
        let shown = ui.push_id(subject, |ui| {
            let mut form = Form { ui, session, moment: session.moment(), changed: None, actions: Vec::new() };
            rows(&mut form, &mut copy);
            (form.changed, form.actions)
        });
        let (changed, mut actions) = shown.inner;
        match changed {
            Some(label) => actions.insert(0, Action::propose(label, |scene| *scene = copy)),
            None => self.0 = Some((source, tab, copy)),
        }
        actions
    }
}

impl Form<'_> {
    /// Asks for something besides a change to the scene. It follows the change, if there is one.
    pub fn request(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Notes a change that no row made.
    pub fn mark_changed(&mut self, label: &str) {
        self.changed = Some(label.into());
    }

    pub fn heading(&mut self, title: &str) {
        self.ui.add_space(theme::GAP);
        self.ui.label(egui::RichText::new(title.to_uppercase()).font(theme::SMALL_TEXT).color(theme::ACCENT));
    }

    pub fn note(&mut self, text: &str) {
        self.ui.add(egui::Label::new(egui::RichText::new(text).weak()).wrap());
    }

    /// `controls` says whether it changed the scene.
    pub fn row(&mut self, label: &str, help: &str, controls: impl FnOnce(&mut Ui) -> bool) -> bool {
        let row = |ui: &mut Ui| {
            let layout = Layout::left_to_right(Align::Center);
            ui.allocate_ui_with_layout(vec2(theme::LABEL_WIDTH, theme::ROW), layout, |ui| {
                ui.set_width(theme::LABEL_WIDTH);
                let text = ui.add(egui::Label::new(label).truncate());
                if !help.is_empty() {
                    text.on_hover_text(help);
                }
            });
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.name_inputs(label, controls)
        };
        let changed = self.ui.push_id(label, |ui| ui.horizontal(row).inner).inner;
        if changed {
            self.mark_changed(label);
        }
        changed
    }

    pub fn switch(&mut self, label: &str, help: &str, value: &mut bool) -> bool {
        self.row(label, help, |ui| ui.checkbox(value, "").accessible_name(label).changed())
    }

    /// A switch for whether a value is given at all.
    pub fn optional<T>(&mut self, label: &str, help: &str, value: &mut Option<T>, usual: impl FnOnce() -> T) {
        let mut is_given = value.is_some();
        if self.switch(label, help, &mut is_given) {
            *value = is_given.then(usual);
        }
    }

    pub fn number<N: Numeric>(&mut self, label: &str, help: &str, value: &mut N, range: RangeInclusive<N>) -> bool {
        self.row(label, help, |ui| field(ui, value, range).changed())
    }

    /// For a number that can't be keyed.
    pub fn slider(&mut self, label: &str, help: &str, value: &mut f64, range: RangeInclusive<f64>) -> bool {
        self.row(label, help, |ui| slider(ui, label, value, range.clone(), range))
    }

    /// The same for one that has a `Spec`.
    pub fn dial(&mut self, spec: Spec, value: &mut f64) -> bool {
        self.row(spec.label, spec.tooltip, |ui| slider(ui, spec.label, value, spec.slider, spec.range))
    }

    pub fn numbers<N: Numeric>(
        &mut self,
        label: &str,
        help: &str,
        values: [&mut N; 2],
        range: RangeInclusive<N>,
    ) -> bool {
        self.row(label, help, |ui| two_fields(ui, label, values, range))
    }

    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        label: &str,
        help: &str,
        value: &mut T,
        options: &[(T, impl AsRef<str>)],
    ) -> bool {
        self.row(label, help, |ui| {
            let chosen = options.iter().find(|(option, _)| option == value).map_or("Custom", |(_, name)| name.as_ref());
            let mut changed = false;
            egui::ComboBox::from_id_salt(label).selected_text(chosen).width(width_left(ui)).truncate().show_ui(
                ui,
                |ui| {
                    for (option, name) in options {
                        changed |= ui.selectable_value(value, option.clone(), name.as_ref()).changed();
                    }
                },
            );
            changed
        })
    }

    pub fn color(&mut self, label: &str, help: &str, color: &mut Color) {
        self.row(label, help, |ui| color_button(ui, label, color));
    }

    /// Returns what was typed, once it is entered.
    pub fn text(&mut self, label: &str, help: &str, text: &str) -> Option<String> {
        let mut entered = None;
        self.row(label, help, |ui| {
            entered = widgets::text_field(ui, label, text, width_left(ui)).1;
            entered.is_some()
        });
        entered
    }

    /// Says which of the buttons was clicked. It changes nothing itself.
    pub fn buttons(&mut self, label: &str, help: &str, names: &[&str]) -> Option<usize> {
        let mut clicked = None;
        self.row(label, help, |ui| {
            for (index, &name) in names.iter().enumerate() {
                clicked = clicked.or(ui.add(egui::Button::new(name).truncate()).clicked().then_some(index));
            }
            false
        });
        clicked
    }

    /// A button that chooses a picture, and while there is one, a button named `without` that drops it.
    pub fn picture(&mut self, help: &str, picture: &mut Option<PathBuf>, without: &str, purpose: FileUse) {
        let name = picture.as_deref().map_or("Choose…".into(), file_name);
        match self.buttons("Picture", help, &[&name, without][..1 + usize::from(picture.is_some())]) {
            Some(0) => self.request(Action::ChooseFile(purpose)),
            Some(_) => {
                *picture = None;
                self.mark_changed("Picture");
            }
            None => {}
        }
    }

    /// A small button for each colour, which wrap onto more lines.
    pub fn swatches<'c>(&mut self, label: &str, help: &str, colors: impl IntoIterator<Item = (String, &'c mut Color)>) {
        self.row(label, help, |ui| {
            ui.spacing_mut().interact_size.x = theme::ROW;
            let buttons =
                |ui: &mut Ui| Vec::from_iter(colors.into_iter().map(|(name, color)| color_button(ui, &name, color)));
            ui.horizontal_wrapped(buttons).inner.contains(&true)
        });
    }

    pub fn warning(&mut self, text: &str) {
        self.ui.add(egui::Label::new(egui::RichText::new(text).color(theme::WARNING)).wrap());
    }

    pub fn channels<'c>(&mut self, channels: impl IntoIterator<Item = ChannelMut<'c>>) {
        channels.into_iter().for_each(|channel| self.channel(channel));
    }

    /// A keyable value as it is on the playhead's frame, and its key button.
    fn channel(&mut self, ChannelMut { spec, mut value }: ChannelMut) {
        let (label, moment, mut wants_nodes) = (spec.label, self.moment, false);
        let changed = self.row(label, spec.tooltip, |ui| {
            let edited = match &mut value {
                ValueMut::Number(keyed) => {
                    let mut number = keyed.within(moment.frame, 0.0);
                    slider(ui, label, &mut number, spec.slider.clone(), spec.range.clone())
                        .then(|| keyed.set(moment, number))
                }
                ValueMut::Pair(keyed) => {
                    let mut pair = keyed.within(moment.frame, 0.0);
                    two_fields(ui, label, pair.each_mut(), spec.range.clone()).then(|| keyed.set(moment, pair))
                }
                ValueMut::Path(_) => {
                    wants_nodes =
                        ui.add_sized([width_left(ui), theme::ROW], egui::Button::new("Edit its nodes")).clicked();
                    None
                }
            };
            key_button(ui, label, value.keys(), moment) || edited.is_some()
        });
        // Otherwise a drag would leave a key on every frame that played.
        if changed && !value.keys().frames().is_empty() {
            self.request(Action::Pause);
        }
        if wants_nodes {
            self.request(Action::SetTool(Tool::NODES));
        }
    }
}

/// The options of a choice among elements, after one named `none`.
pub fn element_choices<'a>(
    none: &str,
    elements: impl Iterator<Item = &'a Element>,
) -> Vec<(Option<ElementId>, String)> {
    let named = elements.map(|element| (Some(element.id.clone()), element.title().into()));
    [(None, none.into())].into_iter().chain(named).collect()
}

/// The width left in a row, short of the column of key buttons.
fn width_left(ui: &Ui) -> f32 {
    ui.available_width() - theme::ROW - ui.spacing().item_spacing.x
}

fn drag_value<N: Numeric>(value: &mut N, range: RangeInclusive<N>) -> DragValue<'_> {
    let is_fine = !N::INTEGRAL && range.end().to_f64() <= 100.0;
    let speed = if is_fine {
        0.01
    } else if N::INTEGRAL {
        0.25
    } else {
        1.0
    };
    let decimals = if is_fine { 3 } else { 2 };
    let text =
        move |number: f64, _| format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_string();
    DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .custom_formatter(text)
        .update_while_editing(false)
}

fn field<N: Numeric>(ui: &mut Ui, value: &mut N, range: RangeInclusive<N>) -> Response {
    ui.add_sized([0.5 * (width_left(ui) - ui.spacing().item_spacing.x), theme::ROW], drag_value(value, range))
}

fn two_fields<N: Numeric>(ui: &mut Ui, label: &str, values: [&mut N; 2], range: RangeInclusive<N>) -> bool {
    let size = [0.5 * (width_left(ui) - ui.spacing().item_spacing.x), theme::ROW];
    let fields = values.into_iter().zip(["x", "y"]).map(|(value, axis)| {
        ui.add_sized(size, drag_value(value, range.clone())).accessible_name(format!("{label} {axis}")).changed()
    });
    fields.filter(|&changed| changed).count() > 0
}

/// A slider over the usual range, and a field that takes all that is allowed.
fn slider(ui: &mut Ui, label: &str, value: &mut f64, usual: RangeInclusive<f64>, allowed: RangeInclusive<f64>) -> bool {
    ui.spacing_mut().slider_width = width_left(ui) - theme::NUMBER_WIDTH - ui.spacing().item_spacing.x;
    let speed = (usual.end() - usual.start()) / 400.0;
    let slider = Slider::new(value, usual).show_value(false).clamping(egui::SliderClamping::Never);
    let slid = ui.add(slider).accessible_name(format!("{label} slider")).changed();
    let typed =
        ui.add_sized([theme::NUMBER_WIDTH, theme::ROW], drag_value(value, allowed.clone()).speed(speed)).changed();
    *value = value.clamp(*allowed.start(), *allowed.end());
    slid || typed
}

pub fn color_button(ui: &mut Ui, name: &str, color: &mut Color) -> bool {
    let mut picked = color.0;
    let changed =
        ui.color_edit_button_srgba_unmultiplied(&mut picked).accessible_name(name).on_hover_text(name).changed();
    if changed {
        color.0 = picked;
    }
    changed
}

/// Hollow and grey with no keys, hollow and yellow with keys elsewhere, full with a key on this frame.
fn key_button(ui: &mut Ui, label: &str, keys: &mut dyn Keys, Moment { frame, .. }: Moment) -> bool {
    let frames = keys.frames();
    let is_here = frames.contains(&frame);
    let (rect, response) = ui.allocate_exact_size(vec2(theme::ROW, theme::ROW), Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_here, format!("Key {label}")));
    let edge = if response.hovered() {
        theme::BRIGHT
    } else if frames.is_empty() {
        theme::QUIET
    } else {
        theme::KEY
    };
    widgets::paint_diamond(ui.painter(), rect.center(), if is_here { theme::KEY } else { theme::PANEL }, edge);
    let help = if is_here { "Remove this key. Right-click removes them all." } else { "Key it on this frame" };
    let response = response.on_hover_text(help);
    match (response.clicked(), response.secondary_clicked()) {
        (true, _) if is_here => keys.remove_key(frame),
        (true, _) => keys.add_key(frame),
        (_, true) => {
            // The last key to go leaves its value, which should be the one on show.
            keys.add_key(frame);
            frames.into_iter().filter(|&other| other != frame).chain([frame]).for_each(|frame| keys.remove_key(frame));
        }
        _ => return false,
    }
    true
}
