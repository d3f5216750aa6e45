package dwa

func init() { invertCurved = invertVectors }
