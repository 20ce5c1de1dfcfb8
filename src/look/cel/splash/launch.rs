//! The size, pace and bearing of the splash that an impact throws.

use kurbo::{Point, Rect, Vec2};

use super::column::Column;
use super::flight::Flight;
use super::pattern::Pattern;
use super::surroundings::Surroundings;
use super::{Half, knots};
use crate::geom::{fit::direction, random};
use crate::look::perspective::Perspective;
use crate::look::tuning::{Lerp, Smoothstep, canvas_scale, mark_scale, settings};
use crate::scene::{Frame, Scene};
use crate::take::impact::{Impact, ImpactKind, SplashShape};

settings! {
    SIZE: SizeSettings {
        /// A sheet is `height` × width^(1 − `speed_power`) × (speed² / g)^`speed_power` high: a power of the Froude number.
        height: f64 = 1.25,
        speed_power: f64 = 0.4,
        /// A wave has all its length behind it, so its fan is larger by this factor.
        fan: f64 = 1.3,
        /// In widths, and in the canvas's longer sides.
        max_height: f64 = 4.5,
        max_canvas_height: f64 = 0.32,
        /// Weaker gravity counts as this, in px/s² at 1080p.
        min_gravity: f64 = 1000.0,
        /// It lives this many times √(height / g), and within these seconds.
        life: f64 = 2.3,
        lives: [f64; 2] = [0.3, 1.6],
        /// The height, in units, that the sizes of fingers and drops are given for. They follow this power of it, so a
        /// small splash has few and fat ones.
        model_height: f64 = 340.0,
        detail_power: f64 = 0.62,
        /// The foot's radius in half-widths, by the square root of its age.
        foot: Lerp = Lerp(0.6, 1.15),
        /// By its height in units: a small splash is a coronet that sinks back whole, and is quick about it.
        small: Smoothstep = Smoothstep(150.0, 55.0),
        /// Past these it has no drops that splash, and no inside.
        dropless: f64 = 0.5,
        plain: f64 = 0.9,
        small_tear: Lerp = Lerp(1.0, 0.1),
        small_life: Lerp = Lerp(1.0, 0.7),
        /// How fast it tears, by the style's `tear` over the usual.
        pace: Lerp = Lerp(0.8, 1.0),
        /// The crater in a flat simulation is this much wider than a round one, from water to slime. From the side, a crown must fill it.
        crater: Lerp = Lerp(1.35, 1.5),
        /// It spreads from the point of first touch in about this fraction of its life.
        touching: f64 = 0.02,
        /// What is left, by the fraction of the time that it is shown for.
        ending: Smoothstep = Smoothstep(1.0, 0.75),
        /// By then the splashes of its drops are over too.
        lives_to_last_splash: f64 = 2.7,
        /// The earliest age at which a drop lands, and the width and height of its own splash, in its radii.
        first_landing: f64 = 0.6,
        landing: [f64; 2] = [2.4, 4.0],
        /// In radians.
        max_lean: f64 = 0.9,
    }
}

settings! {
    /// Thick liquid throws a slow splash, and honey none. It is launched higher, since it is soon drawn back.
    THICK: ThickSettings {
        by_viscosity: Smoothstep = Smoothstep(2.5, 6.5),
        height: Lerp = Lerp(1.0, 1.3),
        life: Lerp = Lerp(1.0, 1.45),
        splashes: Smoothstep = Smoothstep(9.0, 6.0),
    }
}

/// Lengths are canvas pixels, as they are drawn at its depth.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub impact: Impact,
    /// The middle of its foot, now.
    pub foot: Point,
    /// Out of the surface, at length 1.
    pub up: Vec2,
    /// The tangent of its lean from `up`, clockwise.
    pub lean: f64,
    /// About that of its tallest finger, at the top of its flight. It is 0 where there is no splash.
    pub height: f64,
    pub width: f64,
    /// The seconds until the sheet has broken into drops.
    pub life: f64,
    /// The length that its fingers, holes and drops are measured in.
    pub(super) detail: f64,
    /// From 0 for water to 1 for slime.
    pub(super) thick: f64,
    /// How far a note has dissolved it, from 0 to 1. It tears and shrinks where it is.
    pub dissolved: f64,
    /// From 0 to 1 for a raindrop's.
    pub(super) small: f64,
    /// From 0, a sheet that stays whole, through 1 to 2, which tears at once.
    pub(super) tear: f64,
    /// The fraction of the usual number of holes that open in it. With none, it splits into fingers.
    pub(super) holes: f64,
    /// The style's `drops`.
    pub(super) specks: f64,
    /// Gravity, at length 1 unless it is weak.
    pub(super) down: Vec2,
    pub(super) perspective: Perspective,
    pub(super) seed: u64,
    /// More liquid has come down on its foot, so no column rebounds.
    pub(super) is_smothered: bool,
    /// Its height and width before any note or dial.
    natural: [f64; 2],
    /// The gravity that its pace was found with.
    pull: f64,
}

/// The `tear` of a style at which a splash tears as the settings say.
const USUAL_TEAR: f64 = 0.6;
/// The dissolve at which nothing is left of a splash.
const DISSOLVED: f64 = 0.9;

fn pull(scene: &Scene, time: f64) -> f64 {
    let [x, y] = scene.world.gravity.at(time);
    x.hypot(y).max(SIZE.min_gravity * canvas_scale(&scene.canvas))
}

impl Launch {
    /// How many lives it is drawn for, with its column and the last of its drops.
    pub const LIVES_SHOWN: f64 = 2.2;

    pub fn of(impact: &Impact, scene: &Scene, frame: Frame) -> Self {
        // Keys are read as it struck, so that it stays one splash. Only `crown` acts on it in flight.
        let (time, shape) = (f64::from(frame) - impact.age * scene.canvas.fps, impact.shape);
        let material = &scene.materials[usize::from(impact.material)];
        let (style, viscosity) = (&material.look.cel, material.viscosity.at(time));
        let (thick, perspective) = (THICK.by_viscosity.at(viscosity), Perspective::of(scene, frame));
        let [x, y] = scene.world.gravity.at(time);
        let gravity = Vec2::new(x, y);
        let pull = pull(scene, time);

        let width = impact.width.max(f64::EPSILON);
        let froude = impact.speed * impact.speed / (pull * width);
        let was_simulated = !impact.is_placed || impact.is_copy;
        let thrown = if impact.kind == ImpactKind::Surge && was_simulated { SIZE.fan } else { 1.0 };
        let natural = (thrown * width * (SIZE.height * libm::pow(froude, SIZE.speed_power)).min(SIZE.max_height))
            .clamp(f64::EPSILON, SIZE.max_canvas_height * scene.canvas.bounds().size().max_side());
        let life = (SIZE.life * (natural / pull).sqrt()).clamp(SIZE.lives[0], SIZE.lives[1]) * THICK.life.at(thick);
        let model = SIZE.model_height * mark_scale(&scene.canvas) * style.size.at(time);
        let small = SIZE.small.at(natural / model * SIZE.model_height);
        let shown = if shape.hidden { 0.0 } else { style.crown.at(frame.into()) * THICK.splashes.at(viscosity) };

        let [normal, axis] = [impact.normal, impact.axis].map(|[x, y]| direction(Vec2::new(x, y)));
        let up = if impact.kind == ImpactKind::Surge { axis } else { normal };
        let lean = libm::atan2(up.cross(axis), up.dot(axis)) + shape.lean.to_radians();
        let scale = perspective.scale(impact.depth);
        let holes = style.tear.at(time) / USUAL_TEAR;
        let is_in_crater = impact.kind == ImpactKind::Plunge && was_simulated;
        let width = width
            * Lerp(1.0, SIZE.crater.at(thick))
                .at(if is_in_crater { perspective.side_on() } else { 0.0 } * (1.0 - small));
        Self {
            impact: *impact,
            foot: perspective.project(impact.foot(), impact.depth),
            up,
            lean: libm::tan(lean.clamp(-SIZE.max_lean, SIZE.max_lean)),
            height: scale * natural * shape.height * shown * THICK.height.at(thick),
            width: scale * width * shape.width,
            life: (life * SIZE.small_life.at(small)).min(Impact::LONGEST_LIFE / SIZE.lives_to_last_splash),
            detail: scale * model * libm::pow(natural / model, SIZE.detail_power),
            thick,
            dissolved: (scene.notes.dissolve.within(frame, 0.0) / DISSOLVED).min(1.0),
            small,
            tear: (SIZE.pace.at(holes) * (1.0 - thick) * SIZE.small_tear.at(small) + shape.tear).clamp(0.0, 2.0),
            holes: (holes + shape.tear.max(0.0)).min(1.0),
            specks: style.drops.at(time),
            down: gravity / pull,
            perspective,
            seed: random::mix(impact.id, shape.seed.into()),
            is_smothered: false,
            natural: [scale * natural, scale * width],
            pull,
        }
    }

    /// The gravity that sets a splash's height and pace: the scene's, unless that is weak.
    pub fn pull(scene: &Scene, frame: Frame) -> f64 {
        pull(scene, frame.into())
    }

    /// Half its width at the rim, when it is open.
    pub fn rim_radius(&self) -> f64 {
        Flight::half_span(self)
    }

    /// White water, a fleck of spray, or what is seen against its own pool.
    pub(super) fn is_pale(&self) -> bool {
        match self.impact.kind {
            ImpactKind::Surge => true,
            ImpactKind::Plunge => self.is_small() || !self.perspective.is_side_view(),
            ImpactKind::Splat => self.is_small(),
        }
    }

    /// It has no inside, and meets no solids.
    pub(super) fn is_small(&self) -> bool {
        self.small > SIZE.plain
    }

    /// The sine of the blow's own lean, clockwise, before any note.
    pub(super) fn slant(&self) -> f64 {
        self.up.cross(direction(Vec2::new(self.impact.axis[0], self.impact.axis[1])))
    }

    /// From 0 to 1, how far it holds together and sinks back whole.
    pub(super) fn firm(&self) -> f64 {
        self.thick.max(self.small)
    }

    /// The same with no note on its size, and `crown` at 1.
    pub(super) fn natural(&self) -> Self {
        Self { height: self.natural[0], width: self.natural[1], ..*self }
    }

    /// The same splash on the frame that has `impact`.
    pub(super) fn as_it_was(&self, &Impact { age, carried, .. }: &Impact) -> Self {
        let impact = Impact { age, carried, ..self.impact };
        Self { impact, foot: self.foot + (impact.foot() - self.impact.foot()), ..*self }
    }

    pub(super) fn raised(&self, height: f64) -> Self {
        Self { foot: self.foot + self.up * height, ..*self }
    }

    /// The length that the thickness of its parts is measured in. They thin as `crown` or a dissolve takes the splash away.
    pub(super) fn weight(&self) -> f64 {
        self.detail * (1.0 - self.dissolved.powi(2)) * (2.0 * self.height / self.natural[0]).min(1.0)
    }

    /// A factor on every part's size, which ends the splash however slowly it tears.
    pub(super) fn left_at(&self, age: f64) -> f64 {
        SIZE.ending.times(Self::LIVES_SHOWN).at(age)
    }

    /// In lives.
    pub fn age(&self) -> f64 {
        self.impact.age / self.life
    }

    pub fn is_shown(&self) -> bool {
        self.height > 0.0 && self.dissolved < 1.0 && self.age() > 0.0 && self.age() < Self::LIVES_SHOWN
    }

    /// At right angles to `up`, and to the right when that is up the page.
    pub fn across(&self) -> Vec2 {
        self.up.turn_90()
    }

    /// On the canvas, by the distance to the right of its axis and the height over its foot.
    #[inline]
    pub(super) fn place(&self, aside: f64, height: f64) -> Point {
        self.foot + self.across() * aside + self.up * height
    }

    pub fn foot_radius(&self) -> f64 {
        self.foot_radius_at(self.age())
    }

    pub(super) fn foot_radius_at(&self, age: f64) -> f64 {
        0.5 * self.width * SIZE.foot.at(age.max(0.0).sqrt()) * (1.0 - libm::exp(-age.max(0.0) / SIZE.touching))
    }

    /// About what the sheet covers when it is fully open.
    pub fn bounds(&self) -> Rect {
        let (top, half) = (self.height * (self.up + self.lean * self.across()), Flight::half_span(self));
        let [rim, foot] = [half, 0.5 * self.width].map(|reach| self.across() * reach);
        Rect::from_points(self.foot + top - rim, self.foot + top + rim)
            .union(Rect::from_points(self.foot - foot, self.foot + foot))
    }

    /// The small impacts of those of its drops that have landed, as if no solid stood in their way.
    pub fn landings(&self) -> Vec<Impact> {
        let of_half = |half| {
            let pattern = Pattern::of(self, half);
            knots::landings(&Flight::new(self, half, &pattern, &Surroundings::default()), &pattern)
        };
        // No drop comes down before the sheet has torn, and a small splash has none that are large enough.
        match self.height > 0.0 && self.small < SIZE.dropless && self.age() > SIZE.first_landing {
            true => Half::BOTH.into_iter().flat_map(of_half).chain(Column::landing(self)).collect(),
            false => Vec::new(),
        }
    }

    /// The impact of a drop of its own that came down at `age`, to the right of the axis and towards the viewer.
    pub(super) fn landing(&self, key: u64, age: f64, radius: f64, [aside, depth]: [f64; 2]) -> Impact {
        let Impact { at, normal, .. } = self.impact;
        let (scale, seconds) = (self.perspective.scale(self.impact.depth), age * self.life);
        let Vec2 { x, y } = self.across() * aside / scale;
        let [width, height] = SIZE.landing.map(|radii| radii * radius / scale);
        Impact {
            id: key >> (u64::BITS - f64::MANTISSA_DIGITS),
            at: [at[0] + x, at[1] + y],
            depth: self.impact.depth + depth / scale,
            axis: normal,
            width,
            speed: (self.pull * width * libm::pow(height / (SIZE.height * width), SIZE.speed_power.recip())).sqrt(),
            age: self.impact.age - seconds,
            shape: SplashShape::default(),
            ..self.impact
        }
    }
}
