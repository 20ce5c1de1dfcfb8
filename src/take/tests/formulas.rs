use std::f32::consts::TAU;

use super::*;

#[test]
fn a_drop_falls_freely_and_keeps_its_shape() {
    let take = take(json!({ "canvas": { "fps": 120 }, "elements": [body(disc(240.0, 60.0, 40.0))] }), 55);
    let (first, last, seconds) = (&take[0], &take[54], 0.45);
    assert_near(mean(last, velocity).y, 2000.0 * seconds, 0.1);
    assert_near(mean(last, at).y - mean(first, at).y, 1000.0 * seconds * seconds, 4.5);
    let centre = mean(last, at);
    assert_near(quantile(last, 1.0, |particle| at(particle).distance(centre)), 40.0, 1.0);
}

#[test]
fn liquid_slides_down_a_ramp_without_friction() {
    let solid = json!({ "kind": "obstacle", "path": "M0 100 L480 340 V360 H0 Z" });
    let thin = json!({ "kind": "obstacle", "path": "M0 105 L480 345", "thickness": 1 });
    for ramp in [solid, thin] {
        let take = take(
            json!({ "liquids": [{ "viscosity": 0 }], "elements": [ramp, body("M60 130 L140 170 L152 146 L72 106 Z")] }),
            12,
        );
        let (downhill, seconds) = (Vec2::new(2.0, 1.0).normalize(), 11.0 / 24.0);
        assert_near(mean(&take[11], velocity).dot(downhill) / (2000.0 * downhill.y * seconds), 1.0, 0.05);
    }
}

/// Lamb's dispersion relation for the first mode of a tank: ω² = g k tanh(k h).
#[test]
fn a_tank_sloshes_at_its_natural_period() {
    let surface: Vec<Vec2> =
        (0..=48).map(|i| Vec2::new(10.0 * i as f32, 210.0 - 12.0 * (TAU * i as f32 / 96.0).cos())).collect();
    let take = take(json!({ "liquids": [{ "viscosity": 0 }], "elements": [body(line(&surface))] }), 72);
    let k = TAU / 960.0;
    let period = TAU / (2000.0 * k * (k * 150.0).tanh()).sqrt();
    assert_near(period_of(take.iter().map(|record| mean(record, at).x - 240.0)) / period, 1.0, 0.01);
}

/// Rayleigh's second mode: ω² = 6 σ / (ρ R³).
#[test]
fn a_drop_rings_at_its_natural_period() {
    let drop = body(ellipse(240.0, 180.0, 55.0, 50.0 / 1.1));
    let take = take(
        json!({ "world": { "gravity": [0, 0], "cell": 4 }, "liquids": [{ "tension": 5 }], "elements": [drop] }),
        48,
    );
    let oblateness = |record: &Record| {
        mean(record, |particle| (at(particle) - Vec2::new(240.0, 180.0)).powf(2.0)).dot(Vec2::new(1.0, -1.0))
    };
    assert_near(
        period_of(take.iter().map(oblateness)) / (TAU * (50.0f32.powi(3) / (6.0 * 500_000.0)).sqrt()),
        1.0,
        0.08,
    );
}

fn period_of(signal: impl Iterator<Item = f32>) -> f32 {
    let signal: Vec<f32> = signal.collect();
    let pairs = signal.windows(2).enumerate().filter(|(_, pair)| pair[0] * pair[1] < 0.0);
    let crossings: Vec<f32> = pairs.map(|(i, pair)| i as f32 + pair[0] / (pair[0] - pair[1])).collect();
    (crossings[2] - crossings[0]) / 24.0
}

/// Huppert's viscous current: x = 1.411 (g A³ t / 3ν)^(1/5), with A the area on one side.
#[test]
fn thick_liquid_spreads_as_a_viscous_current() {
    let take = take(
        json!({ "world": { "cell": 3 }, "liquids": [{ "viscosity": 7.5 }], "elements": [body(rect(0.0, 300.0, 70.0, 360.0))] }),
        97,
    );
    let front = 1.411 * (2000.0 * 4200f32.powi(3) * 4.0 / (3.0 * 12_700.0)).powf(0.2);
    assert_near(quantile(&take[96], 0.998, |particle| at(particle).x) / front, 1.0, 0.08);
}

#[test]
fn each_step_of_the_viscosity_dial_calms_a_splash_more() {
    let liveliness = |dial: Value| {
        let take = take(
            json!({ "liquids": [{ "viscosity": dial }], "elements": [body(rect(0.0, 200.0, 120.0, 360.0))] }),
            120,
        );
        take[72..].iter().map(|record| mean(record, |particle| velocity(particle).powf(2.0)).element_sum()).sum::<f32>()
    };
    let energies = [0.0, 1.0, 4.0, 5.0, 6.5].map(|dial| liveliness(json!(dial)));
    assert!(energies.is_sorted_by(|thin, thick| thin > thick), "{energies:?}");
    assert!(liveliness(keys(&[(24, json!(1)), (48, json!(8))])) < 0.1 * energies[1]);
}
