#![no_main]

const SETTINGS: [&str; 8] = [
    "application.properties",
    "application.yml",
    "web.xml",
    "config/routes.yaml",
    "config/packages/security.yaml",
    ".env.example",
    "deploy.tf",
    "schema.sql",
];
/// Controllers, whose routes those settings have a say in.
const SOURCES: [(&str, &str); 2] = [
    (
        "Carts.java",
        "import org.springframework.web.bind.annotation.*;\n@RestController class Carts { @GetMapping(\"${a.b}/carts\") void all() {} }",
    ),
    (
        "src/Controller/Carts.php",
        "<?php use Symfony\\Component\\Routing\\Attribute\\Route;\nclass Carts { #[Route('/carts')] function all() {} }",
    ),
];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = [&SETTINGS.map(|name| (name, text))[..], &SOURCES].concat();
    let host = codegraph_fuzz::application_with(&files);
    let snapshot = host.snapshot();
    _ = snapshot.routes(&Default::default());
    _ = snapshot.text("a", &Default::default());
    _ = snapshot.explore("table carts", &Default::default());
});
