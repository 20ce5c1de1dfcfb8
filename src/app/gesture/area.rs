//! An area that the pen works on. It follows the raw events, so that no point of a quick gesture is lost between two
//! passes of the window.

use std::cell::RefCell;
use std::rc::Rc;

use egui::{Event, Modifiers, PointerButton, Pos2, Rect, Stroke, Ui};
use kurbo::Point;

use super::{Feedback, Gesture, Press, Touch};
use crate::app::session::{Action, Session};
use crate::app::widgets::{self, theme};

/// A press that strays no further than this, in points, is a click.
const CLICK_SLOP: f32 = 3.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;
/// Events carry no times, so those of one pass are spread over it, or over this many seconds after a rest.
const LONGEST_PASS: f64 = 0.1;

#[derive(Default)]
pub struct GestureArea {
    active: Option<Active>,
    last_click: Option<Touch>,
    pressure: Option<f32>,
}

struct Active {
    /// Shared with the deferred actions that call it. A press, a drag and a lift may all come in one pass, and each
    /// must see what the one before did.
    gesture: Rc<RefCell<Box<dyn Gesture>>>,
    trail: Vec<Pos2>,
    touch: Touch,
    has_moved: bool,
}

impl GestureArea {
    pub fn is_active(&self) -> bool {
        self.active.is_some()
    }

    /// Asks `start` what a press within `area` begins, and sees that through. `units` maps the screen to the area.
    pub fn follow(
        &mut self,
        ui: &Ui,
        area: Rect,
        session: &Session,
        units: impl Fn(Pos2) -> Point,
        start: impl Fn(Touch) -> Option<Press>,
    ) -> Vec<Action> {
        // The pen may have lifted while the area was out of sight.
        let is_down = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        let is_cancelled = session.document.is_gesture_cancelled;
        self.active.take_if(|_| is_cancelled || !is_down);
        let (events, now, held) = ui.input(|input| (input.events.clone(), input.time, input.modifiers));
        let interval = f64::from(ui.input(|input| input.unstable_dt)).min(LONGEST_PASS) / events.len() as f64;
        let mut actions = Vec::new();
        for (index, event) in events.iter().enumerate() {
            let (time, pressure) = (now - interval * (events.len() - 1 - index) as f64, self.pressure);
            let touch = |screen: Pos2, held: Modifiers| {
                let at = units(screen);
                Touch { at, from: at, screen, time, pressure, held, is_drag: false, is_double: false }
            };
            match *event {
                Event::Touch { force, phase, .. } => self.pressure = force.filter(|_| phase != egui::TouchPhase::End),
                Event::PointerMoved(to) => self.active.iter_mut().for_each(|active| active.move_to(touch(to, held))),
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                    let is_on_top = ui.ctx().layer_id_at(pos).is_none_or(|layer| layer == ui.layer_id());
                    if area.contains(pos) && is_on_top && !widgets::is_covered(ui.ctx()) && !is_cancelled {
                        actions.push(Action::Commit);
                        actions.extend(self.press(touch(pos, modifiers), &start));
                    }
                }
                Event::PointerButton { button: PointerButton::Primary, .. } => actions.extend(self.lift()),
                _ => {}
            }
        }
        actions.extend(self.active.as_mut().and_then(Active::drag));
        actions
    }

    fn press(&mut self, touch: Touch, start: impl FnOnce(Touch) -> Option<Press>) -> Vec<Action> {
        let is_double = self.last_click.take().is_some_and(|last| {
            touch.time - last.time < DOUBLE_CLICK_SECONDS && touch.screen.distance(last.screen) <= CLICK_SLOP
        });
        let touch = Touch { is_double, ..touch };
        self.last_click = (!is_double).then_some(touch);
        let Press { actions, gesture } = start(touch).unwrap_or_default();
        self.active = gesture.map(|mut gesture| {
            gesture.note(touch);
            Active { gesture: Rc::new(RefCell::new(gesture)), trail: vec![touch.screen], touch, has_moved: false }
        });
        actions
    }

    fn lift(&mut self) -> Vec<Action> {
        let Some(mut active) = self.active.take() else { return Vec::new() };
        self.last_click.take_if(|_| active.touch.is_drag);
        let drag = active.drag();
        let lift = Action::deferred(move |session| active.gesture.borrow_mut().lift(session, active.touch));
        drag.into_iter().chain([lift, Action::Commit]).collect()
    }

    pub fn paint(&self, painter: &egui::Painter) {
        let Some(active) = self.active.as_ref().filter(|active| active.touch.is_drag) else { return };
        let line = Stroke::new(1.0, theme::ACCENT);
        match active.gesture.borrow().feedback() {
            Feedback::None => {}
            Feedback::Box => {
                let rect = Rect::from_two_pos(active.trail[0], active.touch.screen);
                painter.rect(rect, 0, theme::ACCENT.gamma_multiply(0.1), line, egui::StrokeKind::Inside);
            }
            Feedback::Trail => _ = painter.line(active.trail.clone(), line),
        }
    }
}

impl Active {
    fn move_to(&mut self, touch: Touch) {
        let is_drag = self.touch.is_drag || touch.screen.distance(self.trail[0]) > CLICK_SLOP;
        self.touch = Touch { from: self.touch.from, is_drag, is_double: self.touch.is_double, ..touch };
        self.trail.push(touch.screen);
        self.gesture.borrow_mut().note(self.touch);
        self.has_moved = is_drag;
    }

    /// If the pen has moved since the last.
    fn drag(&mut self) -> Option<Action> {
        let (gesture, touch) = (self.gesture.clone(), self.touch);
        let drag = || Action::deferred(move |session| gesture.borrow_mut().drag(session, touch));
        std::mem::take(&mut self.has_moved).then(drag)
    }
}
