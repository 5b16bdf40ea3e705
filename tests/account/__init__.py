"""`make test-aws`: life cycles and releases in an AWS account that the person names."""
