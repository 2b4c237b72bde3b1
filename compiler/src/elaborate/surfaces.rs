//! Impact surfaces, and the laws of restitution and friction that they share with `collide`.

use super::units::Unit;
use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Result};
use crate::dimension::{METRE, PURE, SECOND};
use crate::graph::{Expr, ONE, Uses, ZERO};
use crate::syntax::{Expression, Kind, Label, Operator, Options};
use crate::system::{Rule, Surface};

impl<'a> Elaborator<'a> {
    pub(super) fn impact(&mut self, label: &'a Label, inequality: &'a Expression, options: &'a Options) -> Result<()> {
        let (name, gap) = (self.label(label), self.gap(inequality));
        let owner = format!("`{}`", name.as_ref().unwrap_or(&label.name.text));
        let options = self.options(options, ["restitution", "friction", "slip"]);
        let law = options.and_then(|[restitution, friction, slip]| {
            let slip = self.slip(friction.as_ref(), slip);
            Ok((self.rule([restitution, friction], &owner, inequality.place)?, slip?))
        });
        let name = name?;
        self.claim_label(&name, label.name.place)?;
        self.dynamics.surface_names.insert(name.clone());
        let (gap, (rule, slip)) = (gap?, law?);
        self.forbid(
            &[gap],
            Uses::VELOCITY | Uses::SOLVED,
            inequality.place,
            "an impact surface may use coordinates, states and `t`; to act at a velocity, write an event with `when`",
        )?;
        if !self.graph.uses(gap, Uses::POSITION) {
            return Err(self.refuse(
                inequality.place,
                "an impact changes the velocities of coordinates, and this surface uses none",
            ));
        }
        let reaction = self.graph.symbol(&format!("reaction({name})"), Uses::REACTION);
        self.system.surfaces.push(Surface { name, gap, slip, reaction, rule, order: self.scope.next_order() });
        Ok(())
    }

    fn gap(&mut self, inequality: &'a Expression) -> Result<Expr> {
        let (high, low) = match &inequality.kind {
            Kind::Parenthesized(inner) => return self.gap(inner),
            Kind::Chain(left, rest) if matches!(rest[0].0, Operator::GreaterOrEqual | Operator::Greater) => {
                (&**left, &rest[0].1)
            }
            Kind::Chain(left, rest) if matches!(rest[0].0, Operator::LessOrEqual | Operator::Less) => {
                (&rest[0].1, &**left)
            }
            _ => {
                self.expression(inequality)?;
                return Err(self.refuse(
                    inequality.place,
                    "an impact surface is one inequality, as in `y >= 0`; give each its own statement, and no test of the velocity",
                ));
            }
        };
        let sides = all([high, low]
            .map(|side| self.operand(side).and_then(|operand| Ok((self.number(&operand)?, operand.value.unit())))))?;
        self.agree(sides[0].1, sides[1].1, "compared", inequality.place);
        Ok(self.graph.sub(sides[0].0, sides[1].0))
    }

    /// The components of a surface's sliding velocity.
    fn slip(&mut self, friction: Option<&Operand<'a>>, slip: Option<Operand<'a>>) -> Result<Vec<Expr>> {
        let slip = match (friction, slip) {
            (None, None) => return Ok(Vec::new()),
            (Some(friction), None) => {
                return Err(
                    self.refuse(friction.place, "friction needs the sliding velocity; add it, as in `slip: der(x)`")
                );
            }
            (None, Some(slip)) => return Err(self.refuse(slip.place, "a `slip` does nothing alone; add `friction: …`")),
            (Some(_), Some(slip)) => slip,
        };
        let components = match (&slip.value, slip.value.as_vector()) {
            (Value::Number(speed, _), _) => vec![*speed],
            (_, Some(vector)) if (1..=2).contains(&vector.len()) => vector,
            _ => return Err(self.expected("a number, or the two components along the surface", &slip)),
        };
        self.demand_each(&slip, components.iter().map(|_| Unit::implied(METRE / SECOND)), "a `slip`");
        self.forbid_solved(&components, slip.place)?;
        if !components.iter().any(|&speed| self.graph.uses(speed, Uses::VELOCITY)) {
            return Err(self.refuse(slip.place, "a `slip` is a velocity, such as `der(x)`, and this uses none"));
        }
        if !self.is_linear_in_velocities(&components) {
            let rule = "a `slip` must be linear in the velocities; give it with its sign, or as a vector of two";
            return Err(self.refuse(slip.place, rule));
        }
        Ok(components)
    }

    pub(super) fn rule(
        &mut self,
        [restitution, friction]: [Option<Operand<'a>>; 2],
        owner: &str,
        place: Place,
    ) -> Result<Rule> {
        let condition = self.scope.context.condition;
        self.forbid_solved(&[condition], place)?;
        let restitution = restitution.map_or(Ok(ONE), |own| self.coefficient(&own, "restitution", owner));
        let friction = friction.map_or(Ok(ZERO), |own| self.coefficient(&own, "friction", owner));
        Ok(Rule { condition, restitution: restitution?, friction: friction?, place })
    }

    /// One that varies is checked by the run, where it is used.
    fn coefficient(&mut self, operand: &Operand<'a>, word: &str, owner: &str) -> Result<Expr> {
        let value = self.number(operand)?;
        self.demand(operand, PURE, &format!("a {word}"));
        self.forbid_solved(&[value], operand.place)?;
        if self.graph.is_fixed(value) {
            let (mut is_valid, mut range) = (self.graph.at_least(value, ZERO), "not be negative");
            if word == "restitution" {
                let is_small = self.graph.at_least(ONE, value);
                (is_valid, range) = (self.graph.and(is_valid, is_small), "be from 0 to 1");
            }
            self.imply(is_valid, operand.place, &format!("the {word} of {owner} must {range}"))?;
        }
        Ok(value)
    }
}
