//! Handing a scene to a plotters backend.

use plotters::backend::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{Pos, VPos};
use plotters::style::{Color, FontDesc, FontFamily, FontStyle, FontTransform};

use super::clip::Point;
use super::scene::{Scene, Shape};

const FONT: FontFamily = FontFamily::Name("system-ui, sans-serif");

/// Units of an SVG's view box to a CSS pixel.
const SVG_SCALE: f64 = 10.0;

/// plotters' SVG backend divides every font size by this.
const SVG_FONT_DIVISOR: f64 = 1.24;

impl Scene {
    /// Paints with `scale` backend units to a CSS pixel. Those units are whole numbers, so curves are
    /// smooth only if several make a device pixel. Returns whether the backend took every shape.
    pub fn paint(&self, backend: &mut impl DrawingBackend, scale: f64) -> bool {
        self.paint_with_fonts(backend, scale, scale)
    }

    /// The scene as an SVG file.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        let size = ((self.width * SVG_SCALE) as u32, (self.height * SVG_SCALE) as u32);
        // Writing to a string cannot fail, and dropping the backend closes the document.
        self.paint_with_fonts(
            &mut SVGBackend::with_string(&mut svg, size),
            SVG_SCALE,
            SVG_SCALE * SVG_FONT_DIVISOR,
        );
        let enlarged = format!(r#"width="{}" height="{}""#, size.0, size.1);
        let natural = format!(r#"width="{}" height="{}" stroke-linejoin="round""#, self.width, self.height);
        svg.replacen(&enlarged, &natural, 1)
    }

    fn paint_with_fonts(&self, backend: &mut impl DrawingBackend, scale: f64, font_scale: f64) -> bool {
        let place = |point: &Point| ((point.0 * scale).round() as i32, (point.1 * scale).round() as i32);
        let length = |pixels: f64| (pixels * scale).round().max(1.0) as u32;
        let far = place(&(self.width + 1.0, self.height + 1.0));
        let mut is_whole = backend.draw_rect((0, 0), far, &self.theme.surface().filled(), true).is_ok();
        for (shape, colour) in &self.shapes {
            let fill = colour.filled();
            let result = match shape {
                Shape::Line { points, width } => {
                    backend.draw_path(points.iter().map(place), &colour.stroke_width(length(*width)))
                }
                Shape::Polygon(points) => backend.fill_polygon(points.iter().map(place), &fill),
                Shape::Rectangle(near, far) => backend.draw_rect(place(near), place(far), &fill, true),
                Shape::Dot { centre, radius } => {
                    backend.draw_circle(place(centre), length(*radius), &fill, true)
                }
                Shape::Text { text, at, style } => {
                    let turn =
                        if style.reads_upward { FontTransform::Rotate270 } else { FontTransform::None };
                    let font =
                        FontDesc::new(FONT, style.size * font_scale, FontStyle::Normal).transform(turn);
                    backend.draw_text(
                        text,
                        &font.color(colour).pos(Pos::new(style.align, VPos::Center)),
                        place(at),
                    )
                }
            };
            is_whole &= result.is_ok();
        }
        is_whole
    }
}
