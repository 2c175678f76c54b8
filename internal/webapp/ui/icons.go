package ui

import (
	"io"

	h "brolly/internal/webapp/html"
)

// Icon is a line drawing on a grid of 24 by 24, as an SVG path. Screen readers skip it.
type Icon string

// The icons.
const (
	Umbrella Icon = "M3 12a9 9 0 0 1 18 0zM12 12v7a2 2 0 0 1-4 0M12 3V2"
	Chat     Icon = "M4 5h16v11H10l-4 4v-4H4z"
	Sun      Icon = "M8 12a4 4 0 1 0 8 0a4 4 0 1 0-8 0M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5"
	Bell     Icon = "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4"
	List     Icon = "M4 7l1.5 1.5L8 6M4 16l1.5 1.5L8 15M12 7h8M12 16h8"
	Book     Icon = "M5 4h14v16H5zM9 4v16M12 9h4M12 13h4"
	Spark    Icon = "M12 3l2.5 6.5L21 12l-6.5 2.5L12 21l-2.5-6.5L3 12l6.5-2.5z"
	Folder   Icon = "M3 6h6l2 2h10v11H3z"
	Sliders  Icon = "M4 7h16M4 17h16M9 4v6M15 14v6"
	Chart    Icon = "M4 20h16M7 16v-5M12 16V5M17 16V9"
	People   Icon = "M6 8a3 3 0 1 0 6 0a3 3 0 1 0-6 0M3 20a6 6 0 0 1 12 0M16 5a3 3 0 0 1 0 6M18 15a6 6 0 0 1 3 5"
	Plug     Icon = "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4"
	Pulse    Icon = "M3 12h4l3-7 4 14 3-7h4"
	Archive  Icon = "M3 5h18v4H3zM5 9v10h14V9M10 13h4"
	Key      Icon = "M3 15a4 4 0 1 0 8 0a4 4 0 1 0-8 0M10 12l9-8M16 7l3 3"
	More     Icon = "M4 7h16M4 12h16M4 17h16"
	Next     Icon = "M9 6l6 6-6 6"
	Back     Icon = "M15 6l-6 6 6 6"
	Plus     Icon = "M12 5v14M5 12h14"
	Cross    Icon = "M6 6l12 12M18 6L6 18"
	Check    Icon = "M5 13l4 4L19 7"
	Send     Icon = "M12 19V5M6 11l6-6 6 6"
	Mic      Icon = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3"
	Clock    Icon = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7v5l3 2"
	Write    Icon = "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4"
)

// Render writes the icon. The empty one draws nothing.
func (i Icon) Render(w io.Writer) error {
	if i == "" {
		return nil
	}
	return h.SVG(h.Class("drawing"), h.Attr("viewBox", "0 0 24 24"), h.Aria("hidden", "true"), h.El("path", h.Attr("d", string(i)))).Render(w)
}
