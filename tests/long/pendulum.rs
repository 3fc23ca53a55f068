//! A real pendulum, whose period drifts as the swing dies away. No AR(1) process describes that misfit.

use crate::exam::{fit, read, reference, spec};
use credence::project::template::{Shape, Template};
use credence::project::{Dataset, RowRange, Spec};

#[test]
#[ignore = "needs CREDENCE_REFERENCE_DIR"]
fn the_remedy_for_correlated_residuals_widens_every_error() {
    let table = read(&reference("data/tables/pasco_capstone_pendulum.csv"));
    let ranges =
        [(5.0, 25.0), (5.0, 15.0), (9.0, 14.0), (8.0, 20.0), (15.0, 28.0), (6.0, 30.0), (35.0, 55.0)];
    for (run, (from, to)) in [1, 2].into_iter().flat_map(|run| ranges.map(|range| (run, range))) {
        let (x, y) = (format!("time_{run}"), format!("angle_{run}"));
        let mut data = Spec { tables: vec![Dataset::of_table("data", table.clone())], ..spec("", &[]) };
        data.tables[0].ranges.push(RowRange { column: x.clone(), from: Some(from), to: Some(to) });
        let template = Template { x, y, ..Template::guess(0, &table).unwrap() }
            .with_shape(Shape::named("damped").unwrap());
        let plain = fit(&Spec { text: template.write(&data.tables).unwrap().model.text, ..data.clone() });
        let mended = fit(&Spec { text: plain.goodness[0].remedy.clone().expect("a remedy").text, ..data });
        assert!(mended.is_reliable() && mended.goodness[0].remedy.is_none(), "{:?}", mended.troubles);
        for after in &mended.shown {
            let before = plain.shown.iter().find(|found| found.name == after.name).unwrap();
            let change = format!("{} ± {} to {} ± {}", before.mean, before.sd, after.mean, after.sd);
            println!("run {run}, {from} to {to} s: {} from {change}", after.name);
            // Where the data hardly limit a decay time, its sd is that of its prior.
            assert!(after.sd > before.sd || after.name == "tau" && before.sd > 0.5 * before.mean);
        }
    }
}
