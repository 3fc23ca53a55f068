//! Files on their way to the spectrum page: a detector's, or work that was saved.

use super::state::{Action, Dispatch, Files};
use crate::project::Project;
use crate::project::spectrum::{Calibrating, Measurement, Study};
use crate::ui::address::{Route, Source};
use crate::ui::data::read_upload;
use crate::ui::shared::Shared;
use crate::ui::spawn;
use crate::ui::state::data::Upload;
use crate::ui::teach::offer_file;
use crate::worker::{Pool, reading};
use futures::FutureExt;
use futures::future::{AbortHandle, LocalBoxFuture};
use std::cell::{Cell, RefCell};
use web_sys::File;
use yew::Callback;

thread_local! {
    /// The file for the visit that is about to begin.
    static BROUGHT: Cell<Option<Upload>> = Cell::default();
}

/// Takes a file from another page to this one.
pub fn visit_with(upload: Upload) {
    BROUGHT.set(Some(upload));
    Route::Spectrum(Source::New).visit();
}

#[derive(Clone, Copy)]
pub enum Role {
    Sample,
    Background,
}

pub struct Intake {
    pub pool: Shared<Pool>,
    dispatch: Dispatch,
    /// The file that was given last is the one that counts.
    reading: Cell<Option<AbortHandle>>,
    /// A calibration that the user has made, with the number of channels that it is for.
    pub on_offer: RefCell<Option<(usize, Calibrating)>>,
}

impl Intake {
    pub fn new(pool: Pool, dispatch: Dispatch) -> Self {
        Self { pool: Shared::new(pool), dispatch, reading: Cell::default(), on_offer: RefCell::default() }
    }

    pub fn cancel(&self) {
        self.reading.take().iter().for_each(AbortHandle::abort);
    }

    async fn read(&self, upload: Upload, role: Role) -> Result<Action, String> {
        let Upload { file_name, bytes, .. } = &upload;
        let file = match upload.is_json() && !upload.is_spectrum() {
            true => {
                let project = Project::from_file(bytes)?;
                match (&project.spectrum, role) {
                    (None, _) => return Err("It is a project for the workbench. Drop it there.".to_owned()),
                    (Some(study), Role::Background) => vec![study.sample.clone()],
                    (Some(_), Role::Sample) => return Ok(Action::Open(Box::new(project), Files::default())),
                }
            }
            false => Measurement::all(file_name, reading::spectra(bytes, file_name).await?),
        };
        if let Role::Background = role {
            return Ok(Action::LoadBackground(file));
        }
        let study = Study::opening(&file);
        let offer =
            self.on_offer.borrow().clone().filter(|(n_channels, _)| *n_channels == study.sample.n_channels());
        let files =
            Files { samples: file, backgrounds: Vec::new(), last_calibration: offer.map(|offer| offer.1) };
        Ok(Action::Open(Box::new(Project { spectrum: Some(study), ..Project::default() }), files))
    }
}

impl Shared<Intake> {
    pub fn take_brought(&self) {
        if let Some(upload) = BROUGHT.take() {
            self.take(upload.file_name.clone(), async { Ok(upload) }.boxed_local(), Role::Sample);
        }
    }

    pub fn taker(&self, role: Role) -> Callback<Vec<File>> {
        let intake = self.clone();
        Callback::from(move |files: Vec<File>| match &files[..] {
            [] => {}
            [file] => {
                let file = gloo_file::File::from(file.clone());
                intake.take(file.name(), async move { read_upload(&file).await }.boxed_local(), role);
            }
            _ => intake.dispatch.dispatch(Action::Refuse(
                "Open one spectrum at a time. A background is loaded afterwards, under Background."
                    .to_owned(),
            )),
        })
    }

    fn take(&self, name: String, upload: LocalBoxFuture<'static, Result<Upload, String>>, role: Role) {
        self.cancel();
        self.dispatch.dispatch(Action::StartReading(name.clone()));
        let intake = self.clone();
        let handle = spawn(async move {
            let action = match upload.await {
                Ok(Upload { bytes, .. }) if offer_file(&name, &bytes, &mut &bytes[..]) => Ok(Action::Dismiss),
                Ok(upload) => {
                    intake.read(upload, role).await.map_err(|why| format!("{name} was not read. {why}"))
                }
                Err(message) => Err(message),
            };
            intake.dispatch.dispatch(action.unwrap_or_else(Action::Refuse));
        });
        self.reading.set(Some(handle));
    }
}
