//! Bodies, obstacles, gravity and `collide`.

use super::frames::Frame;
use super::shapes::uniformly_filled;
use super::sides::Sides;
use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Place, Reported, Result};
use crate::dimension::{KILOGRAM, METRE, SECOND};
use crate::graph::{Expr, TRUE, Uses, ZERO};
use crate::layout::BODY_COORDINATES;
use crate::syntax::{Expression, Label, Options, Role, TermKind};
use crate::system::{Body, Collision, Shape, Term};

impl<'a> Elaborator<'a> {
    pub(super) fn body(
        &mut self,
        is_obstacle: bool,
        label: &'a Label,
        options: &'a Options,
        docs: &[String],
    ) -> Result<()> {
        let word = if is_obstacle { "obstacle" } else { "body" };
        let (keys, is_free) =
            (self.field_keys(word, label), !is_obstacle && options.iter().all(|option| option.0.text != "at"));
        let keys = keys.inspect_err(|_| self.poison(&label.name))?;
        let (name, place) = (self.qualified(&label.name.text, &keys), label.name.place);
        let body = Body {
            name,
            pose: [ZERO; 3],
            inertia: None,
            shape: None,
            is_free,
            owner: self.scope.context.level,
            order: self.scope.next_order(),
        };
        if is_free {
            self.check_field_name(&label.name).inspect_err(|_| self.poison(&label.name))?;
            self.check_unused(Role::Coord, &label.name, &keys)?;
            self.add_field(Role::Coord, &label.name, &keys, Value::Body(self.system.bodies.len()), docs);
        }
        // Its place is kept, since its options may bring in other bodies.
        let index = self.system.bodies.len();
        self.system.bodies.push(body);
        let result = if is_obstacle {
            self.describe_obstacle(index, options, place)
        } else {
            self.describe_body(index, options, place)
        };
        self.bind(
            if is_free { Role::Coord } else { Role::Const },
            &label.name,
            &keys,
            result.map_or(Value::Poison, |()| Value::Body(index)),
        )?;
        result
    }

    fn describe_obstacle(&mut self, index: usize, options: &'a Options, place: Place) -> Result<()> {
        let [shape, at] = self.options(options, ["shape", "at"])?;
        let shape = shape
            .ok_or_else(|| self.refuse(place, "an obstacle needs a shape, as in `{ shape: disc(1), at: [0, 0] }`"))?;
        self.system.bodies[index].shape = Some(self.shape_option(&shape)?);
        if let Some(at) = at {
            if self.is_spatial(&at.value) {
                let message = "obstacles are planar; in space, declare a surface with `impact`";
                return Err(self.refuse(at.place, message));
            }
            let pose = self.pose_option(&at)?;
            self.forbid(
                &pose,
                Uses::POSITION,
                at.place,
                "an obstacle cannot be pushed, so only a `body` may ride on coordinates",
            )?;
            self.system.bodies[index].pose = pose;
        }
        Ok(())
    }

    fn describe_body(&mut self, index: usize, options: &'a Options, place: Place) -> Result<()> {
        let [mass, inertia, shape, at] = self.options(options, ["mass", "inertia", "shape", "at"])?;
        let is_spatial = inertia.as_ref().is_some_and(|inertia| matches!(inertia.value, Value::Array(_)))
            || at.as_ref().is_some_and(|at| self.is_spatial(&at.value));
        if self.system.bodies[index].is_free {
            self.count_numbers(Role::Coord, if is_spatial { 7 } else { 3 }, place)?;
        }
        let Body { name, is_free, .. } = &self.system.bodies[index];
        if *is_free && is_spatial {
            self.declare_spatial_coordinates(index, place)?;
        } else if *is_free {
            let paths = BODY_COORDINATES.map(|axis| format!("{name}.{axis}"));
            self.system.bodies[index].pose = paths.map(|path| self.new_coordinate(&path, ZERO, place));
        }
        let mass = mass.ok_or_else(|| self.refuse(place, "a body needs a mass, as in `{ mass: 1, shape: disc(1) }`"));
        let mass = mass.and_then(|mass| self.inertia_option(index, "mass", &mass));
        if is_spatial {
            return self.describe_spatial_body(index, mass, [inertia, shape, at], place);
        }
        let inertia = inertia.map(|inertia| self.inertia_option(index, "inertia", &inertia));
        let shape = shape.map(|operand| match self.shape_option(&operand)? {
            Shape::Wall(_) => Err(self.refuse(operand.place, "a wall has no end, so only an `obstacle` can be one")),
            shape => Ok(shape),
        });
        if let Some(at) = at {
            let pose = self.pose_option(&at)?;
            self.check_movable(index, &pose, at.place)?;
            self.system.bodies[index].pose = pose;
        }
        let mass = mass?;
        let (shape, inertia) = match (shape.transpose()?, inertia.transpose()?) {
            (Some(shape), None) => {
                let (shape, gyration) = uniformly_filled(self.graph, &shape);
                (Some(shape), self.graph.mul(mass, gyration))
            }
            (shape, inertia) => (shape, inertia.unwrap_or(ZERO)),
        };
        let body = &mut self.system.bodies[index];
        (body.shape, body.inertia) = (shape, Some([mass, inertia]));
        self.add_kinetic_energy(index, [mass, inertia], place)
    }

    pub(super) fn check_movable(&mut self, index: usize, pose: &[Expr], place: Place) -> Result<()> {
        if !pose.iter().all(|&entry| self.graph.is_fixed(entry)) {
            return Ok(());
        }
        let name = &self.system.bodies[index].name;
        let fix = format!("drop `at` and write `start {name}.position = …;`, or make it an `obstacle`");
        Err(self.refuse(place, format!("this body could never move; {fix}")))
    }

    /// T = ½ m |ṗ|² + ½ J θ̇², which is ½ VᵀGV since the frame is at the centre of mass.
    fn add_kinetic_energy(&mut self, index: usize, inertia: [Expr; 2], place: Place) -> Result<()> {
        let [vx, vy, spin] = self.frame_rates(Frame::from_pose(self.system.bodies[index].pose), place)?;
        let squares = [self.graph.dot(&[vx, vy], &[vx, vy]), self.graph.mul(spin, spin)];
        let twice = self.graph.dot(&inertia, &squares);
        self.add_body_energy(index, twice, place);
        Ok(())
    }

    pub(super) fn add_body_energy(&mut self, index: usize, twice: Expr, place: Place) {
        let value = self.graph.times(0.5, twice);
        self.system.probes.push((format!("body {}", self.system.bodies[index].name), vec![value]));
        self.system.terms.push(Term { kind: TermKind::Kinetic, label: None, value, place, body: Some(index) });
    }

    /// A body that rides on other coordinates may be massless.
    fn inertia_option(&mut self, index: usize, word: &str, operand: &Operand<'a>) -> Result<Expr> {
        let (value, Body { name, is_free, .. }) = (self.number(operand)?, &self.system.bodies[index]);
        let (is_valid, rule) = if *is_free {
            (self.graph.greater(value, ZERO), "be positive")
        } else {
            (self.graph.at_least(value, ZERO), "not be negative")
        };
        let complaint = format!("the {word} of `{name}` must {rule}");
        self.demand(
            operand,
            if word == "mass" { KILOGRAM } else { KILOGRAM * METRE * METRE },
            &format!("a body's {word}"),
        );
        self.forbid_solved(&[value], operand.place)?;
        self.imply(is_valid, operand.place, &complaint).map(|()| value)
    }

    fn shape_option(&mut self, operand: &Operand<'a>) -> Result<Shape> {
        match &operand.value {
            Value::Shape(shape) => Ok(Shape::clone(shape)),
            _ => Err(self.expected("a shape: `disc`, `square`, `rectangle`, `polygon` or `wall`", operand)),
        }
    }

    /// The x, y and angle of a frame or a point.
    pub(super) fn pose(&mut self, at: &Operand<'a>) -> Result<[Expr; 3]> {
        Ok(if let Value::Frame(frame) = at.value { frame } else { Frame { position: self.point(at)?, angle: ZERO } }
            .pose())
    }

    fn pose_option(&mut self, at: &Operand<'a>) -> Result<[Expr; 3]> {
        let pose = self.pose(at)?;
        self.check_placement(at, &pose).map(|()| pose)
    }

    pub(super) fn check_placement(&mut self, at: &Operand<'a>, pose: &[Expr]) -> Result<()> {
        self.demand(at, METRE, "a position");
        self.forbid(pose, Uses::VELOCITY | Uses::SOLVED, at.place, "`at` may use coordinates, states and `t`")
    }

    pub(super) fn gravity(&mut self, field: &'a Expression) -> Result<()> {
        let operand = self.operand(field)?;
        let acceleration = match operand.value.as_vector().as_deref() {
            Some(&[x, y]) => [x, y, ZERO],
            Some(&[x, y, z]) => [x, y, z],
            _ => return Err(self.expected("a vector of 2 or 3, such as `[0, -9.81]`", &operand)),
        };
        self.demand(&operand, METRE / SECOND / SECOND, "`gravity`");
        self.forbid(
            &acceleration,
            Uses::POSITION | Uses::VELOCITY | Uses::SOLVED,
            field.place,
            "`gravity` is a uniform field; write any other as a `potential`",
        )?;
        let acceleration = acceleration.map(|entry| self.graph.select(self.scope.context.condition, entry, ZERO));
        self.system.probes.push((self.name_of("gravity ", field), acceleration.into()));
        self.dynamics.gravities.push((acceleration, self.scope.context.level, field.place));
        Ok(())
    }

    /// V = −m g·p for each body, wherever it is declared. A part with a `gravity` of its own feels no other.
    pub(super) fn finish_gravity(&mut self) {
        let gravities = std::mem::take(&mut self.dynamics.gravities);
        let mut fields = vec![[ZERO; 3]; self.system.bodies.len()];
        for &(acceleration, level, place) in &gravities {
            let mut has_bodies = false;
            for (index, body) in self.system.bodies.iter().enumerate() {
                let nearest =
                    self.scope.lineage(body.owner).find(|&own| gravities.iter().any(|gravity| gravity.1 == own));
                has_bodies |= body.inertia.is_some() && self.scope.lineage(body.owner).any(|own| own == level);
                if let Some([mass, _]) = body.inertia.filter(|_| nearest == Some(level)) {
                    let position = (self.declared.spatial_bodies.get(&index))
                        .map_or([body.pose[0], body.pose[1], ZERO], |own| own.frame.pose(self.graph).0);
                    let fall = self.graph.dot(&acceleration, &position);
                    self.system.terms.push(Term {
                        kind: TermKind::Potential,
                        label: None,
                        value: self.graph.mul(-mass, fall),
                        place,
                        body: Some(index),
                    });
                    fields[index] = std::array::from_fn(|i| self.graph.add(fields[index][i], acceleration[i]));
                }
            }
            if !has_bodies && !self.system.is_damaged {
                self.refuse(place, "`gravity` acts on bodies, and this model has none; write `potential m * g * y;`");
            }
        }
        self.add_wrenches(&fields);
    }

    pub(super) fn collide(
        &mut self,
        first: &'a [Expression],
        second: Option<&'a [Expression]>,
        options: &'a Options,
        place: Place,
    ) -> Result<()> {
        let (first, second) = (self.colliders(first), second.map(|second| self.colliders(second)));
        let rule =
            self.options(options, ["restitution", "friction"]).and_then(|law| self.rule(law, "`collide`", place));
        let (first, second, rule) = (first?, second.transpose()?, rule?);
        let second = second.unwrap_or_else(|| first.clone());
        self.spend(first.len() + second.len(), place)?;
        let sides = Sides::of(&first, &second);
        if sides.clone().pairs(&self.system.bodies).next().is_none() {
            // A loop or an array may come out short, but a statement by itself is meant to do something.
            let is_meant = self.scope.context.spellings.is_empty()
                && self.system.bodies.iter().filter(|body| body.shape.is_some()).count() > 1;
            return if is_meant {
                Err(self.refuse(place, "nothing here can collide; name two shapes, at least one of them a `body`"))
            } else {
                Ok(())
            };
        }
        let shared = self.dynamics.colliding.shared(&sides, &self.system.bodies);
        self.spend(shared.len(), place)?;
        let rivals = shared.into_iter().filter(|(index, _)| {
            let other = self.system.collisions[*index].rule.condition;
            other == rule.condition || other == TRUE || rule.condition == TRUE
        });
        if let Some(pair) = rivals.filter_map(|(_, sides)| sides.pairs(&self.system.bodies).next()).min() {
            let [a, b] = pair.map(|body| &self.system.bodies[body].name);
            let fix = "keep each pair in one statement, as `collide a with b, c` allows";
            return Err(self.refuse(place, format!("`{a}` and `{b}` collide already; {fix}")));
        }
        self.dynamics.colliding.push(sides, &self.system.bodies);
        self.system.collisions.push(Collision { first, second, rule });
        Ok(())
    }

    fn colliders(&mut self, list: &'a [Expression]) -> Result<Vec<usize>> {
        let groups = all(list.iter().map(|item| self.operand(item).and_then(|operand| self.shaped_bodies(&operand))))?;
        Ok(groups.concat())
    }

    pub(super) fn shaped_bodies(&mut self, operand: &Operand<'a>) -> Result<Vec<usize>> {
        match operand.value {
            Value::Body(body) if self.system.bodies[body].shape.is_some() => Ok(vec![body]),
            Value::Body(body) if self.is_spatial(&operand.value) => {
                let (name, fix) = (&self.system.bodies[body].name, "declare its contacts with `impact`");
                Err(self.refuse(operand.place, format!("`{name}` is in space, and only planar shapes collide; {fix}")))
            }
            Value::Body(body) => Err(self.refuse(
                operand.place,
                format!("`{}` cannot collide without a `shape`", self.system.bodies[body].name),
            )),
            Value::Array(_) | Value::Family(_) => {
                let items = self.items(operand)?;
                Ok(all(items.into_iter().map(|value| self.shaped_bodies(&Operand { value, place: operand.place })))?
                    .concat())
            }
            Value::Poison => Err(Reported),
            _ => Err(self.expected("a body or an obstacle", operand)),
        }
    }
}
