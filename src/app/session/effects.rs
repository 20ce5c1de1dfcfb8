//! Changes that make effects and place them.

use std::collections::BTreeSet;
use std::sync::Arc;

use kurbo::{Point, Vec2};

use super::library::Entry;
use super::notices::{Notice, Topic};
use super::sorting::{self, Sorted};
use super::splashes::{ShownSplash, SplashRef};
use super::tasks::Finished;
use super::workspace::Tool;
use super::{Action, Change, Session};
use crate::evaluated::{Evaluated, Posed};
use crate::geom::similar;
use crate::look::Launch;
use crate::look::perspective::Perspective;
use crate::render::splashes::placed;
use crate::scene::element::ElementId;
use crate::scene::keys::{pair, rounded, vector};
use crate::scene::kinds::Kind;
use crate::scene::kinds::effect::Behind;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;

pub const NO_SPLASH: &str = "Go to a frame on which that splash shows.";
pub(super) const SPLASH: &str = "splash";
/// After this many of its lives, a splash seen from the side has left nothing.
const SPLASH_LIVES: f64 = 2.7;

/// What a copy is made from. It is settled when the pen comes down, since the copy is selected from then on.
#[derive(Clone)]
pub enum Original {
    /// An effect of nothing but that splash.
    Splash(Arc<Scene>),
    Elements {
        scene: Evaluated,
        ids: BTreeSet<ElementId>,
        frame: Frame,
    },
}

impl Original {
    /// Adds a copy that lies `aside` from it on the canvas, and selects that.
    pub fn placing_again(&self, aside: Vec2) -> Change {
        match self.clone() {
            Self::Splash(effect) => Change::adding("Place again", move |scene| {
                [scene.place_effect_at(SPLASH, Scene::clone(&effect), effect.foot() + aside, effect.opening())]
            }),
            Self::Elements { scene: source, ids, frame } => Change::adding("Place again", move |scene| {
                let mut copies = source.excerpt(&ids);
                for copy in copies.elements.iter_mut().filter(|copy| source.topmost(copy, &ids).id == copy.id) {
                    let carriage = source.posed(&copy.id).map(|posed| posed.carriage(frame)).unwrap_or_default();
                    let aside = similar::apply(carriage.inverse(), aside);
                    copy.common.offset.change_all(|&offset| pair(vector(offset) + aside));
                }
                scene.merge(&copies)
            }),
        }
    }
}

/// What is needed to put a new effect in the place of what it was made of.
pub struct Making {
    from: Arc<Scene>,
    rest: Scene,
    name: String,
    behind: Option<Behind>,
}

impl Session {
    /// The placed effect that is all that is selected, unless it is locked.
    pub fn selected_placement(&self) -> Option<Posed<'_>> {
        match Vec::from_iter(self.selected(self.evaluated_settled()))[..] {
            [element] if element.effect().is_some() && !element.common.locked => Some(element),
            _ => None,
        }
    }

    /// Whether a copy of the selection would leave the take as it is.
    pub fn can_place_again(&self) -> bool {
        let mut selected = self.selected(self.evaluated()).peekable();
        let are_placements = selected.peek().is_some() && selected.all(|it| it.effect().is_some() && !it.common.locked);
        are_placements || self.selected_splash().is_some()
    }

    pub fn original_to_place(&self) -> Option<Original> {
        if self.selected_splash().is_some() {
            let effect = self.splash_alone(&self.selected_splash_shown()?)?;
            return Some(Original::Splash(Arc::new(sorting::without_a_take(effect).effect)));
        }
        let (scene, ids) = (self.evaluated_settled().clone(), self.unlocked_selection());
        (!ids.is_empty()).then(|| Original::Elements { scene, ids, frame: self.frame() })
    }

    /// An effect that draws this splash and nothing else.
    fn splash_alone(&self, splash: &ShownSplash) -> Option<Scene> {
        let scene = self.settled();
        let mut effect = match &splash.which {
            SplashRef::Placed(id) => scene.effect_of(&[id.clone()].into()),
            SplashRef::Found(note) => {
                let mut with_copy = Scene::clone(scene);
                let id = with_copy.add(placed::copy_of(&splash.impact, scene, note.frame));
                with_copy.effect_of(&[id].into())
            }
        };
        let first = effect.opening();
        let posed = Evaluated::new(effect.clone());
        let impact = posed.posed_elements().find_map(|element| placed::impact(element, first.into()))?;
        let foot = Perspective::of(&effect, first).project(vector(impact.at).to_point(), impact.depth);
        // Seen from above, it leaves rings.
        let life = Launch::of(&impact, &effect, first).life;
        let seconds = if effect.canvas.tilt > 0.0 { Impact::LONGEST_LIFE } else { SPLASH_LIVES * life };
        effect.canvas.frames = (first + (seconds * effect.canvas.fps).ceil() as Frame).min(MAX_FRAMES);
        (effect.export.atlas.pivot, effect.world.swell) = (Some(pair(foot.to_vec2())), None);
        Some(effect)
    }

    /// The selection as an effect, and the scene without it. Both still have all the notes.
    fn parted(&self) -> Option<(Scene, Making)> {
        let from = self.settled().clone();
        let mut rest = Scene::clone(&from);
        let (effect, name, behind) = if self.selected_splash().is_some() {
            let splash = self.selected_splash_shown()?;
            match &splash.which {
                SplashRef::Found(_) => splash.whole().set_hidden(&mut rest, self.moment(), true),
                SplashRef::Placed(id) => rest.elements.retain(|element| element.id != *id),
            }
            (self.splash_alone(&splash)?, SPLASH, None)
        } else {
            let ids = from.with_dependants(&self.unlocked_selection());
            rest.elements.retain(|element| !ids.contains(&element.id));
            let members = || from.elements.iter().filter(|element| ids.contains(&element.id));
            let maker = members().find(|element| element.kind.makes_material());
            // Materials are drawn behind the solids, and so it stays.
            (from.effect_of(&ids), maker.or(members().next())?.title(), maker.map(|_| Behind::Solids))
        };
        rest.forget_removed(&from);
        Some((effect, Making { name: name.into(), behind, rest, from }))
    }

    pub(super) fn make_effect(&mut self) {
        let Some((effect, making)) = self.parted() else { return self.notices.tell(NO_SPLASH) };
        if !sorting::has_any(&effect) {
            return self.finish_making(making, sorting::without_a_take(effect));
        }
        self.start_task("Making the effect", Topic::Edit, move |watcher| {
            let sorted = sorting::by_their_takes(effect, making.rest.clone(), watcher)?;
            Ok(Finished::Effect(Box::new((making, sorted))))
        });
    }

    pub(super) fn finish_making(&mut self, Making { from, rest, name, behind }: Making, sorted: Sorted) {
        if *self.settled() != from {
            let text = "No effect was made, since the scene was changed meanwhile.";
            return self.notices.warn(Topic::Edit, Notice::warning(text));
        }
        let make = Change::adding("Make an effect", move |scene| {
            *scene = rest;
            sorted.take_notes_from(&mut scene.notes);
            let id = scene.place_effect(&name, sorted.effect);
            if let Some(Kind::Effect(placed)) = scene.element_mut(&id).map(|element| &mut element.kind) {
                placed.behind = behind;
            }
            [id]
        });
        self.apply(Action::Edit(make.then(Action::SetTool(Tool::SELECT))));
    }

    /// Places an effect to open on this frame, with its foot `at` a point, or else where it stands on its own canvas.
    /// One that was made for a larger canvas is scaled down to this one.
    pub fn placing(&self, entry: &Entry, at: Option<Point>) -> Action {
        let (scene, name, mut effect) = (self.settled(), entry.name.clone(), Scene::clone(&entry.scene));
        let [ours, its] = [&scene.canvas, &effect.canvas].map(|canvas| canvas.bounds().size());
        let foot = effect.foot();
        let at = at.unwrap_or(Point::new(foot.x * ours.width / its.width, foot.y * ours.height / its.height));
        let (first, scale) = (self.frame(), rounded((ours.max_side() / its.max_side()).clamp(0.01, 1.0)));
        // A bare splash takes on the view of the shot, unless it is one of the shot's own.
        let is_bare = effect.elements.iter().all(|element| matches!(element.kind, Kind::Splash(_)));
        let is_new = scene.effects.values().all(|known| **known != effect);
        if is_bare && is_new && effect.canvas.tilt == 0.0 && scene.canvas.tilt > 0.0 {
            let rings = (Impact::LONGEST_LIFE * effect.canvas.fps).ceil() as Frame;
            effect.canvas.frames = effect.canvas.frames.max(effect.opening() + rings).min(MAX_FRAMES);
            effect.canvas.tilt = scene.canvas.tilt;
        }
        let place = Change::adding("Place an effect", move |scene| {
            let id = scene.place_effect_at(&name, effect, at.round(), first);
            scene.element_mut(&id).into_iter().for_each(|element| element.common.scale = scale.into());
            [id]
        });
        // Its first drawing is too small to judge by.
        let play = (self.transport.playing || scene.elements.is_empty()).then_some(Action::PlayFrom(first));
        Action::Edit(place.then(Action::all([Action::SetTool(Tool::SELECT)].into_iter().chain(play))))
    }

    /// Makes a placement play another effect, with that one's foot where the old one's was.
    pub fn swapping_effect(&self, placement: &ElementId, name: String) -> Change {
        let new = self.whole().effects.get(&name).map(|effect| (effect.foot().to_vec2(), effect.opening()));
        let frame = self.frame();
        Change::of_element("Swap the effect", placement, move |element| {
            let pivot = element.pivot(frame, 0.0).to_vec2();
            let (Kind::Effect(placed), Some((foot, opening))) = (&mut element.kind, new) else { return };
            (placed.of, placed.start, element.common.pivot) = (name, opening.into(), Some(pair(foot).into()));
            element.common.offset.change_all(|&offset| pair(vector(offset) + pivot - foot));
        })
    }

    pub fn making_unique(&self) -> Change {
        let ids = self.unlocked_selection();
        Change::new("Make unique", move |scene| ids.iter().for_each(|id| scene.make_unique(id)))
    }

    pub fn removing_effects(&self, names: Vec<String>) -> Change {
        let label = if names.len() == 1 { "Remove an effect" } else { "Remove effects" };
        Change::new(label, move |whole| names.iter().for_each(|name| whole.remove_effect(name))).of_whole()
    }
}
