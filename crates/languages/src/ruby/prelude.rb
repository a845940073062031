# The built-in types. `__element` stands for what iterating over a collection gives.

# A method that is named here is never guessed to be a project's own.

class String
  attr_reader :to_s, :to_i, :to_sym, :inspect, :strip, :split, :gsub, :sub, :match, :match?
end

class Symbol; end
class Numeric; end
class Regexp; end

class Hash
  attr_reader :key?, :keys, :values, :fetch, :merge, :merge!, :delete, :to_h, :to_a
  def [](key); end
  def []=(key, value); end
end

# @generic T
class Array
  # @return [T]
  attr_reader :__element
  attr_reader :each, :map, :select, :reject, :join, :include?, :empty?, :any?, :size, :length, :first, :last
end
