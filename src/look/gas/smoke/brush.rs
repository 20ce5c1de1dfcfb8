//! Draws discs and strokes as signed distances, positive inside.

use glam::{FloatExt, Vec2};
use kurbo::Rect;

use crate::gas::billows::Strain;
use crate::geom::field::Field;
use crate::stage::space::{narrow, rect};

/// The distance where nothing is near.
pub const FAR: f32 = -1e3;

/// An ellipse that is nearly a circle.
#[derive(Clone, Copy)]
pub struct Lobe {
    pub at: Vec2,
    pub radius: f32,
    pub strain: Strain,
}

/// A point of a tapering stroke, and its half-width.
pub type Bead = (Vec2, f32);

impl Lobe {
    pub fn round(at: Vec2, radius: f32) -> Self {
        Self::strained(at, radius, Strain::default())
    }

    pub fn strained(at: Vec2, radius: f32, strain: Strain) -> Self {
        Self { at, radius, strain }
    }

    /// `t` of the way to a disc.
    pub fn towards(self, at: Vec2, radius: f32, t: f32) -> Self {
        Self::strained(self.at.lerp(at, t), self.radius.lerp(radius, t), self.strain * (1.0 - 0.4 * t))
    }

    pub fn bounds(&self) -> Rect {
        let reach = self.radius.max(0.0) * self.strain.amount().exp();
        rect([self.at - reach, self.at + reach])
    }

    /// The distance inside it, near enough.
    #[inline(always)]
    pub fn distance(&self) -> impl Fn(Vec2) -> f32 + use<> {
        let (inverse, Self { at, radius, .. }) = ((self.strain * -1.0).matrix(), *self);
        let (across, down) = (inverse.x_axis, inverse.y_axis);
        move |node| radius - Vec2::new(across.dot(node - at), down.dot(node - at)).length()
    }

    /// The point of its edge that would lie this way from its centre, were it round.
    pub fn edge(&self, way: Vec2) -> Vec2 {
        self.strain.matrix() * way * self.radius
    }
}

/// Adds shapes to a field. It is right up to `margin` outside them.
#[derive(Clone, Copy)]
pub struct Brush {
    pub margin: f32,
    /// It puts every shape this far off its place.
    pub shift: Vec2,
}

impl Brush {
    pub fn lobe(self, field: &mut Field, lobe: &Lobe) {
        let lobe = Lobe { at: lobe.at + self.shift, ..*lobe };
        if lobe.radius > 0.0 {
            self.add(field, lobe.bounds(), lobe.distance());
        }
    }

    pub fn stroke(self, field: &mut Field, beads: &[Bead]) {
        for &[(from, start), (to, end)] in beads.array_windows() {
            let (from, way, widest) = (from + self.shift, to - from, start.max(end));
            let (along, area) = (way / way.length_squared().max(1e-6), [from.min(from + way), from.max(from + way)]);
            self.add(field, rect([area[0] - widest, area[1] + widest]), |node| {
                let t = min(max((node - from).dot(along), 0.0), 1.0);
                start + (end - start) * t - (node - from - way * t).length()
            });
        }
    }

    #[inline(always)]
    fn add(self, field: &mut Field, area: Rect, distance: impl Fn(Vec2) -> f32) {
        change(field, area.inset(f64::from(self.margin)), |node, value| max(value, distance(node)));
    }
}

/// Gives each node in `area` a new value, from its place and the one that it has.
#[inline(always)]
pub fn change(field: &mut Field, area: Rect, value: impl Fn(Vec2, f32) -> f32) {
    let (lattice, step) = (field.lattice, field.lattice.step as f32);
    let [columns, rows] = lattice.within(area);
    for row in rows {
        let first = narrow(lattice.node(columns.start, row));
        let values = &mut field.values[row * lattice.width..][columns.clone()];
        for (column, old) in (0..values.len() as i32).zip(values) {
            *old = value(Vec2::new(first.x + column as f32 * step, first.y), *old);
        }
    }
}

/// The larger of two, with no call for the care that `f32::max` takes over NaN.
#[inline(always)]
pub fn max(one: f32, other: f32) -> f32 {
    if one > other { one } else { other }
}

#[inline(always)]
pub fn min(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

/// `inside` where `mask` is positive, and else `outside`. The last term joins two that agree, with no seam.
#[inline(always)]
pub fn choose(mask: f32, inside: f32, outside: f32) -> f32 {
    max(max(min(mask, inside), min(-mask, outside)), min(inside, outside))
}

/// The larger of two, rounded where they are within `width` of each other (Quilez's quadratic smooth maximum).
#[inline(always)]
pub fn soft_max(one: f32, other: f32, width: f32) -> f32 {
    let near = max(width - (one - other).abs(), 0.0);
    max(one, other) + near * near * (0.25 / max(width, 1e-6))
}
