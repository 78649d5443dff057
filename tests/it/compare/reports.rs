//! The Markdown, the JUnit XML and the page.

use quick_junit::{Report, TestCaseStatus};

use super::{EXACT, LARGER, RANDOM, assert_says, vary};
use crate::support::Folder;

const SLOWER: &str = "job_templates.first.duration=130";

#[test]
fn markdown_leads_with_the_verdict() {
    let flags = ["--fail-if", "wait.p95 > +10%", "--markdown", "-"];
    let markdown = vary(EXACT, SLOWER, &flags).exits(1).stdout;
    assert!(markdown.starts_with("<!-- forkcast compare -->\n\n**Failed: "), "{markdown}");
    assert_says(&markdown, "| `second` | mean wait | 1m40s | 2m10s | +30s | +30% | worse |");
    assert_says(&markdown, "- FAIL: `wait.p95 > +10%` - p95 wait 1m40s -> 2m10s, +30s, +30%");
}

#[test]
fn junit_has_a_case_for_each_gate() {
    let statuses = |site, variant, flags: &[&str]| {
        let xml = vary(site, variant, &[flags, &["--junit", "-"]].concat()).stdout;
        let report = Report::deserialize_from_str(&xml).unwrap();
        let cases = report.test_suites[0].test_cases.iter().map(|case| match case.status {
            TestCaseStatus::Success { .. } => "passed",
            TestCaseStatus::NonSuccess { .. } => "failed",
            TestCaseStatus::Skipped { .. } => "skipped",
        });
        cases.collect::<Vec<_>>()
    };
    let gates = ["--fail-if", "wait.p95 > +10%", "--fail-if", "routing.changed"];
    assert_eq!(statuses(EXACT, SLOWER, &gates), ["failed", "passed", "passed", "passed"]);
    let unclear = ["--fail-if", "wait.p95 > +10%", "--replications", "1", "--allow-unclear"];
    assert_eq!(statuses(RANDOM, LARGER, &unclear[..4])[0], "failed");
    assert_eq!(statuses(RANDOM, LARGER, &unclear)[0], "skipped");
    assert_eq!(
        statuses(EXACT, "job_templates.first.instance_groups=[empty]", &[]),
        ["failed", "passed"]
    );
}

#[test]
fn names_stay_text_in_every_format() {
    let site = EXACT.replace("second", r#""<img src=x>|`@all`\x01 デプロイ""#);
    let folder = Folder::with_site(&format!("name: <i>{site}"));
    folder.write("b.yaml", site.replace("duration: 100", "duration: 130"));
    let gate = "templates.*.wait.mean > +1s";
    let ran = folder.run(&["compare", "site.yaml", "b.yaml", "--fail-if", gate, "--out", "out"]);
    let screen = ran.exits(1).stdout;
    assert!(!screen.contains('\u{1}') && screen.contains("デプロイ"), "{screen}");
    for file in ["report.html", "comparison.md", "junit.xml"] {
        let text = folder.read(&format!("out/{file}"));
        assert!(
            text.contains("デプロイ") && !text.contains("<img") && !text.contains("<i>"),
            "{file}"
        );
    }
    assert!(!folder.read("out/comparison.md").contains("@all"));
    assert_eq!(folder.read("out/report.html").matches("<svg").count(), 3);
}

#[test]
fn reports_replace_earlier_ones_and_nothing_else() {
    let folder = Folder::with_site(EXACT);
    folder.write("README.md", "mine");
    let write = |markdown| {
        let files = ["--markdown", markdown, "--junit", "gates.xml"];
        folder.run(&[&["compare", "site.yaml", "--variant", SLOWER], &files[..]].concat())
    };
    write("comment.md").exits(0);
    write("comment.md").exits(0);
    assert_eq!(folder.read("comment.md"), folder.read("output/site-compare/comparison.md"));
    write("README.md").exits(2);
    assert_eq!(folder.read("README.md"), "mine");
}
