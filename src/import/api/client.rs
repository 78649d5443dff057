//! GET requests to one origin, with retries.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{DeserializeOwned, IgnoredAny};
use ureq::http::{HeaderValue, Response, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use url::Url;

use super::{ApiError, Connection, Credentials, Fault};

/// AWX and AAP 2.4 answer at the first, and a controller behind a gateway at the second.
const API_ROOTS: [&str; 2] = ["api/v2/", "api/controller/v2/"];
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const MAX_REDIRECTS: usize = 5;
const MAX_REPLY_BYTES: u64 = 256 << 20;

/// A controller's API.
pub(super) struct Client {
    agent: ureq::Agent,
    root: Url,
    authorization: HeaderValue,
    retries: u32,
}

impl Client {
    /// Finds the API at the connection's address.
    pub fn connect(connection: &Connection) -> Result<Self, ApiError> {
        let address = address(&connection.url)?;
        let mut client = Self {
            agent: agent(connection, &address)?,
            root: address.clone(),
            authorization: authorization(&connection.credentials)?,
            retries: connection.retries,
        };
        let mut refusal = ApiError::NoApi(address.to_string());
        for root in API_ROOTS {
            client.root = address.join(root).map_err(|_| ApiError::BadAddress)?;
            match client.get::<IgnoredAny>("ping/") {
                Ok(_) => return Ok(client),
                Err(error) => match error.fault() {
                    Some(Fault::Status(404)) => {}
                    Some(Fault::NotJson) => refusal = error,
                    _ => return Err(error),
                },
            }
        }
        Err(refusal)
    }

    /// Whether the credentials cross a network unencrypted.
    pub fn is_exposed(&self) -> bool {
        self.root.scheme() == "http" && !is_loopback(&self.root)
    }

    /// The address that `link` stands for, if the credentials may go there.
    pub fn resolve(&self, link: &str) -> Result<Url, ApiError> {
        self.follow(&self.root, link)
    }

    fn follow(&self, from: &Url, link: &str) -> Result<Url, ApiError> {
        match from.join(link) {
            Ok(url) if url.origin() == self.root.origin() => Ok(url),
            other => Err(ApiError::OtherOrigin {
                ours: self.root.origin().ascii_serialization(),
                theirs: other
                    .map_or("a broken address".into(), |url| url.origin().ascii_serialization()),
            }),
        }
    }

    /// The reply at `link`, which is relative to the API's root.
    pub fn get<T: DeserializeOwned>(&self, link: &str) -> Result<T, ApiError> {
        let mut url = self.resolve(link)?;
        let (mut tries, mut redirects) = (1, 0);
        loop {
            let (fault, asked_pause) = match self.request(&url) {
                Err(fault) => (fault, None),
                Ok(reply) if reply.status().is_success() => match parse(reply.body()) {
                    Ok(value) => return Ok(value),
                    Err(fault) => (fault, None),
                },
                Ok(reply) => match text_of(&reply, header::LOCATION) {
                    Some(next) if reply.status().is_redirection() && redirects < MAX_REDIRECTS => {
                        (url, redirects) = (self.follow(&url, next)?, redirects + 1);
                        continue;
                    }
                    _ => {
                        let secs =
                            text_of(&reply, header::RETRY_AFTER).and_then(|s| s.parse().ok());
                        (Fault::Status(reply.status().as_u16()), secs.map(Duration::from_secs))
                    }
                },
            };
            if !fault.may_pass() || tries > self.retries {
                url.set_query(None);
                return Err(ApiError::Request { url: url.into(), tries, fault });
            }
            let pause = FIRST_PAUSE.saturating_mul(2u32.saturating_pow(tries - 1));
            std::thread::sleep(pause.max(asked_pause.unwrap_or_default()).min(LONGEST_PAUSE));
            tries += 1;
        }
    }

    fn request(&self, url: &Url) -> Result<Response<Vec<u8>>, Fault> {
        let request = self.agent.get(url.as_str());
        let reply = request.header(header::AUTHORIZATION, self.authorization.clone()).call()?;
        let (head, body) = reply.into_parts();
        Ok(Response::from_parts(
            head,
            body.into_with_config().limit(MAX_REPLY_BYTES).read_to_vec()?,
        ))
    }
}

fn text_of<T>(reply: &Response<T>, name: header::HeaderName) -> Option<&str> {
    reply.headers().get(name)?.to_str().ok()
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Fault> {
    serde_json::from_slice(body).map_err(|error| match error.classify() {
        serde_json::error::Category::Eof => Fault::Connection("the reply was cut short".into()),
        serde_json::error::Category::Data => Fault::Unexpected(error.to_string()),
        _ => Fault::NotJson,
    })
}

/// The controller's address, from a host name or from any address within its API or its pages.
fn address(text: &str) -> Result<Url, ApiError> {
    let text = text.trim();
    let scheme = if text.contains("://") { "" } else { "https://" };
    let mut url = Url::parse(&format!("{scheme}{text}")).map_err(|_| ApiError::BadAddress)?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(ApiError::CredentialsInAddress);
    }
    if !matches!(url.scheme(), "http" | "https") {
        return Err(ApiError::BadAddress);
    }
    let folders = url.path().split('/').filter(|folder| !folder.is_empty());
    let path: String = folders.take_while(|&it| it != "api").map(|it| format!("{it}/")).collect();
    url.set_path(&path);
    url.set_query(None);
    url.set_fragment(None);
    Ok(url)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Ipv4(address)) => address.is_loopback(),
        Some(url::Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(url::Host::Domain("localhost")),
    }
}

fn agent(connection: &Connection, address: &Url) -> Result<ureq::Agent, ApiError> {
    let roots =
        connection.ca_file.as_deref().map_or(Ok(RootCerts::PlatformVerifier), read_roots)?;
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is the light build")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(provider);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(ureq::Proxy::try_from_env().filter(|_| !is_loopback(address)))
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections_per_host(super::REQUESTS_AT_ONCE)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(connection.timeout))
        .user_agent(concat!("forkcast/", env!("CARGO_PKG_VERSION")))
        .accept("application/json");
    Ok(config.build().new_agent())
}

fn read_roots(path: &Path) -> Result<RootCerts, ApiError> {
    let refuse = |cause: String| ApiError::CaFile { path: path.into(), cause };
    let pem = std::fs::read(path).map_err(|error| refuse(error.to_string()))?;
    let mut certificates = vec![];
    for item in ureq::tls::parse_pem(&pem) {
        if let PemItem::Certificate(found) = item.map_err(|error| refuse(error.to_string()))? {
            certificates.push(found);
        }
    }
    if certificates.is_empty() {
        return Err(refuse("it holds no certificate".into()));
    }
    Ok(RootCerts::new_with_certs(&certificates))
}

fn authorization(credentials: &Credentials) -> Result<HeaderValue, ApiError> {
    let text = match credentials {
        Credentials::Token(token) => format!("Bearer {}", token.trim()),
        Credentials::Password { username, password } => {
            format!("Basic {}", BASE64_STANDARD.encode(format!("{username}:{password}")))
        }
    };
    let mut value = HeaderValue::try_from(text).map_err(|_| ApiError::BadToken)?;
    value.set_sensitive(true);
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn an_address_is_cut_back_to_the_controller() {
        for (given, expected) in [
            ("awx.example.org", "https://awx.example.org/"),
            ("awx.example.org:8443/#/jobs", "https://awx.example.org:8443/"),
            ("http://example.org/awx/api/v2/jobs/?page=2", "http://example.org/awx/"),
        ] {
            assert_eq!(address(given).unwrap().as_str(), expected);
        }
    }
}
