//! Tests that run the `flamesmith` command. They share one executable, which links faster.

#![cfg(feature = "cli")]

mod answers;
mod art_alloc;
mod art_trace;
mod call_tree;
mod cases;
mod chart;
mod comparison;
mod corpus;
mod drop_in;
mod dtrace;
mod figures;
mod firefox;
mod folded;
mod golden;
mod grouping;
mod hostile;
mod hprof;
mod inputs;
mod jfr;
mod jobs;
mod joined;
mod library;
mod limits;
mod macos;
mod minimal;
mod namesakes;
mod ostra;
mod outputs;
#[cfg(feature = "native")]
mod perf_data;
mod perf_script;
mod picture;
mod pprof;
mod pprof_export;
mod promises;
mod properties;
mod provenance;
mod round_trip;
mod run;
mod runs;
mod saved;
mod selection;
mod speedscope;
mod stored;
mod tables;
mod thread_dump;
mod trace_event;
mod v8;
mod weights;
