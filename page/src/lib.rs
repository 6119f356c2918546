//! The library as a WebAssembly module. An instance answers one request, as a run of the command does.

mod host;

// Messages are the command's, since the page offers the command for what it can't do.
#[path = "../../src/bin/flamesmith/flags.rs"]
mod flags;

use flamesmith::{Error, FlameGraph, Input, Output, ReadOptions, Result};
use serde::{Deserialize, Serialize};

/// A file's index in the worker, and its name.
#[derive(Deserialize)]
struct Named(usize, String);

impl Named {
    fn input(&self) -> Input<'static> {
        Input::stream(&self.1, host::File(self.0))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    profile: Named,
    baseline: Option<Named>,
    source_maps: Vec<Named>,
    mappings: Vec<Named>,
    metric: Option<String>,
    own: Option<String>,
    /// The name of the file to make, which tells its format.
    output: String,
}

#[derive(Default, Serialize)]
struct Reply {
    metrics: Vec<String>,
    warnings: Vec<Message>,
    error: Option<Message>,
}

#[derive(Serialize)]
struct Message {
    text: String,
    hint: Option<String>,
}

impl Message {
    fn new(text: &impl ToString, hint: Option<&str>) -> Self {
        Self { text: text.to_string(), hint: hint.map(str::to_owned) }
    }
}

/// Reads a request from the first file, and gives a reply in JSON and then the output.
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    let request = serde_json::from_reader(std::io::BufReader::new(host::File(0)));
    let mut reply = Reply::default();
    let output = draw(&request.expect("the page sends a request"), &mut reply);
    let output = output.map_err(|error| error.naming(flags::flag));
    reply.error = output.as_ref().err().map(|error| Message::new(error, error.hint()));
    host::give(&serde_json::to_vec(&reply).expect("a reply has only texts"));
    host::give(&output.unwrap_or_default());
}

fn draw(request: &Request, reply: &mut Reply) -> Result<Vec<u8>> {
    let output =
        Output::of_path(&request.output).ok_or_else(|| Error::invalid_option("no such output"))?;
    let mut graph = FlameGraph::new();
    graph.setting_names = Some(flags::flag);
    graph.filters.own.extend(request.own.as_deref().map(str::parse).transpose()?);
    for mapping in &request.mappings {
        graph.filters.add_proguard_mapping(mapping.input())?;
    }
    // An export needs every metric, and so does the page's menu.
    let mut options = ReadOptions::new().for_output(output).for_output(Output::Pprof);
    for map in &request.source_maps {
        options = options.source_map(map.input())?;
    }
    let options = request.metric.iter().fold(options, ReadOptions::metric);
    let inputs = [request.profile.input()];
    let profile = match &request.baseline {
        Some(baseline) => options.read_comparison(inputs, [baseline.input()])?,
        None => options.read_all(inputs)?,
    };
    reply.metrics = profile.metric_names().map(str::to_owned).collect();
    let rendered = graph.render(profile, output)?;
    let warnings = rendered.warnings().iter().map(|it| it.clone().naming(flags::flag));
    reply.warnings = warnings.map(|it| Message::new(&it, it.hint())).collect();
    rendered.into_bytes()
}
