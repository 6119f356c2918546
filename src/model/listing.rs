//! Disassembled machine code.

/// The machine code of one function.
#[derive(Clone, Debug)]
pub struct Listing {
    pub module: String,
    pub instructions: Vec<Instruction>,
    /// The address after the last instruction.
    pub end: u64,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    /// As the module's own tables have it.
    pub address: u64,
    pub text: String,
    /// The source file and line that it was compiled from.
    pub source: Option<(String, u32)>,
}
