//! Ruby: mixins, reopened classes and calls without parentheses.

use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn every_form_of_definition() {
    check_outline(
        r#"
//- a.rb
module Farm
  LIMIT = 3
  Point = Struct.new(:x)
  class Barn
    attr_accessor :door
    def initialize = @hay = 0
    def self.build; end
    class << self
      def all; end
    end
    private def full?; end
    alias packed? full?
    define_method(:sweep) {}
  end
end
def main; end
"#,
        expect![[r#"
            a.rb:1-15 interface Farm
            a.rb:2-2 constant Farm.LIMIT
            a.rb:3-3 class Farm.Point
            a.rb:3-3 method Point.x
            a.rb:4-14 class Farm.Barn
            a.rb:5-5 method Barn.door
            a.rb:5-5 method Barn.door=
            a.rb:6-6 constructor Barn.initialize
            a.rb:6-6 field Barn.@hay
            a.rb:7-7 method Barn.build
            a.rb:9-9 method Barn.all
            a.rb:11-11 method Barn.full?
            a.rb:12-12 method Barn.packed?
            a.rb:13-13 method Barn.sweep
            a.rb:16-16 function main
        "#]],
    );
}

#[test]
fn class_and_instance_methods_are_apart() {
    check_edges(
        r#"
//- a.rb
class Kettle
  def self.boil; end
  def self.twice = boil
  def self.build = new
  def boil; end
  def again = boil
end
def tea
  kettle = Kettle.new
  kettle.boil
  Kettle.boil
  Kettle.build.boil
end
"#,
        expect![[r#"
            a.rb:3 -> a.rb:2 Kettle.boil (inferred call)
            a.rb:4 -> a.rb:1 Kettle (exact construction)
            a.rb:6 -> a.rb:5 Kettle.boil (exact call)
            a.rb:9 -> a.rb:1 Kettle (exact construction)
            a.rb:10 -> a.rb:5 Kettle.boil (inferred call)
            a.rb:11 -> a.rb:2 Kettle.boil (exact call)
            a.rb:12 -> a.rb:4 Kettle.build (exact call)
            a.rb:12 -> a.rb:5 Kettle.boil (inferred call)
        "#]],
    );
}

#[test]
fn mixins_come_before_the_superclass() {
    check_edges(
        r#"
//- a.rb
module Loud
  def speak; end
end
module Finder
  def lookup; end
end
class Animal
  def speak; end
end
class Parrot < Animal
  include Loud
  extend Finder
  def speak
    super
    Parrot.lookup
  end
end
"#,
        expect![[r#"
            a.rb:14 -> a.rb:2 Loud.speak (inferred call)
            a.rb:15 -> a.rb:5 Finder.lookup (exact call)
        "#]],
    );
}

#[test]
fn classes_are_reopened_across_files() {
    check_edges(
        r#"
//- one.rb
module Zoo
  class Cage
    def lock; end
  end
end
//- two.rb
class Zoo::Cage
  def close = lock
end
class Zoo::Keeper
  def leave = Zoo::Cage.new.close
end
//- three.rb
class Cage
  def lock; end
end
Zoo::Keeper.new.leave
"#,
        expect![[r#"
            three.rb:4 -> two.rb:4 Zoo.Keeper (exact construction)
            three.rb:4 -> two.rb:5 Keeper.leave (inferred call)
            two.rb:2 -> one.rb:3 Cage.lock (exact call)
            two.rb:5 -> one.rb:2 Zoo.Cage (exact construction)
            two.rb:5 -> two.rb:2 Cage.close (inferred call)
        "#]],
    );
}

#[test]
fn a_bare_name_is_a_local_or_a_method_of_self() {
    check_edges(
        r#"
//- a.rb
module App
  def self.logger; end
  class Task < Outside
    def size; end
    def run(list)
      size
      list.each { |size| size }
      logger
      "text".size
      size = 1
      size
    end
  end
end
"#,
        expect![[r#"
            a.rb:6 -> a.rb:4 Task.size (exact call)
        "#]],
    );
}

#[test]
fn instance_variables_accessors_and_yard() {
    check_edges(
        r#"
//- a.rb
class Engine
  attr_writer :speed
  def start; end
end
class Car
  attr_reader :engine
  before_save :drive
  def initialize = @engine = Engine.new
  # @param spares [Array<Engine>]
  def drive(spares)
    @engine.start
    engine.speed = 1
    spares.each(&:start)
  end
end
"#,
        expect![[r#"
            a.rb:7 -> a.rb:10 Car.drive (dispatch callback)
            a.rb:8 -> a.rb:1 Engine (exact construction)
            a.rb:11 -> a.rb:3 Engine.start (inferred call)
            a.rb:12 -> a.rb:6 Car.engine (exact call)
            a.rb:12 -> a.rb:2 Engine.speed= (inferred call)
            a.rb:13 -> a.rb:3 Engine.start (inferred call)
        "#]],
    );
}

#[test]
fn of_two_namesakes_the_required_one_is_meant() {
    check_edges(
        r#"
//- a.rb
def greet; end
class Door
  def open; end
end
//- lib/b.rb
def greet; end
class Door
  def open; end
end
//- main.rb
require_relative "lib/b"
greet
Door.new.open
"#,
        expect![[r#"
            main.rb:2 -> lib/b.rb:1 greet (exact call)
            main.rb:3 -> lib/b.rb:2 Door (exact construction)
            main.rb:3 -> lib/b.rb:3 Door.open (inferred call)
        "#]],
    );
}

#[test]
fn a_method_does_not_see_the_locals_around_it() {
    check_edges(
        r#"
//- a.rb
def limit; end
limit = 3
def check = limit
"#,
        expect![[r#"
            a.rb:3 -> a.rb:1 limit (exact call)
        "#]],
    );
}

#[test]
fn an_inherited_class_method_beats_an_own_instance_method() {
    check_edges(
        r#"
//- a.rb
class Service
  def self.call; end
end
class Refund < Service
  def call; end
end
Refund.call
Refund.new.call
"#,
        expect![[r#"
            a.rb:7 -> a.rb:2 Service.call (exact call)
            a.rb:8 -> a.rb:4 Refund (exact construction)
            a.rb:8 -> a.rb:5 Refund.call (inferred call)
        "#]],
    );
}

#[test]
fn a_module_of_class_methods() {
    check_edges(
        r#"
//- a.rb
module Old
  extend ActiveSupport::Concern
  module ClassMethods
    def oldie; end
  end
end
class A
  include Old
end
A.oldie
"#,
        expect![[r#"
            a.rb:10 -> a.rb:4 ClassMethods.oldie (exact call)
        "#]],
    );
}
