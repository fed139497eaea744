"""The default method: focal changes weighted by their rarity, with a false discovery rate over regions."""
