//! What an output needs of a profile. Reading and arranging leave out the rest.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Needs {
    /// The order of the samples, if a flame chart is asked for.
    pub chart: bool,
    /// The time of each sample, whenever the recording has it.
    pub timeline: bool,
    /// The addresses of code that has no symbol, to list it apart.
    pub addresses: bool,
    /// The instructions of functions, if they are asked for.
    pub machine_code: bool,
    /// The other metrics beside the chosen one.
    pub all_metrics: bool,
    /// The labels that a program has put on its samples.
    pub labels: bool,
    /// The default root, leaf and grouping as frames. An export stores them for its reader instead.
    pub defaults: bool,
    /// Names that stay apart by the addresses and tiers in them, as they do for other tools.
    pub recorded_spellings: bool,
    /// Bottom-up, stacks that start at the focus, because no zoom can get there later.
    pub callers_of_focus: bool,
    /// The frames after `--` as a waker's, if the palette tells those apart.
    pub wakers: bool,
    /// Each stack only once. Merging a tree does not mind repeats.
    pub distinct_stacks: bool,
}

impl Needs {
    /// Those of an output that shows the sums of one metric.
    pub const SUMS: Self = Self {
        chart: false,
        timeline: false,
        addresses: false,
        machine_code: false,
        all_metrics: false,
        labels: false,
        defaults: true,
        recorded_spellings: false,
        callers_of_focus: false,
        wakers: false,
        distinct_stacks: true,
    };

    /// Those of a picture.
    pub const PICTURE: Self =
        Self { chart: true, wakers: true, distinct_stacks: false, ..Self::SUMS };

    /// What either of two outputs needs.
    pub fn and(self, other: Self) -> Self {
        Self {
            chart: self.chart || other.chart,
            timeline: self.timeline || other.timeline,
            addresses: self.addresses || other.addresses,
            machine_code: self.machine_code || other.machine_code,
            all_metrics: self.all_metrics || other.all_metrics,
            labels: self.labels || other.labels,
            defaults: self.defaults || other.defaults,
            recorded_spellings: self.recorded_spellings || other.recorded_spellings,
            callers_of_focus: self.callers_of_focus || other.callers_of_focus,
            wakers: self.wakers || other.wakers,
            distinct_stacks: self.distinct_stacks || other.distinct_stacks,
        }
    }
}
