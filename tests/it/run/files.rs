//! The tables, the charts and the page.

use forkcast::scenario::table::{Cell, Column, Table};
use serde_json::json;

use super::{PERIODIC, RANDOM, listing, rows};
use crate::support::Folder;

#[test]
fn the_tables_hold_the_figures() {
    let folder = Folder::with_site(PERIODIC);
    folder.run(&["run", "site.yaml", "--out", "out"]).exits(0);
    let table = |name: &str| rows(&folder.read(&format!("out/{name}.csv")));
    let deploy = &table("templates")[0];
    for (column, value) in [
        ("jobs_created", "5"),
        ("wait_max", "36"),
        ("wait_mean", "22.2"),
        ("level_global", "1"),
        ("level_template", "0"),
    ] {
        assert_eq!(deploy[column], value, "{column}");
    }
    assert_eq!(table("job_types")[0]["wait_mean"], "22.2");
    assert_eq!(table("placements")[0]["jobs"], "5");
    // Five jobs of 7 s, the last of which ends at 67 s.
    let busy = format!("{:.6}", 35.0 / 67.0);
    assert_eq!(
        (&table("nodes")[0]["utilization"], &table("groups")[0]["utilization"]),
        (&busy, &busy)
    );

    let site = table("series").into_iter().filter(|row| row["instance_group"].is_empty());
    let waited: f64 = site.map(|row| row["queue_mean"].parse::<f64>().unwrap()).sum();
    assert_eq!(waited, 5.0 * 22.2);
}

#[test]
fn every_file_is_the_same_at_any_thread_count() {
    let folder = Folder::with_site(RANDOM);
    for threads in ["1", "3"] {
        let log = format!("{threads}/jobs.csv");
        folder
            .run(&["run", "site.yaml", "--threads", threads, "--out", threads, "--job-log", &log])
            .exits(0);
    }
    let names = listing(&folder, "1");
    for chart in ["queue.svg", "utilization.svg", "wait-distribution.svg", "wait-by-hour.svg"] {
        assert!(names.contains(&chart.into()), "{chart}");
    }
    for name in names {
        assert!(folder.read(&format!("1/{name}")) == folder.read(&format!("3/{name}")), "{name}");
    }
}

#[test]
fn any_name_stays_text() {
    let names =
        ["<script>alert(1)</script>", "Создать пользователя", "=1+1", "@a,\"b\"", "-x\u{1b}[2J\ny"];
    let site = json!({
        "name": "../<b>",
        "instances": [{"hostname": names[0], "capacity": 6}],
        "job_templates": names.map(|name| json!({"name": name, "duration": 5})),
        "launches": names.map(|name| json!({"at": 0, "template": name})),
    });
    let folder = Folder::with_site(&site.to_string());
    let mut command = folder.command();
    command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").args([
        "run",
        "site.yaml",
        "--job-log",
        "jobs.csv",
    ]);
    let screen = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(screen.contains(names[1]) && !screen.contains("\u{1b}[2J"), "{screen}");

    assert_eq!(listing(&folder, "output"), ["--b-"]);
    for (file, column) in [("output/--b-/templates.csv", "name"), ("jobs.csv", "template")] {
        let text = folder.read(file);
        assert!(rows(&text).iter().all(|row| !row[column].starts_with(['=', '@', '-'])), "{file}");
        let (table, [field]) = Table::open(&text, [Column::required(column)]).unwrap();
        let mut rows = table.rows();
        for name in names {
            assert_eq!(rows.next_row().unwrap().unwrap().need(field, Cell::name).unwrap(), name);
        }
    }
    for file in ["report.html", "timeline.svg", "placements.svg"] {
        let text = folder.read(&format!("output/--b-/{file}"));
        assert!(
            text.contains("&lt;script&gt;alert(1)&lt;/script&gt;") && text.contains(names[1]),
            "{file}"
        );
        assert!(
            !text.contains("<script>alert") && !text.contains("<b>") && !text.contains('\u{1b}'),
            "{file}"
        );
    }
}

#[test]
fn the_timeline_of_a_mostly_idle_site_shows_its_worst_stretch() {
    let folder = Folder::with_site(PERIODIC);
    let timeline = |last_launch: &str| {
        folder
            .run(&["run", "site.yaml", "--set", &format!("launches.4.at={last_launch}")])
            .exits(0);
        folder.read("output/site/timeline.svg")
    };
    assert!(!timeline("1m").contains("busy period"));
    assert!(timeline("1d").contains("busy period") && timeline("1d").contains("00:00:30"));
}

#[test]
fn odd_runs_still_give_a_page() {
    let folder = Folder::with_site(PERIODIC);
    for changes in [
        &["launches=[]"][..],
        &["instances=[]"],
        &["job_templates.deploy.duration=0", "launches.*.at=0"],
        &["job_templates.deploy.duration=36000d"],
        &["start=2999-12-30T00:00:00Z", "launches.*.at=36000d"],
        &["duration=1h", "warmup=59m", "time_zone=Asia/Kathmandu"],
    ] {
        let flags = changes.iter().flat_map(|change| ["--set", change]);
        folder.run(&["run", "site.yaml"].into_iter().chain(flags).collect::<Vec<_>>()).exits(0);
        let page = folder.read("output/site/report.html");
        assert!(
            page.ends_with("</html>") && !page.contains("NaN") && page.len() < 200_000,
            "{changes:?}"
        );
    }
}
