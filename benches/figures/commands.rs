//! The command line, from start to exit.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::files::EXPLOSION;
use crate::{milliseconds, timed};

const PEX: &str = r#"<particleEmitterConfig>
    <texture name="glow.png"/><maxParticles value="500"/><particleLifeSpan value="2"/>
    <speed value="90"/><angle value="270"/><angleVariance value="15"/>
    <startParticleSize value="70"/><finishParticleSize value="10"/>
    <startColor red="1" green="0.3" alpha="0.6"/><finishColor red="1"/>
    <blendFuncSource value="770"/><blendFuncDestination value="1"/>
</particleEmitterConfig>"#;

pub fn run() {
    println!("Commands");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let write = |path: &str, contents: &[u8]| {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(path, contents))
            .expect("a writable folder");
    };
    (0..1000).for_each(|file| write(&format!("many/{file}.ron"), EXPLOSION.as_bytes()));
    write("fire.pex", PEX.as_bytes());
    write("glow.png", &crate::glow_png(64));
    for line in [
        "init",
        "check effects",
        "check many",
        "import fire.pex -o imported",
        "simulate effects/fire.ron --time 10",
        "render effects/fire.ron -o a.png --time 1",
        "render effects/fire.ron -o a.png --sheet",
        "render effects/fire.ron -o a.gif",
        "render effects/rain.ron -o a.gif",
        "render effects/rain.ron -o a.apng",
        "render imported/fire.ron -o a.gif",
    ] {
        let (median, _) = milliseconds(3, |_| timed(|| emberfx(folder.path(), line)));
        println!("  {line:>44}: {median:.0} ms");
    }
}

fn emberfx(folder: &Path, line: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_emberfx"));
    command.current_dir(folder).args(line.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(command.status().is_ok_and(|status| status.success()), "{line}");
}
