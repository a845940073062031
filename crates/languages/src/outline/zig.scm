(function_declaration name: (identifier) @name) @function
(variable_declaration . (identifier) @name [(struct_declaration) (union_declaration)]) @struct
(variable_declaration . (identifier) @name (enum_declaration)) @enum
(call_expression function: (field_expression object: (_) @receiver member: (identifier) @name)) @call
(call_expression function: (identifier) @name) @call
