class Oven {
  String first(String a) {
    helper(a);
    // HERE
    return "done";
  }

  String second() {
    return helper("b");
  }
}

String helper(String a) {
  return a;
}

String third() {
  return helper("c");
}
