//! The shipped effects, for `init` and for playing where there is no folder.

macro_rules! embed {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../effects/", $name, ".ron")))),+]
    };
}

/// Each effect's name and text.
pub const EFFECTS: [(&str, &str); 5] = embed!("explosion", "sparks", "fire", "dust", "snow");
