#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use ide::{CacheLocation, SymbolQuery, Workspace, WorkspaceOptions};
use tempfile::TempDir;

/// A file of metadata, and a source file whose `main` calls into the library that it describes.
const ECOSYSTEMS: [[(&str, &str); 2]; 8] = [
    [
        (".venv/lib/python3.12/site-packages/log-1.4.dist-info/RECORD", "log/__init__.py,,\n"),
        ("app.py", "import log\ndef main(): log.open()"),
    ],
    [
        (
            "node_modules/log/package.json",
            r#"{"exports": {".": {"types": "./a.d.ts"}, "./*": "./*.js"}}"#,
        ),
        (
            "app.ts",
            "import { open } from 'log';\nimport { b } from 'log/b';\nfunction main() { open(); b(); }",
        ),
    ],
    [
        (
            "Cargo.lock",
            "[[package]]\nname = \"app\"\ndependencies = [\"log 1.4.0\"]\n[[package]]\nname = \"log\"\nversion = \"1.4.0\"\n",
        ),
        ("src/main.rs", "fn main() { log::open(); }"),
    ],
    [
        ("go.mod", "module app\nrequire (\n\tx.y/log v1.4.0\n)\nreplace x.y/log => x.y/z v1.0.0\n"),
        ("main.go", "package main\nimport \"x.y/log\"\nfunc main() { log.Open() }"),
    ],
    [
        (
            ".dart_tool/package_config.json",
            r#"{"packages": [{"name": "log", "rootUri": "log", "packageUri": "lib/"}]}"#,
        ),
        ("lib/app.dart", "import 'package:log/log.dart';\nvoid main() { open(); }"),
    ],
    [
        (
            "vendor/composer/installed.json",
            r#"{"packages": [{"name": "a/log", "install-path": "../a/log", "autoload": {"psr-4": {"Log\\": "src/"}}}]}"#,
        ),
        ("app.php", "<?php\nfunction main(Log\\Sink $sink) { $sink->write(); }"),
    ],
    [("Gemfile.lock", "GEM\n  specs:\n    log (1.4.0)\n"), ("app.rb", "def main = Log::Sink.new")],
    [
        (
            "pom.xml",
            "<project><properties><v>1</v></properties><dependencies><dependency><groupId>x</groupId><artifactId>log</artifactId><version>${v}</version></dependency></dependencies></project>",
        ),
        ("App.java", "import x.log.Sink;\nclass App { void main() { Sink.open(); } }"),
    ],
];
/// What shows that libraries are installed.
const SIGNS: [(&str, &str); 5] = [
    (".gitignore", ".venv\nvendor\nnode_modules\n.dart_tool\n"),
    (".venv/pyvenv.cfg", "version = 3.12\n"),
    (".venv/lib/python3.12/site-packages/log/__init__.py", "def open(): pass\n"),
    ("Cargo.toml", "[package]\nname = \"app\"\n[dependencies]\nlog = \"1\"\n"),
    ("composer.json", "{}"),
];

static PROJECTS: LazyLock<[TempDir; ECOSYSTEMS.len()]> = LazyLock::new(|| {
    ECOSYSTEMS.map(|[_, source]| {
        let folder = TempDir::new().unwrap();
        SIGNS
            .into_iter()
            .chain([source])
            .for_each(|(path, text)| write(folder.path(), path, text.as_bytes()));
        folder
    })
});

fn write(root: &Path, path: &str, bytes: &[u8]) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

// The first three bytes choose a file and a stretch of it, and the others replace that.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, inserted)) = bytes.split_first_chunk() else { return };
    let [ecosystem, start, length] = choices.map(usize::from);
    let ecosystem = ecosystem % ECOSYSTEMS.len();
    let ([(path, text), _], root) = (ECOSYSTEMS[ecosystem], PROJECTS[ecosystem].path());
    let (before, rest) = text.as_bytes().split_at(start % text.len());
    write(root, path, &[before, inserted, &rest[length % rest.len()..]].concat());

    let options = WorkspaceOptions::default().with_watch(false).with_cache(CacheLocation::Memory);
    let workspace = Workspace::open(root, &options).unwrap();
    _ = workspace.request(&Default::default(), |it| {
        it.callees(&SymbolQuery::new("main"), &Default::default())
    });
});
