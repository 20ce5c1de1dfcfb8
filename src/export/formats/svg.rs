//! SVG sequences: the drawing's own Béziers, a named group for each layer.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use image::{RgbaImage, imageops};
use kurbo::{Affine, BezPath, PathEl, Point, Rect};

use crate::export::cel::Cel;
use crate::export::exposure::Exposure;
use crate::export::writer::{Destination, Writer};
use crate::export::{Plan, Result, guard};
use crate::look::{Layer, Mark, Pass, Stacking, View};
use crate::render::sides::{self, Side};
use crate::render::silhouette;
use crate::scene::color::Color;
use crate::scene::notes::camera::Camera;

const NAMESPACES: &str = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#;

/// libxml2, which librsvg and Inkscape read with, refuses an attribute of 10 MB. A picture that would take more than
/// this is embedded in strips, of at most this many bytes of pixels each.
const MAX_EMBEDDED_BYTES: usize = 4 << 20;
/// The rows by which a strip runs on under the next, so that filtering finds the true neighbours at the join.
const STRIP_OVERLAP: u32 = 16;
/// libxml2 also gives up once it holds 10 MB, and it drops what it has read only if one of its 4 KB reads ends between
/// two tags. So a picture of more than `LARGE_BYTES` is followed by this many spaces.
const GAP_BYTES: usize = 8192;
const LARGE_BYTES: usize = 64 << 10;
/// The width of the band along the cut, in canvas pixels, over which the back pass runs on under the front.
const SIDE_OVERLAP: f64 = 3.0;

pub struct SvgSequence;

impl Writer for SvgSequence {
    const EXTENSION: &'static str = "svg";
    const ABOUT: &'static str = "SVG sequence";
    const IS_SEQUENCE: bool = true;

    type Encoded = String;

    fn recognises(file: &Path) -> bool {
        guard::head(file).starts_with(format!("<svg {NAMESPACES} width=").as_bytes())
    }

    fn open(_: &Destination) -> Result<Self> {
        Ok(Self)
    }

    fn encode(plan: &Plan, cel: &Cel) -> Result<String> {
        let page = plan.scene.export.region(&plan.scene.canvas);
        let [width, height] = cel.view.size.map(f64::from);
        let page_from_pixels = Affine::new([page.width() / width, 0.0, 0.0, page.height() / height, page.x0, page.y0]);
        let has_camera = plan.scene.notes.camera != Camera::default();
        let camera = has_camera.then(|| page_from_pixels * cel.view.pixels_from_canvas);
        Ok(SvgDocument::new(page, camera, &cel.view).write(cel))
    }

    fn write(&mut self, to: &Destination, exposure: &Exposure, text: String) -> Result<()> {
        to.write_frames(exposure, text.as_bytes())
    }
}

struct SvgDocument {
    /// In canvas pixels, as everything in the file is.
    page: Rect,
    view: View,
    /// From the canvas to the page, if a camera has moved it.
    camera: Option<Affine>,
    definitions: String,
    /// Each with the highest number that has been put after it to make another.
    ids: HashMap<String, usize>,
    /// The clip paths defined so far, with their ids.
    clips: HashMap<*const BezPath, (Arc<BezPath>, String)>,
    /// The ids of the layers that have been defined in other coats.
    copies: HashMap<(*const Layer, Coat), String>,
}

type Placed<'a> = (Stacking, Cow<'a, Layer>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Coat {
    Black,
    White,
    Backing,
}

impl SvgDocument {
    fn new(page: Rect, camera: Option<Affine>, view: &View) -> Self {
        let (definitions, ids, clips, copies) = Default::default();
        Self { page, view: view.clone(), camera, definitions, ids, clips, copies }
    }

    fn write(mut self, cel: &Cel) -> String {
        let mut body = self.liquid(cel);
        body = self.split_by_character(body, cel);
        if let Some(plate) = cel.plate.as_ref().filter(|plate| plate.is_painted) {
            let reference = self.group(&plate.layer());
            body = if plate.in_front { body + &reference } else { reference + &body };
        }
        if let Some(camera) = self.camera {
            let (id, matrix) = (self.id("camera"), camera.as_coeffs().map(|number| format!("{number:.6}")).join(" "));
            body = format!("<g id=\"{id}\" transform=\"matrix({matrix})\">\n{body}</g>\n");
        }
        if cel.view.background.0[3] > 0 {
            let (id, fill) = (self.id("background"), paint("fill", cel.view.background));
            body.insert_str(0, &format!("<rect id=\"{id}\" {} {fill}/>\n", frame(self.page)));
        }
        let ([width, height], Self { page, definitions, .. }) = (cel.view.size, self);
        let view_box = [page.x0, page.y0, page.width(), page.height()].map(number).join(" ");
        format!(
            "<svg {NAMESPACES} width=\"{width}\" height=\"{height}\" viewBox=\"{view_box}\" preserveAspectRatio=\"none\">\n\
             <defs>\n{definitions}</defs>\n{body}</svg>\n"
        )
    }

    /// The layers of the chosen passes, cut and backed so that the passes stack up to the picture.
    fn liquid(&mut self, Cel { drawing, view, .. }: &Cel) -> String {
        let layers = view.layers(drawing);
        self.runs(&Vec::from_iter(layers.chunk_by(|one, next| one.0 == next.0)))
    }

    /// Each half is written by itself, and then mended for the other. Taking the runs one by one would nest a group for
    /// each, and libxml2 refuses a depth of 256.
    fn runs(&mut self, runs: &[&[Placed]]) -> String {
        let (back, front) = match runs {
            [_, _, ..] => runs.split_at(runs.len() / 2),
            _ => return stacked(runs, Stacking::Shown).map(|layer| self.group(layer)).collect(),
        };
        let mut body = self.runs(back);
        let holes: String = stacked(front, Stacking::Below).map(|layer| self.copy(layer, Coat::Black)).collect();
        if !body.is_empty() && !holes.is_empty() {
            body = self.masked(&body, u8::MAX, &holes);
        }
        let own = self.runs(front);
        body + &self.backing(back, front) + &own
    }

    /// A higher pass is cut where `front` covers it, by as much as that lets through. So that the background doesn't
    /// show there, the shown layers of `front` are laid under it once more, opaque and a little wider.
    fn backing(&mut self, back: &[&[Placed]], front: &[&[Placed]]) -> String {
        if stacked(back, Stacking::Above).next().is_none() || stacked(front, Stacking::Shown).next().is_none() {
            return String::new();
        }
        let coat = |stacking| if stacking == Stacking::Above { Coat::White } else { Coat::Black };
        let behind = back.iter().copied().flatten().skip_while(|(stacking, _)| *stacking != Stacking::Above);
        let mut cover: String = behind.map(|(stacking, layer)| self.copy(layer, coat(*stacking))).collect();
        cover.extend(stacked(front, Stacking::Below).map(|layer| self.copy(layer, Coat::Black)));
        let backing: String = stacked(front, Stacking::Shown).rev().map(|it| self.copy(it, Coat::Backing)).collect();
        self.masked(&backing, 0, &cover)
    }

    /// A use of `layer` in another coat, which is defined once.
    fn copy(&mut self, layer: &Layer, coat: Coat) -> String {
        let key = (std::ptr::from_ref(layer), coat);
        if !self.copies.contains_key(&key) {
            let copy = match coat {
                Coat::Black => silhouette(layer, 0),
                Coat::White => silhouette(layer, u8::MAX),
                Coat::Backing => backing(layer, self.view.pixels_from_canvas.determinant().abs().sqrt().recip()),
            };
            let (id, group) = (self.id("copy"), self.group(&copy));
            self.definitions += &format!("<g id=\"{id}\">\n{group}</g>\n");
            self.copies.insert(key, id);
        }
        format!("<use xlink:href=\"#{}\"/>\n", self.copies[&key])
    }

    /// One side of `body`, or all of it that the character doesn't hide.
    fn split_by_character(&mut self, body: String, Cel { drawing, plate, side, .. }: &Cel) -> String {
        let mut stencil =
            |grey| sides::stencil(drawing, grey).iter().map(|layer| self.group(layer)).collect::<String>();
        match (side, plate, &drawing.behind) {
            (Some(Side::Front), ..) => {
                let stencil = stencil(0);
                self.masked(&body, u8::MAX, &stencil)
            }
            (Some(Side::Back), _, behind) => {
                let stencil = stencil(u8::MAX);
                // Without an overlap, a hairline would show between the two.
                let overlap = |path: &Arc<BezPath>| Mark::Stroke {
                    path: path.clone(),
                    width: SIDE_OVERLAP,
                    color: Color([255; 4]),
                };
                let overlap = self.group(&Layer::new("overlap", Pass::Fill, behind.iter().map(overlap).collect()));
                self.masked(&body, 0, &(overlap + &stencil))
            }
            (None, Some(plate), Some(_)) => {
                let stencil = stencil(u8::MAX);
                let character = self.group(&silhouette(&plate.layer(), 0));
                let hole = self.masked(&character, 0, &stencil);
                self.masked(&body, u8::MAX, &hole)
            }
            _ => body,
        }
    }

    /// `body`, as far as `marks` on a page of the grey `backdrop` are white.
    fn masked(&mut self, body: &str, backdrop: u8, marks: &str) -> String {
        let seen = self.camera.map_or(self.page, |camera| camera.inverse().transform_rect_bbox(self.page));
        let (id, page, backdrop) =
            (self.id("mask"), frame(seen), paint("fill", Color([backdrop, backdrop, backdrop, 255])));
        self.definitions += &format!(
            "<mask id=\"{id}\" maskUnits=\"userSpaceOnUse\" {page}>\n<rect {page} {backdrop}/>\n{marks}</mask>\n"
        );
        format!("<g mask=\"url(#{id})\">\n{body}</g>\n")
    }

    fn group(&mut self, layer: &Layer) -> String {
        let (id, label) = (self.id(&layer.name), escape(&layer.name));
        let clip = layer.clip.as_ref().map_or(String::new(), |shape| self.clip(shape));
        let edges = if layer.crisp { " shape-rendering=\"crispEdges\"" } else { "" };
        let marks: String = layer.marks.iter().map(|mark| self.mark(mark)).collect();
        format!("<g id=\"{id}\" inkscape:groupmode=\"layer\" inkscape:label=\"{label}\"{clip}{edges}>\n{marks}</g>\n")
    }

    fn mark(&mut self, mark: &Mark) -> String {
        match mark {
            Mark::Fill { shape, color } => format!("<path {} d=\"{}\"/>\n", paint("fill", *color), data(shape)),
            Mark::Stroke { path, width, color } => format!(
                "<path fill=\"none\" {} stroke-width=\"{}\" stroke-linecap=\"round\" stroke-linejoin=\"round\" d=\"{}\"/>\n",
                paint("stroke", *color),
                number(*width),
                data(path)
            ),
            Mark::Discs { discs, color: Color([red, green, blue, alpha]) } => {
                let circles = discs.iter().map(|disc| {
                    let [x, y, radius] = [disc.center.x, disc.center.y, disc.radius].map(number);
                    format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\"/>\n")
                });
                // The group's opacity, not each disc's, so that overlaps are no darker.
                let (fill, opacity) = (paint("fill", Color([*red, *green, *blue, 255])), f32::from(*alpha) / 255.0);
                format!("<g {fill} opacity=\"{opacity:.3}\">\n{}</g>\n", circles.collect::<String>())
            }
            Mark::Sprites { picture, width, centres } => {
                let (id, height) =
                    (self.id("sprite"), width * f64::from(picture.height()) / f64::from(picture.width()));
                let sprite = self.image(picture, Rect::from_center_size(Point::ZERO, (*width, height)));
                self.definitions += &format!("<g id=\"{id}\">{sprite}</g>\n");
                let copy =
                    |at: &Point| format!("<use xlink:href=\"#{id}\" x=\"{}\" y=\"{}\"/>\n", number(at.x), number(at.y));
                centres.iter().map(copy).collect()
            }
            Mark::Stamps { picture, places } => {
                let (id, whole) =
                    (self.id("sprite"), Rect::new(0.0, 0.0, picture.width().into(), picture.height().into()));
                let sprite = self.image(picture, whole);
                self.definitions += &format!("<g id=\"{id}\">{sprite}</g>\n");
                let copy = |place: &kurbo::Affine| {
                    let matrix = place.as_coeffs().map(|entry| format!("{entry:.4}")).join(" ");
                    format!("<use xlink:href=\"#{id}\" transform=\"matrix({matrix})\"/>\n")
                };
                places.iter().map(copy).collect()
            }
            Mark::Shaded { shape, picture, place, moved } => {
                let (clip, mut image) = (self.clip(shape), self.image(picture, *place));
                if *moved != Affine::IDENTITY {
                    let matrix = moved.as_coeffs().map(|number| format!("{number:.6}")).join(" ");
                    image = format!("<g transform=\"matrix({matrix})\">{image}</g>");
                }
                format!("<g{clip}>{image}</g>\n")
            }
            // SVG can't bend a picture, and a clipped copy for each triangle would show seams.
            Mark::Warped(warp) => {
                let View { pixels_from_canvas, size, .. } = self.view;
                let Some((picture, place)) = warp.pixels(pixels_from_canvas, size) else { return String::new() };
                let matrix = pixels_from_canvas.inverse().as_coeffs().map(|number| format!("{number:.6}")).join(" ");
                format!("<g transform=\"matrix({matrix})\">{}</g>\n", self.image(&picture, place))
            }
        }
    }

    /// The picture, stretched over `place`.
    fn image(&mut self, picture: &RgbaImage, place: Rect) -> String {
        let (whole, (width, height)) = (super::png::encode(picture), picture.dimensions());
        if whole.len() <= MAX_EMBEDDED_BYTES {
            return embedded(&whole, place);
        }
        let y_of = |row: u32| place.y0 + place.height() * f64::from(row) / f64::from(height);
        let rows = |top: u32, bottom: u32| Rect { y0: y_of(top), y1: y_of(bottom), ..place };
        let strip_height = (MAX_EMBEDDED_BYTES / (4 * width as usize)) as u32;
        let strip = |top: u32| {
            let bottom = (top + strip_height).min(height);
            let (above, below) = (top.saturating_sub(STRIP_OVERLAP), (bottom + STRIP_OVERLAP).min(height));
            let pixels = imageops::crop_imm(picture, 0, above, width, below - above).to_image();
            // Antialiased edges would leave a seam. librsvg keeps a mask's edge crisp, but not a clip path's.
            let (id, own, area) = (self.id("strip"), frame(rows(top, bottom)), frame(place));
            self.definitions += &format!(
                "<mask id=\"{id}\" maskUnits=\"userSpaceOnUse\" {area}>\
                 <rect {own} fill=\"#ffffff\" shape-rendering=\"crispEdges\"/></mask>\n"
            );
            format!("<g mask=\"url(#{id})\">{}</g>\n", embedded(&super::png::encode(&pixels), rows(above, below)))
        };
        (0..height).step_by(strip_height as usize).map(strip).collect()
    }

    /// The attribute that clips to `shape`.
    fn clip(&mut self, shape: &Arc<BezPath>) -> String {
        let known = self.clips.get(&Arc::as_ptr(shape)).map(|(_, id)| id.clone());
        let id = known.unwrap_or_else(|| {
            let id = self.id("clip");
            self.definitions += &format!("<clipPath id=\"{id}\"><path d=\"{}\"/></clipPath>\n", data(shape));
            self.clips.insert(Arc::as_ptr(shape), (shape.clone(), id.clone()));
            id
        });
        format!(" clip-path=\"url(#{id})\"")
    }

    /// An XML name, as like `name` as can be, that nothing else in the file has.
    fn id(&mut self, name: &str) -> String {
        let mut stem = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        if !stem.starts_with(|first: char| first.is_ascii_alphabetic()) {
            stem.insert(0, '_');
        }
        let mut id = stem.clone();
        while self.ids.contains_key(&id) {
            let count = self.ids.entry(stem.clone()).and_modify(|count| *count += 1).or_default();
            id = format!("{stem}-{count}");
        }
        self.ids.insert(id.clone(), 1);
        id
    }
}

fn stacked<'a>(runs: &'a [&'a [Placed<'a>]], wanted: Stacking) -> impl DoubleEndedIterator<Item = &'a Layer> {
    runs.iter().copied().flatten().filter(move |(stacking, _)| *stacking == wanted).map(|(_, layer)| &**layer)
}

/// The fills of `layer` made opaque, with a line `width` wide round them.
fn backing(layer: &Layer, width: f64) -> Layer {
    let marks = layer.marks.iter().flat_map(|mark| match *mark {
        Mark::Fill { ref shape, color: Color([red, green, blue, 1..=u8::MAX]) } => {
            let color = Color([red, green, blue, u8::MAX]);
            vec![Mark::fill(shape.clone(), color), Mark::Stroke { path: shape.clone(), width, color }]
        }
        _ => Vec::new(),
    });
    Layer { marks: marks.collect(), ..layer.clone() }
}

fn embedded(png: &[u8], place: Rect) -> String {
    let (data, place) = (base64::prelude::BASE64_STANDARD.encode(png), frame(place));
    let gap = " ".repeat(if png.len() > LARGE_BYTES { GAP_BYTES } else { 0 });
    format!("<image {place} preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,{data}\"/>{gap}")
}

fn frame(place: Rect) -> String {
    // The edges are rounded, not the size, so that rectangles which meet still do.
    let place = Rect::new(rounded(place.x0), rounded(place.y0), rounded(place.x1), rounded(place.y1));
    let [x, y, width, height] = [place.x0, place.y0, place.width(), place.height()].map(number);
    format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
}

fn paint(property: &str, Color([red, green, blue, alpha]): Color) -> String {
    let color = format!("{property}=\"#{red:02x}{green:02x}{blue:02x}\"");
    if alpha == u8::MAX { color } else { format!("{color} {property}-opacity=\"{:.3}\"", f32::from(alpha) / 255.0) }
}

fn data(path: &BezPath) -> String {
    let command = |letter: &str, points: &[Point]| {
        let numbers: Vec<String> = points.iter().flat_map(|point| [point.x, point.y]).map(number).collect();
        format!("{letter}{}", numbers.join(" "))
    };
    let commands = path.iter().map(|part| match part {
        PathEl::MoveTo(a) => command("M", &[a]),
        PathEl::LineTo(a) => command("L", &[a]),
        PathEl::QuadTo(a, b) => command("Q", &[a, b]),
        PathEl::CurveTo(a, b, c) => command("C", &[a, b, c]),
        PathEl::ClosePath => command("Z", &[]),
    });
    commands.collect()
}

fn number(value: f64) -> String {
    rounded(value).to_string()
}

/// To a hundredth of a pixel.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// For an attribute's value. XML can't hold most control characters at all.
fn escape(text: &str) -> String {
    let text = text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests;
