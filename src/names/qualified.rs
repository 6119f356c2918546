//! Names whose punctuation tells their language: .NET, Erlang and Elixir, and PHP.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    DotNet,
    Beam,
    Php,
}

/// The parts of such a name. All else in it is detail, such as an assembly or an arity.
#[derive(Debug)]
pub struct Qualified {
    pub language: Language,
    /// Its namespaces, and then its class or module.
    pub owner: Range<usize>,
    pub function: Range<usize>,
}

/// Each has a group for the owner, and one for the function.
static SPELLINGS: LazyLock<[(Language, Regex); 4]> = LazyLock::new(|| {
    [
        // dotnet-trace: Shop!Shop.Cart`1[System.Int32].Total(int32)
        (Language::DotNet, r"^[A-Za-z][\w.-]*!([^(]*[^(.])\.(\.?[^.(\[\]]+)(?:[(\[].*)?$"),
        // The runtime's perf map: instance int32 [Shop] Shop.Cart::Total(int32)[OptimizedTier1]
        (Language::DotNet, r"^[^:]*\[[A-Za-z][\w.-]*\] ([^ :]+)::([^(]+)"),
        // $'Elixir.Shop.Cart':total/1, lists:foldl/3 and Shop.Cart.total/1
        (
            Language::Beam,
            r"^\$?'?(?:Elixir\.)?([A-Za-z][\w.]*)'?[:.]('[^']*'|-\S*-|[a-z_][\w?!]*)/\d+$",
        ),
        // App\Shop\Cart::total, App\Shop\Cart->total and App\Shop\total
        (Language::Php, r"^\\?(\w+(?:\\\w+)*)(?:::|->|\\)(\w+|\{closure.*\})$"),
    ]
    .map(|(language, pattern)| (language, Regex::new(pattern).expect("the pattern is valid")))
});

impl Qualified {
    pub fn of(name: &str) -> Option<Self> {
        let has_arity = || name.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('/');
        // Most names are passed by with one scan.
        let language = match memchr::memchr3(b'!', b']', b'\\', name.as_bytes()) {
            _ if has_arity() => Language::Beam,
            None => return None,
            Some(at) if name.as_bytes()[at] == b'\\' => Language::Php,
            Some(_) if name.contains('!') || name.contains("] ") => Language::DotNet,
            Some(_) => return None,
        };
        let mut spellings = SPELLINGS.iter().filter(|(known, _)| *known == language);
        let parts = spellings.find_map(|(_, spelling)| spelling.captures(name))?;
        Some(Self { language, owner: parts.get(1)?.range(), function: parts.get(2)?.range() })
    }

    /// What stands between two levels of the owner.
    pub fn separator(&self) -> &'static str {
        if self.language == Language::Php { "\\" } else { "." }
    }
}
