//! Simulations that are advanced in pieces.

use crate::support::assert_near;
use routh::{Cause, Event, Live, Model, Simulation};
use routh_models::angry_birds_space;
use routh_models::ball::Ball;
use routh_models::flappy_bird::{FlappyBird, FlappyBirdMode};
use routh_models::pong::Pong;

fn advanced<M: Model>(live: &mut Live<M>, frames: usize, duration: f64) -> Vec<Event<M>> {
    (0..frames).flat_map(|_| live.advance(duration).unwrap()).collect()
}

#[test]
fn the_pieces_add_up_to_the_whole_run() {
    let simulation = angry_birds_space::scenarios()[1].simulation();
    let (whole, mut live) = (simulation.run(5.0).unwrap(), simulation.live().unwrap());
    let events = advanced(&mut live, 300, 1.0 / 60.0);
    assert!(events.iter().map(Event::name).eq(whole.events().iter().map(Event::name)));
    assert_near!(
        events.iter().map(|event| event.time).collect::<Vec<_>>(),
        whole.events().iter().map(|event| event.time).collect::<Vec<_>>(),
        1e-8
    );
    routh::approx::assert_abs_diff_eq!(live.state(), whole.end(), epsilon = 1e-7);
}

#[test]
fn a_ball_settles_and_lies_still() {
    let mut live = Simulation::new(&Ball::default()).live().unwrap();
    let events = advanced(&mut live, 6000, 1.0 / 60.0);
    assert_eq!(events.last().unwrap().kind, routh::EventKind::Contact);
    assert_near!([live.state().t, live.state().y, live.state().der.y], [100.0, 0.0, 0.0], 1e-12);
}

#[test]
fn an_edit_settles_its_events_at_once_and_the_next_advance_reports_them() {
    let mut live = Simulation::new(&FlappyBird::default()).live().unwrap();
    assert!(live.advance(0.5).unwrap().is_empty());
    live.edit(|s| s.pressed = true).unwrap();
    assert_eq!((live.state().mode, live.state().vy), (FlappyBirdMode::Rising, 2.0));
    let events = live.advance(0.1).unwrap();
    assert_eq!((events.len(), events[0].name(), events[0].time, live.state().t), (1, "press", 0.5, 0.6));

    live.edit(|s| s.pressed = false).unwrap();
    let names: Vec<String> = live.advance(5.0).unwrap().iter().map(|event| event.name().into()).collect();
    assert_eq!(names, ["release", "floor"]);
    assert_eq!(events[0].name(), "press", "events that are held stay as they were");
    assert!(live.advance(1.0).unwrap().is_empty());
    assert_near!([live.state().t, live.stopped().unwrap().time], [1.293_859_680_338; 2], 1e-11);
}

#[test]
fn an_edit_of_a_number_switches_exactly() {
    routh::model! {
        model Gate {
            input u = 1e9;
            state open = 0;
            if u > 0 { der(open) = 1; }
        }
    }
    let mut live = Simulation::new(&Gate {}).live().unwrap();
    for u in [0.0, 1e-9, -1.0, 1.0, 0.0, 0.0] {
        live.edit(|s| s.u = u).unwrap();
        live.advance(1.0).unwrap();
    }
    assert_near!(live.state().open, 2.0, 1e-12);
}

#[test]
fn each_frame_has_exactly_one_tick_for_ever() {
    routh::model! {
        model Frames {
            state count = 0;
            every 1 / 60 { count += 1; }
        }
    }
    for pieces in [1, 7] {
        let mut live = Simulation::new(&Frames {}).live().unwrap();
        for frame in 1..=50_000 {
            advanced(&mut live, pieces, 1.0 / 60.0 / pieces as f64);
            assert_eq!((live.state().count, live.state().t), (f64::from(frame + 1), f64::from(frame) * (1.0 / 60.0)));
        }
    }
}

#[test]
fn a_clone_goes_on_bit_for_bit() {
    let mut calls = 0.0;
    let simulation =
        Simulation::new(&Pong { is_manual: [true, false], ..Pong::default() }).seed(3).control(0.01, move |s| {
            calls += 1.0;
            s.hand = f64::sin(calls / 7.0);
        });
    let mut live = simulation.live().unwrap();
    advanced(&mut live, 40, 1.0 / 60.0);
    let mut twin = live.clone();
    let events = std::thread::spawn(move || (advanced(&mut twin, 120, 1.0 / 60.0), twin.state())).join().unwrap();
    assert!(events.0.iter().any(|event| event.name() == "field.serve"));
    assert_eq!(events, (advanced(&mut live, 120, 1.0 / 60.0), live.state()));
}

#[test]
fn clones_agree_wherever_they_lie_in_memory() {
    routh::model! {
        model Swing {
            coord angle = 2;
            kinetic der(angle)^2 / 2;
            potential -10 * cos(angle);
        }
    }
    let mut live = Simulation::new(&Swing {}).live().unwrap();
    advanced(&mut live, 3, 1.0);
    // The lists between them shift their alignment.
    let twins: Vec<_> = (0..64).map(|gap| (vec![0.0; 100 + gap], live.clone())).collect();
    advanced(&mut live, 3, 1.0);
    for (_gap, mut twin) in twins {
        advanced(&mut twin, 3, 1.0);
        assert_eq!(twin.state(), live.state());
    }
}

#[test]
fn advancing_allocates_nothing_from_the_first_frame() {
    fn allocations<M: Model>(simulation: Simulation<M>, frames: usize, edit: impl Fn(&mut M::State)) -> (u64, bool) {
        let (mut live, mut events) = (simulation.max_events(50).live().unwrap().clone(), 0);
        let counts = allocation_counter::measure(|| {
            for _ in 0..frames {
                live.edit(&edit).unwrap();
                events += live.advance(1.0 / 60.0).unwrap().len();
            }
        });
        (counts.count_total, events > 20)
    }
    routh::model! {
        model Rattle {
            body block { mass: 1, shape: square(1) }
            start block = [0, 1, 0.3];
            obstacle ground { shape: wall([0, 1]) }
            gravity [0, -10];
            collide block, ground { restitution: 0.3 }
            every 2 { der(block.y) += 3; der(block.angle) = random(-5, 5); }
        }
    }
    assert_eq!(allocations(Simulation::new(&Pong::default()), 200, |s| s.hand += 1.0), (0, true));
    assert_eq!(allocations(Simulation::new(&Rattle {}), 1200, |_| {}), (0, true));
}

#[test]
fn what_is_refused_changes_nothing_and_a_failure_stays() {
    let mut live = Simulation::new(&Ball::default()).max_events(20).live().unwrap();
    live.advance(0.2).unwrap();
    let (before, mut untouched) = (live.state(), live.clone());
    let refusals = [
        live.edit(|s| s.y = f64::NAN),
        live.edit(|s| s.t = 0.0),
        live.edit(|s| s.y = -1.0),
        live.advance(-1.0).map(drop),
    ];
    let causes = refusals.map(|refusal| refusal.unwrap_err().cause().unwrap());
    assert_eq!(causes, [Cause::InvalidInput, Cause::InvalidInput, Cause::Overlap, Cause::InvalidInput]);
    assert_eq!((live.state(), live.advance(1.0).unwrap()), (before, untouched.advance(1.0).unwrap()));

    let error = live.advance(10.0).unwrap_err();
    assert!(error.cause() == Some(Cause::EventLimit) && error.to_string().contains("`floor`"), "{error}");
    assert_eq!(live.edit(|s| s.y = 1.0), Err(error));
    assert_eq!(
        Simulation::new(&Ball { m: -1.0, ..Ball::default() }).live().unwrap_err().cause(),
        Some(Cause::Requirement)
    );
}

#[test]
fn it_can_be_shared_between_threads() {
    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let mut live = shared(shared(Simulation::new(&Ball::default())).live().unwrap());
    assert_eq!(shared(live.advance(0.5).unwrap()).len(), 1);
}
