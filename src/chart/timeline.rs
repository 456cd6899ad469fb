//! Charts over time: ratings, and the winning side after each move of a match.

use jiff::tz::TimeZone;

use super::canvas::{Alignment, Canvas, Color};
use crate::domain::{ReviewedMove, Seat, Timestamp};

/// About the width of a phone, so that the digits are not scaled down there.
const WIDTH: i32 = 400;

/// Returns a PNG of up to four `curves` of (time, rating), in blue, orange, green and purple, with
/// dates in `zone`. Returns `None` if every curve is empty.
pub fn draw_rating_chart(curves: &[Vec<(Timestamp, f64)>], zone: &TimeZone) -> Option<Vec<u8>> {
    let (left, right, top, bottom) = (64, WIDTH - 24, 24, 200);
    let times = || curves.iter().flatten().map(|&(time, _)| time);
    let ratings = || curves.iter().flatten().map(|&(_, rating)| rating as i32);
    let (start, end) = (times().min()?, times().max()?);
    let min_rating = ratings().min()?.div_euclid(50) * 50;
    let step = ((ratings().max()? - min_rating) / 200 + 1) * 50;
    let to_y = |rating: f64| {
        bottom - ((rating - f64::from(min_rating)) * f64::from(bottom - top)) as i32 / (4 * step)
    };
    let to_x = |time: Timestamp| match end.0 - start.0 {
        0 => (left + right) / 2,
        duration => left + ((time.0 - start.0) * i64::from(right - left) / duration) as i32,
    };

    let mut canvas = Canvas::new(WIDTH, bottom + 40);
    for rating in (0..=4).map(|line| min_rating + line * step) {
        let y = to_y(rating.into());
        canvas.draw_line((left, y), (right, y), 1, Color::LIGHT_GREY);
        canvas.draw_text(&rating.to_string(), (left - 10, y), Alignment::Right);
    }
    for (time, x, alignment) in [(start, left, Alignment::Left), (end, right, Alignment::Right)] {
        canvas.draw_text(&time.to_day(zone).to_date().to_string(), (x, bottom + 22), alignment);
    }
    for (curve, color) in curves.iter().zip(Color::SERIES) {
        let points: Vec<_> =
            curve.iter().map(|&(time, rating)| (to_x(time), to_y(rating))).collect();
        points.array_windows().for_each(|&[from, to]| canvas.draw_line(from, to, 3, color));
        points.iter().for_each(|&(x, y)| canvas.fill_rect((x - 3, y - 3), (7, 7), color));
    }
    Some(canvas.encode_png())
}

/// Returns a PNG with a bar for each of `moves`: up and blue if the host is winning after it, down
/// and orange if the guest is. A blunder has a question mark, a grey line precedes each later game,
/// and the move at `selected_index` is framed in red.
pub fn draw_review_chart(moves: &[ReviewedMove], selected_index: usize) -> Vec<u8> {
    let (margin, axis_y, bar_height) = (20, 80, 44);
    let (top, bottom) = (axis_y - bar_height, axis_y + bar_height);
    let bar_count = moves.len().max(1);
    let label_step = bar_count.div_ceil(10);
    let to_x = |index: usize| margin + ((WIDTH - 2 * margin) as usize * index / bar_count) as i32;
    let mut canvas = Canvas::new(WIDTH, bottom + 70);
    for (index, play) in moves.iter().enumerate() {
        let (x, width) = (to_x(index), (to_x(index + 1) - to_x(index) - 2).max(1));
        let centre_x = x + width / 2;
        let winning_seat = if play.has_win { play.mover } else { play.mover.get_opponent() };
        let (bar_top, mark_y) = match winning_seat {
            Seat::Host => (top, top - 18),
            Seat::Guest => (axis_y, bottom + 18),
        };
        canvas.fill_rect((x, bar_top), (width, bar_height), Color::SERIES[winning_seat.index()]);
        if play.is_blunder() {
            canvas.draw_text("?", (centre_x, mark_y), Alignment::Center);
        }
        let overlaps_next_game =
            moves[index + 1..].iter().take(label_step - 1).any(|later| later.index == 0);
        if play.index % label_step == 0 && !overlaps_next_game {
            let label = (play.index + 1).to_string();
            canvas.draw_text(&label, (centre_x, bottom + 48), Alignment::Center);
        }
        if play.index == 0 && index > 0 {
            canvas.draw_line((x - 1, top - 8), (x - 1, bottom + 8), 2, Color::GREY);
        }
    }
    canvas.draw_line((margin, axis_y), (WIDTH - margin, axis_y), 2, Color::BLACK);
    let (x, next_x) = (to_x(selected_index), to_x(selected_index + 1));
    canvas.stroke_rect((x - 1, top - 3), ((next_x - x).max(2), 2 * bar_height + 6), 3, Color::RED);
    canvas.encode_png()
}
