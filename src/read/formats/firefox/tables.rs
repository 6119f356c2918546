//! The JSON of a Firefox profile, as far as stacks and samples need it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess};

use crate::error::Warning;
use crate::read::build::cautions::newer_version;
use crate::read::input::json::{self, Column, Members, Object, Scalar, Text};

/// A whole file, or one process inside a Gecko profile.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub struct Process {
    /// The old developer tools put it all in here.
    pub profile: Option<Box<Process>>,
    pub meta: Meta,
    pub libs: Vec<Library>,
    pub threads: Vec<Thread>,
    pub processes: Vec<Process>,
    /// The tables that later versions share among the threads.
    pub shared: Thread,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    /// Milliseconds since 1970.
    pub start_time: Scalar,
    pub product: Scalar,
    pub sample_units: Units,
    /// That of the Gecko format, and that of the processed one.
    version: Scalar,
    preprocessed_profile_version: Scalar,
}

impl Meta {
    pub fn caution(&self) -> Option<Warning> {
        let (format, version, newest) = match self.preprocessed_profile_version.whole() {
            Some(version) => ("the Firefox Profiler's processed format", version, 75),
            None => ("the Gecko profile format", self.version.whole()?, 36),
        };
        (version > newest).then(|| newer_version(format, version, newest))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Units {
    pub time: Scalar,
    #[serde(rename = "threadCPUDelta")]
    pub cpu: Scalar,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Library {
    pub name: Option<Text>,
    pub path: Option<Text>,
    /// For ELF, the build id.
    #[cfg(feature = "native")]
    pub code_id: Option<Text>,
    /// Only a Gecko profile has the addresses at which it was loaded.
    pub start: Scalar,
    pub end: Scalar,
}

impl Library {
    pub fn path(&self) -> &str {
        self.path.as_ref().map_or(Text::or_empty(&self.name), |path| &path.0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Thread {
    pub name: Option<Text>,
    pub process_name: Option<Text>,
    pub pid: Scalar,
    pub tid: Scalar,
    pub samples: Table,
    pub stack_table: Option<Table>,
    pub frame_table: Table,
    pub func_table: Option<Table>,
    pub resource_table: Table,
    pub sources: Table,
    #[serde(alias = "stringTable")]
    pub string_array: Option<Vec<Text>>,
}

/// Columns of numbers. A processed profile has an array for each, and a Gecko profile has rows in
/// `data`, with the place of each column in `schema`.
#[derive(Default)]
pub struct Table {
    named: BTreeMap<String, Column>,
    schema: BTreeMap<String, usize>,
    placed: Vec<Column>,
    pub weight_type: Scalar,
}

/// No table has nearly as many, and every row costs a cell in each.
const MAX_COLUMNS: usize = 32;

impl Table {
    pub fn get(&self, name: &str) -> Option<&Column> {
        self.named.get(name).or_else(|| self.placed.get(*self.schema.get(name)?))
    }

    /// The cells of a column, and then nulls without end.
    pub fn cells(&self, name: &str) -> impl Iterator<Item = Option<f64>> + use<'_> {
        let mut cells = self.get(name).map(Column::iter).unwrap_or_default();
        std::iter::repeat_with(move || cells.next().flatten())
    }

    /// The same as indices. For none, some columns have null and others -1.
    pub fn indices(&self, name: &str) -> impl Iterator<Item = Option<usize>> + use<'_> {
        self.cells(name).map(|cell| cell.filter(|&index| index >= 0.0).map(|index| index as usize))
    }

    /// The same for a column that, in a table with `flags`, only holds where this one is set.
    pub fn indices_if(
        &self,
        name: &str,
        flag: usize,
    ) -> impl Iterator<Item = Option<usize>> + use<'_> {
        let cells = self.indices(name).zip(self.indices("flags"));
        cells.map(move |(cell, flags)| cell.filter(|_| flags.is_none_or(|flags| flags & flag != 0)))
    }

    /// For each row, whether it has this flag, or in an older table a value above 0 in this column.
    pub fn is_set(&self, name: &str, flag: usize) -> impl Iterator<Item = bool> + use<'_> {
        let cells = self.indices(name).zip(self.indices("flags"));
        cells.map(move |(cell, flags)| flags.map_or(cell > Some(0), |flags| flags & flag != 0))
    }

    pub fn length(&self, column: &str) -> usize {
        self.get(column).map_or(0, Column::len)
    }

    /// A row leaves out the nulls at its end.
    fn add_row(&mut self, row: &[Scalar]) {
        let rows = self.placed.first().map_or(0, Column::len);
        while self.placed.len() < row.len().clamp(1, MAX_COLUMNS) {
            let mut column = Column::default();
            (0..rows).for_each(|_| column.push(None));
            self.placed.push(column);
        }
        for (place, column) in self.placed.iter_mut().enumerate() {
            column.push(row.get(place).and_then(Scalar::real));
        }
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let mut table = Self::default();
        Object(&mut table).deserialize(parser).map(|()| table)
    }
}

/// The columns of a processed profile that matter.
const COLUMNS: &[&str] = &[
    "address",
    "fileName",
    "filename",
    "flags",
    "frame",
    "func",
    "inlineDepth",
    "isJS",
    "lib",
    "line",
    "lineNumber",
    "columnNumber",
    "name",
    "prefix",
    "prefixOffset",
    "resource",
    "source",
    "stack",
    "threadCPUDelta",
    "time",
    "timeDeltas",
    "weight",
];

impl Members for Table {
    fn member<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<(), A::Error> {
        match key {
            "schema" => self.schema = map.next_value()?,
            "data" => map.next_value_seed(json::each(|row: Vec<Scalar>| self.add_row(&row)))?,
            "weightType" => self.weight_type = map.next_value()?,
            _ if COLUMNS.contains(&key) => {
                self.named.extend(map.next_value::<Option<Column>>()?.map(|c| (key.to_owned(), c)));
            }
            _ => json::skip(map)?,
        }
        Ok(())
    }
}
