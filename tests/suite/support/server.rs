//! A file server on loopback, which takes range requests and can be told to misbehave.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How one request is answered.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Conduct {
    Sound,
    Status(u16),
    /// Says nothing for two seconds.
    Silent,
    /// Hangs up halfway through the body.
    CutOff,
    IgnoresRange,
    /// Gives the start of the file, and says so.
    OtherRange,
    /// Changes a byte in the middle of the body.
    Garbled,
    /// As a captive portal does.
    WebPage,
    OtherEdition,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub path: String,
    /// Of its range.
    pub start: usize,
    /// In lower case.
    pub headers: String,
    /// How often the same was asked before.
    pub repeats: usize,
    /// Bytes of the body.
    pub sent: usize,
}

type Rule = Box<dyn Fn(&Request) -> Conduct + Send>;

pub struct Server {
    pub address: String,
    state: Arc<Mutex<(Rule, Vec<Request>)>>,
}

impl Server {
    pub fn start(root: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let rule: Rule = Box::new(|_| Conduct::Sound);
        let state = Arc::new(Mutex::new((rule, Vec::new())));
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (root, shared) = (root.to_owned(), state.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (root, shared) = (root.clone(), shared.clone());
                std::thread::spawn(move || answer(stream, root, &shared));
            }
        });
        Self { address, state }
    }

    /// From now on, and with no request remembered.
    pub fn behave(&self, rule: impl Fn(&Request) -> Conduct + Send + 'static) {
        *self.state.lock().unwrap() = (Box::new(rule), Vec::new());
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().unwrap().1.clone()
    }
}

fn answer(mut stream: TcpStream, root: PathBuf, state: &Mutex<(Rule, Vec<Request>)>) {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let lines = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let Some(path) = lines.first().and_then(|line| line.split(' ').nth(1)) else { return };
    let headers = lines[1..].join("\n").to_lowercase();
    let range =
        headers.lines().find_map(|line| line.strip_prefix("range: bytes=")?.split_once('-'));
    let range = range.map(|(first, last)| [first, last].map(|end| end.parse::<usize>().unwrap()));
    let file = std::fs::read(root.join(path.trim_start_matches('/'))).ok();

    let mut state = state.lock().unwrap();
    let start = range.map_or(0, |range| range[0]);
    let repeats = state.1.iter().filter(|old| old.path == path && old.start == start).count();
    let mut request = Request { path: path.into(), start, headers, repeats, sent: 0 };
    let conduct = state.0(&request);
    let (status, mut extra, mut body) = match (conduct, file, range) {
        (Conduct::Status(status), ..) => (status, String::new(), b"<Error/>".to_vec()),
        (Conduct::WebPage, ..) => (200, String::new(), b"<html>Please log in</html>".to_vec()),
        (_, None, _) => (404, String::new(), Vec::new()),
        (Conduct::IgnoresRange, Some(file), _) | (_, Some(file), None) => {
            (200, String::new(), file)
        }
        (_, Some(file), Some([first, last])) => {
            let last = last.min(file.len() - 1);
            let [first, last] =
                if conduct == Conduct::OtherRange { [0, last - first] } else { [first, last] };
            let stated = format!("Content-Range: bytes {first}-{last}/{}\r\n", file.len());
            (206, stated, file[first..=last].to_vec())
        }
    };
    extra += if conduct == Conduct::OtherEdition { "ETag: \"2\"\r\n" } else { "ETag: \"1\"\r\n" };
    let kinds = [(".html", "text/html"), (".js", "text/javascript"), (".css", "text/css")];
    for (_, kind) in kinds.iter().filter(|(ending, _)| path.ends_with(ending)) {
        extra += &format!("Content-Type: {kind}\r\n");
    }
    let (length, middle) = (body.len(), body.len() / 2);
    match conduct {
        Conduct::CutOff => body.truncate(middle),
        Conduct::Garbled if length > 0 => body[middle] ^= 0x10,
        _ => {}
    }
    request.sent = body.len();
    state.1.push(request);
    drop(state);
    if conduct == Conduct::Silent {
        std::thread::sleep(Duration::from_secs(2));
    }
    let head = format!(
        "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}\r\n{extra}\r\n"
    );
    drop(stream.write_all(&[head.as_bytes(), &body].concat()));
}
