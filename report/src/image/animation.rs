//! GIFs.

use super::drawing::{Drawing, Item, TEXT};
use super::palette::{Palette, UNCHANGED};
use super::raster::{draw, rasterize};
use super::stage::Stage;
use crate::picture::Rgb;
use crate::subject::Subject;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use std::collections::BTreeMap;
use std::io::{self, Write};
use tiny_skia::{Pixmap, Transform};

/// In hundredths of a second: a frame, a slide, and the pause at the end.
const DELAY: u16 = 4;
const SLIDE: u16 = 30;
const PAUSE: u16 = 60;

/// A replay of over 20 s is sped up.
const MOST_FRAMES: f64 = 500.0;

/// The palette is chosen from about so many frames.
const GLANCES: usize = 12;

/// Drawings of one size, each shown for long enough to read.
pub fn write_slides(count: usize, slide: impl Fn(usize) -> Drawing, out: &mut dyn Write) -> io::Result<()> {
    let stride = count.div_ceil(MOST_FRAMES as usize * usize::from(DELAY) / usize::from(SLIDE));
    let shown: Vec<usize> = (0..count - 1).step_by(stride).chain([count - 1]).collect();
    let size = slide(count - 1).size;
    encode(&shown, SLIDE, out, |index| rasterize(&Drawing { size, ..slide(index) }, 1.0))
}

/// A run's scene, or if it has none, its plots with a moving cursor.
pub fn write_animation(subject: &Subject<'_>, out: &mut dyn Write) -> io::Result<()> {
    let [start, end] = subject.span();
    let count = ((end - start) / subject.speed() * 100.0 / f64::from(DELAY)).ceil().min(MOST_FRAMES);
    let times: Vec<f64> =
        (0..count as u32).map(|k| start + (end - start) * f64::from(k) / count).chain([end]).collect();
    if subject.record.table().figures.is_empty() && !subject.staging.has_overlays() {
        let (chart, ruler) = subject.chart().draw_with_ruler();
        let plots = rasterize(&chart, 1.0)?;
        encode(&times, DELAY, out, |t| {
            let (mut pixels, points) = (plots.clone(), ruler(t).into());
            draw(&mut pixels, &Item::Line { points, paint: TEXT, width: 1.0, is_dotted: false }, Transform::identity());
            Ok(pixels)
        })
    } else {
        let mut stage = Stage::new(subject);
        encode(&times, DELAY, out, |t| rasterize(&stage.draw(t), 1.0))
    }
}

fn colors(pixels: &Pixmap) -> &[[u8; 4]] {
    pixels.data().as_chunks().0
}

fn rgb([red, green, blue, _]: [u8; 4]) -> Rgb {
    [red, green, blue]
}

fn encode<T: Copy>(
    times: &[T],
    delay: u16,
    out: &mut dyn Write,
    mut paint: impl FnMut(T) -> io::Result<Pixmap>,
) -> io::Result<()> {
    let (mut counts, mut size) = (BTreeMap::new(), [0; 2]);
    for &t in times.iter().step_by(times.len().div_ceil(GLANCES)).chain(times.last()) {
        let pixels = paint(t)?;
        colors(&pixels).chunk_by(|a, b| a == b).for_each(|run| *counts.entry(rgb(run[0])).or_default() += run.len());
        size = [pixels.width(), pixels.height()];
    }
    let [Ok(width), Ok(height)] = size.map(u16::try_from) else {
        return Err(io::Error::other("the picture is too large"));
    };
    let mut palette = Palette::new(counts);
    let mut encoder = Encoder::new(out, width, height, &palette.bytes()).map_err(into_io)?;
    encoder.set_repeat(Repeat::Infinite).map_err(into_io)?;
    let mut shown = None;
    for (index, &t) in times.iter().enumerate() {
        let pixels = paint(t)?;
        let delay = if index + 1 == times.len() { delay + PAUSE } else { delay };
        encoder.write_frame(&Frame { delay, ..changes(shown.as_ref(), &pixels, &mut palette) }).map_err(into_io)?;
        shown = Some(pixels);
    }
    encoder.into_inner().map(drop).map_err(into_io)
}

/// The rows from the first that differs to the last, clear wherever a pixel stays the same.
fn changes(old: Option<&Pixmap>, new: &Pixmap, palette: &mut Palette) -> Frame<'static> {
    let (width, height) = (new.width() as usize, new.height() as usize);
    let differs =
        |&row: &usize| old.is_none_or(|old| colors(old)[row * width..][..width] != colors(new)[row * width..][..width]);
    let (top, bottom) = ((0..height).find(differs).unwrap_or(0), (0..height).rfind(differs).unwrap_or(0));
    let (old, new, mut last) = (old.map_or(&[][..], colors), colors(new), None);
    let index = |pixel: usize| match last {
        _ if old.get(pixel) == Some(&new[pixel]) => UNCHANGED,
        Some((color, index)) if color == new[pixel] => index,
        _ => last.insert((new[pixel], palette.index(rgb(new[pixel])))).1,
    };
    Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        buffer: (top * width..(bottom + 1) * width).map(index).collect(),
        transparent: Some(UNCHANGED),
        dispose: DisposalMethod::Keep,
        ..Frame::default()
    }
}

fn into_io(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}
