package index

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"brolly/internal/stable"
	"brolly/internal/store"
	"brolly/internal/store/scope"
)

// fusionOffset is reciprocal rank fusion's usual constant, which keeps one
// first place from outweighing agreement further down.
const fusionOffset = 60

// vectors holds a signed byte for each dimension, under the model's name and the ref.
var vectors = store.NewBucket("vectors")

func modelPrefix(model string) string { return model + "\x00" }

// PutVector stores a ref's vector. One that is zero or not finite is stored too, but Nearest never
// finds it.
func PutVector(tx *store.Tx, s scope.ID, model, ref string, vector []float32) {
	vectors.Put(tx, s, modelPrefix(model)+ref, quantize(vector))
}

// quantize scales a vector to one signed byte for each dimension. The scale is not kept, since a
// cosine ignores it.
func quantize(vector []float32) []byte {
	var largest float64
	for _, v := range vector {
		largest = max(largest, math.Abs(float64(v)))
	}
	packed := make([]byte, len(vector))
	if largest > 0 && !math.IsInf(largest, 0) {
		for i, v := range vector {
			packed[i] = byte(int8(math.Round(float64(v) / largest * math.MaxInt8)))
		}
	}
	return packed
}

// DropVector removes the ref's vectors of every model.
func DropVector(tx *store.Tx, s scope.ID, ref string) {
	for _, model := range models(tx, s) {
		vectors.Delete(tx, s, modelPrefix(model)+ref)
	}
}

// DropOtherModels removes all of the scope's vectors but the model's.
func DropOtherModels(tx *store.Tx, s scope.ID, model string) {
	for _, other := range models(tx, s) {
		if other != model {
			vectors.Clear(tx, s, modelPrefix(other))
		}
	}
}

// models lists the models that a scope has vectors of. It jumps from one model's keys to the next, without reading
// the vectors.
func models(tx *store.Tx, s scope.ID) (names []string) {
	for from, more := "", true; more; {
		more = false
		for key := range vectors.Scan(tx, s, "", from) {
			name, _, _ := strings.Cut(key, "\x00")
			names, from, more = append(names, name), name+"\x01", true
			break
		}
	}
	return names
}

// Nearest returns the refs whose vectors have the greatest cosine with vector,
// best first. It ignores vectors of another length.
func Nearest(tx *store.Tx, s scope.ID, model string, vector []float32, limit int) (hits []Hit) {
	query := quantize(vector)
	_, querySquare := products(query, query)
	if limit <= 0 || querySquare == 0 {
		return nil
	}
	prefix := modelPrefix(model)
	for key, stored := range vectors.Scan(tx, s, prefix, "") {
		if len(stored) != len(query) {
			continue
		}
		dot, square := products(query, stored)
		hit := Hit{Ref: key[len(prefix):], Score: dot / math.Sqrt(square*querySquare)}
		if square == 0 || len(hits) == limit && hit.Score <= hits[limit-1].Score {
			continue
		}
		at, _ := slices.BinarySearchFunc(hits, hit, bestFirst)
		hits = slices.Insert(hits[:min(len(hits), limit-1)], at, hit)
	}
	return hits
}

// products returns a·b and b·b.
func products(a, b []byte) (dot, square float64) {
	var ab, bb int64
	for i, raw := range b[:len(a)] {
		v := int64(int8(raw))
		ab += int64(int8(a[i])) * v
		bb += v * v
	}
	return float64(ab), float64(bb)
}

func bestFirst(a, b Hit) int { return cmp.Compare(b.Score, a.Score) }

// Fuse merges two rankings by their ranks, since their scores do not compare.
// Only the keyword ranking makes a hit Strong, and it wins ties.
func Fuse(keyword, nearest []Hit, limit int) (fused []Hit) {
	position := map[string]int{}
	for _, hits := range [][]Hit{keyword, nearest} {
		for rank, hit := range hits {
			at, known := position[hit.Ref]
			if !known {
				at, position[hit.Ref] = len(fused), len(fused)
				fused = append(fused, Hit{Ref: hit.Ref})
			}
			fused[at].Score += 1 / float64(fusionOffset+rank+1)
		}
	}
	for _, hit := range keyword {
		if hit.Strong {
			fused[position[hit.Ref]].Strong = true
		}
	}
	stable.Sort(fused, bestFirst)
	return fused[:max(min(len(fused), limit), 0)]
}
