//! The library's errors and warnings, with flags in the place of its options.

use std::io::{self, Write};

use flamesmith::text::printable;
use flamesmith::{Error, Warning};

use super::flags::flag;

pub fn tell_error(error: Error) {
    let error = error.naming(flag);
    tell("error", &error.to_string(), error.hint());
}

pub fn tell_warning(warning: &Warning) {
    let warning = warning.clone().naming(flag);
    tell("warning", &warning.to_string(), warning.hint());
}

/// Prints to standard error. Messages quote the input, which must not get to steer the terminal.
pub fn tell(label: &str, message: &str, hint: Option<&str>) {
    let hint = hint.map(|hint| format!("hint: {}\n", printable(hint))).unwrap_or_default();
    // With standard error gone, there is nowhere left to complain.
    let _ = write!(io::stderr(), "{label}: {}\n{hint}", printable(message));
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use flamesmith::Setting;

    use super::*;

    #[test]
    fn every_setting_has_a_flag_that_exists() {
        let command = crate::args::Args::command();
        for &setting in Setting::ALL {
            let name = flag(setting).and_then(|flag| flag.strip_prefix("--"));
            assert!(
                name.is_some() && command.get_arguments().any(|it| it.get_long() == name),
                "{setting}"
            );
        }
    }
}
