//! A round crater is hidden by the pool in front of it, which the slice lacks. So the slice's crater is filled in while
//! its crown stands, and the pool's own line and tones run on across it.

use kurbo::Point;

use super::ground::Ground;
use super::launch::Launch;
use crate::geom::{polyline::Polyline, random};
use crate::look::cel::dials::Dials;
use crate::look::cel::gob::bounds;
use crate::look::cel::silhouette::LEVEL;
use crate::look::cluster::{Cluster, Density};
use crate::look::tuning::{Lerp, Smoothstep};
use crate::look::{Subject, position};
use crate::take::impact::Impact;
use crate::take::record::Particle;

/// The density falls from 1 to 0 across its top in this many deviations of the blur, as it does across a pool's.
const EDGE: f64 = 2.5;
/// It has marks down to this many units, and they spread by this fraction in each life of its crown.
const MARKED: f64 = 130.0;
const SPREADING: f64 = 0.3;
/// Its froth at first, over the speed of the blow, and the seconds in which that halves.
const FROTH: [f64; 2] = [0.32, 0.5];
/// By the depth inside it, in units.
const SHOWING: Smoothstep = Smoothstep(60.0, 10.0);

/// The liquid that fills one stretch of a crater.
pub struct Infill {
    launch: Launch,
    /// At even steps: the distance to the right of the axis, and the heights of its top and its bottom.
    columns: Vec<[f64; 3]>,
}

impl Infill {
    /// Those of the subject's material, for the crowns that are wanted.
    pub fn all(subject: &Subject, is_wanted: impl Fn(&Launch) -> bool) -> Vec<Self> {
        let own = subject.now.impacts.iter().filter(|impact| impact.material == subject.material);
        let launches = own.map(|impact| Launch::of(impact, subject.scene, subject.frame));
        let launches = launches.filter(|launch| Ground::has_crater(launch) && is_wanted(launch));
        let stretches = |launch: Launch| {
            let ground = Ground::under(&launch, subject, &[]);
            Vec::from_iter(ground.iter().flat_map(Ground::infill).map(|columns| Self { launch, columns }))
        };
        launches.flat_map(stretches).collect()
    }

    fn outline(&self) -> Vec<Point> {
        let side = |which: usize| self.columns.iter().map(move |column| self.launch.place(column[0], column[which]));
        side(1).chain(side(2).rev()).collect()
    }

    /// How far `at` is under its top, unless it is off to one side.
    pub fn depth(&self, at: Point) -> Option<f64> {
        self.depths(at).map(|[under, _]| under)
    }

    /// How far `at` is under its top and over its bottom, unless it is off to one side.
    #[inline]
    fn depths(&self, at: Point) -> Option<[f64; 2]> {
        let (offset, [first, second]) = (at - self.launch.foot, [0, 1].map(|index| self.columns[index][0]));
        let place = (offset.dot(self.launch.across()) - first) / (second - first);
        let pair = self.columns.get(place as usize..place as usize + 2).filter(|_| place >= 0.0)?;
        let [top, bottom] = [1, 2].map(|which| Lerp(pair[0][which], pair[1][which]).at(place.fract()));
        let height = offset.dot(self.launch.up);
        Some([top - height, height - bottom])
    }

    /// From 0 to 1, how much shows of the marks on liquid that falls into the crater there.
    pub fn shows(&self, at: Point, dials: &Dials) -> f64 {
        self.depths(at).map_or(1.0, |[under, over]| SHOWING.at(under.min(over) / dials.unit))
    }

    /// Weightless particles round it, so that one cluster takes in all of it, and the foam runs on across it.
    pub fn markers(&self, dials: &Dials) -> impl Iterator<Item = Particle> {
        let (outline, Impact { id, material, speed, age, .. }) =
            (Polyline::new(self.outline(), true), self.launch.impact);
        let froth = (FROTH[0] * speed * libm::exp2(-age / FROTH[1])) as f32;
        let marker = move |at: Point| Particle {
            id,
            liquid: material,
            position: [at.x as f32, at.y as f32],
            froth,
            ..Particle::default()
        };
        outline.resampled((outline.length() / (EDGE * dials.kernel().sigma)) as usize + 2).into_iter().map(marker)
    }

    /// Particles for its own marks to be anchored to. They hang from its top, and give way to the slice's at its bottom.
    pub fn anchors(&self, dials: &Dials) -> Vec<Particle> {
        let (Impact { id, material, age, .. }, spacing) = (self.launch.impact, dials.spacing);
        let pitch = spacing * (1.0 + SPREADING * self.launch.age());
        let [first, last] = [0, self.columns.len() - 1].map(|end| (self.columns[end][0] / pitch) as i64);
        let column = |column: i64| {
            let aside = pitch * column as f64;
            let [top, over] = self.depths(self.launch.place(aside, 0.0)).unwrap_or_default();
            (0..((top + over).min(MARKED * dials.unit) / spacing) as u64).map(move |row| {
                let depth = spacing * (row as f64 + 0.5);
                let at = self.launch.place(aside, top - depth);
                Particle {
                    id: random::mix(random::mix(id, column as u64), row),
                    position: [at.x as f32, at.y as f32],
                    weight: (1.0 - SHOWING.at((top + over - depth) / dials.unit)) as f32,
                    age: age as f32,
                    landed: 1.0,
                    liquid: material,
                    ..Particle::default()
                }
            })
        };
        (first..=last).flat_map(column).collect()
    }

    pub fn is_in(&self, cluster: &Cluster) -> bool {
        let area = bounds(&self.outline()).inset(1.0);
        let is_marker = |one: &&Particle| one.id == self.launch.impact.id && area.contains(position(one));
        cluster.particles.iter().any(is_marker)
    }

    /// Raises the density so that its contour takes this in.
    pub fn stamp(&self, density: &mut Density, dials: &Dials) {
        let (lattice, edge) = (density.field.lattice, EDGE * dials.kernel().sigma);
        // A contour needs an empty rim.
        let area = bounds(&self.outline()).inset(edge).intersect(lattice.bounds().inset(-lattice.step));
        for (index, node) in lattice.nodes_in(area) {
            let Some([under, over]) = self.depths(node) else { continue };
            let value = (LEVEL + (under.min(over) / edge) as f32).min(1.0) * density.walls.open.values[index];
            density.field.values[index] = density.field.values[index].max(value);
        }
    }
}
