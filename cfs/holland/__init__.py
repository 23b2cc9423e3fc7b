"""Holland's classifier system: the message list, the auction, the bucket brigade and discovery."""
