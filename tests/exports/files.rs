use crate::exam::{grid, noisy, rng};
use crate::fitted;
use credence::data::spectrum::Spectrum;
use credence::data::{Column, Table, Values};
use credence::plot::posterior::Posterior;
use credence::plot::{Theme, report, spectrum};
use credence::project::spectrum::{Calibrating, Measurement, Study, analyse};
use credence::project::{Dataset, Draws, NamedModel, Project, Spec, compare, export, threads, wording};
use credence::spectrum::calibration::Calibration;
use futures::executor::block_on;

const HOSTILE: &str = "=SUM(A1)<img src=x onerror=alert(1)>\"'$\\input{x}[a](http://b)`<script>`";
/// It has no space or comma, so that it passes for a unit.
const UNIT: &str = "<script>;=1+1";

fn cells(csv: &[u8]) -> Vec<Vec<String>> {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(csv).into_records();
    records.map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}

fn assert_only_our_tags(html: &str) {
    let known = "!doctype html head meta link style title body main h1 h2 p ul li code pre div table thead tbody tr th \
        td dl dt dd figure figcaption svg rect circle polyline polygon text details summary";
    for tag in
        html.split('<').skip(1).map(|rest| rest.trim_start_matches('/').split([' ', '>']).next().unwrap())
    {
        assert!(known.split(' ').any(|known| known == tag), "<{tag}>");
    }
}

#[test]
fn markup_and_formulas_stay_text_in_every_export() {
    let headed = |name, values| Column { heading: HOSTILE.to_owned(), ..Column::numbers(name, values) };
    let labels = Values::Text([HOSTILE, "plain"].repeat(10).into_iter().map(str::to_owned).collect());
    let y = noisy(grid(0.0, 1.0, 20), 1.0, &mut rng());
    let columns = vec![
        headed("x", grid(0.0, 1.0, 20)),
        headed("y", y),
        Column { values: labels, ..headed("g", Vec::new()) },
    ];
    let text = format!(
        "# {HOSTILE}\nω ~ normal(0, 9) # in {UNIT}\nshift[g] ~ normal(0, 9)\ny ~ normal(shift[g] + ω * x, 1)"
    );
    let project = Project {
        tables: vec![Dataset {
            file_name: HOSTILE.to_owned(),
            ..Dataset::of_table("data", Table { columns })
        }],
        models: vec![
            NamedModel::new(HOSTILE, &text),
            NamedModel::new("-1+2; @A1\n=3\t\"+4", "m ~ normal(0, 9)\ny ~ normal(m, 1)"),
        ],
        ..Project::default()
    };
    let fit =
        async |spec: Spec| threads::start(&spec, 1, None)?.advance(false).await.map(|report| report.findings);
    let (comparison, fitted) = (block_on(compare(&project, fit)), fitted(project.spec(0)));
    let (findings, posterior) = (&fitted.report.findings, Posterior::of(&fitted, None));

    let html = report::html(HOSTILE, &fitted, Some((&comparison, &[(HOSTILE, &posterior)])));
    assert_only_our_tags(&html);
    assert_eq!(html.matches("<svg").count(), 3);
    for words in
        ["<h1>=SUM(A1)&lt;img src=x", wording::verdict(findings), "<dt>Seed</dt>", env!("CARGO_PKG_VERSION")]
    {
        assert!(html.contains(words), "{words}");
    }

    let figure =
        posterior.stage(Default::default()).fitted(&posterior, Default::default(), &project.tables).remove(0);
    let corner = posterior.corner(&posterior.leading(), false);
    for (figure, words) in [(&figure, "=SUM(A1)&lt;img"), (&corner, "ω (&lt;script")] {
        let svg = figure.scene(&Default::default(), Theme::Light, 2000.0, 1.0).svg();
        assert_only_our_tags(&svg);
        assert!(svg.contains(words), "{words}");
    }
    let files = [
        export::table_csv(&project.tables[0].table().unwrap()),
        export::summary_csv(findings),
        export::draws_csv(&findings.names, &fitted.report.gallery.as_ref().unwrap().draws),
        export::cells_csv(&wording::comparison_cells(&comparison)),
        export::table_csv(&figure.sheets()[0].table),
    ];
    for file in files.map(|file| cells(&file).concat()) {
        assert!(file.iter().any(|cell| cell.contains(HOSTILE)));
        // Some spreadsheets split at each of these, whatever the quotes say.
        let pieces = file.iter().flat_map(|cell| cell.split([';', '\t', '\n']));
        for piece in pieces.filter(|piece| piece.parse::<f64>().is_err()) {
            assert!(!piece.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']), "{piece}");
        }
    }
    let markdown = export::summary_markdown(findings);
    assert!(
        markdown.contains(r#"\<img src=x onerror=alert(1)\>"'\$\\input{x}\[a\](http\://b)\`\<script\>\`"#),
        "{markdown}"
    );
    let latex = export::summary_latex(findings);
    assert!(
        latex.contains(r"\$\textbackslash{}input\{x\}")
            && latex.contains("\n$\\omega$ & ")
            && latex.is_ascii(),
        "{latex}"
    );
}

#[test]
fn markup_stays_text_in_the_report_on_a_spectrum_and_in_names_of_files() {
    let (name, warnings) = (HOSTILE.to_owned(), vec![HOSTILE.to_owned()]);
    let spectrum = Spectrum { name, warnings, counts: vec![9; 64], ..Spectrum::default() };
    let sample = Measurement::all(HOSTILE, vec![spectrum]).remove(0);
    let calibration = Calibration::typed(&[0.0, 1.0], 64).unwrap();
    let study = Study {
        background: Some(sample.clone()),
        sample,
        sources: vec![HOSTILE.to_owned()],
        calibration: Calibrating::Borrowed { file_name: HOSTILE.to_owned(), calibration },
        ..Study::default()
    };
    let html: String = spectrum::report("", &study, &analyse(&study, 1)).collect();
    assert_only_our_tags(&html);
    assert!(html.matches("=SUM(A1)&lt;img").count() > 5);
    let name = Project { spectrum: Some(study), ..Project::default() }.file_name();
    assert_eq!(name, "SUM-A1-img-src-x-onerror-alert-1-input-x-a-http-b-script.credence.json");
}

#[test]
fn draws_keep_every_digit_and_their_place_across_parts() {
    let columns = vec![noisy(vec![0.0; 120_000], 1e-30, &mut rng())];
    let (names, draws) = (["a".to_owned()], Draws { columns, n_chains: 3, stride: 1 });
    assert!(export::draws_csv_parts(&names, &draws).count() > 3);
    let rows = cells(&export::draws_csv(&names, &draws));
    assert_eq!((rows.len(), &rows[0]), (120_001, &["chain", "draw", "a"].map(str::to_owned).to_vec()));
    for (idx, row) in rows[1..].iter().enumerate() {
        let row: Vec<f64> = row.iter().map(|cell| cell.parse().unwrap()).collect();
        assert_eq!(row, [(idx / 40_000) as f64, (idx % 40_000) as f64, draws.columns[0][idx]]);
    }
}
