//! The choice of how a run is integrated.

/// How the motion between events is integrated. Every method finds the same events.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Whichever of the two explicit methods is the faster for the model and the tolerance.
    #[default]
    Automatic,
    /// Dormand and Prince's explicit method of order 8.
    RungeKutta,
    /// The motion's Taylor series, of an order set by the tolerance. Where there is none, as in lasting contact, the steps
    /// are those of [`RungeKutta`](Self::RungeKutta).
    Taylor,
    /// For stiff models: the Radau IIA method of order 13, on the exact Jacobian. Its steps follow the slow motion, however
    /// fast the rest decays.
    Implicit,
    /// For long runs and real-time loops: Gauss's method of order 4 on the coordinates and their momenta. The error of the
    /// energy stays bounded, and it is the step, not the tolerance, that sets it. A model with constraints is refused.
    Symplectic {
        /// The time from one step to the next. An event or a tick between them cuts a step in two.
        step: f64,
    },
}

impl Method {
    pub(crate) fn fixed_step(self) -> Option<f64> {
        if let Self::Symplectic { step } = self { Some(step) } else { None }
    }
}

/// The methods that have no setting, as the command line spells them.
pub const PLAIN_METHODS: [(&str, Method); 4] = [
    ("automatic", Method::Automatic),
    ("runge-kutta", Method::RungeKutta),
    ("taylor", Method::Taylor),
    ("implicit", Method::Implicit),
];

/// The method of a name, as the command line spells it.
///
/// # Errors
///
/// What was expected instead.
pub fn method_named(name: &str) -> Result<Method, &'static str> {
    match name.split_once(':').unwrap_or((name, "")) {
        ("symplectic", step) => match step.parse::<f64>() {
            Ok(step) if step > 0.0 && step.is_finite() => Ok(Method::Symplectic { step }),
            _ => Err("`symplectic` with a positive step, as in `symplectic:0.01`"),
        },
        _ => {
            let known = PLAIN_METHODS.iter().find(|known| known.0 == name).map(|known| known.1);
            known.ok_or("`automatic`, `runge-kutta`, `taylor`, `implicit` or `symplectic:STEP`")
        }
    }
}

/// The name that [`method_named`] reads.
pub fn method_name(method: Method) -> alloc::string::String {
    match method {
        Method::Symplectic { step } => alloc::format!("symplectic:{step:?}"),
        _ => PLAIN_METHODS.iter().filter(|known| known.1 == method).map(|known| known.0).collect(),
    }
}

/// What routh's own tests run with wherever they choose no method.
#[cfg(feature = "__method-from-env")]
pub(crate) fn method_from_env() -> Method {
    static METHOD: std::sync::LazyLock<Method> = std::sync::LazyLock::new(|| {
        let name = std::env::var("ROUTH_METHOD").unwrap_or_else(|_| "automatic".into());
        method_named(&name).unwrap_or_else(|expected| panic!("ROUTH_METHOD must be {expected}, not `{name}`"))
    });
    *METHOD
}
