class Oven {
  def first(a: String): String = {
    helper(a)
    // HERE
    return "done"
  }

  def second(): String = {
    helper("b")
  }

  def helper(a: String): String = {
    a
  }

  def third(): String = {
    helper("c")
  }
}
