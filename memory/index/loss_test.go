package index

import "math"

// sample is a doc that a search found. Its chance of being picked is proportional to e to the power of its logit.
type sample struct {
	logit  float64
	slopes []float64 // of the logit, by the logarithm of each knob
}

// loss holds the first and second derivatives of what the tuning lowers, by the logarithms of the knobs.
type loss struct {
	slope     []float64
	curvature [][]float64
}

// pullToStart returns the part of the loss that keeps a knob near its start unless the questions speak against that.
func pullToStart() (l loss) {
	const pull = 2
	for i, k := range knobs {
		l.slope = append(l.slope, pull*math.Log(*k.value/k.start))
		l.curvature = append(l.curvature, make([]float64, len(knobs)))
		l.curvature[i][i] = pull
	}
	return l
}

// addQuestion adds, for each answer, share times minus the logarithm of the chance that it is picked before any rival.
func (l loss) addQuestion(answers, rivals []sample, share float64) {
	var rivalOdds, totalMiss float64
	for _, r := range rivals {
		rivalOdds += math.Exp(r.logit)
	}
	mean := make([]float64, len(knobs))
	for _, r := range rivals {
		chance := math.Exp(r.logit) / rivalOdds
		for i, slope := range r.slopes {
			mean[i] += chance * slope
		}
	}
	for _, a := range answers {
		miss := rivalOdds / (rivalOdds + math.Exp(a.logit))
		for i, slope := range a.slopes {
			l.slope[i] += share * miss * (mean[i] - slope)
		}
		l.addSpread(a.slopes, mean, share*miss*(1-miss))
		totalMiss += share * miss
	}
	for _, r := range rivals {
		l.addSpread(r.slopes, mean, totalMiss*math.Exp(r.logit)/rivalOdds)
	}
}

func (l loss) addSpread(slopes, mean []float64, amount float64) {
	for i, row := range l.curvature {
		for j := range row {
			row[j] += amount * (slopes[i] - mean[i]) * (slopes[j] - mean[j])
		}
	}
}

// newtonStep finds the step after which the slope would be zero, by Gauss-Seidel iteration.
func (l loss) newtonStep() []float64 {
	const sweeps = 10_000
	step := make([]float64, len(l.slope))
	for range sweeps {
		for i, row := range l.curvature {
			slope := l.slope[i]
			for j := range row {
				slope += row[j] * step[j]
			}
			step[i] -= slope / row[i]
		}
	}
	return step
}
