//! What a first visit downloads before a fit is shown, and how long that takes.

use axum::Router;
use axum::extract::Request;
use axum::middleware::map_request;
use std::collections::BTreeSet;
use std::net::Ipv4Addr;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tower_http::services::ServeDir;

/// The gzipped bytes and the milliseconds. Only the server sees what the workers ask for, so it keeps the list.
pub fn measure(fragment: &str) -> (usize, f64) {
    let (runtime, requests) = (Runtime::new().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let log = requests.clone();
    let note = map_request(move |request: Request| {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as f64;
        log.lock().unwrap().push((now, request.uri().path().to_owned()));
        async { request }
    });
    let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))).unwrap();
    let url = format!("http://{}/index.html{fragment}", listener.local_addr().unwrap());
    runtime.spawn(
        axum::serve(listener, Router::new().fallback_service(ServeDir::new("dist")).layer(note))
            .into_future(),
    );

    let browser = crate::browser();
    browser.open(&url);
    let [shown_at, ms]: [f64; 2] = crate::user(&browser, "firstFit");
    let requests = requests.lock().unwrap();
    let paths: BTreeSet<_> =
        requests.iter().filter(|(time, _)| *time < shown_at).map(|(_, path)| path).collect();
    (paths.into_iter().map(|path| gzipped(&format!("dist{path}"))).sum(), ms)
}

fn gzipped(path: &str) -> usize {
    Command::new("gzip").args(["-nc", path]).output().unwrap().stdout.len()
}
