//! Closes keys that come back near to where they began, and names those that don't.

use kurbo::{BezPath, ParamCurveNearest, Point};

use crate::evaluated::{Evaluated, Posed};
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::geom::similar::nearest_turn;
use crate::scene::channel::{ANGLE, ChannelMut, ValueMut};
use crate::scene::clock::Clock;
use crate::scene::keys::{Ease, Key, Keyable, Keyed, Pair};
use crate::scene::kinds::Kind;
use crate::scene::track::Owner;
use crate::scene::{Frame, Scene};

/// A value comes back if it ends within this part of the distance that it covers. One that goes one way would be stopped
/// dead by closing it.
const RETURNING: f64 = 2.0 / 3.0;
/// A gap in a value that no one can see.
const CLOSED: f64 = 1e-4;
/// Two outlines that are nowhere further apart than this many pixels are the same.
const SAME_OUTLINE: f64 = 0.5;
/// How many points of each piece of an outline are compared.
const SAMPLES: usize = 48;
/// The most names in one sentence.
const MOST_NAMES: usize = 6;

pub struct Closed {
    /// `None` if no key needed easing.
    pub scene: Option<Scene>,
    pub unclosed: Vec<String>,
}

/// `ends` are the lap's first frame, and the one after its last.
pub fn close(scene: &Scene, ends: [Frame; 2]) -> Closed {
    let (mut closed, mut open_keys, mut one_sided) = (Scene::clone(scene), Vec::new(), Vec::new());
    let evaluated = Evaluated::new(scene.clone());
    for owner in scene.owners() {
        let (name, may_ease) = match &owner {
            Owner::Element(id) => {
                let Some(element) = evaluated.posed(id) else { continue };
                let (name, is_float) = (format!("{:?}", element.title()), matches!(element.kind, Kind::Float(_)));
                // Solids and rigs are drawn from their keys. The rest have acted on the take, which is past easing.
                let is_posed = !element.kind.acts() || element.kind.solidity().is_some();
                // A splash wraps round the loop, wherever in it it begins.
                let wraps = matches!(element.kind, Kind::Splash(_)) && !element.common.muted;
                // An effect that comes round takes its keys with it.
                if scene.effect_timing(&element).is_some_and(|timing| timing.comes_round(ends)) {
                    continue;
                }
                match [ends[0], ends[1] - 1].map(|frame| wraps || element.is_active(frame)) {
                    [true, true] if !(is_float || is_posed && looks_the_same(element, scene, ends)) => (name, is_posed),
                    [at_start, at_end] => {
                        one_sided.extend((at_start != at_end && (is_posed || is_float)).then_some(name));
                        continue;
                    }
                }
            }
            Owner::Material(index) => (format!("{:?}", scene.materials[*index].name), true),
            Owner::Dissolve => ("the dissolve".into(), true),
            Owner::World => ("the world".into(), false),
            Owner::Camera => ("the camera".into(), false),
            Owner::Reference | Owner::Export | Owner::Retime => continue,
        };
        let ends = match owner.clock() {
            Clock::Take => ends,
            Clock::Output => [scene.output_frame(ends[0]), scene.output_frame(ends[1] - 1) + 1],
        };
        let lap = KeyedLap { ends, from: scene.start(), may_ease };
        let closings = closed.channels_mut(&owner).into_iter().map(|ChannelMut { spec, value }| {
            let clamp = |value: f64| value.clamp(*spec.range.start(), *spec.range.end());
            match value {
                ValueMut::Number(keyed) if spec.range == ANGLE => {
                    lap.close(keyed, |start, end| end + nearest_turn(start - end), |value| value)
                }
                ValueMut::Number(keyed) => lap.close(keyed, |start, _| *start, clamp),
                ValueMut::Pair(keyed) => lap.close(keyed, |start, _| *start, |pair| pair.map(clamp)),
                ValueMut::Path(keyed) => lap.close(keyed, |start, _| start.clone(), |path| path),
            }
        });
        if closings.filter(|is_closed| !is_closed).count() > 0 {
            open_keys.push(name);
        }
    }
    let [first, end] = ends;
    let unclosed = [
        list(&open_keys).map(|names| {
            format!("the keys of {names} can't close the loop; make them the same on frame {end} as on frame {first}")
        }),
        list(&one_sided).map(|names| format!("{names} can't close the loop, being there at only one end of it")),
    ];
    Closed { scene: (closed != *scene).then_some(closed), unclosed: unclosed.into_iter().flatten().collect() }
}

fn list(names: &[String]) -> Option<String> {
    match names {
        [] => None,
        [one] => Some(one.clone()),
        _ if names.len() > MOST_NAMES => {
            Some(format!("{} and {} more", names[..MOST_NAMES - 1].join(", "), names.len() + 1 - MOST_NAMES))
        }
        [most @ .., last] => Some(format!("{} and {last}", most.join(", "))),
    }
}

/// Whether an obstacle ends the lap with the outline that it began with, as a wheel does that has turned by a spoke.
fn looks_the_same(element: Posed, scene: &Scene, ends: [Frame; 2]) -> bool {
    let lies_on = |one: &BezPath, other: &BezPath| {
        let is_on = |at: Point| other.segments().any(|side| side.nearest(at, 0.01).distance_sq < SAME_OUTLINE.powi(2));
        Polyline::flatten(one).iter().flat_map(|line| line.resampled(SAMPLES)).take(SAMPLES * SAMPLES).all(is_on)
    };
    let Kind::Obstacle(obstacle) = &element.kind else { return false };
    let [start, end] = ends.map(|frame| element.outline(frame));
    let [thick_at_start, thick_at_end] = ends.map(|frame| obstacle.thickness.within(frame, 0.0));
    thick_at_start == thick_at_end
        && scene.carried_by(&element.id).is_empty()
        && (start == end || lies_on(&start, &end) && lies_on(&end, &start))
}

struct KeyedLap {
    ends: [Frame; 2],
    /// The first frame of the simulation.
    from: Frame,
    may_ease: bool,
}

impl KeyedLap {
    /// Says whether the value closes, once it has been eased if it can be. `goal` gives what it must end as, from what it
    /// starts and ends as.
    fn close<T: Metric>(&self, keyed: &mut Keyed<T>, goal: impl Fn(&T, &T) -> T, limit: impl Fn(T) -> T) -> bool {
        let ([first, end], on) = (self.ends, |frame: Frame| keyed.within(frame, 0.0));
        let (goal, last) = (goal(&on(first), &on(end)), on(end));
        let gap = goal.distance(&last);
        if gap <= CLOSED {
            return true;
        }
        let travel: f64 = (first..end).map(|frame| on(frame).distance(&on(frame + 1))).sum();
        let steps = (first..end).any(|frame| keyed.within(frame, 1.0).distance(&on(frame + 1)) > CLOSED);
        if !self.may_ease || steps || !travel.is_finite() || gap > RETURNING * travel {
            return false;
        }
        let eased = |frame: Frame| {
            let t = f64::from((frame - first).max(0)) / f64::from(end - first);
            // value + t · (goal − last), by blends alone, so that it serves for paths too.
            let value = limit(on(frame).blend(&goal, t / (1.0 + t)).blend(&last, -t));
            Key { frame, value, ease: Ease::Linear }
        };
        // Pivots, rest poses and the places of floats come from earlier values, so those stay as they are.
        let earlier = keyed.keys().iter().filter(|key| key.frame < self.from).cloned();
        *keyed = keyed.with_keys(earlier.chain((self.from..=end).map(eased)).collect());
        true
    }
}

trait Metric: Keyable {
    /// Infinite between values that can't be subtracted.
    fn distance(&self, other: &Self) -> f64;
}

impl Metric for f64 {
    fn distance(&self, other: &Self) -> f64 {
        (self - other).abs()
    }
}

impl Metric for Pair {
    fn distance(&self, other: &Self) -> f64 {
        (self[0] - other[0]).hypot(self[1] - other[1])
    }
}

impl Metric for Path {
    fn distance(&self, other: &Self) -> f64 {
        let gaps = self.points().zip(other.points()).map(|(one, other)| one.distance(other));
        if self.has_build_of(other) { gaps.fold(0.0, f64::max) } else { f64::INFINITY }
    }
}
