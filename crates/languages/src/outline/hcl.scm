(block . (identifier) @_ . (string_lit (template_literal) @module) . (string_lit (template_literal) @name) (#any-of? @_ "resource" "data")) @constant
(block . (identifier) @_ . (string_lit (template_literal) @name) (#any-of? @_ "variable" "output" "module")) @variable
(block . (identifier) @_ (body (attribute . (identifier) @name) @constant) (#eq? @_ "locals"))
(_ (variable_expr (identifier) @_) . (get_attr (identifier) @module) . (get_attr (identifier) @name @reference) (#eq? @_ "data"))
(_ (variable_expr (identifier) @receiver) . (get_attr (identifier) @name @reference) (#any-of? @receiver "var" "local" "module"))
(_ (variable_expr (identifier) @module) . (get_attr (identifier) @name @reference))
