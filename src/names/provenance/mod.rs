//! Whose code a function is: its package and its origin, from its paths, or else from its name.

mod managed;
mod native;
mod paths;
mod script;

use std::borrow::Cow;

use ahash::AHashSet;

pub use self::managed::origin_of_package;
#[cfg(feature = "native")]
pub use self::paths::registry_crates_in;
use super::module;
use crate::model::{FrameKind, Origin};

/// What a recording says of a function. A path that it doesn't have is empty.
#[derive(Clone, Copy)]
pub struct Clues<'a> {
    pub name: &'a str,
    pub kind: FrameKind,
    pub module: &'a str,
    pub file: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Provenance<'a> {
    /// Empty if nothing tells.
    pub package: Cow<'a, str>,
    pub origin: Origin,
    /// Whether it runs in a virtual machine, and is not native code.
    pub is_managed: bool,
}

impl<'a> Provenance<'a> {
    fn native(package: impl Into<Cow<'a, str>>, origin: Origin) -> Self {
        Self { package: package.into(), origin, is_managed: false }
    }

    fn managed(package: impl Into<Cow<'a, str>>, origin: Origin) -> Self {
        Self { package: package.into(), origin, is_managed: true }
    }

    /// The same, with a package that any output can hold.
    pub fn into_printable(self) -> Provenance<'static> {
        Provenance { package: super::printable(&self.package).into_owned().into(), ..self }
    }

    pub fn into_owned(self) -> Provenance<'static> {
        Provenance { package: self.package.into_owned().into(), ..self }
    }
}

/// What only all the paths of a profile together can tell.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The folder that all the user's scripts are in, if there are any with a whole path.
    script_root: Option<String>,
    has_script_files: bool,
    /// Whether some of those are the user's.
    has_own_scripts: bool,
    /// Whether the JDK's classes run in it.
    pub has_jdk: bool,
    /// The user's executables and libraries that have source files.
    own_modules: usize,
    /// The crates whose files are in Cargo's registry. Their functions don't all have a file.
    pub registry_crates: AHashSet<String>,
}

impl Project {
    /// `functions` need only have each combination of a kind, a module and a file once.
    pub fn of<'a>(functions: impl Iterator<Item = Clues<'a>>) -> Self {
        let (mut project, mut own_modules) = (Self::default(), AHashSet::new());
        for Clues { kind, module, file, .. } in functions.filter(|clues| !clues.file.is_empty()) {
            if kind == FrameKind::Script {
                project.has_script_files = true;
                if script::is_own_file(file) {
                    project.has_own_scripts = true;
                    script::widen_root(&mut project.script_root, file);
                }
            } else if paths::origin_of_module(module) == Origin::Own {
                own_modules.insert(module);
                project.registry_crates.extend(paths::registry_crate(file).map(Cow::into_owned));
            }
        }
        Self { own_modules: own_modules.len(), ..project }
    }

    pub fn provenance<'a>(&self, clues: Clues<'a>) -> Provenance<'a> {
        let Clues { name, kind, module, .. } = clues;
        match kind {
            _ if kind == FrameKind::Kernel || !module.is_empty() && module::is_kernel(module) => {
                Provenance::native("kernel", Origin::Kernel)
            }
            FrameKind::Script if !clues.file.is_empty() => script::provenance(clues, self),
            FrameKind::Script => {
                managed::qualified(name).unwrap_or_else(|| script::provenance(clues, self))
            }
            // `[waiting]` and `[await]` stand for a wait of their caller.
            FrameKind::OffCpu if module.is_empty() && name.starts_with('[') => {
                Provenance::native("", Origin::Platform)
            }
            // These say how a frame is shown, and hide what it is.
            FrameKind::OffCpu | FrameKind::Waker => {
                let kind = match module {
                    "" => super::kind_from_name(name),
                    _ => super::kind_from_module(module, name),
                };
                self.provenance(Clues { kind, ..clues })
            }
            _ => managed::qualified(name).unwrap_or_else(|| match kind.is_java() {
                true => managed::java(clues),
                false => native::provenance(clues, self),
            }),
        }
    }
}

/// Whether a function is of the JDK's `java` package.
pub fn is_of_jdk(name: &str) -> bool {
    ["java.", "java/", "Ljava/"].iter().any(|start| name.starts_with(start))
}

/// A set of the words in a text, which is made when it is first needed.
struct Words(&'static str, std::sync::OnceLock<AHashSet<&'static str>>);

impl Words {
    const fn new(text: &'static str) -> Self {
        Self(text, std::sync::OnceLock::new())
    }

    fn has(&self, word: &str) -> bool {
        self.1.get_or_init(|| self.0.split_whitespace().collect()).contains(word)
    }
}

#[cfg(test)]
mod tests;
