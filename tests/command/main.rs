//! Tests that run the `flamesmith` command. They share one executable, which links faster.

#![cfg(feature = "cli")]

mod art_alloc;
mod art_trace;
mod corpus;
mod folded;
mod golden;
mod grouping;
mod hprof;
mod inputs;
mod jfr;
mod outputs;
#[cfg(feature = "native")]
mod perf_data;
mod perf_script;
mod picture;
mod properties;
mod run;
mod thread_dump;
mod trace_event;
mod v8;
