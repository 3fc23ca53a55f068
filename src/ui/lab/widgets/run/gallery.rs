//! A group of a run's figures. They are made one at a time, since a dozen at once would hold up the page.

use crate::lab::widgets::run::{Display, Group};
use crate::plot::Figure;
use crate::plot::posterior::Posterior;
use crate::project::runs::Fitted;
use crate::ui::figure::FigureView;
use crate::ui::shared::Shared;
use crate::ui::start;
use gloo_timers::future::TimeoutFuture;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct GalleryProps {
    pub group: Group,
    pub display: Display,
    pub finished: Option<(Shared<Fitted>, Shared<Posterior>)>,
}

#[function_component]
pub fn Gallery(GalleryProps { group, display, finished }: &GalleryProps) -> Html {
    let (shown, redraw) = (use_mut_ref(Vec::<(String, Shared<Figure>)>::new), use_force_update());
    use_effect_with((*group, display.clone(), finished.clone()), {
        let shown = shown.clone();
        move |inputs| {
            let (group, display, finished) = inputs.clone();
            start(async move {
                let mut n_made = 0;
                for (fitted, posterior) in finished.iter() {
                    // Each takes the place of the last fit's, so that the page keeps still.
                    for (title, figure) in display.figures(group, &fitted.report, posterior) {
                        let place = n_made..shown.borrow().len().min(n_made + 1);
                        shown.borrow_mut().splice(place, [(title, Shared::new(figure))]);
                        n_made += 1;
                        redraw.force_update();
                        TimeoutFuture::new(0).await;
                    }
                }
                shown.borrow_mut().truncate(n_made);
                redraw.force_update();
            })
        }
    });
    let class = match group {
        Group::Portraits => "run-portraits",
        Group::Marginals => "run-marginals",
        Group::Tuning => "run-tuning",
        Group::Diagnostics => "run-diagnostics",
    };
    let shown = shown.borrow();
    html! { <div class={classes!("run-figures", class)}>{ for shown.iter().map(|(title, figure)| view(title, figure)) }</div> }
}

pub fn view(title: &str, figure: &Shared<Figure>) -> Html {
    html! { <FigureView figure={figure.clone()} title={title.to_owned()} description={format!("{title}. The Table button gives the numbers.")} /> }
}
