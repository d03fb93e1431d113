//! Descriptors, pipes and links.

use crate::{Folder, SCENE, errors};

#[test]
fn a_descriptor_is_written_at_its_own_position() {
    let folder = Folder::with_scene(SCENE);
    let rows = folder.succeed("run --poses -");
    for (path, number) in [("/dev/fd/1", 1), ("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("link", 7)] {
        let script = format!("echo before >&{number}; run --poses {path}; echo after >&{number}");
        folder.succeed(&format!("ln -sf /dev/fd/7 link; {{ {script}; }} {number}>log"));
        assert_eq!(folder.text("log"), format!("before\n{rows}after\n"), "{path}");
    }
}

#[test]
fn a_named_pipe_and_a_dangling_link_stay_what_they_are() {
    let folder = Folder::with_scene(SCENE);
    let rows = folder.succeed("run --poses -");
    folder.succeed("mkfifo pipe; cat pipe > piped & run --poses pipe; wait; test -p pipe");
    folder
        .succeed("mkdir far; ln -s later far/next; ln -s far/next link; run --poses link; test -L link -a -L far/next");
    assert_eq!([folder.text("piped"), folder.text("far/later")], [rows.as_str(); 2]);
}

#[test]
fn a_path_that_leads_nowhere_or_to_another_output_is_refused() {
    let folder = Folder::with_scene(SCENE);
    for (script, cause) in [
        ("ln -s loop loop; run --poses loop", "loop"),
        ("run --poses first.csv --targets /dev/fd/3 3>&-", "not open"),
        ("run --poses - --targets /dev/fd/1", "are both"),
        ("run --poses - --targets log >> log", "are both"),
        ("run --poses /dev/fd/5 5>> scene.toml", "an input"),
    ] {
        let done = folder.attempt(script);
        assert!(!done.status.success() && errors(&done).contains(cause), "{script}: {}", errors(&done));
    }
    assert_eq!(folder.names(), ["log", "loop", "scene.toml"]);
    assert_eq!(folder.text("scene.toml"), SCENE);
}

#[test]
fn a_closed_pipe_leaves_the_other_outputs_whole() {
    let folder = Folder::with_scene(&SCENE.replace("count = 2", "count = 200"));
    folder.succeed("run --targets whole.csv --save whole.state");
    let done = folder.attempt("run --poses - --targets cut.csv --save cut.state | head -n 1");
    assert!(done.status.success() && errors(&done).contains("standard output is no longer read"), "{}", errors(&done));
    assert_eq!(
        ["cut.csv", "cut.state"].map(|it| folder.bytes(it)),
        ["whole.csv", "whole.state"].map(|it| folder.bytes(it))
    );
    assert!(folder.succeed("run --json --poses >(head -c 1 >/dev/null)").contains(r#""ticks":41"#));
}
