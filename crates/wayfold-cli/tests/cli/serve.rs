//! `wayfold serve` as a process. The server's own crate tests what it answers.

#[cfg(unix)]
use std::net::SocketAddr;

use serde_json::json;
use wayfold_server_checks::client::Client;
use wayfold_server_checks::process::Process;

use crate::folder::{Folder, Run};

#[test]
fn settings_that_are_unsafe_or_senseless_are_refused_before_the_world_is_read() {
    let folder = Folder::new();
    folder.write("empty", "\n");
    for (flags, cause) in [
        ("--host 0.0.0.0", "needs a token: set WAYFOLD_TOKEN"),
        ("--host ::", "needs a token"),
        ("--token-file empty", "the token"),
        ("--token-file absent", "absent"),
        ("--save yard.toml", ".wayfold"),
        ("--save absent/yard.wayfold", "a folder that exists"),
        ("--max-queue 0", "the limit on the queue"),
        ("--timeout 0", "the timeout"),
    ] {
        let mut command = folder.command(&format!("serve absent.toml {flags}"));
        let run = Run::of(command.env_remove("WAYFOLD_TOKEN"));
        assert!(run.status == 2 && run.errors.contains(cause), "{flags}: {run:?}");
    }
}

#[test]
fn it_answers_as_batch_does_with_its_flags_in_force() {
    let folder = Folder::new();
    folder.write("token", "sesame\n");
    let line = "serve yard.toml --port 0 --token-file token --read-only --max-batch 1";
    let (_server, address) = Process::listen(&mut folder.command(line)).unwrap();
    assert!(address.ip().is_loopback());
    let request = json!({"op": "path", "from": [-2, 0], "to": [2, 0]});
    let mut client = Client::new(address).unwrap();
    assert_eq!(client.get("/metrics").unwrap().status, 401);

    let mut client = client.with_header("Authorization", "Bearer sesame");
    let mut expected = folder.run_with_input("batch yard.toml", request.to_string()).json();
    expected["version"] = json!(0);
    assert_eq!(client.post("/v1/path", &request).unwrap().json(), expected);
    assert_eq!(client.post("/v1/batch", json!([request, request])).unwrap().status, 413);
    assert_eq!(client.post("/v1/step", json!({"dt": 1})).unwrap().status, 403);

    let again = folder.run(&format!("serve yard.toml --port {}", address.port()));
    assert!(again.status == 2 && again.errors.contains("cannot listen on"), "{again:?}");
}

#[cfg(unix)]
#[test]
fn on_sigterm_it_takes_no_more_connections_and_finishes_the_call_in_hand() {
    let folder = Folder::new();
    let mut command = folder.command("serve yard.toml --port 0 --timeout 60");
    let (mut server, address) = Process::listen(command.env_remove("WAYFOLD_TOKEN")).unwrap();
    let body = r#"{"from": [-2, 0], "to": [2, 0]}"#;
    let mut client = Client::new(address).unwrap().with_header("Expect", "100-continue");
    client.write(client.head("/v1/path", body.len())).unwrap();
    assert_eq!(client.read().unwrap().status, 100);

    signal(&server, "TERM");
    wait_until_closed(address);
    client.write(body).unwrap();
    assert_eq!(client.read().unwrap().json()["cost"], 4.0);
    drop(client);
    assert_eq!(server.0.wait().unwrap().code(), Some(0));
}

#[cfg(unix)]
pub(crate) fn signal(server: &Process, name: &str) {
    let kill = format!("kill -{name} {}", server.0.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(unix)]
pub(crate) fn wait_until_closed(address: SocketAddr) {
    while Client::new(address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}
