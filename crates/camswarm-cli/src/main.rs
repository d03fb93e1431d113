//! The `camswarm` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    camswarm_cli::command(&std::env::args_os().collect::<Vec<_>>()).into()
}
