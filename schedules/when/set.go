package when

import "time"

// set holds numbers below 64, one to a bit.
type set uint64

// Sets of weekdays.
const (
	workdays set = 0b0111110
	weekend  set = 0b1000001
	allWeek      = workdays | weekend
)

func (s set) has(n int) bool { return s&(1<<n) != 0 }

func (s set) members() (list []int) {
	for n := range 64 {
		if s.has(n) {
			list = append(list, n)
		}
	}
	return list
}

// ordinals lists the members, with 0 standing for last.
func (s set) ordinals() []int {
	list := (s &^ 1).members()
	if s.has(0) {
		list = append(list, last)
	}
	return list
}

// weekdays lists the members from Monday on.
func (s set) weekdays() (list []time.Weekday) {
	for n := 1; n <= 7; n++ {
		if s.has(n % 7) {
			list = append(list, time.Weekday(n%7))
		}
	}
	return list
}
