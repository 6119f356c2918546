//! Call trees that nest each call inside its caller. serde follows nesting by recursion, so these
//! get a limit on their depth, and a stack with room for that limit.

use std::thread;

use super::{Parser, Scanned};
use crate::error::{Error, Result};
use crate::limits::MAX_NESTED_CALLS;

/// A few times what a build without optimisation takes. Only what is used is ever touched.
const STACK_BYTES_PER_CALL: usize = 16 << 10;

/// Parses a whole input with `parse`, which calls [`check_depth`] whenever it descends.
pub fn parse_nested(
    mut parser: Parser,
    parse: impl FnOnce(&mut Parser) -> Scanned<()> + Send,
    expected: &str,
) -> Result<()> {
    if cfg!(target_family = "wasm") {
        // There are no threads, so a lower limit has to guard the stack.
        parser.depth_left = 3 * 256;
        return parser.parse_all(parse, expected);
    }
    // A call takes an array and an object, and the limit on calls has to come first.
    parser.depth_left = 3 * MAX_NESTED_CALLS;
    let parse = move || parser.parse_all(parse, expected);
    let roomy = thread::Builder::new().stack_size(MAX_NESTED_CALLS * STACK_BYTES_PER_CALL);
    thread::scope(|scope| {
        let thread = roomy.spawn_scoped(scope, parse).map_err(|e| Error::io("start a thread", &e));
        thread?.join().expect("a parser panicked")
    })
}

pub fn check_depth<E: serde::de::Error>(depth: usize) -> Result<(), E> {
    if depth > MAX_NESTED_CALLS {
        return Err(E::custom(format!("calls are nested more than {MAX_NESTED_CALLS} deep")));
    }
    Ok(())
}
