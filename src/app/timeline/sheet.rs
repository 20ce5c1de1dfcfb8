//! The dope sheet: a row for each element with its span and keys.

use std::collections::BTreeSet;

use egui::{CursorIcon, Painter, Rect, Sense, Ui, pos2, vec2};

use super::axis::Axis;
use super::corrections;
use super::names::{self, Names};
use super::retime::Selected;
use crate::app::gesture::{GestureArea, Press, Touch};
use crate::app::kinds::{self, pose};
use crate::app::session::selection::Selection;
use crate::app::session::{Action, Session};
use crate::app::viewer::Viewer;
use crate::app::widgets::{self, theme};
use crate::evaluated::Evaluated;
use crate::scene::clock::Clock;
use crate::scene::element::Element;
use crate::scene::track::{KeySet, Owner};
use crate::scene::{Frame, Scene};

/// How near the pen must come to a key or to the end of a bar, in points.
pub const REACH: f32 = 6.0;

#[derive(Default)]
pub struct Sheet {
    gestures: GestureArea,
    names: Names,
    /// How many rows there were, to notice a new one.
    row_count: usize,
}

pub struct Row<'a> {
    pub owner: Owner,
    /// Set for the row of one value, under its owner's.
    pub channel: Option<&'static str>,
    pub element: Option<&'a Element>,
    pub keys: KeySet,
    /// With its name.
    pub rect: Rect,
}

impl Row<'_> {
    /// The element whose bar it shows.
    fn bar(&self, scene: &Evaluated, axis: &Axis) -> Option<(&Element, Rect)> {
        let element = self.element.filter(|_| self.channel.is_none())?;
        let frames = pose::bar(scene, element).or_else(|| scene.bar(&element.id))?;
        Some((element, Rect::from_x_y_ranges(axis.cells(frames), self.rect.y_range().shrink(3.0))))
    }

    fn is_locked(&self) -> bool {
        self.element.is_some_and(|element| element.common.locked)
    }

    fn keys_within(&self, times: std::ops::RangeInclusive<f64>) -> KeySet {
        self.keys.iter().filter(|&&(_, frame)| times.contains(&frame.into()) && !self.is_locked()).cloned().collect()
    }
}

impl Sheet {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, viewer: &Viewer, axis: &Axis) -> Vec<Action> {
        let mut actions = Vec::new();
        let (scene, pane) = (session.scene(), ui.available_rect_before_wrap());
        let frames = pane.with_min_x(pane.left() + theme::TRACK_NAMES);
        axis.paint_ground(&ui.painter_at(frames), frames, scene, Clock::Take);
        axis.paint_playhead(&ui.painter_at(frames), frames.y_range(), session, Clock::Take);
        let sources = egui::scroll_area::ScrollSource::SCROLL_BAR | egui::scroll_area::ScrollSource::MOUSE_WHEEL;
        let list = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).scroll_source(sources);
        list.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let rows = self.lay_out(ui, scene);
            let corrections = corrections::lay_out(ui, scene);
            let count = rows.len() + corrections.len();
            let is_new = std::mem::replace(&mut self.row_count, count) < count;
            if let Some(row) = corrections.iter().find(|row| is_new && row.is_selected(session)) {
                ui.scroll_to_rect(row.rect, None);
            }
            let is_selected = |row: &&Row| row.element.is_some_and(|element| session.is_selected(element));
            if let Some(row) = rows.iter().rfind(is_selected).filter(|_| is_new || session.selection.renaming.is_some())
            {
                ui.scroll_to_rect(row.rect, None);
            }
            for row in rows.iter().filter(|row| pane.intersects(row.rect)) {
                let (painter, clock) = (ui.painter_at(frames), row.owner.clock());
                if clock == Clock::Output {
                    axis.paint_ground(&painter, row.rect, scene, clock);
                }
                paint_row(ui, &painter, row, session, scene, axis);
                axis.paint_playhead(&painter, row.rect.y_range(), session, clock);
                actions.extend(self.names.show(ui, row, session, viewer));
            }
            for row in corrections.iter().filter(|row| pane.intersects(row.rect)) {
                actions.extend(row.show(ui, frames, session, viewer, axis));
            }
            actions.extend(self.names.reorder(ui, &rows));
            // The scroll bar lies over the right end.
            let area =
                frames.with_max_x(frames.right() - if ui.min_rect().height() > pane.height() { 10.0 } else { 0.0 });
            let correct = |touch| corrections.iter().find_map(|row| row.press(touch, viewer, axis));
            let press = |touch| correct(touch).or_else(|| Some(start(session, touch, &rows, axis)));
            actions.extend(self.gestures.follow(ui, area, session, |place| axis.units(place), press));
        });
        self.gestures.paint(&ui.painter_at(frames));
        if scene.elements.is_empty() {
            let hint = "Each thing that you draw gets a row here.";
            ui.painter().text(frames.center(), egui::Align2::CENTER_CENTER, hint, theme::BODY_TEXT, theme::QUIET);
        }
        actions
    }

    fn lay_out<'a>(&self, ui: &mut Ui, scene: &'a Scene) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        for owner in scene.owners() {
            let element = if let Owner::Element(id) = &owner { scene.element(id) } else { None };
            let keys = scene.keys_of(&owner);
            let mut channels = vec![None];
            if self.names.unfolded.contains(&owner) {
                channels.extend(keys.iter().map(|(track, _)| Some(track.name)));
                channels.dedup();
            }
            for channel in channels.into_iter().filter(|_| element.is_some() || !keys.is_empty()) {
                let keys =
                    keys.iter().filter(|(track, _)| channel.is_none_or(|name| name == track.name)).cloned().collect();
                let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::hover());
                rows.push(Row { owner: owner.clone(), channel, element, keys, rect });
            }
        }
        rows
    }
}

fn paint_row(ui: &Ui, painter: &Painter, row: &Row, session: &Session, scene: &Scene, axis: &Axis) {
    let title = names::title(scene, &row.owner, row.channel);
    if let Some((element, bar)) = row.bar(session.evaluated(), axis) {
        let is_selected = session.is_selected(element);
        let is_silent = element.common.muted || session.preview.silences(&element.id);
        let opacity = if is_silent {
            0.15
        } else if is_selected {
            0.8
        } else {
            0.5
        };
        let kind = kinds::ui(&element.kind);
        let color = kind.color().gamma_multiply(opacity);
        if kind.acts_once() {
            painter.rect_filled(bar, theme::RADIUS, color.gamma_multiply(0.4));
            painter.rect_filled(bar.with_max_x(bar.left() + axis.cells([1, 1]).span()), theme::RADIUS, color);
        } else {
            painter.rect_filled(bar, theme::RADIUS, color);
        }
        if is_selected {
            painter.rect_stroke(bar, theme::RADIUS, (1.0, theme::BRIGHT), egui::StrokeKind::Inside);
        }
        widgets::name_area(ui, bar, (&row.owner, "bar"), &format!("Span of {title}"));
        if let Some(frame) = pose::frame_of(element) {
            let key = Rect::from_center_size(pos2(axis.x(frame.into()), bar.center().y), vec2(REACH, REACH));
            widgets::paint_diamond(painter, key.center(), theme::BRIGHT, theme::WELL);
            widgets::name_area(ui, key, (&row.owner, "pose"), &format!("Key of {title} on {frame}"));
        }
        for (end, x) in [("start", bar.left()), ("end", bar.right())] {
            let grip = Rect::from_center_size(pos2(x, bar.center().y), vec2(REACH, bar.height()))
                .intersect(painter.clip_rect());
            ui.interact(grip, ui.make_persistent_id((&row.owner, end)), Sense::hover())
                .on_hover_cursor(CursorIcon::ResizeHorizontal);
        }
    }
    for frame in BTreeSet::from_iter(row.keys.iter().map(|&(_, frame)| frame)) {
        let centre = pos2(axis.x(frame.into()), row.rect.center().y);
        let is_selected = row.keys.iter().any(|key| key.1 == frame && session.selection.keys.contains(key));
        widgets::paint_diamond(painter, centre, if is_selected { theme::BRIGHT } else { theme::KEY }, theme::WELL);
        let area = Rect::from_center_size(centre, vec2(REACH, REACH));
        widgets::name_area(ui, area, (&row.owner, row.channel, frame), &format!("Key of {title} on {frame}"));
    }
}

fn start(session: &Session, touch: Touch, rows: &[Row], axis: &Axis) -> Press {
    let (scene, selection) = (session.scene(), &session.selection);
    let copies = touch.held.command || touch.held.alt;
    let Some(row) = rows.iter().find(|row| row.rect.y_range().contains(touch.screen.y)) else {
        return box_in(session, touch, rows);
    };
    let gap = |x: f32| (x - touch.screen.x).abs();
    let nearest =
        row.keys.iter().map(|&(_, frame)| (gap(axis.x(frame.into())), frame)).min_by(|a, b| a.0.total_cmp(&b.0));
    let bar = row.bar(session.evaluated(), axis);
    let end = bar
        .map(|(_, bar)| if gap(bar.left()) < gap(bar.right()) { (gap(bar.left()), 0) } else { (gap(bar.right()), 1) });
    let end = end.filter(|&(gap, _)| gap <= REACH.min(bar.map_or(0.0, |(_, bar)| bar.width() / 3.0)));
    let end = end.filter(|&(_, end)| row.element.is_none_or(|it| pose::may_trim(session.evaluated(), it, end)));
    match (nearest.filter(|key| key.0 <= REACH && end.is_none_or(|end| key.0 <= end.0) && !row.is_locked()), bar) {
        (Some((_, frame)), _) => {
            let keys = selection.keys_after_press(row.keys_within(frame.into()..=frame.into()), touch.held.shift);
            let selected = Selected::of(scene, &Selection { keys: keys.clone(), ..selection.clone() });
            selected.slide(scene, copies).unwrap_or_default().after(Action::SelectKeys(keys))
        }
        (None, Some((element, bar))) if end.is_some() || bar.x_range().contains(touch.screen.x) => {
            if touch.is_double && element.effect().is_some() && !row.is_locked() {
                return Press::only(Action::Enter(element.id.clone()));
            }
            let elements = selection.elements_after_press(&element.id, touch.held.shift);
            let selected = Selected::of(scene, &Selection { elements: elements.clone(), ..Selection::default() });
            let drag = match end {
                Some((_, end)) => match scene.bar(&element.id).filter(|_| !copies && is_stretched(scene, element)) {
                    Some(ends) => selected.stretch(ends[1 - end], ends[end]),
                    None => selected.trim(end),
                },
                None => selected.slide(scene, copies).unwrap_or_default(),
            };
            drag.after(Action::Select(elements))
        }
        _ => box_in(session, touch, rows),
    }
}

/// Whether pulling an end of its bar changes its speed, rather than how much of it is shown.
fn is_stretched(scene: &Scene, element: &Element) -> bool {
    scene.effect_timing(element).is_some_and(|timing| !timing.cycles && timing.span[0] < timing.span[1])
}

/// Selects the keys in the box, or if there are none, the bars that it touches.
fn box_in(session: &Session, touch: Touch, rows: &[Row]) -> Press {
    let (scene, kept) =
        (session.scene(), if touch.held.shift { session.selection.clone() } else { Selection::default() });
    let describe = |row: &Row| {
        let bar = row.element.and_then(|element| Some((element.id.clone(), scene.bar(&element.id)?)));
        (row.rect.y_range(), row.keys_within(f64::MIN..=f64::MAX), bar)
    };
    let rows: Vec<_> = rows.iter().map(describe).collect();
    let drag = Press::drag_box(move |_, touch| {
        let area = kurbo::Rect::from_points(touch.from, touch.at);
        let overlaps = |[first, last]: [Frame; 2]| f64::from(first) <= area.x1 && area.x0 <= f64::from(last);
        let touched =
            || rows.iter().filter(|(down, ..)| f64::from(down.min) < area.y1 && area.y0 < f64::from(down.max));
        let keys: KeySet =
            touched().flat_map(|(_, keys, _)| keys).filter(|key| overlaps([key.1; 2])).cloned().collect();
        let bars = touched().filter_map(|(.., bar)| bar.clone()).filter(|&(_, span)| keys.is_empty() && overlaps(span));
        [Action::select(bars.map(|(id, _)| id).chain(kept.elements.clone())), Action::SelectKeys(&keys | &kept.keys)]
    });
    drag.after(Vec::from_iter((!touch.held.shift).then(|| Action::select([]))))
}
