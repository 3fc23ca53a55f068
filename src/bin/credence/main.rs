//! The `credence` command: the page's engine, from a terminal.

mod arguments;
mod tables;
mod text;

use arguments::{Cli, Command, FitOptions, Output};
use clap::Parser;
use credence::data::Values;
use credence::infer::{Failure, Progress};
use credence::project::{self, MAX_LINK_LENGTH, Project, Report, Spec, export, threads};
use futures::executor::block_on;
use serde_json::json;
use std::cell::Cell;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(output) => {
            // A reader such as `head` may close the pipe early, which is not an error.
            let _ = std::io::stdout().write_all(&output);
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<Vec<u8>, String> {
    let text = match command {
        Command::Fit { model, options, output, draws } => fit(&model, &options, &output, draws.as_deref())?,
        Command::Link { model, options, base } => link(&model, &options, &base)?,
        Command::Compare { models, options, output } => {
            let project = options.project(&models)?;
            for (path, idx) in models.iter().zip(0..) {
                project
                    .spec(idx)
                    .compile()
                    .map_err(|failure| describe(&failure, path, &project.models[idx].text))?;
            }
            let fit = async |spec: Spec| {
                advance(&spec, output.workers(), false).await.map(|report| report.findings)
            };
            let comparison = block_on(project::compare(&project, fit));
            if output.json { format!("{:#}", json!(comparison)) } else { text::comparison(&comparison) }
        }
        Command::Simulate { model, options } => return simulate(&model, &options),
        Command::Read { file, kind: _, tables, json } => {
            tables.require_files(1)?;
            let (dataset, notes) = tables.read(0, &file)?;
            let mut datasets = [dataset];
            tables.apply(&mut datasets)?;
            let table = datasets[0].table()?;
            let rows = datasets[0].kept_rows(&table);
            let column = |column: &credence::data::Column| {
                let values = match &column.values {
                    Values::Numbers(cells) => rows.iter().map(|&row| number(cells[row])).collect(),
                    Values::Text(cells) => json!(
                        rows.iter()
                            .map(|&row| Some(&cells[row]).filter(|cell| !cell.is_empty()))
                            .collect::<Vec<_>>()
                    ),
                };
                json!({"name": column.name, "heading": column.heading, "values": values})
            };
            match json {
                true => json!({"rows": rows.len(), "columns": table.columns.iter().map(column).collect::<Vec<_>>()}).to_string(),
                false => text::table(&table, &rows, &notes),
            }
        }
    };
    Ok((text + "\n").into_bytes())
}

/// JSON has no infinity, and null would pass for a missing cell.
fn number(value: f64) -> serde_json::Value {
    if value.is_infinite() { json!(value.to_string()) } else { json!(value) }
}

fn describe(failure: &Failure, path: &Path, text: &str) -> String {
    match failure {
        Failure::Model(problems) => problems
            .iter()
            .map(|problem| format!("{}, {}", path.display(), problem.describe(text)))
            .collect::<Vec<_>>()
            .join("\n"),
        Failure::Other(message) => message.clone(),
    }
}

/// Shows progress on a terminal.
async fn advance(spec: &Spec, n_workers: usize, with_gallery: bool) -> Result<Report, Failure> {
    const WIDTH: usize = 30;
    let (is_watched, shown) = (std::io::stderr().is_terminal(), Cell::new(usize::MAX));
    let show = move |progress: Progress| {
        let n_filled = (progress.share * WIDTH as f64) as usize;
        if shown.replace(n_filled) != n_filled {
            eprint!("\r\x1b[K[{:<WIDTH$}] {}", "#".repeat(n_filled), progress.stage);
        }
    };
    let report =
        threads::start(spec, n_workers, is_watched.then(|| Box::new(show) as _))?.advance(with_gallery).await;
    if is_watched {
        eprint!("\r\x1b[K");
    }
    report
}

fn fit(path: &Path, options: &FitOptions, output: &Output, draws: Option<&Path>) -> Result<String, String> {
    let project = options.project(&[path])?;
    let spec = project.spec(project.active);
    let Report { findings, gallery } = block_on(advance(&spec, output.workers(), draws.is_some()))
        .map_err(|failure| describe(&failure, path, &spec.text))?;
    if let Some(path) = draws {
        let gallery =
            gallery.ok_or_else(|| format!("The method `{}` gives no draws to save.", findings.method))?;
        std::fs::write(path, export::draws_csv(&findings.names, &gallery.draws))
            .map_err(|error| format!("Cannot write {}: {error}", path.display()))?;
    }
    Ok(if output.json { format!("{:#}", findings.to_json()) } else { text::findings(&findings) })
}

fn link(path: &Path, options: &FitOptions, base: &str) -> Result<String, String> {
    let project: Project = options.project(&[path])?;
    let spec = project.spec(project.active);
    threads::start(&spec, 1, None).map_err(|failure| describe(&failure, path, &spec.text))?;
    let link = project.to_link(base);
    if link.len() > MAX_LINK_LENGTH {
        eprintln!(
            "This link is {} characters long, too long to paste into most mail and chat programs. Share the model \
             and data files instead, or open it and save the project as a file.",
            link.len()
        );
    }
    Ok(link)
}

fn simulate(path: &Path, options: &FitOptions) -> Result<Vec<u8>, String> {
    let project = options.project(&[path])?;
    let [dataset] = &project.tables[..] else {
        return Err("Give one --data file, whose observed columns will be replaced.".to_owned());
    };
    let table = project::simulated(
        &*dataset.table()?,
        &project.model().text,
        &project.settings.start,
        project.settings.seed,
    )?;
    Ok(export::table_csv(&table))
}
