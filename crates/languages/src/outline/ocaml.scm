(module_definition (module_binding (module_name) @name)) @namespace
(value_definition (let_binding pattern: (value_name) @name (parameter)) @function)
(value_definition (let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)]) @function)
(value_definition (let_binding pattern: (value_name) @name) @constant)
(external (value_name) @name) @function
(type_binding name: (type_constructor) @name) @type
(application_expression function: (value_path (module_path)? @module (value_name) @name) @call)
(infix_expression operator: _ @_ right: (value_path (module_path)? @module (value_name) @name) @call (#eq? @_ "|>"))
