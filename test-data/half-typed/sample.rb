class Oven
  def first(a)
    helper(a)
    # HERE
    "done"
  end

  def second
    helper("b")
  end

  def helper(a)
    a
  end
end

class Kiln < Oven
  def third
    helper("c")
  end
end
