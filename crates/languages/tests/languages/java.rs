use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn definitions_of_every_form() {
    check_outline(
        r#"
//- Dock.java
class Dock {
    static final int BERTHS = 2;
    private int boats, crews;
    Dock() {}
    @Deprecated
    void moor() {
        new Runnable() {
            public void run() {}
        };
    }
    enum Tide { LOW, HIGH { void turn() {} } }
    record Rope(int length) {}
    interface Crane { void lift(); }
    @interface Rusty { int years(); }
}
"#,
        expect![[r#"
            Dock.java:1-15 class Dock
            Dock.java:2-2 constant Dock.BERTHS
            Dock.java:3-3 field Dock.boats
            Dock.java:3-3 field Dock.crews
            Dock.java:4-4 constructor Dock.Dock
            Dock.java:5-10 method Dock.moor
            Dock.java:8-8 method moor.run
            Dock.java:11-11 enum Dock.Tide
            Dock.java:11-11 variant Tide.LOW
            Dock.java:11-11 variant Tide.HIGH
            Dock.java:11-11 method HIGH.turn
            Dock.java:12-12 class Dock.Rope
            Dock.java:12-12 method Rope.length
            Dock.java:12-12 field Rope.length
            Dock.java:13-13 interface Dock.Crane
            Dock.java:13-13 method Crane.lift
            Dock.java:14-14 interface Dock.Rusty
            Dock.java:14-14 method Rusty.years
        "#]],
    );
}

#[test]
fn imports_win_over_the_package_and_the_nearest_module_over_others() {
    check_edges(
        r#"
//- east/src/main/java/town/Clock.java
package town;
public class Clock { public static void chime() {} }
//- west/src/main/java/town/Clock.java
package town;
public class Clock { public static void chime() {} }
//- west/src/main/java/town/Map.java
package town;
public class Map { public void fold() {} }
//- west/src/main/java/trip/Map.java
package trip;
public class Map {
    public void fold() {}
    public static int scale() { return 1; }
}
//- west/src/main/java/town/Guide.java
package town;
import trip.Map;
import static trip.Map.scale;
class Guide {
    int zoom = scale();
    void lead(Map map) {
        map.fold();
        Clock.chime();
    }
}
"#,
        expect![[r#"
            west/src/main/java/town/Guide.java:5 -> west/src/main/java/trip/Map.java:4 Map.scale (exact call)
            west/src/main/java/town/Guide.java:7 -> west/src/main/java/trip/Map.java:3 Map.fold (inferred call)
            west/src/main/java/town/Guide.java:8 -> west/src/main/java/town/Clock.java:2 Clock.chime (exact call)
        "#]],
    );
}

#[test]
fn fields_locals_and_super() {
    check_edges(
        r#"
//- Bike.java
class Wheel { void spin() {} }
class Frame {
    Frame(int size) {}
    void spin() {}
}
class Cycle extends Frame {
    Cycle() { super(1); }
}
class Bike extends Cycle {
    private final Wheel spin = new Wheel();
    void spin() {
        spin.spin();
        super.spin();
        var spare = new Wheel();
        spare.spin();
    }
}
"#,
        expect![[r#"
            Bike.java:7 -> Bike.java:2 Frame (exact construction)
            Bike.java:7 -> Bike.java:3 Frame.Frame (inferred call)
            Bike.java:10 -> Bike.java:1 Wheel (exact construction)
            Bike.java:12 -> Bike.java:1 Wheel.spin (inferred call)
            Bike.java:13 -> Bike.java:4 Frame.spin (inferred call)
            Bike.java:14 -> Bike.java:1 Wheel (exact construction)
            Bike.java:15 -> Bike.java:1 Wheel.spin (inferred call)
        "#]],
    );
}

#[test]
fn overloads_by_argument_type() {
    check_edges(
        r#"
//- Pen.java
class Pen {
    void write(char letter) {}
    void write(long number) {}
    void write(String word) {}
    void write(Object... things) {}
    void all(String word, int[] numbers) {
        write(word.charAt(0));
        write(numbers[0]);
        write(1 + "st");
        write(word, word);
    }
}
"#,
        expect![[r#"
            Pen.java:7 -> Pen.java:2 Pen.write (exact call)
            Pen.java:8 -> Pen.java:3 Pen.write (exact call)
            Pen.java:9 -> Pen.java:4 Pen.write (exact call)
            Pen.java:10 -> Pen.java:5 Pen.write (exact call)
        "#]],
    );
}

#[test]
fn generics_lambdas_and_library_receivers() {
    check_edges(
        r#"
//- Hive.java
import java.util.*;
class Bee { void clear() {} }
interface Visitor<T> { void visit(T item); }
class Hive<T extends Bee> {
    void each(Visitor<T> visitor) {}
    void work(List<T> bees, Map<String, Bee> named, Object guest) {
        each(bee -> bee.clear());
        bees.stream().filter(bee -> true).forEach(Bee::clear);
        named.get("queen").clear();
        if (guest instanceof Bee bee) bee.clear();
        bees.clear();
    }
}
"#,
        expect![[r#"
            Hive.java:7 -> Hive.java:5 Hive.each (exact call)
            Hive.java:7 -> Hive.java:2 Bee.clear (inferred call)
            Hive.java:8 -> Hive.java:2 Bee.clear (dispatch callback)
            Hive.java:9 -> Hive.java:2 Bee.clear (inferred call)
            Hive.java:10 -> Hive.java:2 Bee.clear (inferred call)
        "#]],
    );
}

#[test]
fn an_array_suits_varargs_and_a_method_beats_a_constant() {
    check_edges(
        r#"
//- Choir.java
class Choir {
    static class Character {}
    static final int sing = 0;
    static void sing(String song) {}
    static void sing(String... songs) {}
    static void sing(char note) {}
    void all(String[] songs, char note) {
        sing(songs);
        Choir.sing(note);
    }
}
"#,
        expect![[r#"
            Choir.java:8 -> Choir.java:5 Choir.sing (exact call)
            Choir.java:9 -> Choir.java:6 Choir.sing (exact call)
        "#]],
    );
}

#[test]
fn a_namesake_does_not_hide_a_built_in_container() {
    check_edges(
        r#"
//- A.java
import java.lang.reflect.Array;
class Team { void save() {} }
class A { void f(Team[] s) { s[0].save(); } }
//- B.java
class Array {}
class B { void f(Team[] s) { s[0].save(); } }
"#,
        expect![[r#"
            A.java:3 -> A.java:2 Team.save (inferred call)
            B.java:2 -> A.java:2 Team.save (inferred call)
        "#]],
    );
}

#[test]
fn what_cannot_be_overridden_is_not_dispatched() {
    check_edges(
        r#"
//- B.java
class B {
  private void init() {}
  static void st() {}
  void go() { init();
    st(); }
}
class D extends B {
  private void init() {}
  static void st() {}
}
"#,
        expect![[r#"
            B.java:4 -> B.java:2 B.init (exact call)
            B.java:5 -> B.java:3 B.st (exact call)
        "#]],
    );
}

#[test]
fn a_pattern_variable_lasts_where_it_has_matched() {
    check_edges(
        r#"
//- A.java
class User { void save() {} }
class Team { void save() {} }
class A {
  Team t;
  void f(Object o) {
    if (o instanceof User t) t.save();
    else t.save();
    t.save();
    if (!(o instanceof User t)) return;
    t.save();
  }
}
"#,
        expect![[r#"
            A.java:6 -> A.java:1 User.save (inferred call)
            A.java:7 -> A.java:2 Team.save (inferred call)
            A.java:8 -> A.java:2 Team.save (inferred call)
            A.java:10 -> A.java:1 User.save (inferred call)
        "#]],
    );
}

#[test]
fn collected_and_copied_elements() {
    check_edges(
        r#"
//- A.java
import java.util.*;
import java.util.stream.*;
class User { void save() {} }
class A {
  void f(List<User> users) {
    users.stream().collect(Collectors.toList()).get(0).save();
    new ArrayList<>(users).get(0).save();
    users.stream().collect(Collectors.groupingBy(key)).get(0).save();
  }
}
"#,
        expect![[r#"
            A.java:6 -> A.java:3 User.save (inferred call)
            A.java:7 -> A.java:3 User.save (inferred call)
            A.java:8 -> A.java:3 User.save (guess call)
        "#]],
    );
}

#[test]
fn a_call_finds_its_overload_among_hundreds() {
    let types = (0..300).map(|n| format!("class Node{n} {{}}\n"));
    let overloads = (0..300).map(|n| format!("void visit(Node{n} node) {{}}\n"));
    let (types, overloads): (String, String) = (types.collect(), overloads.collect());
    let walk = "class Walker extends Visitor { void walk(Node299 node, Leaf leaf) { visit(node); visit(leaf); } }\n\
        class Leaf extends Node50 {}";
    let project = codegraph_languages::fixture::Fixture::new(&format!(
        "//- A.java\n{types}class Visitor {{\n{overloads}}}\n{walk}"
    ));
    let named = |name| hir_lite::definitions(&project.db, hir_lite::Name::new(name));
    let called: Vec<_> =
        hir_lite::calls(&project.db, named("walk")[0]).iter().map(|it| it.to).collect();
    assert_eq!(called, [named("visit")[299], named("visit")[50]]);
}
