//! The tool that edits the nodes of a line.

use egui::Key;
use kurbo::Point;

use crate::app::gesture::hit::under;
use crate::app::gesture::{Press, Touch};
use crate::app::session::workspace::Tool;
use crate::app::session::{Action, Change, Session};
use crate::app::tool_ui::{Cursor, Options, ToolUi};
use crate::app::viewer::Viewer;
use crate::app::widgets::overlay::Overlay;
use crate::app::widgets::theme::{self, Icon};
use crate::edit::reshape::PosedMut;
use crate::evaluated::Posed;
use crate::geom::nodes::{self, Chain};
use crate::scene::element::ElementId;

pub const TOOL: ToolUi = ToolUi::new(
    Tool::NODES,
    Icon::Spline,
    "Drag a node or handle. Double-click a line to add a node, a node for a corner. Ctrl+click removes.",
    start,
)
.key(Key::A)
.options(Options::Selection)
.cursor(Cursor::Arrow)
.painting(paint);

pub fn chains_of(session: &Session, element: Posed) -> Vec<Chain> {
    element.line(session.frame()).map_or_else(Vec::new, |line| nodes::chains(&line))
}

pub fn set_chains(session: &Session, label: &str, id: &ElementId, chains: &[Chain]) -> Change {
    let (moment, line) = (session.moment(), nodes::curves(chains));
    let before = session.evaluated_settled().clone();
    Change::of_element(label, id, move |element| {
        let moment = moment.for_element(element);
        PosedMut::new(element, &before).set_line(moment, &line);
    })
}

/// A node, or one of its two handles.
#[derive(Clone, Copy)]
struct Grip {
    chain: usize,
    node: usize,
    side: Option<usize>,
    at: Point,
}

/// Each node comes before its handles, so it wins where they lie on it.
fn grips(chains: &[Chain]) -> impl Iterator<Item = Grip> {
    chains.iter().enumerate().flat_map(|(chain, Chain { nodes, .. })| {
        nodes.iter().enumerate().flat_map(move |(index, node)| {
            [(None, node.at), (Some(0), node.handles[0]), (Some(1), node.handles[1])].map(|(side, at)| Grip {
                chain,
                node: index,
                side,
                at,
            })
        })
    })
}

fn start(session: &Session, touch: Touch) -> Option<Press> {
    let (scene, gap) = (session.evaluated_settled(), |grip: &Grip| grip.at.distance(touch.at));
    let gripped = session.selected(scene).filter(|element| !element.common.locked).find_map(|element| {
        let nearest = grips(&chains_of(session, element)).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.filter(|grip| gap(grip) <= session.grab()).map(|grip| (element, grip))
    });
    let Some(element) = gripped.map(|(element, _)| element).or_else(|| under(session, scene, touch.at)) else {
        return Some(Press::only(Action::select([])));
    };
    let press = press_on(session, element, gripped.map(|(_, grip)| grip), touch).unwrap_or_default();
    Some(press.after([Action::select([element.id.clone()]), Action::Pause]))
}

fn press_on(session: &Session, element: Posed, grip: Option<Grip>, touch: Touch) -> Option<Press> {
    let mut chains = chains_of(session, element);
    let label = match grip {
        Some(Grip { chain, node, side: None, .. }) if touch.held.command => {
            chains[chain].remove(node);
            "Remove a node"
        }
        Some(Grip { chain, node, side: None, .. }) if touch.is_double => {
            chains[chain].toggle_corner(node);
            "Corner or curve"
        }
        Some(grip) => return Some(drag_grip(element.id.clone(), chains, grip)),
        None => {
            let spot =
                nodes::nearest(&chains, touch.at).filter(|spot| touch.is_double && spot.distance <= session.grab())?;
            chains[spot.chain].insert(spot.place);
            "Add a node"
        }
    };
    Some(Press::only(Action::Propose(set_chains(session, label, &element.id, &chains))))
}

fn drag_grip(id: ElementId, chains: Vec<Chain>, grip: Grip) -> Press {
    Press::drag(move |session, touch| {
        let (mut chains, to) = (chains.clone(), grip.at + (touch.at - touch.from));
        let node = &mut chains[grip.chain].nodes[grip.node];
        match grip.side {
            None => node.move_to(to),
            Some(side) => node.move_handle(side, to, !touch.held.shift),
        }
        Action::Propose(set_chains(session, "Move a node", &id, &chains))
    })
}

fn paint(overlay: &Overlay, session: &Session, _: &Viewer, _: Option<Point>) {
    let chains = session
        .selected(session.evaluated())
        .filter(|element| !element.common.locked)
        .flat_map(|element| chains_of(session, element));
    for node in chains.flat_map(|chain| chain.nodes) {
        for handle in node.handles.into_iter().filter(|&handle| handle != node.at) {
            overlay.line(&[node.at, handle], (1.0, theme::ACCENT));
            overlay.round_handle(handle, theme::ACCENT);
        }
        overlay.square_handle(node.at, theme::BRIGHT);
    }
}
