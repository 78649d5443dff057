//! What the data of a controller in real use holds.

use super::*;

/// Changes the entry of that id.
fn change(api: &mut Api, list: &str, id: u64, keys: Value) {
    api.edit(list, |entry| match keys.as_object() {
        _ if entry["id"] != id => {}
        Some(keys) => entry.as_object_mut().unwrap().extend(keys.clone()),
        None => *entry = Value::Null,
    });
}

/// A job of "Gather facts" after the captured ones have ended, with these keys of its own.
fn late_job(api: &mut Api, id: u64, keys: Value) {
    let at = |seconds| format!("2025-03-03T16:{:02}:{seconds}Z", id % 60);
    let mut job = json!({
        "id": id, "type": "job", "name": "Gather facts", "unified_job_template": 12, "inventory": 2,
        "forks": 10, "launch_type": "manual", "status": "successful",
        "created": at("00"), "started": at("00"), "finished": at("30"),
    });
    job.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    api.add("unified_jobs", job);
}

#[track_caller]
fn exact(api: Api) -> Folder {
    let folder = imported(api);
    let result = validation(&folder);
    assert_eq!(result["matched"], 1.0, "{}", result["first_difference"]);
    folder.run(&["run", "site/scenario.yaml", "--json", "--replications", "1"]).exits(0);
    folder
}

#[test]
fn a_node_that_is_out_today_had_its_capacity() {
    let mut api = vms();
    change(&mut api, "instances", 5, json!({"capacity": 0, "node_state": "unavailable"}));
    change(
        &mut api,
        "instances",
        1,
        json!({"capacity": 0, "cpu": "0.0", "memory": 0, "enabled": false}),
    );
    change(&mut api, "instances", 7, json!({"capacity": 0, "last_seen": "2025-03-03T15:00:00Z"}));
    api.add(
        "instances",
        json!({"id": 8, "hostname": "spare", "capacity": 0, "cpu": 4, "memory": 8e9}),
    );
    api.add(
        "instances",
        json!({"id": 9, "hostname": "new", "capacity": 99, "created": "2025-03-03T15:00:00Z"}),
    );
    api.add("instances", json!({"id": 10, "hostname": "relay", "node_type": "hop"}));
    (8..=10).for_each(|id| api.add("instance_groups/2/instances", json!({"id": id})));
    let folder = exact(api);
    assert_has(&folder.read("site/notes.txt"), "`exec-3.example.org`");
    assert_has(
        &folder.read("site/replay.yaml"),
        "instance: dmz-exec-1.example.org, enabled: false",
    );
}

#[test]
fn numbers_may_be_strings() {
    let mut api = vms();
    for list in ["instances", "instance_groups", "inventories", "job_templates", "unified_jobs"] {
        api.edit(list, |entry| {
            let values = entry.as_object_mut().unwrap().iter_mut();
            let numbers = values.filter(|(key, value)| *key != "id" && value.is_number());
            numbers.for_each(|(_, value)| *value = value.to_string().into());
        });
    }
    assert_eq!(files(&imported(api)), files(&imported(vms())));
}

#[test]
fn any_name_survives_and_shared_ones_are_told_apart() {
    let mut api = vms();
    for (list, id, name) in [
        ("job_templates", 13, "Deploy"),
        ("job_templates", 17, "Deploy"),
        ("projects", 7, "Release"),
        ("job_templates", 11, "=1+1, \"a\": [b] #c\n<img>"),
        ("job_templates", 12, "007"),
        ("job_templates", 14, "null"),
        ("job_templates", 16, "*a &b | {{ c }}"),
        ("inventories", 1, "-"),
        ("inventories", 2, "-"),
        ("instance_groups", 4, "a|b.c"),
    ] {
        change(&mut api, list, id, json!({"name": name}));
    }
    let folder = exact(api);
    for name in ["Deploy (Applications)", "Deploy (Network)", "Release (project)"] {
        assert_has(&folder.read("site/common.yaml"), name);
    }
    assert_has(&folder.read("site/history.csv"), "\"'=1+1");
    folder.run(&["validate", "site", "--out", "page"]).exits(0);
    assert!(!folder.read("page/report.html").contains("<img"));
}

#[test]
fn deleted_templates_are_rebuilt_from_their_jobs() {
    let (mut api, deleted) = (vms(), [14, 18, 20]);
    for id in deleted {
        change(&mut api, "job_templates", id, Value::Null);
        change(&mut api, "workflow_job_templates", id, Value::Null);
    }
    for list in ["unified_jobs", "workflow_job_nodes", "workflow_job_template_nodes"] {
        api.edit(list, |entry| {
            if deleted.iter().any(|&id| entry["unified_job_template"] == id) {
                entry["unified_job_template"] = Value::Null;
            }
        });
    }
    let notes = exact(api).read("site/notes.txt");
    for name in ["`Smoke test`", "`Open firewall port`", "`Release`"] {
        assert_has(&notes, name);
    }
}

#[test]
fn what_was_edited_since_is_flagged_and_replayed_as_it_ran() {
    let mut api = vms();
    let edited = json!({"forks": 50, "job_slice_count": 2, "modified": "2025-03-03T15:00:00Z"});
    change(&mut api, "job_templates", 10, edited.clone());
    change(&mut api, "job_templates", 12, edited);
    change(&mut api, "workflow_job_template_nodes", 1, json!({"success_nodes": [3]}));
    api.add("workflow_job_template_nodes", json!({"id": 9, "workflow_job_template": 20, "identifier": "again", "unified_job_template": 20}));
    let folder = exact(api);
    assert_has(&folder.read("site/notes.txt"), "`job_templates.Gather facts`");
    assert!(!folder.read("site/scenario.yaml").contains("forks: 10"));
}

#[test]
fn values_given_at_launch_or_by_a_schedule_are_kept() {
    let mut api = vms();
    let asks = json!({"ask_inventory_on_launch": true, "ask_forks_on_launch": true, "ask_instance_groups_on_launch": true});
    change(&mut api, "job_templates", 12, asks);
    late_job(&mut api, 601, json!({"forks": 3, "instance_group": 5}));
    api.add("jobs/601/create_schedule", json!({"id": 5}));
    change(&mut api, "schedules", 8, json!({"forks": 7, "inventory": 2}));
    [5, 3].into_iter().for_each(|id| api.add("schedules/8/instance_groups", json!({"id": id})));
    change(&mut api, "schedules", 9, json!({"enabled": false}));
    let folder = exact(api);
    assert_has(&folder.read("site/launches.csv"), "601,30,successful,Web tier,3,dmz,");
    let scenario = folder.read("site/scenario.yaml");
    assert_has(&scenario, "inventory: Web tier, instance_groups: [dmz, north], forks: 7}");
    assert_has(&scenario, "inventory: Web tier, instance_groups: [dmz], forks: 3");
    assert_has(&scenario, "enabled: false");
}

#[test]
fn bulk_launches_become_one_workflow() {
    let mut api = vms();
    for id in [600, 610] {
        let bulk = json!({"type": "workflow_job", "name": "Bulk Job Launch", "unified_job_template": null});
        late_job(&mut api, id, bulk);
        for child in [id + 60, id + 120] {
            late_job(
                &mut api,
                child,
                json!({"launch_type": "workflow", "unified_job_template": 18, "inventory": 3, "forks": 0}),
            );
            api.add("workflow_job_nodes", json!({
                "id": child, "job": child, "workflow_job": id, "identifier": format!("uuid-{child}"),
                "unified_job_template": 18, "created": "2025-03-03T16:00:00Z",
            }));
        }
    }
    let folder = exact(api);
    assert_eq!(folder.read("site/common.yaml").matches("Bulk Job Launch").count(), 1);
    assert_eq!(folder.read("site/launches.csv").lines().count(), 1 + 421 + 2);
}

#[test]
fn jobs_that_did_not_run_their_course_are_not_compared_or_fitted() {
    let mut api = vms();
    late_job(&mut api, 601, json!({"status": "canceled", "started": null}));
    late_job(&mut api, 602, json!({"status": "canceled"}));
    late_job(&mut api, 603, json!({"status": "error", "started": null}));
    late_job(
        &mut api,
        604,
        json!({"type": "project_update", "unified_job_template": 6, "launch_type": "sync"}),
    );
    late_job(&mut api, 605, json!({"status": "running", "finished": null}));
    late_job(&mut api, 606, json!({"status": "pending", "started": null, "finished": null}));
    let folder = exact(api);
    let result = validation(&folder);
    assert_eq!(
        (&result["recorded"]["jobs"], &result["simulated"]["jobs"]),
        (&json!(498), &json!(498))
    );
    let launches = folder.read("site/launches.csv");
    assert!(!launches.contains(",601,") && !launches.contains(",604,"));
    assert_has(&launches, ",602,30,failed,");
    assert_has(&launches, ",605,,,");
}
