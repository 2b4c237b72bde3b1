//! How a model is played.

use routh::__private::erased::edit_as;
use routh::Model;
use std::fmt::{self, Debug, Display};
use std::marker::PhantomData;

/// It takes the time and the variables, and gives the time back.
pub type Edit = Box<dyn Fn(f64, &mut [f64]) -> f64>;

/// A key of the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// A letter in either case, a digit or a sign. One that a game takes no longer pauses, restarts or quits.
    Char(char),
    /// The space bar.
    Space,
    /// Enter, or Return.
    Enter,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
}

impl Key {
    /// The one spelling of a key that has several.
    pub(crate) fn canonical(self) -> Self {
        match self {
            Self::Char(' ') => Self::Space,
            Self::Char(letter) => Self::Char(letter.to_lowercase().next().unwrap_or(letter)),
            other => other,
        }
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Char(letter) => write!(f, "{letter}"),
            Self::Space => f.write_str("space"),
            Self::Enter => f.write_str("enter"),
            Self::Left => f.write_str("←"),
            Self::Right => f.write_str("→"),
            Self::Up => f.write_str("↑"),
            Self::Down => f.write_str("↓"),
        }
    }
}

/// The keys with which `play` plays a model. The picture comes from the model and its [`Scene`](crate::Scene).
///
/// ```
/// # routh::model! { pub model Ball { coord y = 1; kinetic der(y)^2 / 2; potential 10 * y; impact floor: y >= 0; draw disc(0.1) { at: [0, y] } } }
/// use routh_cli::{Cli, Game, Key};
///
/// let game = Game::<Ball>::new().key(Key::Space, "kick", |s| s.der.y += 2.0);
/// let cli = Cli::new().game(game);
/// ```
#[must_use]
pub struct Game<M: Model> {
    pub(crate) rules: Rules,
    model: PhantomData<M>,
}

/// A game with its model's type erased.
#[derive(Default)]
pub struct Rules {
    pub bindings: Vec<Binding>,
    pub starter: Option<(Key, String)>,
    pub scenario: Option<String>,
}

pub struct Binding {
    pub key: Key,
    pub description: String,
    pub press: Edit,
    /// How long after the last press it is undone, and how.
    pub release: Option<(f64, Edit)>,
}

fn erase<M: Model>(edit: impl Fn(&mut M::State) + 'static) -> Edit {
    Box::new(move |t, variables| edit_as::<M>(t, variables, &edit))
}

impl<M: Model> Game<M> {
    /// One with no keys.
    pub fn new() -> Self {
        Self { rules: Rules::default(), model: PhantomData }
    }

    /// Makes each press of a key edit the state.
    pub fn key(self, key: Key, description: impl Into<String>, edit: impl Fn(&mut M::State) + 'static) -> Self {
        self.bind(Binding { key, description: description.into(), press: erase::<M>(edit), release: None })
    }

    /// Makes a key a button, for terminals that report no releases. Each press calls `edit` with `true`, and `duration`
    /// of the model's time after the last, it is called with `false`.
    pub fn button(
        self,
        key: Key,
        description: impl Into<String>,
        duration: f64,
        edit: impl Fn(&mut M::State, bool) + Clone + 'static,
    ) -> Self {
        let [press, release] =
            [(edit.clone(), true), (edit, false)].map(|(edit, is_down)| erase::<M>(move |s| edit(s, is_down)));
        self.bind(Binding { key, description: description.into(), press, release: Some((duration, release)) })
    }

    fn bind(mut self, binding: Binding) -> Self {
        self.rules.bindings.push(Binding { key: binding.key.canonical(), ..binding });
        self
    }

    /// Keeps the time still until this key is pressed. The other keys work meanwhile, as for aiming.
    pub fn wait_for(mut self, key: Key, description: impl Into<String>) -> Self {
        self.rules.starter = Some((key.canonical(), description.into()));
        self
    }

    /// Names the scenario that is played by default, in place of the model's first.
    pub fn scenario(mut self, name: impl Into<String>) -> Self {
        self.rules.scenario = Some(name.into());
        self
    }
}

impl<M: Model> Default for Game<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Model> Debug for Game<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<Key> = self.rules.bindings.iter().map(|binding| binding.key).collect();
        f.debug_struct("Game").field("keys", &keys).finish_non_exhaustive()
    }
}
