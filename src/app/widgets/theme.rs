//! Every colour and size of the window, named once.

use std::sync::Arc;

use egui::style::WidgetVisuals;
use egui::{Color32, Context, FontData, FontDefinitions, FontFamily, FontId, RichText, Stroke, TextStyle, vec2};

use crate::app::session::viewport;
use crate::scene::MaterialKind;
pub use lucide_icons::Icon;

pub const WELL: Color32 = Color32::from_rgb(0x15, 0x17, 0x1b);
pub const PANEL: Color32 = Color32::from_rgb(0x22, 0x25, 0x2b);
pub const RAISED: Color32 = Color32::from_rgb(0x32, 0x36, 0x3f);
pub const HOVERED: Color32 = Color32::from_rgb(0x42, 0x48, 0x54);
pub const RULE: Color32 = Color32::from_rgb(0x2c, 0x30, 0x38);
pub const TEXT: Color32 = Color32::from_rgb(0xdd, 0xe1, 0xe8);
pub const QUIET: Color32 = Color32::from_rgb(0x98, 0xa0, 0xae);
pub const BRIGHT: Color32 = Color32::WHITE;
pub const ACCENT: Color32 = Color32::from_rgb(0x4c, 0xb8, 0xf5);
pub const CHOSEN: Color32 = Color32::from_rgb(0x1f, 0x62, 0x94);
pub const KEY: Color32 = Color32::from_rgb(0xff, 0xcb, 0x52);
pub const WARNING: Color32 = Color32::from_rgb(0xff, 0xa9, 0x4d);
pub const SIMULATED: Color32 = Color32::from_rgb(0x4f, 0xb8, 0x86);
pub const FROZEN: Color32 = Color32::from_rgb(0xc4, 0xec, 0xff);
pub const BEHIND: Color32 = Color32::from_rgb(0xd9, 0xb3, 0xff);
pub const CORRECTION: Color32 = Color32::from_rgb(0xc6, 0xf0, 0x5a);
pub const MARKER: Color32 = Color32::from_rgb(0xf2, 0x8f, 0xc4);
pub const SHADE: Color32 = Color32::from_black_alpha(120);
/// The two squares that stand for a clear background.
pub const CHECKER: [Color32; 2] = [Color32::from_rgb(0x3a, 0x3e, 0x46), Color32::from_rgb(0x3f, 0x43, 0x4b)];
pub const PAST: Color32 = Color32::from_rgb(0xff, 0x6b, 0x6b);
pub const FUTURE: Color32 = Color32::from_rgb(0x6b, 0xe6, 0x8f);
pub const GHOST: Color32 = Color32::from_rgb(0xff, 0xf3, 0xc4);
/// The curves of x and of y.
pub const AXES: [Color32; 2] = [PAST, FUTURE];

pub const RADIUS: u8 = 4;
pub const GAP: f32 = 6.0;
pub const ROW: f32 = 22.0;
pub const TOOL_BUTTON: f32 = 32.0;
pub const LABEL_WIDTH: f32 = 96.0;
pub const NUMBER_WIDTH: f32 = 60.0;
pub const TRACK_NAMES: f32 = 210.0;
pub const DIALOG_WIDTH: f32 = 560.0;
pub const HANDLE: f32 = 4.0;
pub const GRAB: f32 = viewport::GRAB as f32;
pub const SMALL_TEXT: FontId = FontId::proportional(11.0);
pub const TAB_TEXT: FontId = FontId::proportional(12.0);
pub const BODY_TEXT: FontId = FontId::proportional(13.0);
pub const LARGE_TEXT: FontId = FontId::proportional(20.0);

const ICONS: &str = "icons";

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.into()))
}

pub fn material_icon(kind: MaterialKind) -> Icon {
    match kind {
        MaterialKind::Liquid => Icon::Droplet,
        MaterialKind::Smoke => Icon::Cloud,
        MaterialKind::Fire => Icon::Flame,
    }
}

pub fn glyph(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(icon_font(15.0))
}

pub fn install(ctx: &Context) {
    let mut fonts = FontDefinitions::default();
    fonts.font_data.insert(ICONS.into(), Arc::new(FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)));
    let with_fallbacks = [ICONS.into()].into_iter().chain(fonts.families[&FontFamily::Proportional].clone());
    fonts.families.insert(FontFamily::Name(ICONS.into()), with_fallbacks.collect());
    ctx.set_fonts(fonts);
    ctx.set_theme(egui::Theme::Dark);
    // A pen put down on the canvas ends any typing, so that the shortcuts work again.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    // A press that stays put is a click, however slow the hand or the machine.
    ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    ctx.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Small, SMALL_TEXT),
            (TextStyle::Body, BODY_TEXT),
            (TextStyle::Button, BODY_TEXT),
            (TextStyle::Heading, FontId::proportional(17.0)),
        ]);
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(GAP, 4.0);
        style.spacing.button_padding = vec2(GAP, 2.0);
        style.spacing.interact_size = vec2(NUMBER_WIDTH, ROW);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.combo_height = 320.0;
        style.spacing.tooltip_width = 300.0;
        paint(&mut style.visuals);
    });
}

fn paint(visuals: &mut egui::Visuals) {
    let widget = |fill: Color32, ink: Color32| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: Stroke::NONE,
        corner_radius: RADIUS.into(),
        fg_stroke: Stroke::new(1.0, ink),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = WidgetVisuals { bg_stroke: Stroke::new(1.0, RAISED), ..widget(PANEL, TEXT) };
    visuals.widgets.inactive = WidgetVisuals { bg_fill: HOVERED, ..widget(RAISED, TEXT) };
    visuals.widgets.hovered = widget(HOVERED, BRIGHT);
    visuals.widgets.open = widget(HOVERED, BRIGHT);
    visuals.widgets.active = widget(CHOSEN, BRIGHT);
    visuals.selection = egui::style::Selection { bg_fill: CHOSEN, stroke: Stroke::new(1.0, BRIGHT) };
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
    (visuals.weak_text_color, visuals.warn_fg_color) = (Some(QUIET), WARNING);
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
}
