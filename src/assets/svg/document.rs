//! An SVG file's text as a tree of shapes, with notices of all that a browser would show and the tree lacks.

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use image::{ImageFormat, ImageReader};
use usvg::roxmltree::{self, Document};
use usvg::{ImageKind, Node, Tree};

use super::css::{self, Measure, Measures, Unused};
use super::painting::{affine, rect};
use crate::assets::picture;
use crate::geom::path::check_arcs;

pub const MAX_XML_NODES: u32 = 200_000;
pub const MAX_DEPTH: u32 = 1024;
pub const TOO_NESTED: &str =
    "it has more nested groups or clones than the limit of 1024 deep and a million in all; ungroup it";
/// A group's box depends on the transforms inside it, which may depend on boxes too. They are followed this deep.
const MAX_MEASURINGS: usize = 4;
/// A notice quotes no more pieces of CSS than this.
const MAX_QUOTES: usize = 8;
/// Of a shape's place or size. usvg multiplies two of them in an `f32`, and panics if that overflows.
const MAX_SIZE: f64 = 1e15;
/// A browser's, in pixels.
const FONT_SIZE: f32 = 16.0;

pub fn read(text: &str) -> Result<(Tree, Vec<String>), String> {
    let xml = parse(text)?;
    let (mut measures, mut measurings) = (Measures::new(), 0);
    loop {
        let (plain, unused) = css::resolve(&xml, &mut measures)?;
        let (tree, lost_picture) = build(&parse(&plain)?)?;
        let known = measures.clone();
        measure(tree.root(), &mut measures);
        measurings += 1;
        if measures == known || measurings > MAX_MEASURINGS {
            return Ok((tree, notices(&xml, &unused, lost_picture)));
        }
    }
}

fn parse(text: &str) -> Result<Document<'_>, String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MAX_XML_NODES, ..Default::default() };
    Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => {
            format!("it has over {MAX_XML_NODES} XML nodes, which is the limit; unite or remove some shapes")
        }
        error => format!("not an SVG file: {error}"),
    })
}

/// The tree, and whether a picture is missing from it. No other file is read.
fn build(xml: &Document) -> Result<(Tree, bool), String> {
    xml.descendants().filter_map(|node| node.attribute("d")).try_for_each(check_arcs)?;
    xml.descendants().flat_map(|node| node.attributes()).try_for_each(|it| check_size(it.name(), it.value()))?;
    let lost_picture = AtomicBool::new(false);
    let noted = |picture: Option<ImageKind>| {
        lost_picture.fetch_or(picture.is_none(), Ordering::Relaxed);
        picture
    };
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, _, _| noted(embedded(bytes))),
        resolve_string: Box::new(|_, _, _| noted(None)),
    };
    let options = usvg::Options { font_size: FONT_SIZE, max_depth: MAX_DEPTH, ..Default::default() };
    let tree = Tree::from_xmltree(xml, &options, &usvg::Resolvers { image_href }).map_err(|error| match error {
        usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) | usvg::Error::ElementsLimitReached => {
            TOO_NESTED.into()
        }
        error => format!("not an SVG file: {error}"),
    })?;
    Ok((tree, lost_picture.load(Ordering::Relaxed)))
}

fn check_size(attribute: &str, value: &str) -> Result<(), String> {
    let is_size = ["x", "y", "width", "height", "cx", "cy", "r", "rx", "ry"].contains(&attribute);
    match is_size && value.parse::<svgtypes::Length>().is_ok_and(|length| length.number.abs() > MAX_SIZE) {
        true => Err(format!("{attribute}=\"{value}\" is too large; the limit is {MAX_SIZE:e}")),
        false => Ok(()),
    }
}

/// It is decoded here too, since resvg has no limit on its size and skips a damaged one in silence.
fn embedded(bytes: Arc<Vec<u8>>) -> Option<ImageKind> {
    picture::decode(ImageReader::new(Cursor::new(&bytes[..]))).ok()?;
    match image::guess_format(&bytes).ok()? {
        ImageFormat::Png => Some(ImageKind::PNG(bytes)),
        ImageFormat::Jpeg => Some(ImageKind::JPEG(bytes)),
        ImageFormat::Gif => Some(ImageKind::GIF(bytes)),
        _ => None,
    }
}

/// Fills in each of `measures` whose element is drawn under its own id.
fn measure(group: &usvg::Group, measures: &mut Measures) {
    for node in group.children() {
        if let (Some(measure), Some(fill), Some(stroke)) =
            (measures.get_mut(node.id()), node.bounding_box(), node.stroke_bounding_box())
        {
            let scale = affine(node.abs_transform()).determinant().abs().sqrt();
            *measure = Some(Measure { fill_box: rect(fill), stroke_box: rect(stroke), scale });
        }
        if let Node::Group(inner) = node {
            measure(inner, measures);
        }
    }
}

fn notices(xml: &Document, Unused(css): &Unused, lost_picture: bool) -> Vec<String> {
    let tagged = |tags: &'static [&str]| xml.descendants().filter(move |node| tags.contains(&node.tag_name().name()));
    let words = |text: roxmltree::Node| {
        text.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
    };
    let texts: Vec<String> = tagged(&["text", "flowPara"]).map(words).collect();
    let texts: Vec<&str> = texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).collect();
    // Illustrator keeps its own data in one that no browser shows.
    let has_html = tagged(&["foreignObject"]).any(|node| !node.has_attribute("requiredExtensions"));
    let moves = tagged(&["animate", "animateMotion", "animateTransform", "set", "script"]).next().is_some();
    let links = tagged(&["use"]).flat_map(|node| node.attributes()).filter(|attribute| attribute.name() == "href");
    let uses_other_file = links.map(|link| link.value().trim()).any(|link| !link.starts_with('#'));
    let links_sheet = xml.root().children().filter_map(|node| node.pi()).any(|it| it.target == "xml-stylesheet");
    let quotes: Vec<&String> = css.iter().take(MAX_QUOTES).collect();
    let more = if css.len() > MAX_QUOTES { " and more" } else { "" };
    let notices = [
        (!texts.is_empty()).then(|| format!("live text was left out; convert it to paths and import again: {texts:?}")),
        lost_picture.then(|| "linked or unreadable pictures were left out; embed them as PNG, JPEG or GIF".into()),
        (uses_other_file || links_sheet).then(|| "shapes and styles from other files were left out; embed them".into()),
        has_html.then(|| "HTML inside the file was left out; convert it to paths".into()),
        moves.then(|| "animations and scripts were not run".into()),
        (!css.is_empty()).then(|| format!("these styles could not be applied: {quotes:?}{more}")),
    ];
    notices.into_iter().flatten().collect()
}
