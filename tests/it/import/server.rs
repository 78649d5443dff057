//! A controller on loopback, with AWX's paging, ordering and filters.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use serde_json::{Value, json};

/// The bearer token `secret`, and the password `secret` of `admin`.
const LOGINS: [&str; 2] = ["Bearer secret", "Basic YWRtaW46c2VjcmV0"];

/// Kept as text, so that a million fit in memory.
#[derive(Clone)]
struct Entry {
    id: u64,
    created: Option<Timestamp>,
    is_sync: bool,
    json: String,
}

/// What a controller holds. A list that was never given is empty.
#[derive(Clone, Default)]
pub struct Api {
    lists: BTreeMap<String, Vec<Entry>>,
    pub settings: Value,
    /// Whether it answers at `/api/controller/v2/`.
    pub is_behind_gateway: bool,
}

impl Api {
    /// A list of the API's root stays in id order, and one of an object's in the order given.
    pub fn add(&mut self, list: &str, value: Value) {
        let entry = Entry {
            id: value["id"].as_u64().unwrap(),
            created: value["created"].as_str().map(|date| date.parse().unwrap()),
            is_sync: value["launch_type"] == "sync",
            json: value.to_string(),
        };
        let entries = self.lists.entry(list.into()).or_default();
        let sorted = entries.partition_point(|it| it.id < entry.id);
        entries.insert(if list.contains('/') { entries.len() } else { sorted }, entry);
    }

    /// Changes each entry of a list. One that becomes null is deleted.
    pub fn edit(&mut self, list: &str, mut change: impl FnMut(&mut Value)) {
        for entry in self.lists.remove(list).unwrap_or_default() {
            let mut value = serde_json::from_str(&entry.json).unwrap();
            change(&mut value);
            if !value.is_null() {
                self.add(list, value);
            }
        }
    }

    fn answer(&self, request: &Request) -> Reply {
        let root = if self.is_behind_gateway { "/api/controller/v2/" } else { "/api/v2/" };
        match request.path.strip_prefix(root).map(|name| name.trim_end_matches('/')) {
            None => Reply::html(404),
            Some("ping") => Reply::json(200, json!({})),
            Some(_) if !LOGINS.contains(&&*request.authorization) => Reply::status(401),
            Some(name) if name.starts_with("settings/") => Reply::json(200, &self.settings),
            Some(name) if name.ends_with("/create_schedule") => {
                let groups =
                    self.lists.get(name).into_iter().flatten().map(|it| json!({"id": it.id}));
                Reply::json(200, json!({"prompts": {"instance_groups": Vec::from_iter(groups)}}))
            }
            Some(name) => page(self.lists.get(name).map_or(&[], Vec::as_slice), request),
        }
    }
}

fn page(all: &[Entry], request: &Request) -> Reply {
    let number = |key: &str| request.query.get(key).map(|value| value.parse::<u64>().unwrap());
    let bound = |key| number(key).map(|id| all.partition_point(|it| it.id <= id));
    let since = request.query.get("created__gte").map(|date| date.parse().unwrap());
    let hides_syncs = request.query.contains_key("not__launch_type");
    let in_range = &all[bound("id__gt").unwrap_or(0)..bound("id__lte").unwrap_or(all.len())];
    let mut found: Vec<_> =
        in_range.iter().filter(|it| it.created >= since && !(it.is_sync && hides_syncs)).collect();
    match request.query.get("order_by").map(String::as_str) {
        Some("id") => found.sort_by_key(|it| it.id),
        Some(_) => found.reverse(),
        None => {}
    }
    let (size, page) = (number("page_size").unwrap_or(25).min(200), number("page").unwrap_or(1));
    let shown = found.iter().skip(((page - 1) * size) as usize).take(size as usize);
    let results = shown.map(|it| &*it.json).collect::<Vec<_>>().join(",");
    let next = format!("{}?page_size={size}&page={}", request.path, page + 1);
    let next = json!((page * size < found.len() as u64).then_some(next));
    Reply::json(200, format!(r#"{{"count":{},"next":{next},"results":[{results}]}}"#, found.len()))
}

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub authorization: String,
}

pub struct Reply {
    pub status: u16,
    /// Whole lines.
    pub headers: String,
    pub body: String,
    /// Whether the connection ends halfway through the body.
    pub is_cut: bool,
}

impl Reply {
    pub fn json(status: u16, body: impl ToString) -> Self {
        let headers = "Content-Type: application/json\r\n".into();
        Self { status, headers, body: body.to_string(), is_cut: false }
    }

    pub fn status(status: u16) -> Self {
        Self::json(status, json!({"detail": "No."}))
    }

    pub fn html(status: u16) -> Self {
        let headers = "Content-Type: text/html\r\n".into();
        Self { headers, ..Self::json(status, "<html><body>Log in</body></html>") }
    }

    pub fn with(mut self, header: &str) -> Self {
        self.headers += &format!("{header}\r\n");
        self
    }
}

/// Serves until the process ends.
pub struct Server {
    pub url: String,
    pub requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn of(api: Api) -> Self {
        Self::meddled(api, |_, _| None)
    }

    /// `meddle` may change the controller before each request, or reply in its place.
    pub fn meddled(
        api: Api,
        meddle: impl FnMut(&Request, &mut Api) -> Option<Reply> + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let (state, log) = (Mutex::new((api, meddle)), requests.clone());
        let answer = Arc::new(move |request: Request| {
            log.lock().unwrap().push(request.clone());
            let (api, meddle) = &mut *state.lock().unwrap();
            meddle(&request, api).unwrap_or_else(|| api.answer(&request))
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let answer = answer.clone();
                std::thread::spawn(move || converse(&stream, &*answer));
            }
        });
        Self { url, requests }
    }
}

fn converse(mut stream: &TcpStream, answer: &dyn Fn(Request) -> Reply) -> Option<()> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    loop {
        let head: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
        let mut words = head.first()?.split(' ');
        let method = words.next()?.into();
        let url = url::Url::parse(&format!("http://localhost{}", words.next()?)).ok()?;
        let mut headers = head.iter().filter_map(|line| line.split_once(": "));
        let authorization = headers.find(|(name, _)| name.eq_ignore_ascii_case("authorization"));
        let Reply { status, headers, body, is_cut } = answer(Request {
            method,
            path: url.path().into(),
            query: url.query_pairs().into_owned().collect(),
            authorization: authorization.map_or("", |(_, value)| value).into(),
        });
        let length = body.len();
        let reply =
            format!("HTTP/1.1 {status} X\r\n{headers}Content-Length: {length}\r\n\r\n{body}");
        let sent = reply.len() - if is_cut { length / 2 } else { 0 };
        stream.write_all(&reply.as_bytes()[..sent]).ok().filter(|()| !is_cut)?;
    }
}
