#![no_main]

use ide::SymbolQuery;

const SOURCES: [&str; 6] = ["a.py", "a.ts", "a.go", "A.java", "a.php", "a.pl"];

libfuzzer_sys::fuzz_target!(|input: &str| {
    // The first byte picks the language, so that one run is one parse.
    let Some((choice, text)) = input.split_at_checked(1) else { return };
    let path = SOURCES[usize::from(choice.as_bytes()[0]) % SOURCES.len()];
    let host = codegraph_fuzz::application_with(&[(path, text)]);
    let snapshot = host.snapshot();
    codegraph_fuzz::resolve_all(&snapshot);
    _ = snapshot.unused(&Default::default());
    _ = snapshot.rename(&SymbolQuery::new("pay"), "settle");
});
