(fun_decl clause: (function_clause name: (atom) @name)) @function
(record_decl name: (atom) @name) @struct
(pp_define lhs: (macro_lhs name: (_) @name)) @macro
(remote module: (remote_module module: (atom) @module) fun: (call expr: (atom) @name)) @call
(call expr: (atom) @name) @call
(internal_fun fun: (atom) @name) @call
(macro_call_expr name: (_) @name) @call
