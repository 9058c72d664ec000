//! `egui-frame OUT.png`

use egui::{Color32, ProgressBar, RichText, Slider, Stroke, vec2};
use egui_kittest::Harness;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let out = std::env::args().nth(1).ok_or("give the picture's name")?;
    let mut harness = Harness::builder().with_size(vec2(400.0, 300.0)).wgpu().build_ui(|ui| {
        ui.heading("Lanterns");
        ui.label(RichText::new("Paper, a candle and a piece of string").italics());
        ui.checkbox(&mut true, "Lit");
        ui.add(Slider::new(&mut 0.6, 0.0..=1.0).text("Glow"));
        ui.add(ProgressBar::new(0.4).show_percentage());
        ui.text_edit_singleline(&mut String::from("on the balcony"));
        let _ = ui.button("Hang");
        let middle = ui.cursor().min + vec2(190.0, 60.0);
        let amber = Color32::from_rgba_unmultiplied(255, 170, 40, 160);
        ui.painter().circle(middle, 45.0, amber, Stroke::new(2.5, Color32::WHITE));
    });
    harness.run();
    Ok(harness.render()?.save(out)?)
}
