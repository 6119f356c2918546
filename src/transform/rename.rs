//! Changes to the text of names.

use super::restack::replace_frames;
use crate::names::java::{self, Method};
use crate::names::java_type;
use crate::profile::{FrameKind, Function, Profile};

/// `java.util.HashMap.put` becomes `j.u.HashMap.put`.
pub fn shorten_packages(profile: &mut Profile) {
    rename(profile, |name, kind| match kind {
        FrameKind::AllocationType => {
            let (package, class) = java::split_class(name, 0);
            Some(java_type::initials(&name[package]) + &name[class])
        }
        _ if kind.is_java() => {
            let name = java::dotted(name, &Method::split(name)?);
            let parts = Method::split(&name)?;
            Some(java_type::initials(&name[parts.package]) + &name[parts.class.start..])
        }
        _ => None,
    });
}

/// Turns every digit into `X`, so that numbered names merge.
pub fn mask_digits(profile: &mut Profile) {
    rename(profile, |name, _| Some(name.replace(|c: char| c.is_ascii_digit(), "X")));
}

fn rename(profile: &mut Profile, new_name: impl Fn(&str, FrameKind) -> Option<String>) {
    replace_frames(profile, |profile, frame| {
        let function = profile.functions[frame.function];
        let Some(name) = new_name(profile.name_of(frame.function), function.kind) else {
            return [frame];
        };
        // The package still decides the colour, though the name may no longer tell it.
        let package = java::package_of(profile, frame.function).map(String::from);
        let package = package.map(|package| profile.texts.intern(&package));
        let name = profile.texts.intern(&name);
        [profile.functions.intern(Function { name, package, ..function }).at_line(frame.line)]
    });
}
