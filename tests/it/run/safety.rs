//! Nothing is lost, and nothing is left half written.

use std::thread;

use super::{PERIODIC, RANDOM, listing};
use crate::support::Folder;

#[track_caller]
fn assert_refused(folder: &Folder, flags: &[&str], words: &str) {
    let ran = folder.run(&[&["run", "site.yaml"], flags].concat()).exits(2);
    assert!(ran.stderr.contains(words) && ran.stdout.is_empty(), "{flags:?}: {ran:?}");
}

#[test]
fn new_results_replace_all_earlier_ones_and_nothing_else() {
    let folder = Folder::with_site(PERIODIC);
    folder.write("out/notes.txt", "mine");
    folder.write("jobs.csv", "");
    let command = ["run", "site.yaml", "--out", "out", "--job-log", "jobs.csv"];
    folder.run(&command).exits(0);
    assert!(folder.path("out/timeline.svg").exists());

    folder.run(&[&command[..], &["--set", "launches=[]"]].concat()).exits(0);
    assert!(!folder.path("out/timeline.svg").exists());
    assert_eq!(folder.read("jobs.csv").lines().count(), 1);
    assert_eq!(folder.read("out/notes.txt"), "mine");
}

#[test]
fn no_input_and_no_file_of_the_users_is_replaced() {
    let folder = Folder::with_site(PERIODIC);
    folder.write("theirs/queue.svg", "mine");
    folder.write("history.csv", "id,type,template,status\n");
    assert_refused(&folder, &["--job-log", "./theirs/../site.yaml"], "it is an input");
    assert_refused(&folder, &["--job-log", "history.csv"], "is not a job log");
    assert_refused(&folder, &["--job-log", "theirs"], "it is a folder");
    assert_refused(&folder, &["--job-log", "site.yaml/jobs.csv"], "cannot write");
    assert_refused(&folder, &["--out", "site.yaml"], "not a folder");
    assert_refused(&folder, &["--out", "theirs", "--job-log", "jobs.csv"], "did not write it");
    assert_refused(&folder, &["--json", "--job-log", "-"], "cannot both");
    assert_refused(&folder, &["--set", "nothing=1"], "nothing");
    assert_refused(&folder, &["--replications", "0"], "--replications");
    assert_eq!(listing(&folder, "."), ["history.csv", "site.yaml", "theirs"]);
    assert_eq!(listing(&folder, "theirs"), ["queue.svg"]);
    assert_eq!(
        (folder.read("site.yaml"), folder.read("theirs/queue.svg")),
        (PERIODIC.into(), "mine".into())
    );
}

#[test]
fn a_result_that_was_edited_is_kept() {
    let folder = Folder::with_site(PERIODIC);
    folder.run(&["run", "site.yaml", "--out", "out"]).exits(0);
    folder.write("out/nodes.csv", "my sums");
    assert_refused(&folder, &["--out", "out"], "was changed after");
    assert_eq!(folder.read("out/nodes.csv"), "my sums");
}

#[test]
fn runs_side_by_side_leave_the_results_of_one() {
    let folder = Folder::with_site(RANDOM);
    let run = |seed: &str, out: &str| {
        let flags = ["--seed", seed, "--out", out, "--replications", "2", "--job-log", "jobs.csv"];
        folder.run(&[&["run", "site.yaml"], &flags[..]].concat()).exits(0);
    };
    thread::scope(|scope| {
        ["1", "2", "3", "4"].into_iter().for_each(|seed| _ = scope.spawn(move || run(seed, "out")))
    });
    let summary: serde_json::Value =
        serde_json::from_str(&folder.read("out/summary.json")).unwrap();
    run(&summary["provenance"]["seed"].to_string(), "alone");
    assert_eq!(listing(&folder, "out"), listing(&folder, "alone"));
    for name in listing(&folder, "out") {
        assert!(
            folder.read(&format!("out/{name}")) == folder.read(&format!("alone/{name}")),
            "{name}"
        );
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::Ran;

    /// A shell line in the folder, in which `$0` is the binary.
    fn shell(folder: &Folder, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(folder.path(".")).args(["-c", line, env!("CARGO_BIN_EXE_forkcast")]);
        command
    }

    #[test]
    fn a_log_may_go_to_a_device_a_link_or_a_pipe_that_closes() {
        let folder = Folder::with_site(RANDOM);
        folder.run(&["run", "site.yaml", "--brief", "--job-log", "/dev/null"]).exits(0);
        std::os::unix::fs::symlink(folder.write("real.csv", ""), folder.path("link.csv")).unwrap();
        folder.run(&["run", "site.yaml", "--brief", "--job-log", "link.csv"]).exits(0);
        let printed = folder.run(&["run", "site.yaml", "--brief", "--job-log", "/dev/stdout"]);
        assert!(printed.stdout == folder.read("real.csv"));

        for flags in ["", "--json", "--job-log /dev/stdout"] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let line = format!("exec \"$0\" run site.yaml --brief {flags}");
            Ran::from(shell(&folder, &line).stdout(writer).output().unwrap()).exits(0);
        }
    }

    #[test]
    fn a_write_that_fails_leaves_the_earlier_files() {
        let folder = Folder::with_site(RANDOM);
        folder.run(&["run", "site.yaml", "--out", "out", "--job-log", "out/jobs.csv"]).exits(0);
        let contents = || -> Vec<_> {
            listing(&folder, "out").iter().map(|name| folder.read(&format!("out/{name}"))).collect()
        };
        let before = contents();
        for flags in [
            "--out out",
            "--brief --job-log out/jobs.csv",
            "--brief --out out --job-log out/jobs.csv",
        ] {
            // A limit on the size of a file stands in for a full disk.
            let line =
                format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" run site.yaml --seed 2 {flags}");
            let ran = Ran::from(shell(&folder, &line).output().unwrap()).exits(2);
            assert!(ran.stderr.contains("cannot write") && contents() == before, "{ran:?}");
        }
    }

    #[test]
    fn ctrl_c_leaves_nothing() {
        let folder = Folder::with_site(RANDOM);
        // The warning that these jobs never start shows that the command is under way.
        let line =
            "exec \"$0\" run site.yaml --set duration=9000d --set instances=[] --job-log jobs.csv";
        let mut child = shell(&folder, line).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.take().unwrap()).lines().next();
        assert!(shell(&folder, &format!("kill -INT {}", child.id())).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(listing(&folder, "."), ["site.yaml"]);
    }
}

#[test]
fn two_results_for_one_file_are_refused_before_anything_is_written() {
    let folder = Folder::with_site(PERIODIC);
    assert_refused(&folder, &["--job-log", "both", "--save-baseline", "./both"], "two results");
    assert_refused(&folder, &["--out", "out", "--job-log", "out/groups.csv"], "two results");
    let both = ["--variant=load=2", "--markdown=both", "--junit=both"];
    folder.run(&[&["compare", "site.yaml"], &both[..]].concat()).exits(2);
    assert_eq!(listing(&folder, "."), ["site.yaml"]);
}

#[test]
fn a_job_log_in_the_folder_goes_with_its_run_and_a_baseline_stays() {
    let folder = Folder::with_site(PERIODIC);
    let run = ["run", "site.yaml", "--out=out"];
    for _ in 0..2 {
        let files = ["--job-log=out/jobs.csv", "--save-baseline=out/main.json"];
        folder.run(&[&run[..], &files].concat()).exits(0);
        assert!(folder.path("out/jobs.csv").exists());
    }
    folder.run(&run).exits(0);
    assert!(!folder.path("out/jobs.csv").exists() && folder.path("out/main.json").exists());
}
