#![no_main]

use std::sync::{LazyLock, Mutex};

static HOST: LazyLock<Mutex<ide::Host>> =
    LazyLock::new(|| codegraph_fuzz::application_with(&[]).into());

libfuzzer_sys::fuzz_target!(|query: &str| {
    let mut host = HOST.lock().unwrap();
    _ = host.snapshot().explore(query, &Default::default());
    host.trim_memory();
});
