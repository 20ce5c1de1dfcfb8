use std::borrow::Cow;

use tempfile::TempDir;

use super::*;

fn folder_of(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    names.iter().for_each(|name| std::fs::write(folder.path().join(name), []).unwrap());
    folder
}

/// The numbers shown on the first six frames, and the notice.
fn played(reference: &Reference, folder: &TempDir) -> (Vec<u64>, String) {
    let footage = Footage::find(reference, folder.path()).unwrap();
    let numbers = (1..=6).map(|frame| split_number(footage.file(reference, frame)).unwrap().1);
    (numbers.collect(), footage.gaps().unwrap_or_default())
}

#[test]
fn a_sequence_plays_by_number_and_holds_over_gaps_and_past_its_ends() {
    let folder = folder_of(&["v2 run_10.png", "v2 run_8.png", "v2 run_11.PNG", "v3 run_9.png", "v2 run_9.txt"]);
    let reference = Reference { frame_offset: 1, ..Reference::new("v2 run_10.png".into(), true) };
    let (numbers, notice) = played(&reference, &folder);
    assert_eq!(numbers, [8, 8, 8, 10, 11, 11]);
    assert!(notice.contains("missing v2 run_9.png;"), "{notice}");
    assert!(!choose(&folder.path().join("v3 run_9.png")).sequence);
}

#[test]
fn pictures_keep_their_frames_whichever_goes_missing_and_it_is_named() {
    let names = ["a.008.png", "a.009.png", "a.010.png", "a.011.png", "a.012.png"];
    for (gone, wanted) in [(0, [9, 9, 10, 11, 12, 12]), (1, [8, 8, 10, 11, 12, 12]), (3, [8, 9, 10, 10, 12, 12])] {
        let folder = folder_of(&names);
        let reference = choose(&folder.path().join(names[2]));
        assert_eq!(played(&reference, &folder), (vec![8, 9, 10, 11, 12, 12], String::new()));
        std::fs::remove_file(folder.path().join(names[gone])).unwrap();
        let (numbers, notice) = played(&reference, &folder);
        assert_eq!(numbers, wanted);
        assert!(notice.contains(&format!("missing {};", names[gone])), "{notice}");
    }
}

#[test]
fn a_sequence_on_twos_lacks_only_what_breaks_its_step() {
    let notice = |named: &str, names| played(&Reference::new(named.into(), true), &folder_of(names)).1;
    assert_eq!(notice("1.png", &["1.png", "3.png", "5.png"]), "");
    assert!(notice("13.png", &["1.png", "3.png", "9.png"]).contains("missing 5.png to 7.png, 11.png to 13.png;"));
}

/// Two pixels wide. The first stays green, and the second has a red of 0, 1, 2 and so on.
fn gif(hundredths: &[u16], repeat: Option<gif::Repeat>) -> Vec<u8> {
    let palette: Vec<u8> = (0..=254).flat_map(|red| [red, 0, 0]).chain([0, 255, 0]).collect();
    let mut encoder = gif::Encoder::new(Vec::new(), 2, 1, &palette).unwrap();
    repeat.into_iter().for_each(|repeat| encoder.set_repeat(repeat).unwrap());
    for (&delay, red) in hundredths.iter().zip(0..) {
        let (left, pixels) = if red == 0 { (0, vec![255, 0]) } else { (1, vec![red]) };
        let frame =
            gif::Frame { delay, left, width: 2 - left, height: 1, buffer: Cow::Owned(pixels), ..<_>::default() };
        encoder.write_frame(&frame).unwrap();
    }
    encoder.into_inner().unwrap()
}

/// The same pictures, each for a twelfth of a second.
fn apng(count: u8, plays: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_animated(count.into(), plays).unwrap();
    encoder.set_frame_delay(1, 12).unwrap();
    let mut writer = encoder.write_header().unwrap();
    (0..count).for_each(|red| writer.write_image_data(&[0, 255, 0, red, 0, 0]).unwrap());
    writer.finish().unwrap();
    bytes
}

#[test]
fn an_animated_file_plays_by_its_own_delays_as_many_times_as_it_says() {
    for (name, bytes, fps, wanted) in [
        ("a.gif", gif(&[4, 8, 4], Some(gif::Repeat::Infinite)), 25.0, [0, 1, 1, 2, 0, 1, 1, 2, 0]),
        ("a.gif", gif(&[4, 4, 4], Some(gif::Repeat::Finite(1))), 25.0, [0, 1, 2, 0, 1, 2, 2, 2, 2]),
        // A 24th of a second, in hundredths.
        ("a.gif", gif(&[4, 4, 5, 4, 4, 4, 4], None), 24.0, [0, 1, 2, 3, 4, 5, 6, 6, 6]),
        ("a.gif", gif(&[0, 1, 5], None), 20.0, [0, 0, 1, 1, 2, 2, 2, 2, 2]),
        ("a.png", apng(3, 0), 24.0, [0, 0, 1, 1, 2, 2, 0, 0, 1]),
        ("a1.png", apng(3, 1), 12.0, [0, 1, 2, 2, 2, 2, 2, 2, 2]),
    ] {
        let folder = folder_of(&["a2.png"]);
        std::fs::write(folder.path().join(name), bytes).unwrap();
        for sequence in [false, true] {
            let reference = Reference { frame_offset: 2, ..Reference::new(name.into(), sequence) };
            let footage = Footage::find(&reference, folder.path()).unwrap();
            let pictures: Vec<_> = (3..12).map(|frame| footage.picture(&reference, fps, frame).unwrap()).collect();
            assert_eq!(pictures.iter().map(|picture| picture[(1, 0)][0]).collect::<Vec<_>>(), wanted);
            assert!(footage.is_animated() && pictures.iter().all(|picture| picture[(0, 0)].0 == [0, 255, 0, 255]));
        }
    }
}

#[test]
fn still_gifs_are_a_sequence_and_a_damaged_animation_is_named() {
    let folder = folder_of(&[]);
    let whole = gif(&[4, 4, 4], None);
    for (name, bytes) in
        [("1.gif", &gif(&[4], None)[..]), ("2.gif", &gif(&[4], None)), ("cut.gif", &whole[..whole.len() - 4])]
    {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    assert_eq!(played(&Reference::new("1.gif".into(), true), &folder).0, [1, 2, 2, 2, 2, 2]);
    let cut = Reference::new("cut.gif".into(), false);
    let error = Footage::find(&cut, folder.path()).unwrap().picture(&cut, 24.0, 1).unwrap_err();
    assert!(error.to_string().contains("cut.gif"), "{error}");
}
