(module_definition name: (identifier) @name) @namespace
(function_definition (signature [
  (call_expression . [(identifier) @name (field_expression (identifier) @name .)])
  (_ . (call_expression . [(identifier) @name (field_expression (identifier) @name .)]))
  (where_expression . (typed_expression . (call_expression . (identifier) @name)))
])) @function
(assignment . [
  (call_expression . [(identifier) @name (field_expression (identifier) @name .)])
  (where_expression . (call_expression . (identifier) @name))
]) @function
(macro_definition (signature (call_expression . (identifier) @name))) @macro
(struct_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @struct
(abstract_definition (type_head [(identifier) @name (_ . (identifier) @name)])) @interface
(const_statement (assignment . (identifier) @name)) @constant
(call_expression . [(identifier) @name (field_expression value: (_) @receiver (identifier) @name .)]) @call
(broadcast_call_expression . (identifier) @name) @call
(macro_identifier (identifier) @name) @call
