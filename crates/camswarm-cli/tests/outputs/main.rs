//! Nothing that a user had, or asked for, is lost. The command is driven through a shell, as scripts drive it.
#![cfg(unix)]

mod destinations;
mod gltf;
#[cfg(target_os = "linux")]
mod memory;
mod orthographic;
mod sight;
mod signals;
mod tables;
mod terminal;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

const SCENE: &str = r#"
run = { duration = 4, rate = 10 }
target = [{ name = "hero", keys = [
    { at = 0, heading_deg = 0 }, { at = 1, heading_deg = 120 }, { at = 2, heading_deg = 240 },
    { at = 3, heading_deg = 360 }, { at = 4, heading_deg = 480 },
] }]
camera = [
    { name = "wide", body.type = "orbit", lens.fov_deg = 70 },
    { name = "=near", body.type = "dynamic_orbit", lens.fov_deg = 40 },
]
default_blend.duration = 0
view = [{ name = "fans", count = 2 }]
event = [{ at = 3, activate = "=near" }]
"#;

struct Folder(TempDir);

impl Folder {
    fn with_scene(scene: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// In the script, `$C` is the command, and `run` runs the scene.
    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("bash");
        command.arg("-c").arg(format!("set -o pipefail; run() {{ \"$C\" run scene.toml \"$@\"; }}; {script}"));
        command.env("C", env!("CARGO_BIN_EXE_camswarm")).current_dir(&self.0);
        command
    }

    fn attempt(&self, script: &str) -> Output {
        self.shell(script).output().unwrap()
    }

    #[track_caller]
    fn succeed(&self, script: &str) -> String {
        let done = self.attempt(&format!("set -e; {script}"));
        assert!(done.status.success(), "{script}: {}", errors(&done));
        String::from_utf8(done.stdout).unwrap()
    }
}

fn errors(done: &Output) -> String {
    String::from_utf8_lossy(&done.stderr).into_owned()
}
