//! What a trace says in text: its settings, and the names of its threads and methods.

use ahash::AHashMap;

use super::items::Item;
use crate::model::{Context, ContextId, Frame, FrameKind, Function, Tables};
use crate::read::build::site::Site;
use crate::read::input::text::lines;

#[derive(Default)]
pub struct Key<'a> {
    settings: AHashMap<&'a str, &'a str>,
    threads: AHashMap<u32, &'a [u8]>,
    /// Class, name, descriptor, file and perhaps a line, with tabs between them.
    methods: AHashMap<u64, &'a [u8]>,
}

fn split_id(line: &[u8]) -> Option<(&str, &[u8])> {
    let tab = memchr::memchr(b'\t', line)?;
    Some((str::from_utf8(&line[..tab]).ok()?, &line[tab + 1..]))
}

impl<'a> Key<'a> {
    pub fn learn(&mut self, item: Item<'a>) {
        match item {
            Item::Thread(id, name) => _ = self.threads.insert(id, name),
            Item::Method(id, line) => _ = self.methods.insert(id, line),
            Item::MethodLine(line) => _ = self.learn_line(b"*methods", line),
            Item::Sections(text) => {
                let mut section = &b""[..];
                for line in lines(text) {
                    if line.starts_with(b"*") {
                        section = line;
                    }
                    self.learn_line(section, line);
                }
            }
            Item::Event(_) => {}
        }
    }

    fn learn_line(&mut self, section: &[u8], line: &'a [u8]) -> Option<()> {
        if section == b"*threads" {
            let (id, name) = split_id(line)?;
            self.threads.insert(id.parse().ok()?, name);
        } else if section == b"*methods" {
            let (id, rest) = split_id(line)?;
            self.methods.insert(u64::from_str_radix(id.trim_start_matches("0x"), 16).ok()?, rest);
        } else {
            let (name, value) = str::from_utf8(line).ok()?.split_once('=')?;
            self.settings.insert(name, value);
        }
        Some(())
    }

    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name).copied()
    }

    pub fn context(&self, tables: &mut Tables, id: u32) -> ContextId {
        let name = self.threads.get(&id).map(|name| String::from_utf8_lossy(name));
        let name = name.unwrap_or_else(|| format!("Thread {id}").into());
        let thread = Some(tables.texts.intern(&name));
        tables.contexts.intern(Context {
            pid: self.setting("pid").and_then(|pid| pid.parse().ok()),
            thread,
            tid: Some(id.into()),
            usual_root: thread,
            ..Context::default()
        })
    }

    pub fn method(&self, id: u64) -> Option<&[u8]> {
        self.methods.get(&id).copied()
    }

    pub fn frame(&self, tables: &mut Tables, id: u64) -> Frame {
        let Some(line) = self.method(id) else {
            return tables.function(&format!("[method {id:#x}]"), FrameKind::Unknown).into();
        };
        let line = String::from_utf8_lossy(line);
        let mut fields = line.trim_end().split('\t');
        let [class, method, descriptor, file, line] = [(); 5].map(|()| fields.next().unwrap_or(""));
        let class = class.replace('/', ".");
        let site = Site { file, ..Site::default() };
        let function = Function {
            descriptor: Some(tables.texts.intern(descriptor)),
            package: Some(tables.texts.intern(class.rsplit_once('.').unwrap_or_default().0)),
            ..site.function(tables, &format!("{class}.{method}"), FrameKind::Java)
        };
        tables.functions.intern(function).at_line(line.parse().unwrap_or(0))
    }
}
