//! Java: `org.shop.Cart.total`, `o.s.Cart.total`, `Cart.total`, `total`.

use std::ops::Range;

use super::{Marks, Until};
use crate::names::java::Method;

impl Marks<'_> {
    pub(super) fn java_package(&mut self, package: Range<usize>) {
        let mut start = package.start;
        for level in self.name[package.clone()].split(['.', '/']).filter(|_| !package.is_empty()) {
            let end = start + level.len();
            self.package_level(start..end, 1);
            self.show_as_dot(end..end + 1);
            start = end + 1;
        }
    }

    pub(super) fn java_method(&mut self, parts: &Method) {
        let Method { package, class, method } = parts.clone();
        let has_return_type = self.name[..package.start].ends_with(' ');
        self.drop(0..package.start, if has_return_type { Until::Details } else { Until::Noise });
        self.java_package(package);
        if method.is_empty() {
            return;
        }
        self.show_as_dot(class.end..method.start);

        let class_name = &self.name[class.clone()];
        if let Some(serial) = class_name.find(['/', '+', '.']) {
            self.drop(class.start + serial..class.end, Until::Details);
        }
        if let Some(dollar) = class_name.rfind('$').filter(|_| !class_name.contains("$$"))
            && class_name[dollar + 1..].starts_with(char::is_uppercase)
        {
            self.drop(class.start..class.start + dollar + 1, Until::Outer);
        }
        // `<init>` alone says nothing, so a constructor ends as its class.
        let is_constructor = self.name[method.clone()].starts_with('<');
        let last_to_go =
            if is_constructor { class.end..method.end } else { class.start..method.start };
        self.drop(last_to_go, Until::Class);
        if self.name[method.end..].starts_with('(') {
            self.drop(method.end..self.name.len(), Until::Details);
        }
    }

    fn show_as_dot(&mut self, separator: Range<usize>) {
        let is_apart = self.dots.last().is_none_or(|last| last.end < separator.start);
        if is_apart && &self.name[separator.clone()] != "." {
            self.dots.push(separator);
        }
    }
}
