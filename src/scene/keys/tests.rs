use super::*;

fn keyed(ease: Ease, keys: &[(Frame, f64)]) -> Keyed<f64> {
    Keyed::from_keys(Vec::from_iter(keys.iter().map(|&(frame, value)| Key { frame, value, ease })))
}

#[test]
fn smooth_keys_rest_at_the_ends_pass_through_the_middle_and_never_overshoot() {
    let value = keyed(Ease::Smooth, &[(1, 0.0), (3, 90.0), (30, 100.0), (34, 20.0)]);
    let samples: Vec<f64> = (0..=3000).map(|i| value.at(f64::from(i) / 100.0)).collect();
    assert!(samples.windows(2).all(|pair| pair[0] <= pair[1] && pair[1] <= 100.0));
    assert!(value.at(1.001) < 1e-3 && value.at(33.999) - 20.0 < 1e-3);
    assert!((value.at(3.001) - value.at(2.999)) / 0.002 > 0.5);
    assert_eq!((value.at(-5.0), value.at(3.0), value.at(99.0)), (0.0, 90.0, 20.0));
}

#[test]
fn linear_hold_and_bezier_follow_their_formulas() {
    let keys = [(1, 10.0), (5, 30.0)];
    assert_eq!(keyed(Ease::Linear, &keys).at(2.0), 15.0);
    assert_eq!(keyed(Ease::Hold, &keys).within(4, 1.0), 10.0);
    assert_eq!(keyed(Ease::Hold, &keys).at(5.0), 30.0);
    let squared = keyed(Ease::Bezier([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0 / 3.0]), &keys);
    assert!((squared.at(3.0) - 15.0).abs() < 1e-9);
}

#[test]
fn a_new_key_differs_from_the_key_before_it() {
    let before = keyed(Ease::Linear, &[(1, 0.0), (10, 5.0)]);
    let after = keyed(Ease::Linear, &[(1, 0.0), (10, 5.0), (20, 9.0)]);
    assert_eq!(before.first_difference(&after, 1), Some(10));
    assert_eq!(Keyed::Fixed(4.0).first_difference(&keyed(Ease::Smooth, &[(7, 4.0)]), 1), None);
}

#[test]
fn a_copy_shares_its_keys_until_it_is_changed() {
    let original = keyed(Ease::Linear, &[(1, 0.0), (10, 5.0)]);
    let mut copy = original.clone();
    assert!(std::ptr::eq(original.keys(), copy.keys()));
    copy.put_value(10, 7.0);
    assert_eq!((original.at(10.0), copy.at(10.0)), (5.0, 7.0));
}
