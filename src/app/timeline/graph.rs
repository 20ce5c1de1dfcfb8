//! The graph editor: one keyed value against time, with its keys and Bézier handles.

use egui::{Align, Align2, Layout, Painter, Pos2, Rangef, Rect, Ui, UiBuilder, pos2, vec2};
use kurbo::Point;

use super::axis::Axis;
use super::{RESTING, names};
use crate::app::gesture::{GestureArea, Press, Touch};
use crate::app::session::{Action, Change, Session};
use crate::app::widgets::{self, theme};
use crate::edit::keying::Moment;
use crate::scene::channel::{ChannelMut, Value, ValueMut};
use crate::scene::keys::{Ease, Key, Keyed, rounded};
use crate::scene::track::{KeySet, Owner, Track};
use crate::scene::{Frame, Scene};

#[derive(Default)]
pub struct Graph {
    gestures: GestureArea,
    track: Option<Track>,
}

/// Maps time and value to the screen.
#[derive(Clone, Copy)]
struct Plot {
    axis: Axis,
    down: Rangef,
    low: f64,
    high: f64,
}

/// A key or one of the two handles after it, on one of a track's curves.
#[derive(Clone, Copy)]
struct Knob {
    curve: usize,
    frame: Frame,
    handle: Option<usize>,
    at: Point,
    /// The key that it belongs to, and the next.
    between: [Point; 2],
}

/// A number's curve, a pair's two, or for a shape, how far it has got from pose to pose.
fn curves(scene: &Scene, track: &Track) -> Vec<Keyed<f64>> {
    fn curve<T>(keyed: &Keyed<T>, key: impl Fn(usize, &Key<T>) -> (f64, Ease)) -> Keyed<f64> {
        let plain = |(index, old): (usize, &Key<T>)| Key {
            frame: old.frame,
            value: key(index, old).0,
            ease: key(index, old).1,
        };
        Keyed::from_keys(Vec::from_iter(keyed.keys().iter().enumerate().map(plain)))
    }
    let mut curves = match scene.value(track) {
        Some(Value::Number(keyed)) => vec![keyed.clone()],
        Some(Value::Pair(keyed)) => [0, 1].map(|axis| curve(keyed, |_, key| (key.value[axis], key.ease))).into(),
        Some(Value::Path(keyed)) => {
            vec![curve(keyed, |index, key| {
                (index as f64 + 1.0, if key.ease == Ease::Smooth { Ease::Bezier(RESTING) } else { key.ease })
            })]
        }
        None => Vec::new(),
    };
    curves.retain(|curve| !curve.keys().is_empty());
    curves
}

fn knobs(curves: &[Keyed<f64>]) -> Vec<Knob> {
    let mut knobs = Vec::new();
    for (curve, keys) in curves.iter().map(Keyed::keys).enumerate() {
        for (index, key) in keys.iter().enumerate() {
            let between @ [from, to] =
                [key, keys.get(index + 1).unwrap_or(key)].map(|key| Point::new(key.frame.into(), key.value));
            let knob = Knob { curve, frame: key.frame, handle: None, at: from, between };
            knobs.push(knob);
            if let (Ease::Bezier(fractions), true) = (key.ease, from.y != to.y) {
                let at = |side: usize| {
                    from + kurbo::Vec2::new(
                        fractions[2 * side] * (to.x - from.x),
                        fractions[2 * side + 1] * (to.y - from.y),
                    )
                };
                knobs.extend([0, 1].map(|side| Knob { handle: Some(side), at: at(side), ..knob }));
            }
        }
    }
    knobs
}

impl Plot {
    fn fitting(knobs: &[Knob], axis: Axis, area: Rect) -> Self {
        let (low, high) =
            knobs.iter().fold((f64::MAX, f64::MIN), |(low, high), knob| (low.min(knob.at.y), high.max(knob.at.y)));
        let slack = if low < high { 0.0 } else { (0.5 * low.abs()).max(0.5) };
        Self {
            axis,
            down: Rangef::new(area.top() + theme::ROW, area.bottom() - theme::GRAB),
            low: low - slack,
            high: high + slack,
        }
    }

    fn on_screen(&self, point: Point) -> Pos2 {
        pos2(
            self.axis.x(point.x),
            self.down.max - ((point.y - self.low) / (self.high - self.low)) as f32 * self.down.span(),
        )
    }

    fn units(&self, place: Pos2) -> Point {
        Point::new(
            self.axis.time(place.x),
            self.low + f64::from((self.down.max - place.y) / self.down.span()) * (self.high - self.low),
        )
    }
}

impl Graph {
    pub fn show(&mut self, ui: &mut Ui, session: &Session, axis: &Axis) -> Vec<Action> {
        let (scene, pane) = (session.scene(), ui.available_rect_before_wrap());
        let (list, area) = pane.split_left_right_at_x(pane.left() + theme::TRACK_NAMES);
        let painter = ui.painter_at(area);
        let mut actions = self.choose_track(ui, list.with_max_x(list.right() - theme::GAP), session, scene);
        let clock = self.track.as_ref().map_or(session.transport.clock, |track| track.owner.clock());
        axis.paint_ground(&painter, area, scene, clock);
        axis.paint_playhead(&painter, area.y_range(), session, clock);
        let Some(track) = self.track.clone() else {
            let hint = "Key a value with the diamond beside it, and its curve shows here.";
            painter.text(area.center(), Align2::CENTER_CENTER, hint, theme::BODY_TEXT, theme::QUIET);
            return actions;
        };
        // Scaled to the settled scene, so that the ground doesn't move under a drag.
        let settled = knobs(&curves(session.settled(), &track));
        let shown = curves(scene, &track);
        let plot = Plot::fitting(&if settled.is_empty() { knobs(&shown) } else { settled.clone() }, *axis, area);
        paint(ui, &painter, &plot, &shown, |frame| session.selection.keys.contains(&(track.clone(), frame)));
        if !matches!(&track.owner, Owner::Element(id) if scene.element(id).is_some_and(|element| element.common.locked))
        {
            let press = |touch| Some(start(session, touch, track.clone(), &plot, &settled));
            actions.extend(self.gestures.follow(ui, area, session, |place| plot.units(place), press));
        }
        self.gestures.paint(&painter);
        actions
    }

    fn choose_track(&mut self, ui: &mut Ui, area: Rect, session: &Session, scene: &Scene) -> Vec<Action> {
        let mut actions = Vec::new();
        let mut tracks: Vec<Track> =
            scene.owners().iter().flat_map(|owner| scene.keys_of(owner)).map(|(track, _)| track).collect();
        tracks.dedup();
        let has_selected_keys = |track: &Track| session.selection.keys.iter().any(|(selected, _)| selected == track);
        let kept = self
            .track
            .take()
            .filter(|track| tracks.contains(track) && (session.selection.keys.is_empty() || has_selected_keys(track)));
        self.track = kept.or_else(|| tracks.iter().find(|track| has_selected_keys(track)).or(tracks.first()).cloned());
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down_justified(Align::Min)));
        egui::ScrollArea::vertical().id_salt("tracks").min_scrolled_height(0.0).show(ui, |ui| {
            for track in tracks {
                let title = names::title(scene, &track.owner, Some(track.name));
                if ui.add(egui::Button::selectable(self.track.as_ref() == Some(&track), title).truncate()).clicked() {
                    actions.push(Action::SelectKeys(KeySet::new()));
                    self.track = Some(track);
                }
            }
        });
        actions
    }
}

fn paint(ui: &Ui, painter: &Painter, plot: &Plot, curves: &[Keyed<f64>], is_selected: impl Fn(Frame) -> bool) {
    let area = painter.clip_rect();
    let color = |curve: usize| if curves.len() == 1 { theme::KEY } else { theme::AXES[curve] };
    [plot.down.min, plot.down.max].into_iter().for_each(|y| _ = painter.hline(area.x_range(), y, (1.0, theme::RULE)));
    let span = format!("from {} to {}", rounded(plot.low), rounded(plot.high));
    painter.text(area.right_top() - vec2(theme::GAP, 0.0), Align2::RIGHT_TOP, span, theme::SMALL_TEXT, theme::QUIET);
    for (index, curve) in curves.iter().enumerate() {
        let times = (0..=area.width() as u32 / 2).map(|step| plot.axis.time(area.left() + 2.0 * step as f32));
        painter.line(times.map(|time| plot.on_screen(Point::new(time, curve.at(time)))).collect(), (1.5, color(index)));
        if curves.len() > 1 {
            let corner = area.left_top() + vec2(theme::GAP + 56.0 * index as f32, 0.0);
            painter.text(corner, Align2::LEFT_TOP, ["x: across", "y: down"][index], theme::SMALL_TEXT, color(index));
        }
    }
    for knob in knobs(curves) {
        let at = plot.on_screen(knob.at);
        let name = match knob.handle {
            Some(side) => {
                painter.line_segment([plot.on_screen(knob.between[side]), at], (1.0, theme::QUIET));
                painter.circle_filled(at, theme::HANDLE, theme::ACCENT);
                format!("Handle {} after {} on curve {}", side + 1, knob.frame, knob.curve + 1)
            }
            None => {
                widgets::paint_diamond(
                    painter,
                    at,
                    if is_selected(knob.frame) { theme::BRIGHT } else { color(knob.curve) },
                    theme::WELL,
                );
                format!("Key on {} on curve {}", knob.frame, knob.curve + 1)
            }
        };
        let area = Rect::from_center_size(at, vec2(theme::GRAB, theme::GRAB));
        widgets::name_area(ui, area, &name, &name).on_hover_text(format!(
            "Frame {:.0}: {}",
            knob.at.x,
            rounded(knob.at.y)
        ));
    }
}

fn start(session: &Session, touch: Touch, track: Track, plot: &Plot, knobs: &[Knob]) -> Press {
    let gap = |knob: &&Knob| plot.on_screen(knob.at).distance(touch.screen);
    match knobs.iter().filter(|knob| gap(knob) <= theme::GRAB).min_by(|a, b| gap(a).total_cmp(&gap(b))) {
        Some(&knob @ Knob { handle: Some(side), .. }) => drag_handle(track, knob, side),
        Some(knob) => {
            let selected = session.selection.keys_after_press([(track.clone(), knob.frame)].into(), touch.held.shift);
            let on_track = selected.iter().filter(|key| key.0 == track).cloned().collect();
            drag_keys(track, on_track, knob.curve).after(Action::SelectKeys(selected))
        }
        None if touch.is_double => Press::only(Action::edit("Add a key", move |scene| {
            scene.value_mut(&track).into_iter().for_each(|mut value| value.keys().add_key(touch.at.x.round() as Frame));
        })),
        None => {
            let knobs = knobs.to_vec();
            let drag = Press::drag_box(move |_, touch| {
                let area = kurbo::Rect::from_points(touch.from, touch.at);
                let inside = knobs.iter().filter(|knob| knob.handle.is_none() && area.contains(knob.at));
                Action::SelectKeys(inside.map(|knob| (track.clone(), knob.frame)).collect())
            });
            drag.after(Action::SelectKeys(KeySet::new()))
        }
    }
}

/// Moves keys of a track in time, and in the value of one curve.
fn drag_keys(track: Track, keys: KeySet, curve: usize) -> Press {
    Press::drag(move |_, touch| {
        let (track, keys, by, rise) = (track.clone(), keys.clone(), touch.frames(), touch.at.y - touch.from.y);
        let moved = keys.iter().map(|(track, frame)| (track.clone(), frame + by)).collect();
        let change = Change::new("Move keys", move |scene| {
            if let Some(channel) = scene.channel_mut(&track) {
                raise(channel, &keys, curve, if track.owner == Owner::Export { rise.round() } else { rise });
            }
            scene.retime(&Default::default(), &keys, |frame| frame + by);
        });
        Action::Propose(change.then(Action::SelectKeys(moved)))
    })
}

fn raise(ChannelMut { spec, mut value }: ChannelMut, keys: &KeySet, curve: usize, rise: f64) {
    let range = &spec.range;
    let raised =
        |number: f64| if rise == 0.0 { number } else { rounded(number + rise).clamp(*range.start(), *range.end()) };
    for &(_, frame) in keys {
        let moment = Moment { frame, key_from: None };
        match &mut value {
            ValueMut::Number(keyed) => keyed.set(moment, raised(keyed.within(frame, 0.0))),
            ValueMut::Pair(keyed) => {
                let mut pair = keyed.within(frame, 0.0);
                pair[curve] = raised(pair[curve]);
                keyed.set(moment, pair);
            }
            ValueMut::Path(_) => {}
        }
    }
}

fn drag_handle(track: Track, Knob { frame, between: [from, to], .. }: Knob, side: usize) -> Press {
    Press::drag(move |_, touch| {
        let track = track.clone();
        Action::propose("Ease", move |scene| {
            let Some(mut value) = scene.value_mut(&track) else { return };
            let keys = value.keys();
            // A shape's smooth ease is drawn with handles too, and takes them on when one is moved.
            let mut fractions = if let Ease::Bezier(fractions) = keys.ease(frame) { fractions } else { RESTING };
            fractions[2 * side] = rounded((touch.at.x - from.x) / (to.x - from.x)).clamp(0.0, 1.0);
            fractions[2 * side + 1] = rounded((touch.at.y - from.y) / (to.y - from.y)).clamp(-4.0, 5.0);
            keys.set_ease(frame, Ease::Bezier(fractions));
        })
    })
}
