//! Tests that run the `flamesmith` command. They share one executable, which links faster.

#![cfg(feature = "cli")]

mod corpus;
mod folded;
mod golden;
mod inputs;
mod outputs;
mod perf_script;
mod picture;
mod properties;
mod run;
