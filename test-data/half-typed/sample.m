@implementation Oven

- (char *)first:(char *)a {
  helper(a);
  // HERE
  return "done";
}

- (char *)second {
  return helper("b");
}

@end

char *helper(char *a) {
  return a;
}

char *third(void) {
  return helper("c");
}
