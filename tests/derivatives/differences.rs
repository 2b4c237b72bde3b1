//! Holds a run's derivatives against finite differences of plain runs.

use routh::__private::{Buffer, SlotKind};
use routh::{Cause, Model, Run, Simulation};

/// The runs that are differenced are this exact.
const TOLERANCE: f64 = 1e-13;

/// Each is a share of what is changed. The difference is taken from the pair of them that agree best.
const STEPS: [f64; 6] = [1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8];

/// The params, the start values and the inputs that are numbers. A matrix of inertia must stay symmetric, so it is left out.
pub fn all_names<M: Model>() -> Vec<&'static str> {
    let slots = M::TABLE.params.iter().chain(M::TABLE.variables);
    slots
        .filter(|slot| slot.kind == SlotKind::Number && !slot.name.contains("inertia["))
        .map(|slot| slot.name)
        .collect()
}

/// The simulation with one number changed, and the size of that number.
fn changed<M: Model>(simulation: &Simulation<M>, name: &str, change: f64) -> (Simulation<M>, f64) {
    let (model, start, settings) = simulation.parts();
    let (mut params, mut variables) = (M::ParamBuffer::ZERO, M::VariableBuffer::ZERO);
    M::write_params(model, params.as_mut());
    let declared = routh::__private::direct::start::<M>(&routh::__private::direct::prepare(model));
    let mut t = M::write_state(start.unwrap_or(&declared), variables.as_mut());
    let param = M::TABLE.params.iter().position(|slot| slot.name == name);
    let variable = M::TABLE.variables.iter().position(|slot| slot.name == name);
    let own = match (param, variable) {
        (Some(param), _) => &mut params.as_mut()[param],
        (_, Some(variable)) => &mut variables.as_mut()[variable],
        _ => &mut t,
    };
    let size = if param.is_some() && *own != 0.0 { own.abs() } else { own.abs().max(1.0) };
    *own += change * size;
    let other = Simulation::new(&M::read_params(params.as_ref())).with_settings(settings.clone()).tolerance(TOLERANCE);
    (if param.is_some() && start.is_none() { other } else { other.start(M::read_state(t, variables.as_ref())) }, size)
}

/// The end time, and the variables there.
fn ending<M: Model>(run: &Run<M>) -> Vec<f64> {
    let mut variables = M::VariableBuffer::ZERO;
    let t = M::write_state(&run.end(), variables.as_mut());
    [t].into_iter().chain(variables.as_ref()[..M::TABLE.variables.len()].iter().copied()).collect()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |most, (a, b)| (a - b).abs().max(most))
}

/// Of the second order, and one-sided where the other side is refused. It comes with its own error.
fn difference<M: Model>(simulation: &Simulation<M>, until: f64, name: &str) -> Option<(Vec<f64>, f64)> {
    let size = changed(simulation, name, 0.0).1;
    let end = |change: f64| changed(simulation, name, change).0.without_path().run(until).ok().map(|run| ending(&run));
    let weighed = |step: f64, terms: &[(f64, f64)]| {
        terms.iter().try_fold(vec![0.0; 1 + M::TABLE.variables.len()], |sum, &(place, weight)| {
            Some(
                sum.iter()
                    .zip(end(place * step)?)
                    .map(|(sum, own)| sum + weight * own / (step * size))
                    .collect::<Vec<f64>>(),
            )
        })
    };
    let (central, forward) = ([(1.0, 0.5), (-1.0, -0.5)], [(0.0, -1.5), (1.0, 2.0), (2.0, -0.5)]);
    let by_step =
        |step: f64| weighed(step, &central).or_else(|| weighed(step, &forward)).or_else(|| weighed(-step, &forward));
    let (mut last, mut best) = (None::<Vec<f64>>, None::<(Vec<f64>, f64)>);
    for own in STEPS.into_iter().filter_map(by_step) {
        if let Some(error) = last.replace(own.clone()).map(|last| distance(&last, &own)) {
            let is_exact = error <= 1e-7 * distance(&own, &vec![0.0; own.len()]) + 1e-10 / size;
            best = best.filter(|best| best.1 <= error).or(Some((own, error)));
            if is_exact {
                break;
            }
        }
    }
    best
}

/// Asserts that each derivative at the end is within a share of the largest by the same name, and that the differences are
/// themselves nearly that good. Gives the names by which the run says that there is none.
#[track_caller]
pub fn refused<M: Model>(
    simulation: Simulation<M>,
    until: f64,
    names: &[&'static str],
    share: f64,
) -> Vec<&'static str> {
    let run = simulation.clone().sensitivity(names).run(until).unwrap();
    let (mut refused, mut wrong) = (Vec::new(), Vec::new());
    for &name in names {
        let of = |own: &str| run.derivative(own, name);
        if let Err(error) = of("t") {
            assert_eq!(error.cause(), Some(Cause::NoDerivative), "{error}");
            println!("{error}");
            refused.push(name);
            continue;
        }
        let numbers = M::TABLE
            .variables
            .iter()
            .map(|slot| if slot.kind == SlotKind::Number { of(slot.name).unwrap() } else { 0.0 });
        let found: Vec<f64> = [of("t").unwrap()].into_iter().chain(numbers).collect();
        let Some((expected, doubt)) = difference(&simulation, until, name) else {
            wrong.push(format!("no run can change `{name}`, yet it has the derivatives {found:?}"));
            continue;
        };
        let size = distance(&expected, &vec![0.0; expected.len()]) + 0.1 / changed(&simulation, name, 0.0).1;
        let miss = distance(&found, &expected);
        if !(miss <= share * size + doubt && doubt <= 100.0 * share * size) {
            wrong.push(format!(
                "by `{name}` off by {:.1e}, and the differences by {:.1e}:\n{found:.6?}\n{expected:.6?}",
                miss / size,
                doubt / size
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    refused
}

/// Likewise, and that there are derivatives by all.
#[track_caller]
pub fn agrees<M: Model>(simulation: Simulation<M>, until: f64, names: &[&'static str], share: f64) {
    assert_eq!(refused(simulation, until, names, share), [""; 0]);
}
