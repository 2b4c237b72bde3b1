//! Names as people type them: spaces do not count, nor does the case of letters where that leaves no doubt.

use crate::shown;
use std::collections::HashMap;
use std::hash::Hash;

pub fn squeezed(name: &str) -> String {
    name.split_whitespace().collect()
}

/// Names, each with its meaning. Of two that are spelled the same, the first counts.
pub struct Names<T> {
    by_lower_case: HashMap<String, Vec<(String, T)>>,
}

impl<S: AsRef<str>, T> FromIterator<(S, T)> for Names<T> {
    fn from_iter<I: IntoIterator<Item = (S, T)>>(names: I) -> Self {
        let mut by_lower_case = HashMap::<String, Vec<(String, T)>>::new();
        for (name, meaning) in names {
            let name = squeezed(name.as_ref());
            let alike = by_lower_case.entry(name.to_lowercase()).or_default();
            if alike.iter().all(|own| own.0 != name) {
                alike.push((name, meaning));
            }
        }
        Self { by_lower_case }
    }
}

impl<T: Copy + Eq + Hash> Names<T> {
    fn alike(&self, typed: &str) -> &[(String, T)] {
        self.by_lower_case.get(&squeezed(typed).to_lowercase()).map_or(&[], Vec::as_slice)
    }

    fn exactly(&self, typed: &str) -> Option<T> {
        let name = squeezed(typed);
        self.alike(typed).iter().find(|own| own.0 == name).map(|own| own.1)
    }

    /// Whether it is one of the names, or could be several.
    pub fn knows(&self, typed: &str) -> bool {
        !self.alike(typed).is_empty()
    }

    pub fn find(&self, typed: &str) -> Result<Option<T>, String> {
        let Some(((first, meaning), others)) = self.alike(typed).split_first() else { return Ok(None) };
        match (self.exactly(typed), others.iter().find(|other| other.1 != *meaning)) {
            (None, Some((other, _))) => Err(format!(
                "`{}` could be `{first}` or `{other}`, which differ only by case; spell it as one of them",
                shown(typed)
            )),
            (exact, _) => Ok(exact.or(Some(*meaning))),
        }
    }

    /// The meaning of each cell of a header, which may have none twice.
    pub fn of_header<'a>(&self, cells: impl Iterator<Item = &'a str> + Clone) -> Result<Vec<Option<T>>, String> {
        let meanings: Vec<Option<T>> = cells.clone().map(|cell| self.find(cell)).collect::<Result<_, _>>()?;
        let known = cells.zip(&meanings).filter_map(|(cell, &meaning)| Some((cell, meaning?)));
        let mut seen = HashMap::new();
        for (cell, meaning) in known.clone() {
            if let Some(earlier) = seen.insert(meaning, cell) {
                let second = if earlier == cell { String::new() } else { format!(" and `{}`", shown(cell)) };
                return Err(format!("there are two columns `{}`{second}; keep one", shown(earlier)));
            }
        }
        // In a header that was put in capitals, `M` may have been `m`.
        let Some((recased, _)) = known.clone().find(|own| self.exactly(own.0).is_none()) else { return Ok(meanings) };
        let has_capital = |name: &str| name.contains(char::is_uppercase);
        for (cell, _) in known.filter(|own| has_capital(own.0) == has_capital(recased)) {
            if let Some((twin, _)) = self.alike(cell).iter().find(|twin| !seen.contains_key(&twin.1)) {
                let (cell, recased) = (shown(cell), shown(recased));
                return Err(format!(
                    "`{cell}` could also be `{twin}`, since `{recased}` does not keep the case of its name; \
                     spell each name as the model does"
                ));
            }
        }
        Ok(meanings)
    }
}
