//! The manual's recipes for a shared account and for an account each, against a real OpenSSH server on loopback.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use rustix::process::Signal;

use super::class::states;
use super::pty::Pty;
use super::{PROGRAM, command, eventually};
use crate::lab::{assigned, grade, solution_of};
use crate::support::Sandbox;

struct Server {
    process: Child,
    client_arguments: Vec<String>,
}

fn as_root(arguments: &[&str]) -> Command {
    let sudo = (!rustix::process::geteuid().is_root()).then_some("sudo");
    let mut command = Command::new(sudo.unwrap_or("env"));
    command.args(arguments);
    command
}

impl Drop for Server {
    fn drop(&mut self) {
        // Through sudo the signal must come from root, and be one that sudo passes on.
        let _ = as_root(&["sh", "-c", &format!("kill {}", self.process.id())]).status();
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
        sandbox.write("keys", public("client.pub"));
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
        let mut server = as_root(&["/usr/sbin/sshd"]);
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
    fs::rename(sandbox.path().join("keys"), sandbox.path().join("one.pub")).unwrap();
    assert_eq!(
        sandbox
            .run(&[
                "lab",
                "authorize",
                "lab",
                "one.pub",
                "--into",
                "keys",
                "--hand-in-to",
                "in"
            ])
            .status,
        0
    );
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
    assert!(
        server
            .ask("sheet", Stdio::null())
            .stdout
            .starts_with(b"Lab: Student One")
    );
    sandbox.write("mine.txt", solution_of(&sandbox, "one"));
    let mine = fs::File::open(sandbox.path().join("mine.txt")).unwrap();
    assert!(server.ask("hand-in", mine.into()).status.success());
    assert_eq!(grade(&sandbox)["one"]["score"], 1.0);
}

/// Accounts that are removed again when the test ends.
struct Accounts([String; 3]);

impl Drop for Accounts {
    fn drop(&mut self) {
        for name in &self.0 {
            let _ = as_root(&["userdel", "--force", "--remove", name]).output();
        }
    }
}

#[test]
#[ignore = "needs OpenSSH's server, and makes three accounts for a while; .ci/run runs this"]
fn with_an_account_each_only_the_lecturer_sees_the_class_and_nobody_can_backdate() {
    let sandbox = assigned(&["steer-to-state", "--due", "2020-01-01 09:00 UTC"]);
    let (server, folder) = (Server::start(&sandbox), sandbox.path().display());
    let accounts =
        Accounts(["lecturer", "one", "two"].map(|role| format!("fsm{}{role}", std::process::id())));
    let [lecturer, one, two] = &accounts.0;
    fs::copy(PROGRAM, sandbox.path().join("fsmtutor")).unwrap();
    sandbox.write("mine.txt", solution_of(&sandbox, "one"));
    let set_up = format!(
        "for name in {lecturer} {one} {two}; do useradd --create-home --password '*' $name; done; cd {folder}; chmod 755 .; \
         chmod -R a+rX keys fsmtutor mine.txt lab; mkdir in; chown {lecturer}: in; chmod 3733 in"
    );
    assert!(as_root(&["sh", "-ec", &set_up]).status().unwrap().success());
    let client = |account: &str| {
        [
            &["-l".to_owned(), account.to_owned()],
            &server.client_arguments[..],
        ]
        .concat()
    };
    let run = |account: &str, line: &str| {
        Command::new("ssh")
            .args(client(account))
            .arg(format!("cd {folder} && {line}"))
            .output()
            .unwrap()
    };
    let status = || {
        serde_json::from_slice::<serde_json::Value>(
            &run(lecturer, "./fsmtutor lab status lab in --json").stdout,
        )
        .unwrap()
    };

    let mut ssh = command(&sandbox, "ssh", &["-t"]);
    ssh.args(client(two));
    ssh.arg(format!(
        "cd {folder} && umask 077 && ./fsmtutor lab/students/two/assignment.json --hand-in-to in"
    ));
    let mut session = Pty::start(ssh);
    session
        .expect("Your lecturer can see")
        .send("\r")
        .expect("Give inputs")
        .send("a b a");
    let backdated = "./fsmtutor lab hand-in lab/students/one/assignment.json mine.txt --hand-in-to in && touch -d 2019-01-01 in/one.lab.txt";
    assert!(run(one, backdated).status.success());
    eventually("the answer shows", || {
        status()["students"][0]["answer"]["inputs"] == "a b a"
    });
    assert_eq!(states(status())[0], "two working");
    assert!(!run(one, "cat in/.two.lab.txt.now").status.success());
    let marked = run(lecturer, "./fsmtutor lab grade lab in --out ~/marks --json");
    let marks: serde_json::Value = serde_json::from_slice(&marked.stdout).unwrap();
    assert_eq!(
        (
            &marks["students"][0]["score"],
            &marks["students"][0]["late"]
        ),
        (&1.0.into(), &true.into())
    );
    session.signal(Signal::KILL).wait();
    eventually("the student is away", || states(status())[0] == "two away");
    assert!(
        as_root(&["rm", "-r", &format!("{folder}/in")])
            .status()
            .unwrap()
            .success()
    );
}
