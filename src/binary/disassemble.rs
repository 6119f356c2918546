//! Machine code as text, for x86, AArch64, ARM and Thumb.

use std::collections::BTreeMap;
use std::ops::Range;

use capstone::Capstone;
use capstone::arch::{
    BuildsCapstone, BuildsCapstoneExtraMode, BuildsCapstoneSyntax, arm, arm64, x86,
};
use object::{Architecture, Object, ObjectSymbol, ReadRef, SymbolKind};

/// What the bytes from some address on are. Only 32-bit ARM has more than one kind of code.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Code,
    Thumb,
    Data,
}

pub struct Disassembler {
    engine: Capstone,
    thumb: Option<Capstone>,
    /// The bytes of the shortest instruction.
    unit: usize,
    contents: BTreeMap<u64, Content>,
}

impl Disassembler {
    pub fn new(architecture: Architecture) -> Option<Self> {
        // AT&T's syntax is that of `perf annotate`.
        let x86 = |mode| Capstone::new().x86().mode(mode).syntax(x86::ArchSyntax::Att).build();
        let arm = |mode| {
            Capstone::new()
                .arm()
                .mode(mode)
                .extra_mode([arm::ArchExtraMode::V8].into_iter())
                .build()
        };
        let (engine, thumb, unit) = match architecture {
            Architecture::X86_64 => (x86(x86::ArchMode::Mode64), None, 1),
            Architecture::I386 => (x86(x86::ArchMode::Mode32), None, 1),
            Architecture::Aarch64 => {
                (Capstone::new().arm64().mode(arm64::ArchMode::Arm).build(), None, 4)
            }
            Architecture::Arm => (arm(arm::ArchMode::Arm), arm(arm::ArchMode::Thumb).ok(), 4),
            _ => return None,
        };
        Some(Self { engine: engine.ok()?, thumb, unit, contents: BTreeMap::new() })
    }

    /// Learns where ARM code is Thumb or data: from the lowest bit of a function's address, and from
    /// the symbols `$a`, `$t`, `$x` and `$d`.
    pub fn add_symbols<'data, R: ReadRef<'data>>(&mut self, file: &object::File<'data, R>) {
        let is_arm = self.thumb.is_some();
        for symbol in
            file.symbols().chain(file.dynamic_symbols()).filter(|symbol| !symbol.is_undefined())
        {
            let content = match symbol.name().unwrap_or_default().split('.').next() {
                Some("$d") => Content::Data,
                Some("$t") if is_arm => Content::Thumb,
                Some("$a" | "$x") => Content::Code,
                _ if symbol.kind() != SymbolKind::Text => continue,
                _ if is_arm && symbol.address() & 1 == 1 => Content::Thumb,
                _ => Content::Code,
            };
            self.contents.insert(symbol.address() & !u64::from(is_arm), content);
        }
    }

    /// The address and text of each instruction in `bytes`, which lie at `addresses`.
    pub fn decode(&self, bytes: &[u8], addresses: Range<u64>) -> Vec<(u64, String)> {
        let (mut instructions, mut offset) = (Vec::new(), 0);
        while offset < bytes.len() {
            let address = addresses.start + offset as u64;
            let content = self
                .contents
                .range(..=address)
                .next_back()
                .map_or(Content::Code, |(_, content)| *content);
            let end = self
                .contents
                .range(address + 1..)
                .next()
                .map_or(u64::MAX, |(&end, _)| end)
                .min(addresses.end);
            let stretch = &bytes[offset..bytes.len().min((end - addresses.start) as usize)];
            let (engine, unit) = match content {
                Content::Code => (Some(&self.engine), self.unit),
                Content::Thumb => (self.thumb.as_ref(), 2),
                Content::Data => (None, 4),
            };
            let decoded = engine.and_then(|engine| engine.disasm_all(stretch, address).ok());
            let before = offset;
            for instruction in decoded.iter().flat_map(|decoded| decoded.iter()) {
                let (name, operands) =
                    (instruction.mnemonic().unwrap_or("?"), instruction.op_str().unwrap_or(""));
                instructions.push((
                    instruction.address(),
                    format!("{name:7} {operands}").trim_end().to_owned(),
                ));
                offset += instruction.len();
            }
            if offset == before {
                let data = &stretch[..unit.min(stretch.len())];
                let data_text =
                    Vec::from_iter(data.iter().map(|byte| format!("{byte:#04x}"))).join(", ");
                instructions.push((address, format!(".byte   {data_text}")));
                offset += data.len();
            }
        }
        instructions
    }
}

/// The address to which an instruction jumps, if it gives one.
pub fn branch_target(text: &str) -> Option<u64> {
    let is_branch = ["call", "j", "b ", "b.", "bl ", "blx ", "cb", "tb"]
        .iter()
        .any(|start| text.starts_with(start));
    let digits = text.rsplit(' ').next()?.trim_start_matches('#').strip_prefix("0x")?;
    u64::from_str_radix(digits, 16).ok().filter(|_| is_branch)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(disassembler: &Disassembler, bytes: &[u8]) -> Vec<String> {
        let decoded = disassembler.decode(bytes, 0x1000..0x1000 + bytes.len() as u64);
        let squeezed = |text: String| Vec::from_iter(text.split_whitespace()).join(" ");
        decoded
            .into_iter()
            .map(|(address, text)| format!("{address:x} {}", squeezed(text)))
            .collect()
    }

    #[test]
    fn decoding_goes_on_after_bytes_that_are_no_instruction() {
        let disassembler = Disassembler::new(Architecture::X86_64).unwrap();
        assert_eq!(
            texts(&disassembler, &[0x55, 0x06, 0xc3]),
            ["1000 pushq %rbp", "1001 .byte 0x06", "1002 retq"]
        );
    }

    #[test]
    fn aarch64_calls_have_a_target() {
        let disassembler = Disassembler::new(Architecture::Aarch64).unwrap();
        let decoded =
            disassembler.decode(&[0x04, 0x00, 0x00, 0x94, 0xc0, 0x03, 0x5f, 0xd6], 0x1000..0x1008);
        assert_eq!((branch_target(&decoded[0].1), &*decoded[1].1), (Some(0x1010), "ret"));
    }

    #[test]
    fn one_function_can_hold_arm_thumb_and_data() {
        let mut disassembler = Disassembler::new(Architecture::Arm).unwrap();
        disassembler.contents.extend([(0x1004, Content::Thumb), (0x1008, Content::Data)]);
        let bytes = [0x1e, 0xff, 0x2f, 0xe1, 0x01, 0x20, 0x70, 0x47, 1, 2, 3, 4];
        let expected =
            ["1000 bx lr", "1004 movs r0, #1", "1006 bx lr", "1008 .byte 0x01, 0x02, 0x03, 0x04"];
        assert_eq!(texts(&disassembler, &bytes), expected);
    }
}
