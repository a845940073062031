struct Oven {
    const char* first(const char* a) {
        helper(a);
        // HERE
        return "done";
    }

    const char* second() {
        return helper("b");
    }
};

const char* helper(const char* a) {
    return a;
}

const char* third() {
    return helper("c");
}
