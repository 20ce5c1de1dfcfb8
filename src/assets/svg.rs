//! SVG files as elements. The scene keeps their shapes as paths, and never needs the file again.

mod css;
mod document;
mod file;
mod painting;
mod region;
mod rendering;

use std::collections::BTreeMap;

use kurbo::{Affine, BezPath, PathEl, Rect};

use crate::geom::path::Path;
use crate::scene::Scene;
use crate::scene::element::Element;
use crate::scene::kinds::artwork::{Artwork, PaintedShape};
use crate::scene::kinds::{Body, Kind, Obstacle, Sink, Stroke, Target};
use crate::scene::limits::MAX_ELEMENTS;
use painting::{PaintedPath, Painting};
use region::PaintedArea;

pub const EXTENSIONS: [&str; 2] = ["svg", "svgz"];
/// Liquid can't follow a stroke that is narrower than this many cells.
const LEAST_STROKE_CELLS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportAs {
    Body,
    Obstacle,
    Sink,
    Target,
    Stroke,
}

impl ImportAs {
    pub const ALL: [Self; 5] = [Self::Body, Self::Obstacle, Self::Sink, Self::Target, Self::Stroke];

    pub fn name(self) -> &'static str {
        match self {
            Self::Body => "body",
            Self::Obstacle => "obstacle",
            Self::Sink => "sink",
            Self::Target => "target",
            Self::Stroke => "stroke",
        }
    }
}

#[derive(Debug)]
pub struct Imported {
    /// At least one, with ids that the scene doesn't have.
    pub elements: Vec<Element>,
    /// What couldn't be used.
    pub notices: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct ImportError {
    file: String,
    cause: String,
}

/// Elements to add to `scene`, with the file's page fitted and centred on its canvas.
pub fn import(file: &std::path::Path, kind: ImportAs, scene: &Scene) -> Result<Imported, ImportError> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let text = file::read(file).map_err(|error| format!("can't be read: {error}"));
    let imported = text.and_then(|text| convert(&text, &name, kind, scene));
    imported.map_err(|cause| ImportError { file: file.display().to_string(), cause })
}

fn convert(text: &str, name: &str, kind: ImportAs, scene: &Scene) -> Result<Imported, String> {
    let (tree, mut notices) = document::read(text)?;
    let page = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
    let painting = Painting::of(tree.root(), page, fit(page, scene.canvas.bounds()))?;
    if kind == ImportAs::Target && painting.lost_shading {
        notices.push("the artwork is kept in flat colours, without its gradients, patterns, fades and effects".into());
    }
    let (kinds, mut grown) = (kinds(&painting.figures, kind, scene), scene.clone());
    if kinds.len() > MAX_ELEMENTS {
        return Err(format!("it would make {} elements, and the limit is {MAX_ELEMENTS}; simplify it", kinds.len()));
    }
    for kind in kinds {
        let mut element = Element::new(grown.fresh_id(&kind), kind);
        element.common.name = name.into();
        grown.elements.push(element);
    }
    if grown.elements.len() == scene.elements.len() {
        notices.insert(0, "it paints no shape or line on its page".into());
        return Err(notices.join("; "));
    }
    grown.validate().map_err(|fault| format!("it is too much for a scene ({fault}); simplify the artwork"))?;
    Ok(Imported { elements: grown.elements.split_off(scene.elements.len()), notices })
}

/// `canvas_from_page`: as large as fits, and centred.
fn fit(page: Rect, canvas: Rect) -> Affine {
    let scale = Affine::scale((canvas.width() / page.width()).min(canvas.height() / page.height()));
    scale.then_translate(canvas.center() - scale * page.center())
}

fn kinds(figures: &[PaintedPath], kind: ImportAs, scene: &Scene) -> Vec<Kind> {
    let (lines, shapes): (Vec<&PaintedPath>, Vec<&PaintedPath>) = figures
        .iter()
        .partition(|figure| figure.line.is_some() && matches!(kind, ImportAs::Obstacle | ImportAs::Stroke));
    let lines = lines.into_iter().filter_map(|figure| figure.line.as_ref());
    let patches = || shapes.iter().flat_map(|figure| &figure.patches);
    let shape = PaintedArea::union(patches().map(|(region, _)| region)).to_path().into_iter();
    match kind {
        ImportAs::Body => shape.map(Body::new).map(Kind::Body).collect(),
        ImportAs::Sink => shape.map(|path| Kind::Sink(Sink { path: path.into() })).collect(),
        ImportAs::Target => {
            let shapes =
                patches().filter_map(|(region, color)| Some(PaintedShape { path: region.to_path()?, color: *color }));
            let artwork = Artwork { reveal: 0.0.into(), shapes: shapes.collect() };
            let target =
                |path: Path| Target { path: path.into(), reach: None, material: None, artwork: Some(artwork.clone()) };
            shape.map(target).map(Kind::Target).collect()
        }
        ImportAs::Obstacle => {
            let mut by_tenths = BTreeMap::<u32, BezPath>::new();
            lines
                .for_each(|line| by_tenths.entry((line.width * 10.0).round() as u32).or_default().extend(&line.curves));
            let walls = by_tenths.into_iter().map(|(tenths, curves)| Obstacle {
                thickness: (f64::from(tenths) / 10.0).into(),
                filled: false,
                ..Obstacle::new(Path::rounded(&curves))
            });
            shape.map(Obstacle::new).chain(walls).map(Kind::Obstacle).collect()
        }
        ImportAs::Stroke => {
            let makes_liquid = |element: &Element| matches!(element.kind, Kind::Body(_) | Kind::Source(_));
            let feed = !scene.elements.iter().any(makes_liquid);
            let outlines = shape.map(|path| (path.curves().clone(), 0.0));
            let strokes =
                lines.map(|line| (line.curves.clone(), line.width)).chain(outlines).flat_map(|(curves, width)| {
                    let width = width.max(LEAST_STROKE_CELLS * scene.world.cell).round();
                    pieces(&curves).into_iter().map(move |path| Stroke {
                        width: width.into(),
                        feed,
                        ..Stroke::new(path)
                    })
                });
            strokes.map(Kind::Stroke).collect()
        }
    }
}

/// Each connected piece that draws something.
fn pieces(curves: &BezPath) -> Vec<Path> {
    let pieces = curves.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let paths = pieces.map(|piece| Path::rounded(&piece.iter().copied().collect()));
    paths.filter(|path| path.bounds().size().max_side() > 0.0).collect()
}

#[cfg(test)]
mod tests;
