(binary_operator lhs: (identifier) @name operator: ["<-" "=" "<<-"] rhs: (function_definition)) @function
(binary_operator lhs: (identifier) @name rhs: (call function: (_) @_) (#match? @_ "(R6Class|setRefClass|ggproto)$")) @class
(call function: (identifier) @_ arguments: (arguments (argument name: (identifier) @name value: (function_definition)) @function) (#any-of? @_ "list" "ggproto"))
(call function: [
  (identifier) @name
  (namespace_operator lhs: (_) @module rhs: (identifier) @name)
  (extract_operator lhs: (_) @receiver rhs: (identifier) @name)
]) @call
