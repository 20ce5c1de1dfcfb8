//! Particle sketches, made from nothing.

use super::*;
use crate::scene::keys::Keyed;
use crate::scene::kinds::particles::{Behaviour, Born, Effect, Emitter, Integrator, ParticleShape};

impl Desk {
    fn with_particle_panel() -> Self {
        let mut desk = Self::with(&[]);
        // An emitter has more settings than the usual window shows at once.
        desk.harness.set_size(egui::vec2(1280.0, 2200.0));
        desk.rest();
        desk.click("Sketch tab");

        desk
    }

    fn emitter(&self, name: &str) -> Box<Emitter> {
        let Kind::Emitter(emitter) = self.element(name).kind else { panic!("{name} is no emitter") };
        emitter
    }

    fn particles_on(&mut self, frame: Frame) -> crate::sketch::particles::Record {
        self.go_to(frame);
        self.picture();
        self.viewer().record(frame).unwrap().particle_systems.clone()
    }
}

#[test]
fn a_firework_is_made_from_nothing_saved_and_exported_as_its_own_pass() {
    let mut desk = Desk::with_particle_panel();
    desk.in_one_step(|desk| desk.draw(&[(160.0, 170.0)]));
    assert!(desk.session().transport.playing);
    desk.key(Key::Home);
    desk.in_one_step(|desk| desk.choose("Start from", "Rockets"));
    desk.enter("Velocity y", "-350");
    desk.enter("Life", "0.3");
    desk.click("Death");
    assert_eq!((desk.emitter("burst").born, desk.emitter("burst").of.as_str()), (Born::Death, "emitter"));
    desk.enter("Outward", "200");
    desk.choose("Integrator", "Runge-Kutta 4");
    assert_eq!(desk.scene().world.particles.integrator, Integrator::Rk4);
    assert_eq!(desk.particles_on(14).count(), 70);
    assert!(desk.has("70 particles now") && !desk.has("Energy plot, 0 frames"));
    let shown = painted(&desk.picture());

    desk.chord(CTRL, Key::S);
    assert_eq!(Scene::load(&desk.folder.path().join("shot.plash")).unwrap().elements, desk.scene().elements);
    desk.click("Export tab");
    desk.click("Pass particles");
    desk.enter("Frames", "13-14");
    desk.click("Export now");
    desk.wait_until(|desk| desk.has("Exported 4 files"));
    let pass = image::open(desk.folder.path().join("exports/shot/shot.particles.0014.png")).unwrap().into_rgba8();
    assert!(shown > 2000 && pass.pixels().filter(|pixel| pixel[3] > 0).count() > 2000);
}

#[test]
fn each_tool_draws_its_sketch_in_one_step() {
    let mut desk = Desk::with_particle_panel();
    let ring = [(40.0, 40.0), (140.0, 40.0), (140.0, 140.0), (40.0, 140.0)];
    for tool in ["Emitter", "Beads on a wire", "Flock", "Crowd"] {
        desk.click(tool);
        desk.in_one_step(|desk| desk.draw(&ring));
        desk.key(Key::Home);
    }
    assert_eq!(desk.names(), ["emitter", "beads", "flock", "crowd"]);
    let emitters: Vec<_> = desk.names().iter().map(|name| desk.emitter(name)).collect();
    assert!(emitters.iter().all(|emitter| emitter.path.is_some()) && emitters[1].born == Born::Wire);
    assert!(matches!((&emitters[2].behaviour, &emitters[3].behaviour), (Behaviour::Flock(_), Behaviour::Crowd(_))));

    let forces = [
        ("Crowd's goal", PLAIN, Effect::Goal),
        ("Attractor, repulsor or vortex", PLAIN, Effect::Attract),
        ("Attractor, repulsor or vortex", SHIFT, Effect::Repel),
        ("Attractor, repulsor or vortex", CTRL, Effect::Vortex),
        ("Wind on particles", PLAIN, Effect::Wind),
    ];
    for (tool, held, effect) in forces {
        desk.click(tool);
        desk.in_one_step(|desk| desk.draw_holding(held, &[(240.0, 90.0), (280.0, 90.0)]));
        let Kind::Force(force) = desk.scene().elements.last().unwrap().kind.clone() else { panic!("{tool}") };
        assert_eq!((force.effect, force.at), (effect, Keyed::Fixed([240.0, 90.0])));
    }
    assert!(desk.particles_on(4).swarms.iter().all(|swarm| !swarm.particles.is_empty()));
}

#[test]
fn every_recipe_makes_a_valid_emitter_whose_settings_can_be_keyed_and_thrown() {
    let mut desk = Desk::with_particle_panel();
    desk.draw(&[(60.0, 150.0), (260.0, 150.0)]);
    desk.key(Key::Home);
    for recipe in
        ["Snow", "Balls", "Rockets", "Stars", "Clumps", "Flock", "Crowd", "Beads", "Spray", "Bubbles", "Sparks"]
    {
        desk.in_one_step(|desk| desk.choose("Start from", recipe));
    }
    desk.in_one_step(|desk| desk.click("Key Each second"));
    desk.in_one_step(|desk| desk.choose("Drawn as", "Sparkles"));
    desk.in_one_step(|desk| desk.click("Add a row of colours"));
    desk.enter("Velocity y", "-400");
    desk.key(Key::V);
    desk.in_one_step(|desk| desk.draw(&[(160.0, 70.0), (200.0, 70.0)]));
    let emitter = desk.emitter("emitter");
    assert_eq!(
        (emitter.per_second.keys().len(), emitter.look.shape, emitter.look.colors.iter().flatten().count()),
        (1, ParticleShape::Star, 2)
    );
    assert!((emitter.velocity.first()[0] - 200.0).abs() < 5.0);

    for secondary in ["Impact", "Trail"] {
        desk.click(secondary);
    }
    assert_eq!((desk.emitter("splash").of.as_str(), desk.emitter("glitter").of.as_str()), ("emitter", "splash"));
}

#[test]
fn a_stroke_through_a_flock_leads_it_and_is_not_called_dry() {
    let mut desk = Desk::with_particle_panel();
    desk.click("Flock");
    desk.draw(&[(40.0, 60.0), (100.0, 60.0), (100.0, 120.0), (40.0, 120.0)]);
    desk.key(Key::B);
    desk.draw(&[(30.0, 90.0), (300.0, 90.0)]);
    let stroke = desk.element("stroke").id;
    assert!(!desk.stroke("stroke").feed && desk.particles_on(2).holding.contains(&stroke.key()));
    desk.particles_on(20);
    assert!(!desk.viewer().is_dry(&stroke));
}
