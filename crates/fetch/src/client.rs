//! Asks servers for ranges of bytes, and believes only replies that are what was asked for.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::cache::Cache;
use crate::{Error, FetchOptions, Result};

const CONNECTIONS: usize = 8;
const ATTEMPTS: u32 = 4;
/// It doubles with each attempt.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A reply that trickles on for longer than this many time-outs is given up.
const LONGEST_REPLY: u32 = 45;

/// Clones share their connections and their count of bytes.
#[derive(Clone)]
pub struct Client {
    pub mirror: Option<String>,
    pub cache: Arc<Cache>,
    agent: Agent,
    threads: Arc<ThreadPool>,
    max_download: u64,
    /// Bytes that have arrived, or are on their way.
    received: Arc<AtomicU64>,
    has_failed: Arc<AtomicBool>,
}

/// Which file it is that an address has. Parts of two editions must never be joined.
#[derive(Debug, Clone, PartialEq)]
pub struct Edition {
    pub length: u64,
    /// Its ETag, if the server gives one.
    pub tag: String,
}

pub struct Reply {
    pub edition: Edition,
    /// Where `bytes` start. A server that ignores ranges gives the whole file.
    pub offset: u64,
    pub bytes: Vec<u8>,
}

/// Why one attempt failed.
pub enum Failure {
    /// The next may do better.
    Passing(String),
    Lasting(String),
    Other(Error),
}

impl Client {
    pub fn new(options: &FetchOptions) -> Result<Self> {
        let is_address = |mirror: &String| {
            mirror
                .parse::<Uri>()
                .is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")))
        };
        if !options.mirror.iter().all(is_address) {
            return Err(Error::Request("--mirror must start with http:// or https://".into()));
        }
        #[expect(
            deprecated,
            reason = "the provider with post-quantum keys needs CMake or NASM to build"
        )]
        let ciphers = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(ciphers.into());
        let timeout = Some(options.timeout);
        let agent = Agent::config_builder()
            .user_agent(concat!("Tarnfall/", env!("CARGO_PKG_VERSION")))
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_idle_connections_per_host(CONNECTIONS)
            .timeout_resolve(timeout)
            .timeout_connect(timeout)
            .timeout_per_write(timeout)
            .timeout_per_read(timeout)
            .timeout_global(options.timeout.checked_mul(LONGEST_REPLY));
        let threads = ThreadPoolBuilder::new().num_threads(CONNECTIONS).build();
        Ok(Self {
            mirror: options.mirror.clone(),
            cache: Cache { folder: options.cache.clone(), max_bytes: options.max_cache }.into(),
            agent: agent.build().into(),
            threads: threads.map_err(|error| Error::Request(error.to_string()))?.into(),
            max_download: options.max_download,
            received: Arc::default(),
            has_failed: Arc::default(),
        })
    }

    /// Does `work` on several of `items` at once, and stops soon after one fails.
    pub fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync + Send,
    ) -> Result<Vec<R>> {
        self.threads.install(|| items.par_iter().with_max_len(1).map(work).collect())
    }

    pub fn received(&self) -> u64 {
        self.received.load(Relaxed)
    }

    /// Fails unless so many bytes `more` are within the limit.
    pub fn require_room(&self, more: u64) -> Result<()> {
        let (needed, limit) = (self.received().saturating_add(more), self.max_download);
        if needed > limit { Err(Error::TooLarge { needed, limit }) } else { Ok(()) }
    }

    /// Makes `attempt` again, a few times, while its failure may pass.
    pub fn persist<T>(
        &self,
        address: &str,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T> {
        let mut made = 0;
        loop {
            made += 1;
            let error = match attempt() {
                Ok(outcome) => return Ok(outcome),
                Err(Failure::Passing(_)) if made < ATTEMPTS && !self.has_failed.load(Relaxed) => {
                    std::thread::sleep(FIRST_PAUSE * 2_u32.pow(made - 1));
                    continue;
                }
                Err(Failure::Passing(cause) | Failure::Lasting(cause)) => {
                    Error::Download { address: without_password(address), cause }
                }
                Err(Failure::Other(error)) => error,
            };
            self.has_failed.store(true, Relaxed);
            return Err(error);
        }
    }

    /// Asks once. `None` if the server says that it has no such file.
    pub fn get(&self, address: &str, range: Range<u64>) -> Result<Option<Reply>, Failure> {
        let bytes = format!("bytes={}-{}", range.start, range.end - 1);
        let request = self.agent.get(address).header("Range", bytes);
        let response = request.call().map_err(|error| Failure::Passing(error.to_string()))?;
        let status = response.status();
        let refusal = format!("the server answers {status}");
        match status {
            // A bucket that may not be listed denies what it lacks.
            StatusCode::NOT_FOUND | StatusCode::FORBIDDEN => Ok(None),
            StatusCode::PARTIAL_CONTENT => self.part(response, range).map(Some),
            StatusCode::OK => self.whole(response).map(Some),
            StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => {
                Err(Failure::Passing(refusal))
            }
            _ if status.is_server_error() => Err(Failure::Passing(refusal)),
            _ => Err(Failure::Lasting(refusal)),
        }
    }

    fn part(&self, response: Response<Body>, asked: Range<u64>) -> Result<Reply, Failure> {
        let stated = header(&response, "Content-Range");
        let length = stated.rsplit_once('/').and_then(|(_, length)| length.parse::<u64>().ok());
        let is_as_asked = |length: &u64| {
            let end = asked.end.min(*length);
            asked.start < end && stated == format!("bytes {}-{}/{length}", asked.start, end - 1)
        };
        let wrong = || Failure::Passing("the reply is for other bytes than were asked for".into());
        let length = length.filter(is_as_asked).ok_or_else(wrong)?;
        let edition = Edition { length, tag: header(&response, "ETag") };
        let bytes = self.body(response, Some(asked.end.min(length) - asked.start))?;
        Ok(Reply { edition, offset: asked.start, bytes })
    }

    fn whole(&self, response: Response<Body>) -> Result<Reply, Failure> {
        let (tag, length) = (header(&response, "ETag"), response.body().content_length());
        let bytes = self.body(response, length)?;
        Ok(Reply { edition: Edition { length: bytes.len() as u64, tag }, offset: 0, bytes })
    }

    fn body(&self, response: Response<Body>, due: Option<u64>) -> Result<Vec<u8>, Failure> {
        let expected = due.unwrap_or(0).min(self.max_download.saturating_add(1));
        self.require_room(due.unwrap_or(0)).map_err(Failure::Other)?;
        let before = self.received.fetch_add(expected, Relaxed);
        let most = due.unwrap_or(self.max_download.saturating_sub(before));
        let mut bytes = Vec::new();
        let read =
            response.into_body().into_reader().take(most.saturating_add(1)).read_to_end(&mut bytes);
        self.received.fetch_add(bytes.len() as u64, Relaxed);
        self.received.fetch_sub(expected, Relaxed);
        self.require_room(0).map_err(Failure::Other)?;
        read.map_err(|error| Failure::Passing(format!("the reply was cut off: {error}")))?;
        match due.is_none_or(|due| due == bytes.len() as u64) {
            true => Ok(bytes),
            false => Err(Failure::Passing("the reply is not as long as it says".into())),
        }
    }
}

fn header(response: &Response<Body>, name: &str) -> String {
    let value = response.headers().get(name).and_then(|value| value.to_str().ok());
    value.unwrap_or_default().trim().into()
}

pub fn without_password(address: &str) -> String {
    let (scheme, rest) = address.split_once("://").unwrap_or_default();
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    format!("{scheme}://{}/{path}", authority.rsplit('@').next().unwrap_or_default())
}
