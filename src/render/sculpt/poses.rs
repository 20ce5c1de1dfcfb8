//! Closes the last few pixels between posed liquid and its drawing.

use crate::evaluated::Evaluated;
use crate::evaluated::key_poses::KeyPose;
use crate::geom::path::Path;
use crate::geom::polyline::Polyline;
use crate::scene::kinds::Kind;
use crate::scene::notes::correction::Correction;
use crate::scene::notes::sculpt::Sculpt;
use crate::scene::{Frame, Material, Scene};

/// The surface is taken from this many cells away. Where it is further, something else has had its way.
const REACH: f64 = 2.0;
/// It eases out over this many frames. It has no ease in, which would make earlier pictures wait for the pose's record
/// and change with it.
const AFTER: Frame = 2;

/// An edge for each pose of liquid, on its frame. A gas has none: its tongues and lobes stand out of the drawn line by
/// design, and would be seen to flatten for that one frame.
pub fn edges(scene: &Scene) -> Vec<Sculpt> {
    if !scene.elements.iter().any(|element| matches!(element.kind, Kind::Pose(_))) {
        return Vec::new();
    }
    let made = |pose: &KeyPose| &scene.materials[pose.material.unwrap_or(0)];
    let edge = |pose: &KeyPose| {
        let is_named = pose.material.is_some() || scene.materials.iter().any(Material::is_gas);
        let material = is_named.then(|| made(pose).name.clone());
        let correction = Correction { before: 0, after: AFTER, material, ..Correction::on(pose.frame) };
        let outline = Polyline::new(pose.line.points.clone(), true).to_curves();
        Sculpt::edge(correction, Path::exact(outline), REACH * scene.world.cell)
    };
    Evaluated::new(scene.clone()).key_poses().iter().filter(|pose| !made(pose).is_gas()).map(edge).collect()
}
