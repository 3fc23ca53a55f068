//! Whatever compiles can be drawn, since a panic would take the page with it.

use credence::analysis::curves::Framing;
use credence::data::{Column, Table, Values};
use credence::math::random;
use credence::plot::fit::{self, Overlay, Showing};
use credence::plot::posterior::{self, Posterior};
use credence::plot::{Theme, View};
use credence::project::{Dataset, compile};
use std::rc::Rc;

const START: &str =
    "a ~ normal(1, 1)\nz[tel] ~ normal(0, 1)\nw[5] ~ normal(0, 1)\nf(u) = a * u\nloglike += a";
const OBSERVED: [&str; 8] = ["y", "n", "y^2", "y / x", "y[2]", "y[[3, 1]]", "y - more.v", "more.v"];
const TERMS: &str = "1;a;x;a*x;z[tel];z[tel]*x;w;f(x+dy);sin(a*x);cos(99*x+z[tel]);previous(y-a*x);previous(x);\
    sum(a*x);more.v;a*x[[3,1]];(tel==\"a\");z[tel][2];log(-a*x);1e300*x";

fn tables() -> Vec<Dataset> {
    let labels = Values::Text(["b", "a", "b", "d", "a", "c"].map(str::to_owned).into());
    let columns = vec![
        Column::numbers("x", vec![0.5, 1.0, 2.0, f64::NAN, 4.0, 900.0]),
        Column::numbers("y", vec![1.1, 2.9, 5.2, 6.8, 9.1, 3.0]),
        Column::numbers("dy", vec![0.2; 6]),
        Column::numbers("n", vec![0.0, 3.0, 1.0, 7.0, 2.0, 2.0]),
        Column { values: labels, ..Column::numbers("tel", Vec::new()) },
    ];
    let more = Table { columns: vec![Column::numbers("v", vec![1.0, 2.0, 3.0, 4.0, 5.0])] };
    vec![
        Dataset { excluded: [3].into(), ..Dataset::of_table("data", Table { columns }) },
        Dataset::of_table("more", more),
    ]
}

#[test]
fn odd_likelihoods_are_drawn() {
    let (tables, terms, mut rng) = (tables(), TERMS.split(';').collect::<Vec<_>>(), random::stream(1, &[]));
    let mut n_drawn = 0;
    for _ in 0..500 {
        let observed = OBSERVED[random::index(&mut rng, OBSERVED.len())];
        let [a, b, c] = [(); 3].map(|()| terms[random::index(&mut rng, terms.len())]);
        let law = match random::index(&mut rng, 5) {
            0 => format!("poisson({a} + {b})"),
            1 => format!("poisson_process({a} + {b}, 9) in [-9, 99]"),
            _ => format!("normal({a} + {b}, 1 + ({c})^2)"),
        };
        let text = format!("{START}\nseen = {observed}\nseen ~ {law}");
        let Ok(model) = compile(&text, &tables) else { continue };
        println!("{text}");
        let draws = model.prior_sample(4, &mut rng);
        let posterior = Posterior::glimpsed(Rc::new(model), tables.clone(), draws);
        let x = [None, Some("dy"), Some("tel")][random::index(&mut rng, 3)];
        let stage = posterior.stage(Framing {
            x,
            folded_at: posterior.best.as_deref(),
            window: Some((0.2, 0.7)),
            bin_width: Some(0.1),
        });
        let runs = [("One", &posterior), ("Other", &posterior)];
        let figures = [
            stage.explored(None, Some(&posterior.draws), &tables),
            stage.fitted(
                &posterior,
                Showing { overlay: Overlay::Bands, has_components: true, n_curves: None },
                &tables,
            ),
            fit::overlaid(&runs),
            vec![posterior::overlaid(&runs, &posterior.offered()[..2])],
        ];
        for figure in figures.iter().flatten() {
            assert!(!figure.scene(&View::default(), Theme::Light, 300.0, 1.0).frames.is_empty());
            assert!(figure.sheets().iter().all(|sheet| sheet.cells(0..1).1.len() <= 1));
        }
        n_drawn += 1;
    }
    assert!(n_drawn > 100, "{n_drawn}");
}
