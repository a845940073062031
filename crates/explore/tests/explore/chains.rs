//! The chain between two ends, its slices, and the leads beside it.

use codegraph_explore::Detail;
use expect_test::expect;
use languages::fixture::Fixture;

use crate::ask;

/// `step0` calls `step1` and so on, each under a condition and among other work.
fn staircase(steps: usize) -> Fixture {
    let mut project = Fixture::new("//- apart.py\ndef apart():\n    pass\n");
    let work = "    total = total + len(str(total)) * 2\n".repeat(9);
    for step in 0..steps {
        let next = step + 1;
        let call = format!("    if total > {step}:\n        step{next}(total)\n");
        let text =
            format!("from s{next} import step{next}\ndef step{step}(total):\n{work}{call}{work}");
        project.write(&format!("s{step}.py"), &text);
    }
    project.write(&format!("s{steps}.py"), &format!("def step{steps}(total):\n    return total\n"));
    project
}

fn flow(project: &Fixture, query: &str) -> Vec<String> {
    ask(project, query).flow.into_iter().map(|step| step.symbol.name).collect()
}

#[test]
fn two_ends_get_their_chain_in_either_order_up_to_eight_calls() {
    let project = staircase(9);
    let chain: Vec<_> = (0..=8).map(|step| format!("step{step}")).collect();
    assert_eq!(flow(&project, "step0 step8"), chain);
    assert_eq!(flow(&project, "step8 step0"), chain);
    assert_eq!(flow(&project, "step0 step4 step8"), chain);
    assert_eq!(flow(&project, "step0 step9"), [""; 0]);
}

#[test]
fn an_unnamed_step_is_a_slice_with_its_call_under_its_condition() {
    let markdown = ask(&staircase(3), "step0 step3").markdown;
    let slice = markdown.split("#### ").find(|section| section.starts_with("s1.py")).unwrap();
    expect![[r#"
        s1.py — step1
        ```python
        2	def step1(total):
        …
        12	    if total > 1:
        13	        step2(total)
        … sliced from 21 lines: ask for step1
        ```

    "#]]
    .assert_eq(slice);
}

#[test]
fn without_a_chain_it_says_where_the_trail_ends() {
    expect!["No chain of up to 8 known calls joins `step0` and `apart`. From `step0` the trail ends at step3."].assert_eq(&ask(&staircase(3), "step0 apart").notices.join("\n"));
}

#[test]
fn exact_names_get_no_other_body_and_their_neighbours_are_leads() {
    let answer = ask(&staircase(5), "step1 step2 step3");
    let spans = answer.files.iter().flat_map(|file| &file.spans);
    let shown: Vec<_> = spans.map(|span| (&*span.name, span.detail)).collect();
    assert_eq!(shown, ["step1", "step2", "step3"].map(|name| (name, Detail::Body)));
    expect![[r#"
        - step0 s0.py:2, 21 lines, calls step1
        - step4 s4.py:2, 21 lines, called by step3
        - step5 s5.py:1, 2 lines, has step
    "#]]
    .assert_eq(answer.markdown.split("### Leads\n").nth(1).unwrap());
}

#[test]
fn the_caller_of_one_name_is_a_slice() {
    let answer = ask(&staircase(3), "step2");
    let mut spans = answer.files.iter().flat_map(|file| &file.spans);
    assert!(spans.any(|span| (&*span.name, span.detail) == ("step1", Detail::Slice)));
}
