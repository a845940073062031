(function_statement (function_name) @name) @function
(class_statement . (simple_name) @name) @class
(class_method_definition (simple_name) @name) @function
(enum_statement (simple_name) @name) @enum
(command command_name: (command_name) @name) @call
(invokation_expression (member_name (simple_name) @name)) @call
