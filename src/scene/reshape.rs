//! Changes to an element's geometry, given in canvas terms.

use kurbo::{Affine, BezPath, Point, Vec2};

use super::Frame;
use super::channel::{Channels, Quantity, ValueMut};
use super::element::Element;
use super::keying::Moment;
use super::keys::{Keyed, Pair};
use super::kinds::{Body, Kind, Profile, Target};
use super::rig::Goal;
use crate::geom::path::Path;
use crate::geom::similar;

/// To a hundredth, as paths are.
pub fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

pub fn pair(vector: Vec2) -> Pair {
    [rounded(vector.x), rounded(vector.y)]
}

pub fn vector([x, y]: Pair) -> Vec2 {
    Vec2::new(x, y)
}

impl Element {
    /// Where its pivot is on the canvas.
    pub fn anchor(&self, frame: Frame) -> Point {
        self.canvas_from_drawn(frame, 0.0) * self.pivot(frame, 0.0)
    }

    /// Its path on the canvas, open where it was drawn open.
    pub fn line(&self, frame: Frame) -> Option<BezPath> {
        self.kind.path().map(|path| self.canvas_from_drawn(frame, 0.0) * path.within(frame, 0.0).curves())
    }

    pub(super) fn path_mut(&mut self) -> Option<&mut Keyed<Path>> {
        self.channels_mut().into_iter().find_map(|channel| match channel.value {
            ValueMut::Path(path) => Some(path),
            _ => None,
        })
    }

    /// Makes `line`, which is on the canvas, its path.
    pub fn set_line(&mut self, moment: Moment, line: &BezPath) {
        let drawn = self.canvas_from_drawn(moment.frame, 0.0).inverse() * line;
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
        let place = match &mut self.kind {
            Kind::Source(source) if is_free => &mut source.at,
            Kind::Goal(Goal { at: Some(at), .. }) if is_free => at,
            _ => &mut self.common.offset,
        };
        if by.hypot() >= 0.01 {
            place.set(moment, pair(vector(place.within(moment.frame, 0.0)) + by));
        }
    }

    /// Turns it by `degrees` and scales it by `factor`, about `centre`.
    pub fn turn_and_scale(&mut self, moment: Moment, centre: Point, degrees: f64, factor: f64) {
        let arm = self.anchor(moment.frame) - centre;
        self.shift(moment, (Affine::rotate(degrees.to_radians()) * (arm * factor).to_point()).to_vec2() - arm);
        let (rotation, scale) = (&mut self.common.rotation, &mut self.common.scale);
        if degrees != 0.0 {
            rotation.set(moment, rounded(rotation.within(moment.frame, 0.0) + degrees));
        }
        if factor != 1.0 {
            scale.set(moment, (rounded(scale.within(moment.frame, 0.0) * factor * 10.0) / 10.0).clamp(0.01, 100.0));
        }
    }

    /// Puts its pivot at `to`, and leaves it where it is on `frame`.
    pub fn move_pivot(&mut self, frame: Frame, to: Point) {
        let pivot = self.canvas_from_drawn(frame, 0.0).inverse() * to;
        self.common.pivot = Some(pair(pivot.to_vec2()).into());
        let slip = similar::apply(
            self.carriage(frame).inverse(),
            to - self.carriage(frame) * self.own_placement(frame, 0.0) * pivot,
        );
        self.common.offset.change_all(|&offset| pair(vector(offset) + slip));
    }

    /// Mirrors it and all its motion about `centre`: left to right, or else top to bottom.
    pub fn mirror(&mut self, centre: Point, sideways: bool) {
        let flip = if sideways { Affine::FLIP_X } else { Affine::FLIP_Y };
        let about_centre = flip.then_translate(centre - flip * centre);
        let mirrored = |path: &Path| Path::rounded(&(about_centre * path.curves()));
        for channel in self.channels_mut() {
            match (channel.spec.quantity, channel.value) {
                (_, ValueMut::Path(path)) => path.change_all(mirrored),
                (quantity, ValueMut::Pair(value)) => {
                    let map = if quantity == Quantity::Point { about_centre } else { flip };
                    value.change_all(|&[x, y]| pair((map * Point::new(x, y)).to_vec2()));
                }
                (Quantity::Angle, ValueMut::Number(angle)) => angle.change_all(|angle| 0.0 - angle),
                _ => {}
            }
        }
        if let Kind::Body(Body { burst: Some(burst), .. }) = &mut self.kind {
            burst.mirror(sideways);
        }
        self.mirror_joints();
        if let (Kind::Cloth(cloth), true) = (&mut self.kind, sideways) {
            cloth.hold = cloth.hold.mirrored();
        }
        if let Kind::Target(Target { artwork: Some(artwork), .. }) = &mut self.kind {
            artwork.shapes.iter_mut().for_each(|patch| patch.path = mirrored(&patch.path));
        }
    }

    /// Makes its path run the other way. Swells and hurries stay where they are on the canvas.
    pub fn reverse(&mut self) {
        if let Some(path) = self.path_mut() {
            path.change_all(|path| Path::exact(path.curves().reverse_subpaths()));
        }
        if let Kind::Stroke(stroke) = &mut self.kind {
            stroke.behind.reverse();
            for profile in [&mut stroke.speed_along, &mut stroke.width_along] {
                profile.0 = profile.0.iter().rev().map(|&[share, factor]| [rounded(1.0 - share), factor]).collect();
            }
        }
    }
}

impl Profile {
    pub const FACTORS: std::ops::RangeInclusive<f64> = 0.05..=10.0;
    const STOPS: u32 = 25;

    /// Follows `factor`, a function of the share of the length, with no more stops than it takes.
    pub fn tracing(factor: impl Fn(f64) -> f64) -> Self {
        let shares = (0..=Self::STOPS).map(|index| f64::from(index) / f64::from(Self::STOPS));
        let limited = |share| rounded(factor(share).clamp(*Self::FACTORS.start(), *Self::FACTORS.end()));
        let stops: Vec<Pair> = shares.map(|share| [share, limited(share)]).collect();
        let height = |index: usize| stops.get(index).map_or(1.0, |stop| stop[1]);
        let is_needed = |&i: &usize| height(i) != height(i.wrapping_sub(1)) || height(i) != height(i + 1);
        Self((0..stops.len()).filter(is_needed).map(|index| stops[index]).collect())
    }

    /// The same with `factor` at `share`, easing back to what it was within `reach` on either side.
    pub fn pulled(&self, share: f64, factor: f64, reach: f64) -> Self {
        let change = factor - self.at(share);
        Self::tracing(|here| {
            let nearness = (1.0 - (here - share).abs() / reach).max(0.0);
            self.at(here) + change * nearness * nearness * (3.0 - 2.0 * nearness)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::element::ElementId;
    use crate::scene::kinds::Obstacle;

    const NOW: Moment = Moment { frame: 1, key_from: None };

    fn turned_hook() -> Element {
        let path = Path::try_from("M10 10 L50 10 L50 30".to_string()).unwrap();
        let mut element = Element::new(ElementId::Number(1), Kind::Obstacle(Obstacle::new(path)));
        element.turn_and_scale(NOW, Point::new(5.0, 7.0), 30.0, 2.0);
        element
    }

    fn assert_line(element: &Element, expected: BezPath) {
        let [found, expected] = [element.line(1).unwrap(), expected].map(Path::exact);
        assert!(found.points().zip(expected.points()).all(|(a, b)| a.distance(b) < 0.05), "{found:?} {expected:?}");
    }

    #[test]
    fn mirroring_mirrors_what_is_on_the_canvas() {
        let mut element = turned_hook();
        let line = element.line(1).unwrap();
        element.mirror(Point::new(100.0, 0.0), true);
        assert_line(&element, Affine::new([-1.0, 0.0, 0.0, 1.0, 200.0, 0.0]) * line);
    }

    #[test]
    fn a_turned_element_stays_put_when_its_pivot_or_path_is_set() {
        let mut element = turned_hook();
        let mut line = element.line(1).unwrap();
        line.line_to((300.0, 200.0));
        element.set_line(NOW, &line);
        assert_line(&element, line.clone());
        element.move_pivot(1, Point::new(-40.0, 90.0));
        assert_line(&element, line);
        assert!(element.anchor(1).distance(Point::new(-40.0, 90.0)) < 0.05);
    }

    #[test]
    fn a_pull_on_a_profile_is_local() {
        let profile = Profile::default().pulled(0.6, 2.0, 0.2);
        assert_eq!([0.0, 0.39, 0.6, 0.81].map(|share| profile.at(share)), [1.0, 1.0, 2.0, 1.0]);
        assert_eq!(Profile::tracing(|_| 1.0), Profile::default());
    }
}
