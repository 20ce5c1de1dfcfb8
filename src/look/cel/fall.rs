//! A tall, wide fall takes in air. It leaves its lip glassy, gathers pale and white streaks, and frays at its edges.
//!
//! How far it has fallen is read from the flow, so it is the same for a stroke, a source and a river over a ledge.

use kurbo::{Point, Vec2};

use super::anchors::{Anchor, MarkKind, Onset};
use super::brush::{self, Polygon};
use super::dials::Dials;
use super::flow::FlowField;
use super::{Analysis, Marks, ink};
use crate::geom::fit::direction;
use crate::look::tuning::{Lerp, Smoothstep, settings};

settings! {
    FALL: FallSettings {
        /// By its speed downwards, and by the cosine of its heading from straight down.
        fast: Smoothstep = Smoothstep(350.0, 800.0),
        steep: Smoothstep = Smoothstep(0.0, 0.5),
        /// A stroke must run more steeply to count, since most are whips.
        steep_if_carried: Smoothstep = Smoothstep(0.8, 0.95),
        /// For the same reason this much of a stroke's fall doesn't count, by its width.
        whip: f64 = 330.0,
        narrow: Smoothstep = Smoothstep(135.0, 105.0),
        /// It is followed upstream in this many strides, for as long as the coverage lasts.
        strides: usize = 9,
        stride: f64 = 75.0,
        unbroken: Smoothstep = Smoothstep(0.03, 0.25),
        /// By the height that it has fallen, and by its width: a pour stays one ribbon.
        tall: Smoothstep = Smoothstep(0.0, 520.0),
        wide: Smoothstep = Smoothstep(38.0, 85.0),
    }
}

settings! {
    /// Each array is for the dark ones, the pale ones and the white ones.
    STREAK: StreakSettings {
        /// The area of liquid for each.
        area: [f64; 3] = [6500.0, 2800.0, 2000.0],
        /// Each appears at a random amount of air up to the first, and grows over the second.
        latest: [f64; 3] = [0.1, 0.7, 0.95],
        growth: [f64; 3] = [0.12, 0.3, 0.3],
        /// By the square of a random number.
        half_width: [Lerp; 3] = [Lerp(4.0, 13.0), Lerp(7.0, 26.0), Lerp(4.0, 22.0)],
        length: [Lerp; 3] = [Lerp(200.0, 420.0), Lerp(170.0, 380.0), Lerp(130.0, 330.0)],
        /// A factor on the air that makes it white, by `foam`, and on the air that makes the others, by `flow_lines`.
        white_dial: Smoothstep = Smoothstep(-0.1, 0.9),
        dial: Smoothstep = Smoothstep(-0.3, 0.7),
        /// The head of one at the edge swings out this far, at random, by `tear`.
        fray: Lerp = Lerp(8.0, 50.0),
        fray_dial: Smoothstep = Smoothstep(-0.3, 0.6),
        /// By its clearance from solids.
        clear: Smoothstep = Smoothstep(0.0, 30.0),
        /// Its half-width goes as x^a (1 − x)^b, from its head to its tail.
        profile: [f64; 2] = [0.55, 1.6],
        /// It runs back up no more than this fraction of the fall.
        reach: f64 = 0.8,
        /// It swings out as this power of the way from its tail.
        swinging: f64 = 1.2,
        strides: usize = 4,
        points: usize = 12,
        ink: f64 = 0.6,
        min_half_width: f64 = 0.4,
    }
}

#[derive(Clone, Copy)]
enum Tone {
    Dark,
    Pale,
    White,
}

/// What is known of a place in a fall.
pub struct Fall {
    /// From 0 where it is glassy to 1.
    pub air: f64,
    /// Towards the nearer edge, at length 1 there and 0 in the middle.
    outwards: Vec2,
    /// How far it runs upstream without a break.
    length: f64,
}

impl Fall {
    /// `None` where there is no air in it.
    pub fn at(anchor: &Anchor, flow: &FlowField, dials: &Dials) -> Option<Self> {
        let (unit, down) = (dials.unit, -dials.up());
        let fast = FALL.fast.at(anchor.velocity().dot(down) / unit);
        if fast == 0.0 {
            return None;
        }
        let across = flow.across(anchor.at, direction(anchor.velocity()), unit);
        let wide = FALL.wide.at(across.width / unit);
        let (mut fallen, mut length, mut unbroken, mut below) = (0.0, 0.0, 1.0, flow.at(anchor.at));
        let stride = FALL.stride * unit;
        for step in flow.upstream(anchor.at, anchor.velocity(), stride).take(FALL.strides * usize::from(wide > 0.0)) {
            let (above, slope) = (step.flow, step.heading.dot(down));
            unbroken *= FALL.unbroken.at(above.coverage) * FALL.steep.at(slope);
            if unbroken == 0.0 {
                break;
            }
            // By Bernoulli's law a steady fall has gained its speed from its height. A dropped body has one speed all over.
            let by_speed = (below.velocity.hypot2() - above.velocity.hypot2()) / (2.0 * dials.gravity.length());
            let by_stroke = stride * FALL.steep_if_carried.at(slope);
            fallen += unbroken * Lerp(by_speed.min(2.0 * stride), by_stroke).at(above.carried.max(below.carried));
            (length, below) = (length + unbroken * stride, above);
        }
        let whip = FALL.whip * FALL.narrow.at(across.width / unit) * flow.at(anchor.at).carried;
        let air = fast * wide * FALL.tall.at(fallen / unit - whip);
        (air > 0.0).then_some(Self { air, outwards: across.outwards, length })
    }
}

/// The streaks lie over the liquid's line, with their own behind it, so that those which fray have one outline with it.
pub fn paint(liquid: &Analysis, dials: &Dials, marks: &mut Marks) {
    let streaks = |tone: Tone, dial: f64, fray: f64| {
        let is_fast = |anchor: &Anchor| f64::from(-anchor.velocity().dot(dials.up()) > FALL.fast.0 * dials.unit);
        let kind = [MarkKind::DarkStreak, MarkKind::PaleStreak, MarkKind::WhiteStreak][tone as usize];
        let anchors = liquid.anchors.pick(kind, STREAK.area[tone as usize], is_fast);
        Vec::from_iter(anchors.iter().filter_map(|anchor| streak(anchor, tone, [dial, fray], liquid, dials)))
    };
    let (dial, fray) = (STREAK.dial.at(dials.flow_lines) * dials.runny, STREAK.fray_dial.at(dials.tear));
    marks.cast.extend(streaks(Tone::Dark, dial, 0.0).into_iter().map(|streak| streak.0));
    let white_dial = (STREAK.white_dial.at(dials.foam) - STREAK.white_dial.at(0.0)).max(0.0);
    let (pale, white) = (streaks(Tone::Pale, dial, fray), streaks(Tone::White, white_dial, fray));
    let claws = &mut marks.foam.claws;
    for (streak, _) in pale.iter().chain(&white).filter(|(_, is_out)| *is_out) {
        claws.line.extend(ink::ink_outside(streak, STREAK.ink, dials));
    }
    claws.shade.extend(pale.into_iter().map(|streak| streak.0));
    claws.white.extend(white.into_iter().map(|streak| streak.0));
}

/// Its shape, and whether any of it is in the air.
fn streak(
    anchor: &Anchor,
    tone: Tone,
    [dial, fray]: [f64; 2],
    liquid: &Analysis,
    dials: &Dials,
) -> Option<(Polygon, bool)> {
    let (unit, fall) = (dials.unit, Fall::at(anchor, &liquid.flow, dials)?);
    let tone = tone as usize;
    let onset = Onset { latest: STREAK.latest[tone], growth: STREAK.growth[tone] };
    let swing = fall.outwards * (STREAK.fray.at(anchor.random(2).powi(2)) * unit * fray * fall.air);
    let size = anchor.size
        * onset.at(fall.air * dial * (1.0 + onset.growth), anchor.random(0))
        * STREAK.clear.at(liquid.clearance(anchor.at + swing) / unit)
        * f64::from(!anchor.particle.hidden);
    let large = anchor.random(1).powi(2);
    let half_width = STREAK.half_width[tone].at(large) * size;
    if half_width < STREAK.min_half_width {
        return None;
    }
    let length = STREAK.length[tone].at(large.midpoint(anchor.random(3))) * unit * size.sqrt();
    let length = length.min(STREAK.reach * fall.length);
    let course = liquid.flow.course(anchor.at, anchor.velocity(), length, STREAK.strides);
    let along = |index: usize| (index as f64 / (STREAK.points - 1) as f64).powi(2);
    let place = |x: f64| course.at(x) + swing * libm::pow(1.0 - x, STREAK.swinging);
    let spine: Vec<Point> = (0..STREAK.points).map(|index| place(along(index))).collect();
    // It would run over the line of a strand that crosses.
    let half_width = half_width * (1.0 - spine.iter().map(|&at| liquid.crossings.nearness(at)).fold(0.0, f64::max));
    let [a, b] = STREAK.profile;
    let profile = |x: f64| libm::pow(x * (a + b) / a, a) * libm::pow((1.0 - x) * (a + b) / b, b);
    let shape = brush::stroke(&spine, |index| 2.0 * half_width * unit * profile(along(index)));
    let is_out = shape.iter().any(|&at| liquid.surface.depth(at) < dials.line);
    (half_width > STREAK.min_half_width).then_some((shape, is_out))
}
