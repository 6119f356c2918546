//! A table of named addresses.

use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone)]
struct Symbol {
    start: u64,
    end: u64,
    /// Whether the end is only as far as it could go, for want of a size.
    is_open: bool,
    /// Among the names of one address, a higher one is preferred.
    binding: u8,
    name: Box<str>,
}

/// Symbols are added in any order, and can be found once the table is sealed.
#[derive(Clone, Default)]
pub struct SymbolTable {
    symbols: Vec<Symbol>,
}

impl SymbolTable {
    /// Adds a symbol. `binding` is 0 for a weak one, 1 for a local one and 2 for a global one.
    pub fn add(&mut self, start: u64, size: u64, binding: u8, name: &str) {
        self.symbols.push(Symbol {
            start,
            end: start.saturating_add(size),
            is_open: false,
            binding,
            name: name.into(),
        });
    }

    /// Adds a symbol of unknown size, which runs to the next one but not past `limit`.
    pub fn add_open(&mut self, start: u64, limit: u64, binding: u8, name: &str) {
        self.symbols.push(Symbol { start, end: limit, is_open: true, binding, name: name.into() });
    }

    /// Keeps one name per address: the one that perf would show.
    pub fn sealed(mut self) -> Self {
        let preference = |symbol: &Symbol| {
            let underscores = symbol.name.bytes().take_while(|&byte| byte == b'_').count();
            (symbol.is_open, Reverse(symbol.binding), underscores, Reverse(symbol.name.len()))
        };
        self.symbols
            .sort_by(|a, b| a.start.cmp(&b.start).then_with(|| preference(a).cmp(&preference(b))));
        self.symbols.dedup_by_key(|symbol| symbol.start);
        // A label inside a function must not take the rest of it.
        let mut covered = 0;
        self.symbols.retain(|symbol| {
            let is_inside = symbol.is_open && symbol.start < covered;
            covered = if symbol.is_open { covered } else { symbol.end };
            !is_inside
        });
        self
    }

    pub fn find(&self, address: u64) -> Option<&str> {
        self.find_with_range(address).map(|(name, _)| name)
    }

    /// The name at an address, and all the addresses that have it.
    pub fn find_with_range(&self, address: u64) -> Option<(&str, Range<u64>)> {
        let (before, after) =
            self.symbols.split_at(self.symbols.partition_point(|symbol| symbol.start <= address));
        let symbol = before.last().filter(|symbol| address < symbol.end)?;
        Some((
            &symbol.name,
            symbol.start..after.first().map_or(symbol.end, |next| next.start.min(symbol.end)),
        ))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.symbols.iter().map(|symbol| &*symbol.name)
    }

    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty()
    }
}
