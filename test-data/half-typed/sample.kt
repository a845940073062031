class Oven {
    fun first(a: String): String {
        helper(a)
        // HERE
        return "done"
    }

    fun second(): String {
        return helper("b")
    }
}

fun helper(a: String): String {
    return a
}

fun third(): String {
    return helper("c")
}
