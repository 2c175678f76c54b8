package doctor

// fallbackChecks warns of each fallback that the running daemon knows to have failed or gone.
func (e *checker) fallbackChecks() (checks []check) {
	for _, broken := range e.state.Fallbacks {
		checks = append(checks, settled(broken.Name, "", warn("%s", broken.Problem)))
	}
	return checks
}
