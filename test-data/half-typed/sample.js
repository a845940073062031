class Oven {
    first(a) {
        helper(a);
        // HERE
        return "done";
    }

    second() {
        return helper("b");
    }
}

function helper(a) {
    return a;
}

export function third() {
    return helper("c");
}
