//! Painted drops in flight: their tails, and their end in a pool or at a solid.

use kurbo::{Point, Rect};

use crate::geom::field::{Field, Lattice};
use crate::geom::fit::direction;
use crate::geom::random::chance;
use crate::look::cel::brush::Teardrop;
use crate::look::cel::dials::Dials;
use crate::look::cel::drops::{self, DOWNWARD_NUDGE};
use crate::look::cel::gob::bounds;
use crate::look::cel::{Marks, stack};
use crate::look::painted::PaintedDrop;
use crate::look::perspective::Perspective;
use crate::look::solids::SolidField;
use crate::look::tuning::{Lerp, Smoothstep, settings};
use crate::look::{Launch, Layer, Subject, position};
use crate::scene::style::Style;
use crate::take::impact::ImpactKind;

settings! {
    /// A drop shrinks for all that its path has come near, so that it doesn't come out on the other side.
    END: EndSettings {
        /// The seconds between the points of its path that are tried, and the most that it flies for.
        interval: f64 = 0.004,
        alive: Smoothstep = Smoothstep(5.0, 4.0),
        /// The step of the lattice that solids and liquid are measured on, unless that is fewer than this many spacings.
        step: f64 = 7.0,
        min_step: f64 = 1.5,
        /// By its clearance from solids, in steps.
        clear: Smoothstep = Smoothstep(0.3, 2.2),
        /// By the fraction that is liquid at rest. One that flies with the liquid goes in behind it.
        dry: Smoothstep = Smoothstep(0.75, 0.2),
        dry_behind: Smoothstep = Smoothstep(0.9, 0.6),
        /// By the seconds that liquid has flown.
        resting: Smoothstep = Smoothstep(0.1, 0.0),
        /// By its height over the surface that its splash stands on, which is at least this far under where it was painted.
        aloft: Smoothstep = Smoothstep(-8.0, 16.0),
        min_fall: f64 = 30.0,
    }
}

settings! {
    TAIL: TailSettings {
        /// Its length in radii is the product of terms for speed and `stretch`, and one at random.
        speed: Smoothstep = Smoothstep(-250.0, 650.0),
        length: Lerp = Lerp(2.0, 5.5),
        variety: Lerp = Lerp(0.75, 1.25),
        /// However slowly it flies, it reaches back no more seconds than this.
        seconds: f64 = 0.16,
        /// It is bent this many times as much as its path is.
        sag: f64 = 1.4,
    }
}

/// Those that fly with the simulated liquid, drawn as its own spray is.
pub fn layers(subject: &Subject, style: &Style, dials: &Dials) -> Vec<Layer> {
    let (flying, mut marks) = (in_flight(subject, dials, false), Marks::default());
    if flying.is_empty() {
        return Vec::new();
    }
    drops::paint(&Vec::from_iter(flying.into_iter().map(|(_, drop)| drop)), dials, &mut marks);
    stack(&[marks], style, dials)
}

/// The subject's painted drops that are still in the air, of those that fly with a splash or else of the others.
pub fn in_flight<'a>(subject: &'a Subject, dials: &Dials, with_splash: bool) -> Vec<(&'a PaintedDrop, Teardrop)> {
    let is_own = |drop: &&PaintedDrop| drop.material == subject.material && drop.splash.is_some() == with_splash;
    let drops = subject.corrected.painted.drops.iter().filter(is_own).filter(|it| it.seconds.abs() < END.alive.0);
    let paths = Vec::from_iter(drops.map(|drop| (drop, path(drop))));
    let Some(area) = paths.iter().map(|(_, path)| bounds(path)).reduce(|all, one| all.union(one)) else {
        return Vec::new();
    };
    let ends = Ends::within(area, subject, dials);
    let whole = 1.0 - subject.scene.notes.dissolve.within(subject.frame, 0.0);
    let flying = paths.into_iter().filter_map(|(drop, path)| {
        let radius = whole * drop.radius * END.alive.at(drop.seconds.abs()) * ends.left(drop, &path, subject, dials);
        (radius > 0.0).then(|| (drop, teardrop(drop, radius, dials)))
    });
    flying.collect()
}

/// From where it was painted to where it is.
fn path(drop: &PaintedDrop) -> Vec<Point> {
    let steps = 0..=(drop.seconds.abs() / END.interval) as u32;
    let times = steps.map(|step| (f64::from(step) * END.interval).copysign(drop.seconds));
    times.chain([drop.seconds]).map(|seconds| drop.trajectory.at(seconds)).collect()
}

fn teardrop(drop: &PaintedDrop, radius: f64, dials: &Dials) -> Teardrop {
    let head = drop.trajectory.at(drop.seconds);
    let back = |seconds: f64| drop.trajectory.at(drop.seconds - seconds) - head;
    let speed = back(END.interval).length() / END.interval;
    let radii =
        TAIL.speed.at(speed / dials.unit) * TAIL.length.at(dials.stretch) * TAIL.variety.at(chance(drop.key, 0));
    let seconds = radii * radius / speed.hypot(radii * radius / TAIL.seconds).max(f64::EPSILON);
    let (chord, bow) = (back(seconds), 2.0 * back(seconds) - 4.0 * back(0.5 * seconds));
    let heading = direction(chord - bow - DOWNWARD_NUDGE);
    let bend = heading.turn_90() * TAIL.sag * bow.dot(heading.turn_90());
    Teardrop { bend, ..Teardrop::straight(head, radius, heading * (chord - bow).length().hypot(radius)) }
}

/// What a drop may end in.
struct Ends {
    walls: SolidField,
    /// The fraction that is liquid at rest.
    wet: Field,
    view: Perspective,
}

impl Ends {
    fn within(area: Rect, subject: &Subject, dials: &Dials) -> Self {
        let (step, world) =
            ((END.step * dials.unit).max(END.min_step * subject.spacing()), subject.scene.world_bounds());
        let area = area.inset(4.0 * step).intersect(world);
        let lattice = Lattice::covering(area.inset(3.0 * step), step);
        let (mut wet, share) = (Field::filled(lattice, 0.0), (subject.spacing() / step).powi(2));
        for particle in subject.now.liquid.particles.iter().filter(|it| area.contains(position(it))) {
            let resting = END.resting.at(particle.flown.into()).max(particle.landed.into());
            wet.deposit(position(particle), particle.shown_weight() * (share * resting) as f32);
        }
        wet.blur(step, &Field::filled(lattice, 1.0));
        let view = Perspective::of(subject.scene, subject.frame);
        Self { walls: subject.solids.on(lattice, (END.clear.1 + 1.0) * step), wet, view }
    }

    /// The fraction of its radius that is left at the end of `path`.
    fn left(&self, drop: &PaintedDrop, path: &[Point], subject: &Subject, dials: &Dials) -> f64 {
        let clearance = |at: Point| f64::from(self.walls.clearance.at(at)) / self.wet.lattice.step;
        // One that was painted over a solid is in front of it.
        let clear = |at: Point| END.clear.at(clearance(at)).max(1.0 - END.clear.at(clearance(path[0])));
        let wet = |at: Point| f64::from(self.wet.at(at));
        let Some(impact) = drop.splash else {
            return path.iter().map(|&at| clear(at) * END.dry_behind.at(wet(at))).fold(1.0, f64::min);
        };
        let Launch { foot, up, .. } = Launch::of(&impact, subject.scene, subject.frame);
        let floor = ((path[0] - foot).dot(up) - END.min_fall * dials.unit).min(0.0);
        let aloft = |at: Point| match impact.kind {
            ImpactKind::Surge => 1.0,
            ImpactKind::Plunge | ImpactKind::Splat => END.aloft.at(((at - foot).dot(up) - floor) / dials.unit),
        };
        // From above, what lies under the slice's surface on the page is the pool's plane.
        let in_slice = |at: Point| Lerp(1.0, clear(at) * END.dry.at(wet(at))).at(self.view.side_on());
        path.iter().map(|&at| aloft(at) * in_slice(at)).fold(1.0, f64::min)
    }
}
