//! The home folders in paths, which give away the names of users.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// It may be anywhere, but one as short as `/` or `/tmp` names nobody.
static OUR_HOME: LazyLock<Option<String>> = LazyLock::new(|| {
    let home = std::env::home_dir().filter(|home| home.components().count() > 2)?;
    Some(home.to_str()?.trim_end_matches(['/', '\\']).to_owned())
});

/// What comes before a path, then a home folder, then a separator. Projects have folders called
/// `home` and `users` too, so one counts only at the root of a file system or of a usual mount.
static HOME: LazyLock<Regex> = LazyLock::new(|| {
    let ours = OUR_HOME.as_deref().map(|home| regex::escape(home) + "|");
    let mount = "(?:/(?:var|usr|export|data|nfs|net|mnt|host|gpfs|lustre)[0-9]*)?";
    let home = r"[/\\]home[/\\][^/\\:\s]+(?: [^/\\:\s()\[]+)?";
    let drive =
        r"/mnt/[a-z]|(?:/cygdrive)?/[a-z]|/?[A-Za-z](?::|%3[Aa])|(?:/System)?/Volumes/[^/]+";
    let name = r"[/\\]+[^/\\:\n]+";
    let users =
        format!(r"(?:{drive})?(?:/|\\+)Users{name}|(?:/mnt/[a-z]|/?[A-Za-z]:)?[/\\]users{name}");
    let start = r#"^|file://|\?\\|[\s(\[<=:,@"'`]"#;
    let root =
        r"://|/@fs|//vscode-app|/proc/[^/]+/root|\.\./\.\.|wsl(?:\$|\.localhost)[/\\][^/\\]+";
    let ours = ours.unwrap_or_default();
    let pattern = format!(
        r"(?:(?:{start})({ours}{mount}{home}|(?:/var)?/root|{users})|(?:{root})({ours}{home}|(?:{drive})?/Users{name}))[/\\]"
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// A quick test that most texts fail, so that most runs never compile the pattern.
pub fn may_be_in(text: &str) -> bool {
    let parts = ["/home/", "\\home\\", "/root/", "sers/", "sers\\"];
    memchr::memchr2(b'/', b'\\', text.as_bytes()).is_some()
        && parts.into_iter().chain(OUR_HOME.as_deref()).any(|part| text.contains(part))
}

/// Where a text has home folders. A route such as `GET /home/cart/items` is no path of a file.
fn homes_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let candidates = may_be_in(text).then(|| HOME.captures_iter(text));
    let homes =
        candidates.into_iter().flatten().filter_map(|it| Some(it.get(1).or(it.get(2))?.range()));
    homes.filter(|home| {
        let is_file = home.start == 0 || text[home.end..].contains('.') && !text.contains(" HTTP/");
        let follows_method = text[..home.start].strip_suffix(' ').is_some_and(is_http_method);
        is_file || !follows_method
    })
}

fn is_http_method(word: &str) -> bool {
    ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"].iter().any(|method| word.ends_with(method))
}

/// The part of a path below the home folder that it starts with, which may be spelt `~`.
pub fn below_home(path: &str) -> Option<&str> {
    let end = match path.starts_with('~') {
        true => path.find(['/', '\\'])?,
        false => homes_in(path).next()?.end,
    };
    Some(&path[end + 1..])
}

/// The distinct home folders of some texts. The first is spelt `~` and the next `~2`, so that two
/// files never become one.
pub struct Homes(Vec<String>);

impl Homes {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let homes = texts.into_iter().flat_map(|text| homes_in(text).map(|home| &text[home]));
        Self(BTreeSet::from_iter(homes).into_iter().map(str::to_owned).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn conceal<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut concealed, mut copied) = (String::new(), 0);
        for home in homes_in(text) {
            // After a folder, as in `/@fs/~`, the separator stays.
            let is_inner = text[..home.start].ends_with(|c: char| c.is_alphanumeric() || c == '.');
            let has_separator = is_inner && text[home.start..].starts_with(['/', '\\']);
            concealed.extend([&text[copied..home.start + usize::from(has_separator)], "~"]);
            if let Ok(index @ 1..) =
                self.0.binary_search_by(|it| it.as_str().cmp(&text[home.clone()]))
            {
                concealed += &(index + 1).to_string();
            }
            copied = home.end;
        }
        if copied == 0 { text.into() } else { (concealed + &text[copied..]).into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_home_is_concealed_and_nothing_else() {
        for (text, expected) in [
            ("/home/dev/app/main.py", "~/app/main.py"),
            ("run (/Users/dev one/app.js:3)", "run (~/app.js:3)"),
            (r"C:\Users\dev\app.exe", r"~\app.exe"),
            ("file:///C:/Users/dev/a.js", "file://~/a.js"),
            ("LazyCompile:*f /root/a.js:1", "LazyCompile:*f ~/a.js:1"),
            ("http://localhost:5173/@fs/home/dev/a.ts", "http://localhost:5173/@fs/~/a.ts"),
            ("http://localhost:5173/@fs/C:/Users/dev/a.ts", "http://localhost:5173/@fs/~/a.ts"),
            ("webpack:///home/dev/a.js", "webpack://~/a.js"),
            ("file:///c%3A/Users/dev/a.js", "file://~/a.js"),
            ("/proc/12/root/home/dev/a.so", "/proc/12/root/~/a.so"),
            ("../../../home/dev/a.c", "../../../~/a.c"),
            (r"\\wsl$\Ubuntu\home\dev\a.py", r"\\wsl$\Ubuntu\~\a.py"),
            (r"\\?\C:\Users\dev\a.rs", r"\\?\~\a.rs"),
            ("/c/Users/dev/a.c", "~/a.c"),
            ("/cygdrive/c/Users/dev/a.c", "~/a.c"),
            ("/Volumes/Data/Users/dev/a.c", "~/a.c"),
            ("/data/home/dev/a.c", "~/a.c"),
            ("/nfs/home/dev/a.c", "~/a.c"),
            ("f (/home/dev one/a.py:1)", "f (~/a.py:1)"),
        ] {
            assert_eq!(Homes::of([text]).conceal(text), expected);
        }
        for text in [
            "com/home/shop/Cart.total",
            "https://shop.test/home/cart/a.js",
            "https://home/cart/a.js",
            "GET /users/7/orders",
            "GET /home/cart HTTP/1.1",
            "/srv/app/src/pages/home/parts/index.js",
            "/app/home/views/a.py",
            "../home/parts/a.js",
            "../../users/models/a.py",
            "webpack:///./home/parts/a.js",
        ] {
            assert_eq!(Homes::of([text]).conceal(text), text);
        }
    }
}
