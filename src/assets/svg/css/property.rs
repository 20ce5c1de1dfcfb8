//! The CSS properties that change what is painted, and their values as SVG 1.1 writes them.

use std::str::FromStr;

use cssparser::Parser;
use kurbo::Size;
use vello_cpu::color::{Srgb, parse_color};

use super::transform;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Paint,
    /// A length, a number or a percentage.
    Length,
    Lengths,
    /// `url(#id)` or `none`.
    Link,
    Filters,
    Keywords,
    /// A shape's position or size, which CSS may set in place of an attribute.
    Geometry,
    PathData,
    Transform,
    /// The arguments of the transform function that has the property's name.
    TransformArguments,
    Origin,
    /// It changes the picture in a way that is not followed, unless it is `none`.
    Unsupported,
    Verbatim,
}

pub struct Property {
    pub name: &'static str,
    pub syntax: Syntax,
    /// Set only if it is inherited.
    pub initial: Option<&'static str>,
}

const fn inherited(name: &'static str, syntax: Syntax, initial: &'static str) -> Property {
    Property { name, syntax, initial: Some(initial) }
}

const fn own(name: &'static str, syntax: Syntax) -> Property {
    Property { name, syntax, initial: None }
}

const PROPERTIES: &[Property] = &[
    inherited("clip-rule", Syntax::Keywords, "nonzero"),
    inherited("color", Syntax::Paint, "black"),
    inherited("color-interpolation", Syntax::Verbatim, "sRGB"),
    inherited("color-interpolation-filters", Syntax::Verbatim, "linearRGB"),
    inherited("fill", Syntax::Paint, "black"),
    inherited("fill-opacity", Syntax::Length, "1"),
    inherited("fill-rule", Syntax::Keywords, "nonzero"),
    inherited("font-size", Syntax::Verbatim, "medium"),
    inherited("marker-end", Syntax::Link, "none"),
    inherited("marker-mid", Syntax::Link, "none"),
    inherited("marker-start", Syntax::Link, "none"),
    inherited("paint-order", Syntax::Keywords, "normal"),
    inherited("stroke", Syntax::Paint, "none"),
    inherited("stroke-dasharray", Syntax::Lengths, "none"),
    inherited("stroke-dashoffset", Syntax::Length, "0"),
    inherited("stroke-linecap", Syntax::Keywords, "butt"),
    inherited("stroke-linejoin", Syntax::Keywords, "miter"),
    inherited("stroke-miterlimit", Syntax::Length, "4"),
    inherited("stroke-opacity", Syntax::Length, "1"),
    inherited("stroke-width", Syntax::Length, "1"),
    inherited("visibility", Syntax::Keywords, "visible"),
    own("background-color", Syntax::Paint),
    own("clip-path", Syntax::Link),
    own("display", Syntax::Keywords),
    own("filter", Syntax::Filters),
    own("flood-color", Syntax::Paint),
    own("flood-opacity", Syntax::Length),
    own("isolation", Syntax::Keywords),
    own("lighting-color", Syntax::Paint),
    own("mask", Syntax::Link),
    own("mask-type", Syntax::Keywords),
    own("mix-blend-mode", Syntax::Keywords),
    own("opacity", Syntax::Length),
    own("overflow", Syntax::Keywords),
    own("stop-color", Syntax::Paint),
    own("stop-opacity", Syntax::Length),
    own("vector-effect", Syntax::Keywords),
    own("transform", Syntax::Transform),
    own("translate", Syntax::TransformArguments),
    own("rotate", Syntax::TransformArguments),
    own("scale", Syntax::TransformArguments),
    own("transform-box", Syntax::Keywords),
    own("transform-origin", Syntax::Origin),
    own("x", Syntax::Geometry),
    own("y", Syntax::Geometry),
    own("width", Syntax::Geometry),
    own("height", Syntax::Geometry),
    own("cx", Syntax::Geometry),
    own("cy", Syntax::Geometry),
    own("r", Syntax::Geometry),
    own("rx", Syntax::Geometry),
    own("ry", Syntax::Geometry),
    own("d", Syntax::PathData),
    own("animation", Syntax::Unsupported),
    own("animation-name", Syntax::Unsupported),
    own("mask-mode", Syntax::Unsupported),
    own("offset-path", Syntax::Unsupported),
    own("perspective", Syntax::Unsupported),
];

/// The properties that a declaration of this name sets.
pub fn set_by(name: &str) -> impl Iterator<Item = &'static Property> {
    PROPERTIES.iter().filter(move |property| match name {
        "marker" => property.name.starts_with("marker-"),
        "mask-image" => property.name == "mask",
        "background" => property.name == "background-color",
        _ => property.name == name,
    })
}

impl Property {
    /// Whether an attribute of its name is a CSS value too. SVG's `scale` or `d` is not.
    pub fn is_attribute(&self) -> bool {
        !matches!(self.syntax, Syntax::Geometry | Syntax::PathData | Syntax::TransformArguments)
    }

    /// `value` as usvg reads it; a transform stays CSS. `None` if it is not understood.
    pub fn plain(&self, value: &str) -> Option<String> {
        let lower = value.to_ascii_lowercase();
        let is_none = lower == "none";
        let is_valid = match self.syntax {
            _ if is_none && self.syntax != Syntax::Length => return Some(lower),
            Syntax::Paint => return paint(value, self.name),
            Syntax::PathData => return path_data(value),
            Syntax::Link => return svgtypes::FuncIRI::from_str(value).is_ok().then(|| value.into()),
            Syntax::Filters => {
                return svgtypes::FilterValueListParser::from(value).all(|it| it.is_ok()).then(|| value.into());
            }
            Syntax::Verbatim => return Some(value.into()),
            Syntax::TransformArguments => {
                let function = format!("{}({})", self.name, lower.split_whitespace().collect::<Vec<_>>().join(","));
                return transform::matrix(&function, Size::ZERO).map(|_| function);
            }
            Syntax::Length | Syntax::Geometry => svgtypes::Length::from_str(&lower).is_ok(),
            Syntax::Lengths => svgtypes::LengthListParser::from(lower.as_str()).all(|it| it.is_ok()),
            Syntax::Keywords => lower.chars().all(|letter| letter.is_ascii_alphabetic() || " -".contains(letter)),
            Syntax::Transform => transform::matrix(value, Size::ZERO).is_some(),
            Syntax::Origin => svgtypes::TransformOrigin::from_str(&lower).is_ok(),
            Syntax::Unsupported => false,
        };
        is_valid.then_some(lower)
    }
}

/// A colour outside sRGB is clipped to it, as a browser does on an sRGB screen.
fn paint(value: &str, property: &str) -> Option<String> {
    if let Ok(color) = parse_color(value) {
        let hex = color.to_alpha_color::<Srgb>().to_rgba8().to_u8_array().map(|level| format!("{level:02x}"));
        Some(format!("#{}", hex.concat()))
    } else if value.eq_ignore_ascii_case("currentcolor") {
        Some(if property == "color" { "inherit" } else { "currentColor" }.into())
    } else {
        svgtypes::Paint::from_str(value).is_ok().then(|| value.into())
    }
}

fn path_data(value: &str) -> Option<String> {
    let mut input = Parser::new(value);
    input.expect_function_matching("path").ok()?;
    let data: super::sheet::Parsed<String> = input.parse_nested_block(|input| Ok(input.expect_string()?.to_string()));
    data.ok()
}
