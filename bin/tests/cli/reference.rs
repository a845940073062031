//! Keeps the docs equal to what the program prints. `UPDATE_EXPECT=1 cargo test` writes docs/cli.md.

use expect_test::expect_file;

use crate::sandbox::Sandbox;

#[test]
fn the_command_reference_is_current() {
    let sandbox = Sandbox::empty();
    let help = |command: &str| {
        let text = sandbox.run(&format!("{command} -h")).success();
        text.lines().map(|line| line.trim_end().to_owned() + "\n").collect::<String>()
    };
    let overview = help("");
    let mut page = format!(
        "# Command line\n\n\
         <!-- Generated from the help by `UPDATE_EXPECT=1 cargo test -p codegraph reference`. -->\n\n\
         ```text\n{overview}```\n"
    );
    let commands = overview.lines().skip_while(|&line| line != "Commands:").skip(1);
    for command in commands.map_while(|line| line.split_whitespace().next()) {
        if command != "help" {
            page += &format!("\n## {command}\n\n```text\n{}```\n", help(command));
        }
    }
    expect_file!["../../../docs/cli.md"].assert_eq(&page);
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    let sandbox = Sandbox::empty();
    assert!(sandbox.run("completions bash").success().contains("--max-chars"));
    sandbox.run("man .").success();
    assert!(sandbox.read("project/codegraph.1").contains("CODEGRAPH_CACHE_DIR"));
    assert!(sandbox.read("project/codegraph-explore.1").contains(r"max\-chars"));
}

#[test]
fn the_answer_in_the_readme_is_current() {
    let sandbox = Sandbox::empty();
    let shop = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/shop");
    let mut explore = sandbox.command("explore --path");
    explore.args([shop, "What happens on POST /orders/7/pay?"]);
    let answer = sandbox.output(&mut explore).success();
    let block = format!("````markdown\n{}\n````", answer.trim_end());
    assert!(include_str!("../../../README.md").contains(&block), "{block}");
}
