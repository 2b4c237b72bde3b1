//! Seeded random problems, against the definition and against trying every choice of modes.

use super::{Cone, Coulomb, Problem};
use crate::engine::geometry::Vector;
use alloc::{vec, vec::Vec};
use nalgebra::{DMatrix, DVector};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// An impact of a system with unit masses.
struct Case {
    /// One column for each line.
    rows: DMatrix<f64>,
    velocities: DVector<f64>,
    cones: Vec<Cone>,
}

impl Case {
    fn new(seed: u64, contacts: usize, components: usize, freedoms: usize, roughest: f64) -> Self {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw = || (dice.next_u64() >> 11) as f64 / (1u64 << 52) as f64 - 1.0;
        let mut rows = DMatrix::from_fn(freedoms, contacts * (1 + components), |_, _| draw());
        rows.column_iter_mut().take(contacts).for_each(|mut row| _ = row.normalize_mut());
        let velocities = DVector::from_fn(freedoms, |_, _| draw());
        let cone = |normal| Cone {
            normal,
            first: contacts + normal * components,
            count: components,
            friction: roughest * draw().abs(),
            sliding: None,
        };
        Self { rows, velocities, cones: (0..contacts).map(cone).collect() }
    }

    /// The impulses and the velocities afterwards.
    fn solve(&self, cones: &[Cone]) -> Option<(Vec<f64>, DVector<f64>)> {
        let (coupling, offsets) = (self.rows.transpose() * &self.rows, self.rows.transpose() * &self.velocities);
        let mut coulomb = Coulomb::default();
        coulomb.forget(offsets.len());
        let problem = Problem { coupling: coupling.as_slice(), offsets: offsets.as_slice(), cones, tolerance: 1e-11 };
        coulomb
            .solve(&problem)
            .then(|| (coulomb.forces.clone(), &self.velocities + &self.rows * DVector::from_vec(coulomb.forces)))
    }

    /// Each contact is open, stuck, or slides one way or the other.
    fn enumerate(&self) -> Vec<DVector<f64>> {
        let outcome = |choice: usize| {
            let (mut held, mut pushes, mut columns) = (Vec::new(), Vec::new(), Vec::new());
            for (index, cone) in self.cones.iter().enumerate() {
                let own: &[[f64; 2]] = match choice >> (2 * index) & 3 {
                    0 => &[],
                    1 => &[[1.0, 0.0], [0.0, 1.0]],
                    2 => &[[1.0, cone.friction]],
                    _ => &[[1.0, -cone.friction]],
                };
                for (&[normal, shear], line) in own.iter().zip([cone.normal, cone.first]) {
                    held.push(line);
                    pushes.push(DVector::from_fn(self.rows.ncols(), |i, _| {
                        if i == cone.normal {
                            normal
                        } else if i == cone.first {
                            shear
                        } else {
                            0.0
                        }
                    }));
                    columns.push(&self.rows * &pushes[pushes.len() - 1]);
                }
            }
            let mut impulses = DVector::zeros(self.rows.ncols());
            if !held.is_empty() {
                let (held, columns) = (self.rows.select_columns(&held).transpose(), DMatrix::from_columns(&columns));
                let sizes = (&held * columns).lu().solve(&-(&held * &self.velocities))?;
                impulses = DMatrix::from_columns(&pushes) * sizes;
            }
            let after = &self.velocities + &self.rows * &impulses;
            (impulses.amax() < 1e6 && self.obeys(impulses.as_slice(), &after)).then_some(after)
        };
        (0..1 << (2 * self.cones.len())).filter_map(outcome).collect()
    }

    fn obeys(&self, impulses: &[f64], after: &DVector<f64>) -> bool {
        let (rates, error) = (self.rows.transpose() * after, 1e-9 * (1.0 + super::largest(impulses)));
        self.cones.iter().all(|cone| {
            let (normal, gap_rate) = (impulses[cone.normal], rates[cone.normal]);
            let [shear, slip]: [Vector; 2] = [cone.gather(|line| impulses[line]), cone.gather(|line| rates[line])];
            let is_in_cone = shear.length() <= cone.friction * normal + error;
            let takes_most = shear.dot(slip) + cone.friction * normal * slip.length() <= error;
            normal.min(gap_rate).abs() <= error && is_in_cone && takes_most
        })
    }
}

#[test]
fn a_planar_answer_is_among_those_of_enumeration_and_takes_energy() {
    let mut unique = 0;
    for seed in 0..1500 {
        let case = Case::new(seed, 1 + seed as usize % 4, 1, 2 + seed as usize % 7, 1.5);
        let ((impulses, after), known) = (case.solve(&case.cones).expect("an impact has a solution"), case.enumerate());
        assert!(case.obeys(&impulses, &after) && after.norm() <= case.velocities.norm() + 1e-12, "seed {seed}");
        assert!(known.iter().any(|own| (own - &after).amax() < 1e-7), "seed {seed}");
        if known.iter().all(|own| (own - &after).amax() < 1e-7) {
            let reversed: Vec<Cone> = case.cones.iter().rev().copied().collect();
            assert!((case.solve(&reversed).unwrap().1 - &after).amax() < 1e-10, "seed {seed}");
            unique += 1;
        }
    }
    assert!((1000..1500).contains(&unique), "{unique} are unique");
}

#[test]
fn many_redundant_contacts_and_round_cones_obey_the_law() {
    let mut failures = vec![];
    for seed in 0..1500 {
        let components = 1 + seed as usize % 2;
        let case = Case::new(seed, 1 + seed as usize % 11, components, 3 + seed as usize % 13, 1.2);
        match case.solve(&case.cones) {
            Some((impulses, after)) => {
                assert!(case.obeys(&impulses, &after) && after.norm() <= case.velocities.norm() + 1e-12, "seed {seed}");
            }
            None => failures.push(seed),
        }
    }
    assert_eq!(failures, []);
}
