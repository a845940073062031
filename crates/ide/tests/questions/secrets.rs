//! What no answer may show, from the disk or from history.

use std::fs;

use codegraph_ide::{ChangesOptions, ExploreOptions, TextOptions};

use crate::host;
use crate::repository::Repository;

fn changes(repository: &Repository) -> String {
    let options = ChangesOptions::default();
    let answer = repository.open().request(&Default::default(), |it| it.changes(&options));
    answer.unwrap().render(None)
}

#[test]
fn history_is_read_under_the_policy_of_the_disk() {
    let paths = ["ops/.aws/a.py", ".env.py", "private/b.py", "node_modules/c.py", "ignored/d.py"];
    let repository = Repository::new();
    repository.write("codegraph.json", r#"{"exclude": ["private"]}"#);
    paths.iter().for_each(|path| repository.write(path, "def concealed(): pass\n"));
    repository.commit();
    repository.write(".gitignore", "ignored/\n");

    paths.iter().for_each(|path| repository.write(path, "\n"));
    assert!(!changes(&repository).contains("concealed"));

    paths.iter().for_each(|path| fs::remove_file(repository.path(path)).unwrap());
    fs::remove_file(repository.path("tests/test_tips.py")).unwrap();
    let answer = changes(&repository);
    assert!(!answer.contains("concealed") && answer.contains("removed: test_tip"), "{answer}");
}

#[test]
fn a_renamed_key_is_found_in_an_example_without_its_value() {
    let repository = Repository::new();
    repository.write("settings.py", "MAX_BODY = 1\n");
    repository.write(".env.example", "MAX_BODY=10000\n");
    repository.commit();
    repository.replace("settings.py", "MAX_BODY", "BODY_LIMIT");
    let answer = changes(&repository);
    assert!(answer.contains("MAX_BODY=<masked>"), "{answer}");
}

#[test]
fn no_search_confirms_a_token_in_source() {
    let noise = "q7zx".repeat(9);
    let it = host(&format!("//- a.py\ndef connect():\n    return 'ghp_{noise}'\n")).snapshot();
    let text = |pattern| it.text(pattern, &TextOptions::default()).unwrap().render(None);
    assert!(text("ghp_").contains(&format!("'ghp_{}'", "*".repeat(noise.len()))));
    assert!(!text(&noise).contains("a.py"));
    let answer = it.explore(&noise, &ExploreOptions::default());
    assert!(!format!("{answer:?}").contains("a.py"), "{answer:?}");
}

#[test]
fn no_search_confirms_a_password_in_a_script_or_a_backup() {
    let repository = Repository::new();
    repository.write("deploy.sh", "deploy() {\n  PASSWORD=zebrafish\n}\n");
    repository.write("config.php~", "<?php\ndefine('DB_PASSWORD', 'zebrafish');\n");
    let options = ExploreOptions::default();
    let answer =
        repository.open().request(&Default::default(), |it| it.explore("zebrafish", &options));
    let answer = format!("{answer:?}");
    assert!(!answer.contains("PASSWORD"), "{answer}");
}

#[test]
fn a_search_cannot_tell_a_right_guess_at_a_secret_from_a_wrong_one() {
    let host = host("//- config.yml\npassword: Zq8xW3kLp0vN\n//- a.py\n");
    let mut options = TextOptions::default();
    options.regex = true;
    for guess in ["Zq8xW3kLp0", "Aa1bB2cC3d"] {
        let found = host.snapshot().text(&format!("password: ({guess}|<masked>)"), &options);
        assert!(found.unwrap().render(None).contains("1\tpassword: <masked>"), "{guess}");
    }
}
