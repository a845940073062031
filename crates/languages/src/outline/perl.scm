(package_statement name: (package) @name) @namespace
(subroutine_declaration_statement name: (bareword) @name) @function
(function_call_expression function: (function (varname) @name)) @call
(function_call_expression function: (function) @name) @call
(ambiguous_function_call_expression function: (function) @name) @call
(method_call_expression invocant: (_) @receiver method: (method) @name) @call
