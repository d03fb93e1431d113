//! Control characters from names and paths.

use crate::{Folder, SCENE};

#[test]
fn no_message_or_summary_has_a_control_character() {
    let folder = Folder::with_scene(&SCENE.replace("activate = \"=near\"", "activate = \"\u{9b}2J\\u001b\""));
    folder.write("odd\u{1b}[2J\u{7}\n.toml", SCENE);
    folder.write("walk.csv", "time,id,x,y,\u{1b}[2J\n0,\u{9b}a,0,0,0\n1,\u{9b}a,oops\u{7},0,0\n");
    for script in [
        "check scene.toml",
        "check odd*",
        "run odd* --poses \"$ODD\"",
        "run odd* --poses \"none/$ODD\"",
        "run odd* --resume \"$ODD\"",
        "run \"none$ODD\"",
        "inspect walk.csv",
        "inspect \"none$ODD\"",
        "run --views \"$ODD\"",
        "run \"--$ODD\"",
        "\"$ODD\"",
    ] {
        let done =
            folder.shell(&format!("\"$C\" {script} 2>&1")).env("ODD", "x\u{1b}]0;y\u{7}\r\u{9b}").output().unwrap();
        let said = String::from_utf8(done.stdout).unwrap();
        assert!(!said.is_empty() && !said.contains(|it: char| it.is_control() && it != '\n'), "{script}: {said:?}");
        assert!(!said.contains("\n.toml"), "{said:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn rows_are_exact_in_a_pipe_and_harmless_on_a_terminal() {
    let folder = Folder::with_scene(&SCENE.replace("fans", "a\\u001b[2J"));
    assert!(folder.succeed("run --poses -").contains("a\u{1b}[2J"));
    let seen = folder.succeed("script -qec '\"$C\" run scene.toml --until 0 --poses -' /dev/null");
    assert!(seen.contains("a\\u001b[2J") && !seen.contains("\u{1b}[2J"), "{seen:?}");
}
