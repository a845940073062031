use expect_test::expect;

use crate::{check_callers, check_edges, check_outline};

#[test]
fn definitions_of_every_form() {
    check_outline(
        r#"
//- Farm.kt
const val ACRES = 3
typealias Herd = List<Cow>
@Suppress("unused")
class Cow(val name: String, age: Int) {
    constructor() : this("", 0)
    val hungry: Boolean
        get() = true
    fun `chew slowly`() {
        fun swallow() {}
    }
    companion object {
        fun calf() = Cow()
    }
}
enum class Season {
    SPRING,
    WINTER {
        override fun toString() = "cold"
    },
}
fun interface Gate {
    fun swing()
}
fun Cow.milk() {}
"#,
        expect![[r#"
            Farm.kt:1-1 constant ACRES
            Farm.kt:2-2 type Herd
            Farm.kt:3-14 class Cow
            Farm.kt:4-4 constructor Cow.constructor
            Farm.kt:4-4 field Cow.name
            Farm.kt:5-5 constructor Cow.constructor
            Farm.kt:6-7 property Cow.hungry
            Farm.kt:8-10 method Cow.chew slowly
            Farm.kt:9-9 function chew slowly.swallow
            Farm.kt:11-13 object Cow.Companion
            Farm.kt:12-12 method Cow.calf
            Farm.kt:15-20 enum Season
            Farm.kt:16-16 variant Season.SPRING
            Farm.kt:17-19 object Season.WINTER
            Farm.kt:18-18 method WINTER.toString
            Farm.kt:21-23 interface Gate
            Farm.kt:22-22 method Gate.swing
            Farm.kt:24-24 function Cow.milk
        "#]],
    );
}

#[test]
fn imports_objects_and_companions() {
    check_edges(
        r#"
//- a/Pump.kt
package a
class Pump {
    fun prime() {}
    companion object {
        fun fitted() = Pump()
    }
}
fun depth() = 1
//- b/Pump.kt
package b
object Pump {
    fun prime() {}
}
fun depth() = 2
//- c/Well.kt
package c
import a.Pump
import b.Pump as Spare
import b.depth
class Well {
    val level = depth()
    init {
        val pump = Pump.fitted()
        pump.prime()
        Spare.prime()
    }
}
"#,
        expect![[r#"
            a/Pump.kt:5 -> a/Pump.kt:2 Pump (exact construction)
            c/Well.kt:6 -> b/Pump.kt:5 depth (exact call)
            c/Well.kt:8 -> a/Pump.kt:5 Pump.fitted (exact call)
            c/Well.kt:9 -> a/Pump.kt:3 Pump.prime (inferred call)
            c/Well.kt:10 -> b/Pump.kt:3 Pump.prime (inferred call)
        "#]],
    );
}

#[test]
fn extensions_go_by_receiver_and_scope() {
    check_edges(
        r#"
//- Wood.kt
package shop
open class Plank
class Beam : Plank()
class Nail
fun Plank.sand() {}
fun Nail.sand() {}
fun StringBuffer.sand() {}
//- Far.kt
package far
fun shop.Beam.sand() {}
//- Work.kt
package shop
fun Beam.finish(nail: Nail, other: Thread) {
    sand()
    nail.sand()
    StringBuffer().sand()
    other.sand()
}
"#,
        expect![[r#"
            Wood.kt:3 -> Wood.kt:2 Plank (exact construction)
            Work.kt:3 -> Wood.kt:5 Plank.sand (exact call)
            Work.kt:4 -> Wood.kt:6 Nail.sand (inferred call)
            Work.kt:5 -> Wood.kt:7 StringBuffer.sand (inferred call)
        "#]],
    );
}

#[test]
fn lambdas_get_their_inputs_from_the_callee() {
    check_edges(
        r#"
//- Oven.kt
class Loaf {
    fun slice() {}
}
class Oven {
    fun heat() {}
    fun slice() {}
}
fun bake(steps: Oven.() -> Unit) {}
fun shift(loaves: Map<String, Loaf>, oven: Oven?) {
    bake { heat() }
    loaves.values.forEach { oven?.apply { it.slice() } }
    for ((_, loaf) in loaves) loaf.slice()
    oven?.let { it }?.slice()
    loaves["rye"]!!.run { slice() }
}
"#,
        expect![[r#"
            Oven.kt:10 -> Oven.kt:8 bake (exact call)
            Oven.kt:10 -> Oven.kt:5 Oven.heat (inferred call)
            Oven.kt:11 -> Oven.kt:2 Loaf.slice (inferred call)
            Oven.kt:12 -> Oven.kt:2 Loaf.slice (inferred call)
            Oven.kt:13 -> Oven.kt:6 Oven.slice (inferred call)
            Oven.kt:14 -> Oven.kt:2 Loaf.slice (inferred call)
        "#]],
    );
}

#[test]
fn smart_casts() {
    check_edges(
        r#"
//- Pets.kt
interface Pet
class Cat : Pet {
    fun play() {}
}
class Dog : Pet {
    fun play() {}
}
class Home(val pet: Pet) {
    fun visit(guest: Pet) {
        when (pet) {
            is Cat -> pet.play()
            is Dog -> pet.play()
        }
        if (guest !is Dog) return
        guest.play()
    }
}
"#,
        expect![[r#"
            Pets.kt:11 -> Pets.kt:3 Cat.play (inferred call)
            Pets.kt:12 -> Pets.kt:6 Dog.play (inferred call)
            Pets.kt:15 -> Pets.kt:6 Dog.play (inferred call)
        "#]],
    );
}

#[test]
fn properties_and_locals_do_not_hide_functions() {
    check_edges(
        r#"
//- Tag.kt
class Tag(val done: () -> Unit) {
    val price = 0
    fun price(price: Int) = this
    fun price(text: String) {
        val price = 3
        price(price).price("free")
    }
    fun close(finish: () -> Unit) = finish()
    fun finish() {}
}
"#,
        expect![[r#"
            Tag.kt:6 -> Tag.kt:3 Tag.price (exact call)
            Tag.kt:6 -> Tag.kt:4 Tag.price (inferred call)
        "#]],
    );
}

#[test]
fn overrides_object_expressions_and_java() {
    check_edges(
        r#"
//- Alarm.java
public interface Alarm {
    void ring();
}
//- Clock.kt
open class Clock(hour: Int) {
    fun ring() {}
    fun set(alarm: Alarm) = alarm.ring()
    fun snooze() = apply {
        set(object : Alarm {
            override fun ring() = ring()
        })
    }
}
class Cuckoo : Clock(12)
"#,
        expect![[r#"
            Clock.kt:3 -> Alarm.java:2 Alarm.ring (inferred call)
            Clock.kt:3 -> Clock.kt:6 snooze.ring (dispatch override)
            Clock.kt:5 -> Clock.kt:3 Clock.set (inferred call)
            Clock.kt:6 -> Clock.kt:6 snooze.ring (inferred call)
            Clock.kt:10 -> Clock.kt:1 Clock (exact construction)
            Clock.kt:10 -> Clock.kt:1 Clock.constructor (inferred call)
        "#]],
    );
}

#[test]
fn bodies_on_one_line() {
    check_outline(
        r#"
//- Mine.kt
class Cart { companion object { fun empty() = Cart() } }
object Shaft { val cart = Cart.empty() }
interface Lamp { fun light() }
val lamp = object : Lamp { override fun light() {} }
"#,
        expect![[r#"
            Mine.kt:1-1 class Cart
            Mine.kt:1-1 object Cart.Companion
            Mine.kt:1-1 method Cart.empty
            Mine.kt:2-2 object Shaft
            Mine.kt:2-2 field Shaft.cart
            Mine.kt:3-3 interface Lamp
            Mine.kt:3-3 method Lamp.light
            Mine.kt:4-4 variable lamp
            Mine.kt:4-4 method lamp.light
        "#]],
    );
}

#[test]
fn a_library_type_may_extend_another() {
    check_edges(
        r#"
//- Views.kt
import ui.Button
import ui.View
class Poster
fun View.fade() {}
fun Poster.tear() {}
fun hide(button: Button, poster: Poster) {
    button.fade()
    button.tear()
    poster.fade()
}
"#,
        expect![[r#"
            Views.kt:7 -> Views.kt:4 View.fade (inferred call)
        "#]],
    );
}

#[test]
fn generated_members_of_data_classes_and_enums() {
    check_edges(
        r#"
//- Deck.kt
enum class Suit {
    CLUBS;
    fun show() {}
}
class Rank {
    fun show() {}
}
data class Card(val suit: Suit, val rank: Rank)
fun deal(card: Card) {
    val (_, rank) = card
    rank.show()
    card.copy(rank = rank).suit.show()
    Suit.valueOf("CLUBS").show()
}
"#,
        expect![[r#"
            Deck.kt:11 -> Deck.kt:6 Rank.show (inferred call)
            Deck.kt:12 -> Deck.kt:3 Suit.show (inferred call)
            Deck.kt:13 -> Deck.kt:3 Suit.show (inferred call)
        "#]],
    );
}

#[test]
fn callers_of_invoke() {
    check_callers(
        &["invoke"],
        r#"
//- Job.kt
class Job {
    operator fun invoke() {}
}
//- Use.kt
class Runner(val job: Job) {
    fun run() {
        job()
        job.invoke()
    }
}
"#,
        expect![[r#"
            Use.kt:3 -> Job.invoke (implied)
            Use.kt:4 -> Job.invoke (call)
        "#]],
    );
}

#[test]
fn a_statement_that_starts_with_a_parenthesis() {
    check_edges(
        r#"
//- a.kt
class Team { fun save() {} }
fun g(o: Any) {
  println(1)
  (o as Team).save()
}
"#,
        expect![[r#"
            a.kt:4 -> a.kt:1 Team.save (inferred call)
        "#]],
    );
}

#[test]
fn an_imported_extension_applies_to_a_receiver_from_a_library() {
    check_edges(
        r##"
//- a.kt
package tools
fun Long.clamp() = 1
//- b.kt
import tools.clamp
fun run() = System.nanoTime().clamp()
"##,
        expect![[r#"
            b.kt:2 -> a.kt:2 Long.clamp (inferred call)
        "#]],
    );
}
