// Package everyday holds the tools for the weather and for arithmetic.
package everyday

import (
	"context"
	"time"

	"brolly/internal/say"
	"brolly/tools"
	"brolly/tools/calc"
	"brolly/tools/weather"
)

// Tools returns the family.
func Tools(forecasts *weather.Client) []tools.Tool {
	return []tools.Tool{getWeather(forecasts), calculate()}
}

type weatherArgs struct {
	Location string `json:"location,omitempty" jsonschema:"A place in any language; omit for the person's own"`
	Day      string `json:"day,omitempty" jsonschema:"today, tomorrow or YYYY-MM-DD"`
}

func getWeather(forecasts *weather.Client) tools.Tool {
	return tools.New(tools.Spec[weatherArgs]{
		Name:        "get_weather",
		Description: "One day's forecast. Trust should_bring_umbrella; null means unknown, not dry.",
		Replayable:  true,
		Assess: func(call tools.Call, args weatherArgs) (tools.Action, error) {
			return tools.Action{Risk: call.Sending(args.Location), Why: say.ApprovalPrivate.In(call.Prefs.Lang)}, nil
		},
		Run: func(ctx context.Context, call tools.Call, args weatherArgs) (tools.Result, error) {
			place, err := call.Prefs.Locate(ctx, forecasts, args.Location)
			if err != nil {
				return tools.Result{Own: weather.OwnError(err)}, err
			}
			result := tools.Result{Own: place.Own(), Linkable: true, Echo: true}
			forecast, err := forecasts.Forecast(ctx, place)
			if err != nil {
				return result, err
			}
			day, err := forecast.Day(args.Day, time.Now())
			if err == nil {
				result.Text = day.JSON(call.Prefs.Weather().Imperial)
			}
			return result, err
		},
	})
}

type calculateArgs struct {
	Expression string `json:"expression" jsonschema:"+ - * / ^ % mod ( ) sqrt abs round floor ceil min max"`
}

func calculate() tools.Tool {
	return tools.New(tools.Spec[calculateArgs]{
		Name:        "calculate",
		Description: "Exact arithmetic.",
		Risk:        tools.Read,
		Run: func(_ context.Context, _ tools.Call, args calculateArgs) (tools.Result, error) {
			value, err := calc.Eval(args.Expression)
			return tools.Result{Text: value, Own: true, Echo: true}, err
		},
	})
}
