//! The data of a model's picture.

use crate::support::{assert_near, run};
use routh::Model;
use routh_report::__private::{Mark, Painter};

routh::model! {
    model Scene {
        state x = 0;
        state laps = 0;
        der(x) = 1;
        when x >= 1 { x = 0; laps += 1; }
        body block { mass: 1, shape: square(2) }
        start block = [5, 0, pi / 2];
        obstacle ground { shape: wall([0, 1]), at: [0, -3] }

        draw disc(0.1) { at: [x, 1], color: "orange", trail: 0.5 }
        draw disc(x) { at: [rem(t, 0.7), t^2], color: "#0080ff", trail: 1 }
        for i in 0..2 {
            if x > 0.5 * i { draw line([0, 0], [x, i]) { at: translation([10, 0]) } }
        }
        mode Early { when t >= 2 { goto Late; } }
        mode Late { draw text("Laps", laps, x / 3) { at: [0, 1.4] } }
    }
}

#[test]
fn bodies_draw_themselves_and_draw_statements_follow_their_ifs_loops_and_modes() {
    let run = run(Scene {}, 3.0);
    let marks = |t: f64| {
        Painter::new(run.record())
            .strokes(t)
            .into_iter()
            .map(|stroke| (stroke.figure, stroke.at, stroke.mark))
            .collect::<Vec<_>>()
    };
    let figures = |t: f64| marks(t).iter().map(|mark| mark.0).collect::<Vec<_>>();
    assert_eq!(
        [figures(0.25), figures(0.75), figures(2.25), figures(4.0)],
        [vec![0, 1, 2, 3, 4], vec![0, 1, 2, 3, 4, 5], vec![0, 1, 2, 3, 4, 6], vec![]]
    );

    let marks = marks(2.25);
    let (Mark::Polygon(corners), &Mark::Disc(radius, _), Mark::Line(ends)) = (&marks[0].2, &marks[3].2, &marks[4].2)
    else {
        panic!("{marks:?}")
    };
    assert_near!(corners.concat(), [6.0, 1.0, 4.0, 1.0, 4.0, -1.0, 6.0, -1.0], 1e-12);
    assert_near!(
        [&[radius], &marks[2].1[..], &ends.concat()].concat(),
        [0.25, 0.25, 1.0, 10.0, 0.0, 10.25, 0.0],
        1e-12
    );
    assert_eq!(marks[1], (1, [0.0, -3.0], Mark::Wall([0.0, 1.0])));
    assert_eq!(marks[5], (6, [0.0, 1.4], Mark::Text("Laps 2 0.08333".into())));
    assert_eq!(
        [2, 3, 4].map(|figure| Scene::TABLE.figures[figure].color),
        [Some([255, 165, 0]), Some([0, 128, 255]), None]
    );
}

#[test]
fn a_trail_is_cut_where_its_point_jumps_and_nowhere_else() {
    let run = run(Scene {}, 3.0);
    let cuts = |figure: usize| -> Vec<f64> {
        let pieces = Painter::new(run.record()).trail(figure, (0..=24).map(|k| f64::from(k) * 0.12));
        pieces[1..].iter().map(|piece| piece[0].0).collect()
    };
    assert_near!(cuts(2), [1.0, 2.0], 1e-9);
    assert_near!(cuts(3), [0.7, 1.4, 2.1, 2.8], 1e-9);
    assert_near!(cuts(0), [0.0; 0], 0.0);
}
