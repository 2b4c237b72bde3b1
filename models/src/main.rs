//! The `routh` command, which runs the gallery.

use routh_models::{angry_birds_space, ball, double_pendulum, newtons_cradle, pendulum};

fn main() {
    routh_cli::Cli::new()
        .scenarios(angry_birds_space::scenarios())
        .scenarios(ball::scenarios())
        .scenarios(pendulum::scenarios())
        .scenarios(double_pendulum::scenarios())
        .scenarios(newtons_cradle::scenarios())
        .main()
}
