// An adapter for windows in Go. Put your own function in place of slide.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"runtime"
)

// A refusal is an error with one of the spec's codes.
type refusal struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

type windows struct {
	Inputs  [][]uint32 `json:"inputs"`
	Targets [][]uint32 `json:"targets"`
}

func slide(tokens []uint32, maxLength, stride int) (*windows, *refusal) {
	if maxLength < 1 || stride < 1 {
		return nil, &refusal{"invalid_argument", "give sizes of 1 or more"}
	}
	if len(tokens) <= maxLength {
		return nil, &refusal{"too_short", "there are too few tokens for one window"}
	}
	rows := &windows{}
	for start := 0; start < len(tokens)-maxLength; start += stride {
		rows.Inputs = append(rows.Inputs, tokens[start:start+maxLength])
		rows.Targets = append(rows.Targets, tokens[start+1:start+maxLength+1])
	}
	return rows, nil
}

// id refuses null, which encoding/json would read as 0.
type id uint32

func (token *id) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return errors.New("a token ID is null")
	}
	return json.Unmarshal(data, (*uint32)(token))
}

func answer(raw json.RawMessage) (*windows, *refusal) {
	var args struct {
		Tokens    []id `json:"tokens"`
		MaxLength int  `json:"max_length"`
		Stride    int  `json:"stride"`
	}
	if err := json.Unmarshal(raw, &args); err != nil || args.Tokens == nil {
		return nil, &refusal{"invalid_argument", "give a list of 32-bit IDs, and whole sizes"}
	}
	tokens := make([]uint32, len(args.Tokens))
	for at, token := range args.Tokens {
		tokens[at] = uint32(token)
	}
	return slide(tokens, args.MaxLength, args.Stride)
}

func main() {
	// A decoder has no limit on the length of a line, as a bufio.Scanner has.
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	send := func(message map[string]any) {
		if err := replies.Encode(message); err != nil {
			log.Fatal(err)
		}
	}
	versions := map[string]string{"go": runtime.Version()}
	send(map[string]any{"protocol": 1, "name": "go", "ops": []string{"windows"}, "versions": versions})
	for {
		var request struct {
			ID   int
			Args json.RawMessage
		}
		if err := requests.Decode(&request); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if result, refused := answer(request.Args); refused != nil {
			send(map[string]any{"id": request.ID, "error": refused})
		} else {
			send(map[string]any{"id": request.ID, "result": result})
		}
	}
}
