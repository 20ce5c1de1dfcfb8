//! What the open settings have on the canvas: the light, and the export's crop and pivot.

use kurbo::{Point, Rect};

use super::ink::Ink;
use crate::app::editor::Editor;
use crate::app::inspector::Tab;
use crate::app::pad::{Started, Touch, dragging};
use crate::app::theme::{self, Icon};
use crate::app::widgets;
use crate::scene::Scene;
use crate::scene::look::LookKind;
use crate::scene::reshape::{pair, vector};

#[derive(Clone, Copy)]
enum Guide {
    Light,
    /// A corner of the crop, with the one opposite.
    Crop(Point),
    Pivot,
}

fn guides(editor: &Editor, scene: &Scene) -> Vec<(Guide, Point)> {
    let canvas = scene.canvas.bounds();
    match (editor.tab, scene.materials.get(editor.liquid).map(|liquid| &liquid.look)) {
        (Tab::Liquid, Some(look)) if look.kind == LookKind::Cel => {
            let [x, y] = look.cel.light.within(editor.transport.frame, 0.0);
            // A light beyond the viewport is shown at its edge, where it can still be taken.
            let seen = editor.camera.visible().inset(-2.0 * editor.camera.grab());
            let within = |value: f64, low: f64, high: f64| value.max(low).min(high);
            vec![(
                Guide::Light,
                Point::new(within(x * canvas.x1, seen.x0, seen.x1), within(y * canvas.y1, seen.y0, seen.y1)),
            )]
        }
        (Tab::Export, _) => {
            let Rect { x0, y0, x1, y1 } = scene.export.region(&scene.canvas);
            let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
            let camera = scene.canvas_from_picture(editor.transport.output);
            let crop = (0..4)
                .filter(|_| scene.export.crop.is_some())
                .map(|i| (Guide::Crop(corners[(i + 2) % 4]), camera * corners[i]));
            crop.chain(scene.export.atlas.pivot.map(|pivot| (Guide::Pivot, vector(pivot).to_point()))).collect()
        }
        _ => Vec::new(),
    }
}

pub fn grab(editor: &Editor, touch: Touch) -> Started {
    let near = |(_, at): &(Guide, Point)| at.distance(touch.at) <= 1.6 * editor.camera.grab();
    let (guide, _) = guides(editor, &editor.settled()).into_iter().find(near)?;
    let (liquid, moment, output) = (editor.liquid, editor.moment(), editor.transport.output);
    dragging(move |editor, Touch { at, .. }| {
        match guide {
            Guide::Light => editor.propose("Light", |scene| {
                let canvas = scene.canvas.bounds();
                scene.materials[liquid].look.cel.light.set(moment, pair((at.x / canvas.x1, at.y / canvas.y1).into()));
            }),
            Guide::Crop(opposite) => editor.propose("Crop", |scene| {
                let crop = Rect::from_points(opposite, scene.canvas_from_picture(output).inverse() * at).round();
                scene.export.crop = Some([crop.x0, crop.y0, crop.width().max(1.0), crop.height().max(1.0)]);
            }),
            Guide::Pivot => {
                editor.propose("Pivot", |scene| scene.export.atlas.pivot = Some(pair(at.to_vec2().round())))
            }
        };
    })
}

pub fn paint(ink: &Ink, editor: &Editor, scene: &Scene) {
    for (guide, at) in guides(editor, scene) {
        match guide {
            Guide::Light => {
                let centre = ink.camera.on_screen(at);
                ink.painter.circle(centre, 1.6 * theme::GRAB, theme::WELL, (1.0, theme::KEY));
                widgets::paint_icon(&ink.painter, centre, Icon::Sun, 17.0, theme::KEY);
            }
            Guide::Crop(_) => ink.square_handle(at, theme::BRIGHT),
            Guide::Pivot => ink.cross(at, theme::KEY),
        }
    }
}
