//! The widget `plot`: figures that follow sliders and drags in every frame.

mod figures;

use super::{Knobs, OpenInWorkbench, WidgetProps};
use crate::lab::widgets::plot::{self, Change, Pose, Rig};
use crate::lab::{Action, Exhibit, Hitch, Moved};
use crate::plot::RowId;
use crate::project::explore::{self, Dial};
use crate::ui::lab::hitch;
use crate::ui::model::Slider;
use crate::ui::shared::Shared;
use crate::ui::widgets::button;
use figures::{Figures, Scene};
use yew::prelude::*;

#[function_component]
pub fn Plot(props: &WidgetProps) -> Html {
    let (desk, name, plot) = (&props.desk, &props.name, props.widget::<plot::Plot>());
    let rig = use_memo(plot.makings(desk), |makings| -> Result<_, Hitch> {
        Ok(Shared::new(Rig::new(makings.as_ref().map_err(Hitch::clone)?)?))
    });
    let posed = (*rig).clone().and_then(|rig| Ok((plot.pose(name, desk, &rig)?, rig)));
    let scene = use_memo((posed, desk.lab.clone()), |(posed, lab)| -> Result<_, Hitch> {
        let (pose, rig) = posed.clone()?;
        let reading = plot.reading(&rig, &pose)?;
        Ok(Shared::new(Scene { lab: lab.clone(), name: name.clone(), rig, pose, reading }))
    });
    let dials = use_memo(
        (*scene).as_ref().ok().map(|scene| (scene.rig.clone(), scene.pose.sliders.clone())),
        |found| {
            let dials = found
                .iter()
                .flat_map(|(rig, sliders)| sliders.iter().map(|slider| rig.exploration.dial(slider.0)));
            dials.map(Shared::new).collect::<Vec<_>>()
        },
    );
    // These keep their identity, so that a change elsewhere in the lab redraws nothing here.
    let latest = use_mut_ref(|| None);
    *latest.borrow_mut() = (*scene).clone().ok().map(|scene| (desk.clone(), scene));
    let onchange = use_callback((), {
        let latest = latest.clone();
        move |change: Change, _| {
            let Some((desk, scene)) = latest.borrow().clone() else { return };
            scene.pose.actions(&scene.rig, &change).into_iter().for_each(|action| desk.dispatch.emit(action));
        }
    });
    let onpoint = use_callback((), move |(RowId { table, row }, value), _| {
        let Some((desk, scene)) = latest.borrow().clone() else { return };
        if let Some(column) = scene.rig.stage.movable_column(table) {
            let moved = Moved { row, column: column.to_owned(), value: Dial::brief(value, 7) };
            desk.dispatch.emit(Action::Move(scene.rig.tables[table].name.clone(), moved));
        }
    });
    use_effect({
        let (desk, name, scene) = (desk.clone(), name.clone(), scene.clone());
        move || {
            desk.found(
                &name,
                (*scene).as_ref().map(|scene| scene.reading.numbers.clone()).unwrap_or_default(),
            )
        }
    });
    desk.shelf.put(name, {
        let scene = scene.clone();
        move || (*scene).as_ref().map_or_default(|scene| exhibits(scene))
    });

    let knobs = html! { <Knobs desk={desk.clone()} names={plot.knobs.clone()} /> };
    let scene = match &*scene {
        Ok(scene) => scene,
        Err(found) => return html! { <div class="by-hand"><div>{ hitch(found) }</div>{ knobs }</div> },
    };
    let Scene { rig, pose, reading, .. } = &**scene;
    let slider = |(&(idx, near), dial): (&(usize, _), &Shared<Dial>)| {
        html! {
            <Slider name={dial.name.clone()} prior="" dial={Some(dial.clone())} value={Dial::brief(pose.values[idx], 6)} {near}
                onchange={onchange.reform(move |value| Change::Slide(idx, value))} ontoggle={None} />
        }
    };
    let readout = reading
        .readout
        .iter()
        .map(|(name, value)| html! { <div><dt>{ name.as_str() }</dt><dd>{ value.as_str() }</dd></div> });
    let moved_tables: Vec<String> = rig
        .tables
        .iter()
        .map(|table| table.name.clone())
        .filter(|name| desk.work.now.moved.contains_key(name))
        .collect();
    let put_back = {
        let (dispatch, tables) = (desk.dispatch.clone(), moved_tables.clone());
        move |_| tables.iter().for_each(|name| dispatch.emit(Action::Unmove(name.clone())))
    };
    let project = {
        let (desk, subject, scene) = (desk.clone(), plot.subject.clone(), scene.clone());
        Callback::from(move |()| {
            let mut project = desk.project(&subject).ok()?;
            project.settings.start = explore::by_name(&scene.rig.exploration.model, &scene.pose.values);
            Some(project)
        })
    };
    let reset = if pose.has_best_fit == Some(true) { "Set to best fit" } else { "Start again" };
    html! {
        <div class="by-hand">
            <div>
                if pose.has_best_fit == Some(false) {
                    <p class="hint">{ "This will move to the best fit once you have run it." }</p>
                }
                <Figures scene={scene.clone()} onchange={onchange.clone()} onpoint={plot.has_movable_points.then_some(onpoint)} />
            </div>
            { knobs }
            if !dials.is_empty() {
                <ul class="sliders" aria-label="Parameters">{ for pose.sliders.iter().zip(&*dials).map(slider) }</ul>
            }
            <div class="plot-bar">
                <dl class="readout">{ for readout }</dl>
                <div class="plot-buttons">
                    if plot.has_movable_points {
                        <button type="button" class="quiet small" aria-disabled={moved_tables.is_empty().to_string()} onclick={put_back}>
                            { "Put the points back" }
                        </button>
                    }
                    if is_adjustable(pose) { { button(reset, onchange.reform(|_| Change::Reset)) } }
                    <OpenInWorkbench {project} />
                </div>
            </div>
        </div>
    }
}

fn is_adjustable(pose: &Pose) -> bool {
    !pose.sliders.is_empty() || !pose.scans.is_empty() || pose.surface.is_some() || pose.window().is_some()
}

fn exhibits(scene: &Scene) -> Vec<Exhibit> {
    let Scene { rig, pose, reading, .. } = scene;
    let values = pose
        .values
        .iter()
        .enumerate()
        .map(|(idx, value)| (rig.name(idx).to_owned(), Dial::written(Dial::brief(*value, 6))));
    let mut rows: Vec<Vec<String>> = Vec::new();
    for (name, value) in values.chain(reading.readout.clone()) {
        if rows.iter().all(|row| row[0] != name) {
            rows.push(vec![name, value]);
        }
    }
    let table = Exhibit::Table {
        caption: "Values set by hand".to_owned(),
        cells: (vec!["Quantity".to_owned(), "Value".to_owned()], rows),
    };
    let figures = scene.exhibited().into_iter().map(|(caption, figure)| Exhibit::figure(&caption, &figure));
    figures.chain([table]).collect()
}
