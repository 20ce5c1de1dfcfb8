//! Pen and key events at random, anywhere in the window.

use egui::{MouseWheelSource, MouseWheelUnit, TouchPhase, pos2, vec2};
use proptest::prelude::{Strategy, any, proptest};
use proptest::sample::Index;

use super::*;
use crate::app::session::files::{AfterClose, Dialog};
use crate::app::tools::correcting;
use crate::scene::notes::paint::PaintKind;
use crate::scene::palette::Ready;
use crate::tests::{random_scene, seeded};

const EVENTS: usize = 250;

#[derive(Clone, Debug)]
struct Antic {
    kind: usize,
    /// Which key, control or button.
    choice: Index,
    modifiers: Index,
    on_page: bool,
    /// As fractions of the page or the window.
    places: [[f32; 2]; 3],
}

fn antic() -> impl Strategy<Value = Antic> {
    let places = proptest::array::uniform3([0.0..1_f32, 0.0..1_f32]);
    let parts = (0..20_usize, any::<Index>(), any::<Index>(), any::<bool>(), places);
    parts.prop_map(|(kind, choice, modifiers, on_page, places)| Antic { kind, choice, modifiers, on_page, places })
}

impl Desk {
    fn perform(&mut self, Antic { kind, choice, modifiers, on_page, places }: Antic) {
        let held = *modifiers.get(&[PLAIN, PLAIN, PLAIN, PLAIN, SHIFT, CTRL, Modifiers::ALT, CTRL | SHIFT]);
        let (window, page) = (self.harness.ctx.content_rect(), self.on_screen(&[(-10.0, -10.0), (330.0, 190.0)]));
        let area = if on_page { Rect::from_two_pos(page[0], page[1]) } else { window };
        let places: [Pos2; 3] = places.map(|[across, down]| area.lerp_inside(vec2(across, down)));
        match kind {
            0..5 => self.harness.key_press_modifiers(held, *choice.get(Key::ALL)),
            5..8 => self.sweep(held, &places[..1 + choice.index(3)]),
            // The pen stays down through whatever comes next.
            8 => self.hold(held, &places[..2]),
            9..13 => {
                let controls = self.harness.query_all_by(|node| node.label().is_some());
                let controls =
                    Vec::from_iter(controls.map(|control| control.rect().center()).filter(|at| at.is_finite()));
                self.sweep(PLAIN, &[*choice.get(&controls)]);
            }
            13 => self.harness.event(Event::Text(choice.get(&["0", "3", "-1", "é", "NaN", "1e99"]).to_string())),
            14 => {
                let (button, pressed) = (*choice.get(&[PointerButton::Secondary, PointerButton::Middle]), on_page);
                self.harness.event(Event::PointerButton { pos: places[0], button, pressed, modifiers: held });
            }
            // A gesture of a tool that draws on the result, which has something to hold only once the frame is there.
            15..18 => {
                let (shortcut, marks) =
                    (choice.get(correcting::TOOLS).shortcut.unwrap(), *modifiers.get(&PaintKind::ALL));
                self.apply(self.session().change_tool_settings(|settings| settings.correcting.marks = marks));
                self.chord(shortcut.modifiers, shortcut.logical_key);
                self.sweep(held, &places);
            }
            18 => {
                self.apply(Action::PickMaterial(choice.get(Ready::all()).name.into()));
                self.sweep(held, &places[..1 + modifiers.index(3)]);
            }
            _ => {
                let delta = (places[0] - places[1]).clamp(vec2(-99.0, -99.0), vec2(99.0, 99.0));
                let (unit, phase, source) = (MouseWheelUnit::Point, TouchPhase::Move, MouseWheelSource::Unknown);
                let wheel = Event::MouseWheel { unit, delta, phase, source, modifiers: held };
                let others =
                    [wheel, Event::PointerGone, Event::WindowFocused(false), Event::PointerMoved(pos2(-50.0, 9e3))];
                self.harness.event(choice.get(&others).clone());
            }
        }
        self.harness.step();
    }

    /// Keeps the monkey away from the rest of the disk, and from scenes that are slow to simulate.
    fn fence_in(&mut self) {
        let file = self.file("shot.plash");
        let session = &mut self.harness.state_mut().session;
        session.dialog.take_if(|dialog| matches!(dialog, Dialog::ChooseFile(_)));
        if session.workspace.tab == Tab::Library {
            session.workspace.tab = Tab::Element;
        }
        if session.document.origin.file.as_ref() != Some(&file) {
            self.apply(Action::CloseWithoutSaving(AfterClose::Open(file)));
        }
    }
}

#[test]
fn no_series_of_events_panics_or_makes_a_scene_that_cannot_be_saved() {
    proptest!(seeded(6), |(scene in random_scene(), antics in proptest::collection::vec(antic(), 0..2 * EVENTS))| {
        let folder = TempDir::new().unwrap();
        scene.build().save(&folder.path().join("shot.plash")).unwrap();
        let mut desk = Desk::in_folder(folder);
        // Every other run begins inside an effect of the whole scene.
        if antics.len() % 2 == 1 {
            [Key::A, Key::G].into_iter().for_each(|key| desk.chord(CTRL, key));
            desk.wait_until(|desk| desk.session().document.tasks.running().is_none());
            desk.chord(CTRL, Key::Enter);
        }
        for antic in antics {
            desk.perform(antic);
            desk.fence_in();
            let failure = desk.viewer().failure().unwrap_or_default();
            assert!(!failure.contains("a bug") && !desk.has("a bug in Plash"), "{failure}");
        }
        let scene = desk.session().whole().clone();
        assert_eq!(Scene::from_json(&scene.to_json(), "saved".as_ref()).unwrap(), *scene);
        desk.harness.state_mut().session.shut_down().unwrap();
    });
}
