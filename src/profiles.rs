//! The built-in profiles, embedded in both programs.

macro_rules! embedded {
    ($($folder:literal $name:literal),+) => {
        &[$(($name, include_str!(concat!("../kit/profiles/", $folder, $name, ".yaml")))),+]
    };
}

pub(crate) const BUILT_IN: &[(&str, &str)] = embedded![
    "" "creative", "" "developer", "" "engineer", "" "humanist", "" "researcher", "" "translator",
    "common/" "collaboration", "common/" "infrastructure", "common/" "initialization",
    "common/" "memory", "common/" "monitoring", "common/" "temporal"
];
