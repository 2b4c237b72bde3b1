//! Gathers the names that become fields of Rust types.

use super::value::{Key, LARGEST_ARRAY, Value};
use super::{Elaborator, all};
use crate::diagnostics::{Reported, Result};
use crate::graph::{Expr, FALSE};
use crate::layout::{Field, Layout, SlotKind, drop_driven};
use crate::syntax::{Label, Name, Role};
use crate::system::Order;

/// A field whose layout is not known until the last of its indices has been declared.
pub struct Entry<'a> {
    level: usize,
    order: Order,
    field: Field,
    value: Value<'a>,
}

impl<'a> Elaborator<'a> {
    /// The indices of a name that becomes part of a Rust type.
    pub(super) fn field_keys(&mut self, word: &str, label: &'a Label) -> Result<Vec<Key>> {
        if !self.is_unconditional() {
            let fix = if word == "output" {
                "write `output x = if … { … } else { … };`"
            } else {
                "move it out of the `if` or the `mode`"
            };
            return Err(self.refuse(
                label.name.place,
                format!("only a condition on consts can decide whether this {word} exists; {fix}"),
            ));
        }
        let keys = self.keys(&label.indices)?;
        match keys.iter().position(|key| !matches!(key, Key::Number(index) if *index < LARGEST_ARRAY)) {
            Some(index) => Err(self.refuse(
                label.indices[index].place,
                format!("this becomes an index of a Rust array, so it must be a number under {LARGEST_ARRAY}"),
            )),
            None => Ok(keys),
        }
    }

    pub(super) fn check_field_name(&mut self, name: &'a Name) -> Result<()> {
        self.check_not_reserved(name)?;
        if name.is_keyword() {
            return Err(self.refuse(
                name.place,
                format!("`{0}` is a Rust keyword, so it cannot name a field; write `{0}_`", name.text),
            ));
        }
        Ok(())
    }

    pub(super) fn add_field(&mut self, role: Role, name: &Name, keys: &[Key], value: Value<'a>, docs: &[String]) {
        let (fields, level) = (&mut self.declared.fields, self.scope.context.level);
        let index = *self.declared.field_indices.entry((level, name.text.clone())).or_insert_with(|| {
            let field = Field { role, name: name.clone(), docs: docs.to_vec(), layout: Layout::Array(Vec::new()) };
            fields.push(Entry { level, order: self.scope.next_order(), field, value: Value::empty_family() });
            fields.len() - 1
        });
        if keys.is_empty() {
            fields[index].value = value;
        } else {
            fields[index].value.insert(keys, value);
        }
    }

    pub(super) fn finish_fields(&mut self) {
        let mut entries = std::mem::take(&mut self.declared.fields);
        entries.sort_by(|a, b| (b.level, &a.order).cmp(&(a.level, &b.order)));
        // A part's namespace is higher than that of its owner, so its fields are ready first.
        let mut structs = vec![Vec::new(); self.scope.levels.len()];
        for Entry { level, field, value, .. } in entries {
            if let Ok(layout) = self.layout(&field, &value, &mut structs) {
                structs[level].push(Field { layout, ..field });
            }
        }
        self.system.fields = std::mem::take(&mut structs[1]);
        drop_driven(vec![&mut self.system.fields]);
    }

    fn layout(&mut self, field: &Field, value: &Value<'a>, structs: &mut [Vec<Field>]) -> Result<Layout> {
        let (name, place) = (&field.name.text, field.name.place);
        let scalar = |scalar: Expr, kind: SlotKind| match self.graph.value(scalar) {
            Some(constant) if field.role != Role::Output => Layout::Driven(constant, kind),
            _ => Layout::Scalar(scalar, kind),
        };
        let members = match value {
            Value::Number(number, _) => return Ok(scalar(*number, SlotKind::Number)),
            Value::Truth(truth) => return Ok(scalar(*truth, SlotKind::Truth)),
            Value::Mode(mode, modes) => return Ok(scalar(*mode, SlotKind::Mode(modes.clone()))),
            Value::Body(body)
                if let Some(free) = self.declared.spatial_bodies.get(body).and_then(|own| own.freedom) =>
            {
                return Ok(Layout::SpatialBody(free.position, free.orientation));
            }
            Value::Body(body) => return Ok(Layout::Body(self.system.bodies[*body].pose)),
            &Value::Part(level) => {
                return Ok(Layout::Part(self.scope.levels[level].model.into(), std::mem::take(&mut structs[level])));
            }
            Value::Array(items) => {
                return all(items.iter().map(|item| self.layout(field, item, structs))).map(Layout::Array);
            }
            Value::Family(members) => members,
            _ => return Err(Reported),
        };
        let mut items: Vec<Layout> = Vec::new();
        for (key, member) in members.iter() {
            let (&Key::Number(index), layout) = (key, self.layout(field, member, structs)?) else {
                return Err(Reported);
            };
            if items.first().is_some_and(|first| !first.has_type_of(&layout)) {
                let need = if field.role == Role::Part { "model" } else { "shape" };
                return Err(self
                    .refuse(place, format!("`{name}` becomes a Rust array, so all its entries need the same {need}")));
            }
            if index > items.len() && field.role != Role::Output {
                return Err(self.refuse(
                    place,
                    format!("`{name}` becomes a Rust array, but its index {} is missing; count up from 0", items.len()),
                ));
            }
            self.count_numbers(Role::Output, (index - items.len()) * member.size(), place)?;
            items.resize(index, blank(&layout, self.graph.number(f64::NAN)));
            items.push(layout);
        }
        Ok(Layout::Array(items))
    }
}

/// What an output holds at an index that no statement gives it.
fn blank(layout: &Layout, not_a_number: Expr) -> Layout {
    match layout {
        Layout::Array(items) => Layout::Array(items.iter().map(|item| blank(item, not_a_number)).collect()),
        Layout::Scalar(_, SlotKind::Truth) => Layout::Scalar(FALSE, SlotKind::Truth),
        _ => Layout::Scalar(not_a_number, SlotKind::Number),
    }
}
