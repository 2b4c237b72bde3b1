//! Sums, products and powers.

use super::{Expr, Function, Graph, Node, ONE, Operation, Uses, ZERO};

/// Whole and half powers up to this size are multiplied out.
const LARGEST_EXPANDED_POWER: f64 = 64.0;

/// Powers up to this size are taken of a coefficient and its core apart. Higher ones could overflow in either.
const LARGEST_DISTRIBUTED_POWER: f64 = 4.0;

impl Graph {
    pub fn add(&mut self, a: Expr, b: Expr) -> Expr {
        if a == ZERO || b == ZERO {
            return if a == ZERO { b } else { a };
        }
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.number(a + b);
        }
        if self.is_fixed(a) == self.is_fixed(b) {
            let ((scale_a, core_a), (scale_b, core_b)) = (self.split(a), self.split(b));
            if core_a == core_b {
                let scale = self.add(scale_a, scale_b);
                return self.mul(scale, core_a);
            }
            if scale_a.plain() == scale_b.plain() && core_a != ONE && core_b != ONE {
                let sum = self.add_cores(core_a.signed_as(scale_a), core_b.signed_as(scale_b));
                return self.mul(scale_a.plain(), sum);
            }
        }
        self.add_cores(a, b)
    }

    pub fn sub(&mut self, a: Expr, b: Expr) -> Expr {
        self.add(a, -b)
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Expr>) -> Expr {
        terms.into_iter().fold(ZERO, |sum, term| self.add(sum, term))
    }

    pub fn dot(&mut self, a: &[Expr], b: &[Expr]) -> Expr {
        a.iter().zip(b).fold(ZERO, |sum, (&a, &b)| self.mul_add(a, b, sum))
    }

    pub fn mul_add(&mut self, a: Expr, b: Expr, addend: Expr) -> Expr {
        let product = self.mul(a, b);
        self.add(addend, product)
    }

    pub fn times(&mut self, factor: f64, expr: Expr) -> Expr {
        let factor = self.number(factor);
        self.mul(factor, expr)
    }

    pub fn mul(&mut self, a: Expr, b: Expr) -> Expr {
        if a == ZERO || b == ZERO {
            return ZERO;
        }
        if a.plain() == ONE || b.plain() == ONE {
            return if a.plain() == ONE { b.signed_as(a) } else { a.signed_as(b) };
        }
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.number(a * b);
        }
        // Beside a factor that varies, all of a fixed one is coefficient.
        let is_fixed = self.is_fixed(a) && self.is_fixed(b);
        let split = |expr: Expr| if self.is_fixed(expr) && !is_fixed { (expr, ONE) } else { self.split(expr) };
        let ((scale_a, core_a), (scale_b, core_b)) = (split(a), split(b));
        let (scale, core) = (self.mul(scale_a, scale_b), self.mul_cores(core_a, core_b));
        if scale == ZERO
            || scale.plain() == ONE
            || core.is_negated()
            || self.is_fixed(core) != is_fixed
            || self.split(core) != (ONE, core)
        {
            return self.mul(scale, core);
        }
        self.intern(Node::Scale(scale.plain(), core)).signed_as(scale)
    }

    pub fn div(&mut self, a: Expr, b: Expr) -> Expr {
        let is_power_of_two = |value: f64| value.is_normal() && value.to_bits() << 12 == 0;
        match (self.value(a), self.value(b)) {
            (Some(a), Some(b)) => self.number(a / b),
            (_, divisor)
                if a == ZERO
                    || divisor.is_some_and(is_power_of_two)
                    || self.uses(a, Uses::MOVING)
                    || self.uses(b, Uses::MOVING) =>
            {
                let reciprocal = self.recip(b);
                self.mul(a, reciprocal)
            }
            _ => self.exact_div(a, b),
        }
    }

    /// A true division, which is slower than a product.
    pub(super) fn exact_div(&mut self, a: Expr, b: Expr) -> Expr {
        self.intern(Node::Binary(Operation::Div, a.plain(), b.plain())).signed_as(a).signed_as(b)
    }

    pub fn recip(&mut self, a: Expr) -> Expr {
        if let Some(value) = self.value(a) {
            return self.number(value.recip());
        }
        if !self.uses(a, Uses::MOVING) {
            return self.div(ONE, a);
        }
        let (scale, core) = self.split(a);
        let reciprocal = match (self.node(core), self.as_power(core)) {
            (Node::Unary(Function::Recip, inner), _) => inner,
            (_, (base, exponent)) if exponent != 1.0 => self.power_of(base, -exponent),
            _ => self.intern(Node::Unary(Function::Recip, core)),
        };
        let scale = self.recip(scale);
        self.mul(scale, reciprocal)
    }

    pub fn pow(&mut self, base: Expr, exponent: Expr) -> Expr {
        if let Some(exponent) = self.value(exponent) {
            return self.powf(base, exponent);
        }
        if self.uses(exponent, Uses::MOVING) {
            let logarithm = self.apply(Function::Ln, base);
            let product = self.mul(exponent, logarithm);
            return self.apply(Function::Exp, product);
        }
        let (root_base, root) = self.as_power(base);
        if root != 1.0 {
            let exponent = self.times(root, exponent);
            return self.intern(Node::Binary(Operation::Pow, root_base, exponent));
        }
        // A negative base is in the domain if the exponent turns out to be whole.
        let (guarded, whole_part) = (self.guard(base), self.apply(Function::Floor, exponent));
        let is_fraction = self.greater(exponent, whole_part);
        let base = self.select(is_fraction, guarded, base);
        self.intern(Node::Binary(Operation::Pow, base, exponent))
    }

    pub fn powf(&mut self, base: Expr, exponent: f64) -> Expr {
        if let Some(base) = self.value(base) {
            return self.number(if exponent == 0.5 { base.sqrt() } else { base.powf(exponent) });
        }
        let (scale, core) = self.split(base);
        if scale.plain() != ONE && exponent.abs() > LARGEST_DISTRIBUTED_POWER {
            let sealed = self.apply(Function::Sealed, base.plain());
            return self.powf(sealed.signed_as(base), exponent);
        }
        if scale != ONE && (exponent.fract() == 0.0 || self.is_never_negative(scale)) {
            let (scale, core) = (self.powf(scale, exponent), self.powf(core, exponent));
            return self.mul(scale, core);
        }
        match self.as_power(base) {
            (root_base, root) if root.fract() != 0.0 => self.power_of(root_base, root * exponent),
            _ if exponent.fract() == 0.0 => self.power_of(base, exponent),
            // √(x²) has a kink, which takes a switch.
            _ if let Node::Mul(x, y) = self.node(base)
                && x == y
                && !base.is_negated() =>
            {
                let size = self.abs(x);
                self.powf(size, 2.0 * exponent)
            }
            _ => {
                let guarded = self.guard(base);
                self.power_of(guarded, exponent)
            }
        }
    }

    /// A half power as products and one square root, which its neighbours share.
    pub fn lower_power(&mut self, expr: Expr) -> Option<Expr> {
        let (base, exponent) = self.as_power(expr);
        if exponent.fract().abs() != 0.5 || exponent.abs() > LARGEST_EXPANDED_POWER {
            return None;
        }
        let root = self.intern(Node::Unary(Function::Sqrt, base));
        Some(if exponent < 0.0 {
            self.power_of(root, 2.0 * exponent)
        } else {
            let whole = self.power_of(base, exponent.trunc());
            self.mul(whole, root)
        })
    }

    /// The coefficient and the core. The sign goes with the coefficient.
    pub fn split(&self, expr: Expr) -> (Expr, Expr) {
        match self.node(expr) {
            Node::Number(_) => (expr, ONE),
            Node::Scale(scale, core) => (scale.signed_as(expr), core),
            _ => (ONE.signed_as(expr), expr.plain()),
        }
    }

    /// The base and the exponent of a root; anything else is its own first power.
    pub(super) fn as_power(&self, expr: Expr) -> (Expr, f64) {
        match self.node(expr) {
            Node::Binary(Operation::Pow, base, exponent) if !expr.is_negated() => self
                .value(exponent)
                .filter(|exponent| exponent.fract() != 0.0)
                .map_or((expr, 1.0), |exponent| (base, exponent)),
            _ => (expr, 1.0),
        }
    }

    /// For a fractional exponent, `base` must be guarded already.
    pub(super) fn power_of(&mut self, base: Expr, exponent: f64) -> Expr {
        if exponent.fract() != 0.0 || exponent.abs() > LARGEST_EXPANDED_POWER {
            let exponent = self.number(exponent);
            return self.intern(Node::Binary(Operation::Pow, base, exponent));
        }
        let (mut power, mut square, mut bits) =
            (ONE, if exponent < 0.0 { self.recip(base) } else { base }, exponent.abs() as u32);
        while bits > 0 {
            power = if bits & 1 == 1 { self.mul(power, square) } else { power };
            bits >>= 1;
            square = if bits > 0 { self.mul(square, square) } else { square };
        }
        power
    }

    fn add_cores(&mut self, a: Expr, b: Expr) -> Expr {
        let (a, b) = if a.plain() <= b.plain() { (a, b) } else { (b, a) };
        let squared = |expr: Expr| match self.node(expr) {
            Node::Mul(x, y) if x == y => Some(self.node(x)),
            _ => None,
        };
        if let (Some(Node::Unary(f, x)), Some(Node::Unary(g, y))) = (squared(a), squared(b))
            && matches!((f, g), (Function::Sin, Function::Cos) | (Function::Cos, Function::Sin))
            && x == y
            && a.is_negated() == b.is_negated()
        {
            return ONE.signed_as(a);
        }
        self.intern(Node::Add(a.plain(), b.signed_as(a))).signed_as(a)
    }

    fn mul_cores(&mut self, a: Expr, b: Expr) -> Expr {
        if a == ONE || b == ONE {
            return if a == ONE { b } else { a };
        }
        let ((base_a, exponent_a), (base_b, exponent_b)) = (self.as_power(a), self.as_power(b));
        if base_a == base_b && (exponent_a != 1.0 || exponent_b != 1.0) {
            return self.power_of(base_a, exponent_a + exponent_b);
        }
        match self.node(a) {
            // |x|² is smooth, so it needs no switch.
            Node::Binary(Operation::Abs, x, _) if a == b => self.mul(x, x),
            _ => self.intern(Node::Mul(a.min(b), a.max(b))),
        }
    }
}
