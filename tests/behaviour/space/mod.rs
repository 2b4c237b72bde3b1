//! Frames and bodies in space.

mod constraints;
mod contact;
mod events;
mod frames;
mod free;
mod gallery;
