//! The `spectrum` widget: the counts with their peaks and windows, under the calibration that the student types.

use super::{Knobs, WidgetProps};
use crate::data::write_number;
use crate::lab::Exhibit;
use crate::lab::options::finite;
use crate::lab::widgets::spectrum::{self, State, Survey};
use crate::math::stats::significant;
use crate::plot::Figure;
use crate::ui::figure::FigureView;
use crate::ui::lab::hitch;
use crate::ui::shared::Shared;
use crate::ui::widgets::{Field, table};
use yew::prelude::*;

const TITLE: &str = "The spectrum";
const LABEL: &str = "The peaks found";
const GAIN: usize = 1;

#[function_component]
pub fn Spectrum(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, widget) = (props, props.widget::<spectrum::Spectrum>());
    let (survey, file_name) = (widget.survey(name, desk), widget.file_name(desk));
    let figure =
        use_memo(survey.clone().ok(), |survey| survey.as_ref().map(|survey| Shared::new(survey.figure())));
    let is_calibrated = survey.as_ref().is_ok_and(|survey| survey.is_calibrated());
    let focus = use_memo((widget.view, is_calibrated, file_name.clone()), |(view, is_calibrated, _)| {
        view.filter(|_| *is_calibrated).map(Shared::new)
    });
    use_effect({
        let (desk, name, survey) = (desk.clone(), name.clone(), survey.clone());
        move || desk.found(&name, survey.map(|survey| survey.numbers()).unwrap_or_default())
    });
    desk.shelf.put(name, {
        let (survey, view) = (survey.clone(), widget.view);
        move || survey.as_ref().map_or_default(|survey| exhibits(survey, view))
    });

    let knobs = html! { <Knobs desk={desk.clone()} names={widget.knobs.clone()} /> };
    let (survey, figure) = match (survey, &*figure) {
        (Ok(survey), Some(figure)) => (survey, figure),
        (found, _) => {
            return html! { <div class="run"><div>{ for found.err().iter().map(hitch) }</div>{ knobs }</div> };
        }
    };
    let state: State = desk.work.state(name);
    let typed = state.typed.get(&file_name).copied().unwrap_or_default();
    let field = |(idx, label): (usize, &'static str)| {
        let (props, state, file_name) = (props.clone(), state.clone(), file_name.clone());
        let onedit = move |text: String| {
            let value = (!text.is_empty()).then(|| finite(&text)).transpose()?;
            if idx == GAIN && value.is_some_and(|gain| gain <= 0.0) {
                return Err("The gain is above zero.".to_owned());
            }
            let mut state = state.clone();
            state.typed.entry(file_name.clone()).or_default()[idx] = value;
            props.desk.set_state(&props.name, &state);
            Ok(())
        };
        let placeholder = survey.coefficients.map(|found| significant(found[idx], 5)).unwrap_or_default();
        html! {
            <label><span>{ label }</span><Field {label} value={typed[idx].map(write_number).unwrap_or_default()} {placeholder} {onedit} /></label>
        }
    };
    html! {
        <div class="run survey">
            <div>
                <FigureView key={file_name.clone()} figure={figure.clone()} title={TITLE} roams=true focus={(*focus).clone()}
                    description="Counts in each channel, with the peaks found and their windows. The table below lists the peaks." />
            </div>
            { knobs }
            <div class="run-settings" role="group" aria-label="Calibration">
                { for ["Offset (keV)", "Gain (keV per channel)"].into_iter().enumerate().map(field) }
            </div>
            <p role="status">{ survey.status() }</p>
            <div>{ table(LABEL, &survey.cells()) }</div>
        </div>
    }
}

fn exhibits(survey: &Survey, view: Option<(f64, f64)>) -> Vec<Exhibit> {
    let mut figure = survey.figure();
    if let (Figure::Chart(chart), Some(view)) = (&mut figure, view.filter(|_| survey.is_calibrated())) {
        chart.x.range = Some(view);
    }
    let note = Exhibit::Note(format!("{} {}", survey.recital(), survey.status()));
    let table = Exhibit::Table { caption: LABEL.to_owned(), cells: survey.cells() };
    vec![Exhibit::figure(TITLE, &figure), note, table]
}
