//! Which chains a burner pays out, and when. Times are its beats, and lengths are its radii.

use std::ops::Range;

use super::Kind;
use super::course::Course;
use crate::geom::random;

/// A chain has about this many markers to a beat.
const MARKERS_A_BEAT: f32 = 3.5;
/// A chain starts up to this long before or after its beat.
const JITTER: f32 = 0.22;
/// How far a chain's length, girth and span go together, so that there are big, medium and small.
const KINSHIP: f32 = 0.7;

/// A chain that comes again and again, on each side in turn. Each pair is a range that chance picks from.
pub struct Habit {
    pub kind: Kind,
    every: f32,
    first: f32,
    chance: f32,
    /// Only some burners have it. See `burner::detail`.
    is_detail: bool,
    /// For how long it is paid out.
    length: [f32; 2],
    girth: [f32; 2],
    /// How long its tail lasts, in the material's lives.
    span: [f32; 2],
    pub heat: f32,
    lane: [f32; 2],
    /// How much further out than its lane its tip goes.
    pub rake: f32,
    pub course: Course,
}

/// One turn of a habit.
pub struct Chain {
    pub habit: &'static Habit,
    pub key: u64,
    start: f32,
    length: f32,
    pub girth: f32,
    pub span: f32,
    pub lane: f32,
}

const TRUNK: Habit = Habit {
    kind: Kind::Trunk,
    every: 2.0,
    first: 0.0,
    chance: 1.0,
    is_detail: false,
    length: [3.1, 3.6],
    girth: [0.95, 1.1],
    span: [1.2, 1.7],
    heat: 1.0,
    lane: [0.0, 0.2],
    rake: 0.1,
    course: Course { lane: 0.0, root: 0.5, peel: 0.7, tuck: 0.8, sway: 0.52, phase: 0.0, ripple: 0.25 },
};
/// Each leaves as the trunk swings away from its side, so that a scoop opens between them.
const TONGUE: Habit = Habit {
    kind: Kind::Tongue,
    every: 1.0,
    first: 0.05,
    length: [2.2, 2.8],
    girth: [0.5, 0.72],
    span: [0.85, 1.4],
    heat: 0.9,
    lane: [0.85, 1.2],
    ..TRUNK
};
const LICK: Habit = Habit {
    kind: Kind::Lick,
    chance: 0.4,
    length: [1.2, 1.5],
    girth: [0.26, 0.34],
    span: [0.55, 0.9],
    heat: 0.7,
    lane: [-1.1, -1.25],
    ..TONGUE
};
const GAP: Habit = Habit {
    kind: Kind::Gap,
    every: 1.5,
    first: 1.2,
    length: [0.9, 1.3],
    girth: [0.22, 0.34],
    span: [1.4, 1.75],
    lane: [0.1, 0.5],
    ..TRUNK
};
const EMBER: Habit = Habit {
    kind: Kind::Ember,
    every: 0.3,
    first: 0.3,
    length: [0.0, 0.0],
    girth: [0.04, 0.085],
    span: [1.3, 2.1],
    lane: [0.3, 1.6],
    ..TRUNK
};

/// A fire on a disc.
pub const DISC: &[Habit] = &[
    TRUNK,
    TONGUE,
    LICK,
    GAP,
    EMBER,
    Habit {
        is_detail: true,
        every: 0.4,
        first: 0.2,
        length: [1.1, 1.7],
        girth: [0.34, 0.52],
        span: [0.7, 1.6],
        heat: 1.15,
        lane: [0.1, 1.05],
        ..TONGUE
    },
    Habit {
        is_detail: true,
        every: 0.3,
        first: 0.2,
        chance: 1.0,
        length: [0.7, 1.1],
        girth: [0.22, 0.34],
        span: [0.45, 0.9],
        heat: 1.0,
        lane: [0.95, 1.25],
        ..LICK
    },
    Habit { is_detail: true, every: 0.6, length: [0.5, 0.9], girth: [0.1, 0.18], span: [0.9, 1.5], ..GAP },
    Habit { is_detail: true, every: 0.1, girth: [0.02, 0.045], ..EMBER },
];

/// The mouth of a stroke: long flames that overlap like feathers, with their tips trailing out to each side.
pub const MOUTH: &[Habit] = &[Habit {
    every: 1.5,
    length: [3.6, 4.8],
    girth: [0.8, 1.05],
    span: [0.4, 0.55],
    heat: 0.9,
    lane: [0.3, 0.9],
    rake: 1.45,
    course: Course { root: 0.0, peel: 1.3, tuck: 0.0, sway: 0.22, ripple: -1.5, ..TRUNK.course },
    ..TRUNK
}];

/// A burner that rides along a stroke.
pub const RIDER: &[Habit] = &[
    Habit {
        kind: Kind::Mane,
        every: 1.2,
        chance: 0.7,
        length: [1.5, 3.2],
        girth: [0.35, 0.85],
        span: [0.8, 1.45],
        heat: 0.88,
        lane: [0.85, 1.4],
        rake: 0.4,
        course: Course { root: 0.1, peel: 2.1, tuck: 0.5, sway: 0.28, ..TRUNK.course },
        ..TRUNK
    },
    Habit { is_detail: true, every: 0.8, girth: [0.7, 1.1], span: [0.7, 1.2], heat: 1.0, lane: [0.1, 1.1], ..TONGUE },
    Habit { every: 4.0, length: [1.3, 1.8], girth: [0.1, 0.16], span: [0.7, 0.9], lane: [0.6, 0.8], ..GAP },
    Habit { every: 0.6, girth: [0.04, 0.08], span: [0.9, 1.5], lane: [1.2, 2.4], ..EMBER },
];

/// One burner among many in a body.
pub const CROWD: &[Habit] = &[
    Habit { every: 1.4, first: 0.0, length: [2.0, 2.8], girth: [0.7, 1.0], lane: [0.1, 0.6], ..TONGUE },
    Habit { every: 3.0, ..GAP },
    Habit { every: 1.0, ..EMBER },
];

/// One in a mould. Its tongues have fine roots, since round ones would stud the shape with bright spots.
pub const MOULD: &[Habit] = &[
    Habit {
        kind: Kind::Mane,
        every: 1.5,
        first: 0.0,
        length: [1.7, 2.8],
        girth: [0.65, 1.1],
        heat: 1.12,
        lane: [0.1, 0.6],
        course: Course { sway: 0.42, ..TRUNK.course },
        ..TONGUE
    },
    Habit { every: 3.0, chance: 0.2, girth: [0.14, 0.22], ..GAP },
    Habit { every: 1.2, span: [1.2, 1.9], ..EMBER },
];

/// The chains that may have a marker between two readings of the clock of the burner with this key. It has this share
/// of the `detail`.
pub fn chains(habits: &'static [Habit], key: u64, clock: Range<f32>, detail: f32) -> impl Iterator<Item = Chain> {
    habits.iter().zip(0..).flat_map(move |(habit, number)| {
        let turn_at = |time: f32| ((time - habit.first) / habit.every).max(0.0) as u64;
        let turns = turn_at(clock.start - habit.length[1] - JITTER)..=turn_at(clock.end + JITTER);
        let chains = turns.map(move |turn| habit.chain(random::mix(random::mix(key, number), turn), turn, key & 1));
        let chance = habit.chance * if habit.is_detail { detail } else { 1.0 };
        chains.filter(move |chain| random::unit(chain.key, 0) < chance)
    })
}

impl Habit {
    /// Its `hand` says which side comes first.
    fn chain(&'static self, key: u64, turn: u64, hand: u64) -> Chain {
        let pick = |salt, [low, high]: [f32; 2]| low + (high - low) * random::unit(key, salt);
        let sized = |salt, range| KINSHIP * pick(6, range) + (1.0 - KINSHIP) * pick(salt, range);
        Chain {
            habit: self,
            key,
            start: self.first + turn as f32 * self.every + if turn > 0 { pick(1, [-JITTER, JITTER]) } else { 0.0 },
            length: sized(2, self.length),
            girth: sized(4, self.girth),
            span: sized(5, self.span),
            lane: pick(3, self.lane) * if (turn + hand).is_multiple_of(2) { -1.0 } else { 1.0 },
        }
    }
}

/// One of a chain's markers.
pub struct Link {
    pub index: u64,
    /// From 0 for the first to 1 for the last.
    pub fraction: f32,
    /// When it is born.
    pub time: f32,
}

impl Chain {
    /// Those that are born between two readings of the clock.
    pub fn links(&self, clock: Range<f32>) -> impl Iterator<Item = Link> {
        let last = (self.length * MARKERS_A_BEAT).ceil();
        let link = move |index: u64| {
            let fraction = index as f32 / last.max(1.0);
            Link { index, fraction, time: self.start + fraction * self.length }
        };
        (0..=last as u64).map(link).filter(move |link| clock.contains(&link.time))
    }
}
