"""Holland's rules for people: reading sentences, finding rules that cannot act, and the table."""
