//! CSS transforms, which have units and functions that SVG's `transform` attribute lacks.

use std::f64::consts::{PI, TAU};

use cssparser::{Parser, Token};
use kurbo::{Affine, Size};

use super::sheet::Parsed;

/// Percentages are of `reference`. `None` if a browser would refuse it, or if it is not flat.
pub fn matrix(value: &str, reference: Size) -> Option<Affine> {
    let (mut input, mut product) = (Parser::new(value), Affine::IDENTITY);
    while !value.eq_ignore_ascii_case("none") && !input.is_exhausted() {
        let name = input.expect_function().ok()?.to_ascii_lowercase();
        let arguments: Parsed<Vec<Token>> =
            input.parse_nested_block(|input| input.parse_comma_separated(|input| Ok(input.next()?.clone())));
        product *= function(&name, &arguments.ok()?, reference)?;
    }
    Some(product)
}

fn function(name: &str, arguments: &[Token], Size { width, height }: Size) -> Option<Affine> {
    let slope = |token: &Token| radians(token).map(libm::tan);
    // Seen from the front, half a turn about x or y is a mirror.
    let mirror = |token: &Token| radians(token).map(libm::cos).filter(|cos| cos.abs() > 0.999_999).map(f64::signum);
    Some(match (name, arguments) {
        ("matrix", [a, b, c, d, e, f]) => {
            Affine::new([number(a)?, number(b)?, number(c)?, number(d)?, number(e)?, number(f)?])
        }
        ("translate" | "translatex", [x]) => Affine::translate((pixels(x, width)?, 0.0)),
        ("translatey", [y]) => Affine::translate((0.0, pixels(y, height)?)),
        ("translate", [x, y] | [x, y, _]) | ("translate3d", [x, y, _]) => {
            Affine::translate((pixels(x, width)?, pixels(y, height)?))
        }
        ("translatez" | "scalez", [_]) => Affine::IDENTITY,
        ("scale", [both]) => Affine::scale(number(both)?),
        ("scale", [x, y]) | ("scale3d", [x, y, _]) => Affine::scale_non_uniform(number(x)?, number(y)?),
        ("scalex", [x]) => Affine::scale_non_uniform(number(x)?, 1.0),
        ("scaley", [y]) => Affine::scale_non_uniform(1.0, number(y)?),
        ("rotate" | "rotatez", [angle]) => {
            let (sin, cos) = libm::sincos(radians(angle)?);
            Affine::new([cos, sin, -sin, cos, 0.0, 0.0])
        }
        ("rotatex", [angle]) => Affine::scale_non_uniform(1.0, mirror(angle)?),
        ("rotatey", [angle]) => Affine::scale_non_uniform(mirror(angle)?, 1.0),
        ("skew" | "skewx", [x]) => Affine::skew(slope(x)?, 0.0),
        ("skewy", [y]) => Affine::skew(0.0, slope(y)?),
        ("skew", [x, y]) => Affine::skew(slope(x)?, slope(y)?),
        _ => return None,
    })
}

fn number(token: &Token) -> Option<f64> {
    match *token {
        Token::Number { value, .. } | Token::Percentage { unit_value: value, .. } => Some(value.into()),
        _ => None,
    }
}

fn pixels(token: &Token, whole: f64) -> Option<f64> {
    const UNITS: [(&str, f64); 6] =
        [("px", 1.0), ("in", 96.0), ("cm", 96.0 / 2.54), ("mm", 96.0 / 25.4), ("pt", 96.0 / 72.0), ("pc", 16.0)];
    match *token {
        Token::Percentage { unit_value, .. } => Some(f64::from(unit_value) * whole),
        _ => measure(token, &UNITS),
    }
}

fn radians(token: &Token) -> Option<f64> {
    measure(token, &[("deg", PI / 180.0), ("grad", PI / 200.0), ("rad", 1.0), ("turn", TAU)])
}

/// Only zero may go without a unit.
fn measure(token: &Token, units: &[(&str, f64)]) -> Option<f64> {
    match token {
        Token::Number { value, .. } => (*value == 0.0).then_some(0.0),
        Token::Dimension { value, unit, .. } => {
            units.iter().find(|(name, _)| unit.eq_ignore_ascii_case(name)).map(|(_, size)| f64::from(*value) * size)
        }
        _ => None,
    }
}
