//! What is left after Ctrl-C.

use std::sync::atomic::{AtomicUsize, Ordering};

use forkcast::scenario::Source;
use forkcast::study::Progress;
use forkcast::study::sweep::Sweep;

use super::*;

#[test]
fn a_sweep_keeps_the_scenarios_that_were_done() {
    let (source, progress) = (Source::from_text("site", MMC).unwrap(), Progress::default());
    let axes = ["instances.exec.count=11..2000".parse().unwrap()];
    let done = AtomicUsize::new(0);
    let stop_at_the_third = |_: &_| {
        if done.fetch_add(1, Ordering::Relaxed) == 2 {
            progress.stop();
        }
    };
    let swept = Sweep::new(&source, &axes, &[], Some(2)).unwrap().run(stop_at_the_third, &progress);
    assert_eq!(swept.unwrap().len(), done.into_inner());
    assert!(progress.replications() < 2000);
}

#[cfg(unix)]
#[test]
fn each_command_writes_what_it_has_and_marks_it_partial() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    // Forks mean nothing to a project, and the warning about that shows that the command is up.
    let site = MMC.replace("3h", "3000d")
        + "projects: [{name: p, duration: 1s}]\nlaunches: [{at: 0, template: p, forks: 1}]";
    for (command, more) in [("plan", COUNTS), ("sweep", COUNTS), ("headroom", "--seed=2")] {
        let folder = Folder::with_site(&site);
        let has_earlier = command == "sweep";
        if has_earlier {
            folder.run(&["run", "site.yaml", "--set=duration=1m", "--out=out"]).exits(0);
        }
        let mut child = Command::new(env!("CARGO_BIN_EXE_forkcast"))
            .args([command, "site.yaml", GOAL, more, "--set=instances.exec.count=16", "--out=out"])
            .current_dir(folder.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut warnings = BufReader::new(child.stderr.take().unwrap());
        warnings.read_line(&mut String::new()).unwrap();
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_says(Ran::from(child.wait_with_output().unwrap()).exits(130).stdout, "Partial");
        let out = if has_earlier { "out/partial" } else { "out" };
        assert_eq!(folder.path("out/summary.json").exists(), has_earlier);
        assert_says(folder.read(&format!("{out}/{command}.json")), r#""partial": true"#);
        assert_says(folder.read(&format!("{out}/report.html")), "Partial");
    }
}
