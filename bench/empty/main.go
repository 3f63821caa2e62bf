// Empty does nothing. Its time is the start-up cost of any Go program.
package main

func main() {}
