//! What a web service does with an uploaded profile: bytes in, an SVG or a reason out.
//!
//! `cargo run --example handler < golden/shop.perf.xz > graph.svg`

use std::io::{self, Read, Write};
use std::num::NonZeroUsize;

use flamesmith::{FlameGraph, Output, ReadOptions};

struct Response {
    status: u16,
    content_type: &'static str,
    body: Vec<u8>,
}

/// Any format and compression will do. It fits into any framework, as it neither prints nor exits.
fn handle(request_body: &[u8]) -> Response {
    let options = ReadOptions::new().for_output(Output::Svg).jobs(NonZeroUsize::MIN);
    let picture = options
        .read_bytes(request_body)
        .and_then(|profile| FlameGraph::new().render(profile, Output::Svg)?.into_bytes());
    match picture {
        Ok(body) => Response { status: 200, content_type: "image/svg+xml", body },
        Err(error) => {
            let reason = format!("{error}\n{}\n", error.hint().unwrap_or_default());
            Response { status: 422, content_type: "text/plain; charset=utf-8", body: reason.into() }
        }
    }
}

fn main() -> io::Result<()> {
    let mut request_body = Vec::new();
    io::stdin().read_to_end(&mut request_body)?;
    let response = handle(&request_body);
    eprintln!("{} {}", response.status, response.content_type);
    io::stdout().write_all(&response.body)
}
