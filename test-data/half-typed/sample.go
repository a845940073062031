package sample

type Oven struct{}

func (o *Oven) first(a string) string {
	helper(a)
	// HERE
	return "done"
}

func (o *Oven) second() string {
	return helper("b")
}

func helper(a string) string {
	return a
}

func third() string {
	return helper("c")
}
