//! The state of the viewer, and what changes it.

use super::colors::Colors;
use super::flame::{Flame, Step, Window};
use super::list::{Choice, List, Ranking};
use super::page::{Page, Query, Subject, exactly};
use flamesmith::{BarId, Output, Result, Theme, Warning, Widths};

/// Each holds a scene, so only this many can be gone back to.
const MAX_EARLIER_PAGES: usize = 12;

pub enum Mode {
    Picture,
    /// With the pattern so far.
    Searching(String),
    List(List),
}

pub struct Viewer {
    pub(super) subject: Subject,
    pub(super) page: Page,
    earlier: Vec<Page>,
    start: Query,
    pub(super) mode: Mode,
    pub(super) window: Window,
    pub(super) colors: Colors,
    /// It stays until the next key.
    pub(super) message: Option<String>,
    /// Text for the terminal's clipboard.
    pub(super) copied: Option<String>,
    pub(super) has_quit: bool,
}

impl Viewer {
    pub fn new(
        subject: Subject,
        query: Query,
        search: Option<String>,
        is_icicle: bool,
        colors: Colors,
    ) -> Result<Self> {
        let mut page = Page::new(&subject, query.clone())?;
        page.search_for(search)?;
        Ok(Self {
            message: page
                .warnings
                .first()
                .map(|it| format!("warning: {}", it.clone().naming(crate::flags::flag))),
            subject,
            page,
            earlier: Vec::new(),
            start: query,
            mode: Mode::Picture,
            window: Window { is_icicle, ..Window::default() },
            colors,
            copied: None,
            has_quit: false,
        })
    }

    /// Those of the profile, and of the options of the view that is shown.
    pub fn warnings(&self) -> &[Warning] {
        &self.page.warnings
    }

    pub(super) fn flame(&self) -> Flame<'_> {
        Flame::new(&self.page, &self.window)
    }

    pub(super) fn say(&mut self, message: impl Into<String>) -> Result<()> {
        self.message = Some(message.into());
        Ok(())
    }

    pub(super) fn step(&mut self, step: Step) {
        self.page.selected = self.flame().step(step).unwrap_or(self.page.selected);
    }

    pub(super) fn zoom(&mut self, bar: BarId) {
        self.page.zoom = bar;
        // A block comes apart, and then the first of its parts is selected.
        let bars = self.flame().bars;
        let first = bars.iter().find(|it| it.id() == bar || !it.holds(bar));
        self.page.selected = first.map_or(bar, |it| it.id());
    }

    /// Goes back to the nearest caller that is wider, so that the key is seen to work.
    pub(super) fn zoom_out(&mut self) {
        let (scene, zoom) = (&self.page.scene, self.page.zoom);
        let narrows = |&caller: &BarId| {
            let bars = scene.bars(caller, self.window.area.width);
            let holder = bars.iter().rfind(|bar| bar.holds(zoom));
            holder.is_none_or(|bar| {
                bar.columns().len() * 10 < usize::from(self.window.area.width) * 9
            })
        };
        let callers = std::iter::successors(scene.caller_of(zoom), |&it| scene.caller_of(it));
        let callers = Vec::from_iter(callers);
        let wider = callers.get(callers.partition_point(|caller| !narrows(caller)));
        self.page.zoom = wider.or(callers.last()).copied().unwrap_or(zoom);
    }

    /// Selects the next match or the one before, and zooms only if it can't be seen otherwise.
    pub(super) fn next_match(&mut self, is_forward: bool) -> Result<()> {
        let (matches, count) = (&self.page.matches, self.page.matches.len());
        let index = match matches.iter().position(|&it| it == self.page.selected) {
            _ if count == 0 => return self.say("nothing matches; / searches"),
            Some(index) => (index + if is_forward { 1 } else { count - 1 }) % count,
            None => 0,
        };
        let found = matches[index];
        self.page.selected = found;
        if self.flame().selected().is_none_or(|bar| bar.id() != found) {
            self.zoom(found);
        }
        Ok(())
    }

    pub(super) fn search(&mut self, pattern: String) -> Result<()> {
        self.page.search_for(Some(pattern).filter(|it| !it.is_empty()))?;
        if self.page.search.is_some() { self.next_match(true) } else { Ok(()) }
    }

    /// Shows the page for a changed query. The search goes along.
    pub(super) fn change(&mut self, change: impl FnOnce(&mut Query)) -> Result<()> {
        let mut query = self.page.query.clone();
        change(&mut query);
        if query == self.page.query {
            return Ok(());
        }
        let page = match self.earlier.iter().position(|page| page.query == query) {
            Some(index) => self.earlier.remove(index),
            None => Page::new(&self.subject, query)?,
        };
        let left = self.turn_to(page)?;
        self.earlier.push(left);
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_EARLIER_PAGES));
        Ok(())
    }

    fn turn_to(&mut self, mut page: Page) -> Result<Page> {
        page.search_for(self.page.search.clone())?;
        Ok(std::mem::replace(&mut self.page, page))
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        match self.earlier.pop() {
            Some(page) => self.turn_to(page).map(drop),
            None => self.say("there is nothing to undo"),
        }
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        let start = Query { theme: self.page.query.theme, ..self.start.clone() };
        self.change(|query| *query = start)?;
        self.zoom(self.page.scene.zoom());
        self.page.search_for(None)
    }

    pub(super) fn switch_theme(&mut self) -> Result<()> {
        let (zoom, selected) = (self.page.zoom, self.page.selected);
        self.change(|it| {
            it.theme = if it.theme == Theme::Dark { Theme::Light } else { Theme::Dark }
        })?;
        // Only the colours are new, so the ids still hold.
        (self.page.zoom, self.page.selected) = (zoom, selected);
        Ok(())
    }

    pub(super) fn switch_widths(&mut self) -> Result<()> {
        if self.page.summary(&self.subject)?.total().baseline.is_none() {
            return self.say("this is no comparison; start with --baseline FILE");
        }
        self.change(|query| {
            query.widths = Some(match query.widths {
                Some(Widths::After) => Widths::Before,
                Some(Widths::Before) => Widths::Both,
                _ => Widths::After,
            });
        })
    }

    /// Does something with the name of the selected function, without any line number.
    pub(super) fn with_function(
        &mut self,
        act: impl FnOnce(&mut Self, String) -> Result<()>,
    ) -> Result<()> {
        let name = match &self.mode {
            Mode::List(list) => {
                if let Choice::Function(name) = list.choice() {
                    Some(name)
                } else {
                    None
                }
            }
            _ => self.flame().selected().and_then(|bar| bar.frame()).map(|frame| {
                let line = frame.line().map(|line| format!(":{line}")).unwrap_or_default();
                frame.name().strip_suffix(&line).unwrap_or(frame.name()).to_owned()
            }),
        };
        let Some(name) = name else { return self.say("select a function first") };
        self.mode = Mode::Picture;
        act(self, name)
    }

    pub(super) fn pivot(&mut self, shows_callers: bool) -> Result<()> {
        self.with_function(|viewer, name| {
            viewer.change(|it| (it.pivot, it.is_bottom_up) = (Some(name), shows_callers))
        })
    }

    pub(super) fn list_functions(&mut self, ranking: Ranking) -> Result<()> {
        let mut list = List::functions(self.page.summary(&self.subject)?, ranking);
        if let Mode::List(earlier) = &self.mode {
            list.edit_filter(|filter| filter.clone_from(&earlier.filter));
        }
        self.mode = Mode::List(list);
        Ok(())
    }

    pub(super) fn list_threads(&mut self) -> Result<()> {
        let all = Query { threads: Vec::new(), ..self.page.query.clone() };
        let list =
            List::threads(&all.filters(&self.subject)?.summarize(all.profile(&self.subject)?)?);
        if list.entries().len() == 1 {
            return self.say("this profile has no threads");
        }
        self.mode = Mode::List(list);
        Ok(())
    }

    pub(super) fn choose(&mut self, choice: Choice) -> Result<()> {
        self.mode = Mode::Picture;
        match choice {
            Choice::Function(name) => self.search(exactly(&name)),
            Choice::Metric(name) => self.change(|query| query.metric = Some(name)),
            Choice::Thread(pattern) => self.change(|query| query.threads = Vec::from_iter(pattern)),
            Choice::Nothing => Ok(()),
        }
    }

    pub(super) fn save(&mut self) -> Result<()> {
        let Page { query, zoom, search, .. } = &self.page;
        let mut graph = query.graph(&self.subject)?.inverted(self.window.is_icicle);
        graph.style.zoomed_bar = Some(*zoom);
        graph.style.highlight = search.as_deref().map(str::parse).transpose()?;
        let picture = graph.render(query.profile(&self.subject)?, Output::Svg)?;
        let usual = &self.subject.picture_path;
        let stem = usual.file_stem().unwrap_or_default().display();
        let numbered = (2..).map(|number| usual.with_file_name(format!("{stem}-{number}.svg")));
        let mut paths = [usual.clone()].into_iter().chain(numbered);
        let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        picture.save(&path)?;
        self.say(format!("saved as {}", path.display()))
    }
}
