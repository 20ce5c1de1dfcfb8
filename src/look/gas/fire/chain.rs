//! The markers of one shape as a smooth line, from its tip to its tail.

use glam::Vec2;

use crate::gas::Marker;
use crate::gas::flames::Part;
use crate::geom::ease::smoothstep_between;

/// A marker is drawn in full until it is burnt this far, and is nothing by the time that it is removed.
pub const SPENT: f32 = 0.8;
/// A chain is walked in steps of about this many scales, but no more pixels than this, and in between so many of them.
const STEP: f32 = 0.55;
const LONGEST_STEP: f32 = 24.0;
const STEPS: [f32; 2] = [12.0, 64.0];

/// A marker, or a place between two. See [`Part`] for its fields.
#[derive(Clone, Copy)]
pub struct Link {
    pub at: Vec2,
    pub aside: Vec2,
    pub axis: Vec2,
    along: f32,
    age: f32,
    pub burnt: f32,
    pub girth: f32,
    pub clearance: f32,
    pub scale: f32,
    pub depth: f32,
}

impl Link {
    fn new(marker: &Marker, size: f32) -> Option<Self> {
        let (part, Marker { position: at, age, scale, weight, .. }) = (Part::of(marker)?, *marker);
        let (Part { along, depth, axis, .. }, burnt) = (*part, part.burnt(marker));
        let (aside, clearance) = (part.aside * scale, part.clearance * scale);
        let girth = marker.radius * size * weight * smoothstep_between(1.0, SPENT, burnt);
        Some(Self { at, aside, axis, along, age, burnt, girth, clearance, scale: scale * size, depth })
    }

    fn mix(self, other: Self, t: f32) -> Self {
        let mix = |value: fn(&Self) -> f32| value(&self) + (value(&other) - value(&self)) * t;
        Self {
            at: self.at.lerp(other.at, t),
            aside: self.aside.lerp(other.aside, t),
            axis: self.axis.lerp(other.axis, t),
            along: mix(|it| it.along),
            age: mix(|it| it.age),
            burnt: mix(|it| it.burnt),
            girth: mix(|it| it.girth).max(0.0),
            clearance: mix(|it| it.clearance),
            scale: mix(|it| it.scale),
            depth: mix(|it| it.depth),
        }
    }
}

/// It has at least two links.
pub struct Chain(Vec<Link>);

impl Chain {
    /// With every length but its line's scaled by `size`.
    pub fn new(markers: &[&Marker], size: f32) -> Option<Self> {
        let mut links = Vec::from_iter(markers.iter().filter_map(|marker| Link::new(marker, size)));
        links.sort_by(|one, other| one.along.total_cmp(&other.along));
        let inner = links.len().checked_sub(2)?;
        // The link that it will pay out next has an age below 0. With that, it leaves its burner smoothly.
        let [inner, end, place] =
            if links[0].age > links[inner + 1].age { [inner, inner + 1, inner + 2] } else { [1, 0, 0] };
        let next = Link { clearance: links[end].clearance, ..links[inner].mix(links[end], 2.0) };
        // It grows from nothing as its second marker is born.
        let dawn = if links.len() == 2 {
            smoothstep_between(0.0, links[inner].age - links[end].age, links[end].age)
        } else {
            1.0
        };
        if (-1e-3..1.001).contains(&next.along) {
            links.insert(place, next);
        }
        links.iter_mut().for_each(|link| link.girth *= dawn);
        Some(Self(links))
    }

    pub fn mean(&self, value: fn(&Link) -> f32) -> f32 {
        self.0.iter().map(value).sum::<f32>() / self.0.len() as f32
    }

    /// The places along it between which it has been paid out.
    pub fn paid(&self) -> [f32; 2] {
        [[0, 1], [self.0.len() - 1, self.0.len() - 2]].map(|pair| {
            let [end, inner] = pair.map(|index| self.0[index]);
            end.along + (inner.along - end.along) * if end.age < 0.0 { end.age / (end.age - inner.age) } else { 0.0 }
        })
    }

    /// The first place along it and the last at which it is burnt less than `limit`. An end that is not burnt so far
    /// counts as the very end.
    pub fn unburnt(&self, limit: f32) -> Option<[f32; 2]> {
        let (links, is_alight) = (&self.0, |link: &Link| link.burnt < limit);
        let (first, last) = (links.iter().position(is_alight)?, links.iter().rposition(is_alight)?);
        let edge = |inner: Link, outer: Option<&Link>, end: f32| {
            outer.map_or(end, |&outer| inner.mix(outer, (limit - inner.burnt) / (outer.burnt - inner.burnt)).along)
        };
        Some([edge(links[first], links[..first].last(), 0.0), edge(links[last], links.get(last + 1), 1.0)])
    }

    /// The link at `along`, and its heading. The line is a cubic B-spline, which irons out the air's jitter.
    fn at(&self, along: f32) -> (Link, Vec2) {
        let links = &self.0;
        let index = links.partition_point(|link| link.along <= along).clamp(1, links.len() - 1);
        let (from, to) = (links[index - 1], links[index]);
        let t = ((along - from.along) / (to.along - from.along).max(1e-6)).clamp(0.0, 1.0);
        let early = index.checked_sub(2).map_or(Vec2::ZERO, |before| links[before].at + to.at - 2.0 * from.at);
        let late = links.get(index + 1).map_or(Vec2::ZERO, |after| from.at + after.at - 2.0 * to.at);
        let link = from.mix(to, t);
        let at = link.at + (early * (1.0 - t).powi(3) + late * t.powi(3)) / 6.0;
        let heading = to.at - from.at + 0.5 * (late * t * t - early * (1.0 - t).powi(2));
        (Link { at, ..link }, heading.normalize_or_zero())
    }

    /// About how long it is between two places along it.
    pub fn length(&self, [from, to]: [f32; 2]) -> f32 {
        let [start, middle, end] = [from, 0.5 * (from + to), to].map(|along| self.at(along).0.at);
        start.distance(middle) + middle.distance(end)
    }

    /// Links from one place along it towards another, as far as it is paid out. Each has its heading, and the fraction
    /// of the way.
    pub fn walk(&self, [from, to]: [f32; 2]) -> impl Iterator<Item = (Link, Vec2, f32)> {
        let steps =
            (self.length([from, to]) / (STEP * self.0[0].scale).min(LONGEST_STEP)).clamp(STEPS[0], STEPS[1]).ceil();
        let end = ((self.paid()[1] - from) / (to - from)).min(1.0);
        (0..=(end * steps).ceil() as u32).map(move |step| {
            let fraction = (step as f32 / steps).min(end);
            let (link, heading) = self.at(from + (to - from) * fraction);
            (link, heading, fraction)
        })
    }
}
