//! Whose code each function of a profile is.

use crate::names::Pattern;
use ahash::{AHashMap, AHashSet};

use super::unmatched::Filter;
use crate::error::{Setting, Warning};
use crate::model::{FrameKind, Function, Origin, Recording, Tables, TextId, Texts};
use crate::names::FrameTexts;
use crate::names::provenance::{Clues, Project, Provenance, is_of_jdk, origin_of_package};

/// It is asked only for the functions that an output shows, which may be few of very many.
#[derive(Clone, Debug, Default)]
pub struct Attribution {
    project: Project,
    /// What the user has said is theirs.
    pub own: Vec<Pattern>,
    /// For each text that has been concealed, the recorded one, by which it still goes.
    recorded: AHashMap<TextId, TextId>,
}

impl Attribution {
    pub fn new(
        tables: &Tables,
        recordings: &[Recording],
        own: &[Pattern],
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let functions = || tables.functions.ids().map(|id| &tables.functions[id]);
        let mut seen = AHashSet::new();
        // A stored script has its package, and a concealed path that shares no root with the others.
        let with_files = functions()
            .filter(|it| it.kind != FrameKind::Script || it.package.is_none())
            .filter(|it| it.file.is_some() && seen.insert((it.kind, it.module, it.file)));
        let mut project = Project::of(with_files.map(|function| clues(&tables.texts, function)));
        project.has_jdk =
            functions().any(|it| it.kind.is_java() && is_of_jdk(&tables.texts[it.name]));
        project.registry_crates.extend(recordings.iter().flat_map(|it| it.registry_crates.clone()));
        let attribution = Self { project, own: own.to_vec(), recorded: AHashMap::new() };
        for pattern in own {
            let is_match = |function| {
                let provenance = attribution.as_recorded(&tables.texts, function);
                provenance.is_some_and(|it| claims(pattern, &tables.texts, function, &it))
            };
            if !functions().any(is_match) {
                warnings.push(Filter { setting: Setting::Own, pattern }.warning(tables));
            }
        }
        attribution
    }

    /// `concealed` has the text that stands for each recorded one from now on.
    pub fn remember_recorded_texts(&mut self, concealed: &AHashMap<TextId, TextId>) {
        self.recorded = concealed.iter().map(|(&old, &new)| (new, old)).collect();
    }

    /// Threads, types and marks have none.
    pub fn of<'a>(&self, texts: &'a Texts, function: &Function) -> Option<Provenance<'a>> {
        let recorded = function.map_texts(|id| self.recorded.get(&id).copied().unwrap_or(id));
        let function = &Function { package: function.package, ..recorded };
        let found = self.as_recorded(texts, function)?;
        let origin = match found.origin {
            origin if self.own.is_empty() || origin == Origin::Kernel => origin,
            _ if self.own.iter().any(|pattern| claims(pattern, texts, function, &found)) => {
                Origin::Own
            }
            origin => origin.max(Origin::Dependency),
        };
        Some(Provenance { origin, ..found })
    }

    /// `function` with its package and origin stated, so that they survive a change of its name.
    pub fn pinned(&self, texts: &mut Texts, function: Function) -> Function {
        let Some(found) = self.as_recorded(texts, &function).map(Provenance::into_owned) else {
            return function;
        };
        Function {
            package: Some(texts.intern(&found.package)),
            origin: Some(found.origin),
            ..function
        }
    }

    fn as_recorded<'a>(&self, texts: &'a Texts, function: &Function) -> Option<Provenance<'a>> {
        let kind = Some(function.kind).filter(|kind| kind.is_code())?;
        Some(match texts.get(function.package) {
            Some(package) => Provenance {
                package: package.into(),
                origin: function.origin.unwrap_or_else(|| {
                    origin_of_package(package, texts.get(function.module).unwrap_or_default())
                }),
                is_managed: kind.is_java() || kind == FrameKind::Script,
            },
            None => self.project.provenance(clues(texts, function)),
        })
    }
}

fn clues<'a>(texts: &'a Texts, function: &Function) -> Clues<'a> {
    let [module, file] =
        [function.module, function.file].map(|path| texts.get(path).unwrap_or_default());
    Clues { name: &texts[function.name], kind: function.kind, module, file }
}

fn claims(pattern: &Pattern, texts: &Texts, function: &Function, provenance: &Provenance) -> bool {
    pattern.matches_frame(frame_texts(texts, function, Some(provenance)))
}

pub fn frame_texts<'a>(
    texts: &'a Texts,
    function: &Function,
    provenance: Option<&'a Provenance>,
) -> FrameTexts<'a> {
    FrameTexts {
        name: &texts[function.name],
        kind: function.kind,
        qualifier: texts.get(function.qualifier),
        package: provenance.map(|it| &*it.package),
        file: texts.get(function.file),
        module: texts.get(function.module),
    }
}
