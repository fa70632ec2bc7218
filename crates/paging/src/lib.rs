//! Loads and drops pages on background threads, within a budget. It knows nothing of what a page is.
//!
//! A [`Store`] reads and writes pages. A strategy, [`GridStrategy`] or [`ViewStrategy`], says which
//! are wanted. The [`Pager`] does the work and reports it as [`Event`]s, which hand you the pages.
//!
//! ```
//! use std::{collections::HashMap, convert::Infallible, sync::Arc};
//! use tarnfall_paging::{Event, GridKey, GridStrategy, Job, Limits, Pager, Store};
//!
//! struct Names;
//! impl Store for Names {
//!     type Key = GridKey;
//!     type Page = String;
//!     type Error = Infallible;
//!     fn load(&self, key: GridKey, _: &Job) -> Result<String, Infallible> {
//!         Ok(format!("page {}, {}", key.column, key.row))
//!     }
//! }
//!
//! let mut pager = Pager::new(Arc::new(Names), Limits::new(1 << 20))?;
//! let grid = GridStrategy::new([100.0, 100.0], 60.0, 150.0);
//! let mut pages = HashMap::new();
//! for position in [[50.0, 50.0], [9050.0, 50.0]] {
//!     pager.want(grid.wants(&[position]));
//!     // A game would call `next_event` a few times a frame instead.
//!     while let Some(event) = pager.wait_for_event() {
//!         match event {
//!             Event::Loaded { key, page } => drop(pages.insert(key, page)),
//!             Event::Unloaded { key } => drop(pages.remove(&key)),
//!             _ => {}
//!         }
//!     }
//!     assert_eq!(pages.len(), 5);
//! }
//! # Ok::<(), std::io::Error>(())
//! ```

mod grid;
mod pager;
mod store;
mod views;
mod workers;

pub use grid::{GridKey, GridStrategy};
pub use pager::{Event, Limits, Pager, Want};
pub use store::{Job, Store};
pub use views::ViewStrategy;
