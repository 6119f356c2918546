//! Restoring the names that ProGuard or R8 obfuscated.

use proguard::{ProguardMapper, ProguardMapping, ProguardRecord, StackFrame};

/// A method as it was written.
#[derive(Debug, PartialEq, Eq)]
pub struct Restored {
    /// `package.Class.method`.
    pub name: String,
    pub line: u32,
}

/// The contents of a `mapping.txt`.
pub struct Mapping<'a>(ProguardMapper<'a>);

impl<'a> Mapping<'a> {
    /// Whether `text` maps any class.
    pub fn is_valid(text: &[u8]) -> bool {
        ProguardMapping::new(text)
            .iter()
            .any(|record| matches!(record, Ok(ProguardRecord::Class { .. })))
    }

    pub fn new(text: &'a [u8]) -> Self {
        let index_by_parameters = true;
        Self(ProguardMapper::new_with_param_mapping(
            ProguardMapping::new(text),
            index_by_parameters,
        ))
    }

    pub fn class(&self, obfuscated: &str) -> Option<&str> {
        self.0.remap_class(obfuscated)
    }

    /// What a frame stands for, innermost first: more than one method where R8 inlined some.
    ///
    /// Obfuscators give many methods one name. The line tells them apart, or else the descriptor.
    /// With neither, only the class is restored, since a guess would blame the wrong method.
    pub fn method(
        &self,
        class: &str,
        method: &str,
        line: u32,
        descriptor: Option<&str>,
    ) -> Option<Vec<Restored>> {
        let original_class = self.class(class)?;
        let remap = |frame: &StackFrame| -> Vec<Restored> {
            let restore = |frame: StackFrame| Restored {
                name: frame.full_method(),
                line: frame.line().and_then(|line| line.try_into().ok()).unwrap_or(0),
            };
            self.0.remap_frame(frame).map(restore).collect()
        };
        let at_line = |line| remap(&StackFrame::new(class, method, line));
        // Entries without line ranges match any line, even one that no file has.
        if line > 0 && at_line(u32::MAX as usize).is_empty() {
            let frames = at_line(line as usize);
            if !frames.is_empty() {
                return Some(frames);
            }
        }
        let by_descriptor = || {
            let signature = self.0.deobfuscate_signature(descriptor?)?;
            let parameters = Vec::from_iter(signature.parameters_types()).join(",");
            let mut frames = remap(&StackFrame::with_parameters(class, method, &parameters));
            frames.dedup_by(|a, b| a.name == b.name);
            frames.pop().filter(|_| frames.is_empty()).map(|frame| frame.name)
        };
        let name = by_descriptor().unwrap_or_else(|| {
            let (class, method) =
                self.0.remap_method(class, method).unwrap_or((original_class, method));
            format!("{class}.{method}")
        });
        Some(vec![Restored { name, line }])
    }
}
