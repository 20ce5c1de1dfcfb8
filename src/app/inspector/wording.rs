//! What the app calls each keyable value, and the part of its range that a slider covers.

use std::ops::RangeInclusive;

use crate::app::widgets::in_words;

/// The name in the scene file, the label, a slider's ends where the whole range is too wide, and the tooltip.
pub type Words = (&'static str, &'static str, Option<[f64; 2]>, &'static str);

#[rustfmt::skip]
const WORDS: &[Words] = &[
    ("path", "Shape", None, "Key it, go to another frame and reshape it: it blends between the two."),
    ("speed", "Speed", Some([0.0, 4000.0]), "Canvas pixels a second."),
    ("width", "Width", Some([1.0, 300.0]), "In canvas pixels."),
    ("strength", "Strength", None, "How firmly it steers. Key it to 0 to drop what it holds."),
    ("pull", "Pull", None, "How firmly liquid is drawn to the line."),
    ("lift", "Lift", None, "How far the liquid is freed of gravity."),
    ("wildness", "Glassy to wild", None, "Swell, shed drops, and how the end breaks up."),
    ("velocity", "Velocity", None, "Rightwards and downwards, in pixels a second."),
    ("spin", "Spin", Some([-720.0, 720.0]), "Degrees a second, clockwise."),
    ("at", "At", None, "Across and down the canvas."),
    ("radius", "Radius", Some([1.0, 200.0]), "In canvas pixels."),
    ("inherit", "Fling", None, "How much they leave with of the motion of what made them."),
    ("rate", "Rate", Some([0.0, 200_000.0]), "Square pixels of liquid a second."),
    ("blobs", "Blobs a second", Some([0.0, 24.0]), "Whole discs, in place of a stream."),
    ("thickness", "Thickness", Some([0.0, 80.0]), "Of its lines, in canvas pixels. However thin, they don't leak."),
    ("density", "Density", Some([0.05, 3.0]), "Water is 1. What is lighter than its liquid rises."),
    ("bounce", "Bounce", None, "The share of its speed that it keeps when it hits a solid."),
    ("friction", "Friction", None, "How much it grips what it slides on."),
    ("reach", "Reach", Some([0.0, 2000.0]), "How far from the shape liquid is called."),
    ("reveal", "Artwork", None, "How much of the liquid the exact artwork has replaced. Key it from 0 to 1."),
    ("stretch_stiffness", "Resists stretch", None, "From rubber to wire. Each step up halves how far it gives."),
    ("shear_stiffness", "Resists shear", None, "From a net, which drapes, to paper, which can only fold."),
    ("bend_stiffness", "Resists bending", None, "From fine, limp folds to broad, springy ones."),
    ("damping", "Damping", Some([0.0, 10.0]), "How quickly its motion dies away."),
    ("weight", "Weight", Some([0.1, 6.0]), "Relative to water. Under 1 it floats, and the lighter, the more wind moves it."),
    ("wind", "Wind", None, "Rightwards and downwards, in pixels a second."),
    ("gusts", "Gusts", None, "From a steady wind to one that makes cloth whip and ripple."),
    ("drag_in_air", "Drag in air", Some([0.0, 4.0]), "How much the air holds it back, and the wind takes it along."),
    ("drag_in_liquid", "Drag in liquid", Some([0.0, 4.0]), "How much liquid takes it along."),
    ("tears_at", "Tears at", Some([0.001, 1.0]), "The share of its length by which it stretches before it breaks."),
    ("tilt", "View tilt", None, "How far from above it is seen. Folds that come nearer are drawn lower."),
    ("slide", "Slide", Some([-400.0, 400.0]), "How far the bone has slid along itself, in canvas pixels."),
    ("along", "Along its path", Some([0.0, 1.0]), "From the start (0) to the end (1). Past 1 it laps a closed path."),
    ("aim", "Aim", Some([-180.0, 180.0]), "The last bone's rotation on the canvas, in degrees from as it was drawn."),
    ("amount", "Amount", Some([0.0, 1.0]), "How far the skin goes towards this shape. Blend shapes add up."),
    ("offset", "Offset", None, "Rightwards and downwards, in canvas pixels."),
    ("rotation", "Rotation", Some([-180.0, 180.0]), "Degrees, clockwise about the pivot."),
    ("scale", "Scale", Some([0.1, 4.0]), "1 is the size that it was drawn at."),
    ("pivot", "Pivot", None, "What it turns and scales about. Ctrl+drag on the canvas moves it."),
    ("gravity", "Gravity", None, "Rightwards and downwards, in pixels a second each second."),
    ("viscosity", "Thickness", None, "Viscosity. 1 is water; above 4 it clings and folds like honey."),
    ("tension", "Beading", None, "Surface tension: it rounds drops and holds them together."),
    ("light", "Light", None, "In shares of the canvas. Drag the sun on the canvas to place it."),
    ("size", "Size of marks", None, "Scales what the liquid is drawn with."),
    ("smoothness", "Smoothness", None, "How long and simple the outline's curves are."),
    ("stretch", "Stretch", None, "How far speed draws shapes out."),
    ("tear", "Tear", None, "Hooks, scallops and holes in fast liquid."),
    ("shadow", "Shadow", None, "The dark tone, away from the light."),
    ("rim", "Lit rim", None, "The light tone, towards the light."),
    ("shine", "Shine", None, "Highlights that travel with the flow."),
    ("line", "Line", None, "The outline's width."),
    ("foam", "Foam", None, "At impacts and crests."),
    ("flow_lines", "Flow lines", None, "Streaks in fast liquid."),
    ("drops", "Drops", None, "How much of the spray is drawn."),
    ("crown", "Crown", None, "The far wall behind a splash."),
    ("boil", "Line boil", None, "A wobble from drawing to drawing."),
    ("pixel", "Pixel size", None, "For pixel art. At 0 the drawing is smooth."),
    ("fast_speed", "Fast at", Some([1.0, 4000.0]), "The speed that takes the fast colour."),
    ("opacity", "Opacity", None, "From clear to solid."),
    ("retime", "Take's frame", Some([1.0, 100.0]), "The moment of the take that this frame shows. Shape the curve in the graph."),
    ("dissolve", "Dissolve", None, "Thins the liquid, opens holes and breaks it into drops. At 1 none is left."),
    ("pan", "Pan", None, "Rightwards and downwards, in canvas pixels."),
    ("zoom", "Zoom", Some([0.5, 4.0]), "At 2 the camera sees half as far each way."),
    ("turn", "Turn", Some([-180.0, 180.0]), "Degrees, clockwise."),
    ("step", "Hold each for", Some([1.0, 6.0]), "Frames to a drawing: 1 is on ones, 2 on twos."),
];

fn words(name: &str) -> Option<&'static Words> {
    WORDS.iter().chain(crate::app::sketch::particles::wording::WORDS).find(|words| words.0 == name)
}

pub fn label(name: &str) -> String {
    words(name).map_or_else(|| in_words(name), |words| words.1.into())
}

pub fn help(name: &str) -> &'static str {
    words(name).map_or("", |words| words.3)
}

pub fn slider_range(name: &str, allowed: &RangeInclusive<f64>) -> RangeInclusive<f64> {
    words(name).and_then(|words| words.2).map_or(allowed.clone(), |[low, high]| low..=high)
}
