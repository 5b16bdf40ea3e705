package ecsecr

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/kms"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// checkEncryption fails if the task asks for other encryption than the repository was made with.
func (p *planner) checkEncryption(ctx context.Context, current document.Doc) error {
	if p.Encryption == nil {
		return nil
	}
	const refusal = "Cannot modify repository encryption type or key: %s has %s, and encryption_configuration asks for %s"
	if kind := cmp.Or(current.String("encryptionType"), "AES256"); kind != p.Encryption.EncryptionType {
		return fmt.Errorf(refusal, p.what, kind, p.Encryption.EncryptionType)
	}
	key, wanted := current.String("kmsKey"), p.Encryption.KMSKey
	if wanted != key && strings.Contains(wanted, "alias/") {
		client := kms.NewFromConfig(p.session.Config, func(o *kms.Options) { p.session.Adapt(&o.Protocol, &o.BaseEndpoint) })
		reply, err := aws.Call(ctx, client.DescribeKey, document.Doc{"KeyId": wanted})
		if err != nil {
			return fmt.Errorf("looking up KMS key %s, to compare it with that of %s: %w", wanted, p.what, err)
		}
		wanted = reply.String("KeyMetadata.Arn")
	}
	if p.Encryption.KMSKey != "" && !resource.SameResource(key, wanted) {
		return fmt.Errorf(refusal, p.what, key, p.Encryption.KMSKey)
	}
	return nil
}
