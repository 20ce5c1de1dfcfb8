//! Passes of layers that lie in any order, as a splash's do.

use std::io::Write;
use std::process::{Command, Stdio};

use kurbo::{Circle, Shape};

use super::*;
use crate::geom::random;
use crate::look::{Drawing, raster};

const SIDE: u16 = 96;

fn svg(drawing: &Drawing, view: &View) -> String {
    let cel = Cel { drawing: Cow::Borrowed(drawing), view: view.clone(), plate: None, side: None };
    SvgDocument::new(Rect::new(0.0, 0.0, SIDE.into(), SIDE.into()), None, view).write(&cel)
}

fn view(passes: &[Pass], holdout: bool) -> View {
    let (size, pixels_from_canvas) = ([SIDE; 2], Affine::IDENTITY);
    View {
        size,
        pixels_from_canvas,
        background: Color::CLEAR,
        passes: passes.into(),
        holdout,
        part: crate::look::Part::Whole,
    }
}

/// Opaque discs in random passes. The last three lie before the solid.
fn discs(seed: u64, count: u64) -> Drawing {
    let disc = |index: u64| {
        let number = |which: u64| f64::from(random::unit(seed, 8 * index + which));
        let shape = Circle::new((96.0 * number(0), 96.0 * number(1)), 12.0 + 28.0 * number(2)).to_path(0.01);
        let [red, green, blue] = [3, 4, 5].map(|which| (255.0 * number(which)) as u8);
        let marks = vec![Mark::fill(shape, Color([red, green, blue, 255]))];
        Layer { before_solids: index + 3 >= count, ..Layer::new("disc", Pass::ALL[(9.0 * number(6)) as usize], marks) }
    };
    let solids = vec![Rect::new(20.0, 30.0, 60.0, 50.0).to_path(0.1)];
    Drawing { layers: (0..count).map(disc).collect(), solids, behind: None }
}

fn painted_by_librsvg(text: &str) -> RgbaImage {
    let mut program = Command::new("rsvg-convert").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    program.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    image::load_from_memory(&program.wait_with_output().unwrap().stdout).unwrap().into_rgba8()
}

/// The fraction of pixels at which the stacked passes are more than `levels` from the picture, and the same for alpha.
fn unlike_the_picture(drawing: &Drawing, holdout: bool, levels: u8) -> [f64; 2] {
    let mut stacked = RgbaImage::new(SIDE.into(), SIDE.into());
    for pass in Pass::ALL {
        imageops::overlay(&mut stacked, &painted_by_librsvg(&svg(drawing, &view(&[pass], holdout))), 0, 0);
    }
    let whole = raster(drawing, &view(&Pass::ALL, holdout));
    let solid = || stacked.pixels().zip(whole.pixels()).filter(|(_, whole)| whole[3] == u8::MAX);
    [0..4, 3..4].map(|channels| {
        let unlike = solid().filter(|(one, other)| channels.clone().any(|it| one[it].abs_diff(other[it]) > levels));
        unlike.count() as f64 / solid().count() as f64
    })
}

#[test]
#[ignore = "needs rsvg-convert"]
fn svg_passes_stack_up_to_the_picture_with_no_hairlines() {
    for seed in 0..6 {
        let [unlike, see_through] = unlike_the_picture(&discs(seed, 12), seed % 2 == 1, 32);
        assert!(unlike < 0.01 && see_through < 0.002, "{unlike} and {see_through} with seed {seed}");
    }
}

#[test]
#[ignore = "needs rsvg-convert"]
fn a_see_through_fill_over_a_line_stacks_up_too() {
    let square = |pass, from: f64, color| {
        let shape = Rect::new(from, from, from + 50.0, from + 50.0).to_path(0.1);
        Layer::new("square", pass, vec![Mark::fill(shape, Color(color))])
    };
    let layers = vec![square(Pass::Line, 10.0, [0, 0, 0, 255]), square(Pass::Fill, 30.0, [0, 200, 255, 128])];
    assert_eq!(unlike_the_picture(&Drawing { layers, ..Drawing::default() }, false, 4), [0.0; 2]);
}

#[test]
fn a_pass_of_a_thousand_layers_is_nested_only_a_few_deep() {
    let text = svg(&discs(0, 1000), &view(&[Pass::Line], false));
    let depths = text.split('<').scan(0, |depth: &mut i32, tag| {
        *depth += i32::from(tag.starts_with("g ")) - i32::from(tag.starts_with("/g>"));
        Some(*depth)
    });
    assert!(depths.max().is_some_and(|depth| (2..16).contains(&depth)));
}
