//! All that the page might do with a model's text. Nothing that is typed can panic.

use credence::data::Table;
use credence::math::random::stream;
use credence::model::syntax::assist::{Glossary, Line, column_entries};
use credence::model::syntax::fixing::fix;
use credence::model::syntax::{needed_columns, typeset};
use credence::model::{Abscissa, Model, Residuals, Source, Target};
use credence::project::explore::{Exploration, abscissas};
use std::rc::Rc;

pub fn model(text: &str, table: &Table) {
    edit(text, table);
    let compile = |text: &str| Model::compile(text, &[Source::whole("data", table)]);
    let model = match compile(text) {
        Ok(model) => Rc::new(model),
        Err(problems) => {
            assert!(!problems.is_empty());
            return problems.iter().for_each(|problem| drop(problem.describe(text)));
        }
    };
    let mut target = Target::new(model.clone());
    let mut u = vec![0.0; target.dim()];
    target.draw_prior(&mut stream(1, &[]), &mut u);
    assert!(target.density(&u).log_posterior() < f64::INFINITY);
    target.gradient(&u, &mut u.clone());
    target.objective_gradient(&u, &mut u.clone());
    let parameters = target.parameters(&u);
    target.coordinates_of(&parameters);
    model.symmetry();
    model.has_steps();
    model.explain_failure(&parameters).describe(text);
    model.unsettled_integral(&parameters);
    if let Ok(mut residuals) = Residuals::new(&model) {
        residuals.jacobian(&parameters);
    }
    observe(&model, &parameters);
    let values = Exploration::new(model.clone()).values(&[]);
    assert!(values.iter().all(|value| value.is_finite()), "{text}");
    abscissas(&model, None);
    let all: Vec<(usize, f64)> = parameters.iter().copied().enumerate().collect();
    let fixed = all.first().and_then(|_| fix(text, &model.parts.parameters[0].name, 1.0));
    for text in [model.with_wider_priors(&all, 3.0), fixed].iter().flatten() {
        let _ = compile(text);
    }
    for text in (0..model.parts.likelihoods.len()).filter_map(|idx| model.with_correlated_noise(idx)) {
        assert_eq!(compile(&text).err(), None, "{text}");
    }
}

/// Does all that the editor might, before the text is compiled.
fn edit(text: &str, table: &Table) {
    let glossary = Glossary::new(text, &column_entries(&[("data", table)]));
    let joined = |line: &Line| line.iter().map(|piece| &*piece.text).collect::<String>();
    assert_eq!(glossary.lines(&[]).iter().map(joined).collect::<Vec<_>>().join("\n"), text);
    for (caret, _) in text.char_indices().rev().step_by(text.len() / 8 + 1) {
        glossary.completion(caret);
        glossary.help(caret);
    }
    typeset(text);
    needed_columns(text);
}

fn observe(model: &Model, parameters: &[f64]) {
    let (mut rng, grid) = (stream(1, &[]), [0.5; 13]);
    for found in model.observations() {
        let mut machines =
            vec![found.curve_at_rows(), found.moments(), found.pointwise(0..found.values.len())];
        machines.extend(found.rate_on_grid(&grid));
        if let Abscissa::Smooth(column) | Abscissa::Rows(Some(column)) = found.abscissa(None) {
            machines.extend(found.curve_on_grid(column, &grid));
            machines.extend(found.components_on_grid(column, &grid).into_iter().map(|(_, machine)| machine));
        }
        for machine in &mut machines {
            machine.run(parameters);
        }
        found.has_fitted_noise();
        found.simulate_in_turn(parameters, &mut rng);
        if let Some(mut simulator) = found.simulator() {
            // A huge total is capped at ten million events, which is still too slow to test.
            if simulator.integral_and_total(parameters).is_none_or(|(_, total)| total < 1e4) {
                simulator.simulate(parameters, &mut rng);
            }
        }
    }
}
