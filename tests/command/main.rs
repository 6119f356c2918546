//! Tests that run the `flamesmith` command. They share one executable, which links faster.

#![cfg(feature = "cli")]

mod corpus;
mod run;
