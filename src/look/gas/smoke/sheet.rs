//! Lays puffs one behind another as distance fields, and traces the few shapes that they make together.

use glam::Vec2;
use kurbo::{BezPath, Point, Rect};
use rayon::prelude::*;

use super::brush::{Brush, FAR, change, choose, max, min};
use super::figure::Figure;
use super::gaps::close_gaps;
use super::ink::Overlaps;
use super::{Dials, Painting, Tone};
use crate::geom::field::{Field, Lattice};
use crate::geom::{contour, fit};

/// The lattice's step is this times the root of the puffs' scale in pixels, and a mass has at most this many nodes.
const FINENESS: f64 = 0.41;
const STEPS: [f64; 2] = [0.75, 5.7];
const MOST_NODES: f64 = 200_000.0;
/// So many puffs are made ready at once.
const BATCH: usize = 8;
/// The outline is this much thicker away from the light, and as much thinner towards it.
const THICK_AND_THIN: f32 = 0.45;
/// Curves stray no further than this from their contours, in steps.
const TOLERANCE: f64 = 0.09;
/// The areas of the smallest piece of fill that is drawn, and of tone, in square steps.
const SPECKS: [f64; 2] = [2.5, 10.0];

pub fn paint(figures: Vec<Figure>, dials: &Dials) -> Painting {
    let mut masses = Vec::new();
    let bounded = figures.iter().map(|figure| (figure, figure.bounds().inset(f64::from(2.0 * dials.line))));
    split(bounded.enumerate().map(|(order, (figure, bounds))| Placed { order, figure, bounds }).collect(), &mut masses);
    let paintings: Vec<Painting> = masses.par_iter().map(|mass| paint_mass(mass, dials)).collect();
    paintings.into_iter().fold(Painting::default(), Painting::join)
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    order: usize,
    figure: &'a Figure,
    bounds: Rect,
}

/// Cuts at every gap that runs right across or right down, so that empty space costs nothing.
fn split<'a>(mut puffs: Vec<Placed<'a>>, masses: &mut Vec<Vec<Placed<'a>>>) {
    let spans: [fn(&Placed) -> [f64; 2]; 2] = [|it| [it.bounds.x0, it.bounds.x1], |it| [it.bounds.y0, it.bounds.y1]];
    for span in spans {
        puffs.sort_by(|one, other| span(one)[0].total_cmp(&span(other)[0]));
        let mut reached = f64::MIN;
        let runs = Vec::from_iter(puffs.chunk_by(|one, next| {
            reached = reached.max(span(one)[1]);
            span(next)[0] < reached
        }));
        if runs.len() != 1 {
            return runs.into_iter().for_each(|run| split(run.to_vec(), masses));
        }
    }
    puffs.sort_by_key(|puff| puff.order);
    masses.push(puffs);
}

/// The puffs so far, from the front.
struct Sheet {
    /// The distances inside their silhouette, and inside the outer edge of its line.
    cover: Field,
    inked: Field,
    tones: [Option<Field>; Tone::ALL.len()],
}

fn paint_mass(puffs: &[Placed], dials: &Dials) -> Painting {
    let bounds = puffs.iter().fold(puffs[0].bounds, |all, puff| all.union(puff.bounds));
    let scale = puffs.iter().map(|puff| f64::from(puff.figure.scale)).sum::<f64>() / puffs.len() as f64;
    // In half-octaves, so that the lattice seldom changes from frame to frame.
    let step = (FINENESS * scale.sqrt()).clamp(STEPS[0], STEPS[1]).max((bounds.area() / MOST_NODES).sqrt());
    let step = ((2.0 * step.log2()).round() / 2.0).exp2();
    let blank = Field::filled(Lattice::covering(bounds.inset(4.0 * step), step), FAR);
    let mut sheet = Sheet { cover: blank.clone(), inked: blank, tones: Default::default() };
    let mut overlaps = Overlaps::default();
    for batch in puffs.chunks(BATCH) {
        let unhidden = Vec::from_iter(batch.iter().filter(|puff| !puff.figure.is_within(&sheet.cover)));
        let patches: Vec<Patch> =
            unhidden.into_par_iter().filter_map(|puff| Patch::new(puff, &sheet.cover, dials)).collect();
        patches.into_iter().for_each(|patch| sheet.lay(patch, dials, &mut overlaps));
    }
    let Sheet { mut cover, mut inked, tones } = sheet;
    close_gaps(&mut cover, &mut inked, dials.line);
    let tone = |mut field: Field| {
        let spill = 2.0 * step as f32 + 1.5 * dials.line;
        field.values.iter_mut().zip(&cover.values).for_each(|(tone, cover)| *tone = min(*tone, cover + spill));
        curves(&loops(&field, SPECKS[1]), step)
    };
    let edges = || {
        let inner = loops(&cover, SPECKS[0]);
        if dials.line <= 0.0 {
            return Painting { fill: curves(&inner, step), ..Painting::default() };
        }
        // A line with nothing left inside it would be a blot.
        let holds_any = |line: &Vec<Point>| {
            let bounds = line.iter().fold(Rect::from_points(line[0], line[0]), |all, &point| all.union_pt(point));
            contour::area(line) < 0.0 || inner.iter().any(|inner| bounds.contains(inner[0]))
        };
        let outer = |field: &Field| curves(&Vec::from_iter(loops(field, 0.3).into_iter().filter(holds_any)), step);
        let mut outline = outer(&inked);
        outline.extend(curves(&inner, step).reverse_subpaths());
        // The fill ends under the line, so that neither shows a fringe.
        let mut middle = inked;
        middle.values.iter_mut().zip(&cover.values).for_each(|(inked, cover)| *inked = 0.4 * *inked + 0.6 * cover);
        let strokes = overlaps.strokes(&cover, dials);
        Painting { fill: outer(&middle), outline, strokes, ..Painting::default() }
    };
    let (painting, tones) = rayon::join(edges, || tones.map(|field| field.map(tone).unwrap_or_default()));
    Painting { tones, ..painting }
}

/// One puff's own fields, on the part of the lattice where it can be seen.
struct Patch<'a> {
    figure: &'a Figure,
    body: Field,
    tones: [Option<Field>; Tone::ALL.len()],
}

impl<'a> Patch<'a> {
    /// There is none of a puff that the `cover` hides.
    fn new(&Placed { figure, bounds, .. }: &Placed<'a>, cover: &Field, dials: &Dials) -> Option<Self> {
        let step = cover.lattice.step;
        let brush = Brush { margin: 1.5 * (dials.line + step as f32), shift: Vec2::ZERO };
        let whole = figure.body(Lattice::covering(bounds.inset(2.0 * step), step), brush, dials);
        let mut seen: Option<Rect> = None;
        for (row, (there, here)) in rows(cover.lattice, whole.lattice).enumerate() {
            let pairs = || cover.values[there..].iter().zip(&whole.values[here..][..whole.lattice.width]);
            let is_seen = |(&cover, &body): (&f32, &f32)| cover < step as f32 && body > -brush.margin;
            if let Some(first) = pairs().position(is_seen) {
                let last = pairs().rposition(is_seen).unwrap_or(first);
                let run = Rect::from_points(whole.lattice.node(first, row), whole.lattice.node(last, row));
                seen = Some(seen.map_or(run, |seen| seen.union(run)));
            }
        }
        // Lines are evened out along the edge, so a little of what is hidden counts.
        let seen = seen?.inset(3.0 * step + 0.2 * f64::from(figure.radius)).intersect(bounds.inset(2.0 * step));
        let lattice = Lattice::covering(seen, step);
        let values = rows(whole.lattice, lattice).map(|(there, _)| &whole.values[there..][..lattice.width]);
        let body = Field { lattice, values: Vec::from_iter(values).concat() };
        Some(Self { figure, body, tones: Tone::ALL.map(|tone| figure.tone(tone, lattice, brush, dials)) })
    }
}

/// Where each row of a `patch` starts in the lattice that it is part of, and in its own.
fn rows(lattice: Lattice, patch: Lattice) -> impl Iterator<Item = (usize, usize)> {
    let corner = ((patch.node(0, 0) - lattice.node(0, 0)) / lattice.step).round();
    let first = corner.y as usize * lattice.width + corner.x as usize;
    (0..patch.height).map(move |row| (first + row * lattice.width, row * patch.width))
}

impl Sheet {
    /// Puts a puff behind those so far.
    fn lay<'a>(&mut self, Patch { figure, mut body, tones }: Patch<'a>, dials: &Dials, overlaps: &mut Overlaps<'a>) {
        let (lattice, patch) = (self.cover.lattice, body.lattice);
        let width = patch.width;
        for (own, all) in tones.into_iter().zip(&mut self.tones) {
            // One that lacks a tone must still clear what those before it have spilt of that.
            let Some(own) = own.or_else(|| all.is_some().then(|| Field::filled(patch, FAR))) else { continue };
            let all = all.get_or_insert_with(|| Field::filled(lattice, FAR));
            for (there, here) in rows(lattice, patch) {
                let covers = self.cover.values[there..][..width].iter().zip(&body.values[here..][..width]);
                let tones = all.values[there..][..width].iter_mut().zip(&own.values[here..][..width]);
                for ((&cover, &body), (old, &new)) in covers.zip(tones) {
                    let both = choose(cover - min(body, 0.0), *old, new);
                    *old = if body > FAR { both } else { *old };
                }
            }
        }
        let unite = |all: &mut Field, own: &Field| {
            for (there, here) in rows(lattice, patch) {
                let pairs = all.values[there..][..width].iter_mut().zip(&own.values[here..][..width]);
                pairs.for_each(|(all, &own)| *all = max(*all, own));
            }
        };
        if dials.line <= 0.0 {
            return unite(&mut self.cover, &body);
        }
        overlaps.add(figure, &body, &self.cover);
        unite(&mut self.cover, &body);
        let (at, line, darkward) = (figure.at, figure.line(dials), -figure.sunward / figure.radius);
        let width_at = |node: Vec2| line * (1.0 + THICK_AND_THIN * min(max((node - at).dot(darkward), -1.0), 1.0));
        change(&mut body, patch.bounds(), |node, distance| distance + width_at(node));
        unite(&mut self.inked, &body);
    }
}

/// Where a field is positive, but for pieces and holes of under `speck` square steps.
fn loops(field: &Field, speck: f64) -> Vec<Vec<Point>> {
    let square = field.lattice.step.powi(2);
    let lines = contour::trace(field, 0.0).into_iter().map(|crossings| {
        let mut points = Vec::from_iter(crossings.iter().map(|crossing| crossing.at));
        // Two crossings by one node would give the curve a false heading.
        points.dedup_by(|one, other| one.distance_squared(*other) < 0.1 * square);
        points
    });
    lines.filter(|points| contour::area(points).abs() > speck * square).collect()
}

fn curves(loops: &[Vec<Point>], step: f64) -> BezPath {
    let mut path = BezPath::new();
    loops.iter().for_each(|points| fit::add_loop(&mut path, points, TOLERANCE * step));
    path
}
