class Oven {
    func first(a: String) -> String {
        helper(a)
        // HERE
        return "done"
    }

    func second() -> String {
        return helper("b")
    }
}

func helper(_ a: String) -> String {
    return a
}

func third() -> String {
    return helper("c")
}
