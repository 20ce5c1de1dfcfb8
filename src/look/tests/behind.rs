//! The cut between the liquid behind the character and that in front.

use kurbo::Circle;

use super::*;
use crate::directing::Trail;

#[test]
fn the_cut_goes_round_drops_and_a_body_swallows_the_other_sides_spray() {
    let stroke = json!({ "kind": "stroke", "id": 1, "path": "M0 0 H9", "behind": [[0, 0.5]] });
    let scene = scene_of(json!({ "elements": [stroke] }));
    let key = scene.elements[0].id.key();
    let from = |share: f32, particles: Vec<Particle>| {
        particles.into_iter().map(move |particle| Particle { trail: Trail::new(key, share), ..particle })
    };
    let (clump, lone) = (Circle::new((300.0, 340.0), 9.0), Circle::new((400.0, 250.0), 18.0));
    let (back, front) = (Rect::new(100.0, 300.0, 500.0, 380.0), Rect::new(500.0, 300.0, 900.0, 380.0));
    let strand = from(0.2, filling(back)).filter(|one| !clump.contains(position(one))).chain(from(0.7, filling(front)));
    // A few strays from behind ride in the drop.
    let drop = from(0.7, filling(lone)).chain(from(0.2, filling(Circle::new((410.0, 250.0), 4.0))));
    let region = drawn(&scene, strand.chain(from(0.7, filling(clump))).chain(drop).collect()).behind.unwrap();

    let behind = |shape: Rect| filling(shape).iter().filter(|one| region.contains(position(one))).count();
    let back = Rect { x1: 490.0, ..back }.inset(4.0);
    assert_eq!(behind(back), filling(back).len());
    assert_eq!(behind(Rect { x0: 504.0, ..front }.inset(4.0)), 0);
    assert!(filling(lone).iter().all(|one| !region.contains(position(one))));
}
