(declarations [(function name: (variable) @name) (bind name: (variable) @name) (signature name: (variable) @name)] @function)
(class_declarations [(function name: (variable) @name) (signature name: (variable) @name)] @function)
(instance_declarations [(function name: (variable) @name) (bind name: (variable) @name)] @function)
(local_binds (function name: (variable) @name) @function)
(data_type name: (name) @name) @struct
(newtype name: (name) @name) @struct
(type_synonym name: (name) @name) @type
(class name: (name) @name) @interface
(qualified module: (module) @receiver id: (variable) @name) @call
(apply function: (variable) @name @call)
(infix left_operand: (variable) @name @call operator: (operator) @_ (#any-of? @_ "$" "." "<$>" "=<<"))
(infix_id (variable) @name @call)
