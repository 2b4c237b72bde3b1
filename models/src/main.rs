//! The `routh` command, which runs the gallery.

use routh_models::{
    angry_birds_space, arm, ball, bicycle, cart_pole, double_pendulum, flappy_arcade, flappy_bird, horde, lander,
    newtons_cradle, orrery, pendulum, pong, problems, rimless_wheel, rocking_block, rolling_disc, slider_crank, tower,
    tumbling_box, walker, woodpecker,
};

fn main() {
    routh_cli::Cli::new()
        .scenarios(angry_birds_space::scenarios())
        .scene(angry_birds_space::scene())
        .game(angry_birds_space::game())
        .scenarios(flappy_bird::scenarios())
        .scene(flappy_bird::scene())
        .game(flappy_bird::game())
        .scenarios(flappy_arcade::scenarios())
        .scene(flappy_arcade::scene())
        .game(flappy_arcade::game())
        .scenarios(pong::scenarios())
        .scene(pong::scene())
        .game(pong::game())
        .scenarios(lander::scenarios())
        .scene(lander::scene())
        .game(lander::game())
        .scenarios(orrery::scenarios())
        .scenarios(horde::scenarios())
        .scenarios(ball::scenarios())
        .scenarios(pendulum::scenarios())
        .scenarios(double_pendulum::scenarios())
        .scenarios(cart_pole::scenarios())
        .scenarios(newtons_cradle::scenarios())
        .scenarios(rimless_wheel::scenarios())
        .scenarios(walker::scenarios())
        .scenarios(rolling_disc::scenarios())
        .scenarios(slider_crank::scenarios())
        .scenarios(rocking_block::scenarios())
        .scenarios(woodpecker::scenarios())
        .scene(woodpecker::scene())
        .scenarios(tower::scenarios())
        .scenarios(arm::scenarios())
        .scenarios(tumbling_box::scenarios())
        .scenarios(bicycle::scenarios())
        .optimization(problems::two_cubics::optimization())
        .optimization(problems::aim::optimization())
        .optimization(problems::flappy_autopilot::optimization())
        .optimization(problems::swing_up::optimization())
        .optimization(problems::soft_landing::optimization())
        .main()
}
