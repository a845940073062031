struct Oven;

impl Oven {
    fn first<'a>(&self, a: &'a str) -> &'a str {
        helper(a);
        // HERE
        "done"
    }

    fn second(&self) {
        helper("b");
    }
}

fn helper(a: &str) -> &str {
    a
}

fn third() {
    helper("c");
}
