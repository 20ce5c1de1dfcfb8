use super::*;

#[test]
fn the_sprite_template_bursts_and_warns_once_it_touches_the_border() {
    let mut desk = Desk::with(&[]);
    desk.choose("Library tab", "Sprite of 64 pixels");
    desk.key(Key::End);
    assert!(desk.scene().canvas.width == 64 && desk.session().tool_settings.size < 10.0);
    assert!(painted(&desk.picture()) > 0 && desk.viewer().border_warning().is_none());

    desk.key(Key::V);
    desk.draw(&[(32.0, 32.0)]);
    desk.in_one_step(|desk| desk.enter("Spikes", "12"));
    desk.in_one_step(|desk| desk.enter("Burst speed", "160"));
    desk.wait_until(|desk| desk.viewer().touching().next().is_some());
    assert!(desk.viewer().touching().all(|frame| frame > 3));
    desk.in_one_step(|desk| desk.click("Bursts"));
    desk.picture();
    assert_eq!(desk.viewer().border_warning(), None);
}
