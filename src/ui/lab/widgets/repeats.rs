//! The `repeats` widget: a table for each variant, which fills in as the queue gets to its runs.

use super::{Knobs, OpenInWorkbench, WidgetProps, opening};
use crate::lab::widgets::repeats::{self, MAX_RUNS, Row, State};
use crate::lab::widgets::run::recital;
use crate::lab::{Exhibit, Hitch, Numbers};
use crate::project::{Report, Spec};
use crate::ui::fitting::describe;
use crate::ui::lab::hitch;
use crate::ui::queue::Urgency;
use crate::ui::sight::use_in_sight;
use crate::ui::start;
use crate::ui::widgets::{button, table};
use std::collections::BTreeMap;
use yew::prelude::*;

/// The runs that are done, by variant and place.
#[derive(Default)]
struct Done {
    /// The first spec of each variant. If these change, every run is made again.
    firsts: Vec<Spec>,
    rows: BTreeMap<(usize, usize), Result<Row, Hitch>>,
    was_emptied: bool,
}

#[function_component]
pub fn Repeats(props: &WidgetProps) -> Html {
    let (WidgetProps { desk, name }, repeats) = (props, props.widget::<repeats::Repeats>());
    let state: State = desk.work.state(name);
    let firsts: Result<Vec<Spec>, Hitch> =
        (0..repeats.variants.len()).map(|variant| repeats.spec((variant, 0), desk)).collect();
    let (root, redraw, memory) = (use_node_ref(), use_force_update(), use_mut_ref(Done::default));
    let urgency = if use_in_sight(&root) { Urgency::Asked } else { Urgency::Background };

    let (mut done, plan) = (memory.borrow_mut(), repeats.plan(&state));
    if firsts.as_ref() != Ok(&done.firsts) {
        let was_emptied = done.was_emptied || !done.rows.is_empty();
        *done = Done { firsts: firsts.clone().unwrap_or_default(), rows: BTreeMap::new(), was_emptied };
    }
    done.rows.retain(|run, _| plan.contains(run));
    let trouble = firsts.as_ref().err().or(done.rows.values().find_map(|row| row.as_ref().err())).cloned();
    let next = plan.iter().copied().find(|run| !done.rows.contains_key(run)).filter(|_| trouble.is_none());
    let rows: Vec<Row> = done.rows.values().flatten().cloned().collect();
    // The stored numbers stand while the runs are repeated after a reload.
    let found = match next {
        None => Some(repeats.statistics(&rows)),
        Some(_) => done.was_emptied.then(Numbers::new),
    };
    drop(done);

    use_effect_with((next, firsts.clone(), urgency), {
        let props = props.clone();
        move |&(next, _, urgency)| {
            start(async move {
                let Some(run) = next else { return };
                let row = make(&props, run, urgency).await;
                memory.borrow_mut().rows.insert(run, row);
                redraw.force_update();
            })
        }
    });
    use_effect({
        let (desk, name) = (desk.clone(), name.clone());
        move || found.into_iter().for_each(|numbers| desk.found(&name, numbers))
    });

    let title = |label: &str| if label.is_empty() { "Runs".to_owned() } else { label.to_owned() };
    let tables: Vec<_> = (repeats.variants.iter().enumerate())
        .map(|(variant, (label, _))| (title(label), repeats.cells(&rows, variant)))
        .collect();
    let filled = tables.iter().filter(|(_, cells)| !cells.1.is_empty()).cloned();
    let mut exhibits: Vec<_> = filled.map(|(caption, cells)| Exhibit::Table { caption, cells }).collect();
    let notes = firsts.iter().flatten().zip(&tables).filter(|(_, table)| !table.1.1.is_empty());
    exhibits.extend(notes.map(|(first, (title, _))| {
        Exhibit::Note(format!("{title}: {}, and then the next seeds.", recital(&first.settings)))
    }));
    desk.shelf.put(name, move || exhibits.clone());

    let set_count = |variant: usize, count: usize| {
        let mut counts: Vec<usize> = (0..tables.len()).map(|variant| state.count(variant)).collect();
        counts[variant] = count;
        let (desk, name, state) = (desk.clone(), name.clone(), State { counts });
        Callback::from(move |_| desk.set_state(&name, &state))
    };
    let view = |(variant, (title, cells)): (usize, &(String, _))| {
        let (count, n_done) =
            (state.count(variant), rows.iter().filter(|row| row.variant == variant).count());
        let more = match (repeats.n_runs, count) {
            (1, 0) => "Run".to_owned(),
            (1, _) => "Run again".to_owned(),
            (n, 0) => format!("Run {n} times"),
            (n, _) => format!("Run {n} more"),
        };
        let is_running = next.is_some() && n_done < count;
        html! {
            <div role="group" aria-label={title.clone()}>
                <div class="run-buttons">
                    if tables.len() > 1 { <strong>{ title.as_str() }</strong> }
                    <button type="button" class="primary" disabled={firsts.is_err() || count == MAX_RUNS}
                        onclick={set_count(variant, MAX_RUNS.min(count + repeats.n_runs))}>{ more }</button>
                    if count > 0 {
                        { if is_running { button("Stop", set_count(variant, n_done)) } else { button("Clear", set_count(variant, 0)) } }
                    }
                    <span class="hint" role="status">{ if is_running { format!("Run {} of {count}…", n_done + 1) } else { String::new() } }</span>
                </div>
                { table(title, cells) }
            </div>
        }
    };
    let project =
        opening(desk, &repeats.subject, firsts.as_ref().ok().map(|firsts| firsts[0].settings.clone()));
    html! {
        <div class="run" ref={root} aria-busy={next.is_some().to_string()}>
            if !repeats.knobs.is_empty() { <Knobs desk={desk.clone()} names={repeats.knobs.clone()} /> }
            if let Some(trouble) = &trouble { { hitch(trouble) } }
            <div class="repeats">{ for tables.iter().enumerate().map(view) }</div>
            <div class="run-foot"><OpenInWorkbench {project} /></div>
        </div>
    }
}

async fn make(props: &WidgetProps, run: (usize, usize), urgency: Urgency) -> Result<Row, Hitch> {
    let (desk, repeats) = (&props.desk, props.widget::<repeats::Repeats>());
    let spec = repeats.spec(run, desk)?;
    let findings =
        desk.queue.findings(spec.clone(), urgency).await.map_err(|failure| describe(&failure, &spec.text))?;
    Ok(repeats.row(run.0, &Report { findings, gallery: None }))
}
