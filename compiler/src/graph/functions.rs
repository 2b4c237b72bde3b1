//! Elementary and piecewise functions.

use super::{Expr, Function, Graph, Node, ONE, Operation, Uses, ZERO};

/// As `SINGULAR_PIVOT` in the runtime: a pivot under this share of its diagonal entry is the rounding of a zero.
const SINGULAR_PIVOT: f64 = 64.0 * f64::EPSILON;

pub(super) fn inverse_of_pivot(pivot: f64, diagonal: f64) -> f64 {
    if pivot > SINGULAR_PIVOT * diagonal.abs() { pivot.recip() } else { f64::NAN }
}

impl Function {
    /// As the language and the runtime's scalar trait spell it, if they have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Recip => "recip",
            Self::Sqrt => "sqrt",
            Self::Magnitude => "magnitude",
            Self::Sealed => "sealed",
            Self::Watched => "watched",
            Self::Void => "void",
            Self::Exp => "exp",
            Self::Ln => "ln",
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Tan => "tan",
            Self::Atan => "atan",
            Self::Sinh => "sinh",
            Self::Cosh => "cosh",
            Self::Tanh => "tanh",
            Self::Sign => "sign",
            Self::Floor => "floor",
            Self::Domain => "domain",
            Self::Positive => "positive",
            Self::NonNegative => "non_negative",
            Self::Not => "not",
        }
    }

    pub fn evaluate(self, x: f64) -> f64 {
        match self {
            Self::Recip => x.recip(),
            Self::Sqrt => x.sqrt(),
            Self::Magnitude => x.abs().max(f64::MIN_POSITIVE),
            Self::Sealed | Self::Watched => x,
            Self::Void => x * 0.0,
            Self::Exp => x.exp(),
            Self::Ln => x.ln(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Atan => x.atan(),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Sign => {
                if x == 0.0 {
                    0.0
                } else {
                    x.signum()
                }
            }
            Self::Floor => x.floor(),
            Self::Domain => {
                if x >= 0.0 {
                    1.0
                } else {
                    f64::NAN
                }
            }
            Self::Positive => f64::from(x > 0.0),
            Self::NonNegative => f64::from(x >= 0.0),
            Self::Not => 1.0 - x,
        }
    }
}

impl Graph {
    pub fn apply(&mut self, function: Function, argument: Expr) -> Expr {
        if let Some(value) = self.value(argument) {
            return self.number(function.evaluate(value));
        }
        let (scale, core) = self.split(argument);
        match (function, self.node(argument)) {
            // One surface is one switch, however it is scaled.
            (Function::Sign, _) if scale != ONE => {
                let (scale, core) = (self.apply(function, scale), self.apply(function, core));
                self.mul(scale, core)
            }
            (Function::Sin | Function::Tan | Function::Atan | Function::Sinh | Function::Tanh, _) => {
                self.intern(Node::Unary(function, argument.plain())).signed_as(argument)
            }
            (Function::Cos | Function::Cosh, _) => self.intern(Node::Unary(function, argument.plain())),
            (Function::Ln, _) => {
                let guarded = self.guard(argument);
                self.intern(Node::Unary(function, guarded))
            }
            (Function::Not, Node::Unary(Function::Not, inner)) => inner,
            (Function::Magnitude, Node::Unary(Function::Magnitude, _)) => argument,
            _ => self.intern(Node::Unary(function, argument)),
        }
    }

    /// What moves is kept clear of the cut by switches, so that the jump there is located like any other.
    pub fn atan2(&mut self, y: Expr, x: Expr) -> Expr {
        if let (Some(y), Some(x)) = (self.value(y), self.value(x)) {
            return self.number(y.atan2(x));
        }
        let right = self.intern(Node::Binary(Operation::Atan2, y, x));
        if !self.uses(right, Uses::MOVING) {
            return right;
        }
        let (is_right, is_above) = (self.at_least(x, ZERO), self.at_least(y, ZERO));
        let (back, half_turn) =
            (self.intern(Node::Binary(Operation::Atan2, -y, -x)), self.number(std::f64::consts::PI));
        let offset = self.select(is_above, half_turn, -half_turn);
        let left = self.add(back, offset);
        self.select(is_right, right, left)
    }

    /// The y and the x of a choice that [`atan2`](Self::atan2) made.
    pub fn as_atan2(&self, node: Expr) -> Option<[Expr; 2]> {
        let Node::Select(_, right, left) = self.node(node) else { return None };
        let (Node::Binary(Operation::Atan2, y, x), Node::Add(a, b)) = (self.node(right), self.node(left)) else {
            return None;
        };
        // No model can write the bare operation on what moves, so the half turn beside it is that of `atan2`.
        let is_back = |own: Expr| {
            self.node(own) == Node::Binary(Operation::Atan2, -y, -x) && own.is_negated() == left.is_negated()
        };
        (self.uses(right, Uses::MOVING) && !right.is_negated() && (is_back(a) || is_back(b))).then_some([y, x])
    }

    /// `operation` is `Asin` or `Acos`.
    pub fn arc(&mut self, operation: Operation, x: Expr) -> Expr {
        if let Some(x) = self.value(x) {
            return self.number(if operation == Operation::Asin { x.asin() } else { x.acos() });
        }
        let (below, above) = (self.sub(ONE, x), self.add(ONE, x));
        let square = self.mul(below, above);
        let root = self.powf(square, 0.5);
        self.intern(Node::Binary(operation, x, root))
    }

    pub fn abs(&mut self, x: Expr) -> Expr {
        let (scale, core) = self.split(x.plain());
        if self.is_never_negative(x.plain()) {
            return x.plain();
        }
        if scale != ONE {
            let (scale, core) = (self.abs(scale), self.abs(core));
            return self.mul(scale, core);
        }
        let sign = self.apply(Function::Sign, core);
        self.intern(Node::Binary(Operation::Abs, core, sign))
    }

    pub fn min(&mut self, a: Expr, b: Expr) -> Expr {
        let is_second = self.greater(a, b);
        self.select(is_second, b, a)
    }

    pub fn max(&mut self, a: Expr, b: Expr) -> Expr {
        let is_second = self.greater(b, a);
        self.select(is_second, b, a)
    }

    /// Rust's `%`: the result has the sign of `a`.
    pub fn rem(&mut self, a: Expr, b: Expr) -> Expr {
        if let (Some(a), Some(b)) = (self.value(a), self.value(b)) {
            return self.number(a % b);
        }
        let quotient = self.exact_div(a, b);
        let is_negative = self.greater(ZERO, quotient);
        let (down, up) = (self.apply(Function::Floor, quotient), -self.apply(Function::Floor, -quotient));
        let whole = self.select(is_negative, up, down);
        self.mul_add(-b, whole, a)
    }

    /// The a and the b of a choice that [`rem`](Self::rem) made, which is a/b rounded toward zero.
    pub fn as_truncation(&self, node: Expr) -> Option<[Expr; 2]> {
        let Node::Select(test, up, down) = self.node(node) else { return None };
        let (Node::Unary(Function::Positive, sign), Node::Unary(Function::Floor, quotient)) =
            (self.node(test), self.node(down))
        else {
            return None;
        };
        let Node::Binary(Operation::Div, a, b) = self.node(quotient) else { return None };
        let tests_quotient = self.node(sign) == Node::Unary(Function::Sign, quotient.plain())
            && sign.is_negated() != quotient.is_negated();
        let rounds_up = self.node(up) == Node::Unary(Function::Floor, -quotient) && up.is_negated();
        (tests_quotient && rounds_up && !down.is_negated()).then_some([a.signed_as(quotient), b])
    }

    /// value + slope · (t − origin)
    pub fn ramp(&mut self, value: Expr, [slope, origin]: [Expr; 2]) -> Expr {
        let time = self.symbol("t", Uses::TIME);
        let elapsed = self.sub(time, origin);
        let rise = self.mul(slope, elapsed);
        self.intern(Node::Binary(Operation::Ramp, value, rise))
    }

    pub fn pivot(&mut self, pivot: Expr, diagonal: Expr) -> Expr {
        match (self.value(pivot), self.value(diagonal)) {
            (Some(pivot), Some(diagonal)) => self.number(inverse_of_pivot(pivot, diagonal)),
            _ => self.intern(Node::Binary(Operation::Pivot, pivot, diagonal)),
        }
    }

    pub(super) fn guard(&mut self, x: Expr) -> Expr {
        if !self.uses(x, Uses::MOVING) {
            return x;
        }
        if self.is_never_negative(x) {
            // With its sign held, even |x| is negative just past the switch.
            return if self.uses(x, Uses::HELD) { self.apply(Function::Magnitude, x) } else { x };
        }
        let domain = self.apply(Function::Domain, x);
        self.intern(Node::Binary(Operation::Guard, x, domain))
    }
}
