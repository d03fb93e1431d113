//! What the server of `camswarm watch` answers, and to whom. The page is tested in `page/tests`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const SCENE: &str = "run.duration = 1\ncamera = [{ name = 'c', body.type = 'orbit' }]";

fn watch(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_camswarm"));
    command.arg("watch").args(arguments).current_dir(folder);
    command
}

struct Server {
    child: Child,
    /// Such as `127.0.0.1:7350`.
    address: String,
    folder: TempDir,
}

impl Server {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
        let mut command = watch(&folder, &["scene.toml", "--port", "0"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let said = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { address: said.split('/').nth(2).unwrap().to_owned(), child, folder }
    }

    fn status_of(&self, request: &str, headers: &str) -> u16 {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.split(' ').nth(1).unwrap().parse().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn it_answers_only_its_own_page_and_host_name() {
    let server = Server::start();
    let (address, port) = (&server.address, server.address.strip_prefix("127.0.0.1:").unwrap());
    let own = format!("Host: {address}");
    for (headers, status) in [
        (own.clone(), 200),
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\nSec-Fetch-Site: same-origin"), 200),
        (format!("Host: rebound.example:{port}"), 403),
        (format!("Host: localhost.example:{port}"), 403),
        ("Accept: */*".to_owned(), 403),
        (format!("{own}\r\nOrigin: http://elsewhere.example"), 403),
        (format!("{own}\r\nOrigin: null"), 403),
        (format!("{own}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("{own}\r\nSec-Fetch-Site: cross-site"), 403),
        (format!("{own}\r\nSec-Fetch-Site: same-site"), 403),
    ] {
        for request in ["GET /run", "GET /run/0", "GET /status"] {
            assert_eq!(server.status_of(request, &headers), status, "{request} with {headers}");
        }
    }
    assert_eq!(server.status_of("GET /", &format!("{own}\r\nSec-Fetch-Site: cross-site")), 200);
    assert_eq!(server.status_of("GET /", "Host: rebound.example"), 403);
}

#[test]
fn it_serves_no_file_and_takes_no_change() {
    let server = Server::start();
    let own = format!("Host: {}", server.address);
    for path in ["/scene.toml", "/../scene.toml", "/run/../scene.toml", "/run/-1", "/run/99999999999"] {
        assert_eq!(server.status_of(&format!("GET {path}"), &own), 404, "{path}");
    }
    assert_eq!(server.status_of("POST /run", &own), 405);
}

#[test]
fn a_missing_scene_and_a_port_in_use_are_refused_by_name() {
    let server = Server::start();
    let port = server.address.rsplit(':').next().unwrap();
    for (arguments, code, named) in [
        (&["sceen.toml"][..], 1, "cannot read sceen.toml".to_owned()),
        (&["scene.toml", "--port", port], 1, format!("cannot serve on port {port}")),
        (&[], 2, "SCENE".to_owned()),
    ] {
        let done = watch(&server.folder, arguments).output().unwrap();
        let said = String::from_utf8_lossy(&done.stderr);
        assert!(done.status.code() == Some(code) && said.contains(&named), "{said}");
    }
}
