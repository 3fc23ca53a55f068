//! A plot's figures: the data, the close-up of the window, the scans and the surface.

use crate::analysis::landscape::Sweep;
use crate::lab::widgets::plot::{Change, Plot, Pose, Reading, Rig};
use crate::lab::{Hitch, Lab};
use crate::plot::{Figure, Handle, RowId};
use crate::ui::figure::FigureView;
use crate::ui::lab::hitch;
use crate::ui::shared::Shared;
use std::rc::Rc;
use yew::prelude::*;

const DATA: &str = "Data and model";
const CLOSE_UP: &str = "Close-up of the window";
const NUMBERS: &str = "The Table button gives the numbers.";

/// One frame of a plot.
pub struct Scene {
    pub lab: Rc<Lab>,
    pub name: AttrValue,
    pub rig: Shared<Rig>,
    pub pose: Pose,
    pub reading: Reading,
}

impl Scene {
    fn plot(&self) -> &Plot {
        self.lab.widget(&self.name).expect("A scene is made from this widget.")
    }

    fn data(&self) -> Vec<Figure> {
        if self.plot().has_figure { self.rig.figures(self.plot(), &self.pose) } else { Vec::new() }
    }

    fn graphs(&self) -> Vec<(String, Figure)> {
        self.rig
            .graphs
            .iter()
            .flat_map(|graphs| graphs.indices().map(|idx| graphs.at(idx, &self.pose.values)))
            .collect()
    }

    /// It is centred on the window unless it is given a centre.
    fn close_up(&self, centre: Option<f64>) -> Option<Figure> {
        let (window, reach) = (self.pose.window()?, self.plot().close_up? / 2.0);
        let centre = centre.unwrap_or(window.0.midpoint(window.1));
        self.rig.close_up((centre - reach, centre + reach), window)
    }

    fn title(&self, sweeps: &[Sweep]) -> String {
        let names: Vec<&str> = sweeps.iter().map(|sweep| self.rig.name(sweep.parameter)).collect();
        format!("Log likelihood against {}", names.join(" and "))
    }

    /// Every figure, with its caption.
    pub fn exhibited(&self) -> Vec<(String, Figure)> {
        let Self { rig, pose, .. } = self;
        let mut figures: Vec<_> = self.data().into_iter().map(|figure| (DATA.to_owned(), figure)).collect();
        figures.extend(self.graphs());
        figures.extend(self.close_up(None).map(|figure| (CLOSE_UP.to_owned(), figure)));
        for &sweep in &pose.scans {
            figures.extend(
                self.plot().scan(rig, pose, sweep, None).map(|figure| (self.title(&[sweep]), figure)),
            );
        }
        figures.extend(
            pose.surface.map(|sweeps| self.title(&sweeps)).zip(rig.surface(pose).and_then(Result::ok)),
        );
        figures
    }
}

#[derive(Properties, PartialEq, Clone)]
pub struct FiguresProps {
    pub scene: Shared<Scene>,
    pub onchange: Callback<Change>,
    pub onpoint: Option<Callback<(RowId, f64)>>,
    /// Which of the scans a `Scan` shows.
    #[prop_or_default]
    pub idx: usize,
}

#[function_component]
pub fn Figures(props: &FiguresProps) -> Html {
    let FiguresProps { scene, onchange, onpoint, .. } = props;
    let data = scene.data().into_iter().map(|figure| {
        html! {
            <FigureView figure={Shared::new(figure)} title={DATA} onpoint={onpoint.clone()}
                ondrag={scene.pose.window().map(|_| onchange.reform(Change::Window))}
                description={format!("The data, with the model's curve over them. {NUMBERS}")} />
        }
    });
    let graphs = scene.graphs().into_iter().map(|(title, figure)| {
        let description = format!("{title}, at the sliders' values. {NUMBERS}");
        html! { <FigureView figure={Shared::new(figure)} {title} {description} /> }
    });
    let scans = (0..scene.pose.scans.len()).map(|idx| html! { <Scan {idx} ..props.clone() /> });
    let surface = scene.pose.surface.zip(scene.rig.surface(&scene.pose));
    let surface = surface.map(|(sweeps, figure)| landscape(props, sweeps.to_vec(), figure, Callback::noop()));
    html! {
        <div class="plot-figures">
            <div class="plot-data">{ for data }</div>
            <>{ for graphs }</>
            if scene.plot().close_up.is_some() { <CloseUp ..props.clone() /> }
            <>{ for scans }</>
            if let Some(surface) = surface { { surface } }
        </div>
    }
}

/// It follows the window, but holds still for as long as the window is moved within it.
#[function_component]
fn CloseUp(FiguresProps { scene, onchange, .. }: &FiguresProps) -> Html {
    let (shown, is_dragged_here) = (use_mut_ref(|| None::<(f64, (f64, f64))>), use_mut_ref(|| false));
    let Some(window) = scene.pose.window() else { return html! { { "" } } };
    let centre = match *shown.borrow() {
        Some((centre, last)) if last == window || is_dragged_here.replace(false) => centre,
        _ => window.0.midpoint(window.1),
    };
    shown.replace(Some((centre, window)));
    let Some(figure) = scene.close_up(Some(centre)) else { return html! { { "" } } };
    let ondrag = onchange.reform(move |handle| {
        is_dragged_here.replace(true);
        Change::Window(handle)
    });
    html! {
        <FigureView figure={Shared::new(figure)} title={CLOSE_UP} {ondrag}
            description={format!("A running count of the events near the window. {NUMBERS}")} />
    }
}

#[function_component]
fn Scan(props: &FiguresProps) -> Html {
    let (zoom, Scene { rig, pose, .. }) = (use_state_eq(|| None), &*props.scene);
    let Some(&sweep) = pose.scans.get(props.idx) else { return html! { { "" } } };
    let figure = props.scene.plot().scan(rig, pose, sweep, *zoom);
    landscape(props, vec![sweep], figure, Callback::from(move |range| zoom.set(range)))
}

fn landscape(
    props: &FiguresProps,
    sweeps: Vec<Sweep>,
    figure: Result<Figure, String>,
    onzoom: Callback<Option<(f64, f64)>>,
) -> Html {
    let title = props.scene.title(&sweeps);
    let description = format!("{title}, with a marker at the present values. {NUMBERS}");
    let ondrag = props.onchange.reform(move |handle: Handle| Change::Marker(sweeps.clone(), handle));
    match figure {
        Ok(figure) => {
            html! { <FigureView figure={Shared::new(figure)} {title} {description} {ondrag} {onzoom} /> }
        }
        Err(message) => hitch(&Hitch::from(message)),
    }
}
