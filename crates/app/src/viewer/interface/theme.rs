//! The interface's colours, type and spacing.

use egui::{
    Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, RichText,
    Stroke, TextStyle, Theme, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(110, 200, 235);
pub const ERROR_INK: Color32 = Color32::from_rgb(255, 150, 130);
pub const BAR: Color32 = Color32::from_rgb(24, 27, 32);
const PANEL: Color32 = Color32::from_rgb(33, 37, 43);

/// Inter has glyphs of its own where the icons are, so they are a family apart.
fn icons() -> FontFamily {
    FontFamily::Name("icons".into())
}

/// `size` is in points.
pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, icons())
}

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(icon_font(15.0))
}

pub fn apply(context: &Context) {
    let mut fonts = FontDefinitions::default();
    egui_phosphor::add_font_bytes_as_family(
        &mut fonts,
        "icons",
        egui_phosphor::Variant::Regular.font_bytes(),
    );
    fonts.font_data.insert(
        "inter".into(),
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).into(),
    );
    fonts.families.entry(FontFamily::Proportional).or_default().insert(0, "inter".into());
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        for (kind, size) in [
            (TextStyle::Small, 11.0),
            (TextStyle::Body, 12.0),
            (TextStyle::Button, 12.0),
            (TextStyle::Heading, 15.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(5.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.indent = 12.0;
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        visuals.selection.bg_fill = Color32::from_rgb(38, 104, 134);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(185);
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, Color32::from_rgb(52, 57, 65));
        widgets.inactive.fg_stroke.color = Color32::from_gray(210);
        for (state, fill) in [
            (&mut widgets.inactive, Color32::from_rgb(52, 58, 67)),
            (&mut widgets.hovered, Color32::from_rgb(68, 76, 88)),
            (&mut widgets.active, Color32::from_rgb(78, 88, 102)),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.corner_radius) =
                (fill, fill, CornerRadius::same(4));
        }
    });
}
