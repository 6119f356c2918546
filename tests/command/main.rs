//! Tests that run the `flamesmith` command. They share one executable, which links faster.

#![cfg(feature = "cli")]

mod answers;
mod art_alloc;
mod art_trace;
mod bcc;
mod call_graph;
mod call_tree;
mod cases;
mod chart;
mod comparison;
mod corpus;
mod drawn;
mod drop_in;
mod dtrace;
mod figures;
mod firefox;
mod folded;
mod folding;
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
mod ostra;
mod outputs;
#[cfg(feature = "native")]
mod perf_data;
mod perf_script;
mod perfetto;
mod picture;
mod pprof;
mod pprof_export;
mod pprof_text;
mod profilers;
mod promises;
mod properties;
mod provenance;
#[cfg(target_os = "linux")]
mod record;
#[cfg(target_os = "linux")]
mod record_gate;
mod round_trip;
mod run;
mod runs;
mod safety;
mod same_figures;
mod same_names;
mod saved;
mod selection;
mod speedscope;
mod stored;
mod tables;
mod terminal;
mod thread_dump;
mod thread_dump_dialects;
mod trace_event;
#[cfg(all(feature = "tui", target_os = "linux"))]
mod tui;
mod v8;
mod weights;
