//! The problems of `routh optimize`.

pub mod two_cubics;
