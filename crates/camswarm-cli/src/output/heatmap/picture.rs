//! A heat map as a PNG file, with its axes and its scale.

use std::convert::Infallible;
use std::io::{self, Write};

use camswarm_scene::HeatmapGrid;
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_9X15;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Alignment, Baseline, Text, TextStyleBuilder};

/// The pixels along the map's longer side, and the fewest along its shorter one.
const LONGEST: f64 = 840.0;
const SHORTEST: u32 = 8;
/// The pixels to the left of the map, above it, to its right and below it.
const MARGINS: [i32; 4] = [110, 50, 180, 60];
const LEAST_SCALE_HEIGHT: i32 = 160;
const INK: Rgb888 = Rgb888::new(30, 30, 30);

struct Canvas {
    size: Size,
    pixels: Vec<[u8; 3]>,
}

/// `seconds` has a value for each cell.
pub fn write(grid: &HeatmapGrid, seconds: &[f64], out: &mut impl Write) -> io::Result<()> {
    let (counts, [left, top, right, bottom]) = (grid.local.counts, MARGINS);
    let zoom = LONGEST / counts[0].max(counts[1]) as f64;
    let [width, height] = counts.map(|count| ((count as f64 * zoom).round() as u32).max(SHORTEST) as i32);
    let scale_height = height.max(LEAST_SCALE_HEIGHT);
    let size = Size::new((left + width + right) as u32, (top + scale_height + bottom) as u32);
    let mut canvas = Canvas { size, pixels: vec![[255; 3]; (size.width * size.height) as usize] };

    let most = seconds.iter().copied().reduce(f64::max).filter(|most| *most > 0.0).unwrap_or(1.0);
    // Where a pixel covers several cells it shows the hottest, so that no peak is lost.
    let cells = |pixel: i32, pixels: i32, count: usize| {
        let [first, next] = [pixel, pixel + 1].map(|edge| edge as usize * count / pixels as usize);
        first..next.max(first + 1)
    };
    canvas.paint([left, top, width, height], |x, y| {
        let rows = cells(height - 1 - y, height, counts[1]).map(|row| &seconds[row * counts[0]..]);
        colour(rows.flat_map(|row| &row[cells(x, width, counts[0])]).copied().fold(0.0, f64::max) / most)
    });
    let [spans_x, spans_y] = [0, 1].map(|axis| [grid.min[axis], grid.min[axis] + counts[axis] as f64 * grid.cell]);
    for (x, label) in ticks(spans_x, width, 110) {
        canvas.paint([left + x, top + height, 1, 5], |_, _| INK);
        canvas.label(&label, [left + x, top + height + 16], Alignment::Center);
    }
    for (y, label) in ticks(spans_y, height, 50) {
        canvas.paint([left - 5, top + height - 1 - y, 5, 1], |_, _| INK);
        canvas.label(&label, [left - 9, top + height - 1 - y], Alignment::Right);
    }
    canvas.label("x (m)", [left + width / 2, top + height + 40], Alignment::Center);
    canvas.label("y (m)", [left - 9, top - 24], Alignment::Right);

    let bar = left + width + 30;
    canvas.paint([bar, top, 20, scale_height], |_, y| colour(1.0 - f64::from(y) / f64::from(scale_height - 1)));
    for (y, label) in ticks([0.0, most], scale_height, 50) {
        canvas.paint([bar + 20, top + scale_height - 1 - y, 5, 1], |_, _| INK);
        canvas.label(&label, [bar + 29, top + scale_height - 1 - y], Alignment::Left);
    }
    canvas.label("view-seconds", [bar, top - 24], Alignment::Left);

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(canvas.pixels.as_flattened())?;
    writer.finish()?;
    out.write_all(&bytes)
}

fn colour(share: f64) -> Rgb888 {
    let (red, green, blue) = colorous::VIRIDIS.eval_continuous(share).as_tuple();
    Rgb888::new(red, green, blue)
}

/// Round values along an axis of so many pixels, at least `apart`: each one's pixel, and its label.
fn ticks([from, to]: [f64; 2], pixels: i32, apart: i32) -> impl Iterator<Item = (i32, String)> {
    let least = (to - from) * f64::from(apart) / f64::from(pixels);
    let power = 10.0_f64.powf(least.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power);
    let decimals = (-step.log10()).ceil().max(0.0) as usize;
    let values = (0..=pixels / apart).map(move |tick| ((from / step).ceil() + f64::from(tick)) * step + 0.0);
    values.take_while(move |value| *value <= to).map(move |value| {
        let label = if value.abs() < 1e10 { format!("{value:.decimals$}") } else { format!("{value:.2e}") };
        (((value - from) / (to - from) * f64::from(pixels - 1)).round() as i32, label)
    })
}

impl Canvas {
    /// Fills a rectangle, given by its corner and size, with the colour of each place in it.
    fn paint(&mut self, [x, y, width, height]: [i32; 4], colour_at: impl Fn(i32, i32) -> Rgb888) {
        let area = Rectangle::new(Point::new(x, y), Size::new(width as u32, height as u32));
        let Ok(()) = self.draw_iter(area.points().map(|point| Pixel(point, colour_at(point.x - x, point.y - y))));
    }

    fn label(&mut self, text: &str, [x, y]: [i32; 2], alignment: Alignment) {
        let layout = TextStyleBuilder::new().alignment(alignment).baseline(Baseline::Middle).build();
        let Ok(_) =
            Text::with_text_style(text, Point::new(x, y), MonoTextStyle::new(&FONT_9X15, INK), layout).draw(self);
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(Point { x, y }, colour) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.pixels[y as usize * self.size.width as usize + x as usize] = [colour.r(), colour.g(), colour.b()];
        }
        Ok(())
    }
}
