//! Long reports, stale traces, and questions as people type them.

use languages::fixture::Fixture;

use crate::{ask, long_function};

const SITE: &str = r#"
//- invoice.py
def round_discount(price):
    """处理订单退款并通知用户"""
    discount = price * 0.1
    return round(discount)

def 计算运费(weight):
    return weight * 2
//- server.py
def accept_socket(listener):
    connection = listener.accept()
    return connection.handshake(timeout=3)

def ping():
    return 1 / 0
//- a.py
def ping():
    return "namesake"
//- poller.rb
class Poller
  def empty?
    true
  end

  def save!
    false
  end
end
"#;

fn shown(project: &Fixture, query: &str) -> Vec<String> {
    let spans = ask(project, query).files.into_iter().flat_map(|file| file.spans);
    spans.map(|span| span.name).collect()
}

fn report(title: &str) -> String {
    let log = "listener accept socket connection handshake timeout\n".repeat(8);
    format!("{title}\n\nIt is off by one when I pay, as this log shows.\n\n```\n{log}```\n")
}

#[test]
fn the_title_counts_for_more_than_a_log() {
    let first = &shown(&Fixture::new(SITE), &report("The discount of a price is rounded badly"))[0];
    assert_eq!(first, "round_discount");
}

#[test]
fn the_likeliest_function_is_not_dropped_for_its_size() {
    let mut project = Fixture::new(SITE);
    project.write("tax.py", &long_function("apply_customs_tariff", 900, "customs = tariff(value)"));
    let markdown = ask(&project, &report("The customs tariff is applied twice")).markdown;
    assert!(markdown.contains("customs = tariff(value)"), "{markdown}");
}

#[test]
fn a_frame_whose_line_is_elsewhere_goes_by_its_name() {
    for line in [2, 900] {
        let trace =
            format!("Traceback:\n  File \"/app/server.py\", line {line}, in ping\nError: no");
        let answer = ask(&Fixture::new(SITE), &trace);
        assert_eq!(answer.files.len(), 1);
        assert!(answer.markdown.contains("1 / 0") && !answer.markdown.contains("handshake"));
        assert!(answer.notices[0].contains("is not in `ping`"));
    }
}

#[test]
fn chinese_and_japanese_need_no_spaces() {
    let project = Fixture::new(SITE);
    for (query, expected) in [
        ("退款的逻辑在哪里", "round_discount"),
        ("通知はどこで行われますか？", "round_discount"),
        ("谁调用了计算运费？", "计算运费"),
        ("accept_socket是怎么实现的", "accept_socket"),
    ] {
        assert_eq!(shown(&project, query)[0], expected, "{query}");
    }
}

#[test]
fn a_mark_belongs_to_the_name_that_has_one() {
    let answer = ask(&Fixture::new(SITE), "Poller#save! empty?");
    assert_eq!(answer.notices.iter().filter(|it| it.contains("not defined")).count(), 0);
    assert!(answer.markdown.contains("def empty?") && answer.markdown.contains("def save!"));
}

#[test]
fn a_miss_says_which_words_matched_nothing() {
    let answer = ask(&Fixture::new(SITE), "what keeps visitors from joining");
    assert!(!answer.found && answer.markdown.contains("`visitors`"), "{}", answer.markdown);
}
