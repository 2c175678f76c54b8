package memory

import (
	"context"
	"maps"
	"time"

	"brolly/internal/llm"
	"brolly/internal/plaintext"
	"brolly/internal/store"
	"brolly/internal/store/scope"
	"brolly/memory/index"
)

const (
	// indexDelay keeps the indexer's commits out of the way of a quick exchange.
	indexDelay = 5 * time.Second
	indexBatch = 2000
	embedBatch = 32
	// maxResultBytes is how much of a tool's result is searchable.
	maxResultBytes = 2000

	historyRef = "h"
	logRef     = "l"
)

// cursors records how much of each scope has been indexed. The keyword index has the key "", and each embedding
// model has its name as the key.
var cursors = store.NewTable[cursor]("index_cursors")

type cursor struct {
	// Entries maps a conversation to the last of its entries that was read.
	Entries map[uint64]uint64 `json:"entries"`
	LogID   uint64            `json:"log_id,omitempty"`
	LogAt   time.Time         `json:"log_at,omitzero"`
}

// Index brings a scope's keyword index up to date.
func (m *Memory) Index(ctx context.Context, s scope.ID) error {
	for ctx.Err() == nil {
		behind, err := store.Read(m.db, func(tx *store.Tx) bool {
			_, _, moved := unindexed(tx, s, "", 1)
			return moved
		})
		if err != nil || !behind {
			return err
		}
		if err := m.db.Write(func(tx *store.Tx) {
			docs, next, _ := unindexed(tx, s, "", indexBatch)
			index.Add(tx, s, docs)
			cursors.Put(tx, s, "", next)
		}); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (m *Memory) embed(ctx context.Context, s scope.ID) error {
	for model := m.embedder.Model; model != ""; {
		var docs []index.Doc
		var next cursor
		moved, err := store.Read(m.db, func(tx *store.Tx) (moved bool) {
			docs, next, moved = unindexed(tx, s, model, embedBatch)
			return moved
		})
		if err != nil || !moved {
			return err
		}
		var texts []string
		for _, doc := range docs {
			texts = append(texts, doc.Text)
		}
		var vectors [][]float32
		if len(texts) > 0 {
			if vectors, err = m.embedder.Embed(ctx, s, texts); err != nil {
				return err
			}
		}
		if err := m.db.Write(func(tx *store.Tx) {
			if _, known := cursors.Get(tx, s, model); !known {
				index.DropOtherModels(tx, s, model)
				keywords, _ := cursors.Get(tx, s, "")
				cursors.Clear(tx, s, "")
				cursors.Put(tx, s, "", keywords)
			}
			for i, doc := range docs {
				// It may have been forgotten while the request was out.
				if hit, found := load(tx, s, doc.Ref); found && hit.Text == doc.Text {
					index.PutVector(tx, s, model, doc.Ref, vectors[i])
				}
			}
			cursors.Put(tx, s, model, next)
		}); err != nil {
			return err
		}
	}
	return nil
}

// unindexed returns the next documents that a reader has not indexed, up to about most of them, and the reader's
// cursor after them. The reader is a key of cursors.
func unindexed(tx *store.Tx, s scope.ID, reader string, most int) (docs []index.Doc, next cursor, moved bool) {
	next, _ = cursors.Get(tx, s, reader)
	read := map[uint64]uint64{}
	maps.Copy(read, next.Entries)
	next.Entries = read
	for _, conv := range conversations.Scan(tx, s, "", "") {
		if read[conv.ID] >= conv.Settled {
			continue
		}
		for key, e := range entries.Scan(tx, s, store.Key(conv.ID), store.Key(read[conv.ID]+1)) {
			if e.ID > conv.Settled || len(docs) >= most {
				break
			}
			read[conv.ID], moved = e.ID, true
			doc := index.Doc{Ref: historyRef + key, At: e.At, Speaker: e.Speaker, Text: e.searchable()}
			if e.Role != llm.ToolResult {
				doc.Thread = store.Key(conv.ID)
			}
			if doc.Text != "" {
				docs = append(docs, doc)
			}
		}
	}
	// A key starts with the local date, which can go back when a person travels west. So the scan starts two days
	// early.
	after := store.Key(next.LogID)
	for key := range logs.Bucket.Scan(tx, s, "", next.LogAt.AddDate(0, 0, -2).Format(time.DateOnly)) {
		if key[len(time.DateOnly):] <= after {
			continue
		}
		line, _ := logs.Get(tx, s, key)
		if line.ID > next.LogID {
			next.LogID, next.LogAt, moved = line.ID, line.At, true
		}
		// What was asked is in the history already.
		if line.What != Asking {
			docs = append(docs, index.Doc{Ref: logRef + key, At: line.At, Text: line.Text})
		}
		if len(docs) >= most {
			break
		}
	}
	return docs, next, moved
}

func (e *Entry) searchable() string {
	switch {
	case e.SkipIndex || e.Text == forgotten:
		return ""
	case e.Role == llm.ToolResult:
		return plaintext.Head(e.Text, maxResultBytes)
	case e.Attached != "":
		return e.Text + "\n" + e.Attached
	}
	return e.Text
}

// DropIndex deletes a scope's keyword index. The next search rebuilds it.
func DropIndex(tx *store.Tx, s scope.ID) {
	index.Clear(tx, s)
	cursors.Delete(tx, s, "")
}
