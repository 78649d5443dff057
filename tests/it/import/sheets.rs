//! A history from a CSV file.

use super::*;

const SITE: &str = "
time_zone: Europe/Berlin
duration: 1d
instances: [{hostname: exec, capacity: 50}]
job_templates: [{name: Deploy, duration: 5m}]
arrivals: [{template: Deploy, rate: 1/h}]
";

const SHEET: &str = "template,created,started,finished
Deploy,2025-04-13T08:00:00Z,2025-04-13T08:00:02Z,2025-04-13T08:01:02Z
Deploy,2025-04-13T08:00:30Z,2025-04-13T08:01:04Z,2025-04-13T08:03:00Z
Deploy,2025-04-13T09:00:00Z,2025-04-13T09:00:02Z,2025-04-13T09:00:50Z
";

fn import_sheet(folder: &Folder, site: &str, sheet: impl AsRef<[u8]>) -> Ran {
    folder.write("jobs.csv", sheet);
    import_with(folder, &[], &["--history", "jobs.csv", "--site", site])
}

/// Imports a sheet of the captured jobs against the captured site.
fn vms_from(sheet: String) -> (Folder, Ran) {
    let (live, folder) = (imported(vms()), Folder::new());
    let ran = import_sheet(&folder, live.path("site/scenario.yaml").to_str().unwrap(), sheet);
    (folder, ran.exits(0))
}

fn analytics() -> String {
    fs::read_to_string(repository("tests/captures/vms/unified_jobs_table.csv")).unwrap()
}

#[test]
fn the_analytics_table_is_replayed_with_its_workflows() {
    let (folder, ran) = vms_from(analytics());
    assert_has(&ran.stderr, "does not tell which group");
    assert_eq!(folder.read("site/launches.csv").lines().count(), 1 + 421);
    let result = validation(&folder);
    assert_eq!((&result["matched"], &result["same_group"]), (&json!(1.0), &Value::Null));
    assert_has(&folder.read("site/scenario.yaml"), "Patch Linux schedule");
}

#[test]
fn four_columns_are_enough() {
    let mut sheet = csv::Writer::from_writer(vec![]);
    let table = analytics();
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes()).records()
    {
        let row = row.unwrap();
        sheet.write_record([9, 8, 18, 19].map(|column| &row[column])).unwrap();
    }
    let (folder, ran) = vms_from(String::from_utf8(sheet.into_inner().unwrap()).unwrap());
    assert_has(&ran.stderr, "does not tell how jobs were launched");
    let result = validation(&folder);
    assert_eq!(result["simulated"]["jobs"], 496);
    assert!(result["matched"].as_f64() > Some(0.95), "{}", result["matched"]);
}

#[test]
fn an_imports_own_history_reads_back() {
    let history = imported(vms()).read("site/history.csv");
    assert_eq!(vms_from(history.clone()).0.read("site/history.csv"), history);
}

#[test]
fn a_sheet_as_people_save_it_gives_the_clean_result() {
    let messy = "Jobs in April\r\n\r\nFinished;Job Template ;Created;Started\r\n\
        13.04.2025 11:00:50;deploy\u{a0};13.04.2025 11:00:00;13.04.2025 11:00:02\r\n;;;\r\n\
        13.04.2025 10:03:00;Deploy;13.04.2025 10:00:30;13.04.2025 10:01:04\r\n\
        13.04.2025 10:01:02; Deploy;13.04.2025 10:00:00;13.04.2025 10:00:02\r\n";
    let utf16 = "\u{feff}".encode_utf16().chain(messy.encode_utf16()).flat_map(u16::to_le_bytes);
    let [clean, messy] = [SHEET.into(), Vec::from_iter(utf16)].map(|sheet| {
        let folder = Folder::with_site(SITE);
        import_sheet(&folder, "site.yaml", sheet).exits(0);
        assert_eq!(validation(&folder)["matched"], 1.0);
        files(&folder)
    });
    assert_eq!(clean, messy);
    assert_has(&clean["common.yaml"], "startup: 2s");
    assert!(!clean["common.yaml"].contains("arrivals"));
    assert_has(&clean["scenario.yaml"], "{hostname: exec, count: 1, capacity: 50}");
}

#[test]
fn a_template_that_the_site_lacks_is_added_with_a_warning() {
    let folder = Folder::with_site(SITE);
    let ran = import_sheet(&folder, "site.yaml", SHEET.replacen("Deploy", "Audit", 1)).exits(0);
    assert_has(&ran.stderr, "`Audit`");
    assert_eq!(validation(&folder)["simulated"]["jobs"], 3);
}

#[test]
fn a_faulty_sheet_is_refused_with_its_line_and_nothing_is_written() {
    for (sheet, message) in [
        (SHEET.replace("finished", "done"), "no column `finished`"),
        (SHEET.replace("T08:03", "T07:03"), "line 3: column `finished`"),
        (SHEET.replace("2025-04-13T09:00:00Z", "03/04/2025 09:00"), "line 4: column `created`"),
        (SHEET.replace("\nDeploy", "\n1,Deploy").replace("template", "id,template"), "has this id"),
        ("template,created,started,finished\n".into(), "no jobs"),
        ("template,created,started,finished\nDeploy,2025-04-13,,\n".into(), "no job has a start"),
    ] {
        let folder = Folder::with_site(SITE);
        assert_has(&import_sheet(&folder, "site.yaml", sheet).exits(2).stderr, message);
        assert!(!folder.path("site").exists());
    }
}

#[test]
fn rows_that_finished_without_a_start_are_counted_in_a_warning() {
    let sheet = SHEET.replace("2025-04-13T09:00:02Z", "");
    let ran = import_sheet(&Folder::with_site(SITE), "site.yaml", sheet).exits(0);
    assert_has(&ran.stderr, "count as canceled, and are left out (1)");
}

#[test]
fn the_page_says_that_lines_coincide_only_where_they_do() {
    let folder = Folder::with_site(SITE);
    import_sheet(&folder, "site.yaml", SHEET).exits(0);
    for (capacity, coincide) in [(50, true), (0, false)] {
        let set = format!("--set=instances.exec.capacity={capacity}");
        folder.run(&["validate", "site", "--out=out", &set]).exits(0);
        assert_eq!(folder.read("out/report.html").contains("lines coincide"), coincide);
    }
}
