//! Call trees that nest each call inside its caller. serde follows nesting by recursion, so these
//! get a limit on their depth, and a stack with room for that limit.

use std::thread;

use serde::de::DeserializeSeed;

use super::{Members, Object, Source, error, parser};
use crate::error::{Error, Result};
use crate::limits::MAX_NESTED_CALLS;

/// A few times what a build without optimisation takes. Only what is used is ever touched.
const STACK_BYTES_PER_CALL: usize = 16 << 10;

/// Parses an object whose `members` call [`check_depth`] whenever they descend.
pub fn parse_nested(
    source: Source,
    members: &mut (impl Members + Send),
    expected: &str,
) -> Result<()> {
    if cfg!(target_family = "wasm") {
        // There are no threads, so serde's own low limit has to guard the stack.
        return super::parse(source, Object(members)).map_err(|cause| error(cause, expected));
    }
    let parse = || {
        let mut parser = parser(source);
        parser.disable_recursion_limit();
        Object(members).deserialize(&mut parser).and_then(|()| parser.end())
    };
    let roomy = thread::Builder::new().stack_size(MAX_NESTED_CALLS * STACK_BYTES_PER_CALL);
    thread::scope(|scope| {
        let thread = roomy.spawn_scoped(scope, parse).map_err(|e| Error::io("start a thread", &e));
        thread?.join().expect("a parser panicked").map_err(|cause| error(cause, expected))
    })
}

pub fn check_depth<E: serde::de::Error>(depth: usize) -> Result<(), E> {
    if depth > MAX_NESTED_CALLS {
        return Err(E::custom(format!("calls are nested more than {MAX_NESTED_CALLS} deep")));
    }
    Ok(())
}
