//! What the open settings have on the canvas: the light, and the export's crop and pivot.

use kurbo::{Point, Rect};

use crate::app::gesture::{Press, Touch};
use crate::app::session::workspace::Tab;
use crate::app::session::{Action, Session};
use crate::app::widgets;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::scene::Scene;
use crate::scene::keys::{pair, vector};
use crate::scene::look::LookKind;

#[derive(Clone, Copy)]
enum Guide {
    Light,
    /// A corner of the crop, with the one opposite.
    Crop(Point),
    Pivot,
}

fn guides(session: &Session, scene: &Scene) -> Vec<(Guide, Point)> {
    let canvas = scene.canvas.bounds();
    match session.workspace.tab {
        Tab::Material if session.material().look.kind == LookKind::Cel => {
            let [x, y] = session.material().light().within(session.frame(), 0.0);
            // A light beyond the viewport is shown at its edge, where it can still be taken.
            let seen = session.viewport.visible().inset(-2.0 * session.grab());
            let within = |value: f64, low: f64, high: f64| value.max(low).min(high);
            vec![(
                Guide::Light,
                Point::new(within(x * canvas.x1, seen.x0, seen.x1), within(y * canvas.y1, seen.y0, seen.y1)),
            )]
        }
        Tab::Export => {
            let Rect { x0, y0, x1, y1 } = scene.export.region(&scene.canvas);
            let corners = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
            let camera = scene.canvas_from_picture(session.transport.output);
            let crop = (0..4)
                .filter(|_| scene.export.crop.is_some())
                .map(|i| (Guide::Crop(corners[(i + 2) % 4]), camera * corners[i]));
            crop.chain(scene.export.atlas.pivot.map(|pivot| (Guide::Pivot, vector(pivot).to_point()))).collect()
        }
        _ => Vec::new(),
    }
}

pub fn grab(session: &Session, touch: Touch) -> Option<Press> {
    let near = |(_, at): &(Guide, Point)| at.distance(touch.at) <= 1.6 * session.grab();
    let (guide, _) = guides(session, session.settled()).into_iter().find(near)?;
    let (moment, output) = (session.moment(), session.transport.output);
    Some(Press::drag(move |session, Touch { at, .. }| match guide {
        Guide::Light => {
            let canvas = session.settled().canvas.bounds();
            let light = pair((at.x / canvas.x1, at.y / canvas.y1).into());
            Action::Propose(session.change_material("Light", move |material| material.light_mut().set(moment, light)))
        }
        Guide::Crop(opposite) => Action::propose("Crop", move |scene| {
            let crop = Rect::from_points(opposite, scene.canvas_from_picture(output).inverse() * at).round();
            scene.export.crop = Some([crop.x0, crop.y0, crop.width().max(1.0), crop.height().max(1.0)]);
        }),
        Guide::Pivot => {
            Action::propose("Pivot", move |scene| scene.export.atlas.pivot = Some(pair(at.to_vec2().round())))
        }
    }))
}

pub fn paint(overlay: &Overlay, session: &Session) {
    for (guide, at) in guides(session, session.scene()) {
        match guide {
            Guide::Light => {
                let centre = overlay.on_screen(at);
                overlay.painter.circle(centre, 1.6 * theme::GRAB, theme::WELL, (1.0, theme::KEY));
                widgets::paint_icon(&overlay.painter, centre, Icon::Sun, 17.0, theme::KEY);
            }
            Guide::Crop(_) => overlay.square_handle(at, theme::BRIGHT),
            Guide::Pivot => overlay.cross(at, theme::KEY),
        }
    }
}
