#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = ["templates/a.html", "App.vue", "a.yml", "a.md", "a.sql", "a.xml"];
    let host = codegraph_fuzz::application_with(&files.map(|name| (name, text)));
    let snapshot = host.snapshot();
    codegraph_fuzz::resolve_all(&snapshot);
    _ = snapshot.callers(&ide::SymbolQuery::new("pay"), &Default::default());
    _ = snapshot.explore(&files.join(" "), &Default::default());
});
