//! An indexed-colour image with drawing primitives.

use std::convert::Infallible;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_10X20;
use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, PrimitiveStyle, Rectangle};
pub(super) use embedded_graphics::text::Alignment;
use embedded_graphics::text::{Baseline, Text, TextStyleBuilder};

/// The width of a character, in pixels.
pub(super) const CHAR_WIDTH: i32 = 10;

/// An index into the palette.
#[derive(Clone, Copy)]
pub(super) struct Color(u8);

/// The colours of the constants of [`Color`]. The series are distinguishable with colour blindness.
const FIXED_COLORS: [[u8; 3]; 9] = [
    [255, 255, 255],
    [30, 30, 36],
    [226, 229, 234],
    [160, 164, 172],
    [0, 114, 178],
    [230, 140, 0],
    [0, 158, 115],
    [190, 110, 200],
    [220, 30, 60],
];

/// The colour stops of the gradient for Grundy values.
const GRADIENT_STOPS: [[f64; 3]; 4] =
    [[70.0, 90.0, 190.0], [40.0, 170.0, 175.0], [150.0, 215.0, 110.0], [255.0, 240.0, 150.0]];
const GRADIENT_STEPS: usize = 240;

impl Color {
    pub const BLACK: Self = Self(1);
    pub const LIGHT_GREY: Self = Self(2);
    pub const GREY: Self = Self(3);
    pub const SERIES: [Self; 4] = [Self(4), Self(5), Self(6), Self(7)];
    pub const RED: Self = Self(8);

    /// Returns the colour at `fraction`, from 0 to 1, of the gradient.
    pub fn from_gradient(fraction: f64) -> Self {
        Self(
            FIXED_COLORS.len() as u8
                + (fraction.clamp(0.0, 1.0) * (GRADIENT_STEPS - 1) as f64) as u8,
        )
    }
}

fn build_palette() -> Vec<u8> {
    let interpolate = |step: usize| {
        let offset = (step * (GRADIENT_STOPS.len() - 1)) as f64 / GRADIENT_STEPS as f64;
        let (from, to) = (GRADIENT_STOPS[offset as usize], GRADIENT_STOPS[offset as usize + 1]);
        [0, 1, 2].map(|i| (from[i] + (to[i] - from[i]) * offset.fract()) as u8)
    };
    FIXED_COLORS.into_iter().chain((0..GRADIENT_STEPS).map(interpolate)).flatten().collect()
}

pub(super) struct Canvas {
    size: Size,
    pixels: Vec<u8>,
}

impl Canvas {
    pub fn new(width: i32, height: i32) -> Self {
        Self {
            size: Size::new(width as u32, height as u32),
            pixels: vec![0; (width * height) as usize],
        }
    }

    pub fn fill_rect(&mut self, corner: (i32, i32), (width, height): (i32, i32), color: Color) {
        let area = Rectangle::new(corner.into(), Size::new(width as u32, height as u32));
        let Ok(()) = self.fill_solid(&area, Gray8::new(color.0));
    }

    pub fn stroke_rect(
        &mut self,
        corner: (i32, i32),
        (width, height): (i32, i32),
        stroke_width: u32,
        color: Color,
    ) {
        let area = Rectangle::new(corner.into(), Size::new(width as u32, height as u32));
        let Ok(()) = area
            .into_styled(PrimitiveStyle::with_stroke(Gray8::new(color.0), stroke_width))
            .draw(self);
    }

    pub fn draw_line(&mut self, from: (i32, i32), to: (i32, i32), stroke_width: u32, color: Color) {
        let style = PrimitiveStyle::with_stroke(Gray8::new(color.0), stroke_width);
        let Ok(()) = Line::new(from.into(), to.into()).into_styled(style).draw(self);
    }

    /// Draws `text`, vertically centred on `anchor`. It must contain no word, and no lower case.
    pub fn draw_text(&mut self, text: &str, anchor: (i32, i32), alignment: Alignment) {
        debug_assert!(text.is_ascii() && !text.contains(char::is_lowercase), "{text:?} has a word");
        let font = MonoTextStyle::new(&FONT_10X20, Gray8::new(Color::BLACK.0));
        let layout =
            TextStyleBuilder::new().alignment(alignment).baseline(Baseline::Middle).build();
        let Ok(_) = Text::with_text_style(text, anchor.into(), font, layout).draw(self);
    }

    pub fn encode_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(build_palette());
        encoder.set_compression(png::Compression::Fast);
        let written = encoder.write_header().and_then(|mut png| png.write_image_data(&self.pixels));
        written.expect("the pixels match the header, and writing to memory cannot fail");
        bytes
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Canvas {
    type Color = Gray8;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Gray8>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, color) in pixels {
            if let Ok((x, y)) = <(u32, u32)>::try_from(point)
                && x < self.size.width
                && y < self.size.height
            {
                self.pixels[(y * self.size.width + x) as usize] = color.luma();
            }
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Gray8) -> Result<(), Infallible> {
        let area = area.intersection(&self.bounding_box());
        for y in area.rows().filter(|_| !area.is_zero_sized()) {
            let start = (y * self.size.width as i32 + area.top_left.x) as usize;
            self.pixels[start..][..area.size.width as usize].fill(color.luma());
        }
        Ok(())
    }
}
