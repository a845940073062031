#![no_main]

const MANIFESTS: [&str; 9] = [
    "Cargo.toml",
    "deno.json",
    "go.mod",
    "go.work",
    "package.json",
    "pnpm-workspace.yaml",
    "pyproject.toml",
    "tsconfig.json",
    "vite.config.js",
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let host = codegraph_fuzz::application_with(&MANIFESTS.map(|name| (name, text)));
    codegraph_fuzz::resolve_all(&host.snapshot());
});
