//! Draws bones and skins, in the order of the scene's list.

use kurbo::{BezPath, Circle, Point, Shape, Stroke, StrokeOpts};

use super::warp::Warp;
use super::{Layer, Mark, Subject, cel};
use crate::assets::Pictures;
use crate::assets::picture::Picture;
use crate::evaluated::Posed;
use crate::geom::mesh::Mesh;
use crate::scene::Frame;
use crate::scene::kinds::Kind;
use crate::scene::kinds::rig::{Bone, Paint, Skin};

/// The radius of the pin that shows at a bone's joint, and of the rod that it slides on, over its thickness.
const PIN: f64 = 0.16;
/// About this many points carry a picture.
const MESH_POINTS: f64 = 1200.0;
/// How far the outline of a bar or a pin may stray, in pixels.
const TOLERANCE: f64 = 0.05;

/// Those that are painted in `front` of the liquid, or else those behind it.
pub fn draw(subject: &Subject, pictures: &Pictures, front: bool) -> Vec<Layer> {
    let (scene, frame) = (subject.scene, subject.frame);
    let mut layers = Vec::new();
    for element in scene.posed_elements().filter(|element| element.is_active(frame)) {
        match &element.kind {
            Kind::Bone(bone) if bone.visible && bone.paint.front == front => {
                layers.extend(draw_bone(subject, element, bone));
            }
            Kind::Skin(skin) if skin.visible && skin.paint.front == front => {
                layers.extend(draw_skin(subject, element, skin, pictures));
            }
            _ => {}
        }
    }
    layers.retain(|layer| !layer.marks.is_empty());
    cel::match_pixel_art(layers, scene, frame)
}

/// A picture has its own tones, and gets a line only if the skin asks for one.
fn draw_skin(subject: &Subject, element: Posed, skin: &Skin, pictures: &Pictures) -> Vec<Layer> {
    let outline = element.outline(subject.frame);
    let [fill, shadow, rim, line] = cel::prop(subject, element.title(), &outline, &skin.paint);
    let picture = skin.picture.as_ref().and_then(|file| pictures.get(file));
    match picture.and_then(|picture| warp(element, skin, picture, subject.frame)) {
        Some(warp) => {
            let printed = Layer { marks: vec![Mark::Warped(warp)], ..fill };
            [printed].into_iter().chain(skin.paint.line.map(|_| line)).collect()
        }
        None => vec![fill, shadow, rim, line],
    }
}

fn warp(element: Posed, skin: &Skin, picture: &Picture, frame: Frame) -> Option<Warp> {
    let (path, placement) = (skin.path.first(), element.canvas_from_drawn(frame, 0.0));
    let bounds = path.bounds();
    let Mesh { points, triangles } =
        Mesh::fill(path.curves(), (path.curves().area().abs() / MESH_POINTS).sqrt().max(1.0));
    let source =
        |point: &Point| Point::new((point.x - bounds.x0) / bounds.width(), (point.y - bounds.y0) / bounds.height());
    let places = element.skinned(frame, 0.0)?.places(points.iter().copied());
    let places = places.into_iter().map(|place| placement * place).collect();
    Some(Warp { picture: picture.clone(), sources: points.iter().map(source).collect(), places, triangles })
}

/// A rounded bar, on a pin or on a rod.
fn draw_bone(subject: &Subject, element: Posed, bone: &Bone) -> Vec<Layer> {
    let frame = subject.frame;
    let thickness = bone.thickness.within(frame, 0.0) * element.scale(frame, 0.0);
    let bar = |line: BezPath, width: f64| kurbo::stroke(line, &Stroke::new(width), &StrokeOpts::default(), TOLERANCE);
    let part = |shape: BezPath, paint: &Paint| cel::prop(subject, element.title(), &shape, paint);
    let body = part(bar(element.outline(frame), thickness), &bone.paint);
    let joint = element.anchor(frame);
    if bone.slide.is_some() {
        let home = element.carriage(frame) * element.own_placement(frame, 0.0) * element.pivot(frame, 0.0);
        [part(bar(kurbo::Line::new(home, joint).to_path(TOLERANCE), 2.0 * PIN * thickness), &bone.paint), body].concat()
    } else {
        [body, part(Circle::new(joint, PIN * thickness).to_path(TOLERANCE), &bone.paint)].concat()
    }
}
