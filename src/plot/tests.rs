use super::scene::Shape;
use super::ticks::{Room, Ticks};
use super::*;
use crate::analysis::corner::Corner;

fn chart(marks: Vec<Mark>) -> Chart {
    let layers = marks.into_iter().map(|mark| Layer::new(mark, 0)).collect();
    Chart { x: Axis::new("x"), panels: vec![Panel::new(Axis::new("y"), layers)] }
}

fn scene(chart: Chart) -> Scene {
    Figure::Chart(chart).scene(&View::default(), Theme::Light, 600.0, 1.0)
}

fn line(x: &[f64], y: &[f64]) -> Mark {
    Mark::Line { x: x.to_vec(), y: y.to_vec() }
}

fn gaussian(mean: Vec<f64>, covariance: Vec<Vec<f64>>) -> Gaussian {
    Gaussian {
        label: String::new(),
        colour: 1,
        names: vec!["x".to_owned(), "y".to_owned()],
        mean,
        covariance,
    }
}

fn ticks(range: (f64, f64), is_log: bool, length: f64) -> (Scale, Ticks) {
    let scale = Scale::new(range, is_log, 0.0).across(0.0, length);
    (
        scale,
        Ticks::new(
            &scale,
            Room { font_size: 12.0, is_lengthwise: true, spacing: 60.0, overhang: 14.0, is_whole: false },
        ),
    )
}

fn assert_in_bounds(scene: &Scene) {
    for (shape, _) in &scene.shapes {
        let points = match shape {
            Shape::Line { points, .. } | Shape::Polygon(points) => points.clone(),
            Shape::Rectangle(near, far) => vec![*near, *far],
            Shape::Dot { centre: at, .. } | Shape::Text { at, .. } => vec![*at],
        };
        for (x, y) in points {
            assert!((0.0..=scene.width).contains(&x) && (0.0..=scene.height).contains(&y), "({x}, {y})");
        }
    }
}

#[test]
fn labels_are_short_in_any_units() {
    let check = |range, is_log, expected: &str| {
        let (_, Ticks { marks, notes }) = ticks(range, is_log, 300.0);
        assert_eq!(marks.into_iter().map(|mark| mark.1).chain(notes).collect::<Vec<_>>().join(" "), expected);
    };
    check((-0.35, 0.35), false, "−0.2 0.0 0.2");
    check((6.55e-34, 6.85e-34), false, "6.6 6.7 6.8 ×10⁻³⁴");
    check((1e12 - 0.15, 1e12 + 0.15), false, "−0.1 0.0 0.1 +1×10¹²");
    check((1.7e9, 1.7e9 + 1440.0), false, "0 500 1000 +1.7×10⁹");
    check((0.5, 2000.0), true, "1 10 100 1000");
    check((1e-9, 1e-6), true, "10⁻⁹ 10⁻⁸ 10⁻⁷ 10⁻⁶");
    check((1.7e9 + 380.0, 1.7e9 + 1080.0), false, "400 600 800 1000 +1.7×10⁹");
}

#[test]
fn labels_and_notes_give_the_value_and_never_overlap() {
    let parse = |text: &str| {
        let plain = |symbol: char| match "⁰¹²³⁴⁵⁶⁷⁸⁹⁻−".chars().position(|other| other == symbol)
        {
            Some(idx) => char::from(b"0123456789--"[idx]),
            None => symbol,
        };
        text.replace("×10", "e").chars().map(plain).collect::<String>().parse::<f64>().unwrap()
    };
    for centre in [0.0, 1.0, -661.657, 6.626e-34, 1.7e9, -9.999_999e12, 1e200] {
        for (digits, length) in (-2..14).flat_map(|digits| [(digits, 250.0), (digits, 1000.0)]) {
            let reach = 3.7 * if centre == 0.0 { 1.0 } else { f64::abs(centre) } / 10_f64.powi(digits);
            let (scale, Ticks { marks, notes }) = ticks((centre - reach, centre + reach), false, length);
            let (mut factor, mut offset) = (1.0, 0.0);
            for note in &notes {
                if note.starts_with('×') {
                    factor = parse(&format!("1{note}"))
                } else {
                    offset = parse(note)
                }
            }
            assert!(marks.len() >= 2, "{centre} ± {reach}");
            for (value, label) in &marks {
                assert!(label.chars().count() <= 7, "{label}");
                assert!((parse(label) * factor + offset - value).abs() < 1e-3 * reach, "{label} {notes:?}");
            }
            for pair in marks.windows(2) {
                let needed = (text::width(&pair[0].1, 12.0) + text::width(&pair[1].1, 12.0)) / 2.0;
                assert!(scale.pixel(pair[1].0) - scale.pixel(pair[0].0) > needed);
            }
        }
    }
}

#[test]
fn svg_has_its_natural_size_and_escapes_text() {
    let svg = scene(Chart { x: Axis::new("<script>&\u{1}"), ..chart(vec![]) }).svg();
    assert!(svg.starts_with(r#"<svg width="600" "#) && svg.contains(r#"viewBox="0 0 6000 "#));
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains('\u{1}') && svg.ends_with("</svg>\n"));
}

#[test]
fn nan_breaks_a_line() {
    let svg = scene(chart(vec![line(&[0.0, 1.0, 2.0, 3.0, 4.0], &[0.0, 1.0, f64::NAN, 1.0, 0.0])])).svg();
    assert_eq!(svg.matches("<polyline").count(), 2);
}

#[test]
fn ranges_fit_error_bars_and_ignore_marked_layers() {
    let points = Mark::Points { x: vec![1.0, 2.0], y: vec![5.0, 6.0], errors: Some(vec![1.0, 2.0]) };
    let mut chart = chart(vec![points]);
    chart.panels[0].layers.push(Layer::new(line(&[-9.0, 9.0], &[-90.0, 90.0]), 0).outside_range());
    assert_eq!(chart.log_axes().len(), 2);
    let scene = scene(chart);
    let Frame { x, y, .. } = scene.frames[0];
    assert!(
        (x.range.0 - 0.98).abs() < 1e-9 && (y.range.0 - 3.76).abs() < 1e-9 && (y.range.1 - 8.24).abs() < 1e-9
    );
    assert!((y.value(y.pixel(7.0)) - 7.0).abs() < 1e-9);
    assert_in_bounds(&scene);
}

#[test]
fn zooming_along_x_refits_y() {
    let chart = chart(vec![Mark::Points { x: vec![0.0, 1.0, 9.0], y: vec![-1.0, 1.0, 500.0], errors: None }]);
    assert_eq!(chart.log_axes(), []);
    let (x, mut view) = (scene(chart.clone()).frames[0].x, View::default());
    view.zoom(AxisId::X, &x, x.pixel(2.0), x.pixel(-0.1));
    assert!(Figure::Chart(chart).scene(&view, Theme::Dark, 600.0, 2.0).frames[0].y.range.1 < 2.0);
}

#[test]
fn a_million_points_make_few_shapes() {
    let x: Vec<f64> = (0..1_000_000).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|x| x.sin()).collect();
    let svg = scene(chart(vec![line(&x, &y), Mark::Points { errors: Some(vec![0.1; x.len()]), x, y }])).svg();
    assert!(svg.len() < 1_000_000, "{}", svg.len());
}

#[test]
fn degenerate_input_stays_in_the_picture() {
    let inputs: [&[f64]; 9] = [
        &[],
        &[0.0],
        &[3.0, 3.0],
        &[f64::NAN; 3],
        &[f64::NEG_INFINITY, 1.0, f64::INFINITY],
        &[f64::MIN, 0.0, f64::MAX],
        &[5e-324, 1e-320],
        &[1.0, 1.0 + 20.0 * f64::EPSILON],
        &[2.0, -1.0, 1e-200, 1e200],
    ];
    for (x, y) in inputs.iter().flat_map(|x| inputs.map(|y| (x.to_vec(), y.to_vec()))) {
        let (first, last) = (*y.first().unwrap_or(&0.0), *y.last().unwrap_or(&0.0));
        let mut chart = chart(vec![
            line(&x, &y),
            Mark::Points { x: x.clone(), y: y.clone(), errors: Some(x.clone()) },
            Mark::Bundle { x: x.clone(), ys: vec![y.clone(), vec![]] },
            Mark::Band { x: x.clone(), low: x.clone(), high: y.clone() },
            Mark::Histogram { edges: x.clone(), heights: y.clone(), is_filled: true },
            Mark::Rings { x: x.clone(), y: y.clone() },
            Mark::Spans { x: x.clone(), y: y.clone(), errors: y.clone() },
            Mark::HorizontalRule(first),
            Mark::Window(first, y.first().copied().unwrap_or(0.0)),
            Mark::Marker(first, y.first().copied()),
            Mark::Heat(Heat { x: (first, 1.0), y: (0.0, first), values: y.clone() }),
        ]);
        assert_in_bounds(&scene(chart.clone()));
        chart.x = Axis::new("").log().range(first, last);
        chart.panels[0] = Panel { y: Axis::new("").log(), weight: first, ..chart.panels[0].clone() };
        assert_in_bounds(&scene(chart));

        let plot = CornerPlot {
            clouds: vec![Cloud {
                label: String::new(),
                colour: 0,
                corner: Corner::new(&[("x", &x), ("y", &y)]),
            }],
            quantities: ["y", "x"]
                .map(|name| CornerAxis {
                    name: name.to_owned(),
                    label: name.to_owned(),
                    title: "long ".repeat(99),
                    truth: Some(first),
                })
                .into(),
            gaussians: vec![gaussian(y.clone(), vec![x, y])],
        };
        assert_in_bounds(&Figure::Corner(plot).scene(&View::default(), Theme::Dark, first, last));
    }
    assert_in_bounds(&scene(Chart { x: Axis::new("x"), panels: vec![] }));
}

#[test]
fn an_ellipse_lies_at_the_exact_distance() {
    let gaussian = gaussian(vec![0.0; 2], vec![vec![4.0, -1.0], vec![-1.0, 1.0]]);
    let (x, y) = gaussian.ellipse("x", "y", 0.95).unwrap();
    for (x, y) in x.into_iter().zip(y) {
        assert!(((x * x + 2.0 * x * y + 4.0 * y * y) / 3.0 - 5.991_464_5).abs() < 1e-6);
    }
}
