//! All that the page does with a link or a project file before any fit. None of it can panic.

use credence::plot::fit::Stage;
use credence::plot::{Figure, Theme, View, spectrum};
use credence::project::explore::Exploration;
use credence::project::recipe::Plan;
use credence::project::spectrum::{Analysis, Known, Study, Task, wording};
use credence::project::{Project, compile};
use std::rc::Rc;

/// Gives whether it opened.
pub fn link(link: &str) -> bool {
    let code = link.split_once("project=").map_or(link, |(_, code)| code);
    let Some(Ok(project)) = Project::from_light_code(code) else { return false };
    let parts: Vec<_> = project.parts().map(|part| part.to_bytes()).collect();
    let saved = Project::from_parts(&project.outline(), &parts).unwrap();
    assert_eq!(saved.to_file(), project.to_file());
    project.file_name();
    match &project.spectrum {
        Some(study) => analyse(study),
        None => explore(&project),
    }
    true
}

fn explore(project: &Project) {
    let tables = &project.tables;
    let _ = project.settings.check();
    Plan::behind(tables);
    for (position, table) in
        tables.iter().enumerate().flat_map(|(idx, found)| Some(idx).zip(found.table().ok()))
    {
        let mut names = table.columns.iter().map(|column| &*column.name);
        let stage = names.next().and_then(|x| Stage::of_table(tables, position, x, names.next()));
        stage.iter().flat_map(|stage| stage.explored(None, None, tables)).for_each(draw);
    }
    for (named, spec) in project.candidates() {
        let Ok(model) = compile(&spec.text, &spec.tables) else { continue };
        let stage = Stage::new(&model, &spec.tables, named.x.as_deref());
        let values = Exploration::new(Rc::new(model)).values(&[&spec.settings.start]);
        stage.explored(Some(&values), None, &spec.tables).into_iter().for_each(draw);
    }
}

/// It searches for peaks, and leaves them unfitted.
fn analyse(study: &Study) {
    let mut known = Known::default();
    for task in Analysis::of(study, &known).wanted {
        if !matches!(task, Task::Fit(_)) {
            known.insert(task.clone(), task.perform());
        }
    }
    let analysis = Analysis::of(study, &known);
    analysis.to_json(study);
    wording::provenance(study, &analysis);
    draw(spectrum::whole(study, &analysis, Some(1.0)));
    if let Some(part) = analysis.parts.first() {
        draw(spectrum::close_up(&analysis, part).small());
    }
}

fn draw(figure: Figure) {
    figure.scene(&View::default(), Theme::Light, 300.0, 1.0);
}
