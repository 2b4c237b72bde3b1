//! Names for what is long and repeated, or nested too deep to read. The model's own come first.

use super::formula::{Formula, Formulas, Id, Relation};
use super::sheet::{Part, Section, Sheet};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is nested deeper than this is named, which bounds the recursion of the printers.
const DEEPEST: usize = 12;

/// From so many of the graph's nodes, brevity counts for more than lines that stand alone.
const LEAST_LARGE_MODEL: usize = 400;

/// A name must stand for at least so many names, numbers and functions, and must spare at least so many in all.
struct Worth {
    size: usize,
    saving: usize,
}

const IN_SMALL_MODEL: Worth = Worth { size: 7, saving: 10 };
const IN_LARGE_MODEL: Worth = Worth { size: 4, saving: 4 };
/// What its author has named reads better by that name, unless it is a short sum.
const BY_AUTHOR: Worth = Worth { size: 4, saving: 3 };

/// Adds a section of definitions, each after those that it needs, and gives the name of each formula that has one.
pub fn name_repeats(sheet: &mut Sheet) -> Vec<Option<String>> {
    let lets: FxHashMap<Id, &str> = sheet.lets.iter().rev().map(|(name, id)| (*id, name.as_str())).collect();
    let (formulas, mut named, mut taken) = (&sheet.formulas, Vec::new(), FxHashSet::default());
    let usual = if sheet.nodes < LEAST_LARGE_MODEL { &IN_SMALL_MODEL } else { &IN_LARGE_MODEL };
    // The size and the depth of each formula where it is used.
    let mut extents = vec![(1, 0); formulas.count()];
    for (id, uses) in uses(formulas, &sheet.sections) {
        let formula = formulas.get(id);
        let (mut size, mut depth) = (formula.own_size(), 0);
        formula.for_each_operand(&mut |operand| {
            let (own_size, own_depth) = extents.as_slice()[operand.index()];
            (size, depth) = (size + own_size, if own_depth < depth { depth } else { own_depth + 1 });
        });
        let worth = match formula {
            Formula::Name(name) | Formula::Word(name) => {
                taken.insert(name.as_str());
                None
            }
            Formula::Relation(_, Relation::Is, _)
            | Formula::List(_)
            | Formula::Call("random" | "normal" | "choose", _) => None,
            Formula::Sum(_) if size < IN_SMALL_MODEL.size => Some(usual),
            _ => Some(if lets.contains_key(&id) { &BY_AUTHOR } else { usual }),
        };
        if worth.is_some_and(|worth| depth > DEEPEST || (size >= worth.size && (uses - 1) * (size - 1) >= worth.saving))
        {
            named.push(id);
        } else {
            extents[id.index()] = (size, depth);
        }
    }
    let names = choose_names(formulas, &named, &lets, &taken);
    if !named.is_empty() {
        let entries = named.into_iter().map(|id| vec![Part::Definition(id)].into()).collect();
        sheet.sections.push(Section { title: "Where", entries });
    }
    names
}

/// Each formula that is shown, and in how many places. They come as a reader meets them, but each after its operands.
fn uses(formulas: &Formulas, sections: &[Section]) -> impl Iterator<Item = (Id, usize)> + use<> {
    let lines =
        sections.iter().flat_map(|own| &own.entries).flat_map(|entry| [&entry.head].into_iter().chain(&entry.body));
    let roots = lines.flatten().filter_map(|part| if let Part::Math(id) = *part { Some((id, false)) } else { None });
    let (mut stack, mut order, mut uses) = (roots.rev().collect::<Vec<_>>(), Vec::new(), vec![0; formulas.count()]);
    while let Some((id, is_done)) = stack.pop() {
        if is_done {
            order.push(id);
            continue;
        }
        let count = &mut uses.as_mut_slice()[id.index()];
        *count += 1;
        if *count == 1 {
            stack.push((id, true));
            let first = stack.len();
            formulas.get(id).for_each_operand(&mut |operand| stack.push((operand, false)));
            stack[first..].reverse();
        }
    }
    order.into_iter().map(move |id| (id, uses[id.index()]))
}

/// A `let` in a loop stands for several formulas, which are numbered: `r1`, `r2`. The rest are `s1`, `s2` and so on.
fn choose_names(
    formulas: &Formulas,
    named: &[Id],
    lets: &FxHashMap<Id, &str>,
    taken: &FxHashSet<&str>,
) -> Vec<Option<String>> {
    let mut bearers = FxHashMap::<&str, usize>::default();
    named.iter().filter_map(|id| lets.get(id)).for_each(|name| *bearers.entry(name).or_default() += 1);
    let (mut names, mut given) = (vec![None; formulas.count()], FxHashSet::default());
    let mut numbers = FxHashMap::<&str, usize>::default();
    for id in named {
        let own = lets.get(id).copied();
        let name = match own.filter(|own| bearers[own] == 1 && !taken.contains(own)) {
            Some(own) => own.into(),
            None => loop {
                let pattern = own.unwrap_or("s");
                let number = numbers.entry(pattern).or_default();
                *number += 1;
                let name = numbered(pattern, *number);
                if !taken.contains(name.as_str()) && !bearers.contains_key(name.as_str()) && given.insert(name.clone())
                {
                    break name;
                }
            },
        };
        names[id.index()] = Some(name);
    }
    names
}

/// The number goes before any indices.
fn numbered(name: &str, number: usize) -> String {
    let last = name.rfind('.').unwrap_or(0);
    let (stem, indices) = name.split_at(name[last..].find('[').map_or(name.len(), |bracket| last + bracket));
    let joint = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
    format!("{stem}{joint}{number}{indices}")
}
