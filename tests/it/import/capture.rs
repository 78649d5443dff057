//! The capture of a real AWX.

use super::*;

#[test]
fn the_replay_matches_the_record_job_for_job() {
    let folder = imported(vms());
    let result = validation(&folder);
    for share in ["matched", "same_group", "same_node"] {
        assert_eq!(result[share], 1.0, "{share}");
    }
    assert_eq!(result["recorded"]["jobs"], 496);
    assert_eq!(result["simulated"], result["recorded"]);
    assert_has(&folder.read("site/common.yaml"), "preset: awx");
    // 343 playbooks, 13 commands and 20 workflows by people; 42 playbooks and 3 sliced by schedules.
    assert_eq!(folder.read("site/launches.csv").lines().count(), 1 + 421);
}

#[test]
fn the_fitted_scenario_has_the_recorded_load() {
    let folder = imported(vms());
    let run =
        |file, count| folder.run(&["run", file, "--json", "--replications", count]).exits(0).json();
    let (replay, fitted) = (run("site/replay.yaml", "1"), run("site/scenario.yaml", "20"));
    assert_eq!(replay["jobs"]["created"].as_f64(), Some(539.0));
    assert_near(&fitted["jobs"]["created"], 539.0, 0.1);
    assert_near(&fitted["utilization"], replay["utilization"].as_f64().unwrap(), 0.1);
    let scenario = folder.read("site/scenario.yaml");
    assert_has(&scenario, "hostname: ctl, count: 2");
    assert!(scenario.lines().count() < 100);
}

#[test]
fn a_plan_can_vary_the_fitted_scenario() {
    let args = ["plan", "site/scenario.yaml", "--goal", "groups.dmz.wait.mean <= 20s"];
    let plan = imported(vms()).run(&args).exits(0).stdout;
    assert_has(&plan, "instances.dmz-exec.count=");
}

#[test]
fn a_gateway_and_a_password_give_the_same_files() {
    let (mut api, folder) = (vms(), Folder::new());
    api.is_behind_gateway = true;
    let server = Server::of(api);
    let variables = [
        ("CONTROLLER_HOST", &*server.url),
        ("CONTROLLER_USERNAME", "admin"),
        ("CONTROLLER_PASSWORD", "secret"),
    ];
    import_with(&folder, &variables, &[]).exits(0);
    assert_eq!(files(&folder), files(&imported(vms())));
    assert!(server.requests.lock().unwrap().iter().all(|request| request.method == "GET"));
}

#[test]
fn recorded_starts_and_placements_do_not_steer_the_replay() {
    let mut api = vms();
    api.edit("unified_jobs", |job| {
        for key in ["started", "finished"] {
            let date: jiff::Timestamp = job[key].as_str().unwrap().parse().unwrap();
            job[key] =
                json!(date + jiff::SignedDuration::from_secs(job["id"].as_i64().unwrap() % 7));
        }
        job["instance_group"] = 5.into();
        job["execution_node"] = "exec-4.example.org".into();
    });
    let (moved, plain) = (files(&imported(api)), files(&imported(vms())));
    for file in ["launches.csv", "recorded.csv", "replay.yaml"] {
        assert_eq!(moved[file], plain[file]);
    }
}

#[test]
fn validate_shows_where_a_changed_site_differs() {
    let folder = imported(vms());
    let args = ["validate", "site", "--set", "instance_groups.east.max_forks=30"];
    let result = folder.run(&[&args[..], &["--json"]].concat()).exits(0).json();
    assert!(result["matched"].as_f64() < Some(0.9));
    assert_eq!(result["templates"][0]["name"], "Gather facts");
    assert_eq!(result["recorded"], validation(&folder)["recorded"]);

    let text = folder.run(&[&args[..], &["--out", "page"]].concat()).exits(0).stdout;
    let page = folder.read("page/report.html");
    let worst = result["largest_differences"][0]["template"].as_str().unwrap();
    assert_has(&text, worst);
    assert_has(&page, worst);
    assert_has(&page, "<svg");
}

#[test]
fn since_leaves_out_older_jobs() {
    let server = Server::of(vms());
    for (since, start) in
        [("2h", "2025-03-03T12:06:00Z"), ("2025-03-03 13:00", "2025-03-03T13:00:00Z")]
    {
        let folder = Folder::new();
        import(&folder, &server, &["--since", since]).exits(0);
        assert_has(&folder.read("site/replay.yaml"), start);
        assert!(validation(&folder)["recorded"]["jobs"].as_u64() < Some(200));
    }
}

#[test]
fn no_secret_or_user_reaches_the_disk() {
    let mut api = vms();
    for list in ["unified_jobs", "job_templates", "schedules", "me"] {
        api.edit(list, |entry| {
            entry["extra_vars"] = "password: hunter2".into();
            entry["username"] = "hunter2".into();
            entry["launched_by"] = json!({"name": "hunter2"});
            if entry["type"] == "ad_hoc_command" {
                entry["name"] = "shell: echo hunter2".into();
            }
        });
    }
    for (name, text) in files(&imported(api)) {
        assert!(!text.contains("hunter2") && !text.contains("secret"), "{name}");
    }
}

#[test]
fn anonymous_names_give_the_same_replay() {
    let (mut api, mut names) = (vms(), vec![]);
    for list in [
        "instances",
        "instance_groups",
        "organizations",
        "inventories",
        "schedules",
        "unified_jobs",
        "workflow_approvals",
        "projects",
        "inventory_sources",
        "workflow_job_template_nodes",
    ] {
        api.edit(list, |entry| {
            let given = ["name", "hostname", "identifier"].map(|key| entry[key].as_str());
            names.extend(given.into_iter().flatten().map(String::from));
        });
    }
    names.retain(|name| name != "default" && name != "controlplane");
    let folder = Folder::new();
    let ran = import(&folder, &Server::of(api), &["--anonymize"]).exits(0);
    for text in files(&folder).into_values().chain([ran.stdout]) {
        let words =
            |text: &str| format!(" {} ", text.replace(|it: char| !it.is_alphanumeric(), " "));
        let text = words(&text);
        assert_eq!(names.iter().find(|name| text.contains(&words(name))), None);
    }
    assert_eq!(validation(&folder)["same_node"], 1.0);
}

#[test]
fn a_second_import_replaces_its_own_files_but_no_edited_one() {
    let (folder, server) = (imported(vms()), Server::of(vms()));
    folder.run(&["validate", "site"]).exits(0);
    import(&folder, &server, &["--since", "1h"]).exits(0);
    assert_has(&folder.read("site/replay.yaml"), "T13:03:00Z");

    folder.write("site/scenario.yaml", folder.read("site/scenario.yaml") + "seed: 2\n");
    let before = files(&folder);
    assert_has(&import(&folder, &server, &[]).exits(2).stderr, "scenario.yaml");
    assert_eq!(files(&folder), before);
}

#[test]
fn no_other_command_replaces_an_import() {
    let folder = imported(vms());
    let before = files(&folder);
    folder.write("other.yaml", "instances: [{hostname: exec, capacity: 6}]");
    for command in [["run", "other.yaml"], ["validate", "site"]] {
        let ran = folder.run(&[&command[..], &["--out", "site"]].concat()).exits(2);
        assert_has(&ran.stderr, "it holds an import");
    }
    assert_eq!(files(&folder), before);
}

#[test]
fn the_shared_file_has_no_nodes_whose_edits_a_scenario_would_ignore() {
    let files = files(&imported(vms()));
    assert!(!files["common.yaml"].contains("instances:"));
    assert_has(&files["replay.yaml"], "instances:");
    assert!(!files["scenario.yaml"].contains("remove"));
}
