//! The outermost fields of a protocol buffer, for sniffing one and for decoding it piece by piece.

use crate::codec::cursor::Cursor;

/// One field of a message.
pub struct Field<'a> {
    pub number: u64,
    /// The bytes of a string or a message. A number has none.
    pub body: Option<&'a [u8]>,
    /// All of the field, as it is encoded.
    pub encoded: &'a [u8],
    pub offset: usize,
}

/// Why there are no more fields, though there are bytes from this offset on.
#[derive(PartialEq)]
pub enum Flaw {
    CutShort(usize),
    Invalid(usize),
}

/// The fields of a message. A flaw is the last item.
pub fn fields(message: &[u8]) -> impl Iterator<Item = Result<Field<'_>, Flaw>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let field = (offset < message.len()).then(|| field(message, offset))?;
        offset = field.as_ref().map_or(message.len(), |field| offset + field.encoded.len());
        Some(field)
    })
}

fn field(message: &[u8], offset: usize) -> Result<Field<'_>, Flaw> {
    let mut rest = Cursor(&message[offset..]);
    let varint = |rest: &mut Cursor| {
        let flaw = if rest.0.len() < 10 { Flaw::CutShort } else { Flaw::Invalid };
        rest.varint().ok_or(flaw(offset))
    };
    let key = varint(&mut rest)?;
    let length = match key & 7 {
        _ if key < 8 => return Err(Flaw::Invalid(offset)),
        0 => varint(&mut rest).map(|_| 0)?,
        1 => 8,
        2 => varint(&mut rest)?,
        5 => 4,
        _ => return Err(Flaw::Invalid(offset)),
    };
    let body = rest.bytes(length).ok_or(Flaw::CutShort(offset))?;
    let encoded = &message[offset..message.len() - rest.0.len()];
    Ok(Field { number: key >> 3, body: (key & 7 == 2).then_some(body), encoded, offset })
}

/// The whole fields in the head of a file, unless it is no protocol buffer.
pub fn in_head(head: &[u8]) -> Option<Vec<Field<'_>>> {
    let whole = fields(head).filter(|field| !matches!(field, Err(Flaw::CutShort(_))));
    whole.map(Result::ok).collect()
}
