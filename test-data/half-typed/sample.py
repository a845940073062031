class Oven:
    def first(self, a):
        helper(a)
        # HERE
        return "done"

    def second(self):
        return helper("b")


def helper(a):
    return [a]


def third():
    return helper("c")
