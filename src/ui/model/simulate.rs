//! A button that saves simulated data.

use crate::project::{Dataset, Origin, Spec, export, recipe};
use crate::ui::download::download;
use crate::ui::widgets::{button, prose};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SimulateProps {
    pub label: AttrValue,
    /// Its starting values are taken as the truth.
    pub spec: Spec,
}

#[function_component]
pub fn Simulate(SimulateProps { label, spec }: &SimulateProps) -> Html {
    let failure = use_state_eq(|| None::<(Spec, String)>);
    let onclick = {
        let (spec, failure) = (spec.clone(), failure.setter());
        Callback::from(move |_| failure.set(save(&spec).err().map(|message| (spec.clone(), message))))
    };
    html! {
        <>
            { button(label, onclick) }
            if let Some((_, message)) = failure.as_ref().filter(|(failed, _)| failed == spec) {
                <p class="notice error" role="alert">{ prose(message) }</p>
            }
        </>
    }
}

fn save(Spec { text, tables, settings, .. }: &Spec) -> Result<(), String> {
    save_tables(&recipe::in_place_of(tables, text, &settings.start, settings.seed)?)
}

/// A file for each table that is simulated.
pub(super) fn save_tables(tables: &[Dataset]) -> Result<(), String> {
    for dataset in tables.iter().filter(|dataset| matches!(dataset.origin, Origin::Recipe(_))) {
        let suffix = if tables.len() > 1 { format!("-{}", dataset.name) } else { String::new() };
        download(&format!("simulated{suffix}.csv"), "text/csv", &export::table_csv(&*dataset.table()?));
    }
    Ok(())
}
