//! `draw` statements.

use super::value::{Operand, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Result, likely, list};
use crate::dimension::SECOND;
use crate::graph::{Expr, ZERO};
use crate::syntax::{Expression, Kind, Options};
use crate::system::{Figure, Form, Shape};

/// Each has the value that CSS gives it.
const COLORS: [(&str, u32); 20] = [
    ("black", 0x000000),
    ("white", 0xffffff),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("silver", 0xc0c0c0),
    ("red", 0xff0000),
    ("orange", 0xffa500),
    ("gold", 0xffd700),
    ("yellow", 0xffff00),
    ("lime", 0x00ff00),
    ("green", 0x008000),
    ("teal", 0x008080),
    ("cyan", 0x00ffff),
    ("skyblue", 0x87ceeb),
    ("blue", 0x0000ff),
    ("purple", 0x800080),
    ("magenta", 0xff00ff),
    ("pink", 0xffc0cb),
    ("brown", 0xa52a2a),
    ("tan", 0xd2b48c),
];

/// A form, and whether it is a line in space.
type Sketch = (Form, bool);

impl<'a> Elaborator<'a> {
    pub(super) fn draw(&mut self, figure: &'a Expression, options: &'a Options) -> Result<()> {
        self.scope.context.is_drawing = true;
        let form = self.form(figure);
        self.scope.context.is_drawing = false;
        let [at, color, trail] = self.options(options, ["at", "color", "trail"])?;
        let is_spatial = at.as_ref().is_some_and(|at| self.is_spatial(&at.value)) || matches!(form, Ok((_, true)));
        let placed = match is_spatial {
            true => form.and_then(|(form, _)| self.placed_in_space(form, at.as_ref())),
            false => self.placed(form, at),
        };
        let color = color.map(|color| self.color(&color)).transpose();
        let trail = trail.map_or(Ok(ZERO), |trail| {
            self.demand(&trail, SECOND, "a trail");
            self.number(&trail)
        });
        let (is_shown, order) = (self.scope.context.condition, self.scope.next_order());
        let (form, pose) = placed?;
        self.system.figures.push(Figure { form, color: color?, is_shown, is_spatial, pose, trail: trail?, order });
        Ok(())
    }

    /// A form and its pose, in the plane of the picture.
    fn placed(&mut self, sketch: Result<Sketch>, at: Option<Operand<'a>>) -> Result<(Form, [Expr; 4])> {
        let pose = at.map_or(Ok([ZERO; 3]), |at| self.pose(&at));
        Ok((sketch?.0, pose.map(|[x, y, angle]| [x, y, ZERO, angle])?))
    }

    fn form(&mut self, figure: &'a Expression) -> Result<Sketch> {
        if let Kind::Call(name, arguments) = &figure.kind
            && matches!(name.text.as_str(), "line" | "text")
            && !matches!(self.find(&name.text), Some(Value::Function(_)))
        {
            let operands = all(arguments.iter().map(|argument| self.operand(argument)))?;
            let form = match (name.text.as_str(), operands.as_slice()) {
                ("line", [a, b]) if self.is_spatial(&a.value) || self.is_spatial(&b.value) => {
                    return Ok((Form::Line([self.point_in_space(a)?, self.point_in_space(b)?]), true));
                }
                ("line", [a, b]) => Ok(Form::Line([self.point(a)?, self.point(b)?].map(|[x, y]| [x, y, ZERO]))),
                ("line", _) => Err(self.refuse(name.place, "`line(a, b)` takes two points")),
                (_, [Operand { value: Value::Text(words), .. }, numbers @ ..]) => {
                    Ok(Form::Text(words.to_string(), all(numbers.iter().map(|number| self.number(number)))?))
                }
                (_, numbers @ [_, ..]) => {
                    Ok(Form::Text(String::new(), all(numbers.iter().map(|number| self.number(number)))?))
                }
                _ => {
                    Err(self.refuse(name.place, "`text` takes words and then numbers, as in `text(\"Score\", score)`"))
                }
            };
            return Ok((form?, false));
        }
        match self.operand(figure)? {
            Operand { value: Value::Shape(shape), .. } => Ok((Form::Shape(Shape::clone(&shape)), false)),
            other => Err(self.expected("a shape, a `line` or a `text`", &other)),
        }
    }

    fn color(&mut self, operand: &Operand<'a>) -> Result<[u8; 3]> {
        let Value::Text(text) = &operand.value else {
            return Err(self.expected("a color, such as \"orange\" or \"#ff8800\"", operand));
        };
        let digits =
            text.strip_prefix('#').filter(|own| own.len() == 6 && own.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let named = COLORS.iter().find(|color| color.0 == &**text).map(|color| color.1);
        let Some([_, red, green, blue]) =
            named.or(digits.and_then(|own| u32::from_str_radix(own, 16).ok())).map(u32::to_be_bytes)
        else {
            let names = COLORS.map(|color| color.0);
            let fix = likely(text, names)
                .map_or(format!("write it as `#rrggbb`, or as {}", list(names, "or")), |known| {
                    format!("did you mean `{known}`?")
                });
            return Err(self.refuse(operand.place, format!("unknown color {text:?}; {fix}")));
        };
        Ok([red, green, blue])
    }
}
