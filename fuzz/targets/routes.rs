#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (pattern, url) = text.split_once('\n').unwrap_or((text, "/a/1"));
    let routes =
        format!("from flask import Flask\napp = Flask()\n@app.get(r'{pattern}')\ndef view(): ...");
    let host = codegraph_fuzz::application_with(&[("more.py", &routes)]);
    _ = host.snapshot().explore(&format!("GET {url}"), &Default::default());
});
