//! Changes to an element's geometry, given in canvas terms.

use std::ops::{Deref, DerefMut};

use kurbo::{Affine, BezPath, Point, Vec2};

use super::keying::Moment;
use crate::evaluated::Evaluated;
use crate::geom::ease::smoothstep;
use crate::geom::path::Path;
use crate::geom::similar;
use crate::scene::Frame;
use crate::scene::channel::{Channels, SCALE, ValueMut};
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::{Keyed, Pair, pair, rounded, vector};
use crate::scene::kinds::Profile;

/// An element that is being changed, in a scene where all else stands as it did before the edit.
pub struct PosedMut<'a> {
    pub element: &'a mut Element,
    pub before: &'a Evaluated,
}

impl Deref for PosedMut<'_> {
    type Target = Element;

    fn deref(&self) -> &Element {
        self.element
    }
}

impl DerefMut for PosedMut<'_> {
    fn deref_mut(&mut self) -> &mut Element {
        self.element
    }
}

impl<'a> PosedMut<'a> {
    pub fn new(element: &'a mut Element, before: &'a Evaluated) -> Self {
        Self { element, before }
    }

    /// The part of its placement that comes from what carries it.
    pub fn carriage(&self, frame: Frame) -> Affine {
        self.carriage_on(self.carrier(), frame)
    }

    pub(super) fn carriage_on(&self, carrier: Option<&ElementId>, frame: Frame) -> Affine {
        carrier.and_then(|id| self.before.posed(id)).map_or(Affine::IDENTITY, |carrier| carrier.carrying(frame, 0.0))
    }

    /// A bone's depends on its whole skeleton, so it is the one from before the edit.
    pub fn canvas_from_drawn(&self, frame: Frame) -> Affine {
        match self.bone().and(self.before.posed(&self.id)) {
            Some(bone) => bone.canvas_from_drawn(frame, 0.0),
            None => self.carriage(frame) * self.own_placement(frame, 0.0),
        }
    }

    /// Makes `line`, which is on the canvas, its path.
    pub fn set_line(&mut self, moment: Moment, line: &BezPath) {
        let drawn = self.canvas_from_drawn(moment.frame).inverse() * line;
        // The default pivot follows the path, which would shift a turned or scaled element under the pen.
        let is_turned = self.common.rotation != Keyed::Fixed(0.0) || self.common.scale != Keyed::Fixed(1.0);
        if is_turned && self.kind.natural_pivot(moment.frame, 0.0).is_none() {
            let pivot = self.pivot(moment.frame, 0.0);
            self.common.pivot.get_or_insert(pair(pivot.to_vec2()).into());
        }
        if let Some(path) = self.path_mut() {
            path.set(moment, Path::rounded(&drawn));
        }
    }

    pub fn shift(&mut self, moment: Moment, by: Vec2) {
        let by = similar::apply(self.carriage(moment.frame).inverse(), by);
        let is_free = self.common.pivot.is_none() && self.common.offset.keys().is_empty();
        let place = self.element.kind.place_mut().filter(|_| is_free).unwrap_or(&mut self.element.common.offset);
        if by.hypot() >= 0.01 {
            place.set(moment, pair(vector(place.within(moment.frame, 0.0)) + by));
        }
    }

    /// Turns it by `degrees` and scales it by `factor`, about `centre`.
    pub fn turn_and_scale(&mut self, moment: Moment, centre: Point, degrees: f64, factor: f64) {
        let arm = self.canvas_from_drawn(moment.frame) * self.pivot(moment.frame, 0.0) - centre;
        self.shift(moment, (Affine::rotate(degrees.to_radians()) * (arm * factor).to_point()).to_vec2() - arm);
        let (rotation, scale) = (&mut self.element.common.rotation, &mut self.element.common.scale);
        if degrees != 0.0 {
            rotation.set(moment, rounded(rotation.within(moment.frame, 0.0) + degrees));
        }
        if factor != 1.0 {
            scale.set(
                moment,
                (rounded(scale.within(moment.frame, 0.0) * factor * 10.0) / 10.0).clamp(*SCALE.start(), *SCALE.end()),
            );
        }
    }

    /// Puts its pivot at `to`, and leaves it where it is on `frame`.
    pub fn move_pivot(&mut self, frame: Frame, to: Point) {
        let pivot = self.canvas_from_drawn(frame).inverse() * to;
        self.common.pivot = Some(pair(pivot.to_vec2()).into());
        let slip = similar::apply(
            self.carriage(frame).inverse(),
            to - self.carriage(frame) * self.own_placement(frame, 0.0) * pivot,
        );
        self.common.offset.change_all(|&offset| pair(vector(offset) + slip));
    }
}

impl Element {
    pub(super) fn path_mut(&mut self) -> Option<&mut Keyed<Path>> {
        self.channels_mut().into_iter().find_map(|channel| match channel.value {
            ValueMut::Path(path) => Some(path),
            _ => None,
        })
    }
}

impl Profile {
    pub const FACTORS: std::ops::RangeInclusive<f64> = 0.05..=10.0;
    const STOPS: u32 = 25;

    /// Follows `factor`, a function of the fraction of the length, with no more stops than it takes.
    pub fn tracing(factor: impl Fn(f64) -> f64) -> Self {
        let fractions = (0..=Self::STOPS).map(|index| f64::from(index) / f64::from(Self::STOPS));
        let limited = |fraction| rounded(factor(fraction).clamp(*Self::FACTORS.start(), *Self::FACTORS.end()));
        let stops: Vec<Pair> = fractions.map(|fraction| [fraction, limited(fraction)]).collect();
        let height = |index: usize| stops.get(index).map_or(1.0, |stop| stop[1]);
        let is_needed = |&i: &usize| height(i) != height(i.wrapping_sub(1)) || height(i) != height(i + 1);
        Self((0..stops.len()).filter(is_needed).map(|index| stops[index]).collect())
    }

    /// The same with `factor` at `fraction`, easing back to what it was within `reach` on either side.
    pub fn pulled(&self, fraction: f64, factor: f64, reach: f64) -> Self {
        let change = factor - self.at(fraction);
        Self::tracing(|here| {
            let nearness = (1.0 - (here - fraction).abs() / reach).max(0.0);
            self.at(here) + change * smoothstep(nearness)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;
    use crate::scene::kinds::{Kind, Obstacle};

    const NOW: Moment = Moment { frame: 1, key_from: None };

    fn changed(before: &Evaluated, change: impl FnOnce(&mut PosedMut)) -> Evaluated {
        let mut scene = Scene::clone(before);
        change(&mut PosedMut::new(&mut scene.elements[0], before));
        Evaluated::new(scene)
    }

    fn turned_hook() -> Evaluated {
        let path = Path::try_from("M10 10 L50 10 L50 30".to_string()).unwrap();
        let elements = vec![Element::new(ElementId::Number(1), Kind::Obstacle(Obstacle::new(path)))];
        let scene = Evaluated::new(Scene { elements, ..Scene::default() });
        changed(&scene, |hook| hook.turn_and_scale(NOW, Point::new(5.0, 7.0), 30.0, 2.0))
    }

    fn assert_line(scene: &Evaluated, expected: BezPath) {
        let [found, expected] = [scene.posed_at(0).line(1).unwrap(), expected].map(Path::exact);
        assert!(found.points().zip(expected.points()).all(|(a, b)| a.distance(b) < 0.05), "{found:?} {expected:?}");
    }

    #[test]
    fn mirroring_mirrors_what_is_on_the_canvas() {
        let scene = turned_hook();
        let mirrored = changed(&scene, |hook| hook.mirror(Point::new(100.0, 0.0), true));
        assert_line(&mirrored, Affine::new([-1.0, 0.0, 0.0, 1.0, 200.0, 0.0]) * scene.posed_at(0).line(1).unwrap());
    }

    #[test]
    fn a_turned_element_stays_put_when_its_pivot_or_path_is_set() {
        let scene = turned_hook();
        let mut line = scene.posed_at(0).line(1).unwrap();
        line.line_to((300.0, 200.0));
        let scene = changed(&scene, |hook| hook.set_line(NOW, &line));
        assert_line(&scene, line.clone());
        let scene = changed(&scene, |hook| hook.move_pivot(1, Point::new(-40.0, 90.0)));
        assert_line(&scene, line);
        assert!(scene.posed_at(0).anchor(1).distance(Point::new(-40.0, 90.0)) < 0.05);
    }

    #[test]
    fn a_pull_on_a_profile_is_local() {
        let profile = Profile::default().pulled(0.6, 2.0, 0.2);
        assert_eq!([0.0, 0.39, 0.6, 0.81].map(|fraction| profile.at(fraction)), [1.0, 1.0, 2.0, 1.0]);
        assert_eq!(Profile::tracing(|_| 1.0), Profile::default());
    }
}
