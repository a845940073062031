const char *helper(const char *a) {
    return a;
}

const char *first(const char *a) {
    helper(a);
    // HERE
    return "done";
}

const char *second(void) {
    return helper("b");
}

const char *third(void) {
    return helper("c");
}
