# The built-in types. `__element` stands for what iterating over a collection gives.

class String; end
class Symbol; end
class Numeric; end
class Regexp; end
class Hash; end

# @generic T
class Array
  # @return [T]
  attr_reader :__element
end
