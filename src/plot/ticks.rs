//! Round values along an axis, with labels that are short and do not touch.
//!
//! Labels are written from whole numbers of a decimal place, so no rounding error can reach them.

use super::scale::Scale;
use super::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ticks {
    pub marks: Vec<(f64, String)>,
    /// What turns a label into its value: a power of ten to multiply by, then an offset to add.
    pub notes: Vec<String>,
}

/// The room that labels have along an axis, in pixels.
#[derive(Clone, Copy)]
pub struct Room {
    pub font_size: f64,
    /// Whether the text runs along the axis, so that its width counts and not its height.
    pub is_lengthwise: bool,
    /// The distance between ticks that looks calm.
    pub spacing: f64,
    /// How far a label may reach past the ends of the axis.
    pub overhang: f64,
    pub is_whole: bool,
}

impl Room {
    fn reach(&self, label: &str) -> f64 {
        if self.is_lengthwise { text::width(label, self.font_size) / 2.0 } else { self.font_size / 2.0 }
    }
}

impl Ticks {
    pub fn new(scale: &Scale, room: Room) -> Self {
        let (low, high) = scale.range;
        let candidates =
            if scale.is_log && high >= 8.0 * low { logarithmic(low, high) } else { linear(low, high) };
        let (from, to) = scale.span();
        let gap = room.font_size * if room.is_lengthwise { 0.5 } else { 0.15 };
        let mut best = Self::default();
        // The candidates go from fine to coarse.
        for mut ticks in candidates {
            if room.is_whole && ticks.marks.iter().any(|(_, label)| label.contains('.')) {
                continue;
            }
            ticks.marks.retain(|(value, label)| {
                let (pixel, inset) = (scale.pixel(*value), room.reach(label) - room.overhang);
                scale.covers(pixel) && pixel - inset >= from && pixel + inset <= to
            });
            let distance = |pair: &[(f64, String)]| (scale.pixel(pair[1].0) - scale.pixel(pair[0].0)).abs();
            let is_clear = |pair: &[(f64, String)]| {
                distance(pair) >= room.reach(&pair[0].1) + room.reach(&pair[1].1) + gap
            };
            if !ticks.marks.windows(2).all(is_clear) || ticks.marks.len() < best.marks.len().min(2) {
                continue;
            }
            let is_calm = ticks.marks.windows(2).all(|pair| distance(pair) >= room.spacing);
            best = ticks;
            if best.marks.len() >= 2 && (is_calm || best.marks.len() <= 3) {
                break;
            }
        }
        best
    }

    pub fn widest(&self, font_size: f64) -> f64 {
        self.marks.iter().map(|(_, label)| text::width(label, font_size)).fold(0.0, f64::max)
    }
}

fn linear(low: f64, high: f64) -> Vec<Ticks> {
    let finest = ((high - low) / 20.0).log10().floor() as i32;
    let ticks = |(step, place): (i64, i32)| {
        let size = decimal(step, place);
        let counts = (low / size - 1e-9).ceil() as i64..=(high / size + 1e-9).floor() as i64;
        label(&counts.map(|count| count * step).collect::<Vec<_>>(), place)
    };
    (finest..finest + 3)
        .flat_map(|place| [(1, place), (2, place), (5, place)])
        .filter(|&(step, place)| (high - low) / decimal(step, place) <= 25.0)
        .map(ticks)
        .collect()
}

/// Labels for rising multiples of `10^place`.
fn label(units: &[i64], place: i32) -> Ticks {
    let (Some(&first), Some(&last)) = (units.first(), units.last()) else {
        return Ticks::default();
    };
    let n_digits = |units: i64| units.unsigned_abs().checked_ilog10().map_or(1, |log| log as i32 + 1);
    let round = 10_i64.pow(n_digits(last - first) as u32);
    // Either end gives an offset close enough, and the rounder is the easier to add.
    let offset = if last / round % 10 == 0 { last / round * round } else { first / round * round };
    let offset = if n_digits(first).max(n_digits(last)) > 5 { offset } else { 0 };
    let leading = n_digits((first - offset).abs().max((last - offset).abs())) - 1 + place;
    let exponent = if leading < 5 && (place >= -3 || leading >= -1) { 0 } else { leading };
    let mut notes = Vec::new();
    if exponent != 0 {
        notes.push(format!("×{}", power(exponent)));
    }
    if offset != 0 {
        let sign = if offset > 0 { "+" } else { "" };
        notes.push(format!("{sign}{}", shortest(offset, place)));
    }
    let mark = |&units: &i64| (decimal(units, place), fixed(units - offset, place - exponent));
    Ticks { marks: units.iter().map(mark).collect(), notes }
}

fn logarithmic(low: f64, high: f64) -> Vec<Ticks> {
    let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
    let is_plain = first >= -4 && last <= 5;
    let mark = |digit: i64, place: i32| {
        let label = match digit {
            _ if is_plain => fixed(digit, place),
            1 => power(place),
            _ => format!("{digit}×{}", power(place)),
        };
        (decimal(digit, place), label)
    };
    let ticks = |digits: &[i64], stride: i32| {
        let places = (first..=last).filter(|place| place % stride == 0);
        let marks = places.flat_map(|place| digits.iter().map(move |&digit| mark(digit, place)));
        Ticks { marks: marks.collect(), notes: Vec::new() }
    };
    let within_decades = (last - first <= 4).then(|| ticks(&[1, 2, 5], 1));
    within_decades
        .into_iter()
        .chain([1, 2, 3, 5, 10, 20, 50, 100, 200].map(|stride| ticks(&[1], stride)))
        .collect()
}

/// The float nearest to `units × 10^place`.
fn decimal(units: i64, place: i32) -> f64 {
    format!("{units}e{place}").parse().unwrap_or(f64::NAN)
}

/// `units × 10^place`, written out in full.
fn fixed(units: i64, place: i32) -> String {
    let sign = if units < 0 { "−" } else { "" };
    if place >= 0 {
        let n_zeros = if units == 0 { 0 } else { place as usize };
        return format!("{sign}{}{}", units.abs(), "0".repeat(n_zeros));
    }
    let n_decimals = -place as usize;
    let digits = format!("{:0>width$}", units.abs(), width = n_decimals + 1);
    let (whole, fraction) = digits.split_at(digits.len() - n_decimals);
    format!("{sign}{whole}.{fraction}")
}

/// A number other than zero, with a power of ten if that is shorter.
fn shortest(mut units: i64, mut place: i32) -> String {
    while units % 10 == 0 {
        (units, place) = (units / 10, place + 1);
    }
    let n_decimals = units.unsigned_abs().ilog10() as i32;
    let plain = fixed(units, place);
    let scientific = format!("{}×{}", fixed(units, -n_decimals), power(place + n_decimals));
    if plain.chars().count() <= scientific.chars().count() { plain } else { scientific }
}

fn power(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |symbol: char| symbol.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    "10".chars().chain(exponent.to_string().chars().map(raise)).collect()
}
