use codegraph_ide::UnusedOptions;
use expect_test::{Expect, expect};

fn check(fixture: &str, expect: Expect) {
    crate::check(fixture, |it| Ok(it.unused(&UnusedOptions::default())?.render(None)), expect);
}

#[test]
fn in_an_application_only_what_nothing_can_reach_is_listed() {
    check(
        r#"
//- app.py
from flask import Flask
from vendored import Base

app = Flask(__name__)

@app.route("/")
def index():
    return called()

def called(): pass
def forgotten(): pass
def tested(): pass
def in_template(): pass
def in_setting(): pass

class Plugin(Base):
    def hook(self): pass
//- templates/index.html
{{ in_template() }}
//- deploy.yaml
run: in-setting
//- tests/test_app.py
from app import tested
"#,
        expect![[r#"
            # 1 definition whose name stands nowhere else
              forgotten (function, app.py:11)

            # 1 definition that only tests use
              tested (function, app.py:12)
        "#]],
    );
}

#[test]
fn what_a_library_exports_is_used_and_so_is_what_reflection_may_find() {
    check(
        r#"
//- lib.py
def public(): pass
def _private(): pass
//- dynamic.py
class Visitor:
    def run(self, kind):
        return getattr(self, "_see_" + kind)()

    def _see_leaf(self): pass
"#,
        expect![[r#"
            # 1 definition whose name stands nowhere else
              _private (function, lib.py:2)

            # 0 definitions that only tests use
        "#]],
    );
}

#[test]
fn what_a_library_may_be_given_is_left_out() {
    check(
        r#"
//- config/routes.rb
Rails.application.routes.draw { get "/", to: "carts#show" }
//- app/controllers/carts_controller.rb
class CartsController < ApplicationController
  def show; end
end
//- app/helpers/carts_helper.rb
module CartsHelper; end
//- lib/patch.rb
class Socket
  def resolve_host; end
end
Socket.new
//- page.js
window.onbeforeunload = () => {};
const styles = { menuColor: () => 1 };
render(styles);
function _forgotten() {}
"#,
        expect![[r#"
            # 1 definition whose name stands nowhere else
              _forgotten (function, page.js:4)

            # 0 definitions that only tests use
        "#]],
    );
}
