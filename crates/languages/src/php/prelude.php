<?php
// The built-in and library types that a project's own types flow through.
// `__element` stands for what iteration and a subscript give.

/** @template T */
class Traversable
{
    /** @var T */
    public $__element;
}

/**
 * The collections of Laravel and Doctrine.
 * @template K
 * @template T
 */
class Collection
{
    /** @var T */
    public $__element;
    /** @return T */
    public function first() {}
    /** @return T */
    public function last() {}
    /** @return T */
    public function get() {}
    /** @return T[] */
    public function all() {}
    /** @return T[] */
    public function toArray() {}
    public function filter(): static {}
    public function values(): static {}
}

/** What every enum is given. */
class BackedEnum
{
    public static function from(): static {}
    public static function tryFrom(): static {}
    /** @return static[] */
    public static function cases() {}
}

/**
 * @template T
 * @param T[] $items
 * @return T[]
 */
function array_values($items) {}

/**
 * @template T
 * @param T[] $items
 * @return T[]
 */
function array_filter($items) {}

/**
 * @template T
 * @param T[] $items
 * @return T[]
 */
function array_reverse($items) {}

/**
 * @template T
 * @param T[] $items
 * @return T
 */
function array_pop($items) {}

/**
 * @template T
 * @param T[] $items
 * @return T
 */
function array_shift($items) {}

/**
 * @template T
 * @param T[] $items
 * @return T
 */
function end($items) {}

/**
 * @template T
 * @param T[] $items
 * @return T
 */
function reset($items) {}

/**
 * @template T
 * @param T[] ...$lists
 * @return T[]
 */
function array_merge(...$lists) {}
