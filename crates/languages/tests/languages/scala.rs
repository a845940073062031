//! Scala: packages, companions and collections.

use expect_test::expect;

use crate::check_edges;

#[test]
fn calls_follow_imports_and_types() {
    check_edges(
        r##"
//- Oven.scala
package bakery
package hot
trait Timed { def ring(): Unit = () }
case class Tray(size: Int) { def slide(): Tray = this; def weight: Int = 1 }
case class Loaded(tray: Tray)
class Oven(val trays: List[Tray]) extends Timed {
  def each(times: Int)(act: Tray => Unit): Unit = ()
}
object Oven {
  def apply(): Oven = new Oven(Nil)
  implicit class Wiping(tray: Tray) { def wipe(): Unit = tray.slide() }
}
//- Main.scala
package shop
import bakery.hot.{Oven => Stove, _}
import bakery.hot.Oven._
object Main {
  def run(state: Any): Unit = {
    val oven = Stove()
    oven.ring()
    oven.trays.map(_.slide()).foreach { tray => tray.wipe() }
    for (tray <- oven.trays) yield tray.weight
    oven.each(2)(tray => tray.slide())
    state match { case Loaded(tray) => tray.slide() }
    Tray(1).slide()
  }
}
"##,
        expect![[r#"
            Main.scala:6 -> Oven.scala:6 Oven (exact construction)
            Main.scala:6 -> Oven.scala:10 Oven.apply (inferred call)
            Main.scala:7 -> Oven.scala:3 Timed.ring (inferred call)
            Main.scala:8 -> Oven.scala:4 Tray.slide (inferred call)
            Main.scala:8 -> Oven.scala:11 Tray.wipe (inferred call)
            Main.scala:9 -> Oven.scala:4 Tray.weight (dispatch implied)
            Main.scala:10 -> Oven.scala:7 Oven.each (inferred call)
            Main.scala:10 -> Oven.scala:4 Tray.slide (inferred call)
            Main.scala:11 -> Oven.scala:4 Tray.slide (inferred call)
            Main.scala:12 -> Oven.scala:4 Tray (exact construction)
            Main.scala:12 -> Oven.scala:4 Tray.this (inferred call)
            Main.scala:12 -> Oven.scala:4 Tray.slide (inferred call)
            Oven.scala:10 -> Oven.scala:6 Oven (exact construction)
            Oven.scala:10 -> Oven.scala:6 Oven.this (inferred call)
            Oven.scala:11 -> Oven.scala:4 Tray.slide (inferred call)
        "#]],
    );
}
