use crate::{Ball, assert_near, ball, saved};
use routh_report::{Report, Scene};

/// The curve of the one panel, in the plot's own units as its labels give them.
fn curve(svg: &str) -> Vec<[f64; 2]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let named = |tag: &'static str| document.descendants().filter(move |node| node.has_tag_name(tag));
    let points = |line: roxmltree::Node<'_, '_>| -> Vec<[f64; 2]> {
        let numbers: Vec<f64> =
            line.attribute("points").unwrap().split([' ', ',']).map(|own| own.parse().unwrap()).collect();
        numbers.as_chunks().0.into()
    };
    // Each label comes right after its line of the grid.
    let [across, up] = [(0, "middle"), (1, "end")].map(|(axis, anchor)| {
        let labels = named("text").filter(|text| text.attribute("text-anchor") == Some(anchor));
        let ticks: Vec<(f64, f64)> = labels
            .filter_map(|own| Some((own.text()?.parse().ok()?, points(own.prev_sibling_element()?)[0][axis])))
            .collect();
        move |pixel: f64| ticks[0].0 + (pixel - ticks[0].1) * (ticks[1].0 - ticks[0].0) / (ticks[1].1 - ticks[0].1)
    });
    named("polyline").map(points).max_by_key(Vec::len).unwrap().into_iter().map(|[x, y]| [across(x), up(y)]).collect()
}

#[test]
fn a_plot_has_the_motion_where_its_labels_say_and_a_jump_goes_straight_up() {
    let points = curve(&String::from_utf8(saved(Report::new(&ball()).plot(["der(y)"]), "svg")).unwrap());
    let jumps: Vec<&[[f64; 2]]> = points.windows(2).filter(|pair| pair[1][1] > pair[0][1] + 0.01).collect();
    assert_eq!(jumps.len(), 2);
    for (jump, [t, before, after]) in jumps.into_iter().zip([[1.0, -10.0, 5.0], [2.0, -5.0, 2.5]]) {
        assert_eq!(jump[0][0], jump[1][0]);
        [(jump[0][0], t), (jump[0][1], before), (jump[1][1], after)]
            .into_iter()
            .for_each(|own| assert_near(own.0, own.1, 0.01));
    }
    points.iter().filter(|point| point[0] < 0.99).for_each(|&[t, speed]| assert_near(speed, -10.0 * t, 0.01));
}

#[test]
fn a_png_is_the_svg_at_twice_the_size() {
    let run = ball();
    let svg = String::from_utf8(saved(Report::new(&run).plot(["y"]), "svg")).unwrap();
    let pixels = tiny_skia::Pixmap::decode_png(&saved(Report::new(&run).plot(["y"]), "png")).unwrap();
    let curve = svg.lines().max_by_key(|line| line.len()).unwrap().split('"').nth(1).unwrap();
    for (x, y) in curve.split(' ').filter_map(|point| point.split_once(',')) {
        let [x, y] = [x, y].map(|own| (2.0 * own.parse::<f64>().unwrap()) as u32);
        let pixel = pixels.pixel(x, y).unwrap();
        assert!(pixel.blue() > pixel.red() + 100 && pixels.pixel(x, 2).unwrap().red() == 255, "{x}, {y}: {pixel:?}");
    }
}

#[test]
fn each_frame_of_a_gif_has_the_ball_at_its_height() {
    let (run, scene) = (ball(), Scene::<Ball>::new().view(|_, _| [[-3.0, -0.5], [3.0, 5.5]]).speed(3.75));
    // The dots of this one would never end, were they drawn beyond the view.
    let scene = scene.overlay(|_, _| vec![vec![[2.0, 0.0], [1e12, 1e12]]]);
    let file = saved(Report::new(&run).scene(scene), "gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&file[..]).unwrap();
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let (mut screen, mut heights) = (vec![[0; 4]; width * height], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let shown = screen[usize::from(frame.top) * width..].iter_mut().zip(frame.buffer.as_chunks().0);
        shown.filter(|own| own.1[3] > 0).for_each(|(old, new)| *old = *new);
        let rows: Vec<usize> =
            (0..screen.len()).filter(|&own| screen[own] == [0, 0x80, 0xff, 0xff]).map(|own| own / width).collect();
        heights.push(5.5 - 6.0 * (rows.iter().sum::<usize>() as f64 / rows.len() as f64 + 0.5) / height as f64);
    }
    // 0.6 s at 25 frames a second, and the end.
    assert_eq!(heights.len(), 16);
    heights.into_iter().zip(run.sample(0.15)).for_each(|(seen, state)| assert_near(seen, state.y, 0.02));
}

#[test]
fn the_labels_of_a_late_start_differ_and_keep_apart() {
    let start = crate::BallState { t: 1e9, ..Ball::default().start() };
    let run = routh::Simulation::new(&Ball::default()).start(start).run(1e9 + 0.5);
    let svg = String::from_utf8(saved(Report::new(&run).plot(["y"]), "svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let labels =
        document.descendants().filter(|own| own.attribute("text-anchor") == Some("middle") && own.text() != Some("t"));
    let labels: Vec<(f64, &str)> =
        labels.map(|own| (own.attribute("x").unwrap().parse().unwrap(), own.text().unwrap())).collect();
    // A digit of DejaVu Sans at 11 pixels is 7 wide, and its point half that.
    assert!(labels.len() > 2, "{labels:?}");
    assert!(
        labels.windows(2).all(|own| own[0].1 != own[1].1 && own[1].0 - own[0].0 > 6.7 * own[0].1.len() as f64),
        "{labels:?}"
    );
}
