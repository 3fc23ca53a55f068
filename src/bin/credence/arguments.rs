//! The command's arguments, and the project that they describe.

use crate::help;
use crate::tables::{TableOptions, contents};
use clap::{Args, Parser, Subcommand, ValueEnum};
use credence::data;
use credence::project::{NamedModel, Project, threads};
use std::path::{Path, PathBuf};

/// Bayesian model fitting: give it a model and data, and get the posterior and the evidence.
#[derive(Parser)]
#[command(name = "credence", version, max_term_width = 100, after_help = help::FIRST_FIT, after_long_help = help::overview())]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Fit a model, and print the posterior and the evidence
    #[command(after_help = help::fit())]
    Fit {
        /// A file of model text, or a project file saved from the page
        model: PathBuf,
        #[command(flatten)]
        options: FitOptions,
        #[command(flatten)]
        output: Output,
        /// Save equal-weight draws as CSV
        #[arg(long, value_name = "FILE")]
        draws: Option<PathBuf>,
    },
    /// Print a link that runs this fit in a browser. The link holds the data
    #[command(after_help = help::LINK)]
    Link {
        /// A file of model text, or a project file saved from the page
        model: PathBuf,
        /// The address where Credence is hosted
        #[arg(long, value_name = "URL")]
        base: String,
        #[command(flatten)]
        options: FitOptions,
    },
    /// Fit several models to the same data, and print their Bayes factors
    #[command(after_help = help::COMPARE)]
    Compare {
        /// Files of model text, or one project file
        #[arg(required = true)]
        models: Vec<PathBuf>,
        #[command(flatten)]
        options: FitOptions,
        #[command(flatten)]
        output: Output,
    },
    /// Print the data as CSV, with the observed columns simulated at the --start values
    #[command(after_help = help::SIMULATE)]
    Simulate {
        /// A file of model text
        model: PathBuf,
        #[command(flatten)]
        options: FitOptions,
    },
    /// Find and fit the peaks of a gamma-ray spectrum, and print their table
    #[command(after_help = help::PEAKS)]
    Peaks(crate::peaks::Options),
    /// Show how a table or a spectrum is read
    #[command(after_help = help::READ)]
    Read {
        /// A text file, a workbook or a spectrum
        file: PathBuf,
        /// What the file holds [default: told by its content, or else by its extension]
        #[arg(long = "as")]
        kind: Option<Kind>,
        /// Print every value as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        tables: TableOptions,
    },
}

#[derive(Clone, ValueEnum)]
pub enum Kind {
    Table,
    Spectrum,
}

#[derive(Args)]
pub struct FitOptions {
    /// A table of data. Repeat it for more tables, which a model tells apart as NAME.column
    #[arg(long, value_name = "[NAME=]FILE")]
    data: Vec<String>,
    /// The method [default: auto]
    #[arg(long, value_name = "M")]
    method: Option<String>,
    /// The same seed gives the same result [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run until every quantity has this many effective draws
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    ess: Option<u32>,
    /// A starting value. Repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    start: Vec<String>,
    /// One of the method's own settings. Repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    tables: TableOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Threads to use. It does not change the result [default: one for each processor]
    #[arg(long, value_name = "N")]
    workers: Option<usize>,
}

impl Output {
    pub fn workers(&self) -> usize {
        self.workers.unwrap_or_else(threads::default_workers)
    }
}

impl FitOptions {
    pub fn project(&self, paths: &[impl AsRef<Path>]) -> Result<Project, String> {
        let mut project = Project { models: Vec::new(), ..Project::default() };
        for path in paths.iter().map(AsRef::as_ref) {
            let text = data::decode(&contents(path)?)
                .map_err(|error| format!("{}: {error}", path.display()))?
                .0
                .into_owned();
            if text.starts_with("{\"credence_format\"") && paths.len() == 1 {
                project = Project::from_file(text.as_bytes())?;
                project.engine_note().inspect(|note| eprintln!("note: {note}"));
            } else {
                let is_ambiguous =
                    paths.iter().filter(|other| other.as_ref().file_stem() == path.file_stem()).count() > 1;
                let name = path.file_stem().filter(|_| !is_ambiguous).unwrap_or(path.as_os_str());
                project.models.push(NamedModel::new(&name.to_string_lossy(), &text));
            }
        }
        self.tables.require_files(self.data.len())?;
        if !self.data.is_empty() {
            let files = self.data.iter().enumerate();
            project.tables =
                files.map(|(idx, file)| self.tables.named_dataset(idx, file)).collect::<Result<_, _>>()?;
        }
        self.tables.apply(&mut project.tables)?;
        if let Some(pair) = project
            .tables
            .iter()
            .enumerate()
            .find(|(idx, table)| project.tables[..*idx].iter().any(|other| other.name == table.name))
        {
            return Err(format!("Two tables are called `{}`.", pair.1.name));
        }
        let settings = &mut project.settings;
        if let Some(method) = self.method.as_ref().filter(|method| **method != settings.method) {
            (settings.method, settings.options) = (method.clone(), Default::default());
        }
        (settings.seed, settings.ess) = (self.seed.unwrap_or(settings.seed), self.ess.or(settings.ess));
        for (name, value) in pairs("--start", &self.start)? {
            let number = value.parse().ok().filter(|number: &f64| number.is_finite());
            settings.start.insert(
                name,
                number.ok_or_else(|| format!("The starting value `{value}` is not a finite number."))?,
            );
        }
        settings.options.extend(pairs("--set", &self.set)?);
        Ok(project)
    }
}

fn pairs(flag: &str, arguments: &[String]) -> Result<Vec<(String, String)>, String> {
    let pair = |argument: &String| {
        let (name, value) = argument
            .rsplit_once('=')
            .ok_or_else(|| format!("Write {flag} NAME=VALUE, not {flag} {argument}."))?;
        Ok((name.trim().to_owned(), value.trim().to_owned()))
    };
    arguments.iter().map(pair).collect()
}
