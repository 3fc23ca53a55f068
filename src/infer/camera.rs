//! Films a method by running it as a fit would, and stopping it once its first unit has been seen.

use super::film::{Film, Frame, State};
use super::parts::kernel::Particles;
use super::{Failure, Host, Inference, Pause, Progress, Settings};
use crate::math::Points;
use crate::model::{Model, Target, quoted_list};
use futures::channel::oneshot;
use futures::future::{Either, LocalBoxFuture, select};
use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;

/// The film of one ensemble's burn-in, one ladder's steps, or one nested run.
pub async fn record(model: Rc<Model>, settings: &Settings, pause: Pause) -> Result<Film, Failure> {
    if !Film::METHODS.contains(&&*settings.method) {
        return Err(format!("Only {} can be animated.", quoted_list(Film::METHODS)).into());
    }
    let names = model.quantity_names().into_iter().chain([Film::LOG_LIKELIHOOD]);
    let names: Vec<String> = names.map(str::to_owned).collect();
    let labels = names.iter().map(|name| model.label(name)).collect();
    let (on_cut, cut) = oneshot::channel();
    let camera = Rc::new(Camera {
        film: RefCell::new(Film { moves: Points::new(names.len()), names, labels, ..Film::default() }),
        last: RefCell::default(),
        on_cut: Cell::new(Some(on_cut)),
        pause,
    });
    let mut inference = Inference::new(model, settings, camera.clone())?;
    if let Either::Left((result, _)) = select(pin!(inference.advance()), cut).await {
        result?;
    }
    let film = camera.film.take();
    if film.frames.is_empty() {
        let reason = match film.is_cut_short {
            true => "There are too many points to animate. Use fewer walkers or live points.",
            false => "There is nothing to animate: the model has no parameters, or its likelihood is zero.",
        };
        return Err(reason.to_owned().into());
    }
    Ok(film)
}

pub struct Camera {
    film: RefCell<Film>,
    /// The coordinates of the points in the last frame.
    last: RefCell<Vec<Vec<f64>>>,
    on_cut: Cell<Option<oneshot::Sender<()>>>,
    pause: Pause,
}

impl Camera {
    /// Adds a frame. If there is no room for it, the film ends.
    pub(super) async fn shoot(&self, target: &mut Target, groups: &[Particles], state: State) {
        if !self.add(target, groups, state) {
            self.film.borrow_mut().is_cut_short = true;
            self.cut().await;
        }
    }

    fn add(&self, target: &mut Target, groups: &[Particles], state: State) -> bool {
        let (film, last) = (&mut *self.film.borrow_mut(), &mut *self.last.borrow_mut());
        let n_points: usize = groups.iter().map(Particles::len).sum();
        // A frame's own state takes about as much room as four values.
        if (film.moves.len() + n_points) * film.names.len() + 4 * film.frames.len() > Film::MAX_VALUES {
            return false;
        }
        last.resize(n_points, Vec::new());
        let points = groups.iter().flat_map(|group| group.points.iter().zip(&group.densities));
        for ((mover, (u, density)), last) in (0..).zip(points).zip(last) {
            if u != last {
                u.clone_into(last);
                film.movers.push(mover);
                film.moves.push(&[target.quantities(u), &[density.log_likelihood]].concat());
            }
        }
        film.frames.push(Frame { end: film.movers.len(), state });
        true
    }

    pub(super) fn label_rungs(&self, betas: &[f64]) {
        self.film.borrow_mut().betas = betas.to_vec();
    }

    /// Ends the film. It never returns, since the run is dropped here.
    pub(super) async fn cut(&self) {
        self.on_cut.take().and_then(|on_cut| on_cut.send(()).ok());
        std::future::pending().await
    }
}

impl Host for Camera {
    fn pause(&self, progress: &dyn Fn() -> Progress) -> Option<LocalBoxFuture<'static, ()>> {
        (self.pause)(progress().share)
    }

    fn camera(self: Rc<Self>) -> Option<Rc<Camera>> {
        Some(self)
    }
}
