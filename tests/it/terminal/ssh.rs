//! The manual's recipe for a shared account, against a real OpenSSH server on loopback.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use rustix::process::Signal;

use super::pty::Pty;
use super::{PROGRAM, command, eventually};
use crate::lab::{ASSIGNMENT, assigned, grade, solution_of};
use crate::support::Sandbox;

struct Server {
    process: Child,
    client_arguments: Vec<String>,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Server {
    fn start(sandbox: &Sandbox) -> Self {
        let folder = sandbox.path().display();
        for key in ["host", "client"] {
            let mut generate = Command::new("ssh-keygen");
            generate.args([
                "-q",
                "-t",
                "ed25519",
                "-N",
                "",
                "-f",
                &format!("{folder}/{key}"),
            ]);
            assert!(generate.status().unwrap().success());
        }
        let public = |key| fs::read_to_string(sandbox.path().join(key)).unwrap();
        let forced = format!(
            "FSMTUTOR_DATA={folder}/data {PROGRAM} --locked --profile one \
             --assignment {folder}/{ASSIGNMENT} --hand-in-to {folder}/in"
        );
        sandbox.write(
            "keys",
            format!("restrict,pty,command=\"{forced}\" {}", public("client.pub")),
        );
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        sandbox.write(
            "known",
            format!("[127.0.0.1]:{port} {}", public("host.pub")),
        );
        let settings = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/keys\n\
             PidFile none\nStrictModes no\nUsePAM yes\nAuthenticationMethods publickey\n"
        );
        sandbox.write("sshd_config", settings);
        let mut server = Command::new("/usr/sbin/sshd");
        server.args(["-D", "-f", &format!("{folder}/sshd_config")]);
        let client = format!(
            "-F /dev/null -p {port} -i {folder}/client -o IdentitiesOnly=yes -o BatchMode=yes \
             -o UserKnownHostsFile={folder}/known 127.0.0.1"
        );
        let server = Self {
            process: server.spawn().unwrap(),
            client_arguments: client.split(' ').map(str::to_owned).collect(),
        };
        eventually("sshd listens", || {
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        server
    }

    fn log_in(&self, sandbox: &Sandbox) -> Pty {
        let mut ssh = command(sandbox, "ssh", &[]);
        ssh.args(&self.client_arguments);
        Pty::start(ssh)
    }

    fn ask(&self, request: &str, input: Stdio) -> std::process::Output {
        let mut ssh = Command::new("ssh");
        ssh.args(&self.client_arguments)
            .arg(request)
            .stdin(input)
            .output()
            .unwrap()
    }
}

fn tutor_runs(sandbox: &Sandbox) -> bool {
    let folder = format!("{}/in", sandbox.path().display());
    let processes = fs::read_dir("/proc").unwrap().flatten();
    let mut lines = processes.filter_map(|process| fs::read(process.path().join("cmdline")).ok());
    lines.any(|line| String::from_utf8_lossy(&line).contains(&folder))
}

#[test]
#[ignore = "needs OpenSSH's server; .ci/run installs it and runs this"]
fn a_dropped_connection_loses_nothing_and_leaves_no_process() {
    let sandbox = assigned(&["steer-to-state"]);
    let server = Server::start(&sandbox);
    let mut session = server.log_in(&sandbox);
    session
        .expect("hand in")
        .send("\r")
        .expect("Give inputs")
        .send("a b a b")
        .expect("> a b a b");
    assert!(tutor_runs(&sandbox));
    session.signal(Signal::KILL).wait();
    eventually("the tutor ends", || !tutor_runs(&sandbox));

    let mut session = server.log_in(&sandbox);
    assert_eq!(
        session
            .expect("> a b a b")
            .send("\x03")
            .expect("not handed in")
            .send("\x03")
            .wait(),
        0
    );
    assert!(!tutor_runs(&sandbox));

    let refused = server.ask("cat keys", Stdio::null());
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(2), 0));
    sandbox.write("mine.txt", solution_of(&sandbox, "one"));
    let mine = fs::File::open(sandbox.path().join("mine.txt")).unwrap();
    assert!(server.ask("hand-in", mine.into()).status.success());
    assert_eq!(grade(&sandbox)["one"]["score"], 1.0);
}
