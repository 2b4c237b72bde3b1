//! The 255 colours of a GIF.

use crate::picture::Rgb;
use std::collections::BTreeMap;

/// The last index is kept for the pixels that stay as they were.
pub const UNCHANGED: u8 = 255;

/// A colour this close to one that is taken waits until the others have their places. It is a squared distance.
const CLOSE: i32 = 12 * 12;

pub struct Palette {
    colors: Vec<Rgb>,
    nearest: BTreeMap<Rgb, u8>,
}

fn distance(a: Rgb, b: Rgb) -> i32 {
    (0..3).map(|i| (i32::from(a[i]) - i32::from(b[i])).pow(2)).sum()
}

impl Palette {
    /// Flat colours are the commonest, and so come out exact. The blends at their edges take the room that is left.
    pub fn new(counts: BTreeMap<Rgb, usize>) -> Self {
        let mut common: Vec<(Rgb, usize)> = counts.into_iter().collect();
        common.sort_by_key(|own| std::cmp::Reverse(own.1));
        let mut colors: Vec<Rgb> = Vec::new();
        for close in [CLOSE, 0] {
            for &(color, _) in &common {
                if colors.len() < usize::from(UNCHANGED) && colors.iter().all(|&taken| distance(taken, color) > close) {
                    colors.push(color);
                }
            }
        }
        Self { colors, nearest: BTreeMap::new() }
    }

    pub fn index(&mut self, color: Rgb) -> u8 {
        let search = || (0..).zip(&self.colors).min_by_key(|own| distance(*own.1, color)).map_or(0, |own| own.0);
        *self.nearest.entry(color).or_insert_with(search)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.colors.concat();
        bytes.resize(3 * 256, 0);
        bytes
    }
}
