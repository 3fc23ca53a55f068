//! The choice of method, and its settings.

use crate::infer::Settings;
use crate::project::Project;
use crate::ui::model::Simulate;
use crate::ui::model::{Checked, compiled};
use crate::ui::shared::Shared;
use crate::ui::state::settings::SettingsAction;
use crate::ui::state::{Action, Dispatch, active_spec};
use crate::ui::widgets::{Field, act, button, prose, select};
use crate::worker::{MethodCard, SettingCard};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct MethodFormProps {
    pub project: Shared<Project>,
    pub methods: Shared<Vec<MethodCard>>,
    pub check: Checked,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn MethodForm(MethodFormProps { project, methods, check, dispatch }: &MethodFormProps) -> Html {
    let settings = &project.settings;
    let method = methods.iter().find(|method| method.name == settings.method);
    let titles = methods.iter().map(|method| (method.name.as_str(), method.title.as_str()));
    let choose = {
        let dispatch = dispatch.clone();
        move |name| dispatch.dispatch(Action::Settings(SettingsAction::ChooseMethod(name)))
    };
    let set_seed = editing(dispatch, |text| {
        text.parse().map(SettingsAction::SetSeed).map_err(|_| "The seed must be a whole number, 0 or more.")
    });
    let new_seed = act(dispatch, || {
        let seed = getrandom::u32().expect("browsers have a source of randomness");
        Action::Settings(SettingsAction::SetSeed(u64::from(seed % 1_000_000)))
    });
    let set_ess = editing(dispatch, |text| match text.parse() {
        _ if text.is_empty() => Ok(SettingsAction::SetEss(None)),
        Ok(ess @ 1..) => Ok(SettingsAction::SetEss(Some(ess))),
        _ => Err("This must be a whole number, 1 or more."),
    });
    html! {
        <section class="card" id="method">
            <div class="card-head">
                <h2><label for="method-name">{ "Method" }</label></h2>
                { select("method-name", titles, &settings.method, choose) }
            </div>
            <p class="hint">{ for method.map(|method| prose(&method.help)) }</p>
            <details>
                <summary>{ "Settings" }</summary>
                { for method.iter().flat_map(|method| &method.settings).map(|card| option(card, settings, dispatch)) }
                if method.is_some_and(|method| method.is_sampler) {
                    <label class="setting">
                        { "Effective draws" }
                        <Field label="Effective draws" placeholder="default" onedit={set_ess}
                            value={settings.ess.map(|ess| ess.to_string()).unwrap_or_default()} />
                        <span class="hint">{ "Run until every quantity has this many." }</span>
                    </label>
                }
                <div class="setting">
                    { "Seed" }
                    <span class="with-button">
                        <Field label="Seed" value={settings.seed.to_string()} onedit={set_seed} />
                        { button("New seed", new_seed) }
                    </span>
                    <span class="hint">{ "The same seed always gives the same result." }</span>
                </div>
            </details>
            { starting_values(project, check, dispatch) }
        </section>
    }
}

fn editing(
    dispatch: &Dispatch,
    parse: impl Fn(&str) -> Result<SettingsAction, &'static str> + 'static,
) -> Callback<String, Result<(), String>> {
    let dispatch = dispatch.clone();
    Callback::from(move |text: String| {
        dispatch.dispatch(Action::Settings(parse(&text)?));
        Ok(())
    })
}

fn option(card: &SettingCard, settings: &Settings, dispatch: &Dispatch) -> Html {
    let (name, value) = (card.name.clone(), settings.options.get(&card.name));
    let onedit = editing(dispatch, move |text| Ok(SettingsAction::SetOption(name.clone(), text.to_owned())));
    let words: Vec<&str> = card.words.iter().map(String::as_str).collect();
    let control = setting_control(
        &format!("option-{}", card.name),
        &card.name,
        &words,
        value.map(String::as_str),
        onedit,
    );
    html! {
        <label class="setting">
            <code>{ card.name.as_str() }</code>
            { control }
            <span class="hint">
                { prose(&card.help) }
                if card.words.is_empty() { { format!(" It must be {}.", card.allowed) } }
            </span>
        </label>
    }
}

/// A list if there are words to choose from, of which the first is the default. Otherwise a field.
pub fn setting_control(
    id: &str,
    label: &str,
    words: &[&str],
    value: Option<&str>,
    onedit: Callback<String, Result<(), String>>,
) -> Html {
    match words.first() {
        Some(default) => {
            select(id, words.iter().map(|&word| (word, word)), value.unwrap_or(default), move |word| {
                onedit.emit(word).ok();
            })
        }
        None => html! {
            <Field label={label.to_owned()} placeholder="default" value={value.unwrap_or_default().to_owned()} {onedit} />
        },
    }
}

fn starting_values(project: &Project, check: &Checked, dispatch: &Dispatch) -> Html {
    let settings = &project.settings;
    let parameters = compiled(check).into_iter().flat_map(|model| &model.parts.parameters);
    let mut names: Vec<&String> = parameters.map(|parameter| &parameter.name).collect();
    // A value that is left from another model is listed too, so that it can be cleared.
    let strays: Vec<&String> = settings.start.keys().filter(|name| !names.contains(name)).collect();
    names.extend(strays);
    let field = |name: &String| {
        let value = settings.start.get(name).map(|value| format!("{value:?}")).unwrap_or_default();
        let owned = name.clone();
        let onedit = editing(dispatch, move |text| match text.parse::<f64>() {
            _ if text.is_empty() => Ok(SettingsAction::SetStart(owned.clone(), None)),
            Ok(value) if value.is_finite() => Ok(SettingsAction::SetStart(owned.clone(), Some(value))),
            _ => Err("This must be a number."),
        });
        html! {
            <label class="setting" key={name.as_str()}>
                <code>{ name.as_str() }</code>
                <Field label={format!("Starting value of {name}")} placeholder="none" {value} {onedit} />
            </label>
        }
    };
    html! {
        <details>
            <summary>{ "Starting values" }</summary>
            <p class="hint">{ "None are needed. They can also serve as the true values for simulated data." }</p>
            <div>{ for names.into_iter().map(field) }</div>
            <div class="choices">
                <Simulate label="Simulate data from these values" spec={active_spec(project)} />
            </div>
        </details>
    }
}
