//! An area that the pen works on. It follows the raw events, so that no point of a quick gesture is lost
//! between two frames of the window.

use egui::{Event, Modifiers, PointerButton, Pos2, Rect, Stroke, Ui};
use kurbo::Point;

use super::editor::Editor;
use super::theme;

/// A press that strays no further than this, in points, is a click.
const CLICK_SLOP: f32 = 3.0;
const DOUBLE_CLICK_SECONDS: f64 = 0.4;
/// Events carry no times, so those of one frame are spread over it, or over this long after a rest.
const LONGEST_FRAME: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Touch {
    /// In the area's own units.
    pub at: Point,
    /// Where the pen came down, in the same units.
    pub from: Point,
    pub screen: Pos2,
    pub time: f64,
    /// From 0 to 1, where the system reports it.
    pub pressure: Option<f32>,
    pub held: Modifiers,
    pub is_drag: bool,
    pub is_double: bool,
}

/// What happens between putting the pen down and lifting it. It yields at most one undo step.
pub trait Gesture {
    /// Every point that the pen passes.
    fn note(&mut self, _touch: Touch) {}

    /// Once a frame while the pen moves.
    fn drag(&mut self, editor: &mut Editor, touch: Touch);

    fn lift(&mut self, _editor: &mut Editor, _touch: Touch) {}

    /// Whether a box is drawn from where the pen came down.
    fn is_box(&self) -> bool {
        false
    }

    /// Whether the pen leaves a trail.
    fn has_trail(&self) -> bool {
        false
    }
}

pub type Started = Option<Box<dyn Gesture>>;

impl<F: FnMut(&mut Editor, Touch)> Gesture for F {
    fn drag(&mut self, editor: &mut Editor, touch: Touch) {
        self(editor, touch);
    }
}

pub fn dragging(drag: impl FnMut(&mut Editor, Touch) + 'static) -> Started {
    Some(Box::new(drag))
}

/// A drag that shows a box.
pub fn boxing(drag: impl FnMut(&mut Editor, Touch) + 'static) -> Started {
    struct Marquee<F>(F);
    impl<F: FnMut(&mut Editor, Touch)> Gesture for Marquee<F> {
        fn drag(&mut self, editor: &mut Editor, touch: Touch) {
            self.0(editor, touch);
        }

        fn is_box(&self) -> bool {
            true
        }
    }
    Some(Box::new(Marquee(drag)))
}

struct Active {
    gesture: Box<dyn Gesture>,
    trail: Vec<Pos2>,
    touch: Touch,
    has_news: bool,
}

#[derive(Default)]
pub struct Pad {
    active: Option<Active>,
    last_click: Option<Touch>,
    pressure: Option<f32>,
}

impl Pad {
    pub fn is_active(&self) -> bool {
        self.active.is_some()
    }

    /// Asks `start` what a press within `area` begins, and sees that through. `units` maps the screen to the area.
    pub fn follow(
        &mut self,
        ui: &Ui,
        area: Rect,
        editor: &mut Editor,
        units: impl Fn(Pos2) -> Point,
        mut start: impl FnMut(&mut Editor, Touch) -> Started,
    ) {
        // The pen may have lifted while the area was out of sight.
        let is_down = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        self.active.take_if(|_| editor.is_cancelled || !is_down);
        let (events, now, held) = ui.input(|input| (input.events.clone(), input.time, input.modifiers));
        let interval = f64::from(ui.input(|input| input.unstable_dt)).min(LONGEST_FRAME) / events.len() as f64;
        for (index, event) in events.iter().enumerate() {
            let (time, pressure) = (now - interval * (events.len() - 1 - index) as f64, self.pressure);
            let touch = |screen: Pos2, held: Modifiers| {
                let at = units(screen);
                Touch { at, from: at, screen, time, pressure, held, is_drag: false, is_double: false }
            };
            match *event {
                Event::Touch { force, phase, .. } => self.pressure = force.filter(|_| phase != egui::TouchPhase::End),
                Event::PointerMoved(to) => self.active.iter_mut().for_each(|active| active.reach(touch(to, held))),
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } => {
                    let is_on_top = ui.ctx().layer_id_at(pos).is_none_or(|layer| layer == ui.layer_id());
                    if area.contains(pos) && is_on_top && !editor.is_covered && !editor.is_cancelled {
                        self.press(editor, touch(pos, modifiers), &mut start);
                    }
                }
                Event::PointerButton { button: PointerButton::Primary, .. } => self.lift(editor),
                _ => {}
            }
        }
        self.active.iter_mut().for_each(|active| active.catch_up(editor));
    }

    fn press(&mut self, editor: &mut Editor, touch: Touch, start: impl FnOnce(&mut Editor, Touch) -> Started) {
        let is_double = self.last_click.take().is_some_and(|last| {
            touch.time - last.time < DOUBLE_CLICK_SECONDS && touch.screen.distance(last.screen) <= CLICK_SLOP
        });
        let touch = Touch { is_double, ..touch };
        self.last_click = (!is_double).then_some(touch);
        editor.commit();
        self.active = start(editor, touch).map(|mut gesture| {
            gesture.note(touch);
            Active { gesture, trail: vec![touch.screen], touch, has_news: false }
        });
    }

    fn lift(&mut self, editor: &mut Editor) {
        if let Some(mut active) = self.active.take() {
            active.catch_up(editor);
            active.gesture.lift(editor, active.touch);
            editor.commit();
            self.last_click.take_if(|_| active.touch.is_drag);
        }
    }

    pub fn paint(&self, painter: &egui::Painter) {
        let Some(active) = self.active.as_ref().filter(|active| active.touch.is_drag) else { return };
        let line = Stroke::new(1.0, theme::ACCENT);
        if active.gesture.is_box() {
            let rect = Rect::from_two_pos(active.trail[0], active.touch.screen);
            painter.rect(rect, 0, theme::ACCENT.gamma_multiply(0.1), line, egui::StrokeKind::Inside);
        } else if active.gesture.has_trail() {
            painter.line(active.trail.clone(), line);
        }
    }
}

impl Active {
    fn reach(&mut self, touch: Touch) {
        let is_drag = self.touch.is_drag || touch.screen.distance(self.trail[0]) > CLICK_SLOP;
        self.touch = Touch { from: self.touch.from, is_drag, is_double: self.touch.is_double, ..touch };
        self.trail.push(touch.screen);
        self.gesture.note(self.touch);
        self.has_news = is_drag;
    }

    fn catch_up(&mut self, editor: &mut Editor) {
        if std::mem::take(&mut self.has_news) {
            self.gesture.drag(editor, self.touch);
        }
    }
}
