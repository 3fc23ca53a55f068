//! The `credence` command: the page's engine, from a terminal.

mod arguments;
mod help;
mod peaks;
mod progress;
mod spectra;
mod tables;
mod text;

use arguments::{Cli, Command, FitOptions, Kind, Output};
use clap::Parser;
use credence::data::spectrum::is_spectrum;
use credence::data::{Column, Values};
use credence::infer::Failure;
use credence::project::{self, MAX_LINK_LENGTH, Project, Report, Spec, export, threads};
use futures::executor::block_on;
use serde_json::json;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use tables::TableOptions;

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(output) => {
            // A reader such as `head` may close the pipe early, which is not an error.
            let _ = std::io::stdout().write_all(&output);
            ExitCode::SUCCESS
        }
        Err(message) => {
            eprintln!("{}", text::printable(&message));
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
        Command::Peaks(options) => peaks::run(&options)?,
        Command::Read { file, kind, tables, json } => read(&file, kind, &tables, json)?,
    };
    Ok((text + "\n").into_bytes())
}

fn read(path: &Path, kind: Option<Kind>, options: &TableOptions, json: bool) -> Result<String, String> {
    let bytes = tables::contents(path)?;
    let has_table_options = *options != TableOptions::default();
    match kind {
        Some(Kind::Spectrum) if has_table_options => {
            return Err("The options for tables do not apply to a spectrum.".to_owned());
        }
        Some(Kind::Spectrum) => {}
        None if !has_table_options && is_spectrum(&bytes, &path.to_string_lossy()) => {}
        _ => return read_table(&bytes, path, options, json),
    }
    let spectra = spectra::parse(&bytes, path)?;
    Ok(if json { spectra::to_json(&spectra).to_string() } else { text::spectra(&spectra) })
}

fn read_table(bytes: &[u8], path: &Path, options: &TableOptions, json: bool) -> Result<String, String> {
    options.require_files(1)?;
    let (dataset, notes) = options.parse(0, bytes, path)?;
    let mut datasets = [dataset];
    options.apply(&mut datasets)?;
    let table = datasets[0].table()?;
    let rows = datasets[0].kept_rows(&table);
    if !json {
        return Ok(text::table(&table, &rows, &notes));
    }
    let column = |column: &Column| {
        let values: serde_json::Value = match &column.values {
            Values::Numbers(cells) => rows.iter().map(|&row| number(cells[row])).collect(),
            Values::Text(cells) => {
                rows.iter().map(|&row| json!(Some(&cells[row]).filter(|cell| !cell.is_empty()))).collect()
            }
        };
        json!({"name": column.name, "heading": column.heading, "values": values})
    };
    Ok(json!({"rows": rows.len(), "columns": table.columns.iter().map(column).collect::<Vec<_>>()})
        .to_string())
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

async fn advance(spec: &Spec, n_workers: usize, with_gallery: bool) -> Result<Report, Failure> {
    threads::start(spec, n_workers, progress::bar())?.advance(with_gallery).await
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
