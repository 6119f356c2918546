//! What tells our own exports in speedscope's format from recordings.

pub const EXPORT_START: &str = r#"{"exporter":"flamesmith","#;
