(contract_declaration name: (identifier) @name) @class
(library_declaration name: (identifier) @name) @class
(interface_declaration name: (identifier) @name) @interface
(struct_declaration name: (identifier) @name) @struct
(enum_declaration name: (identifier) @name) @enum
(event_definition name: (identifier) @name) @type
(error_declaration name: (identifier) @name) @type
(state_variable_declaration name: (identifier) @name) @variable
(function_definition name: (identifier) @name) @function
(modifier_definition name: (identifier) @name) @function
(constructor_definition "constructor" @name) @function
(call_expression function: (expression [(identifier) @name (member_expression object: (_) @receiver property: (identifier) @name)])) @call
(new_expression name: (type_name (user_defined_type (identifier) @name))) @call
(emit_statement name: (expression (identifier) @name)) @call
(modifier_invocation . (identifier) @name) @call
(inheritance_specifier ancestor: (user_defined_type (identifier) @name)) @reference
