(call target: (identifier) @_ (arguments . (alias) @name) (#any-of? @_ "defmodule" "defprotocol")) @namespace
(call
  target: (identifier) @_
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: (call target: (identifier) @name) operator: "when")
  ])
  (#any-of? @_ "def" "defp" "defdelegate" "defguard" "defguardp" "defmacro" "defmacrop")) @function
(call target: (dot left: [(alias) (atom)] @module right: (identifier) @name)) @call
(call target: (dot right: (identifier) @name) (arguments)) @call
(call target: (identifier) @name (#not-match? @name "^def(p|module|macrop?)?$")) @call
(binary_operator operator: "|>" right: (identifier) @name @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @name @call operator: "/"))
