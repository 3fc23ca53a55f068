//! One HTML file that needs no script and makes no request. Whatever text it is given stays text.

use super::{Figure, Theme, View};
use crate::project::wording::Cells;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

const FIGURE_WIDTH: f64 = 760.0;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<style>
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; color: #252a33; background: #fff; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.6em; }
h2 { margin: 1.6em 0 0.4em; font-size: 1.15em; break-after: avoid; }
h3 { margin: 1.2em 0 0.2em; font-size: 1em; break-after: avoid; }
p { margin: 0.5em 0; }
.remark, summary { color: #565e6b; font-size: 0.9em; }
blockquote { margin: 0.5em 0; padding: 0.1em 0.8em; border-left: 3px solid #0067a3; background: #f6f7f9; }
math[display="block"] { margin: 0.5em 0; }
math { font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "Noto Sans Math", math; }
.lead { font-size: 1.15em; font-weight: 600; }
code, pre { font: 0.9em/1.45 ui-monospace, Menlo, Consolas, monospace; }
pre { padding: 0.6em 0.8em; border: 1px solid #dde1e7; border-radius: 6px; white-space: pre-wrap; }
table { width: 100%; margin: 0.6em 0; border-collapse: collapse; font-size: 0.9em; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: 0.15em 0.5em; text-align: right; }
th:first-child { padding-left: 0; text-align: left; }
thead th, figcaption, dt { color: #565e6b; font-weight: 400; }
tbody tr { border-top: 1px solid #dde1e7; }
dl { display: grid; grid-template-columns: fit-content(50%) 1fr; gap: 0 1em; font-size: 0.9em; }
dd { margin: 0; }
figure { margin: 1em 0; }
figure, tr, pre { break-inside: avoid; }
svg, img { max-width: 100%; height: auto; }
body:has(.broad) { max-width: 66rem; }
.broad tbody { white-space: nowrap; }
@media screen { .wide { overflow-x: auto; } }
@page { margin: 18mm; }
@media print { .broad { font-size: 7pt; } body { max-width: none; margin: 0; padding: 0; font-size: 10.5pt; } svg, img { max-height: 22cm; object-fit: contain; } details:not([open]) { display: none; } }
</style>
"#;

pub struct Document(String);

impl Document {
    pub fn new(title: &str) -> Self {
        Self::starting(title, "")
    }

    /// With a value for programs to read. It comes before any of the user's text, so none can pass for it.
    pub fn carrying(title: &str, name: &str, value: &str) -> Self {
        Self::starting(title, &format!("{}{}\">\n", Self::opening_of(name), escaped(value)))
    }

    /// What comes just before a carried value, which ends at the next quotation mark.
    pub fn opening_of(name: &str) -> String {
        format!("<meta name=\"{}\" content=\"", escaped(name))
    }

    fn starting(title: &str, meta: &str) -> Self {
        let title = escaped(title);
        Self(format!("{HEAD}{meta}<title>{title}</title>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n"))
    }

    pub fn heading(&mut self, text: &str) {
        self.0 += &element("h2", &escaped(text));
    }

    pub fn subheading(&mut self, text: &str) {
        self.0 += &element("h3", &escaped(text));
    }

    /// A sentence in small print.
    pub fn remark(&mut self, text: &str) {
        self.0 += &format!("<p class=\"remark\">{}</p>\n", prose(text));
    }

    /// This alone takes HTML as it is, so it must come from a writer that escapes.
    pub fn markup(&mut self, html: &str, is_quoted: bool) {
        self.0 += &element(if is_quoted { "blockquote" } else { "div" }, html);
    }

    /// Text that is folded away, and printed only if it has been unfolded.
    pub fn folded(&mut self, summary: &str, text: &str) {
        let content = element("summary", &escaped(summary)) + &element("pre", &escaped(text));
        self.0 += &element("details", &content);
    }

    /// A sentence that stands out.
    pub fn lead(&mut self, text: &str) {
        self.0 += &format!("<p class=\"lead\">{}</p>\n", prose(text));
    }

    /// The same for a name, in which a backtick is only a backtick.
    pub fn byline(&mut self, name: &str) {
        self.0 += &format!("<p class=\"lead\">{}</p>\n", escaped(name));
    }

    /// Backticks mark code, here and in a list.
    pub fn paragraph(&mut self, text: &str) {
        self.0 += &element("p", &prose(text));
    }

    pub fn list(&mut self, sentences: &[String]) {
        if !sentences.is_empty() {
            self.0 +=
                &element("ul", &sentences.iter().map(|text| element("li", &prose(text))).collect::<String>());
        }
    }

    pub fn code(&mut self, text: &str) {
        self.0 += &element("pre", &escaped(text));
    }

    /// Each is a label and its value.
    pub fn facts(&mut self, facts: &[(String, String)]) {
        let fact = |(label, value): &(String, String)| {
            element("dt", &escaped(label)) + &element("dd", &escaped(value))
        };
        self.0 += &element("dl", &facts.iter().map(fact).collect::<String>());
    }

    /// The first column names the rows. Without rows, nothing is written.
    pub fn table(&mut self, (header, rows): &Cells) {
        let row = |cells: &[String], n_heads: usize| {
            let cell = |(idx, cell): (usize, &String)| {
                element(if idx < n_heads { "th" } else { "td" }, &escaped(cell))
            };
            element("tr", &cells.iter().enumerate().map(cell).collect::<String>())
        };
        if !rows.is_empty() {
            let body = element("tbody", &rows.iter().map(|cells| row(cells, 1)).collect::<String>());
            let table = element("table", &(element("thead", &row(header, header.len())) + &body));
            self.0 += &format!("<div class=\"wide\">{table}</div>\n");
        }
    }

    /// The same for many columns of numbers. The page is made wider, so that no number is broken.
    pub fn broad_table(&mut self, cells: &Cells) {
        self.0 += "<div class=\"broad\">";
        self.table(cells);
        self.0 += "</div>\n";
    }

    pub fn figure(&mut self, figure: &Figure, caption: &str) {
        let (svg, caption) =
            (figure.scene(&View::default(), Theme::Light, FIGURE_WIDTH, 2.0).svg(), escaped(caption));
        let image = format!("<div role=\"img\" aria-label=\"{caption}\">{svg}</div>");
        self.0 += &element("figure", &(image + &element("figcaption", &caption)));
    }

    /// A figure that has been drawn already. As an image, it can neither run nor fetch anything.
    pub fn image(&mut self, svg: &str, caption: &str) {
        let (source, caption) = (STANDARD.encode(svg), escaped(caption));
        let image = format!("<img src=\"data:image/svg+xml;base64,{source}\" alt=\"{caption}\">");
        self.0 += &element("figure", &(image + &element("figcaption", &caption)));
    }

    /// Takes out what has been written so far, for a file that is sent on in parts.
    pub fn drain(&mut self) -> String {
        std::mem::take(&mut self.0)
    }

    pub fn finish(self) -> String {
        self.0 + "</main>\n</body>\n</html>\n"
    }
}

fn element(tag: &str, html: &str) -> String {
    format!("<{tag}>{html}</{tag}>\n")
}

/// For text and for the values of attributes.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn prose(text: &str) -> String {
    let piece = |(idx, piece): (usize, &str)| match idx % 2 {
        0 => escaped(piece),
        _ => format!("<code>{}</code>", escaped(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}
