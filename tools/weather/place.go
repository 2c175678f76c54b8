package weather

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"brolly/internal/chat"
	"brolly/internal/say"
)

// Place is somewhere with a forecast. Jobs and preferences store it.
type Place struct {
	Name      string  `json:"name"`
	Region    string  `json:"region,omitempty"`
	Country   string  `json:"country,omitempty"`
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Zone      string  `json:"zone,omitempty"`
}

// String is a label that Find resolves to the same place, such as
// "Paris, Texas, United States" or "Shanghai, China".
func (p Place) String() string {
	names := append([]string{p.Name}, p.areas()...)
	return strings.Join(names, say.WeatherComma.In(say.Guess(names[len(names)-1])))
}

// areas lists those of its region and country that tell more than its name does.
func (p Place) areas() []string {
	return slices.DeleteFunc([]string{p.Region, p.Country}, func(area string) bool {
		return area == "" || key(area) == key(p.Name)
	})
}

// Ambiguous is the error for a name that several places of similar size share.
// say.Why words it as a question for the person.
type Ambiguous struct {
	Query  string
	Places []Place // largest first, each with a label of its own
}

func (a *Ambiguous) Error() string {
	return fmt.Sprintf("Several places match %q. Ask the person which one they mean, then use its full label: %s",
		a.Query, a.labels("; "))
}

// Unwrap returns the question for the person.
func (a *Ambiguous) Unwrap() error {
	return say.WeatherWhichPlace.Err(a.Query, "• "+a.labels("\n• "))
}

func (a *Ambiguous) labels(separator string) string {
	labels := make([]string, len(a.Places))
	for i, place := range a.Places {
		labels[i] = place.String()
	}
	return strings.Join(labels, separator)
}

// Locate makes a place of a shared location. The coordinates are rounded to
// about a kilometre before they are sent or kept, and serve as its name.
func (c *Client) Locate(ctx context.Context, latitude, longitude float64) (Place, error) {
	place := Place{Latitude: coarse(latitude), Longitude: coarse(longitude)}
	place.Name = fmt.Sprintf("%.2f, %.2f", place.Latitude, place.Longitude)
	forecast, err := c.Forecast(ctx, place)
	if err != nil {
		return Place{}, err
	}
	place.Zone = forecast.zone.String()
	return place, nil
}

func coarse(degrees float64) float64 { return round(degrees, 2) }

// Own reports whether all that the geocoder calls the place are names, and so not outside content.
func (p Place) Own() bool {
	brackets := strings.NewReplacer("(", "", ")", "", ",", "", ".", ". ")
	return !slices.ContainsFunc([]string{p.Name, p.Region, p.Country}, func(part string) bool {
		return !chat.IsName(brackets.Replace(part))
	})
}

// OwnError reports whether an error of this package quotes nothing that a server wrote but names.
func OwnError(err error) bool {
	namesakes, ambiguous := errors.AsType[*Ambiguous](err)
	return !ambiguous || !slices.ContainsFunc(namesakes.Places, func(p Place) bool { return !p.Own() })
}
