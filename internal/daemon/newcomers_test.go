package daemon_test

import (
	"testing"
)

func TestWithNoModelAMemberIsAnsweredInTheirLanguageAndSentToTheOwner(t *testing.T) {
	t.Parallel()
	for _, platform := range trialPlatforms {
		t.Run(string(platform), func(t *testing.T) {
			tellOn(t, withGroups(platform), func(w *world) {
				w.moveTo(platform, &w.owner, &w.member)
				w.has(w.member.ask("你好"), zh("member.no.model", ""), "!brolly init", "!config.yaml")
				w.has(w.member.ask("/bg 比较水壶"), zh("member.command.no_model", "bg", ""), "!brolly init", "!config.yaml")
				w.has(w.owner.ask("你好"), zh("no.model"))
			}, "models", "[]", "language", "en")
		})
	}
}

func TestWithNoModelTheWebAppPointsToConnections(t *testing.T) {
	tell(t, func(w *world) {
		member := w.member.signIn()
		member.header.Set("Accept-Language", "en-GB")
		w.has(member.chat("你好").Text, zh("inapp.no.model", ""))
		w.has(member.chat("/bg 比较水壶").Text, zh("inapp.command.no_model", "bg", ""), "!brolly init", "!config.yaml")
	}, "models", "[]", "http", withApp)
}

func TestTheConfigsLanguageHoldsUntilAMemberWritesOrChooses(t *testing.T) {
	tell(t, func(w *world) {
		w.has(w.member.ask("/lang"), zh("setting.lang"))
		w.member.ask("what is the time please", text("Noon."))
		w.has(w.member.ask("/lang"), en("setting.lang"))
		w.member.ask("/lang zh")
		w.member.ask("what is the time please", text("Noon."))
		w.has(w.member.ask("/lang"), zh("setting.lang"))
	}, "language", "zh")
}

func TestForgettingEverythingWarnsThoseWhomItSignsOut(t *testing.T) {
	tell(t, func(w *world) {
		gran := w.browser()
		gran.post(w.linkIn(w.owner.ask("/invite")), "name", "Gran")
		w.has(gran.chat("/forget everything").Text, en("forget.all_ask"), en("forget.signs_out"))
		w.has(gran.post("/memory/forget", "words", "everything").Text, en("forget.signs_out"))
		w.has(w.member.ask("/forget everything"), en("forget.all_ask"), no("forget.signs_out"))

		w.owner.signIn()
		w.has(w.owner.ask("/forget everything"), en("forget.signs_out"))
		inGroup, _, _ := w.group("")
		w.has(inGroup.ask("/forget everything"), en("forget.all_ask"), no("forget.signs_out"))
	}, "http", withApp)
}
