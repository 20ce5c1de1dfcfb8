//! Makes effects of elements, and places them.

use std::collections::BTreeSet;

use kurbo::{PathEl, Point, Rect, Shape, Size};

use crate::evaluated::Evaluated;
use crate::scene::color::Color;
use crate::scene::element::{Element, ElementId};
use crate::scene::export::Export;
use crate::scene::keys::{pair, vector};
use crate::scene::kinds::Kind;
use crate::scene::kinds::effect::PlacedEffect;
use crate::scene::limits::MAX_FRAMES;
use crate::scene::timeline::Timeline;
use crate::scene::{Frame, Scene};

impl Scene {
    /// `ids`, with all that they carry and the goals that drive them.
    pub fn with_dependants(&self, ids: &BTreeSet<ElementId>) -> BTreeSet<ElementId> {
        let mut all = ids.clone();
        loop {
            let depends = |element: &&Element| element.references().any(|id| all.contains(id));
            let more = self.elements.iter().filter(|element| !all.contains(&element.id)).filter(depends);
            let more = Vec::from_iter(more.map(|element| element.id.clone()));
            if more.is_empty() {
                return all;
            }
            all.extend(more);
        }
    }

    /// A scene in which these elements play by themselves. It keeps the world, the ids and the frame numbers, so they
    /// do just what they did wherever they met nothing else. It has every note but the camera and the timing, which go
    /// on acting on it from outside.
    pub fn effect_of(&self, ids: &BTreeSet<ElementId>) -> Self {
        let movers = self.movers_of(ids);
        let mut effect =
            Self { export: Export::default(), timeline: Timeline::default(), ..self.clone() }.into_effect();
        effect.notes.retime = None;
        effect.elements.retain(|element| ids.contains(&element.id) || movers.contains(&element.id));
        for mover in effect.elements.iter_mut().filter(|element| !ids.contains(&element.id)) {
            // What is muted still carries, but a muted goal would let go.
            mover.common.muted |= !matches!(mover.kind, Kind::Goal(_));
        }
        effect.forget_removed(self);
        effect.effects = self.effects_within(&effect);
        let members = || self.elements.iter().filter(|element| ids.contains(&element.id));
        let first = members().map(|element| self.effect_span(element)[0]).min().unwrap_or(1);
        let first = first.clamp(1, self.canvas.frames);
        effect.timeline.play = (first > 1).then_some([first, MAX_FRAMES]);
        effect.export.atlas.pivot = Some(pair(effect.foot().to_vec2()));
        effect
    }

    /// What carries any of `ids`, with the rest of its rig. Only the take knows where a float goes, so none is listed.
    fn movers_of(&self, ids: &BTreeSet<ElementId>) -> BTreeSet<ElementId> {
        let carriers = |id: &ElementId| self.element(id).into_iter().flat_map(|element| self.carriers_of(element));
        let bones = ids.iter().flat_map(carriers).filter(|carrier| carrier.bone().is_some());
        let bones = BTreeSet::from_iter(bones.map(|bone| &bone.id));
        let rigs = bones.into_iter().flat_map(|bone| self.moved_by(bone)).filter_map(|id| self.element(&id));
        let rigs = Vec::from_iter(rigs.filter(|part| matches!(part.kind, Kind::Bone(_) | Kind::Goal(_))));
        let carrying = ids.iter().chain(rigs.iter().map(|part| &part.id)).flat_map(carriers);
        let movers = carrying.chain(rigs.iter().copied()).filter(|mover| !matches!(mover.kind, Kind::Float(_)));
        movers.map(|mover| mover.id.clone()).collect()
    }

    /// Without what belongs to a shot rather than to an effect in it.
    pub fn into_effect(mut self) -> Self {
        (self.schema, self.reference, self.frozen, self.export.output) = (None, None, None, None);
        (self.canvas.background, self.notes.camera, self.export.crop) = (Color::CLEAR, Default::default(), None);
        self
    }

    /// The point by which it is placed as an effect: its export's pivot, or else where its one stroke or source sets
    /// off, or else under the middle of its elements.
    pub fn foot(&self) -> Point {
        if let Some(pivot) = self.export.atlas.pivot {
            return vector(pivot).to_point();
        }
        let (scene, canvas) = (Evaluated::new(self.clone()), self.canvas.bounds());
        let shown = Vec::from_iter(scene.posed_elements().filter(|element| !element.common.muted));
        let boxes = shown.iter().map(|element| {
            let first = self.effect_span(element.original)[0];
            let outline = element.outline(first);
            let spot = match element.kind {
                Kind::Splash(_) | Kind::Effect(_) => Some(element.anchor(first)),
                Kind::Source(_) if shown.len() == 1 => Some(outline.bounding_box().center()),
                Kind::Stroke(_) if shown.len() == 1 => outline.elements().first().and_then(PathEl::end_point),
                _ => None,
            };
            spot.map_or_else(|| outline.bounding_box(), |spot| Rect::from_origin_size(spot, Size::ZERO))
        });
        let all = boxes.reduce(|all, one| all.union(one)).unwrap_or(canvas);
        Point::new(all.center().x.clamp(canvas.x0, canvas.x1), all.y1.clamp(canvas.y0, canvas.y1))
    }

    /// The frame of its output that it is played from as an effect.
    pub fn opening(&self) -> Frame {
        if self.export.looped { 1 } else { self.play_range()[0] }
    }

    /// Takes in an effect, and places it where and when it was made.
    pub fn place_effect(&mut self, name: &str, effect: Self) -> ElementId {
        let (foot, first) = (effect.foot(), effect.opening());
        self.place_effect_at(name, effect, foot, first)
    }

    /// Takes in an effect, and places it with its foot `at` a point of the canvas, to open on frame `first`.
    pub fn place_effect_at(&mut self, name: &str, effect: Self, at: Point, first: Frame) -> ElementId {
        let (foot, start) = (effect.foot(), effect.opening().into());
        let name = self.adopt_effect(name, effect);
        let placed = PlacedEffect { start, ..PlacedEffect::new(&name) };
        let mut element = Element::new(ElementId::Number(0), Kind::Effect(placed));
        (element.common.name, element.common.active) = (name, Some([first, MAX_FRAMES]));
        (element.common.pivot, element.common.offset) = (Some(pair(foot.to_vec2()).into()), pair(at - foot).into());
        self.add(element)
    }

    /// Gives a placement a copy of its effect, which can then be changed without changing the others.
    pub fn make_unique(&mut self, id: &ElementId) {
        let Some(old) = self.element(id).and_then(Element::effect).map(|placed| placed.of.clone()) else { return };
        let (Some(effect), new) = (self.effects.get(&old).cloned(), self.effects.fresh_name(&old)) else { return };
        self.effects.insert(&new, effect);
        if let Some(Kind::Effect(placed)) = self.element_mut(id).map(|element| &mut element.kind) {
            placed.of = new;
        }
    }

    /// How many elements place the effect, here and in the effects that are in use.
    pub fn placements_of(&self, name: &str) -> usize {
        let used = self.effects_within(self);
        let nested = used.iter().flat_map(|(_, effect)| effect.placed_effects());
        self.placed_effects().chain(nested).filter(|placed| placed.of == name).count()
    }

    /// The effects that nothing places, or only an effect that is itself unused.
    pub fn unused_effects(&self) -> Vec<String> {
        let used = self.effects_within(self);
        self.effects.names().filter(|name| used.get(name).is_none()).map(String::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::edit::history::History;
    use crate::scene::track::KeySet;

    fn read(document: Value) -> Scene {
        Scene::from_json(&document.to_string(), "shot".as_ref()).unwrap()
    }

    fn id(name: &str) -> ElementId {
        ElementId::Text(name.into())
    }

    fn nested() -> Scene {
        let drop = json!({ "format": 2, "canvas": { "frames": 20 },
            "elements": [{ "kind": "body", "id": "blob", "path": "M0 0 h40 v40 z" }] });
        let pair = json!({ "format": 2, "elements": [{ "kind": "effect", "id": "inner", "of": "drop" }] });
        read(json!({ "format": 2, "effects": { "drop": drop, "pair": pair, "spare": { "format": 2 } }, "elements": [
            { "kind": "effect", "id": "outer", "of": "pair" },
            { "kind": "effect", "id": "lone", "of": "drop", "active": [5, 100000] }] }))
    }

    #[test]
    fn what_rides_on_a_rig_moves_in_its_effect_as_it_did_in_the_shot() {
        let swing = json!({ "keys": [{ "frame": 1, "value": [0, 0] }, { "frame": 9, "value": [-60, 80] }] });
        let shot = read(json!({ "format": 2, "elements": [
            { "kind": "bone", "id": "arm", "path": "M100 100 H200" },
            { "kind": "bone", "id": "hand", "path": "M200 100 L300 110", "attach": "arm" },
            { "kind": "goal", "id": "reach", "bone": "hand", "path": "M290 110 h1", "offset": swing },
            { "kind": "source", "id": "tap", "at": [300, 110], "attach": "hand", "active": [4, 20] },
            { "kind": "body", "id": "pool", "path": "M0 900 H1920" }] }));
        let effect = shot.effect_of(&[id("tap")].into());
        assert_eq!((effect.validate(), effect.opening(), effect.element(&id("pool"))), (Ok(()), 4, None));
        assert!(effect.element(&id("arm")).unwrap().common.muted);
        let tap = |scene: &Scene, frame| Evaluated::new(scene.clone()).posed(&id("tap")).unwrap().anchor(frame);
        assert!(tap(&shot, 9).distance(tap(&shot, 1)) > 50.0);
        assert_eq!(tap(&effect, 9), tap(&shot, 9));
        assert_eq!(shot.with_dependants(&[id("hand")].into()), [id("hand"), id("reach"), id("tap")].into());
    }

    #[test]
    fn an_effect_is_placed_by_its_foot_and_shared_until_it_is_made_unique() {
        let mut shot = nested();
        let drop = shot.effect_alone("drop").unwrap();
        let placed = shot.place_effect_at("other", drop, Point::new(500.0, 300.0), 7);
        assert_eq!((shot.placements_of("drop"), shot.unused_effects()), (3, vec!["spare".into()]));
        let posed = Evaluated::new(shot.clone());
        let foot = posed.posed(&placed).unwrap().canvas_from_drawn(7, 0.0) * Point::new(20.0, 40.0);
        assert_eq!((foot, shot.bar(&placed)), (Point::new(500.0, 300.0), Some([7, 26])));
        shot.make_unique(&placed);
        assert_eq!((shot.placements_of("drop"), shot.placements_of("drop 2")), (2, 1));
    }

    #[test]
    fn a_lone_stroke_or_source_is_held_where_its_liquid_sets_off() {
        let shot = read(json!({ "format": 2, "elements": [
            { "kind": "stroke", "id": "whip", "path": "M100 300 L500 400" },
            { "kind": "source", "id": "tap", "at": [700, 200], "radius": 20 }] }));
        let foot = |ids: &[&str]| shot.effect_of(&ids.iter().copied().map(id).collect()).foot().round();
        let feet = [&["whip"][..], &["tap"], &["whip", "tap"]].map(foot);
        assert_eq!(feet, [(100.0, 300.0), (700.0, 200.0), (410.0, 400.0)].map(Point::from));
    }

    #[test]
    fn a_placement_is_delayed_by_moving_its_bar_and_retimed_by_stretching_it() {
        let (mut shot, lone) = (nested(), BTreeSet::from([id("lone")]));
        shot.retime(&lone, &KeySet::new(), |frame| frame + 6);
        assert_eq!(shot.bar(&id("lone")), Some([11, 30]));
        for last in [50, 17, 23] {
            let reach = f64::from(last - 11) / f64::from(shot.bar(&id("lone")).unwrap()[1] - 11);
            shot.retime(&lone, &KeySet::new(), |frame| 11 + (f64::from(frame - 11) * reach).round() as Frame);
            assert_eq!(shot.bar(&id("lone")), Some([11, last]));
        }
    }

    #[test]
    fn a_copied_placement_brings_its_effects_under_free_names() {
        let copied = nested().excerpt(&[id("outer")].into());
        let mut other = read(json!({ "format": 2, "effects": { "drop": { "format": 2 } } }));
        for _ in 0..2 {
            other.merge(&copied);
            assert_eq!(Vec::from_iter(other.effects.names()), ["drop", "drop 2", "pair"]);
        }
        assert_eq!((other.validate(), other.placements_of("pair"), other.placements_of("drop 2")), (Ok(()), 2, 1));
    }

    #[test]
    fn an_edit_inside_an_effect_is_a_step_of_the_whole_scene() {
        let mut history = History::new(nested());
        history.open(vec![id("outer"), id("inner")]);
        assert!(history.settled().element(&id("blob")).is_some());
        history.propose(history.attempt("Seed", |effect| effect.world.seed = 9).unwrap());
        assert_eq!((history.settled().world.seed, history.proposed().world.seed), (1, 9));
        history.commit();
        assert_eq!((history.whole().world.seed, history.whole().effects.get("drop").unwrap().world.seed), (1, 9));
        history.undo();
        assert_eq!((history.settled().world.seed, &**history.whole()), (1, &nested()));

        let pair = history.whole().effect_alone("pair").unwrap();
        let ring = history.attempt("Place", |effect| _ = effect.place_effect("pair", pair));
        assert!(ring.err().unwrap().cause.contains("ring"));
    }

    #[test]
    fn undoing_the_placement_that_is_open_leads_out_of_it() {
        let mut history = History::new(nested());
        let (drop, mut placed) = (history.whole().effect_alone("drop").unwrap(), None);
        history.propose(history.attempt("Place", |shot| placed = Some(shot.place_effect("drop", drop))).unwrap());
        history.open(Vec::from_iter(placed));
        assert_eq!(history.levels().len(), 1);
        history.undo();
        assert_eq!((history.levels().len(), &**history.settled()), (0, &nested()));
    }
}
