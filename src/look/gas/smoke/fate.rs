//! The ways in which a puff dies. In each its scallops gather into a few shreds, which the flow draws out as they dwindle.

use glam::{FloatExt, Vec2};

use super::Dials;
use super::brush::{Bead, Lobe};
use super::figure::Figure;
use super::scallops::Scallop;
use super::shred::{End, Shred};
use crate::gas::billows::{Puff, Strain};
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::random;

/// The chances that a big puff has of each fate, and a small one. What is left over is its chance of a streak.
const CHANCES: [(Fate, [f32; 2]); 3] =
    [(Fate::Ring, [0.34, 0.0]), (Fate::Split, [0.42, 0.35]), (Fate::Curl, [0.09, 0.0])];
/// The chance that a big lump of an explosion has of a curl.
const BLAST_CURLS: f32 = 0.25;
/// The girths of its shreds from the largest down, and the wear at which each is gone.
const GIRTHS: [f32; 3] = [0.5, 0.38, 0.28];
const GONE: [f32; 3] = [1.0, 0.86, 0.74];
/// In pixels: the girth of a crumb, and the first girths between which lesser shreds come to be seen.
const CRUMB: f32 = 7.0;
const LESSER: [f32; 2] = [12.0, 23.0];
/// Its own scallops have sunk into them by this wear.
const SINKING: f32 = 0.7;
/// The hole in a ring grows to this many radii.
const HOLLOW: f32 = 0.6;
/// Its shreds take this much of its strain, and come to have this much more along its heading.
const DRAWN_OUT: [f32; 2] = [0.7, 0.12];
/// The wears between which a head comes to a point, if it stays blunt.
const NEVER: [f32; 2] = [1.0, 2.0];
/// They bend with its path, by up to this many radians in a radius.
const SHARPEST: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// A hole opens off its centre, and breaks the ring that is left into unequal lumps.
    Ring,
    /// It falls into lobes, which part.
    Split,
    /// It is scooped out from behind, and its head winds up.
    Curl,
    /// It is sheared into a long S.
    Streak,
    /// It is scooped out from the heart of its explosion, so that with its fellows it leaves a broken ring.
    Crescent,
}

impl Fate {
    fn of(figure: &Figure, puff: &Puff) -> Self {
        let (mut lot, smallness) = (figure.pick(11, 0.0, 1.0), ease(0.75, 0.45, puff.size));
        if puff.blaze.is_some() {
            return if lot < BLAST_CURLS * (1.0 - smallness) { Self::Curl } else { Self::Crescent };
        }
        let drawn = CHANCES.into_iter().find(|(_, [big, small])| {
            lot -= big.lerp(*small, smallness);
            lot < 0.0
        });
        drawn.map_or(Self::Streak, |(fate, _)| fate)
    }

    /// Shares a puff's scallops among its shreds, the largest first.
    fn groups(self, scallops: &[Scallop]) -> Vec<&[Scallop]> {
        let count = scallops.len();
        let cuts = match self {
            Self::Ring | Self::Split if count > 6 => vec![0, count - 5 + count % 2, count - 2, count],
            Self::Ring | Self::Split => vec![0, count - 2, count],
            Self::Curl | Self::Streak | Self::Crescent => vec![0, count],
        };
        cuts.array_windows().map(|&[from, to]| &scallops[from..to]).collect()
    }
}

/// One puff at one moment of it. Lengths are in its radii, from its centre.
struct Death<'a> {
    figure: &'a Figure,
    fate: Fate,
    wear: f32,
    heading: Vec2,
    /// A factor on the length of tails.
    wispy: f32,
    hole: Bead,
}

/// The bearing of the middle of some scallops, and half of the angle that they take up.
fn sector(group: &[Scallop]) -> (Vec2, f32) {
    let (from, to) = (group[0].span[0], group[group.len() - 1].span[1]);
    (Vec2::from_angle(from.midpoint(to)), 0.5 * (to - from))
}

impl Death<'_> {
    /// How far things have parted: fast out, and slow to finish.
    fn parted(&self) -> f32 {
        1.0 - (1.0 - self.wear).powi(2)
    }

    /// `rank` is 0 for the largest.
    fn shred(&self, group: &[Scallop], rank: usize) -> Shred {
        let &Self { figure, wear, heading, wispy, hole: (centre, hollow), .. } = self;
        let seed = random::mix(figure.seed, rank as u64);
        let pick = |salt: u64, low: f32, high: f32| low.lerp(high, random::unit(!seed, salt));
        let ((outward, half), hand, parted) = (sector(group), figure.hand, self.parted());
        let left = ((GONE[rank] - wear) / (GONE[rank] - 0.15)).clamp(0.0, 1.0);
        // What would be only a crumb goes quickly, and the lesser shreds of a small puff are never seen.
        let girth = GIRTHS[rank] * figure.radius;
        let share = if rank > 0 { ease(LESSER[0], LESSER[1], girth) } else { 1.0 };
        let left = left * share * ease(0.0, CRUMB, girth * (left * share).powf(0.8));
        let (girth, long) = (GIRTHS[rank] * pick(0, 0.85, 1.1) * left.powf(0.8), left.powf(0.6));
        // What travels level has its scallops on top.
        let upright = (hand + 4.0 * heading.x).clamp(-1.0, 1.0);
        let end =
            |length, bend, flick, [from, to]: [f32; 2]| End { length, bend, flick, pointed: ease(from, to, wear) };
        match self.fate {
            Fate::Ring => {
                let (orbit, free) =
                    (HOLLOW * (2.0 * ease(-0.72, 0.72, wear) - 1.0) + 0.5 * girth, ease(0.3, 0.9, wear));
                let arc = half.min(1.5) * 1.8_f32.lerp(1.1, ease(0.1, 0.6, wear)) * long;
                let [behind, ahead] = [pick(1, 1.0, 1.25).lerp(1.7 * wispy, free) * arc, pick(2, 0.6, 0.9) * arc];
                let (radius, flick) = (orbit.max(HOLLOW), hand * pick(4, 0.4, 2.0) * free);
                Shred {
                    seed,
                    at: centre + outward * (orbit + 0.35 * free * pick(3, 0.3, 1.0)),
                    way: outward.perp() * hand,
                    tail: end(behind * radius, -hand * behind * (1.0 + 0.4 * free), flick, [0.25, 0.7]),
                    head: end(ahead * radius, hand * ahead, 0.0, NEVER),
                    girth: 0.88 * girth,
                    back: -hand,
                    belly: 0.0,
                }
            }
            Fate::Split => {
                let (wave, trail) = (upright * pick(3, 0.6, 1.3), 3.4 * wispy * GIRTHS[rank] * pick(2, 0.3, 1.2));
                let length = 2.2 * girth + trail * ease(0.1, 0.8, wear) * long;
                Shred {
                    seed,
                    at: outward * 0.3_f32.lerp(pick(1, 0.6, 0.8) + 0.2 * rank as f32, parted),
                    way: (heading + 0.35 * outward).normalize_or(heading),
                    tail: end(length, -1.5 * wave, wave * pick(4, 1.2, 3.2), [0.2, 0.6]),
                    head: end(1.7 * girth, 0.6 * wave, 0.0, NEVER),
                    girth: 0.95 * girth,
                    back: -upright,
                    belly: ease(0.85, 0.4, wear),
                }
            }
            Fate::Curl => {
                let front = Vec2::from_angle(hand * (1.3 * wear - 0.9)).rotate(heading);
                let (length, winding) = ((0.9 + 1.1 * wispy * parted) * long, 3.2 * hand * ease(0.25, 0.8, wear));
                Shred {
                    seed,
                    at: centre + front * (hollow + 0.4 * girth),
                    way: front.perp() * hand,
                    tail: end(length, -3.2 * hand * (1.0 - 0.2 * wear), 2.8 * hand * parted, [0.15, 0.6]),
                    head: end((0.9 + 0.7 * parted) * long, 1.6 * hand, winding, [0.15, 0.6]),
                    girth: girth * (0.6 + 0.4 * left),
                    back: -hand,
                    belly: 0.0,
                }
            }
            Fate::Crescent => {
                let front = Vec2::from_angle(hand * pick(1, -0.2, 0.7) * wear).rotate(heading);
                let ([behind, ahead], bend) = ([pick(2, 1.5, 2.6) * wispy, pick(3, 0.9, 1.5)], pick(4, 0.9, 1.5));
                Shred {
                    seed,
                    at: centre + front * (hollow + 0.5 * girth + pick(5, 0.1, 0.45) * wear),
                    way: front.perp() * hand,
                    tail: end(behind * long, -hand * bend, pick(6, -1.0, 2.0) * hand * wear, [0.15, 0.6]),
                    head: end(ahead * long, 0.8 * hand * bend, 0.0, [0.5, 1.0]),
                    girth: girth * (0.55 + 0.4 * left),
                    back: -hand,
                    belly: 0.0,
                }
            }
            Fate::Streak => {
                let wave = upright * pick(1, 0.8, 1.15) * (0.4 + 0.6 * parted);
                let length = (0.9 + 2.0 * wispy * pick(2, 0.7, 1.2) * parted) * long;
                Shred {
                    seed,
                    at: heading * (0.3 * parted),
                    way: Vec2::from_angle(0.35 * wave).rotate(heading),
                    tail: end(length, -3.6 * wave, pick(4, 4.0, 5.2) * wave, [0.1, 0.5]),
                    head: end((0.9 + wispy * pick(3, 0.2, 0.8) * parted) * long, 0.9 * wave, -2.2 * wave, [0.35, 0.7]),
                    girth: girth * (0.6 + 0.5 * left),
                    back: -upright,
                    belly: ease(0.7, 0.25, wear),
                }
            }
        }
    }
}

/// Gives a figure what is left of its `core` and `scallops` at this `wear`.
pub fn fray(figure: &mut Figure, puff: &Puff, (core, scallops): (Lobe, Vec<Scallop>), wear: f32, dials: &Dials) {
    let fate = Fate::of(figure, puff);
    let heading = puff.blaze.map_or(puff.heading, |blaze| blaze.outward.normalize_or(puff.heading));
    let (groups, opened) = (fate.groups(&scallops), 1.0 - (1.0 - wear).powf(2.6));
    let hole = match fate {
        // It starts by the crease between the two least lumps, and breaks out there first.
        Fate::Ring => {
            let crease = Vec2::from_angle(groups[groups.len() - 1][0].span[0]);
            (crease * figure.pick(12, 0.45, 0.7) * (1.0 - 0.65 * opened), HOLLOW * opened)
        }
        Fate::Curl | Fate::Crescent => (-heading * 1.0_f32.lerp(0.05, opened), 0.5 * opened),
        Fate::Split | Fate::Streak => (Vec2::ZERO, 0.0),
    };
    // The tails of a small one would stick out of a mass like whiskers.
    let wispy = (0.55 + 0.75 * dials.wisps) * 0.25_f32.lerp(1.0, puff.loose.max(ease(0.5, 0.9, puff.size)));
    let death = Death { figure, fate, wear, heading, wispy, hole };

    let strain = puff.strain * DRAWN_OUT[0] + Strain::along(heading, DRAWN_OUT[1] * death.parted());
    let (matrix, thinning) = (strain.matrix(), 1.0 / (1.0 + 0.3 * strain.amount()));
    let bend = (puff.veer * figure.radius / figure.scale).clamp(-SHARPEST, SHARPEST) * death.parted();
    let on_canvas = |(at, width): Bead| {
        let at = matrix * at;
        let at = at + heading.perp() * (bend * (at.dot(heading).hypot(1.0) - 1.0));
        (figure.on_this_side(figure.at + at * figure.radius), width * thinning * figure.radius)
    };
    // Shreds start out of sight, inside the puff.
    let (sunk, emerged) = (1.0 - (1.0 - wear / SINKING).max(0.0).powf(1.3), ease(0.0, 0.42, wear).sqrt());
    let emerging = |(at, width): Bead| on_canvas((at * 0.5_f32.lerp(1.0, emerged), width * emerged));

    let (mut lobes, mut spines) = (Vec::new(), Vec::new());
    for (rank, group) in groups.into_iter().enumerate() {
        let shred = death.shred(group, rank);
        let sink = |lobe: Lobe, along: f32| {
            let (at, radius) = on_canvas((shred.at + shred.way * (along * shred.girth), 0.3 * shred.girth));
            lobe.towards(at, radius, sunk)
        };
        if rank == 0 {
            lobes.push(if hole.1 > 0.0 { core.towards(on_canvas(hole).0, 0.0, sunk) } else { sink(core, 0.0) });
        }
        let bearing = |scallop: &Scallop| Vec2::from_angle(scallop.span[0].midpoint(scallop.span[1]));
        lobes.extend(group.iter().map(|scallop| sink(scallop.lobe, 0.7 * bearing(scallop).dot(shred.way))));
        if shred.girth > 0.0 {
            lobes.extend(shred.bumps().map(emerging).map(|(at, radius)| Lobe::round(at, radius)));
            spines.push(shred.spine().map(emerging).collect());
        }
    }
    let oval = strain + Strain::along(hole.0.normalize_or_zero().perp(), 0.3 * (1.0 - opened));
    let hole = Lobe::strained(on_canvas(hole).0, hole.1 * figure.radius * ease(0.8, 0.4, wear), oval);
    (figure.lobes, figure.strokes, figure.hole) = (lobes, spines, (hole.radius > 0.0).then_some(hole));
    figure.girth = 1.0_f32.lerp(0.55 * (1.0 - wear).powf(0.8), sunk);
}
