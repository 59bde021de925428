//! The models that the manual names, each at one revision and with the checksums of its files.

pub(crate) struct Pinned {
    name: &'static str,
    pub revision: &'static str,
    /// The SHA-256 of each of [`files::ALL`](crate::files::ALL).
    pub checksums: [&'static str; 3],
}

const ALL: [Pinned; 2] = [
    Pinned {
        name: "sentence-transformers/all-MiniLM-L6-v2",
        revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        checksums: [
            "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        ],
    },
    Pinned {
        name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        checksums: [
            "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        ],
    },
];

pub(crate) fn named(name: &str) -> Option<&'static Pinned> {
    ALL.iter().find(|pinned| pinned.name == name)
}
