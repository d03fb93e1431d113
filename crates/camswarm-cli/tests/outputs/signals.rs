//! Signals, however many, end a run cleanly.

use std::io::{self, Read};
use std::process::{Child, Stdio};

use crate::{Folder, SCENE};

/// Starts a run that would last for days, and returns once its rows are flowing.
fn start(launcher: &str, flags: &str) -> (Folder, Child) {
    let folder = Folder::with_scene(&SCENE.replace("duration = 4", "duration = 3e8"));
    let mut command = folder.shell(&format!("exec {launcher} \"$C\" run scene.toml --poses - --targets t.csv {flags}"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    (folder, child)
}

fn send(folder: &Folder, child: &Child, signal: &str) {
    folder.succeed(&format!("kill -{signal} {}", child.id()));
}

#[test]
fn repeated_signals_save_even_if_a_reader_is_stuck() {
    let (folder, mut child) = start("", "--save run.state");
    ["TERM", "TERM", "INT"].iter().for_each(|signal| send(&folder, &child, signal));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.names(), ["run.state", "scene.toml", "t.csv"]);
    folder.succeed("run --resume run.state --until 0");
}

#[test]
fn without_saving_they_leave_no_file() {
    let (folder, mut child) = start("", "");
    ["TERM", "TERM"].iter().for_each(|signal| send(&folder, &child, signal));
    assert_eq!((child.wait().unwrap().code(), folder.names()), (Some(130), vec!["scene.toml".to_owned()]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_saves_unless_it_is_ignored() {
    let (folder, child) = start("env --default-signal=HUP", "--save run.state");
    send(&folder, &child, "HUP");
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(folder.names(), ["run.state", "scene.toml", "t.csv"]);

    // It goes on to write far more than the pipe and its own buffers hold.
    let (folder, mut child) = start("nohup", "");
    send(&folder, &child, "HUP");
    let more = io::copy(&mut child.stdout.as_mut().unwrap().take(1 << 20), &mut io::sink()).unwrap();
    send(&folder, &child, "TERM");
    child.wait_with_output().unwrap();
    assert_eq!(more, 1 << 20);
}
