//! Markdown and LaTeX, which strangers may have written.

use crate::support::seeded;
use credence::lab::Prose;
use credence::lab::prose::Node;
use proptest::prelude::*;
use proptest::sample::select;

const LATEX: &str = r##"x 1 2.5 { } { } ^ _ ' & \\ < > " # % ~ ( ) [ ] | . é \frac \sqrt \left \right \middle \big \text \mathrm
    \mathbf \operatorname \color \textcolor \colorbox red \hspace \kern 1em -3pt \, \! \quad \not \hat \sum \int \limits \over
    \choose \binom \genfrac \overset \underbrace \substack \displaystyle \bf \begin{aligned} \end{aligned} \begin{cases}
    \end{cases} \begin{pmatrix} \end{pmatrix} \begin{array}{c|l} \begin{array}{} \begin{array}{|} \begin{array}{||c::} \begin{alignat}{70000} \char"D800 \char"FFFFFFFFFFFFFFFFF \mathbb \mathcal ϑ \end{array} \begin{alignat}{0} \end{alignat}
    \begin{equation} \end{equation} \hline \cr \relax \char \begingroup \endgroup \rule \phantom \cancel \pmod \xrightarrow
    \operatorname{<script>} \text{</math><img>} \"##;

fn html(markdown: &str) -> String {
    Prose::parse(markdown).to_html()
}

#[test]
fn markdown_and_mathematics_become_html() {
    assert_eq!(
        html("*a* `<b>`\n\n3. c"),
        "<p><em>a</em> <code>&lt;b&gt;</code></p><ol start=\"3\"><li>c</li></ol>"
    );
    assert_eq!(
        html("|a|\n|-|\n|b|"),
        "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td>b</td></tr></tbody></table>"
    );
    assert_eq!(
        html("$a<b>c$"),
        "<p><math><mi>a</mi><mo>&lt;</mo><mi>b</mi><mo>&gt;</mo><mi>c</mi></math></p>"
    );
    for latex in [
        r"\begin{aligned} a &= b \\ c &< d \end{aligned}",
        r"a \not< b \& c \not> d",
        r"\begin{cases} 1 & \text{if } x \\ 0 \end{cases}",
        r"\hat{x}\!\color{red} y",
    ] {
        assert!(
            Prose::checked(&format!("$${latex}$$"))
                .unwrap()
                .to_html()
                .starts_with("<p><math display=\"block\">")
        );
    }
    assert_eq!(Prose::parse(r"Noise $\sigma_x^2$ is **big**").to_text(), "Noise σ_x^2 is big");
    assert_eq!(Prose::of_student("a*b*c\nd").to_html(), "<p>a*b*c<br>d</p>");
}

#[test]
fn nothing_runs_and_nothing_is_fetched() {
    assert_eq!(html("<script>alert(1)</script>"), "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>");
    for address in [
        "javascript:alert(1)",
        "JaVaScRiPt:x",
        "&#106;avascript:x",
        "data:text/html,x",
        "//example.org",
        "file:///x",
        "#x",
    ] {
        assert_eq!(html(&format!("[a]({address})")), "<p><span>a</span></p>");
        assert_eq!(html(&format!("![a]({address})")), "<p><span>a</span></p>");
    }
    assert_eq!(
        html("![a](https://example.org/\"x)"),
        "<p><a href=\"https://example.org/&quot;x\" target=\"_blank\" rel=\"noopener noreferrer\">a</a></p>"
    );
    assert_eq!(
        html("![a](data:image/png;base64,AA)"),
        "<p><img src=\"data:image/png;base64,AA\" alt=\"a\"></p>"
    );
    assert!(Prose::checked(r"$\def\a{\a\a}\a$").unwrap_err().contains("macros"));
}

#[test]
fn deep_nesting_is_cut_short() {
    assert_eq!(html(&(">".repeat(100_000) + "a")).matches("<blockquote>").count(), 16);
    for latex in [
        "{".repeat(900) + &"}".repeat(900),
        r"\sqrt".repeat(390) + " x",
        r"\sqrt".repeat(100) + " x",
        "x^{".repeat(450) + &"}".repeat(450),
    ] {
        assert!(
            Prose::checked(&format!("${latex}$")).map_or(true, |prose| !prose.to_html().contains("<math"))
        );
    }
}

fn is_inert(node: &Node) -> bool {
    let Node::Element(element) = node else { return true };
    (element.tag.starts_with('m') || ["p", "code", "em", "strong"].contains(&element.tag))
        && element.attributes.iter().all(|(name, _)| !["style", "href", "src", "id"].contains(name))
        && element.children.iter().all(is_inert)
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_latex_is_typeset_or_refused(pieces in prop::collection::vec(select(LATEX.split_whitespace().collect::<Vec<_>>()), 1..9), gap in " ?") {
        let prose = Prose::parse(&format!("$$x {} $$", pieces.join(&gap)));
        prop_assert!(prose.0.iter().all(is_inert));
    }
}
