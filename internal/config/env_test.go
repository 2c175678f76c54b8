package config

import (
	"strings"
	"testing"
)

func TestValuesInEnvAreTakenAsWritten(t *testing.T) {
	for env, want := range map[string]string{
		"TEST_A=pa$SWORD1":                "pa$SWORD1",
		"TEST_A = \"two words\" # note":   "two words",
		"TEST_A=a#b=c":                    "a#b=c",
		"TEST_A= # to be filled in":       "",
		"TEST_A='${TEST_B}: [x]'":         "${TEST_B}: [x]",
		"TEST_B=b\nTEST_A=${TEST_B}/a":    "b/a",
		"test_a=other\nTEST_A=exact":      "exact",
		"TEST_A=first\nexport\tTEST_A=上海": "上海",
	} {
		if c, err := try(t, "{city: ${TEST_A}}", env); err != nil || c.City != want {
			t.Errorf("%q gave %+v, %v", env, c, err)
		}
	}
}

func TestTheEnvironmentWinsUnlessItsValueIsEmpty(t *testing.T) {
	t.Setenv("TEST_A", "outer")
	t.Setenv("TEST_B", "")
	if c := load(t, "city: ${TEST_A} ${TEST_B} $${TEST_C}", "TEST_A=a\nTEST_B=b"); c.City != "outer b ${TEST_C}" {
		t.Errorf("got %q", c.City)
	}
}

func TestAMissingVariableIsNamed(t *testing.T) {
	const yaml = "# ${TEST_UNUSED}\ntelegram:\n  token: ${TEST_TOKEN}"
	for env, want := range map[string]string{
		"":                           "add the line TEST_TOKEN=... to .env",
		"TEST_TOKN=x":                "did you mean TEST_TOKN, which is in .env?",
		"test_token=a\nTest_Token=b": "did you mean",
	} {
		_, err := try(t, yaml, env)
		if err == nil || !strings.Contains(err.Error(), "line 3: telegram.token: the variable TEST_TOKEN is not set; "+want) {
			t.Errorf("%q gave %v", env, err)
		}
	}
}

func TestAMistakeInEnvNamesItsLineAndQuotesNothing(t *testing.T) {
	for _, line := range []string{"hunter22", "A: hunter22", "A＝hunter22", `A="hunter22`, "A=${TEST_UNSET}hunter22", "A=hunter22\x00"} {
		_, err := try(t, "", "\nB=hunter22\n"+line+"\nC=hunter22")
		if err == nil || !strings.Contains(err.Error(), ".env line 3: ") || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%q gave %v", line, err)
		}
	}
}
