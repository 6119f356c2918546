//! The viewer on a real pseudo-terminal, which `script` provides.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use crate::run::{command, file, piped};

struct Session {
    script: Child,
    seen: Vec<u8>,
}

impl Session {
    /// The shell prints the terminal's settings before and after the viewer, which reads a pipe.
    fn start(stacks: &std::path::Path) -> Self {
        let line = "stty cols 80 rows 24; echo \"tty=$(tty) settings=$(stty -g) \"; \
            cat \"$STACKS\" | sh -c 'echo \"pid=$$ \"; exec \"$FLAMESMITH\" --tui'; \
            echo \"code=$? settings=$(stty -g) end\"";
        let script = Command::new("timeout")
            .args(["60", "script", "-qec", line, "/dev/null"])
            .env("FLAMESMITH", command().get_program())
            .env("STACKS", stacks)
            .envs([
                ("TERM", "xterm-256color"),
                ("SHELL", "/bin/sh"),
                ("COLORTERM", ""),
                ("NO_COLOR", ""),
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        Self { script: script.unwrap(), seen: Vec::new() }
    }

    /// Returns all that has come since the last call.
    fn wait_for(&mut self, phrase: &str) -> String {
        while !self.seen.ends_with(phrase.as_bytes()) {
            let mut byte = [0];
            let count = self.script.stdout.as_mut().unwrap().read(&mut byte).unwrap();
            assert_eq!(count, 1, "no `{phrase}` in {}", self.seen.escape_ascii());
            self.seen.extend(byte);
        }
        String::from_utf8(std::mem::take(&mut self.seen)).unwrap()
    }

    fn press(&mut self, keys: &str) {
        self.script.stdin.as_mut().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    fn assert_restored(mut self, start: &str, code: &str) {
        let end = self.wait_for(" end");
        assert_eq!(
            [value(&end, "code"), value(&end, "settings")],
            [code, value(start, "settings")]
        );
        for sequence in ["\x1b[?1049l", "\x1b[?25h", "\x1b[?1000l"] {
            assert!(end.contains(sequence), "{end:?}");
        }
        self.script.wait().unwrap();
    }
}

fn value<'a>(text: &'a str, name: &str) -> &'a str {
    text.split_once(&format!("{name}=")).unwrap().1.split(' ').next().unwrap()
}

#[test]
fn it_takes_keys_clicks_and_a_resize_and_restores_the_terminal() {
    let stacks = file("main;parse 1000\nmain;a_name_that_needs_a_wider_terminal 200\n");
    let mut session = Session::start(&stacks);
    let start = session.wait_for("quit");
    assert!(
        start.contains("parse") && start.contains("48;5;") && !start.contains("48;2;"),
        "{start:?}"
    );
    let resized = Command::new("stty").args(["-F", value(&start, "tty"), "cols", "240"]).status();
    assert!(resized.unwrap().success());
    session.wait_for("a_name_that_needs_a_wider_terminal");
    // A click on `parse`, and then the table.
    session.press("\x1b[<0;200;19M");
    session.wait_for("83.33%;");
    session.press("f");
    session.wait_for("Function");
    session.press("\x03");
    session.assert_restored(&start, "0");
}

#[test]
fn a_signal_restores_the_terminal_too() {
    let stacks = file("main;parse 3\n");
    let mut session = Session::start(&stacks);
    let start = session.wait_for("quit");
    assert!(
        Command::new("sh")
            .args(["-c", "kill $0", value(&start, "pid")])
            .status()
            .unwrap()
            .success()
    );
    session.assert_restored(&start, "143");
}

#[test]
fn it_needs_a_terminal() {
    piped("main 1\n", &["--tui"]).assert_fails(2, "--tui needs a terminal");
}
