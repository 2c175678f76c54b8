package wechat

import (
	"context"
	"crypto/aes"
	"crypto/md5"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"brolly/internal/chat"
	"brolly/internal/say"
)

// Download opens an attachment, whose Ref is its media as JSON. The CDN is never given the token.
func (c *connection) Download(ctx context.Context, a chat.Attachment) (io.ReadCloser, error) {
	var m media
	if err := json.Unmarshal([]byte(a.Ref), &m); err != nil {
		return nil, &chat.SendError{Failure: chat.Permanent, Err: err}
	}
	key, err := readKey(m.Key)
	isPlain := m.Key == "" && a.Kind == chat.Photo
	if err != nil && !isPlain {
		return nil, &chat.SendError{Failure: chat.Permanent, Err: err}
	}
	address := follow(m.URL, c.cdn, c.cdn+"/download?encrypted_query_param="+url.QueryEscape(m.Param))
	response, err := c.api.do(ctx, "download", http.MethodGet, address, http.Header{}, nil) //nolint:bodyclose // The caller does.
	switch {
	case err != nil:
		failure := chat.FailureOf(err)
		failure.Err = say.Error("wechat.not_fetched", failure.Err)
		return nil, failure
	case isPlain:
		return response.Body, nil
	}
	return decrypt(key, response.Body), nil
}

// upload puts a file on the CDN under a new key, and returns the item that shows it.
// Bots cannot send voice notes, so speech goes as a file.
func (c *connection) upload(ctx context.Context, to string, file *chat.File) (item, error) {
	key := randomBlock()
	block, _ := aes.NewCipher(key) // its length is right
	sealed := encrypt(block, file.Data)
	request := uploadRequest{
		baseInfo: ourVersion(), FileKey: hex.EncodeToString(randomBlock()), MediaType: fileUpload, To: to, NoThumbnail: true,
		Size: len(file.Data), MD5: fmt.Sprintf("%x", md5.Sum(file.Data)), SealedSize: len(sealed), HexKey: hex.EncodeToString(key),
	}
	if file.Kind == chat.Photo {
		request.MediaType = imageUpload
	}
	param, err := c.store(ctx, request, sealed)
	stored := media{Param: param, Key: writeKey(request.HexKey), Encryption: 1}
	if file.Kind == chat.Photo {
		return item{Type: imageItem, Image: content{Media: stored, SealedSize: len(sealed)}}, err
	}
	return item{Type: fileItem, File: content{Media: stored, Name: file.Name, Size: digits(strconv.Itoa(len(file.Data)))}}, err
}

// store asks where an encrypted file should go, sends it there and returns the CDN's name for it.
func (c *connection) store(ctx context.Context, request uploadRequest, sealed []byte) (string, error) {
	var place struct {
		Param string `json:"upload_param"`
		URL   string `json:"upload_full_url"`
	}
	if err := c.api.post(ctx, "getuploadurl", callTimeout, request, &place); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, fileTimeout)
	defer cancel()
	query := url.Values{"encrypted_query_param": {place.Param}, "filekey": {request.FileKey}}
	address := follow(place.URL, c.cdn, c.cdn+"/upload?"+query.Encode())
	if place.Param == "" && address != place.URL {
		return "", &chat.SendError{Failure: chat.Permanent, Err: errors.New("wechat getuploadurl: it named no place on WeChat's CDN or at wechat.cdn_url")}
	}
	response, err := c.api.do(ctx, "upload", http.MethodPost, address, http.Header{"Content-Type": {"application/octet-stream"}}, sealed)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if param := response.Header.Get("X-Encrypted-Param"); param != "" {
		return param, nil
	}
	return "", &chat.SendError{Err: errors.New("wechat upload: the CDN gave the file no name")}
}

func randomBlock() []byte {
	block := make([]byte, aes.BlockSize)
	_, _ = rand.Read(block) // it never fails
	return block
}
