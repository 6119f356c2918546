//! Python, JavaScript, Ruby and other scripts, which are known by their files.

use std::borrow::Cow;

use super::{Clues, Project, Provenance, Words, paths};
use crate::model::Origin;
use crate::names::home::below_home;

/// py-spy leaves out the folder of the standard library, and that of installed packages too.
static PYTHON_STANDARD: Words = Words::new(
    "_collections_abc _strptime _weakrefset abc argparse ast asyncio base64 bisect bz2 cProfile calendar codecs
     collections concurrent configparser contextlib contextvars copy copyreg csv ctypes dataclasses datetime
     decimal difflib dis email encodings enum fnmatch fractions functools genericpath gettext glob gzip hashlib
     heapq hmac html http importlib inspect io ipaddress json linecache locale logging lzma mimetypes
     multiprocessing numbers operator os pathlib pickle pkgutil platform posixpath pprint queue random re
     reprlib runpy sched selectors shlex shutil signal site socket socketserver sqlite3 sre_compile sre_parse
     ssl statistics string struct subprocess sysconfig tarfile tempfile textwrap threading timeit token tokenize
     traceback types typing unittest urllib uuid warnings weakref wsgiref xml zipfile zipimport zoneinfo",
);
static PYTHON_LIBRARIES: Words = Words::new(
    "PIL _pytest aiohttp anyio attr boto3 botocore celery click cryptography django fastapi flask grpc gunicorn
     httpx jinja2 lxml markdown matplotlib numpy pandas pluggy psycopg psycopg2 pydantic pygments pytest redis
     requests scipy sklearn sqlalchemy starlette tensorflow torch transformers urllib3 uvicorn werkzeug yaml",
);

/// Python's file for the code of `-c` and `exec`. Beside real files, it is what the standard library has
/// generated to start a worker, or for a data class.
const EVALUATED: &str = "<string>";

pub fn is_own_file(file: &str) -> bool {
    file != EVALUATED && installed(file).is_none()
}

pub fn provenance<'a>(Clues { file, .. }: Clues<'a>, project: &Project) -> Provenance<'a> {
    if file.is_empty() || file == "(unknown)" {
        // Beside functions that have a file, one with none is the engine's own.
        let (package, origin) = if project.has_script_files {
            ("built-in", Origin::Platform)
        } else {
            ("", Origin::Own)
        };
        return Provenance::managed(package, origin);
    }
    if let Some((package, origin)) = installed(file) {
        return Provenance::managed(package, origin);
    }
    if file == EVALUATED && project.has_own_scripts {
        return Provenance::managed("built-in", Origin::Platform);
    }
    let within =
        project.script_root.as_ref().and_then(|root| file.strip_prefix(root)).unwrap_or(file);
    // A package is never named after a user.
    let within = below_home(file).filter(|below| below.len() < within.len()).unwrap_or(within);
    let package = within.rfind(['/', '\\']).map_or(within, |slash| &within[..slash]);
    let package: Cow<str> = match package.trim_start_matches("./") {
        folder if file.ends_with(".py") && folder.len() < within.len() => {
            folder.replace(['/', '\\'], ".").into()
        }
        package => package.into(),
    };
    Provenance::managed(package, Origin::Own)
}

/// Shortens the folder that the user's scripts have in common until it holds this one too.
pub fn widen_root(root: &mut Option<String>, file: &str) {
    let Some(slash) = file.rfind(['/', '\\']).filter(|_| is_whole(file)) else {
        return;
    };
    let root = root.get_or_insert_with(|| file[..=slash].to_owned());
    while !file.starts_with(&**root) {
        root.pop();
        root.truncate(root.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    }
}

fn is_whole(path: &str) -> bool {
    path.starts_with(['/', '\\', '~']) || path.contains(':')
}

/// The package and origin of a file that is not the user's.
fn installed(file: &str) -> Option<(Cow<'_, str>, Origin)> {
    let platform = |package| Some((Cow::Borrowed(package), Origin::Platform));
    if let Some(name) = file.strip_prefix("<frozen ") {
        return platform(name.split(['.', '>']).next().unwrap_or(name));
    }
    if file.starts_with("node:") || file.starts_with("ext:") {
        return platform(file.split('/').next().unwrap_or(file));
    }
    if file.starts_with("<internal:") {
        return platform("built-in");
    }
    // Python loads it before the program, and `--record` has one.
    if paths::parts(file).next_back() == Some("sitecustomize.py") {
        return platform("site");
    }
    if let Some(mut parts) = paths::borrowed_from(file) {
        let first = parts.next()?;
        let package =
            match parts.next().filter(|_| first.starts_with('@') || file.ends_with(".php")) {
                Some(second) => format!("{first}/{second}").into(),
                None => stem(paths::without_version(first)).into(),
            };
        return Some((package, Origin::Dependency));
    }
    if let Some(module) = in_standard_folder(file) {
        return platform(stem(module));
    }
    let first =
        stem(paths::parts(file).next().filter(|_| file.ends_with(".py") && !is_whole(file))?);
    match (PYTHON_STANDARD.has(first), PYTHON_LIBRARIES.has(first)) {
        (true, _) => platform(first),
        (_, true) => Some((first.into(), Origin::Dependency)),
        _ => None,
    }
}

/// What follows `lib/python3.12`, `Python312\Lib` or `lib/ruby/3.3.0`.
fn in_standard_folder(file: &str) -> Option<&str> {
    let parts = Vec::from_iter(paths::parts(file));
    let is_versioned = |part: &str, name| {
        part.to_ascii_lowercase()
            .strip_prefix(name)
            .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    };
    let found = parts.windows(3).find(|it| {
        it[0].starts_with("lib") && is_versioned(it[1], "python")
            || is_versioned(it[0], "python") && it[1] == "Lib"
            || it[0] == "ruby" && is_versioned(it[1], "")
    });
    Some(found?[2])
}

fn stem(name: &str) -> &str {
    [".py", ".rb"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}
