package owner

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"brolly/bot"
	"brolly/internal/config"
	"brolly/internal/plaintext/lazy"
	"brolly/internal/say"
	"brolly/internal/setup"
	h "brolly/internal/webapp/html"
	"brolly/internal/webapp/ui"
)

// limit is one of the caps. Its keys in config.yaml are its period with _tokens and with _money.
type limit struct {
	period string
	title  say.Phrase
	tokens int
	money  float64
}

func limitsOf(l config.Limits) []limit {
	return []limit{
		{"monthly", "admin.limit_month", l.MonthlyTokens, l.MonthlyMoney},
		{"daily", "admin.limit_day", l.DailyTokens, l.DailyMoney},
		{"turn", "admin.limit_turn", l.TurnTokens, l.TurnMoney},
	}
}

// limitsMoney reports whether any limit is in money, in which case every model needs a price.
func (v visit) limitsMoney() bool {
	l := v.App.Config.Limits
	return l.MonthlyMoney+l.DailyMoney+l.TurnMoney > 0
}

func limitsPage(v visit) error {
	cfg := v.App.Config
	limits := g.Map(limitsOf(cfg.Limits), func(l limit) g.Node {
		return fieldset(l.title.In(v.Lang), ui.Inline(
			ui.Field(v.Lang.Say("admin.tokens"), l.period+"_tokens", h.Attr("inputmode", "numeric"), h.Required(), h.Value(strconv.Itoa(l.tokens))),
			moneyField(v.Lang.Say("admin.money"), l.period+"_money", l.money, l.money > 0, h.Placeholder(v.Lang.Say("admin.no_limit")))))
	})
	prices := g.Map(cfg.Models, func(m config.Model) g.Node { return fieldset(m.Name, v.priceFields(m)) })
	return v.page(v.Lang.Say("admin.limits"), "/spending", ui.Form("/spending/limits",
		ui.Card("", ui.Hint(v.Lang.Say("admin.about_limits")), limits),
		ui.Card(v.Lang.Say("admin.prices"), ui.Hint(v.Lang.Say("admin.about_prices")), prices,
			ui.Field(v.Lang.Say("admin.currency"), "currency", h.Required(), h.MaxLength("8"), h.Value(cfg.Limits.Currency))),
		ui.Primary(v.Lang.Say("form.save"))))
}

func fieldset(legend string, fields g.Node) g.Node {
	return h.FieldSet(h.Legend(g.Text(legend)), fields)
}

// moneyField is empty unless its amount is set.
func moneyField(label, name string, amount float64, set bool, attributes ...g.Node) g.Node {
	return ui.Field(label, name, h.Attr("inputmode", "decimal"), g.Group(attributes), g.If(set, h.Value(strconv.FormatFloat(amount, 'f', -1, 64))))
}

// priceFields asks for a model's price. The model is zero if it is being added.
func (v visit) priceFields(m config.Model) g.Node {
	priced := isPriced(m) || m.Name != "" && v.limitsMoney() // with such a limit, even zero was given
	return ui.Inline(
		moneyField(v.Lang.Say("admin.price_input"), "input:"+m.Name, m.Price.Input, priced),
		moneyField(v.Lang.Say("admin.price_output"), "output:"+m.Name, m.Price.Output, priced))
}

// amountPattern allows commas only between thousands, so that 1,5 cannot be taken for fifteen.
var amountPattern = lazy.Compile(`^(\d{1,3}(,\d{3})+|\d*)(\.\d+)?$`)

// amount reads a field that holds a number which is not negative. An empty one is zero.
func (v visit) amount(field string) (float64, error) {
	typed := cmp.Or(bot.HalfWidth(v.Value(field)), "0")
	number, err := strconv.ParseFloat(strings.ReplaceAll(typed, ",", ""), 64)
	if err != nil || !amountPattern.MatchString(typed) {
		return 0, say.Error("admin.not_amount", typed)
	}
	return number, nil
}

// count reads a field that holds a whole number within bounds.
func (v visit) count(field string, least, most int) (int, error) {
	number, err := v.amount(field)
	if err != nil || number != math.Trunc(number) || number < float64(least) || number > float64(most) {
		return 0, say.Error("admin.not_count", v.Value(field), least, most)
	}
	return int(number), nil
}

// price reads a model's priceFields. It is nil if both are empty.
func (v visit) price(model string) (*config.Price, error) {
	input, inputErr := v.amount("input:" + model)
	output, outputErr := v.amount("output:" + model)
	if v.Value("input:"+model)+v.Value("output:"+model) == "" {
		return nil, nil
	}
	if v.Value("input:"+model) == "" || v.Value("output:"+model) == "" {
		return nil, say.Error("admin.half_price")
	}
	return &config.Price{Input: input, Output: output}, cmp.Or(inputErr, outputErr)
}

func setLimits(v visit, s *setup.Session) error {
	return s.Change(func(cfg *config.Config, d *config.Draft) error {
		inMoney := false
		for _, l := range limitsOf(cfg.Limits) {
			tokens, tokensErr := v.count(l.period+"_tokens", 1, math.MaxInt32)
			money, moneyErr := v.amount(l.period + "_money")
			if err := cmp.Or(tokensErr, moneyErr); err != nil {
				return err
			}
			inMoney = inMoney || money > 0
			d.Set(tokens, "limits", l.period+"_tokens")
			d.Set(money, "limits", l.period+"_money")
		}
		d.Set(cmp.Or(v.Value("currency"), cfg.Limits.Currency), "limits", "currency")
		return v.setPrices(cfg.Models, inMoney, d)
	})
}

func (v visit) setPrices(models []config.Model, needed bool, d *config.Draft) error {
	for n, m := range models {
		switch price, err := v.price(m.Name); {
		case err != nil:
			return err
		case price != nil:
			setup.SetPrice(d, n, *price)
		case needed:
			return say.Error("admin.needs_price", m.Name)
		case isPriced(m):
			return say.Error("admin.half_price")
		}
	}
	return nil
}
