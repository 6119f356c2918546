//! One view of the profile: what is asked for, its scene, and the place in it.

use std::cell::OnceCell;
use std::path::PathBuf;

use flamesmith::{
    BarId, Detail, Filters, FlameGraph, Profile, Result, Scene, Start, Summary, Theme, Warning,
    Widths,
};

/// What the command line has settled.
pub struct Subject {
    pub profile: Profile,
    /// Without the options that a [`Query`] has.
    pub graph: FlameGraph,
    /// Where a view is saved, but for a number that keeps it from replacing a file.
    pub picture_path: PathBuf,
}

/// The choices that take a new scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub metric: Option<String>,
    /// Patterns, of which a thread has to match one if there are any.
    pub threads: Vec<String>,
    pub is_bottom_up: bool,
    /// Whether the frames are folded if the subject's are not, or the other way round.
    pub switches_folding: bool,
    /// The patterns of frames that are taken out.
    pub hidden: Vec<String>,
    /// Patterns that each stack has to match, and that it must not.
    pub kept: Vec<String>,
    pub dropped: Vec<String>,
    /// The name of a function whose callees are merged, or bottom-up its callers.
    pub pivot: Option<String>,
    pub widths: Option<Widths>,
    pub theme: Theme,
}

/// The pattern for just this name.
pub fn exactly(name: &str) -> String {
    format!("^{}$", regex::escape(name))
}

impl Query {
    pub fn new(
        threads: Vec<String>,
        is_bottom_up: bool,
        widths: Option<Widths>,
        theme: Theme,
    ) -> Self {
        let (kept, dropped) = (Vec::new(), Vec::new());
        Self {
            switches_folding: false,
            hidden: Vec::new(),
            metric: None,
            threads,
            is_bottom_up,
            kept,
            dropped,
            pivot: None,
            widths,
            theme,
        }
    }

    pub fn profile(&self, subject: &Subject) -> Result<Profile> {
        let profile = subject.profile.clone();
        match &self.metric {
            Some(metric) => profile.with_metric(metric),
            None => Ok(profile),
        }
    }

    /// The options that choose its samples.
    pub fn filters(&self, subject: &Subject) -> Result<FlameGraph> {
        let mut graph = subject.graph.clone();
        let Filters { threads, focus, ignore, hide, .. } = &mut graph.filters;
        for (list, texts) in [
            (threads, &self.threads),
            (focus, &self.kept),
            (ignore, &self.dropped),
            (hide, &self.hidden),
        ] {
            for text in texts {
                list.push(text.parse()?);
            }
        }
        Ok(graph)
    }

    /// All of its options.
    pub fn graph(&self, subject: &Subject) -> Result<FlameGraph> {
        let mut graph = self.filters(subject)?;
        (graph.view.is_reversed, graph.style.theme) = (self.is_bottom_up, Some(self.theme));
        if self.switches_folding {
            let is_folded = graph.view.detail != Detail::AllFrames;
            graph.view.detail = if is_folded { Detail::AllFrames } else { Detail::Folded };
        }
        graph.view.widths = self.widths.or(graph.view.widths);
        match self.pivot.as_deref().map(|name| exactly(name).parse()).transpose()? {
            Some(pivot) if self.is_bottom_up => {
                graph.filters.focus.push(pivot);
                graph.filters.ends_at_focus = true;
            }
            Some(pivot) => graph.filters.start = Some(Start::Outermost(pivot)),
            None => {}
        }
        Ok(graph)
    }

    /// What sets it apart from the plain picture, in words.
    pub fn describe(&self) -> Vec<String> {
        let direction = match (&self.pivot, self.is_bottom_up) {
            (Some(name), true) => Some(format!("callers of {name}")),
            (Some(name), false) => Some(format!("callees of {name}")),
            (None, is_bottom_up) => is_bottom_up.then(|| "bottom-up".to_owned()),
        };
        let filters = [
            ("thread", &self.threads),
            ("only", &self.kept),
            ("without", &self.dropped),
            ("hiding", &self.hidden),
        ];
        let filters = filters.into_iter().filter(|(_, patterns)| !patterns.is_empty());
        let filters = filters.map(|(word, patterns)| {
            let names = patterns.iter().map(|it| it.trim_matches(['^', '$']).replace('\\', ""));
            format!("{word} {}", Vec::from_iter(names).join(", "))
        });
        direction.into_iter().chain(filters).collect()
    }
}

pub struct Page {
    pub query: Query,
    pub scene: Scene,
    pub warnings: Vec<Warning>,
    pub zoom: BarId,
    pub selected: BarId,
    /// The pattern that its scene highlights, the frames that match, and their share in words.
    pub search: Option<String>,
    pub matches: Vec<BarId>,
    pub match_note: Option<String>,
    summary: OnceCell<Summary>,
}

impl Page {
    pub fn new(subject: &Subject, query: Query) -> Result<Self> {
        let (scene, warnings) = query.graph(subject)?.scene(query.profile(subject)?)?;
        let (zoom, matches, summary) = (scene.zoom(), Vec::new(), OnceCell::new());
        Ok(Self {
            query,
            scene,
            warnings,
            zoom,
            selected: zoom,
            search: None,
            matches,
            match_note: None,
            summary,
        })
    }

    pub fn search_for(&mut self, pattern: Option<String>) -> Result<()> {
        if pattern != self.search {
            self.scene.highlight(pattern.as_deref())?;
            (self.matches, self.match_note) = (self.scene.matches(), self.scene.highlight_note());
            self.search = pattern;
        }
        Ok(())
    }

    /// The figures of its samples, whichever way they are merged.
    pub fn summary(&self, subject: &Subject) -> Result<&Summary> {
        if let Some(summary) = self.summary.get() {
            return Ok(summary);
        }
        let summary = self.query.filters(subject)?.summarize(self.query.profile(subject)?)?;
        Ok(self.summary.get_or_init(|| summary))
    }
}
