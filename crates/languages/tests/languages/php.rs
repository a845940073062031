//! PHP: namespaces, traits and types.

use expect_test::expect;

use crate::{check_callers, check_edges, check_outline};

#[test]
fn every_form_of_definition() {
    check_outline(
        r#"
//- a.php
<?php
namespace Shop;
const VAT = 20;
define('DEBUG', true);
function total() {}
interface Priced { public function price(): int; }
trait Named { public function name() {} }
enum Size { case Small; }
abstract class Item implements Priced {
    const KIND = 1;
    public function __construct(private int $id, int $plain) {}
    protected static ?string $label = null;
}
"#,
        expect![[r#"
            a.php:3-3 constant VAT
            a.php:4-4 constant DEBUG
            a.php:5-5 function total
            a.php:6-6 interface Priced
            a.php:6-6 method Priced.price
            a.php:7-7 interface Named
            a.php:7-7 method Named.name
            a.php:8-8 enum Size
            a.php:8-8 variant Size.Small
            a.php:9-13 class Item
            a.php:12-12 field Item.label
            a.php:10-10 constant Item.KIND
            a.php:11-11 constructor Item.__construct
            a.php:11-11 field Item.id
        "#]],
    );
}

#[test]
fn namespaces_and_aliases() {
    check_edges(
        r#"
//- mail.php
<?php
namespace App\Mail;
class Sender { public static function make() {} }
function format() {}
//- sms.php
<?php
namespace App\Sms;
class Sender { public static function make() {} }
//- helpers.php
<?php
function format() {}
//- main.php
<?php
namespace App;
use App\Sms\{Sender as Texter};
use App\Mail\Sender;
use function App\Mail\format as pretty;
use Vendor\Client;
function run() {
    Sender::make();
    Texter::make();
    \App\Sms\Sender::make();
    Mail\Sender::make();
    pretty();
    format();
    Client::make();
}
"#,
        expect![[r#"
            main.php:8 -> mail.php:3 Sender.make (exact call)
            main.php:9 -> sms.php:3 Sender.make (exact call)
            main.php:10 -> sms.php:3 Sender.make (exact call)
            main.php:11 -> mail.php:3 Sender.make (exact call)
            main.php:12 -> mail.php:4 format (exact call)
            main.php:13 -> helpers.php:2 format (exact call)
        "#]],
    );
}

#[test]
fn several_namespaces_in_one_file() {
    check_edges(
        r#"
//- a.php
<?php
namespace One { function go() {} }
namespace Two { function go() {} function run() {
    go();
    \One\go();
} }
"#,
        expect![[r#"
            a.php:4 -> a.php:3 Two.go (exact call)
            a.php:5 -> a.php:2 One.go (exact call)
        "#]],
    );
}

#[test]
fn traits_parents_and_late_binding() {
    check_edges(
        r#"
//- mixins.php
<?php
namespace Mixins;
trait Clock { public function tick() {} }
trait Watch { public function tick() {} }
//- a.php
<?php use Mixins\Clock as Slow, Mixins\Watch;
class Base { public function reset() {} public static function make(): static { return new static(); } }
class Clock extends Base {
    use \Mixins\Clock, Watch { Watch::tick insteadof Slow; Slow::tick as tock; }
    public function reset() {
        parent::reset();
        $this->tick();
        self::make()->tock();
    }
}
"#,
        expect![[r#"
            a.php:2 -> a.php:2 Base (exact construction)
            a.php:4 -> mixins.php:3 Clock.tick (exact call)
            a.php:4 -> mixins.php:4 Watch.tick (dispatch override)
            a.php:6 -> a.php:2 Base.reset (inferred call)
            a.php:7 -> mixins.php:4 Watch.tick (inferred call)
            a.php:8 -> a.php:2 Base.make (exact call)
            a.php:8 -> a.php:4 Clock.tock (inferred call)
        "#]],
    );
}

#[test]
fn properties_and_variables_of_one_name_are_apart() {
    check_edges(
        r#"
//- a.php
<?php
class Pen { public function write() {} }
class Chalk { public function write() {} }
class Desk {
    private $spare;
    public function __construct(private ?Pen $tool, Chalk $spare) { $this->spare = $spare; }
    public function tool() {
        $tool = new Chalk();
        $this->tool?->write();
        $tool->write();
        $this->spare->write();
    }
}
"#,
        expect![[r#"
            a.php:8 -> a.php:3 Chalk (exact construction)
            a.php:9 -> a.php:2 Pen.write (inferred call)
            a.php:10 -> a.php:3 Chalk.write (inferred call)
            a.php:11 -> a.php:3 Chalk.write (inferred call)
        "#]],
    );
}

#[test]
fn doc_comments_narrowing_and_callables() {
    check_edges(
        r#"
//- a.php
<?php
class Job { public function run() {} }
class Pool {
    /** @var array<string, Job> */
    private array $jobs;
    public function work($any) {
        foreach ($this->jobs as $name => $job) { $job->run(); }
        if ($any instanceof Job) { $any->run(); }
        /** @var Job $next */
        $next = unserialize($any);
        $next->run();
        app(Job::class)->run();
        array_map([$this, 'work'], []);
    }
}
"#,
        expect![[r#"
            a.php:7 -> a.php:2 Job.run (inferred call)
            a.php:8 -> a.php:2 Job.run (inferred call)
            a.php:11 -> a.php:2 Job.run (inferred call)
            a.php:12 -> a.php:2 Job.run (inferred call)
            a.php:13 -> a.php:6 Pool.work (dispatch callback)
        "#]],
    );
}

#[test]
fn shapes_and_inherited_doc_comments() {
    check_edges(
        r#"
//- a.php
<?php
class Leaf { public function fall() {} }
interface Tree { /** @return Leaf[] */ public function leaves(): array; }
class Oak implements Tree {
    public function leaves(): array { return []; }
    /** @phpstan-param array{top: Leaf, 1?: Leaf} $parts */
    public function shed(array $parts) {
        $this->leaves()[0]->fall();
        $parts['top']->fall();
        [, $second] = $parts;
        $second->fall();
    }
}
"#,
        expect![[r#"
            a.php:8 -> a.php:5 Oak.leaves (inferred call)
            a.php:8 -> a.php:2 Leaf.fall (inferred call)
            a.php:9 -> a.php:2 Leaf.fall (inferred call)
            a.php:11 -> a.php:2 Leaf.fall (inferred call)
        "#]],
    );
}

#[test]
fn of_two_namesakes_the_required_one_is_meant() {
    check_edges(
        r#"
//- a.php
<?php function greet() {}
//- lib/b.php
<?php function greet() {}
//- main.php
<?php
require_once __DIR__ . '/lib/b.php';
greet();
"#,
        expect![[r#"
            main.php:3 -> lib/b.php:1 greet (exact call)
        "#]],
    );
}

#[test]
fn callers_of_invoke() {
    check_callers(
        &["__invoke"],
        r#"
//- Job.php
<?php
class Job { function __invoke() {} }
//- use.php
<?php
function f(Job $job) { $job(); }
"#,
        expect![[r#"
            use.php:2 -> Job.__invoke (implied)
        "#]],
    );
}

#[test]
fn each_element_of_a_literal_keeps_its_own_type() {
    check_edges(
        r#"
//- a.php
<?php
class User { function save() {} }
class Team { function save() {} }
[$a, $b] = [new User, new Team];
$b->save();
"#,
        expect![[r#"
            a.php:4 -> a.php:2 User (exact construction)
            a.php:4 -> a.php:3 Team (exact construction)
            a.php:5 -> a.php:3 Team.save (inferred call)
        "#]],
    );
}

#[test]
fn what_cannot_be_overridden_is_not_dispatched() {
    check_edges(
        r#"
//- a.php
<?php
class B {
  private function setup() {}
  static function st() {}
  function go() { $this->setup();
    self::st();
    static::st(); }
}
class D extends B {
  private function setup() {}
  static function st() {}
}
"#,
        expect![[r#"
            a.php:5 -> a.php:3 B.setup (inferred call)
            a.php:6 -> a.php:4 B.st (exact call)
            a.php:7 -> a.php:4 B.st (inferred call)
            a.php:7 -> a.php:11 D.st (dispatch override)
        "#]],
    );
}

#[test]
fn a_failed_type_test_excludes_its_type() {
    check_edges(
        r#"
//- a.php
<?php
class User { function save() {} }
class Team { function save() {} }
function leaves(User|Team $x) {
    if ($x instanceof User) { return; }
    $x->save();
}
function goesOn(User|Team $x) {
    if ($x instanceof User) {} else { $x->save(); }
    $x->save();
}
"#,
        expect![[r#"
            a.php:6 -> a.php:3 Team.save (inferred call)
            a.php:9 -> a.php:3 Team.save (inferred call)
            a.php:10 -> a.php:2 User.save (inferred call)
        "#]],
    );
}

#[test]
fn the_methods_that_every_enum_has() {
    check_edges(
        r#"
//- a.php
<?php
enum Color: string { case Red = 'r';
  function label() {} }
Color::from('r')->label();
foreach (Color::cases() as $c) $c->label();
"#,
        expect![[r#"
            a.php:4 -> a.php:3 Color.label (inferred call)
            a.php:5 -> a.php:3 Color.label (inferred call)
        "#]],
    );
}
