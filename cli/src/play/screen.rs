//! Lays a round out: a line of status, the picture, and a line of keys.

use super::raster::{Lens, Raster};
use super::round::Round;
use crate::game::Key;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::canvas::{Canvas, Painter, Shape};
use routh::__private::{Figure, FigureRole};
use routh_report::__private::Mark;

/// The dots of one cell, across and down.
const DOTS: [f64; 2] = [2.0, 4.0];

const OVERLAY: [u8; 3] = [0x87, 0xd7, 0xff];
const OBSTACLE: [u8; 3] = [0x94, 0x94, 0x94];
const BODIES: [[u8; 3]; 5] =
    [[0xff, 0x5f, 0x5f], [0x5f, 0xd7, 0x5f], [0xd7, 0xd7, 0x5f], [0x5f, 0xaf, 0xff], [0xd7, 0x87, 0xff]];

pub fn draw(frame: &mut Frame<'_>, title: &str, round: &Round<'_>) {
    let [status, picture, keys] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)]).areas(frame.area());
    frame.render_widget(status_line(title, round), status);
    frame.render_widget(key_line(round), keys);
    if picture.is_empty() {
        return;
    }
    let size = [f64::from(picture.width) * DOTS[0], f64::from(picture.height) * DOTS[1]];
    let scene = Scene { round, lens: Lens::new(round.view.0, size, round.staging.has_view()) };
    frame.render_widget(Canvas::default().paint(|context| context.draw(&scene)), picture);
    scene.write_texts(frame, picture);
}

fn status_line<'a>(title: &'a str, round: &Round<'_>) -> Line<'a> {
    let news = match (round.ending(), &round.refusal, &round.rules.starter) {
        (Some(event), ..) => format!(" The end: {event}. Press r to play again. "),
        (_, Some(refusal), _) => format!(" {refusal} "),
        _ if round.is_paused => " Paused. ".into(),
        (.., Some((key, description))) if round.is_waiting => format!(" Press {key} to {description}. "),
        _ => String::new(),
    };
    Line::from_iter([
        format!("t = {:<7.2} ", round.record().end_time()).into(),
        news.reversed(),
        " ".into(),
        title.dim(),
    ])
}

/// Neighbours with one description share it, as the two keys for steering do.
fn key_line<'a>(round: &Round<'a>) -> Line<'a> {
    let own = round.rules.bindings.iter().map(|binding| (binding.key, binding.description.as_str()));
    let starter = round.rules.starter.iter().map(|(key, description)| (*key, description.as_str()));
    let usual =
        [('p', "pause"), ('r', "restart"), ('q', "quit")].map(|(letter, description)| (Key::Char(letter), description));
    let mut keys: Vec<(Key, &str)> = Vec::new();
    for (key, description) in own.chain(starter).chain(usual) {
        keys.extend(keys.iter().all(|known| known.0 != key).then_some((key, description)));
    }
    let hint = |group: &[(Key, &'a str)]| -> [Span<'a>; 2] {
        [group.iter().map(|(key, _)| format!("{key} ")).collect::<String>().bold(), format!("{}   ", group[0].1).dim()]
    };
    keys.chunk_by(|a, b| a.1 == b.1).flat_map(hint).collect()
}

struct Scene<'a> {
    round: &'a Round<'a>,
    lens: Lens,
}

impl Scene<'_> {
    fn figure(&self, index: usize) -> &'static Figure {
        &self.round.record().table().figures[index]
    }

    /// With none, it has the terminal's own.
    fn rgb(&self, index: usize) -> Option<[u8; 3]> {
        self.figure(index).color.or(match self.figure(index).role {
            FigureRole::Body(_) => Some(BODIES[index % BODIES.len()]),
            FigureRole::Obstacle(_) => Some(OBSTACLE),
            FigureRole::Drawn => None,
        })
    }

    fn color(&self, index: usize) -> Color {
        self.rgb(index).map_or(Color::Reset, |rgb| nearest(rgb, 1.0))
    }

    /// Each is centred on its point, and moved in as far as it takes to show whole.
    fn write_texts(&self, frame: &mut Frame<'_>, area: Rect) {
        for stroke in &self.round.strokes {
            let (Mark::Text(text), dot) = (&stroke.mark, self.lens.dot(stroke.at)) else { continue };
            if self.lens.shows(dot) {
                let width = Span::raw(text).width() as f64;
                let x = (dot[0] / DOTS[0] - 0.5 * width).round().min(f64::from(area.width) - width) as u16;
                let (y, style) = ((dot[1] / DOTS[1]) as u16, Style::new().fg(self.color(stroke.figure)).bold());
                frame.buffer_mut().set_stringn(area.x + x, area.y + y, text, usize::from(area.width - x), style);
            }
        }
    }
}

impl Shape for Scene<'_> {
    fn draw(&self, painter: &mut Painter<'_, '_>) {
        let mut raster = Raster { painter, lens: self.lens, color: nearest(OVERLAY, 1.0) };
        self.round.overlays.iter().for_each(|path| raster.dotted(path));
        for (figure, ends, brightness) in self.round.trails.stretches(self.round.record().end_time()) {
            raster.color = nearest(self.rgb(figure).unwrap_or([0xc0; 3]), 0.35 + 0.55 * brightness);
            raster.line(ends);
        }
        for stroke in &self.round.strokes {
            let role = self.figure(stroke.figure).role;
            let is_solid = matches!(role, FigureRole::Obstacle(_));
            raster.color = self.color(stroke.figure);
            match stroke.mark {
                Mark::Disc(radius, angle) => {
                    raster.disc(stroke.at, radius, is_solid);
                    if let FigureRole::Body(_) = role {
                        raster.line([
                            stroke.at,
                            [stroke.at[0] + radius * angle.cos(), stroke.at[1] + radius * angle.sin()],
                        ]);
                    }
                }
                Mark::Polygon(ref vertices) => raster.polygon(vertices, is_solid),
                Mark::Wall(normal) => raster.wall(stroke.at, normal),
                Mark::Line(ends) => raster.line(ends),
                Mark::Text(_) => {}
            }
        }
    }
}

/// In the 6×6×6 cube that nearly every terminal has, whose levels are 0, 95, 135, … 255.
fn nearest(rgb: [u8; 3], brightness: f64) -> Color {
    let level = |value: f64| if value < 48.0 { 0 } else { ((value - 55.0) / 40.0).round().clamp(1.0, 5.0) as u8 };
    Color::Indexed(16 + rgb.iter().fold(0, |index, &value| 6 * index + level(f64::from(value) * brightness)))
}
