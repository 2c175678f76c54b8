package telegram

var (
	SayConflict    = sayConflict
	SayFileTooBig  = sayFileTooBig
	SayNotStored   = sayNotStored
	SayUnreachable = sayUnreachable
)
