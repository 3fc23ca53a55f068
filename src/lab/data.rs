//! A table of a lab, simulated for each student or written out in the file.

mod columns;
mod spectra;

pub(super) use columns::completed;
pub use columns::{Wanted, guess_columns, pick_columns};
pub use spectra::{COUNTS, ENERGY, spectrum_table, window_table};

use super::formula::{literal, names, with_values};
use super::student::hash;
use super::{Hitch, Numbers, Options};
use crate::data::{Column, ReadOptions, Table, Values, read_table};
use crate::infer::Failure;
use crate::math::{allowance, random};
use crate::model::syntax::{Statement, Term, TermKind, parse};
use crate::model::{Model, Source, Target};
use crate::project::dataset::{Rule, single_value};
use crate::project::{Dataset, simulated};
use columns::Filling;
use spectra::{CHANNEL, channels};
use std::rc::Rc;

pub const MAX_ROWS: f64 = 100_000.0;
const MAX_COLUMNS: usize = 20;
const MAX_TRUTHS: usize = 100;
const MAX_ATTEMPTS: u64 = 100;

/// Each field is text in which places may still have to be filled.
#[derive(Debug, Clone, PartialEq)]
pub struct Data {
    name: String,
    /// Literal rows, in place of all the rest.
    table: String,
    rows: String,
    truth: String,
    columns: Vec<String>,
    model: String,
    pub(super) seed: String,
    require: String,
    /// The block whose file, if the student loads one, stands in for these data.
    pub file: String,
    /// Whether that file is a detector's spectrum.
    pub is_spectrum: bool,
    /// As in `finder.p1`: the rows about one peak of a `spectrum`, in place of all the rest.
    pub window: String,
}

pub struct Drawn {
    pub dataset: Dataset,
    pub truth: Numbers,
}

impl Data {
    pub(super) fn read(name: &str, options: &mut Options) -> Self {
        let [table, rows] = ["table", "rows"].map(|key| options.text(key).unwrap_or_default());
        let [truth, model] = ["truth", "model"].map(|key| options.all(key).join("\n"));
        let (mut columns, is_spectrum) = (options.all("column"), options.flag("spectrum").unwrap_or(false));
        let seed = options.text("seed").unwrap_or_else(|| name.to_owned());
        let require: Vec<String> = options.all("require").iter().map(|test| format!("({test})")).collect();
        if is_spectrum && options.has("column") {
            options.complain("column", "A spectrum has the columns `channel` and `counts`, and no others.");
        } else if is_spectrum && options.has("model") {
            options.require("rows");
            columns = vec![format!("{CHANNEL} from 0 to ({rows}) - 1"), COUNTS.to_owned()];
        }
        let origins = [options.has("table"), options.has("window"), !columns.is_empty()];
        if origins.iter().filter(|&&is_given| is_given).count() != 1
            || options.has("model") && columns.is_empty()
        {
            options.complain(
                "table",
                "Data have either a `table:`, or `column:` lines and a `model:`, or a `window:`.",
            );
        }
        let window = options.text("window").unwrap_or_default();
        if !window.is_empty()
            && window.split_once('.').and_then(|(widget, _)| options.kind_of(widget)) != Some("spectrum")
        {
            options
                .complain("window", "`window:` names a `spectrum` and one of its peaks, as in `finder.p1`.");
        }
        if columns.len() > MAX_COLUMNS {
            options.complain("column", format!("Simulated data are limited to {MAX_COLUMNS} columns."));
        }
        let file = options.names("file", "data").pop().unwrap_or_else(|| name.to_owned());
        Self {
            name: name.to_owned(),
            table,
            rows,
            truth,
            columns,
            model,
            seed,
            require: require.join(" * "),
            file,
            is_spectrum,
            window,
        }
    }

    pub fn is_simulated(&self) -> bool {
        self.table.is_empty() && self.window.is_empty()
    }

    pub(super) fn has_requirement(&self) -> bool {
        !self.require.is_empty()
    }

    pub(super) fn filled(&self, fill: &dyn Fn(&str) -> Result<String, Hitch>) -> Result<Self, Hitch> {
        let mut filled = self.clone();
        let Self { table, rows, truth, columns, model, seed, require, window, .. } = &mut filled;
        for text in [table, rows, truth, model, seed, require, window].into_iter().chain(columns) {
            *text = fill(text)?;
        }
        Ok(filled)
    }

    pub(super) fn wanted(&self) -> Result<Vec<Wanted>, String> {
        if self.is_simulated() {
            return self.columns.iter().map(|text| Wanted::read(text)).collect();
        }
        let wanted = |Column { name, heading, .. }| Wanted { name, heading, filling: Filling::Observed };
        let table =
            if self.window.is_empty() { self.written()? } else { window_table(Vec::new(), Vec::new()) };
        Ok(table.columns.into_iter().map(wanted).collect())
    }

    fn written(&self) -> Result<Table, String> {
        allowance::require(200.0 * self.table.len() as f64)?;
        let reading = read_table(self.table.as_bytes(), &ReadOptions::default());
        let table = reading.map_err(|error| error.to_string())?.table;
        allowance::require(100.0 * (table.n_rows() * table.columns.len()) as f64).map(|()| table)
    }

    /// The first seed, of a series that starts with this one, whose data meet the requirement.
    pub(super) fn suitable_seed(&self, first: u64) -> Result<u64, String> {
        for seed in (0..MAX_ATTEMPTS).map(|attempt| first.wrapping_add(attempt)) {
            let Drawn { dataset, truth } = self.draw(seed)?;
            let table = dataset.table()?;
            if single_value(&given(&self.require, &truth), &[Source::whole(&self.name, &table)])?.abs() > 0.0
            {
                return Ok(seed);
            }
        }
        Err(format!("None of {MAX_ATTEMPTS} draws of `{}` meets its `require:`.", self.name))
    }

    pub(super) fn draw(&self, seed: u64) -> Result<Drawn, String> {
        self.at_truth(self.draw_truth(seed)?, seed)
    }

    pub(super) fn at_truth(&self, truth: Numbers, seed: u64) -> Result<Drawn, String> {
        let table = if self.is_simulated() { self.simulate(&truth, seed)? } else { self.written()? };
        Ok(Drawn { dataset: Dataset::of_table(&self.name, table), truth })
    }

    /// Each value has a stream of its own, so adding or moving a line changes no other.
    fn draw_truth(&self, seed: u64) -> Result<Numbers, String> {
        let (statements, problems) = parse(&self.truth);
        if !problems.is_empty() {
            return Err(format!("In `truth:`, {}", Failure::Model(problems).describe(&self.truth)));
        }
        if statements.len() > MAX_TRUTHS {
            return Err(format!("`truth:` is limited to {MAX_TRUTHS} values."));
        }
        let mut truth = Numbers::new();
        for statement in &statements {
            let number = |term: &Term| single_value(&given(term.span.of(&self.truth), &truth), &[]);
            let values = match statement {
                Statement::Define { name, value: Term { kind: TermKind::List(terms), .. } } => {
                    let entry = |(idx, term)| Ok((format!("{}[{idx}]", name.text), number(term)?));
                    (1..).zip(terms).map(entry).collect::<Result<_, String>>()?
                }
                Statement::Define { name, value } => vec![(name.text.to_owned(), number(value)?)],
                Statement::Draw(draw) if draw.size.is_none() => {
                    let text =
                        format!("{} ~ {}", draw.name.text, given(draw.right_side.of(&self.truth), &truth));
                    let model = Model::compile(&text, &[]).map_err(|problems| problems[0].message.clone())?;
                    let mut target = Target::new(Rc::new(model));
                    let mut u = vec![0.0; target.dim()];
                    target.draw_prior(&mut random::stream(seed, &[hash(&["truth", draw.name.text])]), &mut u);
                    vec![(draw.name.text.to_owned(), target.parameters(&u)[0])]
                }
                _ => {
                    return Err(
                        "Each line of `truth:` sets a number or a list, or draws one number.".to_owned()
                    );
                }
            };
            for (name, value) in values {
                if !value.is_finite() || truth.insert(name.clone(), value).is_some() {
                    return Err(format!("The true value of `{name}` must be given once, and be finite."));
                }
            }
        }
        Ok(truth)
    }

    fn simulate(&self, truth: &Numbers, seed: u64) -> Result<Table, String> {
        let number = |formula: &str| single_value(&given(formula, truth), &[]);
        let n_rows = if self.rows.is_empty() { 1.0 } else { number(&self.rows)?.round() };
        if !(1.0..=MAX_ROWS).contains(&n_rows) {
            return Err(format!("`rows:` must be from 1 to {MAX_ROWS}."));
        }
        let (wanted, n_rows) = (self.wanted()?, n_rows as usize);
        allowance::require(100.0 * (n_rows * wanted.len()) as f64)?;
        let mut table = Table::default();
        // These depend on what is simulated, and so come after it.
        let mut later: Vec<&str> = Vec::new();
        for column in &wanted {
            let values = match &column.filling {
                Filling::Observed => {
                    later.push(&column.name);
                    vec![0.0; n_rows]
                }
                Filling::Spread { .. } if self.is_spectrum => channels(n_rows),
                Filling::Spread { from, to, is_random } => {
                    let (from, to) = (number(from)?, number(to)?);
                    let mut rng = random::stream(seed, &[hash(&["column", &column.name])]);
                    let share = |row: usize| match is_random {
                        true => random::uniform(&mut rng),
                        false => row as f64 / (n_rows - 1).max(1) as f64,
                    };
                    let mut shares: Vec<f64> = (0..n_rows).map(share).collect();
                    shares.sort_by(f64::total_cmp);
                    shares.iter().map(|share| from + (to - from) * share).collect()
                }
                Filling::Formula(formula) if names(formula).any(|(_, name)| later.contains(&name)) => {
                    later.push(&column.name);
                    continue;
                }
                Filling::Formula(formula) => {
                    let places = Table { columns: vec![Column::numbers("_row", vec![0.0; n_rows])] };
                    let known = if table.columns.is_empty() { &places } else { &table };
                    Rule::Formula(given(formula, truth)).evaluate(known)?
                }
            };
            table.columns.push(column.holding(Values::Numbers(values)));
        }
        if !self.model.is_empty() {
            table = simulated(&table, &(definitions(truth) + &self.model), &Numbers::new(), seed)?;
        }
        let is_drawn = |name: &str| {
            parse(&self.model)
                .0
                .iter()
                .any(|found| matches!(found, Statement::Draw(draw) if draw.name.text == name))
        };
        if let Some(column) =
            wanted.iter().find(|column| column.filling == Filling::Observed && !is_drawn(&column.name))
        {
            return Err(format!(
                "`model:` needs a line that starts `{} ~`, to simulate that column.",
                column.name
            ));
        }
        if self.rows.is_empty() && table.columns.len() > 1 {
            return Err("`rows:` is missing here.".to_owned());
        }
        completed(table, &wanted, truth)
    }
}

/// The true values as statements on one line, with the entries of each list put together again.
fn definitions(truth: &Numbers) -> String {
    let definition = |(name, value): (&String, &f64)| match name.split_once('[') {
        None => Some(format!("{name} = {}; ", literal(*value))),
        Some((list, "1]")) => {
            let entries = (1..).map_while(|idx| truth.get(&format!("{list}[{idx}]")));
            Some(format!(
                "{list} = [{}]; ",
                entries.map(|&entry| literal(entry)).collect::<Vec<_>>().join(", ")
            ))
        }
        Some(_) => None,
    };
    truth.iter().filter_map(definition).collect()
}

fn given(formula: &str, truth: &Numbers) -> String {
    let Ok(formula) = with_values::<std::convert::Infallible>(formula, |name| Ok(truth.get(name).copied()));
    formula
}
