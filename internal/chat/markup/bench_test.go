package markup

import (
	"fmt"
	"strings"
	"testing"
)

const sampleReply = "## 明天 Tomorrow\n\nRain **from 07:30**, see [the map](https://example.com/a_b). 明天有雨，记得带伞。🌧\n\n" +
	"- one *light* coat\n- `umbrella`\n\n```go\nif rain > 0 { take(*p) }\n```\n\n| day | 天气 |\n|-|-|\n| Mon | 雨 |\n\n"

func BenchmarkLongReply(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		source := strings.Repeat(sampleReply, size/len(sampleReply))
		d := markdown(source)
		measure := func(name string, work func()) {
			b.Run(fmt.Sprintf("%s/%dKB", name, size/1000), func(b *testing.B) {
				b.SetBytes(int64(len(source)))
				for b.Loop() {
					work()
				}
			})
		}
		measure("Compose", func() { markdown(source) })
		measure("SplitUTF16", func() { SplitUTF16(d, 4096, 100) })
		measure("SplitDiscord", func() { SplitDiscord(d, 2000) })
	}
}

func BenchmarkPathological(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		for name, source := range pathological(size) {
			b.Run(fmt.Sprintf("%s/%dKB", name, size/1000), func(b *testing.B) {
				for b.Loop() {
					d := markdown(source)
					SplitUTF16(d, 4096, 100)
					SplitDiscord(d, 2000)
				}
			})
		}
	}
}

func BenchmarkPlainLine(b *testing.B) {
	for b.Loop() {
		SplitUTF16(markdown("Rain from 07:30, so take an umbrella. 记得带伞。"), 4096, 100)
	}
}
