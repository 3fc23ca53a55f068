//! A button that saves simulated data.

use crate::project::{self, Spec, export};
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
    let [dataset] = &tables[..] else {
        return Err("Simulating needs exactly one table, whose observed columns it replaces.".to_owned());
    };
    let table = project::simulated(&*dataset.table()?, text, &settings.start, settings.seed)?;
    download("simulated.csv", "text/csv", &export::table_csv(&table));
    Ok(())
}
