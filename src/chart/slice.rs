//! A plot of P-positions or Grundy values over the sizes of two heaps.

use super::canvas::{Alignment, CHAR_WIDTH, Canvas, Color};
use crate::engine::{Heap, Slice};

/// The height of a line of text, and the margin, in pixels.
const LINE_HEIGHT: i32 = 28;
const GRID_TOP: i32 = 2 * LINE_HEIGHT;
const TARGET_GRID_SIZE: i32 = 512;
const SCALE_WIDTH: i32 = 20;

/// Returns a PNG of `slice`. P-positions are black, unknown cells are grey, and the centre is framed
/// in red. Other cells are light grey or, for Grundy values, coloured as on the scale beside them.
pub fn draw_slice(slice: &Slice) -> Vec<u8> {
    let side = slice.side as i32;
    let cell_size = (TARGET_GRID_SIZE / side).max(2);
    let grid_size = cell_size * side;
    let label_widths = slice.origin.map(|origin| measure_number(origin + slice.side as u64));
    let positive_values = || slice.cells.iter().flatten().copied().filter(|&value| value > 0);
    let (min, max) = (positive_values().min().unwrap_or(1), positive_values().max().unwrap_or(1));
    let (left, bottom) = (LINE_HEIGHT + label_widths[1], GRID_TOP + grid_size);
    let scale_width = if slice.grundy { LINE_HEIGHT + measure_number(max) } else { 0 };
    let right_margin = LINE_HEIGHT + scale_width.max(label_widths[0] / 2);
    let mut canvas = Canvas::new(left + grid_size + right_margin, bottom + 5 * LINE_HEIGHT / 2);

    let get_corner = |[x, y]: [i32; 2]| (left + x * cell_size, bottom - (y + 1) * cell_size);
    let fill_size = cell_size - i32::from(cell_size >= 8);
    for (index, value) in (0..).zip(&slice.cells) {
        let color = match *value {
            None => Color::GREY,
            Some(0) => Color::BLACK,
            Some(value) if slice.grundy => {
                Color::from_gradient((value - min) as f64 / (max - min).max(1) as f64)
            }
            Some(_) => Color::LIGHT_GREY,
        };
        canvas.fill_rect(get_corner([index % side, index / side]), (fill_size, fill_size), color);
    }
    let get_offset =
        |axis: usize| (slice.centre.heaps()[slice.axes[axis].index()] - slice.origin[axis]) as i32;
    let (x, y) = get_corner([0, 1].map(get_offset));
    canvas.stroke_rect((x - 2, y - 2), (fill_size + 4, fill_size + 4), 3, Color::RED);

    for (axis, min_spacing) in [label_widths[0] + 2 * CHAR_WIDTH, 40].into_iter().enumerate() {
        let step = min_spacing.unsigned_abs().div_ceil(cell_size.unsigned_abs());
        for offset in (0..side).step_by(step.next_power_of_two() as usize) {
            let label = (slice.origin[axis] + offset as u64).to_string();
            let (x, y) = get_corner([offset; 2]);
            match axis {
                0 => canvas.draw_text(&label, (x + cell_size / 2, bottom + 16), Alignment::Center),
                _ => canvas.draw_text(&label, (left - 8, y + cell_size / 2), Alignment::Right),
            }
        }
    }
    let ([x_heap, y_heap], centre_x) = (slice.axes, left + grid_size / 2);
    canvas.draw_text(&x_heap.to_string(), (centre_x, bottom + 46), Alignment::Center);
    canvas.draw_text(&y_heap.to_string(), (left - 8, GRID_TOP - 22), Alignment::Right);
    let title = format_title(slice);
    if title.len() as i32 * CHAR_WIDTH <= grid_size {
        canvas.draw_text(&title, (centre_x, LINE_HEIGHT), Alignment::Center);
    }
    if slice.grundy {
        draw_scale(&mut canvas, left + grid_size + SCALE_WIDTH, grid_size, (min, max));
    }
    canvas.encode_png()
}

/// Returns the width of `number` in pixels.
fn measure_number(number: u64) -> i32 {
    number.to_string().len() as i32 * CHAR_WIDTH
}

/// Returns the centre of `slice` with a letter for each heap that varies: `(20, B, C)`.
fn format_title(slice: &Slice) -> String {
    let format_heap = |(heap, size): (Heap, &u64)| match slice.axes.contains(&heap) {
        true => heap.to_string(),
        false => size.to_string(),
    };
    let heaps: Vec<_> = (0..).map(Heap::new).zip(&slice.centre).map(format_heap).collect();
    format!("({})", heaps.join(", "))
}

/// Draws the gradient from `min` to `max` at `x`, above a black square for 0.
fn draw_scale(canvas: &mut Canvas, x: i32, grid_size: i32, (min, max): (u64, u64)) {
    let (height, zero_top) = (grid_size - LINE_HEIGHT, GRID_TOP + grid_size - SCALE_WIDTH);
    for row in 0..height {
        let color = Color::from_gradient(1.0 - f64::from(row) / f64::from(height));
        canvas.fill_rect((x, GRID_TOP + row), (SCALE_WIDTH, 1), color);
    }
    canvas.fill_rect((x, zero_top), (SCALE_WIDTH, SCALE_WIDTH), Color::BLACK);
    for (value, y) in [(max, GRID_TOP + 8), (min, GRID_TOP + height - 8), (0, zero_top + 10)] {
        canvas.draw_text(&value.to_string(), (x + LINE_HEIGHT, y), Alignment::Left);
    }
}
