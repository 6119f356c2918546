//! .NET, Erlang and Elixir, and PHP.

use super::{Marks, Until};
use crate::names::brackets;
use crate::names::qualified::Qualified;

impl Marks<'_> {
    pub(super) fn qualified(&mut self, parts: &Qualified) {
        let Qualified { owner, function, .. } = parts;
        self.drop(0..owner.start, Until::Details);
        self.drop(function.end..self.name.len(), Until::Details);
        if self.name[owner.end..].starts_with('\'') {
            self.drop(owner.end..owner.end + 1, Until::Details);
        }
        let levels = brackets::split_outside(&self.name[owner.clone()], parts.separator());
        for (index, level) in levels.iter().enumerate() {
            let level = owner.start + level.start..owner.start + level.end;
            // A generic class has the number of its parameters, and then the parameters.
            if let Some(tick) = self.name[level.clone()].find('`') {
                let nested = brackets::find_outside(&self.name[level.start + tick..level.end], "+");
                let end = nested.map(|at| level.start + tick + at).next().unwrap_or(level.end);
                self.drop(level.start + tick..end, Until::Details);
            }
            let groups = Vec::from_iter(brackets::groups(&self.name[level.clone()]));
            for group in groups {
                let group = level.start + group.start..level.start + group.end;
                if self.name[group.clone()].starts_with('[') {
                    self.drop(group, Until::Details);
                }
            }
            match index + 1 < levels.len() {
                true => self.package_level(level, 1),
                false => self.drop(level.start..function.start, Until::Class),
            }
        }
    }
}
