//! Past a limit, the refusal names it.

use std::fs::File;

use super::*;
use crate::support::lines;

/// Workflows within each other, each with so many nodes.
fn nested(depth: usize, width: usize) -> String {
    let workflows = lines(depth, |at| {
        let nodes = lines(width, |node| format!("    - {{identifier: {node}, template: w{at}}}"));
        format!("  - name: w{}\n    nodes:\n{nodes}", at + 1)
    });
    format!("job_templates: [{{name: w0, duration: 1}}]\nworkflow_job_templates:\n{workflows}")
}

#[test]
fn text_past_a_limit_is_refused() {
    let laughs = lines(9, |at| format!("k{at}: &a{} [{}]", at + 1, format!("*a{at},").repeat(9)));
    for (yaml, says) in [
        (format!("a: {}", "[".repeat(100_000)), "32 levels of nesting"),
        (lines(40, |at| " ".repeat(at) + "a:"), "32 levels of nesting"),
        (format!("a: &a0 x\n{laughs}"), "1000000 values behind aliases"),
        (lines(1001, |at| format!("k{at}: 1")), "1000 keys"),
        (format!("name: {}", "n".repeat(513)), "512 characters"),
        (nested(101, 1), "100 workflows within each other"),
        (nested(30, 2), "1000000 jobs in one launch"),
    ] {
        assert_says(load(&yaml, ""), &[says]);
    }
    assert_eq!(model(&nested(100, 1)).templates.len(), 101);
}

#[test]
fn numbers_past_a_limit_are_refused() {
    for (change, says) in [
        ("instances.exec.count=1000000000", "100000"),
        ("instances.*.count=60000", "100000 nodes"),
        ("instances.0.memory=9Pi", "1000000 units of capacity"),
        ("job_templates.backup.job_slice_count=10001", "10000"),
        ("host_growth=1e20", "100000000 hosts"),
        ("duration=40000d", "36525d"),
        ("launches.0.at=2300-01-01", "100 years"),
        ("arrivals.ping.burst=1e9", "100000"),
    ] {
        assert_says(load(FROZEN, change), &[says]);
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::with_site("launches: huge");
    File::create(folder.path("huge")).unwrap().set_len(1 << 30).unwrap();
    assert_says(open(&folder, "huge"), &["limit of 128 MiB"]);
    assert_says(open(&folder, "site.yaml"), &["limit of 256 MiB"]);
}
