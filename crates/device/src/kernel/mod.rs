//! A kernel's way to the cores: a [`Function`] of a module is given a shape and arguments in a [`Launch`], `tiers`
//! picks its engine, and a [`Run`] is what the pool works on, with `host` at the running kernel's service.

mod arena;
mod function;
mod host;
mod launch;
mod run;
mod tiers;

pub use function::Function;
pub use launch::{Arguments, Launch, Shape};
pub use run::Run;
pub(crate) use tiers::Tiers;
