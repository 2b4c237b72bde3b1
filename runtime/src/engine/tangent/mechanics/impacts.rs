//! One round of impacts, in which the run has found which gaps take an impulse and which of those stick.

use super::mobility::Equation;
use super::{Mechanics, Regime, level};
use crate::engine::tangent::point::{At, Constants, Point};
use crate::engine::tangent::trace::{Grip, Strike};
use crate::linkage::Level;
use crate::scalar::{Jet, Scalar};
use alloc::{vec, vec::Vec};

impl Mechanics {
    /// `share` is what is left of the restitutions. Between 0 and 1, it is the one at which no energy is gained.
    pub fn strike(&mut self, strikes: &[Strike], share: f64, point: &mut Point, constants: &Constants) {
        let faint: Vec<_> = strikes.iter().filter(|own| own.is_loaded && own.is_faint).map(|own| own.contact).collect();
        if !faint.is_empty() {
            self.close(
                &Regime { closed: faint, ..Regime::default() },
                Level::Positions,
                point,
                constants,
                Jet::slopes_alone,
            );
        }
        let (at, n) = (point.at(constants), self.table.coordinates);
        self.begin();
        // Each excess is the first number, and the share of the second.
        let mut excesses = Vec::new();
        strikes.iter().filter(|own| own.is_loaded).for_each(|strike| self.add_strike(at, strike, &mut excesses));
        self.mobility.keep_constraints(&mut self.rows, at, |_| true);
        excesses.resize(self.mobility.equations.len(), [Jet::ZERO; 2]);
        self.mobility.factor(&mut self.rows, at);

        let mut change = vec![Jet::ZERO; n];
        let mut gain_with = |share: Jet| {
            change.fill(Jet::ZERO);
            self.mobility.cancel(|index, _, _| excesses[index][0] + share * excesses[index][1], &mut change);
            let mean_rate =
                |own: &Equation| self.rows.rate(own.push, at) + self.rows.apply(own.push, &change).scaled(0.5);
            let works = self.mobility.equations.iter().zip(&self.mobility.multipliers);
            works.fold(Jet::ZERO, |sum, (own, &impulse)| sum + impulse * mean_rate(own))
        };
        let mut share = Jet::constant(share);
        if share.value > 0.0 && share.value < 1.0 {
            // The gain is a parabola in the share, so this difference is its slope.
            let slope = gain_with(share + Jet::ONE).value - gain_with(share - Jet::ONE).value;
            share = share - gain_with(share).slopes_alone().scaled(2.0 / slope);
        }
        gain_with(share);
        point.values[n..].iter_mut().zip(change).for_each(|(velocity, change)| *velocity = *velocity + change);
    }

    fn add_strike(&mut self, at: At<'_>, strike: &Strike, excesses: &mut Vec<[Jet; 2]>) {
        let (rows, equations, contact) = (&mut self.rows, &mut self.mobility.equations, &strike.contact);
        let (first, normal) = (equations.len(), rows.of_contact(at, contact, None));
        let ([restitution, friction], rate) = (rows.rule(at, contact), rows.rate(normal, at));
        equations.push(Equation::holding(normal));
        excesses.push(if strike.is_approaching && !strike.is_faint {
            [rate, restitution * rate]
        } else {
            [rate - Jet::constant(strike.rates[1]), Jet::ZERO]
        });
        match strike.grip {
            Grip::Smooth => {}
            Grip::Stuck => equations.extend(
                (0..rows.components(contact)).map(|own| Equation::holding(rows.of_contact(at, contact, Some(own)))),
            ),
            Grip::Sliding { direction, compliance } => {
                let drag = rows.of_slip(at, contact, level(direction));
                equations[first].push = rows.combine([(Jet::ONE, normal), (-friction, drag)]);
                // The friction turns with the slip that is left, by as much as it is the larger.
                if rows.components(contact) == 2 {
                    let across = rows.of_slip(at, contact, level(direction.perpendicular()));
                    equations.push(Equation { compliance, ..Equation::holding(across) });
                }
            }
        }
        excesses.extend(equations[first + 1..].iter().map(|own| [rows.rate(own.row, at), Jet::ZERO]));
    }
}
