//! The tools that change a line: its nodes, a stretch of it, or its width and speed.

use egui::Align2;
use kurbo::{BezPath, Point};

use super::ink::Ink;
use super::select::{line_under, under};
use super::trace::Trace;
use crate::app::course::Course;
use crate::app::editor::Editor;
use crate::app::pad::{Gesture, Started, Touch, dragging};
use crate::app::{theme, widgets};
use crate::geom::nodes::{self, Chain};
use crate::scene::Scene;
use crate::scene::element::{Element, ElementId};
use crate::scene::kinds::Kind;

/// How far along a stroke a drag of its width or speed is felt, as a share of its length.
const SWELL_REACH: f64 = 0.2;
/// How far from the line the speed's band lies where the factor is 1, in grabs.
const SPEED_BAND: f64 = 4.0;

fn chains_of(editor: &Editor, element: &Element) -> Vec<Chain> {
    element.line(editor.transport.frame).map_or_else(Vec::new, |line| nodes::chains(&line))
}

fn propose_line(editor: &mut Editor, label: &str, id: &ElementId, line: &BezPath) {
    let moment = editor.moment();
    editor.propose(label, |scene| {
        scene.element_mut(id).into_iter().for_each(|element| element.set_line(moment.for_element(element), line));
    });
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

pub fn start_on_nodes(editor: &mut Editor, touch: Touch) -> Started {
    let (scene, grab) = (editor.settled(), editor.camera.grab());
    let gap = |grip: &Grip| grip.at.distance(touch.at);
    let gripped = editor.selected(&scene).filter(|element| !element.common.locked).find_map(|element| {
        let nearest = grips(&chains_of(editor, element)).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        nearest.filter(|grip| gap(grip) <= grab).map(|grip| (element, grip))
    });
    let Some(element) = gripped.map(|(element, _)| element).or_else(|| under(editor, &scene, touch.at)) else {
        editor.select([]);
        return None;
    };
    let (id, mut chains) = (element.id.clone(), chains_of(editor, element));
    editor.select([id.clone()]);
    editor.transport.playing = false;
    let label = match gripped {
        Some((_, Grip { chain, node, side: None, .. })) if touch.held.command => {
            chains[chain].remove(node);
            "Remove a node"
        }
        Some((_, Grip { chain, node, side: None, .. })) if touch.is_double => {
            chains[chain].toggle_corner(node);
            "Corner or curve"
        }
        Some((_, grip)) => return drag_grip(id, chains, grip),
        None => {
            let spot = nodes::nearest(&chains, touch.at).filter(|spot| touch.is_double && spot.distance <= grab)?;
            chains[spot.chain].insert(spot.place);
            "Add a node"
        }
    };
    propose_line(editor, label, &id, &nodes::curves(&chains));
    None
}

fn drag_grip(id: ElementId, chains: Vec<Chain>, grip: Grip) -> Started {
    dragging(move |editor, touch| {
        let (mut chains, to) = (chains.clone(), grip.at + (touch.at - touch.from));
        let node = &mut chains[grip.chain].nodes[grip.node];
        match grip.side {
            None => node.move_to(to),
            Some(side) => node.move_handle(side, to, !touch.held.shift),
        }
        propose_line(editor, "Move a node", &id, &nodes::curves(&chains));
    })
}

pub fn paint_nodes(ink: &Ink, editor: &Editor, scene: &Scene) {
    let chains = editor.selected(scene).filter(|element| !element.common.locked).flat_map(|e| chains_of(editor, e));
    for node in chains.flat_map(|chain| chain.nodes) {
        for handle in node.handles.into_iter().filter(|&handle| handle != node.at) {
            ink.line(&[node.at, handle], (1.0, theme::ACCENT));
            ink.round_handle(handle, theme::ACCENT);
        }
        ink.square_handle(node.at, theme::BRIGHT);
    }
}

#[derive(Default)]
pub struct Redraw(Trace);

impl Gesture for Redraw {
    fn note(&mut self, touch: Touch) {
        self.0.add(touch);
    }

    fn drag(&mut self, editor: &mut Editor, touch: Touch) {
        let (scene, reach) = (editor.settled(), 2.5 * editor.camera.grab());
        let patch = self.0.curves(editor, false, |end| end);
        let redrawn = [touch.from, touch.at].into_iter().find_map(|end| {
            let element = line_under(editor, &scene, end, reach)?;
            let mut chains = chains_of(editor, element);
            let index = nodes::nearest(&chains, end)?.chain;
            chains[index] = chains[index].redrawn(&patch, reach)?;
            Some((element.id.clone(), nodes::curves(&chains)))
        });
        match redrawn {
            Some((id, line)) => {
                propose_line(editor, "Redraw", &id, &line);
                editor.select([id]);
            }
            None => _ = editor.document.history.withdraw(),
        }
    }

    fn lift(&mut self, editor: &mut Editor, touch: Touch) {
        if touch.is_drag && editor.scene() == editor.settled() {
            editor.notices.tell("Start or end on the line that you want to redraw.");
        }
    }

    fn has_trail(&self) -> bool {
        true
    }
}

/// How far from the line a factor of 1 is shown.
fn band(editor: &Editor, course: &Course) -> f64 {
    match editor.toolbox.swell_speed {
        true => SPEED_BAND * editor.camera.grab(),
        false => course.plain_radius(editor.transport.frame),
    }
}

fn factor(editor: &Editor, course: &Course, share: f64) -> f64 {
    if editor.toolbox.swell_speed { course.stroke.speed_along.at(share) } else { course.stroke.width_along.at(share) }
}

/// The stroke whose band is under `point`, and the share of its length there.
fn swell_under<'a>(editor: &Editor, scene: &'a Scene, point: Point) -> Option<(&'a Element, Course<'a>, f64)> {
    let candidates = super::select::within_reach(scene).flat_map(|element| {
        Course::all(element, editor.transport.frame).into_iter().filter_map(move |course| {
            let (share, gap) = course.nearest(point);
            let reach = band(editor, &course) * factor(editor, &course, share) + 2.0 * editor.camera.grab();
            (gap <= reach).then_some((gap, (element, course, share)))
        })
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

pub fn start_swell(editor: &mut Editor, touch: Touch) -> Started {
    let scene = editor.settled();
    let (element, course, share) = swell_under(editor, &scene, touch.at)?;
    let (id, (place, heading), band) = (element.id.clone(), course.at(share), band(editor, &course));
    let (was, is_speed) = (factor(editor, &course, share), editor.toolbox.swell_speed);
    editor.select([id]);
    dragging(move |editor, touch| {
        let [from, to] = [touch.from, touch.at].map(|point| heading.cross(point - place).abs() / band);
        editor.propose_for_selection(if is_speed { "Speed along" } else { "Width along" }, |element, _| {
            if let Kind::Stroke(stroke) = &mut element.kind {
                let profile = if is_speed { &mut stroke.speed_along } else { &mut stroke.width_along };
                *profile = profile.pulled(share, was + to - from, SWELL_REACH);
            }
        });
    })
}

/// The edges of the band on each selected stroke, and its value under the pen.
pub fn paint_swell(ink: &Ink, editor: &Editor, scene: &Scene, pen: Option<Point>) {
    let edges = |course: &Course, share: f64| {
        let (place, heading) = course.at(share);
        let arm = heading.turn_90() * band(editor, course) * factor(editor, course, share);
        [place - arm, place + arm]
    };
    for course in editor.selected(scene).flat_map(|element| Course::all(element, editor.transport.frame)) {
        for side in 0..2 {
            let edge: Vec<Point> = course.shares(ink.camera.grab()).map(|share| edges(&course, share)[side]).collect();
            ink.line(&edge, (1.0, theme::ACCENT));
        }
    }
    if let Some((_, course, share)) = pen.and_then(|pen| swell_under(editor, scene, pen)) {
        let ends = edges(&course, share);
        ink.line(&ends, (1.0, theme::BRIGHT));
        ends.into_iter().for_each(|end| ink.round_handle(end, theme::BRIGHT));
        let text = format!("{:.0}%", 100.0 * factor(editor, &course, share));
        widgets::paint_tag(
            &ink.painter,
            ink.camera.on_screen(course.at(share).0),
            Align2::CENTER_CENTER,
            &text,
            theme::BRIGHT,
        );
    }
}
