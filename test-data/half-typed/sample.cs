class Oven {
    string first(string a) {
        helper(a);
        // HERE
        return "done";
    }

    string second() {
        return helper("b");
    }

    static string helper(string a) {
        return a;
    }

    string third() {
        return helper("c");
    }
}
