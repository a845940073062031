//! The languages that are read by name.

use codegraph_languages::fixture::Fixture;
use expect_test::expect;

use crate::{check_edges, check_outline};

const EACH: &str = r#"
//- a.ex
defmodule Shop.Oven do
  def heat(0), do: 0
  def heat(n) when n > 0, do: n |> check
  defp check(n), do: Enum.heat(Shop.Oven.heat(n))
end
//- oven.erl
heat(0) -> 0;
heat(N) -> check(N).
check(N) -> lists:heat(oven:heat(N)).
//- a.hs
data Oven = Oven
heat :: Int -> Int
heat 0 = 0
heat n = check n
check n = heat $ n
//- a.tf
variable "size" {}
resource "disk" "main" { size = var.size }
output "id" { value = disk.main.id }
//- a.jl
struct Oven{T} <: Thing end
function heat(n::Int)::Int
    check(Oven(n))
end
check(n) = Main.heat(n)
//- oven.ml
let check n = n
let heat n = let m = 1 in check n |> Oven.check |> List.check
//- Oven.pm
package Shop::Oven;
sub heat { $_[0]->check(1) }
sub check { Shop::Oven::heat(); Other::heat() }
//- a.ps1
function Start-Oven { Test-Oven -Hot }
function Test-Oven { }
//- a.r
oven.heat <- function(n) check(n)
check <- function(n) oven.heat(n)
//- a.sh
heat() { check now; }
check() { :; }
//- a.sol
contract Oven {
  modifier cold() { _; }
  function heat() public cold { new Oven(); }
}
//- a.zig
const Oven = struct {
    fn heat(self: Oven) void { self.check(); }
    fn check(_: Oven) void {}
};
"#;

#[test]
fn each_has_its_definitions() {
    check_outline(
        EACH,
        expect![[r#"
        Oven.pm:1-1 module Shop.Oven
        Oven.pm:2-2 function heat
        Oven.pm:3-3 function check
        a.ex:1-5 module Shop.Oven
        a.ex:2-3 function Oven.heat
        a.ex:4-4 function Oven.check
        a.hs:1-1 struct Oven
        a.hs:2-4 function heat
        a.hs:5-5 function check
        a.jl:1-1 struct Oven
        a.jl:2-4 function heat
        a.jl:5-5 function check
        a.ps1:1-1 function Start-Oven
        a.ps1:2-2 function Test-Oven
        a.r:1-1 function oven.heat
        a.r:2-2 function check
        a.sh:1-1 function heat
        a.sh:2-2 function check
        a.sol:1-4 class Oven
        a.sol:2-2 method Oven.cold
        a.sol:3-3 method Oven.heat
        a.tf:1-1 variable size
        a.tf:2-2 constant disk.main
        a.tf:3-3 variable id
        a.zig:1-4 struct Oven
        a.zig:2-2 method Oven.heat
        a.zig:3-3 method Oven.check
        oven.erl:1-2 function heat
        oven.erl:3-3 function check
        oven.ml:1-1 function check
        oven.ml:2-2 function heat
    "#]],
    );
}

#[test]
fn calls_go_by_name() {
    check_edges(
        EACH,
        expect![[r#"
        Oven.pm:2 -> Oven.pm:3 check (name call)
        Oven.pm:3 -> Oven.pm:2 heat (name call)
        a.ex:3 -> a.ex:4 Oven.check (name call)
        a.ex:4 -> a.ex:2 Oven.heat (name call)
        a.hs:4 -> a.hs:5 check (name call)
        a.hs:5 -> a.hs:2 heat (name call)
        a.jl:3 -> a.jl:5 check (name call)
        a.jl:3 -> a.jl:1 Oven (name construction)
        a.jl:5 -> a.jl:2 heat (name call)
        a.ps1:1 -> a.ps1:2 Test-Oven (name call)
        a.r:1 -> a.r:2 check (name call)
        a.r:2 -> a.r:1 oven.heat (name call)
        a.sh:1 -> a.sh:2 check (name call)
        a.sol:3 -> a.sol:2 Oven.cold (name call)
        a.sol:3 -> a.sol:1 Oven (name construction)
        a.zig:2 -> a.zig:3 Oven.check (name call)
        oven.erl:2 -> oven.erl:3 check (name call)
        oven.erl:3 -> oven.erl:1 heat (name call)
        oven.ml:2 -> oven.ml:1 check (name call)
        oven.ml:2 -> oven.ml:1 check (name call)
    "#]],
    );
}

#[test]
fn namesakes_that_are_equally_near_are_guesses() {
    check_edges(
        r##"
//- a/run.sh
build
deploy
//- a/lib.sh
build() { :; }
//- b/lib.sh
build() { :; }
deploy() { :; }
//- c/lib.sh
deploy() { :; }
"##,
        expect![[r#"
            a/run.sh:1 -> a/lib.sh:1 build (name call)
            a/run.sh:2 -> b/lib.sh:2 deploy (guess call)
            a/run.sh:2 -> c/lib.sh:1 deploy (guess call)
        "#]],
    );
}

#[test]
fn letter_case_is_ignored_where_the_language_ignores_it() {
    check_edges(
        r#"
//- lib.psm1
function Get-Tide { 1 }
class Port { [void] Open() { } }
//- run.ps1
get-tide
GET-TIDE
Get-Tide
$port.open()
//- a.sh
tide() { :; }
TIDE
"#,
        expect![[r#"
            run.ps1:1 -> lib.psm1:1 Get-Tide (name call)
            run.ps1:2 -> lib.psm1:1 Get-Tide (name call)
            run.ps1:3 -> lib.psm1:1 Get-Tide (name call)
            run.ps1:4 -> lib.psm1:2 Port.Open (name call)
        "#]],
    );
}

#[test]
fn a_text_that_ends_inside_a_here_document_is_read_to_its_end() {
    let mut project = Fixture::new("");
    project.write("a.pl", "sub heat {}\nprint <<END;\nat $n degrees");
    assert_eq!(hir_lite::definitions(&project.db, hir_lite::Name::new("heat")).len(), 1);
}
