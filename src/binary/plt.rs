//! Naming the stubs through which a binary calls into others. They have no symbols of their own.

use ahash::AHashMap;
use object::{
    Architecture, Object, ObjectSection, ObjectSymbol, ObjectSymbolTable, ReadRef, RelocationTarget,
};

use super::SymbolTable;
use crate::codec::cursor::Cursor;

/// Adds `name@plt` for each stub. A stub jumps through a slot, whose relocation has the name.
pub fn add_stubs<'data, R: ReadRef<'data>>(
    file: &object::File<'data, R>,
    table: &mut SymbolTable,
) -> Option<()> {
    let imports = file.dynamic_symbol_table()?;
    let name = |target| match target {
        RelocationTarget::Symbol(index) => imports.symbol_by_index(index).ok()?.name().ok(),
        _ => None,
    };
    let relocations = file.dynamic_relocations()?;
    let slots: AHashMap<u64, &str> = relocations
        .filter_map(|(slot, relocation)| Some((slot, name(relocation.target())?)))
        .collect();
    let slot_of = match file.architecture() {
        Architecture::X86_64 => x86_64_slot,
        Architecture::Aarch64 => aarch64_slot,
        _ => return None,
    };
    for section in
        [".plt", ".plt.sec", ".plt.got"].into_iter().filter_map(|name| file.section_by_name(name))
    {
        let code = section.data().ok()?;
        // These are 8 bytes each, unless they start with `endbr64`.
        let size =
            if section.name() == Ok(".plt.got") && code.first() == Some(&0xff) { 8 } else { 16 };
        for (index, stub) in code.chunks_exact(size).enumerate() {
            let address = section.address().wrapping_add((index * size) as u64);
            if let Some(name) = slot_of(address, stub).and_then(|slot| slots.get(&slot)) {
                table.add(address, size as u64, 2, &format!("{name}@plt"));
            }
        }
    }
    Some(())
}

/// Decodes `jmp *offset(%rip)`.
fn x86_64_slot(address: u64, stub: &[u8]) -> Option<u64> {
    let at = stub.windows(2).position(|opcode| opcode == [0xff, 0x25])?;
    let offset = Cursor(&stub[at + 2..]).u32()?.cast_signed();
    Some(address.wrapping_add(at as u64 + 6).wrapping_add_signed(offset.into()))
}

/// Decodes `adrp x16, page` and `ldr x17, [x16, offset]`.
fn aarch64_slot(address: u64, stub: &[u8]) -> Option<u64> {
    let mut instructions = Cursor(stub);
    let (adrp, ldr) = (instructions.u32()?, instructions.u32()?);
    if adrp & 0x9f00_001f != 0x9000_0010 || ldr & 0xffc0_03ff != 0xf940_0211 {
        return None;
    }
    let pages = ((adrp >> 5 << 2 | adrp >> 29 & 3) << 11).cast_signed() >> 11;
    Some(
        (address & !0xfff)
            .wrapping_add_signed(i64::from(pages) << 12)
            .wrapping_add(u64::from(ldr >> 10 & 0xfff) * 8),
    )
}
