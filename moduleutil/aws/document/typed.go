package document

import (
	"encoding/json"
	"fmt"
)

// Typed reads a reply into a struct whose fields are named as its members are. The compiler
// then checks every use of a field, and awstest.CheckFields checks the fields against the SDK.
func Typed[T any](reply Doc) (typed T) {
	text, err := json.Marshal(reply)
	if err == nil {
		err = json.Unmarshal(text, &typed)
	}
	if err != nil { // The reply has been through the SDK's schema, so the struct is at fault.
		panic(fmt.Sprintf("aws: a reply does not fit %T: %v", typed, err))
	}
	return typed
}
