//! Sliding along switching surfaces.

mod chatter;
mod company;
mod dry_friction;
mod relays;
mod several;
