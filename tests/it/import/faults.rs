//! Controllers and networks that misbehave.

use super::server::Reply;
use super::*;

fn cut() -> Reply {
    Reply { is_cut: true, ..Reply::json(200, json!({"count": 0, "next": null, "results": []})) }
}

/// Fails late, with the history already read.
fn failing(reply: impl Fn() -> Reply + Send + 'static) -> Server {
    Server::meddled(vms(), move |request, _| request.path.ends_with("/job_templates/").then(&reply))
}

#[test]
fn a_lasting_fault_gives_a_clear_error_and_keeps_the_earlier_import() {
    let folder = imported(vms());
    let before = files(&folder);
    let mut empty = vms();
    empty.edit("unified_jobs", |job| *job = Value::Null);
    for (server, advice) in [
        (failing(|| Reply::status(401)), "check CONTROLLER_OAUTH_TOKEN"),
        (failing(|| Reply::status(403)), "system auditor"),
        (failing(|| Reply::status(429)), "failed 2 times: HTTP 429"),
        (failing(|| Reply::status(503)), "failed 2 times: HTTP 503"),
        (failing(|| Reply::html(200)), "login page"),
        (failing(cut), "the connection broke"),
        (failing(|| Reply::json(200, "[1]")), "not what AWX sends"),
        (failing(|| Reply::status(302).with("Location: /api/v2/job_templates/")), "redirects"),
        (Server::meddled(vms(), |_, _| Some(Reply::html(200))), "login page"),
        (Server::meddled(vms(), |_, _| Some(Reply::html(404))), "no controller API"),
        (Server::of(empty), "no jobs"),
        (Server::of(Api::default()), "no jobs"),
    ] {
        let ran = import(&folder, &server, &["--retries", "1"]).exits(2);
        assert_has(&ran.stderr, advice);
        assert!(!ran.stderr.contains("secret"));
        assert_eq!(files(&folder), before);
    }
}

#[test]
fn a_passing_fault_is_retried() {
    let too_many = Reply::status(429).with("Retry-After: 1");
    let mut faults = vec![Reply::status(500), too_many, cut(), Reply::status(502)];
    let mut requests = 0;
    let server = Server::meddled(vms(), move |_, _| {
        requests += 1;
        faults.pop_if(|_| requests % 4 == 1)
    });
    let folder = Folder::new();
    import(&folder, &server, &[]).exits(0);
    assert_eq!(files(&folder), files(&imported(vms())));
}

#[test]
fn a_reply_that_never_comes_times_out() {
    let server = Server::meddled(Api::default(), |_, _| {
        std::thread::sleep(std::time::Duration::from_secs(60));
        None
    });
    let ran = import(&Folder::new(), &server, &["--timeout", "200ms", "--retries", "0"]);
    assert_has(&ran.exits(2).stderr, "--timeout");
}

#[test]
fn credentials_go_to_no_other_origin() {
    let other = Server::of(vms());
    let (link, location) =
        (format!("{}/api/v2/job_templates/?page=2", other.url), other.url.clone());
    for server in [
        failing(move || {
            Reply::json(200, json!({"count": 2, "next": link, "results": [{"id": 1}]}))
        }),
        failing(move || Reply::status(307).with(&format!("Location: {location}/api/v2/"))),
    ] {
        let folder = Folder::new();
        assert_has(&import(&folder, &server, &[]).exits(2).stderr, "one origin only");
        assert!(!folder.path("site").exists());
    }
    assert!(other.requests.lock().unwrap().is_empty());
}

#[test]
fn missing_or_wrong_credentials_are_named() {
    let (folder, server) = (Folder::new(), Server::of(vms()));
    let url = ["--url", &server.url];
    assert_has(&import_with(&folder, &[], &url).exits(2).stderr, "CONTROLLER_OAUTH_TOKEN");
    let ran = import_with(&folder, &[("CONTROLLER_OAUTH_TOKEN", "hunter2")], &url).exits(2);
    assert!(ran.stderr.contains("401") && !ran.stderr.contains("hunter2"));

    let url = server.url.replace("//", "//admin:hunter2@");
    let ran =
        import_with(&folder, &[("CONTROLLER_OAUTH_TOKEN", "secret")], &["--url", &url]).exits(2);
    assert!(ran.stderr.contains("CONTROLLER_PASSWORD") && !ran.stderr.contains("hunter2"));
}

#[test]
fn paging_is_right_while_jobs_come_and_go() {
    let mut next_id = 1000;
    let server = Server::meddled(vms(), move |request, api| {
        if request.query.contains_key("id__gt") {
            next_id += 1;
            api.edit("unified_jobs", |job| {
                if job["id"] == next_id - 999 {
                    *job = Value::Null;
                }
            });
            let created = "2025-03-03T14:30:00Z";
            api.add("unified_jobs", json!({"id": next_id, "type": "job", "created": created}));
        }
        None
    });
    let folder = Folder::new();
    import(&folder, &server, &[]).exits(0);
    assert_eq!(folder.read("site/history.csv"), imported(vms()).read("site/history.csv"));
}

#[test]
fn an_account_that_cannot_see_everything_is_warned() {
    let mut api = vms();
    api.edit("me", |account| account["is_superuser"] = false.into());
    api.edit("inventories", |entry| {
        *entry = if entry["id"] == 1 { Value::Null } else { entry.take() }
    });
    api.edit("projects", |entry| *entry = Value::Null);
    let server = Server::meddled(api, |request, _| {
        request.path.contains("/settings/").then(|| Reply::status(403))
    });
    let warnings = import(&Folder::new(), &server, &[]).exits(0).stderr;
    assert_has(&warnings, "cannot see everything");
    assert_has(&warnings, "settings/system");
}
