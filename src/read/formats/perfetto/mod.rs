//! Perfetto's traces, of Android and of Chrome: a series of packets from any number of writers.

mod clocks;
mod heaps;
mod losses;
mod names;
mod schema;
mod sequence;
mod slices;
mod stacks;
mod trace;

use std::io::{self, BufRead, BufReader, Read};

use prost::Message;

use self::schema::Packet;
use self::trace::Trace;
use crate::codec::cursor::Cursor;
use crate::error::{Error, ErrorKind, Position, Result, Warning};
use crate::read::ReadOptions;
use crate::read::build::Builder;
use crate::read::input::protobuf;
use crate::read::input::source::Source;

/// The key of each packet: field 1, with a length.
const PACKET: u8 = 0x0a;

/// A writer's packets are at most a few megabytes, and one that is decoded takes many times its size.
const MAX_PACKET_BYTES: u64 = 32 << 20;

pub fn sniff(head: &[u8]) -> bool {
    /// The fields for a time stamp, a sequence, and compressed packets.
    const TELLING: [u64; 4] = [8, 10, 50, 133];
    let is_telling = |packet: protobuf::Field| {
        let mut fields = protobuf::fields(packet.body.filter(|_| packet.number == 1)?);
        fields.try_fold(false, |is, field| Some(is | TELLING.contains(&field.ok()?.number)))
    };
    let packets: Option<Vec<_>> =
        protobuf::in_head(head).and_then(|it| it.into_iter().map(is_telling).collect());
    // A first packet of compressed ones can be longer than the head.
    let mut first = Cursor(head);
    let is_packed = first.u8() == Some(PACKET)
        && first.varint().is_some()
        && matches!(first.0, [0x92, 3, ..] | [0xaa, 8, ..]);
    let is_text = || head.iter().all(|&byte| byte >= b' ' || byte.is_ascii_whitespace());
    (is_packed || packets.is_some_and(|packets| packets.contains(&true))) && !is_text()
}

pub fn read(source: Source, options: &ReadOptions) -> Result<Builder> {
    let (mut trace, mut stream) = (Trace::new(options.builder()), BufReader::new(source));
    let mut offset = 0;
    let outcome = for_each_packet(&mut stream, &mut offset, &mut |packet| {
        let packed: Box<dyn Read> = match (&packet.deflated, &packet.zstd) {
            (Some(bytes), _) => Box::new(flate2::read::ZlibDecoder::new(&bytes[..])),
            (_, Some(bytes)) => Box::new(Source::new(&bytes[..], None).map_err(Error::reading)?),
            _ => return trace.add(packet),
        };
        let is_whole =
            for_each_packet(&mut BufReader::new(packed), &mut 0, &mut |packet| trace.add(packet))?;
        if is_whole { Ok(()) } else { Err(damaged("a compressed packet is cut short")) }
    });
    if !outcome.map_err(|error| error.at(Position::Byte(offset)))? {
        let message = "the file ends inside this packet, so the trace lacks its end";
        trace.builder.warnings.push(Warning::skipped_rest(offset, message));
    }
    trace.finish(options)
}

/// Returns whether the last packet is whole. `offset` is the start of the one that is being read.
fn for_each_packet(
    stream: &mut impl BufRead,
    offset: &mut u64,
    visit: &mut dyn FnMut(Packet) -> Result<()>,
) -> Result<bool> {
    let (mut prefix, mut body) = (Vec::new(), Vec::new());
    loop {
        prefix.clear();
        // The key and the length end with the second byte that is below 128.
        let mut bytes = stream.by_ref().bytes().take(11);
        while prefix.len() < 2 || prefix[prefix.len() - 1] >= 0x80 {
            let Some(byte) = bytes.next().transpose().map_err(Error::reading)? else {
                return Ok(prefix.is_empty());
            };
            prefix.push(byte);
        }
        let length = prefix.strip_prefix(&[PACKET]).and_then(|rest| Cursor(rest).varint());
        let length = length.ok_or_else(|| damaged("no packet starts here"))?;
        if length > MAX_PACKET_BYTES {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("a packet is over {} MiB", MAX_PACKET_BYTES >> 20),
            ));
        }
        body.clear();
        if io::copy(&mut stream.take(length), &mut body).map_err(Error::reading)? < length {
            return Ok(false);
        }
        visit(Packet::decode(&body[..]).map_err(|cause| damaged(&cause.to_string()))?)?;
        *offset += prefix.len() as u64 + length;
    }
}

fn damaged(reason: &str) -> Error {
    Error::new(ErrorKind::Malformed, format!("this is not valid as a Perfetto trace: {reason}"))
}
