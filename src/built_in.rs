//! The shipped effects, for `init` and for playing where there is no folder.

macro_rules! embed {
    ($($path:literal),+ $(,)?) => {
        &[$(($path, include_bytes!(concat!("../effects/", $path)))),+]
    };
}

/// Each file's path within the folder, and its contents.
pub const FILES: &[(&str, &[u8])] = embed!(
    "explosion.ron",
    "sparks.ron",
    "fire.ron",
    "dust.ron",
    "snow.ron",
    "fireworks.ron",
    "rain.ron",
    "portal.ron",
    "torch.ron",
    "coins.ron",
    "muzzle_flash.ron",
    "textures/flame.png",
    "textures/coin.png",
);

pub fn registry() -> emberfx::Registry {
    emberfx::Registry::from_files(FILES.iter().copied())
}
