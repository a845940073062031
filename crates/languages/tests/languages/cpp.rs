use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn definitions_in_a_header_that_only_its_content_shows_to_be_cpp() {
    check_outline(
        r#"
//- widget.h
BEGIN_NAMESPACE
namespace ui::core {
class UI_API Widget final : public Base {
    Q_OBJECT
public:
    UI_API explicit Widget(int size);
    ~Widget() override;
    bool operator==(const Widget&) const;
    operator bool() const { return true; }
    void lock() REQUIRES(mutex_) {}
    enum class Mode { On };
    using Id = int;
private:
    int size_ GUARDED_BY(mutex_);
};
template <class T>
T largest(T a) { return a; }
}
TEST(Widget, Opens) {}
"#,
        expect![[r#"
            widget.h:3-15 class core.Widget
            widget.h:6-6 constructor Widget.Widget
            widget.h:7-7 method Widget.~Widget
            widget.h:8-8 method Widget.operator==
            widget.h:9-9 method Widget.operator bool
            widget.h:10-10 method Widget.lock
            widget.h:11-11 enum Widget.Mode
            widget.h:11-11 variant Mode.On
            widget.h:12-12 type Widget.Id
            widget.h:14-14 field Widget.size_
            widget.h:16-17 function core.largest
            widget.h:19-19 function Opens
        "#]],
    );
}

#[test]
fn out_of_line_members_are_the_targets() {
    check_edges(
        r#"
//- kiln.hpp
namespace shop {
class Kiln {
public:
    struct Load;
    Kiln(int size);
    static Kiln& shared();
    void fire(Load* load, int heat = 1);
    void fire();
    Load* load_;
};
void tidy();
}
//- kiln.cpp
#include "kiln.hpp"
using namespace shop;
struct Kiln::Load { void stack() {} };
Kiln::Kiln(int size) {}
Kiln& Kiln::shared() {}
void Kiln::fire(Load* load, int heat) { load_->stack(); }
void Kiln::fire() { fire(load_); }
void shop::tidy() {}
//- main.cpp
#include "kiln.hpp"
int main(int size) {
    auto& kiln = shop::Kiln::shared();
    kiln.fire();
    shop::Kiln own(size);
    shop::tidy();
}
"#,
        expect![[r#"
            kiln.cpp:6 -> kiln.cpp:3 Load.stack (inferred call)
            kiln.cpp:7 -> kiln.cpp:6 Kiln.fire (exact call)
            main.cpp:3 -> kiln.cpp:5 Kiln.shared (exact call)
            main.cpp:4 -> kiln.cpp:7 Kiln.fire (inferred call)
            main.cpp:5 -> kiln.hpp:2 shop.Kiln (exact construction)
            main.cpp:5 -> kiln.cpp:4 Kiln.Kiln (inferred call)
            main.cpp:6 -> kiln.cpp:8 shop.tidy (exact call)
        "#]],
    );
}

#[test]
fn types_flow_through_pointers_containers_and_templates() {
    check_edges(
        r#"
//- a.cpp
struct Cog { void clear() {} };
template <class T> struct Holder { T* operator->(); T get(); };
void run(std::unique_ptr<Cog> one, std::vector<Cog*> all, std::map<int, Cog> named, Holder<Cog> held, void* raw) {
    one->clear();
    for (auto* each : all) each->clear();
    for (auto& [id, cog] : named) cog.clear();
    named.find(1)->second.clear();
    held->clear();
    static_cast<Cog*>(raw)->clear();
    std::make_shared<Cog>()->clear();
    all.clear();
}
"#,
        expect![[r#"
            a.cpp:4 -> a.cpp:1 Cog.clear (inferred call)
            a.cpp:5 -> a.cpp:1 Cog.clear (inferred call)
            a.cpp:6 -> a.cpp:1 Cog.clear (inferred call)
            a.cpp:7 -> a.cpp:1 Cog.clear (inferred call)
            a.cpp:8 -> a.cpp:1 Cog.clear (inferred call)
            a.cpp:9 -> a.cpp:1 Cog.clear (inferred call)
            a.cpp:10 -> a.cpp:1 Cog (exact construction)
            a.cpp:10 -> a.cpp:1 Cog.clear (inferred call)
        "#]],
    );
}

#[test]
fn only_virtual_calls_dispatch() {
    check_edges(
        r#"
//- a.cpp
void rest() {}
struct Base {
    virtual void work() = 0;
    void rest() { ::rest(); }
};
struct Derived : Base {
    void work() override { Base::rest(); }
    void rest() {}
};
void run(Base& base) {
    base.work();
    base.rest();
}
"#,
        expect![[r#"
            a.cpp:4 -> a.cpp:1 rest (exact call)
            a.cpp:7 -> a.cpp:4 Base.rest (exact call)
            a.cpp:11 -> a.cpp:3 Base.work (inferred call)
            a.cpp:11 -> a.cpp:7 Derived.work (dispatch override)
            a.cpp:12 -> a.cpp:4 Base.rest (inferred call)
        "#]],
    );
}

#[test]
fn an_included_macro_hides_a_function_of_another_file() {
    check_edges(
        r#"
//- trace.hpp
#define TRACE(level) ((void)0)
//- a.cpp
#include "trace.hpp"
void a() { TRACE(1); }
//- b.cpp
void TRACE(int level) {}
namespace { void hidden() {} }
void b() { TRACE(1); hidden(); }
//- c.cpp
void c() { hidden(); }
"#,
        expect![[r#"
            a.cpp:2 -> trace.hpp:1 TRACE (exact call)
            b.cpp:3 -> b.cpp:1 TRACE (exact call)
            b.cpp:3 -> b.cpp:2 hidden (exact call)
        "#]],
    );
}

#[test]
fn macros_and_gaps_in_the_grammar_hide_no_call() {
    check_edges(
        r#"
//- a.cpp
int size() { return 0; }
class dll_export Pool {
    NOINLINE Pool(int options = {}) : count(size()) {}
    Pool(int a, int b);
    template <class T, ENABLE_IF(sizeof(T) > 1)>
    void put(T item);
    int count;
};
HOT Pool::Pool(int a, int b) : count(size()) {
    LOCAL_VARIABLES
    size();
    TRY { put(1); }
}
template class POOL_API Holder<Pool>;
"#,
        expect![[r#"
            a.cpp:3 -> a.cpp:1 size (exact call)
            a.cpp:9 -> a.cpp:1 size (exact call)
            a.cpp:11 -> a.cpp:1 size (exact call)
            a.cpp:12 -> a.cpp:6 Pool.put (exact call)
        "#]],
    );
}

#[test]
fn braces_call_a_constructor() {
    check_edges(
        r#"
//- a.cpp
struct User { User(int id) {} };
void f() {
  User named{1};
  auto copy = User{1};
  User several[2]{named, copy};
  User *pointer{nullptr};
}
"#,
        expect![[r#"
            a.cpp:3 -> a.cpp:1 User (exact construction)
            a.cpp:3 -> a.cpp:1 User.User (inferred call)
            a.cpp:4 -> a.cpp:1 User (exact construction)
            a.cpp:4 -> a.cpp:1 User.User (inferred call)
        "#]],
    );
}

#[test]
fn iterators_argument_lists_and_default_construction() {
    check_edges(
        r##"
//- a.cc
struct Job { Job() {} void run() {} };
void say(const char *format, va_list args) {}
void say(const char *format, ...) { va_list args; say(format, args); }
void all(std::vector<Job *> jobs) {
  Job first;
  for (std::vector<Job *>::const_iterator it = jobs.begin();;) (*it)->run();
  say("%s", unknown());
}
"##,
        expect![[r#"
            a.cc:3 -> a.cc:2 say (exact call)
            a.cc:5 -> a.cc:1 Job (exact construction)
            a.cc:5 -> a.cc:1 Job.Job (inferred call)
            a.cc:6 -> a.cc:1 Job.run (inferred call)
            a.cc:7 -> a.cc:3 say (exact call)
        "#]],
    );
}
