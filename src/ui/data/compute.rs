//! The form that adds or changes a computed column, by a formula or by a meter's rule.

use super::controls::Choice;
use super::rows::numeric_names;
use super::table::Editor;
use crate::data::{Table, Values, read_number, write_number};
use crate::project::dataset::{Computed, Edit, Meter, Rule, last_digit};
use crate::ui::widgets::{button, prose};
use std::sync::Arc;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ComputeFormProps {
    pub is_meter: bool,
    pub computed: Vec<Computed>,
    pub table: Arc<Table>,
    pub editor: Editor,
}

/// What has been typed.
#[derive(Clone, Default, PartialEq)]
struct Draft {
    name: String,
    /// The formula or the accuracy.
    text: String,
    readings: String,
    digit: String,
    is_limit: bool,
    /// The column that is being changed, as opposed to added.
    old: Option<Computed>,
    error: Option<String>,
}

impl Draft {
    fn of(old: &Computed) -> Self {
        let draft = Self { name: old.name.clone(), old: Some(old.clone()), ..Self::default() };
        match old.rule.clone() {
            Rule::Formula(text) => Self { text, ..draft },
            Rule::Meter(Meter { column, accuracy, digit, is_limit }) => {
                let digit = digit.map(write_number).unwrap_or_default();
                Self { text: accuracy, readings: column, digit, is_limit, ..draft }
            }
        }
    }

    /// `readings` is the column that a meter's rule applies to, and None for a formula.
    fn column(&self, readings: Option<&String>, table: &Table) -> Result<Computed, String> {
        let text = self.text.trim().to_owned();
        let rule = match readings {
            Some(column) => {
                let digit = Some(read_number(self.digit.trim())?).filter(|digit| !digit.is_nan());
                Rule::Meter(Meter { column: column.clone(), accuracy: text, digit, is_limit: self.is_limit })
            }
            None => Rule::Formula(text),
        };
        let new = Computed::new(rule, table);
        match (&self.old, self.name.trim()) {
            // A heading that the user wrote stays, and one that spelt out the old rule follows the new.
            (Some(old), _) if old.heading != Computed::new(old.rule.clone(), table).heading => {
                Ok(Computed { rule: new.rule, ..old.clone() })
            }
            (Some(old), _) => Ok(Computed { name: old.name.clone(), ..new }),
            (None, "") => Ok(new),
            (None, name) if table.column(name).is_some() => {
                Err(format!("There is already a column called `{name}`."))
            }
            (None, name) => Ok(Computed { name: name.to_owned(), ..new }),
        }
    }
}

#[function_component]
pub fn ComputeForm(ComputeFormProps { is_meter, computed, table, editor }: &ComputeFormProps) -> Html {
    let draft = use_state_eq(Draft::default);
    let names = numeric_names(table);
    // Readings are more often the second column than the first.
    let chosen =
        names.iter().position(|name| *name == draft.readings).unwrap_or(usize::from(names.len() > 1));
    let readings = names.get(chosen).filter(|_| *is_meter).cloned();
    let digit = use_memo((table.clone(), readings.clone()), |(table, name)| {
        match name.as_ref().and_then(|name| table.column(name)).map(|column| &column.values) {
            Some(Values::Numbers(cells)) => write_number(last_digit(cells)),
            _ => String::new(),
        }
    });
    let change = |set: fn(&mut Draft, String)| {
        let draft = draft.clone();
        Callback::from(move |text| {
            let mut next = Draft { error: None, ..(*draft).clone() };
            set(&mut next, text);
            draft.set(next);
        })
    };
    let field = |label: &'static str, value: &str, placeholder: &str, set: fn(&mut Draft, String)| {
        let oninput =
            change(set).reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
        html! {
            <label class={classes!("labelled", matches!(label, "Formula" | "Accuracy").then_some("wide"))}>
                <span>{ label }</span>
                <input type="text" aria-label={label} value={value.to_owned()} placeholder={placeholder.to_owned()} {oninput}
                    disabled={label == "Name" && draft.old.is_some()} spellcheck="false" autocapitalize="off" autocomplete="off" />
            </label>
        }
    };
    let column = draft.column(readings.as_ref(), table);
    let suggested =
        column.as_ref().ok().filter(|_| *is_meter || !draft.text.is_empty()).map(|new| new.name.clone());
    let onsubmit = {
        let (typed, draft, editor) = ((*draft).clone(), draft.setter(), editor.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            draft.set(match column.clone().and_then(|column| editor.emit(Edit::Compute(column))) {
                Ok(()) => Draft::default(),
                Err(error) => Draft { error: Some(error), ..typed.clone() },
            });
        }
    };
    let n_own = table.columns.len() - computed.len();
    let listed =
        computed.iter().zip(n_own..).filter(|(old, _)| matches!(old.rule, Rule::Meter(_)) == *is_meter);
    let listed = listed.map(|(old, idx)| {
        let rule = match &old.rule {
            Rule::Formula(text) => text.clone(),
            Rule::Meter(meter) => format!("{} of {}", meter.accuracy, meter.column),
        };
        let (load, loaded, draft, editor) = (draft.setter(), Draft::of(old), draft.setter(), editor.clone());
        let delete = move |_| {
            draft.set(Draft {
                error: editor.emit(Edit::DeleteColumns(idx..idx + 1)).err(),
                ..Draft::default()
            });
        };
        html! {
            <p>
                <code>{ format!("{} = {rule}", old.name) }</code>
                { button("Change", Callback::from(move |_| load.set(loaded.clone()))) }
                { button("Delete", delete.into()) }
            </p>
        }
    });
    let example = names.last().map_or("T", String::as_str);
    let onchoose = change(|draft, name| draft.readings = name).reform({
        let names = names.clone();
        move |idx: usize| names[idx].clone()
    });
    html! {
        <form class="data-form" aria-label={if *is_meter { "Meter errors" } else { "Compute a column" }} {onsubmit}>
            { for listed }
            <div class="data-fields">
                if *is_meter {
                    <Choice label="Readings" options={names.clone()} {chosen} {onchoose} />
                    { field("Accuracy", &draft.text, "1% + 2 digits", |draft, text| draft.text = text) }
                    { field("One digit is", &draft.digit, &digit, |draft, text| draft.digit = text) }
                } else {
                    { field("Formula", &draft.text, &format!("{example}^2 or ln {example}"), |draft, text| draft.text = text) }
                }
                { field("Name", &draft.name, &suggested.unwrap_or_default(), |draft, text| draft.name = text) }
                <button type="submit" class="small" disabled={draft.text.trim().is_empty() || readings.is_some() != *is_meter}>
                    { if draft.old.is_some() { "Apply" } else { "Add" } }
                </button>
            </div>
            if *is_meter {
                <label class="hint">
                    <input type="checkbox" checked={draft.is_limit}
                        onchange={change(|draft, _| draft.is_limit ^= true).reform(|_| String::new())} />
                    { " The accuracy is a limit, not a standard deviation: divide it by √3" }
                </label>
            }
            if let Some(error) = &draft.error {
                <p class="field-error" role="alert">{ prose(error) }</p>
            }
        </form>
    }
}
