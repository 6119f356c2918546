//! The viewer in a terminal. It uses only the library's public API, and has no layout of its own.

mod colors;
mod flame;
mod input;
mod list;
mod page;
mod paint;
mod screen;
#[cfg(test)]
mod tests;
mod viewer;

pub use colors::Colors;
pub use page::{Query, Subject};
pub use screen::show;
pub use viewer::Viewer;
