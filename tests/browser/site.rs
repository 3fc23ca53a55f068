//! A static host for the built site.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tower_http::services::ServeDir;

/// Courses rarely own the root of a host, so an absolute address anywhere in the site must fail here.
const SUB_PATH: &str = "/course/credence/";

/// Serves a folder on a free loopback port until it is dropped.
pub struct Site {
    address: SocketAddr,
    _runtime: Runtime,
}

impl Site {
    /// Serves `folder`. Cargo starts tests and benchmarks in the package's root, so `"dist"` is the site.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        assert!(folder.join("index.html").is_file(), "no site in {}: run scripts/build", folder.display());
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a runtime");
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).expect("a free port");
        let address = listener.local_addr().expect("the server's address");
        let router = Router::new()
            .route("/", get(Html("<!doctype html><title>A course</title>")))
            .nest_service(SUB_PATH, ServeDir::new(folder));
        runtime.spawn(axum::serve(listener, router).into_future());
        Self { address, _runtime: runtime }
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
