//! The choices of a template. Only those that the shape has a use for are shown.

use crate::data::{Column, Table};
use crate::project::template::{
    Background, Residuals, SHAPES, Scatter, Shape, Template, group_columns, numeric_columns,
};
use crate::ui::widgets::{Field, select};
use std::sync::Arc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct FormProps {
    pub template: Template,
    pub table: Arc<Table>,
    pub onchange: Callback<Template>,
}

/// A value, the word for it in the page's markup, and its title.
type Choice<T> = (T, String, String);

#[function_component]
pub fn Form(props: &FormProps) -> Html {
    let FormProps { template, table, .. } = props;
    let columns = use_memo(table.clone(), |table| {
        let choice = |column: &Column| (Some(column.name.clone()), column.name.clone(), column.name.clone());
        let with_none = |columns: Vec<&Column>| -> Vec<Choice<Option<String>>> {
            [(None, String::new(), "None".to_owned())]
                .into_iter()
                .chain(columns.into_iter().map(choice))
                .collect()
        };
        [numeric_columns(table), group_columns(table)].map(with_none)
    });
    let ([numbers, groups], shape) = (&*columns, template.shape);
    let (is_curve, has_bars) = (!shape.is_for_events(), template.scatter != Scatter::Counts);
    let shapes = SHAPES.map(|shape| (shape, shape.name.to_owned(), shape.title.to_owned()));
    let set_shape: fn(&mut Template, &'static Shape) = |form, shape| *form = form.clone().with_shape(shape);
    let backgrounds = shape
        .backgrounds
        .iter()
        .map(|&background| named(background, ["None", "Flat", "Sloped"][background as usize]));
    let count = shape.count.map(|(label, _, most)| {
        let counts: Vec<_> = (1..=most).map(|count| named(count, &count.to_string())).collect();
        props.choose(label, &counts, template.count, |form, count| form.count = count)
    });
    html! {
        <div class="template-form">
            { props.choose("Shape", &shapes, shape, set_shape) }
            { count }
            if !shape.backgrounds.is_empty() {
                { props.choose::<Background>("Background", &backgrounds.collect::<Vec<_>>(), template.background,
                    |form, background| form.background = background) }
            }
            if shape.can_dip {
                { props.choose("Direction", &[named(false, "Peaks"), named(true, "Dips")], template.has_dips,
                    |form, has_dips| form.has_dips = has_dips) }
            }
            <hr />
            { props.choose(if is_curve { "x" } else { "Times" }, &numbers[1..], Some(template.x.clone()),
                |form, x| form.x = x.unwrap_or_default()) }
            if is_curve {
                { props.choose("y", &numbers[1..], Some(template.y.clone()), |form, y| form.y = y.unwrap_or_default()) }
            }
            if is_curve && has_bars {
                { props.choose("Error in x", numbers, template.dx.clone(), |form, dx| form.dx = dx) }
                { props.choose("Error in y", numbers, template.dy.clone(), set_bars) }
            }
            if let Some(label) = shape.range {
                { props.number(&format!("{label} from"), template.range[0], "from the data", |form, from| form.range[0] = from) }
                { props.number(&format!("{label} to"), template.range[1], "from the data", |form, to| form.range[1] = to) }
            }
            if is_curve {
                <hr />
                { props.noise() }
                if groups.len() > 1 {
                    { props.choose("Offset for each", groups, template.group.clone(), |form, group| form.group = group) }
                }
            }
        </div>
    }
}

fn named<T>(value: T, title: &str) -> Choice<T> {
    (value, title.to_owned(), title.to_owned())
}

/// Error bars are used as soon as they are chosen.
fn set_bars(form: &mut Template, dy: Option<String>) {
    form.scatter = match (&dy, form.scatter) {
        (None, _) => Scatter::Unknown,
        (Some(_), Scatter::Unknown) => Scatter::Bars,
        (Some(_), kept) => kept,
    };
    form.dy = dy;
}

impl FormProps {
    fn noise(&self) -> Html {
        let template = &self.template;
        let scatters = [
            named(Scatter::Bars, "Error bars"),
            named(Scatter::BarsAndMore, "Error bars and unknown scatter"),
            named(Scatter::Unknown, "Unknown scatter"),
            named(Scatter::Counts, "Poisson counts"),
        ];
        let residuals = [
            named(Residuals::Independent, "Independent"),
            named(Residuals::Outliers, "With outliers (Student's t)"),
            named(Residuals::Correlated, "Correlated neighbours (AR(1))"),
        ];
        let offered = &scatters[if template.dy.is_some() { 0 } else { 2 }..];
        html! {
            <>
                { self.choose("Noise", offered, template.scatter, |form, scatter| form.scatter = scatter) }
                if template.scatter != Scatter::Counts {
                    { self.choose("Residuals", &residuals, template.residuals, |form, kind| form.residuals = kind) }
                }
                { self.number("Calibration (%)", template.calibration, "none", |form, percent| form.calibration = percent) }
            </>
        }
    }

    fn changing<T>(&self, set: fn(&mut Template, T)) -> impl Fn(T) + use<T> {
        let (template, onchange) = (self.template.clone(), self.onchange.clone());
        move |value| {
            let mut changed = template.clone();
            set(&mut changed, value);
            onchange.emit(changed);
        }
    }

    fn choose<T: Clone + PartialEq + 'static>(
        &self,
        label: &str,
        choices: &[Choice<T>],
        chosen: T,
        set: fn(&mut Template, T),
    ) -> Html {
        let (change, owned) = (self.changing(set), choices.to_vec());
        let onchoose = move |word: String| {
            owned.iter().filter(|choice| choice.1 == word).for_each(|choice| change(choice.0.clone()));
        };
        let options = choices.iter().map(|(_, word, title)| (word.as_str(), title.as_str()));
        let chosen = choices.iter().find(|choice| choice.0 == chosen).map_or("", |choice| &choice.1);
        labelled(label, select(&id(label), options, chosen, onchoose))
    }

    fn number(
        &self,
        label: &str,
        value: Option<f64>,
        placeholder: &'static str,
        set: fn(&mut Template, Option<f64>),
    ) -> Html {
        let change = self.changing(set);
        let onedit = move |text: String| {
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
            if number.is_none() && !text.is_empty() {
                return Err("This must be a number.".to_owned());
            }
            change(number);
            Ok(())
        };
        let value = value.map(|value| value.to_string()).unwrap_or_default();
        labelled(label, html! { <Field label={label.to_owned()} {value} {placeholder} {onedit} /> })
    }
}

fn id(label: &str) -> String {
    format!("template-{}", label.to_lowercase().replace(' ', "-"))
}

fn labelled(label: &str, control: Html) -> Html {
    html! { <label><span>{ label }</span>{ control }</label> }
}
