//! The built-in profiles, embedded in both programs.

use memkit_core::BuiltInProfile;

/// The profile `$name`, from `$folder` under `kit/`.
macro_rules! embedded {
    ($folder:literal, $name:literal) => {
        BuiltInProfile {
            name: $name,
            yaml: include_str!(concat!("../kit/", $folder, "/", $name, ".yaml")),
        }
    };
}

pub(crate) const BUILT_IN: &[BuiltInProfile] = &[
    embedded!("profiles", "creative"),
    embedded!("profiles", "developer"),
    embedded!("profiles", "engineer"),
    embedded!("profiles", "humanist"),
    embedded!("profiles", "researcher"),
    embedded!("profiles", "translator"),
    embedded!("profiles/common", "collaboration"),
    embedded!("profiles/common", "infrastructure"),
    embedded!("profiles/common", "initialization"),
    embedded!("profiles/common", "memory"),
    embedded!("profiles/common", "monitoring"),
    embedded!("profiles/common", "temporal"),
];
