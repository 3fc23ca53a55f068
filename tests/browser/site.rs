//! A static host for the built site.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::middleware::map_response;
use axum::response::{Html, Response};
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tower_http::services::ServeDir;

use super::Engine;

/// Courses rarely own the root of a host, so an absolute address anywhere in the site must fail here.
const SUB_PATH: &str = "/course/credence/";
/// As a header it binds the workers too, which the page's own `<meta>` does not.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data: blob:";

/// Serves a folder on a free loopback port until it is dropped.
pub struct Site {
    address: SocketAddr,
    router: Router,
    server: Option<Runtime>,
}

impl Site {
    /// Serves `folder`. Cargo starts tests and benchmarks in the package's root, so `"dist"` is the site.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self::with_script(folder, "")
    }

    /// The page runs `script` before any of its own. WebDriver has no command for that, so the host adds it.
    pub fn with_script(folder: impl AsRef<Path>, script: &str) -> Self {
        let page = folder.as_ref().join("index.html");
        assert!(page.is_file(), "there is no {}: run scripts/build", page.display());
        let recorder = if Engine::chosen() == Engine::Chromium { "" } else { include_str!("recorder.js") };
        let script = recorder.to_owned() + script;
        let mut files = Router::new().fallback_service(ServeDir::new(folder));
        if !script.is_empty() {
            let scripted = get(async move || {
                let page = std::fs::read_to_string(page).expect("the page");
                Html(page.replacen("<title>", "<script src=\"/script.js\"></script><title>", 1))
            });
            files = files.route("/", scripted.clone()).route("/index.html", scripted);
        }
        let headers = [(CONTENT_TYPE, "text/javascript"), (CACHE_CONTROL, "max-age=86400")];
        let router = Router::new()
            .route("/", get(Html("<!doctype html><link rel=icon href=data:,><title>A course</title>")))
            .route("/script.js", get((headers, script)))
            .nest_service(SUB_PATH, files.layer(map_response(under_policy)));
        let mut site = Self { address: (Ipv4Addr::LOCALHOST, 0).into(), router, server: None };
        site.connect();
        site
    }

    /// Closes the port and every connection, which is the network being off in any browser.
    pub fn disconnect(&mut self) {
        self.server = None;
    }

    pub fn connect(&mut self) {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a runtime");
        let listener = runtime.block_on(TcpListener::bind(self.address)).expect("a free port");
        self.address = listener.local_addr().expect("the server's address");
        runtime.spawn(axum::serve(listener, self.router.clone()).into_future());
        self.server = Some(runtime);
    }

    /// The address of an empty page on the same host, which is no part of the site.
    pub fn blank_url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// The address of the front page, which ends in a slash.
    pub fn url(&self) -> String {
        format!("http://{}{SUB_PATH}", self.address)
    }
}

async fn under_policy(mut reply: Response) -> Response {
    reply.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    reply
}
